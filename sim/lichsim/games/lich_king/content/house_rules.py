"""Words each change that a study can make as a house rule, which could be read out at the table."""

from collections.abc import Callable
from typing import Any

from lichsim.content.knobs import each_changed, worded
from lichsim.text import counted, listed

Wording = Callable[[Any, Any], str]


def piles(old: int, new: int) -> str:
    return (
        f"Split the hero deck into {counted(new, 'pile')} instead of {old}, each with one The Scourge Rises card. "
        "That alone moves no Stronghold card."
    )


def stronghold_piles(old: list[int], new: list[int]) -> str:
    if not new:
        return "Leave every Stronghold card out of the hero deck."
    where = f"pile{'s' * (len(new) > 1)} {listed(list(map(str, new)))}"
    cards = counted(len(new), "Stronghold card")
    return f"Shuffle {cards} into the hero deck, instead of {len(old)}: in {where} from the top."


NUMBERS: dict[str, Wording] = {
    "ghouls": worded("Play with a supply of {}", "ghoul"),
    "abominations": worded("Play with a supply of {}", "abomination"),
    "strongholds": worded("Play with a supply of {}", "stronghold"),
    "despair_limit": worded("You lose when despair has risen {}", "step"),
    "scourge_rates": each_changed("Each turn, draw {} than the Scourge track shows.", "Scourge card"),
    "actions": worded("Each hero takes {} a turn", "action"),
    "hero_draws": worded("Draw {} each turn", "hero card"),
    "hand_limit": worded("The hand limit is {}", "card"),
    "starting_hands": each_changed("Deal each player {} at set-up.", "card"),
    "starting_ghouls": each_changed("At set-up, draw the usual Scourge cards, but put {} on each space.", "ghoul"),
    "starting_abominations": worded("Set-up places {}", "abomination"),
    "ghouls_per_space": worded("A space holds {} before it is overrun", "ghoul", "The Scourge Rises fills it to that."),
    "abomination_health": worded("It takes {} damage in one action to remove an abomination"),
    "abomination_damage": worded("Each abomination deals {} damage when it strikes a hero"),
    "lich_king_damage": worded("The Lich King adds {} damage to each fight and quest action in his region"),
    "stronghold_healing": worded("Resting on a stronghold heals {} extra health"),
    "overrun_despair": worded("Each overrun raises despair by {}"),
    "defeat_despair": worded("Each defeated hero raises despair by {}"),
    "quest_cards": worded("Each hero on the quest's space may contribute {} to a quest action", "card"),
}
DICE = worded("The number of dice in every roll is {}")


def card_copies(name: str) -> Wording:
    return worded("Put {} in the hero deck", f"{name} card")


def card_value(name: str) -> Wording:
    return worded(f"Each {name} card has a value of {{}}", then="On a quest it still covers one space.")


def hero_health(name: str) -> Wording:
    return worded(f"{name} has {{}} health")


def quest_damage(name: str) -> Wording:
    return worded(f"Each quest action on {name} deals {{}} damage")


def quest_track(name: str) -> Wording:
    def wording(old: str, new: str) -> str:
        if len(new) < len(old):
            return f"The quest on {name} is complete {counted(len(old) - len(new), 'space')} early."
        extra = counted(len(new) - len(old), "space")
        return f"The quest on {name} is {extra} longer: after its last icon, cover that many from its start again."

    return wording
