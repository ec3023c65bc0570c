"""Tells the log of a game or a campaign in plain words."""

from collections.abc import Iterable, Iterator

from lichsim.api.scenarios import Scenario
from lichsim.engine.log import Entry
from lichsim.engine.records import NONE
from lichsim.games.pandemic.content.schema import Content, LegacyContent
from lichsim.games.pandemic.display.names import Names
from lichsim.games.pandemic.engine.codes import Ending, Event, Kind

_MOVES = {
    Kind.DRIVE: "drives",
    Kind.DIRECT_FLIGHT: "takes a direct flight",
    Kind.SHUTTLE_FLIGHT: "takes a shuttle flight",
    Kind.DISPATCH: "is sent",
    Kind.CHARTER_FLIGHT: "takes a charter flight",
    Kind.STATION_FLIGHT: "flies from the station",
    Kind.CHOOSE: "is placed",
}
_ENDINGS = {
    Ending.OBJECTIVES: "The game is won.",
    Ending.OUTBREAKS: "The game is lost to outbreaks.",
    Ending.CUBES: "The game is lost: a disease has no cube left.",
    Ending.CARDS: "The game is lost: the player deck has run out.",
}

# Each kind of log entry has a depth of indentation and a sentence. A placeholder names a kind of thing and one of the
# entry's three numbers: {city1} is the city that the first number stands for, and {n3} is the third number itself.
_SENTENCES = {
    Event.FUND: (1, "{card1} is funded."),
    Event.START: (1, "The pawns start in {city1}."),
    Event.TURN: (0, "Turn {n3}: {pawn1} in {city2}"),
    Event.BUILD: (1, "A research station goes up in {city1}."),
    Event.STATION_REMOVED: (2, "{city1} loses its research station."),
    Event.SHARE: (1, "{pawn1} gives {card3} to {pawn2}."),
    Event.CURE: (1, "{pawn1} cures the {disease2} disease."),
    Event.ERADICATE: (1, "The {disease1} disease is eradicated."),
    Event.OBJECTIVE: (1, "An objective is met: {objective1}."),
    Event.STORE_EVENT: (1, "{pawn1} takes {card2} from the discard pile."),
    Event.PLAY_EVENT: (1, "{pawn1} plays {event2}."),
    Event.DISCARD: (1, "{pawn1} discards {card2}."),
    Event.DRAW: (1, "{pawn1} draws {card2}."),
    Event.EPIDEMIC: (1, "Epidemic: the infection rate is {n1}."),
    Event.CUBES_ADDED: (2, "{city2} now has {n3} {disease1}."),
    Event.OUTBREAK: (2, "Outbreak {n3}: {disease1} in {city2}."),
    Event.INTENSIFY: (2, "The infection discard pile is shuffled onto the deck."),
    Event.QUIET_NIGHT: (1, "No city is infected this turn."),
    Event.SEEN: (2, "The infection card {city1} is seen."),
    Event.PUT_BACK: (2, "{city1} goes back on top."),
    Event.CARD_REMOVED: (2, "The infection card {city1} leaves the game."),
    Event.PANIC: (2, "Panic in {city1} rises to {n2}."),
    Event.SCAR: (2, "{pawn1} is scarred: {scar2}."),
    Event.SCAR_REGION: (2, "That scar is tied to {region2}."),
    Event.LOST: (2, "{pawn1} is lost."),
    Event.RECRUIT: (1, "{role2} takes the place of {pawn1}."),
    Event.ADD_EVENT: (1, "Upgrade: the card {city1} is now also {event2}."),
    Event.ADD_STATION: (1, "Upgrade: {city1} gets a starting research station."),
    Event.ADD_UPGRADE: (1, "Upgrade: {pawn1} gains {upgrade2}."),
    Event.COVER_UPGRADE: (2, "That covers {upgrade2}."),
    Event.MUTATE: (1, "Upgrade: the {disease1} disease mutates, to {mutation2}."),
}
_NAMES_FOR_NONE = {"card": "an epidemic", "scar": "no sticker is left"}


def narrate(content: Content, scenario: Scenario, log: Iterable[Entry]) -> Iterator[str]:
    """Tell a recorded game or campaign, line by line."""
    return _Narrator(content, scenario).tell(log)


