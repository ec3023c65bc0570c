"""Chooses the designs to judge and their rivals, and lays out the cells in which they meet."""

import dataclasses
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, NamedTuple

from lichsim.analysis.metrics import Metric
from lichsim.api.game import Game
from lichsim.api.metadata import Piece
from lichsim.api.protocols import DesignKind
from lichsim.api.scenarios import Scenario, check_cell_count
from lichsim.content.names import match_each
from lichsim.content.paths import value_at
from lichsim.content.provenance import plays_as
from lichsim.content.validation import Listed
from lichsim.errors import InputError
from lichsim.execution.dispatch import Dispatcher
from lichsim.experiment.cells import Cell
from lichsim.experiment.experiment import Experiment
from lichsim.experiment.variants import Variant
from lichsim.store.manifest import BASE_VARIANT
from lichsim.text import listed, setting, some_of
from lichsim.workflows.balancing.trial import Contender, PlayedBy, Team, Trial
from lichsim.workflows.studies.pilot import EvenSettings, even_settings, most_even_level
from lichsim.workflows.studies.request import Request, Skill, StudyKeys, planned

_MOST_NAMED, _GROUPS = 3, 3


class Keys(StudyKeys):
    """The settings that only `balance` has. Each of these names designs to judge."""

    hero: Annotated[list[str], Listed] = []
    quest: Annotated[list[str], Listed] = []
    reward: Annotated[list[str], Listed] = []
    card: Annotated[list[str], Listed] = []


class Plan(NamedTuple):
    """A trial that is ready to be played."""

    trial: Trial
    experiment: Experiment
    even: EvenSettings
    """The difficulties that the study chose."""
    passed_over: list[str]
    """Notes on the content's designs of other kinds."""


class _EntriesOfKind(NamedTuple):
    """All the content's entries of one kind."""

    kind: DesignKind
    setting: str
    """The setting that names designs of this kind."""
    pieces: Mapping[str, Piece]
    boxed: list[str]
    changed: list[str]
    """The entries that are new, or that play differently from the box's."""
    size_of_box: int

    @property
    def usual_designs(self) -> list[str]:
        return [key for key in self.changed if key not in self.boxed] or self.changed


def _entries_by_kind(game: Game, content: Any) -> Iterator[_EntriesOfKind]:
    """Yield the heroes, and then each kind of card that the game can deal on request."""
    table = game.info.hero_table
    heroes = DesignKind("hero" if table == "heroes" else table.removesuffix("s"), table, is_hero=True)
    old, new = plays_as(game.boxed_content), plays_as(content)

    def pieces_in(source: Any, kind: DesignKind) -> Mapping[str, Piece]:
        if game.dealer and game.dealer.field:
            return {key: Piece(name=entry.name) for key, entry in getattr(source, kind.table).items()}
        metadata = game.metadata(source)
        return metadata.heroes if kind.is_hero else metadata.laid_out.get(kind.table, {})

    for kind in (*[heroes] * (game.entrants is None), *(game.dealer.kinds if game.dealer else ())):
        pieces, boxed = pieces_in(content, kind), pieces_in(game.boxed_content, kind)
        changed = [key for key in pieces if value_at(old, [kind.table, key]) != value_at(new, [kind.table, key])]
        in_the_box = [key for key in pieces if key in boxed]
        yield _EntriesOfKind(kind, "hero" if kind.is_hero else kind.word, pieces, in_the_box, changed, len(boxed))


def _chosen(request: Request[Keys]) -> tuple[_EntriesOfKind, list[str], list[str]]:
    """Return the kind that is on trial, the keys of its designs, and notes on what was passed over."""
    game = request.experiment.game
    kinds = {entries.setting: entries for entries in _entries_by_kind(game, request.experiment.content)}
    if not any(entries.pieces for entries in kinds.values()):
        raise InputError(f"{game.info.title} has no heroes or cards that balance could judge.")
    named = {name: texts for name, texts in request.study_settings.model_dump(exclude={"metric"}).items() if texts}
    if len(named) > 1:
        raise InputError(f"{listed(list(map(setting, named)))} are given together. Judge one kind of design at a time.")
    for name, texts in named.items():
        if name not in kinds:
            raise InputError(f"{name}: {game.info.name} has no {name}s to judge.")
        names = {key: [piece.name] for key, piece in kinds[name].pieces.items()}
        return kinds[name], list(dict.fromkeys(match_each(texts, names, kinds[name].kind.word))), []
    if not any(entries.changed for entries in kinds.values()):
        words = [entries.kind.word for entries in kinds.values()]
        either = " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
        if plays_as(request.experiment.content) != plays_as(game.boxed_content):
            raise InputError(
                f"this content changes no {either} that has rivals in the box to be ranked among. To measure what it "
                f"does change, give it to `lichsim run` as {setting('variants', 'FILE')}."
            )
        raise InputError(
            f"no {either} is new or changed. Give a content file that has one, "
            f"or name one with {setting(next(iter(kinds)))}."
        )
    first, *later = (entries for entries in kinds.values() if entries.changed)
    notes = [
        f"To judge {some_of([entries.pieces[key].name for key in entries.usual_designs], _MOST_NAMED)} too, "
        f"run this again with {setting(entries.setting, entries.usual_designs)}."
        for entries in later
    ]
    return first, first.usual_designs, notes


