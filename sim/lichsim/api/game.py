"""The game contract: all that the rest of lichsim knows of a game."""

import functools
import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
import pyarrow as pa
from pydantic import BaseModel

from lichsim.api.defaults import NoOptions, lettered_scenarios, rules_by_name, with_defaults_written
from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.api.encoder import Encoder
from lichsim.api.metadata import GameMetadata
from lichsim.api.picture import Picture
from lichsim.api.positions import Positions
from lichsim.api.protocols import (
    Catalog,
    Checker,
    Dealer,
    DeckBuilder,
    Entrants,
    Importer,
    OptionVariant,
    OwnBox,
    Tunables,
)
from lichsim.api.record_view import RecordViewer
from lichsim.api.scenarios import Scenario
from lichsim.api.view import Viewer
from lichsim.content.overlay import Layer, overlaid
from lichsim.engine.interface import Engine
from lichsim.engine.log import Entry
from lichsim.engine.records import Record


@dataclass(frozen=True)
class GameInfo:
    """The plain facts about a game."""

    name: str
    """What users type to choose the game. It must equal the name of the game's entry point."""
    title: str
    """The name that reports and replays print."""
    rules_version: int
    """A number to raise whenever the same content, seed and choices would give a different game."""
    competitive: bool
    """True if each seat plays for itself with its own policy, and False if all win or lose together."""
    axes: tuple[str, ...] = ()
    """Options that tell scenarios apart besides the lineup and the players, such as `difficulty`."""
    default_policy: str = "random"
    """The policy that plays unless another is named."""
    strongest_policy: str | None = None
    """The policy that guides `search` and that `train` trains, if that is not the default one."""
    weaker_policy: str | None = None
    """A policy that is weaker than the default one. Studies play it, and the strongest, beside the default one."""
    hero_table: str = "heroes"
    """The table of the content that lineups are made from."""
    entrant_table: str | None = None
    """A table of the content that holds only what players bring, so that changing it does not change the game."""
    games_a_row: int = 1
    """About how many games make one row of results, if a row is a campaign. Studies play that many times fewer rows."""
    bgg_id: int | None = None
    """The game's number on BoardGameGeek, by which `calibrate` finds its plays in a log."""

    @property
    def strongest(self) -> str:
        """The name of the strongest policy, which may be the default one."""
        return self.strongest_policy or self.default_policy


@dataclass(frozen=True)
class ResultSpec:
    """Says which columns a game adds to its results, and what they mean."""

    columns: Callable[[Any, np.ndarray[Any, Any]], dict[str, pa.Array]]
    """`columns(content, rows)` returns the game's own columns. Their names and types may depend only on the content.

    `tally_columns` is enough for most games.
    """
    metadata: Callable[[Any], GameMetadata]
    """`metadata(content)` tells the analysis what those columns mean."""


@dataclass(frozen=True)
class Presenter:
    """Turns a game's numbers into something that people can read."""

    narrate: Callable[[Any, Scenario, Sequence[Entry]], Iterable[str]]
    """`narrate(content, scenario, log)` tells a recorded game line by line. Each turn starts with "Turn N"."""
    viewer: Callable[[Any, Scenario], Viewer] = RecordViewer
    """`viewer(content, scenario)` shows positions and actions to plain Python code. The default shows their fields."""
    picture: Callable[[Any, Scenario, Any], Picture] | None = None
    """`picture(content, scenario, state)` describes the board for drawing, if the game has one."""
    narrate_to: Callable[[Any, Scenario, Sequence[Entry], int], Iterable[str]] | None = None
    """`narrate_to(content, scenario, log, seat)` tells a game without what is hidden from one seat. A game whose engine
    has `determinize` needs it, or `play` tells its players nothing of what happens."""
    board: Callable[[Any], Iterable[str]] | None = None
    """`board(view)` returns the lines that `play` shows before a decision. By default it shows the view's fields."""


def _default_options(content: Any) -> list[dict[str, Any]]:
    return [{}]


_DEFAULT: Any = object()
"""Stands for a part that `Game` makes from its other parts."""


