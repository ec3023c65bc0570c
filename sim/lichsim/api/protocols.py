"""The optional parts of the game contract. A game has each of them whole, or lacks it.

A part can be any object that has the right functions, including a module.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from lichsim.api.diagnostics import Diagnostic
from lichsim.api.picture import Picture
from lichsim.api.scenarios import Scenario
from lichsim.content.knobs import Knob
from lichsim.content.overlay import Layer

Listing = list[dict[str, Any]]
"""The rows of a table that `show` prints."""


class Alternative(NamedTuple):
    """Another way to read one or more values that are in doubt."""

    key: str
    """The dotted path of the value, or another short name that is unique among the alternatives."""
    value: str
    """What is in doubt, in words."""
    otherwise: str
    """The other reading, in words."""
    changes: Sequence[Mapping[str, Any]]
    """The other reading, as changes to the content. The list is empty if no other reading is known."""


class ImportedContent(NamedTuple):
    """The content in the files that a game's options name, such as deck lists."""

    layers: Sequence[Layer] = ()
    """The changes that the files make to the content."""
    keys: Mapping[str, Any] = {}
    """Options that replace the written ones, with their paths made to start from the current folder."""
    usual_games: int | None = None
    """The games for each cell if the user gives none, where the general default would be far too many."""


class OptionVariant(NamedTuple):
    """A variant of the content that a game's options ask for."""

    changes: Mapping[str, Any]
    """The values that differ from the content, nested as in a content file."""
    entrant: str | None = None
    """If set, the variant is played only in the scenarios that include this entrant."""


class Checker(Protocol):
    """Finds what is wrong or worth knowing in content, and says it back in words."""

    def diagnose(self, content: Any, scenarios: Sequence[Scenario]) -> Iterable[Diagnostic]:
        """Yield every remark on the content, with the errors first. After an error, nothing more is asked for.

        Args:
            content: Content that its model has accepted. A study asks about hundreds of versions, so be quick.
            scenarios: The scenarios to be played, which decide the assumptions that matter. The list is empty when
                only the content is in question.
        """

    def explain(self, content: Any) -> Mapping[str, str]:
        """Return each component and what it does in plain English, by its dotted path."""


class Importer(Protocol):
    """Reads content from files that are not TOML, such as spreadsheets."""

    def recognizes(self, path: Path) -> bool:
        """Return whether the file looks like this game's content, for when no game is named."""

    def read(self, path: Path, source: str) -> Layer:
        """Return the file's changes to the content.

        Args:
            path: The file to read.
            source: What messages call the file.

        Raises:
            InputError: If the file cannot be understood.
        """


class OwnBox(NamedTuple):
    """Helps an owner to type in their box, for a game whose shipped content is made up."""

    workbook: Callable[[], bytes]
    """Returns an .xlsx workbook to fill in."""
    read: Callable[[Path, str], list[Layer]]
    """`read(path, source)` returns the changes in a filled workbook. `source` is what messages call it."""
    missing: Callable[[Any], Iterable[str]]
    """`missing(content)` gives a line for each part of the box that is not typed in yet."""
    board: Callable[[Any], Picture]
    """`board(content)` describes the board with nothing on it."""


class Entrants(Protocol):
    """Handles what players bring to a competitive game, such as decks, and the teams that they form."""

    def imported(
        self, options: Any, files: Sequence[Layer], values: Sequence[Layer], folders: Mapping[str, Path], seed: int
    ) -> ImportedContent:
        """Read the files that the options name. `folders` says where each option's relative paths start.

        The result is laid over the content `files`, and under the single `values` that the user sets. Entrants that are
        made at random go by the run's `seed`.
        """

    def check(
        self, path: Path, files: Sequence[Layer], values: Sequence[Layer], keys: Mapping[str, Any]
    ) -> list[Diagnostic]:
        """Return what `check` says of one entrant's file, under these content files, single values and options."""

    def rules_in(self, content: Any) -> Any:
        """Return content with the box's in place of all that players bring, which leaves the game's own rules."""

    def sides(self, scenario: Scenario) -> Sequence[str]:
        """Return, for each entrant, the name of the side that it plays for."""


class Swappable(NamedTuple):
    """What may leave the first entrant's deck, and what may join it. Cards go by their keys."""

    held: dict[str, int]
    """The copies of each card that may be cut."""
    room: dict[str, int]
    """How many copies of each card may be added."""
    names: dict[str, str]


class DeckBuilder(Protocol):
    """Changes the first entrant's deck, so that `tune` can look for a better one."""

    def swappable(self, content: Any, options: Any, scenario: Scenario, owned: Path | None) -> Swappable:
        """Return what the deck rules allow, and with `owned`, only what that list of cards allows too."""

    def changed(self, scenario: Scenario, copies: Mapping[str, int], blank: str | None = None) -> Scenario:
        """Return the scenario with these copies added to the deck or taken out, and perhaps one card as a blank."""

    def as_list(self, content: Any, scenario: Scenario, comments: Sequence[str]) -> str:
        """Return the deck as the text of a file that can be played."""


class Tunables(Protocol):
    """Says what a study may change. Without it, every whole number of the content can be moved."""

    def knobs(self, content: Any, scenarios: Sequence[Scenario]) -> Iterable[Knob]:
        """Yield the values that matter in these scenarios, and that a study can move up and down."""

    def alternatives(self, content: Any, scenarios: Sequence[Scenario]) -> Iterable[Alternative]:
        """Yield the other readings of the doubtful values that these scenarios rest on."""


class DesignKind(NamedTuple):
    """A kind of component that `balance` can judge, and the words for it."""

    word: str
    table: str
    """The table of the content that holds components of this kind."""
    is_hero: bool = False
    shares_a_pile: bool = False
    """All of this kind are drawn from one pile, so a game can hold both a design and its rival."""
    above: str = "too strong"
    """The verdict on a design with which more games are won than with any boxed one."""
    below: str = "too weak"
    better: str = "stronger"
    worse: str = "weaker"
    best: str = "strongest"
    worst: str = "weakest"


class Field(NamedTuple):
    """The rivals that one design is ranked among, and where they play."""

    rivals: list[str]
    lineups: list[tuple[str, ...]]
    in_words: str
    """A sentence that says how they were chosen."""


class Dealer(NamedTuple):
    """Deals a card on request, so that `balance` can judge it."""

    kinds: Sequence[DesignKind]
    deal: Callable[[Any, Scenario, str, str, Sequence[str]], Scenario]
    """`deal(content, scenario, table, key, others)` returns the scenario with that entry of the table always dealt,
    and the rest drawn from `others`."""
    field: Callable[[Any, Sequence[Scenario], str], Field] | None = None
    """`field(content, scenarios, key)` chooses a design's rivals, where the box has too many cards to meet them all."""


class Catalog(Protocol):
    """Lists a game's components for `show`."""

    def topics(self, as_csv: bool) -> Mapping[str, Callable[[Any], Listing]]:
        """Return, for each topic, a function that takes content and returns rows, as a list of dictionaries.

        With `as_csv`, a topic can take the form that the game's `Importer` reads back.
        """