def _lineups(experiment: Experiment, kind: DesignKind, rivals: list[str]) -> list[tuple[str, ...]]:
    """Return the heroes beside whom the contenders are compared. Unless the user names lineups, they are all boxed."""
    sizes = {(len(cell.scenario.lineup), cell.scenario.players) for cell in experiment.cells}
    if len(sizes) > 1:
        raise InputError(f"players: {kind.table} are ranked within one player count. Give one.")
    ((size, _),) = sizes
    names_lineups = getattr(experiment.options, "heroes", None) and "heroes" not in experiment.study
    if names_lineups and kind.is_hero:
        raise InputError(
            "heroes: balance chooses the lineups itself. "
            f"Name your hero with {setting('hero')}, and the size of a lineup with {setting('players')}."
        )
    if names_lineups:
        return list(dict.fromkeys(cell.scenario.lineup for cell in experiment.cells))
    heroes = rivals if kind.is_hero else next(_entries_by_kind(experiment.game, experiment.content)).boxed
    if len(heroes) < size:
        raise InputError(
            f"players: lineups of {size} need as many boxed heroes that are not being judged, and there are "
            f"{len(heroes)}. Judge fewer at a time, with {setting('hero')}."
        )
    return list(itertools.combinations(heroes, size - kind.is_hero))


def _teams(experiment: Experiment, kind: DesignKind, rivals: list[str]) -> list[Team]:
    """Return the teams beside which the contenders are compared.

    A card is never dealt beside itself. If a design were dealt beside any boxed card of its pile, it would gain from
    the very rival that it is held against. So the boxed ones are split into groups, and a rival sits out its own group.
    """
    lineups = _lineups(experiment, kind, rivals)
    if not rivals:
        raise InputError(f"no {kind.word} of the box is left to compare with.")
    if not kind.is_hero and experiment.cells[0].scenario.settings.get(kind.table):
        raise InputError(f"{kind.table}: balance deals the {kind.table} itself. Leave out the setting that fixes them.")
    if not kind.shares_a_pile or len(rivals) < 2 * _GROUPS:
        return list(map(Team, lineups))
    groups = [tuple(rivals[first::_GROUPS]) for first in range(_GROUPS)]
    if len(lineups) < _GROUPS**2:
        return [Team(lineup, group) for lineup in lineups for group in groups]
    return list(map(Team, lineups, itertools.cycle(groups)))


def _keys_at(point: Variant, kind: DesignKind, designs: list[str], rivals: list[str]) -> list[str]:
    """Return the contenders whose games a point of the sweep may change."""
    owners = [next((key for key in designs if path.startswith(f"{kind.table}.{key}.")), None) for path in point.values]
    if point.name == BASE_VARIANT or None in owners:
        return [*designs, *rivals]
    return [key for key in designs if key in owners]


class _Seat(NamedTuple):
    """One contender beside one team, and the cell that plays that."""

    contender: Contender
    team: Team
    cell: Cell
    variant: Variant


