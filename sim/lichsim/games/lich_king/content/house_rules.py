"""Words each change that a study can make as a house rule, which could be read out at the table."""

from collections.abc import Callable
from typing import Any

from lichsim.content.knobs import worded
from lichsim.games.lich_king.content.schema import PlacedAbility
from lichsim.text import counted, listed

Wording = Callable[[Any, Any], str]


def piles(old: int, new: int) -> str:
    return f"Split the hero deck into {counted(new, 'pile')} instead of {old}, each with one The Scourge Rises card."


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
    "scourge_rates": worded("The Scourge track reads {}"),
    "actions": worded("Each hero takes {} a turn", "action"),
    "hero_draws": worded("Draw {} each turn", "hero card"),
    "hand_limit": worded("The hand limit is {}", "card"),
    "starting_hands": worded("For 1 to 5 players, the starting hands have {} cards"),
    "starting_ghouls": worded("The Scourge cards drawn at set-up get {} ghouls"),
    "starting_abominations": worded("Set-up places {}", "abomination"),
    "ghouls_per_space": worded("A space holds {} before it is overrun", "ghoul"),
    "abomination_health": worded("It takes {} damage in one action to remove an abomination"),
    "abomination_damage": worded("Each abomination deals {} damage when it activates"),
    "lich_king_damage": worded("The Lich King adds {} damage to each fight and quest action in his region"),
    "stronghold_healing": worded("Resting on a stronghold heals {} extra health"),
    "overrun_despair": worded("Each overrun raises despair by {}"),
    "defeat_despair": worded("Each defeated hero raises despair by {}"),
    "quest_cards": worded("Each hero may contribute {} to a quest action", "card"),
}
DICE = worded("The number of dice in every roll is {}")


def card_copies(name: str) -> Wording:
    return worded("Put {} in the hero deck", f"{name} card")


def card_value(name: str) -> Wording:
    return worded(f"Each {name} card counts as {{}}")


def hero_health(name: str) -> Wording:
    return worded(f"{name} has {{}} health")


def quest_damage(name: str) -> Wording:
    return worded(f"Each quest action on {name} deals {{}} damage")


def quest_track(name: str) -> Wording:
    def wording(old: str, new: str) -> str:
        if len(new) < len(old):
            return f"The quest on {name} is complete {counted(len(old) - len(new), 'space')} early."
        return f"The quest on {name} needs {counted(len(new) - len(old), 'more space')}: go round again from its start."

    return wording


def ability_cost(placed: PlacedAbility) -> Wording:
    return worded(f"{placed.title} costs {{}} health")


def ability_number(placed: PlacedAbility, effect: str, key: str) -> Wording:
    what, words = "amount" if key == "amount" else f"number of {key}", effect.replace("_", " ")
    return worded(f"In {placed.title}, the {what} for '{words}' is {{}}")
