"""Tells a recorded game in plain words."""

from collections.abc import Iterable, Iterator

from lichsim.api.scenarios import Scenario
from lichsim.engine.log import MAX_ENTRIES, Entry
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.content.numbering import CardNumbers
from lichsim.games.wow_tcg.content.schema import Card, Content
from lichsim.games.wow_tcg.display.describe import effect_in_words
from lichsim.games.wow_tcg.engine.codes import FIRST_EXTRA, SPAN, Ending, Event, Verb, When, Zone

_PLACES = {
    Zone.HAND: "the hand",
    Zone.FACE_DOWN: "the face-down resources",
    Zone.RESOURCES: "the resources",
    Zone.BOTTOM: "the bottom of the deck",
    Zone.TOP: "the top of the deck",
    Zone.DECK: "the deck",
    Zone.VIEW: "view",
    Zone.SEEN_VIEW: "view",
    Zone.GRAVEYARD: "the graveyard",
    Zone.EXILE: "exile",
    Zone.ASIDE: "exile for now",
    Zone.STUDIED: "the removed deck",
    Zone.PLAY: "play",
}
_ENDINGS = {Ending.DAMAGE: "with fatal damage", Ending.EMPTY_DECK: "unable to draw", Ending.CONCESSION: "by conceding"}
_HIDDEN = (Zone.HAND, Zone.FACE_DOWN, Zone.BOTTOM, Zone.TOP, Zone.DECK, Zone.VIEW)


def narrate(content: Content, scenario: Scenario, log: Iterable[Entry], seat: int | None = None) -> Iterator[str]:
    """Yield the lines that tell a recorded game. If it is told to one seat, it names no card that is hidden from it."""
    return _Narrator(content, scenario, seat).tell(log)


class _Narrator:
    """Turns log entries into lines, and remembers who is out and the health line that it is building."""

    def __init__(self, content: Content, scenario: Scenario, listener: int | None) -> None:
        self.cards, self.listener = CardNumbers(content, scenario), listener
        self.healths: list[str] = []
        self.out: set[int] = set()

    def tell(self, log: Iterable[Entry]) -> Iterator[str]:
        """Yield a heading for the set-up and for each turn, with the events indented below it."""
        yield "Set-up"
        entries = list(log)
        for entry in entries:
            if entry.event == Event.TURN:
                yield f"Turn {entry.first}: {self.cards.entrants[entry.second]}"
            elif line := self._line(Event(entry.event), entry.first, entry.second, entry.third):
                yield f"  {line}"
        if len(entries) == MAX_ENTRIES:
            yield f"The game went on, but a replay holds only its first {MAX_ENTRIES:,} events."

    def _link(self, card: int, power: int, seat: int) -> str:
        """Return the line for a card or a power that joins the chain."""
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

    def _effect(self, row: int, card: int, amount: int) -> str:
        """Return the line for a row that was done to a card, or for that card's player."""
        effect = self.cards.effects[row]
        text = effect_in_words(effect, on=self.cards.owned(card), amount=amount)
        if effect.verb is Verb.ROLL:
            text = f"roll {amount}"
        elif effect.verb is Verb.REATTACH:
            text = f"attach it to {self.cards.owned(card)}"
        elif effect.verb is Verb.WOUND and amount < 0:
            text = f"remove {-amount} damage from {self.cards.owned(card)}"
        elif effect.verb is Verb.BUFF and effect.times:
            text = text.replace(f"times {effect.times}", f"times {amount}")
        return f"Effect{'' if effect.on else f' for {self.cards.entrants[card // SPAN]}'}: {text}"

    def _health(self, seat: int, health: int, is_last: int) -> str | None:
        """Note one hero's health. Return the line for all of them after the last seat, and None before that."""
        shown = "out" if seat in self.out and health else health
        self.healths = [*self.healths[:seat], f"{self.cards.entrants[seat]} {shown}"]
        return f"Health: {', '.join(self.healths)}." if is_last else None

    def _line(self, event: Event, first: int, second: int, third: int) -> str | None:
        """Return the line for an event, or None if it needs none. The meaning of its numbers depends on the event."""
        name, owned, who = self.cards.name, self.cards.owned, self.cards.entrants
        is_secret = self.listener is not None and first < FIRST_EXTRA and first // SPAN != self.listener
        match event:
            case Event.DRAW if is_secret:
                return f"{who[first // SPAN]} draws a card."
            case Event.PLACE if is_secret and not second:
                return f"{who[first // SPAN]} places a card face down."
            case Event.TARGET if is_secret and second in _HIDDEN:
                return f"  It targets a card of {who[first // SPAN]} in {_PLACES[Zone(second)]}."
            case Event.MOVE if is_secret and second in _HIDDEN and third in _HIDDEN:
                return f"A card of {who[first // SPAN]} goes from {_PLACES[Zone(second)]} to {_PLACES[Zone(third)]}."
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
                return f"{owned(first)} resolves, with {second} more on the chain." if second else None
            case Event.INTERRUPT:
                return f"{owned(first)} is interrupted{', having no legal target' if second else ''}."
            case Event.MOVE if first >= FIRST_EXTRA:
                return f"The token {name(first)} leaves play."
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
                return f"{owned(first)} deals {third} damage to {owned(second)}."
            case Event.DO:
                return f"  {self._effect(first, second, third)}."
            case Event.CONTROL:
                return f"{who[second]} now controls {owned(first)}."
            case Event.OUT:
                self.out.add(first)
                return f"{who[first]} is out, {_ENDINGS[Ending(second)]}."
            case Event.BID:
                return (
                    f"{who[first]} wins the auction, and takes {second} damage."
                    if third
                    else f"{who[first]} bid {second}."
                )
            case Event.KEEP:
                return f"{owned(first)} stays in play for the next game."
            case Event.NEW_GAME:
                self.out.clear()
                return f"Game {first} of the match begins. {who[0]} has won {second}, and {who[1]} {third}."
            case _:
                return self._health(first, second, third)