class _Layout:
    """Makes the cells of a trial."""

    def __init__(
        self, experiment: Experiment, kind: DesignKind, designs: list[str], rivals: list[str], teams: list[Team]
    ) -> None:
        self._dealer, self._kind, self._first_design, self._rivals = experiment.game.dealer, kind, designs[0], rivals
        self._points = {point.name: point for point in experiment.variants}
        self.teams = teams
        self._repeats_lineups = len({team.heroes for team in self.teams}) < len(self.teams)

    def _variant(self, contender: Contender, team: Team) -> Variant:
        """Return a cell's variant. Cells that differ only in the cards that are dealt are told apart by its name."""
        point, kind = self._points[contender.point], self._kind
        labels = [f"{kind.word}={contender.key}"] * (not kind.is_hero and contender.key != self._first_design)
        if self._repeats_lineups and team.cards != self.teams[0].cards:
            labels.append(f"beside={team.cards[0]}")
        name = "+".join([point.name] * (point.name != BASE_VARIANT) + labels)
        return Variant(name, point.content, "+".join(labels), point.values) if labels else point

    def _scenario(self, pattern: Scenario, contender: Contender, team: Team) -> Scenario:
        if self._kind.is_hero or self._dealer is None:
            return dataclasses.replace(pattern, lineup=(contender.key, *team.heroes))
        others = team.cards or [key for key in self._rivals if key != contender.key]
        if self._dealer.field and contender.key != self._first_design:
            others = [*others, self._first_design]
        seated = dataclasses.replace(pattern, lineup=team.heroes)
        content = self._points[contender.point].content
        return self._dealer.deal(content, seated, self._kind.table, contender.key, others)

    def seats(self, patterns: Sequence[Cell], contenders: Sequence[Contender]) -> Iterator[_Seat]:
        """Yield each contender beside each team, played as each of the `patterns` is. Each team has luck of its own."""
        check_cell_count(len(patterns) * len(contenders) * len(self.teams))
        for pattern, contender, (luck, team) in itertools.product(patterns, contenders, enumerate(self.teams)):
            if contender.key not in (team.heroes if self._kind.is_hero else team.cards):
                variant, scenario = self._variant(contender, team), self._scenario(pattern.scenario, contender, team)
                cell = dataclasses.replace(pattern, scenario=scenario, variant=variant.name, luck=luck)
                yield _Seat(contender, team, cell, variant)


def _where(cell: Cell) -> PlayedBy:
    return PlayedBy(Skill.of(cell), tuple(cell.scenario.axes.values()))


def _in_words_for(kind: DesignKind, metric: Metric) -> DesignKind:
    """Return a kind with verdicts that fit the metric. More turns, for one, do not make a hero stronger."""
    if metric.more_is_better:
        return kind
    verdicts = {
        "above": "above the box's range",
        "below": "below the box's range",
        "better": "higher",
        "worse": "lower",
    }
    return kind._replace(**verdicts, best="highest", worst="lowest")  # type: ignore[arg-type]


def plan_trial(request: Request[Keys], dispatcher: Dispatcher) -> Plan:
    """Return the trial that a request asks for, with the experiment that plays it."""
    experiment, (entries, designs, passed_over) = request.experiment, _chosen(request)
    game, kind = experiment.game, _in_words_for(entries.kind, request.metric)
    if game.dealer and game.dealer.field:
        (design, *later), pieces = designs, entries.pieces
        rivals, lineups, chosen = game.dealer.field(experiment.content, experiment.scenarios(), design)
        designs, teams, passed_over = [design], list(map(Team, lineups)), [chosen, *passed_over]
        if later:
            names = some_of([pieces[key].name for key in later], _MOST_NAMED)
            passed_over.append(f"To judge {names} too, name one at a time with {setting(entries.setting)}.")
    else:
        rivals = [key for key in entries.boxed if key not in designs]
        teams = _teams(experiment, kind, rivals)
    layout, patterns = (
        _Layout(experiment, kind, designs, rivals, teams),
        list({_where(c): c for c in experiment.cells}.values()),
    )
    # The difficulty is chosen by the box alone, so that it does not move with the design on trial.
    boxed = [dataclasses.replace(seat.cell, luck=0) for seat in layout.seats(patterns, list(map(Contender, rivals)))]
    even = even_settings(request, boxed, dispatcher)
    skills, first_level = even.skills(request.skills), most_even_level(request, boxed, dispatcher)
    patterns = sorted(
        even.applied_to(patterns), key=lambda cell: (skills.index(Skill.of(cell)), _where(cell).level != first_level)
    )
    contenders = [
        Contender(key, point.name) for point in experiment.variants for key in _keys_at(point, kind, designs, rivals)
    ]
    seats = list(layout.seats(patterns, contenders))
    numbers: dict[PlayedBy, dict[Contender, dict[Team, int]]] = {}
    for number, seat in enumerate(seats):
        numbers.setdefault(_where(seat.cell), {}).setdefault(seat.contender, {})[seat.team] = number
    on_trial = [contender for key in designs for contender in contenders if contender.key == key]
    has_whole_box = sum(key not in entries.changed for key in rivals) == entries.size_of_box
    lineup, is_seated = seats[0].cell.scenario.lineup, seats[0].cell.scenario.settings.get("seating") == "fixed"
    deal = len(lineup) if game.metadata(experiment.content).shares_deals and not is_seated else 1
    facts = (request.names_a_level, has_whole_box, request.metric, deal, game.info.competitive)
    trial = Trial(kind, on_trial, rivals, entries.changed, entries.pieces, numbers, *facts)
    variants = list({seat.variant.name: seat.variant for seat in seats}.values())
    return Plan(trial, planned(request, variants, [seat.cell for seat in seats]), even, passed_over)
