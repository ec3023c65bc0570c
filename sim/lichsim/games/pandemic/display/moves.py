"""A legal action, in words."""

from collections.abc import Sequence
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
    Step.RECRUIT: "recruit {recruit}",
    Step.START_CITY: "start in {city}",
}
_ITEMS = ("disease", "card", "event", "upgrade", "scar", "region", "recruit")


@dataclass(frozen=True)
class Move:
    """Its fields are public. Those that do not apply are None."""

    kind: str
    text: str
    role: str | None
    city: str | None
    item: str | None
    """The disease, card, event, upgrade, scar, region or character that it names."""

    def __repr__(self) -> str:
        return self.text


def describe_move(names: Names, pawns: Sequence[str], step: Step, kind: Kind, pawn: int, city: int, item: int) -> Move:
    """For an event that is played, `item` is the event and `city` the card that it is stuck on, if any."""
    if kind is Kind.PASS:
        return Move("pass", "end the actions" if step is Step.ACTIONS else "decline", None, None, None)
    wording = _CHOICES[step] if kind is Kind.CHOOSE else _TEXTS[kind]
    wording += " from {city}" * (kind is Kind.PLAY_EVENT and city != NONE)
    role, place = None if pawn == NONE else pawns[pawn], None if city == NONE else names.city[city]
    noun = next((own for own in _ITEMS if f"{{{own}}}" in wording), "")
    name = getattr(names, noun.replace("recruit", "role"))[item] if noun and item != NONE else None
    return Move(kind.name.lower(), wording.format_map({noun: name, "role": role, "city": place}), role, place, name)
