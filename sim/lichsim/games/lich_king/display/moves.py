"""A legal action, in words."""

from collections.abc import Sequence
from dataclasses import dataclass

from lichsim.engine.records import NONE
from lichsim.games.lich_king.content.schema import Content, Placed
from lichsim.games.lich_king.engine.codes import Icon, Kind, Op, Step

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
}
_CHOICES_BY_STEP = {
    Step.TRAVEL: "move {hero} to {space}",
    Step.STRONGHOLD: "build a stronghold on {space}",
    Step.ABOMINATION_MOVE: "move the abomination to {space}",
    Step.ABOMINATION_STRIKE: "the abomination strikes {hero}",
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
}


@dataclass(frozen=True)
class Move:
    """Its fields are public. Those that do not apply are None."""

    kind: str
    text: str
    hero: str | None
    space: str | None
    card: str | None
    ability: str | None

    def __repr__(self) -> str:
        return self.text


def _wording(content: Content, step: Step, op: Op | None, kind: Kind, item: int) -> str:
    if kind is Kind.PASS:
        return {Step.ACTIONS: "end the action step", Step.EFFECT_CHOICE: "stop"}.get(step, "decline")
    if kind is Kind.CHOOSE:
        return _CHOICES_BY_STEP[step] if op is None else _CHOICES_BY_EFFECT[op]
    if kind is Kind.STRIKE:
        return f"remove {item} abomination{'s' * (item > 1)}, then ghouls" if item else "remove ghouls"
    if kind is Kind.REROLL:
        return f"reroll die {item + 1}"
    if kind is Kind.PLAY_CARD:
        is_for_them = Icon[list(content.cards.values())[item].icon.upper()] in (Icon.TRAVEL, Icon.HEAL)
        return "play {card} for {hero}" if is_for_them else "{hero} plays {card}"
    return _TEXTS[kind]


def ability_name(placed: Placed) -> str:
    """Return what a policy knows an ability by. Its key is added where it borrows a name that another has too."""
    shares_its_name = placed.ability.name is None and len(placed.bearer.abilities) > 1
    return f"{placed.name} ({placed.key})" if shares_its_name else placed.name


def describe_move(
    content: Content, heroes: Sequence[str], step: Step, op: Op | None, kind: Kind, hero: int, space: int, item: int
) -> Move:
    wording = _wording(content, step, op, kind, item)
    names = {
        "hero": None if hero == NONE else heroes[hero],
        "space": None if space == NONE else list(content.spaces.values())[space].name,
        "card": list(content.cards.values())[item].name if "{card}" in wording else None,
        "ability": ability_name(content.abilities[item]) if kind is Kind.USE_ABILITY else None,
    }
    return Move(kind.name.lower(), wording.format_map(names), **names)