class _Narrator:
    """Turns log entries into sentences, keeping track of whose turn it is and which character each player has."""

    def __init__(self, content: Content, scenario: Scenario) -> None:
        self.names, self.is_campaign = Names(content), isinstance(content, LegacyContent)
        self.pawns = [content.roles[key].name for key in scenario.lineup]
        self.outbreak_limit = content.numbers.outbreak_limit
        self.numbers, self.games = (0, 0, 0), 0
        self.current = self.remover = 0
        """The player whose turn it is, and the one who last took cubes off the board."""
        self.previous = Event.NEW_GAME

    def __getitem__(self, field: str) -> str:
        """Return the words for one placeholder of a sentence. `str.format_map` calls this."""
        if field in ("current", "remover"):
            return str(self.pawns[getattr(self, field)])
        kind, number = field[:-1], self.numbers[int(field[-1]) - 1]
        if kind == "n":
            return str(number)
        names = self.pawns if kind == "pawn" else getattr(self.names, kind)
        return _NAMES_FOR_NONE[kind] if number == NONE else str(names[number])

    def _removal(self) -> tuple[int, str]:
        """Return the depth and the sentence for cubes leaving the board. The previous entry says what did it."""
        if self.previous is Event.TREAT:
            return 1, "{remover} treats {city2}: {n3} {disease1} off the board."
        if self.previous is Event.CLEAR:
            return 2, "{remover} clears {n3} {disease1} from {city2} with no action, because that disease is cured."
        return 2, "The event takes {n3} {disease1} off {city2}."

    def _sentence(self, event: Event) -> tuple[int, str]:
        """Return the depth of indentation and the sentence for the current entry."""
        first, second, third = self.numbers
        if event is Event.CUBES_REMOVED:
            return self._removal()
        if event is Event.OUTBREAK and third > self.outbreak_limit:
            return 2, "The chain also reaches {city2}, but the outbreak track is full."
        if event is Event.PLAY_EVENT and third < len(self.names.city):
            return 1, "{pawn1} plays {event2}, which uses up the card {card3}."
        if event is Event.NEW_GAME:
            self.games += 1
            month = "{month1}, second try" if second else "{month1}"
            return 0, f"Game {self.games}: {month}, with funding {{n3}}" if self.is_campaign else "Set-up"
        if event is Event.MOVE:
            move = f"{{pawn1}} {_MOVES[Kind(third)]} {'in' if third == Kind.CHOOSE else 'to'} {{city2}}"
            return 1, move + (", moved by {current}." if third != Kind.CHOOSE and first != self.current else ".")
        if event is Event.RECRUIT and third != NONE:
            return 1, "The players of {pawn1} and {pawn3} exchange their characters."
        if event is Event.INFECTION_CARD:
            return (2, "The bottom infection card is {city1}.") if second else (1, "Infection card: {city1}.")
        if event is Event.SPARED:
            return 2, "That disease is eradicated." if third else "{city2} is protected."
        return (1, _ENDINGS[Ending(self.numbers[0])]) if event is Event.GAME_OVER else _SENTENCES[event]

    def tell(self, log: Iterable[Entry]) -> Iterator[str]:
        """Yield the lines that tell a log."""
        lost = NONE
        for entry in log:
            event, self.numbers = Event(entry.event), (entry.first, entry.second, entry.third)
            # A lost character discards its hand before a Civilian takes its place.
            if lost != NONE and event is not Event.DISCARD:
                self.pawns[lost], lost = self.names.pawn(self.names.civilian, lost), NONE
            if event in (Event.TREAT, Event.CLEAR):
                self.remover = entry.first
            else:
                depth, sentence = self._sentence(event)
                yield "  " * depth + sentence.format_map(self)
            self.previous = event
            if event is Event.TURN:
                self.current = entry.first
            elif event is Event.LOST:
                lost = entry.first
            elif event is Event.RECRUIT:
                if entry.third != NONE:
                    was_civilian = self.pawns[entry.first] == self.names.pawn(self.names.civilian, entry.first)
                    civilian = self.names.pawn(self.names.civilian, entry.third)
                    self.pawns[entry.third] = civilian if was_civilian else self.pawns[entry.first]
                self.pawns[entry.first] = self.names.role[entry.second]
