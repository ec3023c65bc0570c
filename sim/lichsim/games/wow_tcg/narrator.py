"""A recorded game, in plain words."""

from collections.abc import Iterable, Iterator

from lichsim.core.game import Table
from lichsim.core.log import Entry
from lichsim.core.records import NONE
from lichsim.games.wow_tcg.catalogue import Catalogue
from lichsim.games.wow_tcg.codes import SPAN, Ending, Event, When, Zone
from lichsim.games.wow_tcg.content import Card, Content
from lichsim.games.wow_tcg.describe import effect_in_words

_PLACES = {
    Zone.HAND: "the hand",
    Zone.FACE_DOWN: "the face-down resources",
    Zone.RESOURCES: "the resources",
    Zone.BOTTOM: "the bottom of the deck",
    Zone.TOP: "the top of the deck",
    Zone.DECK: "the deck",
    Zone.VIEW: "view",
    Zone.GRAVEYARD: "the graveyard",
    Zone.EXILE: "exile",
    Zone.PLAY: "play",
}


class Narrator:
    def __init__(self, content: Content, table: Table) -> None:
        self.cards = Catalogue(content, table)
        self.healths: list[str] = []

    def tell(self, log: Iterable[Entry]) -> Iterator[str]:
        yield "Set-up"
        for entry in log:
            if entry.event == Event.TURN:
                yield f"Turn {entry.first}: {self.cards.entrants[entry.second]}"
            elif line := self._line(Event(entry.event), entry.first, entry.second, entry.third):
                yield f"  {line}"

    def _link(self, card: int, power: int, seat: int) -> str:
        when, entry = self.cards.powers[power].event, self.cards.entries[card]
        if when not in (When.PLAY, When.USE):
            return f"{self.cards.owned(card)} triggers."
        verb = (
            "plays"
            if when is When.PLAY
            else "completes"
            if isinstance(entry, Card) and entry.type == "quest"
            else "uses"
        )
        return f"{self.cards.entrants[seat]} {verb} {entry.name}."

    def _health(self, seat: int, health: int, is_last: int) -> str | None:
        self.healths = [*self.healths[:seat], f"{self.cards.entrants[seat]} {health}"]
        return f"Health: {', '.join(self.healths)}." if is_last else None

    def _line(self, event: Event, first: int, second: int, third: int) -> str | None:
        name, owned, who = self.cards.name, self.cards.owned, self.cards.entrants
        match event:
            case Event.MULLIGAN:
                return f"{who[first]} takes a mulligan."
            case Event.DRAW:
                return f"{who[first // SPAN]} draws {name(first)}."
            case Event.PLACE:
                return f"{who[first // SPAN]} places {name(first)} face {'up' if second else 'down'}."
            case Event.LINK:
                return self._link(first, second, third)
            case Event.X:
                return f"  X is {first}."
            case Event.TARGET:
                return f"  It targets {owned(first)}."
            case Event.RESOLVE:
                return f"{name(first)} resolves, with {second} more on the chain." if second else None
            case Event.INTERRUPT:
                return f"{owned(first)} is interrupted{', having no legal target' * second}."
            case Event.MOVE:
                return f"{owned(first)} goes from {_PLACES[Zone(second)]} to {_PLACES[Zone(third)]}."
            case Event.ENTER:
                return f"{name(first)} enters play for {who[second]}{'' if third == NONE else f', on {owned(third)}'}."
            case Event.PROPOSE:
                return f"{owned(first)} attacks {owned(second)}."
            case Event.CALL_OFF:
                return "The attack comes to nothing."
            case Event.PROTECT:
                return f"{owned(first)} protects."
            case Event.STRIKE:
                return f"{who[third]} strikes with {name(first)}, for {second} ATK."
            case Event.ARMOR:
                return f"{owned(first)} prevents {second} damage."
            case Event.DAMAGE:
                return f"{name(first)} deals {third} damage to {owned(second)}."
            case Event.DO:
                effect = self.cards.effects[first]
                said = effect_in_words(effect, on=owned(second), amount=third)
                return f"  Effect{'' if effect.on else f' for {who[second // SPAN]}'}: {said}."
            case Event.CONTROL:
                return f"{who[second]} now controls {owned(first)}."
            case Event.OUT:
                return (
                    f"{who[first]} is out, {'unable to draw' if second == Ending.EMPTY_DECK else 'with fatal damage'}."
                )
            case _:
                return self._health(first, second, third)
