"""Puts a legal action into words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lichsim.engine.records import NONE
from lichsim.games.pandemic.display.names import Names
from lichsim.games.pandemic.engine.codes import Kind, Step

_TEXTS = {
    Kind.DRIVE: "drive {role} to {city}",
    Kind.DIRECT_FLIGHT: "fly {role} direct to {city}",
    Kind.SHUTTLE_FLIGHT: "shuttle {role} to {city}",
    Kind.DISPATCH: "send {role} to {city}",
    Kind.CHARTER_FLIGHT: "charter a flight for {role}",
    Kind.STATION_FLIGHT: "fly {role} from the station",
    Kind.BUILD: "build in {city}",
    Kind.TREAT: "treat {disease} in {city}",
    Kind.GIVE: "give {card} to {role}",
    Kind.TAKE: "take {card} from {role}",
    Kind.CURE: "{role} cures {disease}",
    Kind.STORE_EVENT: "store {card}",
    Kind.PLAY_EVENT: "{role} plays {event}",
    Kind.DISCARD: "{role} discards {card}",
    Kind.ADD_EVENT: "add the event {event}",
    Kind.ADD_STATION: "add a starting station in {city}",
    Kind.ADD_UPGRADE: "upgrade {role} with {upgrade}",
    Kind.MUTATE: "mutate {disease}",
}
_CHOICES = {
    Step.REMOVE_CUBE: "remove {disease} from {city}",
    Step.FORECAST: "put {city} back on top",
    Step.DESTINATION: "fly {role} to {city}",
    Step.AIRLIFT: "place {role} in {city}",
    Step.STATION_SITE: "build in {city}",
    Step.STATION_TO_MOVE: "take the station from {city}",
    Step.INFECTION_CARD: "remove the infection card {city}",
    Step.PANIC: "raise panic in {city}",
    Step.SCAR: "scar {role} with {scar}",
    Step.SCAR_REGION: "tie the scar to {region}",
    Step.CIVILIAN_CITY: "place {role} in {city}",
    Step.STICKER_CARD: "stick it on {city}",
    Step.UPGRADE_TO_COVER: "cover {upgrade}",
    Step.FUND: "fund {card}",
    Step.RECRUIT: "play {recruit} in place of {role}",
    Step.START_CITY: "start in {city}",
}
_PASSES = {Step.ACTIONS: "end the actions", Step.RECRUIT: "keep this character"}
_ITEM_NOUNS = ("disease", "card", "event", "upgrade", "scar", "region", "recruit")
"""These are the placeholders above that an action's `item` fills."""


@dataclass(frozen=True)
class Move:
    """A legal action, as a plain Python policy sees it. It prints as its `text`. Fields that do not apply are None."""

    kind: str
    text: str
    role: str | None
    city: str | None
    item: str | None
    """The disease, card, event, upgrade, scar, region or character that the action names."""

    def __repr__(self) -> str:
        return self.text


def describe_move(names: Names, pawns: Sequence[str], step: Step, kind: Kind, pawn: int, city: int, item: int) -> Move:
    """Return an action in words. `pawns` holds the name of each player's character.

    For an event that is played, `item` is the event, and `city` is the card that it is stuck on or NONE.
    """
    if kind is Kind.PASS:
        return Move("pass", _PASSES.get(step, "decline"), None, None, None)
    wording = _CHOICES[step] if kind is Kind.CHOOSE else _TEXTS[kind]
    if kind is Kind.PLAY_EVENT and city != NONE:
        wording += " from {city}"
    elif step is Step.SCAR and item == NONE:
        wording = "scar {role}, with no sticker left"
    role = place = item_name = None
    words = {}
    if pawn != NONE:
        role, words["role"] = pawns[pawn], _distinct_name(dict(enumerate(pawns)), pawn)
    if city != NONE:
        place = words["city"] = names.city[city]
    for noun in _ITEM_NOUNS:
        if "{" + noun + "}" in wording:
            known = names.by_number("role" if noun == "recruit" else noun)
            item_name, words[noun] = known[item], _distinct_name(known, item)
    return Move(kind.name.lower(), wording.format_map(words), role, place, item_name)


def _distinct_name(names: Mapping[int, str], number: int) -> str:
    """Return a name, adding "(1)", "(2)" and so on if it is shared, so that no two actions print alike."""
    namesakes = [other for other, name in names.items() if name == names[number]]
    return names[number] if len(namesakes) == 1 else f"{names[number]} ({namesakes.index(number) + 1})"