@dataclass(frozen=True, eq=False)
class Game:
    """Everything that lichsim needs to play a game. Name it in a `lichsim.games` entry point.

    `info`, `engine`, `default_content`, `results` and `presenter` are required. The other fields have defaults.
    """

    info: GameInfo
    """The game's name and other plain facts."""
    engine: Engine
    """The compiled rules, and the records that they work on."""
    _: KW_ONLY
    options_model: type[BaseModel] = NoOptions
    """The game's own settings, such as its lineups. Flags and experiment keys are made from its fields."""
    default_content: Callable[[], BaseModel]
    """Returns the components as they come in the box. If every field has a default, give the model's class."""
    scenarios: Callable[[Any, Any], list[Scenario]] = _DEFAULT
    """`scenarios(content, options)` lists each combination of lineup and settings to play, in a fixed order.

    By default there is one scenario for each number in the option `players`, with seats called a, b, c and so on.
    Without that option, a competitive game has two players and any other has one. All other options become settings.
    """
    build_rules: Callable[[Any, Scenario], Record] = _DEFAULT
    """`build_rules(content, scenario)` returns the engine's rules record, filled in.

    By default each field is copied from the content or the setting of the same name. A field called `players` gets the
    number of players, and one called `random_seating` is true unless the option `seating` is "fixed".
    """
    results: ResultSpec
    """The game's own columns, and what they mean."""
    presenter: Presenter
    """The narration, views and picture of a game."""

    checker: Checker | None = None
    """Finds faults in content, and describes it in words."""
    importer: Importer | None = None
    """Reads content from files that are not TOML."""
    own_box: OwnBox | None = None
    """Gives a workbook for typing in a real box. This part is not yet public, and may change."""
    entrants: Entrants | None = None
    """Handles what players bring, such as decks. This part is not yet public, and may change."""
    deck_builder: DeckBuilder | None = None
    """Lets `tune` suggest cards for a deck. This part is not yet public, and may change."""
    tunables: Tunables | None = None
    """Says what a study may change. Without it, a study may change every whole number, including defaults."""
    catalog: Catalog | None = None
    """Lists the game's components for `show`."""
    dealer: Dealer | None = None
    """Lets `balance` judge cards as well as heroes. This part is not yet public, and may change."""
    positions: Positions | None = None
    """Reads and writes position files, for `advise`. This part is not yet public, and may change."""
    encoder: Encoder | None = None
    """Turns positions and actions into numbers, for `lichsim.env`. This part is not yet public, and may change."""
    option_variants: Callable[[Any, Any], Mapping[str, OptionVariant]] | None = None
    """`option_variants(content, options)` gives the variants that options ask for. This part is not yet public."""
    sample_options: Callable[[Any], list[dict[str, Any]]] = _default_options
    """`sample_options(content)` gives the options of a few scenarios that differ widely, for trying out a policy."""

    def __post_init__(self) -> None:
        if self.scenarios is _DEFAULT:
            usual_players = 2 if self.info.competitive else 1
            object.__setattr__(self, "scenarios", functools.partial(lettered_scenarios, usual_players))
        if self.build_rules is _DEFAULT:
            object.__setattr__(self, "build_rules", functools.partial(rules_by_name, self.engine.rules))
        _first_game_of.setdefault(self.engine, self)

    @functools.cached_property
    def boxed_content(self) -> Any:
        """The components as they come in the box, loaded once."""
        content = self.default_content()
        # Only written values become knobs, so defaults are written out, unless the game picks its own knobs.
        return content if self.tunables and content.model_fields_set else with_defaults_written(content)

    @property
    def content_model(self) -> type[BaseModel]:
        """The pydantic model of the game's content."""
        return type(self.boxed_content)

    def content_with(self, layers: Sequence[Layer], start: Any = None) -> Any:
        """Return the boxed content, or `start`, with each layer laid over it. Raises InputError if that is refused."""
        content = self.boxed_content if start is None else start
        return overlaid(content, layers, self._errors_in) if layers else content

    def _errors_in(self, content: Any) -> Iterable[str]:
        found = self.checker.diagnose(content, ()) if self.checker else ()
        return map(str, itertools.takewhile(lambda diagnostic: diagnostic.severity is Severity.ERROR, found))

    def diagnostics(self, content: Any, severity: Severity, scenarios: Sequence[Scenario] = ()) -> list[Diagnostic]:
        """Return the game's remarks of one severity on some content that it has accepted."""
        found = self.checker.diagnose(content, scenarios) if self.checker else ()
        return [diagnostic for diagnostic in found if diagnostic.severity is severity]

    def metadata(self, content: Any) -> GameMetadata:
        """Return what is stored with the results of this content, including the game's title and any notice."""
        notice = " ".join(diagnostic.text for diagnostic in self.diagnostics(content, Severity.NOTICE))
        return self.results.metadata(content).model_copy(update={"title": self.info.title, "notice": notice or None})


_first_game_of: dict[Engine, Game] = {}


def game_of(engine: Engine) -> Game:
    """Return the game that runs on an engine. If several share it, they must share their strongest policy too."""
    return _first_game_of[engine]
