"""Puts legal actions into words. Two different actions of one position never get the same words."""

from collections.abc import Sequence
from dataclasses import dataclass

from lichsim.engine.decks import FIRST_SPECIAL
from lichsim.engine.records import NONE
from lichsim.games.lich_king.content.schema import Content, PlacedAbility
from lichsim.games.lich_king.engine.codes import Icon, Kind, Op, Source, Special, Step
from lichsim.text import counted

_SPECIALS = {Special.SCOURGE_RISES: "The Scourge Rises", Special.STRONGHOLD: "a Stronghold card"}
_TEXTS = {
    Kind.MOVE: "move to {space}",
    Kind.FLIGHT_PATH: "take a flight path to {space}",
    Kind.FIGHT: "fight on {space}",
    Kind.QUEST: "quest on {space}",
    Kind.REST: "rest on {space}",
    Kind.USE_ABILITY: "{hero} uses {ability}",
    Kind.HIT_ABOMINATION: "remove an abomination from {space}",
    Kind.CONVERT_BLOCK: "count a block as a success",
    Kind.DISCARD: "{hero} discards {card}",
    Kind.CONTRIBUTE: "{hero} contributes {card}",
    Kind.SPEND_SUCCESS: "advance with a success",
    Kind.REROLL_ALL: "reroll all the dice",
    Kind.PICK_ABOMINATION: "move an abomination from {space}",
    Kind.CHOOSE_OPTION: "{option}",
    Kind.TAKE_CARD: "{hero} takes {card}",
    Kind.BURY_CARD: "put {card} on the bottom",
    Kind.PUT_BACK: "put {card} back above the others",
}
_PASSES_BY_STEP = {
    Step.ACTIONS: "end the action step",
    Step.REWARD_WINDOW: "play no reward now",
    Step.HAND_LIMIT: "keep the hand",
    Step.REROLL: "keep the dice",
    Step.CONTRIBUTE: "contribute no more cards",
    Step.DEFEND: "take the damage",
    Step.TRIGGERED: "decline the ability",
    Step.EFFECT_CHOICE: "stop choosing",
    Step.ARRANGE: "leave the cards",
    Step.OPTION: "do no more",
}
_CHOICES_BY_STEP = {
    Step.TRAVEL: "move {hero} to {space}",
    Step.STRONGHOLD: "build a stronghold on {space}",
    Step.ABOMINATION_MOVE: "move the abomination to {space}",
    Step.ABOMINATION_STRIKE: "the abomination strikes {hero}",
    Step.DESTINATION: "move it to {space}",
}
_CHOICES_BY_EFFECT = {
    Op.MOVE: "move {hero} to {space}",
    Op.PLACE: "place {hero} on {space}",
    Op.FIGHT: "{hero} fights on {space}",
    Op.CHOOSE_HERO: "choose {hero}",
    Op.TAKE_DISCARDS: "{hero} takes {card} from the discard pile",
    Op.REMOVE_GHOULS: "remove ghouls from {space}",
    Op.DAMAGE_ENEMIES: "remove a ghoul from {space}",
    Op.PULL_GHOULS: "pull a ghoul from {space}",
    Op.CLEANSE: "cleanse {space}",
    Op.STRONGHOLD: "build a stronghold on {space}",
    Op.HEAL: "heal {hero}",
    Op.HURT: "hurt {hero}",
    Op.REST: "{hero} rests",
    Op.QUEST: "{hero} quests on {space}",
    Op.CHOOSE_SPACE: "choose {space}",
    Op.GIVE_CARDS: "give {card} to {hero}",
    Op.TAKE_CARDS: "take {card} from {hero}",
    Op.RECOVER_REWARD: "{hero} takes back {card}",
    Op.MOVE_ENEMIES: "move a ghoul from {space}",
    Op.REMOVE_STRONGHOLD: "remove the stronghold from {space}",
    Op.ADVANCE_QUEST: "advance the quest on {space}",
    Op.RETREAT_QUEST: "set back the quest on {space}",
    Op.REDIRECT: "{hero} takes the damage",
    Op.DRAW: "{hero} draws",
    Op.GRANT: "give the effect to {hero}",
    Op.SPAWN: "spawn on {space}",
    Op.SPAWN_ABOMINATION: "spawn on {space}",
}


