"""What the games that have position files share: the protocol, the names that people type, and the decks' sums.

None of this is public yet.
"""

import contextlib
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Annotated, Any, NamedTuple, Protocol

import numpy as np
from pydantic import BaseModel, BeforeValidator, Field

from lichsim.api.forms import PositionForm
from lichsim.api.scenarios import Scenario
from lichsim.content.names import match
from lichsim.content.numerals import whole_number
from lichsim.content.validation import Whole, split_list
from lichsim.engine.board import mask_of
from lichsim.engine.decks import LayeredDeck, PiledDeck, pile_size, put_on_top
from lichsim.errors import InputError

logger = logging.getLogger("lichsim")
_MOST_COPIES = 999


class Threat(NamedTuple):
    """Something bad that can happen within a turn."""

    key: str
    words: str
    happened: Callable[[np.ndarray[Any, Any]], Any]
    """Takes an array of the game's tallies, and says for each whether this happened."""


class Positions(Protocol):
    """Reads and writes positions in the action step, and says what advice on one should mention."""

    @property
    def model(self) -> type[BaseModel]:
        """The game's own keys of a position file."""

    @property
    def threats(self) -> Sequence[Threat]:
        """What advice warns of, besides losing the game."""

    def read(self, content: Any, written: Any) -> tuple[Scenario, Any]:
        """Return the scenario and the state that a `model` describes. Raises InputError if no game can reach it."""

    def write(self, content: Any, scenario: Scenario, state: Any) -> dict[str, Any]:
        """Return the keys that `read` turns back into a state, for which `is_writable` holds."""

    def form(self, content: Any) -> PositionForm:
        """Return how a position is set up by clicking."""

    def is_writable(self, state: Any) -> bool:
        """Return whether the player to move is choosing an action, with nothing else under way."""

    def is_planned(self, state: Any) -> bool:
        """Return whether a decision belongs in a plan for the turn, unlike one that answers a die or a card."""


def _as_names(value: Any) -> Any:
    """Return a list of names, given a list, a text with commas, or a table of each name's copies."""
    if not isinstance(value, Mapping):
        return split_list(value) if isinstance(value, str) else value
    copies = {name: whole_number(count, name) for name, count in value.items()}
    if min(copies.values(), default=0) < 0 or sum(copies.values()) > _MOST_COPIES:
        raise ValueError(f"the copies must be 0 or more, and at most {_MOST_COPIES} in all.")
    return [name for name, count in copies.items() for _ in range(count)]


def _as_layers(value: Any) -> Any:
    """Return a list of lists of names. One list of names stands for a single layer."""
    is_nested = isinstance(value, list) and any(isinstance(item, list) for item in value)
    return value if is_nested or not value else [value]


NameList = Annotated[list[str], BeforeValidator(_as_names), Field(max_length=_MOST_COPIES)]
Layers = Annotated[list[NameList], BeforeValidator(_as_layers), Field(max_length=_MOST_COPIES)]
Count = Annotated[Whole, Field(ge=0, le=99)]


@contextlib.contextmanager
def under(key: str) -> Iterator[None]:
    """Put the name of a key before any InputError from this block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{key}: {error}") from None


class Things:
    """Things of one kind, such as spaces, which compiled code knows by number and people by name.

    `names` maps each key, in order, to the names that it also answers to. The first of those is the one to write.
    """

    def __init__(self, what: str, names: Mapping[str, Sequence[str]]) -> None:
        self.what, self._names, self.keys = what, names, list(names)

    def among(self, keys: Sequence[str]) -> "Things":
        """Return some of the things, numbered afresh. Each is written in a way that tells it from all the others."""
        return Things(self.what, {key: [self.name(self.keys.index(key)), *self._names[key]] for key in keys})

    def key(self, text: str) -> str:
        """Return the key of the thing that a text names. Raises InputError if there is none."""
        return text if text in self._names else match(text, self._names, self.what)

    def number(self, text: str) -> int:
        """Do as `key` does, and return the thing's number."""
        return self.keys.index(self.key(text))

    def distinct(self, texts: Iterable[str]) -> list[int]:
        """Return the numbers of some things. Raises InputError if one is named twice."""
        numbers = list(map(self.number, texts))
        for number in numbers:
            if numbers.count(number) > 1:
                raise InputError(f"{self.name(number)} is listed twice. List it once.")
        return numbers

    def mask(self, texts: Iterable[str]) -> int:
        """Do as `distinct` does, and return a mask."""
        return mask_of(self.distinct(texts))

    def name(self, number: int) -> str:
        """Return a thing's name, or its key if the name would be read as another thing."""
        key = self.keys[number]
        with contextlib.suppress(InputError):
            if self._names[key] and self.number(self._names[key][0]) == number:
                return self._names[key][0]
        return key

    def names(self, mask: int) -> list[str]:
        """Return the name of each member of a mask."""
        return [self.name(number) for number in range(len(self.keys)) if mask >> number & 1]