@dataclass(frozen=True)
class Move:
    """Shows a legal action to a plain Python policy. It prints as `text`, and a field that does not apply is None."""

    kind: str
    text: str
    hero: str | None
    space: str | None
    card: str | None
    ability: str | None

    def __repr__(self) -> str:
        return self.text


def card_names(content: Content) -> dict[int, str]:
    """Return the name of each card that the hero deck can hold, special ones too, by its number."""
    names = dict(enumerate(card.name for card in content.cards.values()))
    return names | {FIRST_SPECIAL + special: name for special, name in _SPECIALS.items()}


def _template(content: Content, step: Step, op: Op | None, kind: Kind, item: int) -> str:
    """Return an action's words, with placeholders for the names of its hero, space, card and ability."""
    if kind is Kind.PASS:
        return _PASSES_BY_STEP[step]
    if kind is Kind.CHOOSE:
        return _CHOICES_BY_STEP[step] if op is None else _CHOICES_BY_EFFECT[op]
    if kind is Kind.STRIKE:
        return f"remove {counted(item, 'abomination')}, then ghouls" if item else "remove ghouls"
    if kind in (Kind.BURY_CARD, Kind.PUT_BACK) and item == NONE:
        return _TEXTS[kind].replace("{card}", "{space}")
    if kind is Kind.REROLL:
        return f"reroll die {item + 1}"
    if kind is Kind.PLAY_CARD:
        names_receiver = Icon[list(content.cards.values())[item].icon.upper()] in (Icon.TRAVEL, Icon.HEAL)
        return "play {card} for {hero}" if names_receiver else "{hero} plays {card}"
    return _TEXTS[kind]


def ability_name(placed: PlacedAbility) -> str:
    """Return the name that policies know an ability by.

    Its key is added if it shares its bearer's name with another.
    """
    shares_its_name = placed.ability.name is None and len(placed.bearer.abilities) > 1
    return f"{placed.name} ({placed.key})" if shares_its_name else placed.name


def _ability_in_words(content: Content, placed: PlacedAbility) -> str:
    """Return words for an ability that tell it from any other that the same hero could use."""
    if placed.source is Source.HERO and not placed.ability.name:
        return f"the ability '{placed.key}'"
    name = ability_name(placed)
    is_shared = any(other is not placed and ability_name(other) == name for other in content.abilities)
    return f"{name}, from the reward {placed.bearer.name}" if is_shared and placed.source is Source.REWARD else name


def describe_move(
    content: Content,
    heroes: Sequence[str],
    step: Step,
    op: Op | None,
    kind: Kind,
    hero: int,
    space: int,
    item: int,
    option: str = "",
) -> Move:
    """Return an action as a `Move`.

    `heroes` names the lineup. `step` is the decision being made, and `op` is the effect whose target is being chosen,
    if any. `option` words the option that the action takes, if it does. The other arguments are the fields of the
    engine's `Action`.
    """
    template = _template(content, step, op, kind, item)
    items = (
        dict(enumerate(own.name for own in content.rewards.values()))
        if op is Op.RECOVER_REWARD
        else card_names(content)
    )
    names = {
        "hero": None if hero == NONE else heroes[hero],
        "space": None if space == NONE else list(content.spaces.values())[space].name,
        "card": items[item] if "{card}" in template else None,
        "ability": ability_name(content.abilities[item]) if kind is Kind.USE_ABILITY else None,
    }
    ability = _ability_in_words(content, content.abilities[item]) if kind is Kind.USE_ABILITY else None
    return Move(kind.name.lower(), template.format_map(names | {"ability": ability, "option": option}), **names)