class UniqueCards:
    """Deals out cards of which there is one copy each, and refuses to put one in two places."""

    def __init__(self, things: Things, cards: int) -> None:
        self.things, self.left = things, cards
        self._places: dict[int, str] = {}

    def take(self, key: str, texts: Iterable[str]) -> int:
        """Return the mask of the cards that a key of the file lists."""
        with under(key):
            cards = self.things.distinct(texts)
            for card in cards:
                name = self.things.name(card)
                if card in self._places:
                    raise InputError(f"{name} is in {self._places[card]} too, and there is one such card. Keep one.")
                if not self.left >> card & 1:
                    raise InputError(f"this game has no card for {name}. Leave it out.")
                self._places[card], self.left = key, self.left & ~(1 << card)
        return mask_of(cards)

    def stack(self, deck: LayeredDeck, layers: Sequence[int]) -> None:
        """Make a deck of the cards that are left, with these layers on it, listed from the top down."""
        for layer in (self.left, *reversed(layers)):
            put_on_top(deck, layer)


def upper_layers(deck: LayeredDeck, things: Things) -> list[Any]:
    """Return the cards above a deck's bottom layer as `Layers` takes them: from the top down, and flat if possible."""
    layers = [things.names(deck.layers[layer]) for layer in range(deck.layer_count - 1, 0, -1)]
    return layers[0] if len(layers) == 1 else layers


def piles_emptied(deck: PiledDeck, piles: int, drawn: int) -> tuple[int, int]:
    """Return how many piles of a fresh deck must be empty, and how many can have been begun.

    `drawn` is the number of ordinary cards that have left it.
    """
    ends = np.cumsum([deck.ordinary[pile] for pile in range(piles)])
    return min(int((ends < drawn).sum()), piles - 1), min(int((ends <= drawn).sum()) + 1, piles)


def fewest_drawn(deck: PiledDeck, special_cards: int) -> int:
    """Return the fewest ordinary cards that leave a fresh deck before the special card of so many piles can."""
    return sum(deck.ordinary[pile] for pile in range(special_cards - 1))


def among_the_first(deck: PiledDeck, piles: int, cards: int) -> tuple[int, int]:
    """Return the most ordinary cards among the first `cards` of a fresh deck, and how many piles those use up."""
    ordinary = 0
    for pile in range(piles):
        if cards < pile_size(deck, pile):
            return ordinary + min(cards, deck.ordinary[pile]), pile
        ordinary, cards = ordinary + deck.ordinary[pile], cards - pile_size(deck, pile)
    return ordinary, piles


def actions_left(written: int | None, whole_turn: int) -> int:
    """Return the actions that a position has left, with a warning if they look like a slip of the finger."""
    if written is not None and written > whole_turn:
        logger.warning(
            "actions_left is %s, and a turn has %s. That is right only if a card has added some.", written, whole_turn
        )
    return whole_turn if written is None else written


def remove_from_top(deck: PiledDeck, piles: int, ordinary: int, specials: Sequence[int]) -> None:
    """Take ordinary cards, and special cards of each kind, from the topmost piles that hold them."""
    deck.cards_left -= ordinary + sum(specials)
    left = list(specials)
    for pile in range(piles):
        taken = min(ordinary, deck.ordinary[pile])
        deck.ordinary[pile], ordinary = deck.ordinary[pile] - taken, ordinary - taken
        for kind, wanted in enumerate(left):
            taken = min(wanted, deck.specials[pile, kind])
            deck.specials[pile, kind], left[kind] = deck.specials[pile, kind] - taken, wanted - taken
    find_top_pile(deck, piles)


def find_top_pile(deck: PiledDeck, piles: int) -> None:
    """Point a deck at its first pile that has any card."""
    sizes = deck.raw["ordinary"][0, :piles] + deck.raw["specials"][0, :piles].sum(axis=1)
    deck.top_pile = next(iter(np.flatnonzero(sizes).tolist()), piles)


def without_defaults(keys: Mapping[str, Any]) -> dict[str, Any]:
    """Return the keys whose values are not empty, 0, false or None."""
    return {key: value for key, value in keys.items() if value}
