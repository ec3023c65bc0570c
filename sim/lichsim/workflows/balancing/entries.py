"""Chooses the designs to judge and their rivals, and lays out the cells in which they meet."""

import dataclasses
import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any, NamedTuple

from lichsim.api.game import Game
from lichsim.api.metadata import GameMetadata, Piece
from lichsim.api.scenarios import Scenario, check_cell_count
from lichsim.content.names import match_each
from lichsim.content.paths import value_at
from lichsim.content.provenance import plays_as
from lichsim.content.validation import Listed, Model
from lichsim.errors import InputError
from lichsim.execution.dispatch import Dispatcher
from lichsim.experiment.cells import Cell
from lichsim.experiment.experiment import Experiment
from lichsim.experiment.variants import Variant
from lichsim.store.manifest import BASE_VARIANT
from lichsim.text import listed, setting, some_of
from lichsim.workflows.balancing.trial import Contender, Kind, Setting, Team, Trial
from lichsim.workflows.studies.pilot import even_settings
from lichsim.workflows.studies.request import Request, Skill, planned

_CARDS = (Kind("quest", "quests", False, "too easy", "too hard", "easiest", "hardest"), Kind("reward", "rewards"))
_MOST_NAMED = 3


class Keys(Model):
    """The settings that only `balance` has. Each names designs to judge."""

    hero: Annotated[list[str], Listed] = []
    quest: Annotated[list[str], Listed] = []
    reward: Annotated[list[str], Listed] = []


class _Field(NamedTuple):
    """All the content's entries of one kind."""

    kind: Kind
    setting: str
    """The setting that names designs of this kind."""
    pieces: Mapping[str, Piece]
    boxed: list[str]
    changed: list[str]
    """The entries that are new, or that play differently from the box's."""

    @property
    def usual_designs(self) -> list[str]:
        return [key for key in self.changed if key not in self.boxed] or self.changed


def _fields(game: Game, content: Any) -> Iterator[_Field]:
    """Yield the heroes, and then each kind of card that the game can deal on request."""
    table = game.info.hero_table
    heroes = Kind("hero" if table == "heroes" else table.removesuffix("s"), table, is_hero=True)
    old, new = plays_as(game.boxed_content), plays_as(content)
    own, boxed = game.metadata(content), game.metadata(game.boxed_content)

    def pieces_in(metadata: GameMetadata, kind: Kind) -> Mapping[str, Piece]:
        return metadata.heroes if kind.is_hero else metadata.laid_out.get(kind.table, {})

    for kind in (heroes, *(_CARDS if game.deal else ())):
        pieces = pieces_in(own, kind)
        changed = [key for key in pieces if value_at(old, [kind.table, key]) != value_at(new, [kind.table, key])]
        in_the_box = [key for key in pieces if key in pieces_in(boxed, kind)]
        yield _Field(kind, "hero" if kind.is_hero else kind.word, pieces, in_the_box, changed)


def _chosen(request: Request[Keys]) -> tuple[_Field, list[str], list[str]]:
    """Return the kind that is on trial, the keys of its designs, and notes on what was passed over."""
    game = request.experiment.game
    fields = {field.setting: field for field in _fields(game, request.experiment.content)}
    named = {name: texts for name, texts in request.study_settings.model_dump().items() if texts}
    if len(named) > 1:
        raise InputError(f"{listed(list(map(setting, named)))} are given together. Judge one kind of design at a time.")
    for name, texts in named.items():
        if name not in fields:
            raise InputError(f"{name}: {game.info.name} has no {name}s to judge.")
        names = {key: [piece.name] for key, piece in fields[name].pieces.items()}
        return fields[name], list(dict.fromkeys(match_each(texts, names, fields[name].kind.word))), []
    if not any(field.changed for field in fields.values()):
        words = [field.kind.word for field in fields.values()]
        either = " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))
        raise InputError(
            f"no {either} is new or changed. Give a content file that has one, or name one with {setting('hero')}."
        )
    first, *later = (field for field in fields.values() if field.changed)
    notes = [
        f"To judge {some_of([field.pieces[key].name for key in field.usual_designs], _MOST_NAMED)} too, "
        f"run this again with {setting(field.setting, field.usual_designs[0])}."
        for field in later
    ]
    return first, first.usual_designs, notes


def _teams(experiment: Experiment, kind: Kind, rivals: list[str]) -> list[Team]:
    """Return the teams beside which the contenders are compared. Unless the user names lineups, they are all boxed."""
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
    heroes = rivals if kind.is_hero else next(_fields(experiment.game, experiment.content)).boxed
    if len(heroes) < size:
        raise InputError(
            f"players: lineups of {size} need as many other heroes of the box, and there are {len(heroes)}."
        )
    return list(itertools.combinations(heroes, size - kind.is_hero))


def _affects_rivals(point: Variant, kind: Kind, designs: Sequence[str]) -> bool:
    """Return whether a point of the sweep may change games that none of the designs is in."""
    own = tuple(f"{kind.table}.{key}." for key in designs)
    return point.name == BASE_VARIANT or not all(path.startswith(own) for path in point.values)


def enter(request: Request[Keys], dispatcher: Dispatcher) -> tuple[Trial, Experiment, list[str]]:
    """Return the trial that a request asks for, the experiment that plays it, and notes on what was chosen."""
    experiment, (field, designs, notes) = request.experiment, _chosen(request)
    kind, rivals = field.kind, [key for key in field.boxed if key not in designs]
    teams = _teams(experiment, kind, rivals)
    if not rivals:
        raise InputError(f"no {kind.word} of the box is left to compare with.")
    points = {point.name: point for point in experiment.variants}
    contenders = [
        Contender(key, name)
        for name, point in points.items()
        for key in (*designs, *rivals * _affects_rivals(point, kind, designs))
    ]
    patterns = {(Skill.of(cell), *cell.scenario.axes.values()): cell for cell in experiment.cells}.values()
    check_cell_count(len(patterns) * len(teams) * len(contenders))

    def variant_of(contender: Contender) -> Variant:
        """A lineup tells heroes' cells apart. Cells that differ only in a dealt card need variants of their own."""
        point = points[contender.point]
        if kind.is_hero or contender.key == designs[0]:
            return point
        label = f"{kind.word}={contender.key}"
        return Variant(
            label if point.name == BASE_VARIANT else f"{point.name}+{label}", point.content, label, point.values
        )

    def scenario_of(pattern: Scenario, contender: Contender, team: Team) -> Scenario:
        if kind.is_hero or experiment.game.deal is None:
            return dataclasses.replace(pattern, lineup=(contender.key, *team))
        seated, others = dataclasses.replace(pattern, lineup=team), [key for key in rivals if key != contender.key]
        return experiment.game.deal(points[contender.point].content, seated, kind.table, contender.key, others)

    def seats(patterns: Sequence[Cell], contenders: Sequence[Contender]) -> Iterator[tuple[Contender, Team, Cell]]:
        for pattern, contender in itertools.product(patterns, contenders):
            variant = variant_of(contender).name
            for team in teams:
                if not (kind.is_hero and contender.key in team):
                    scenario = scenario_of(pattern.scenario, contender, team)
                    yield contender, team, dataclasses.replace(pattern, scenario=scenario, variant=variant)

    # The difficulty is chosen by the box alone, so that it does not move with the design on trial.
    boxed_cells = [cell for _, _, cell in seats(list(patterns), list(map(Contender, rivals)))]
    even = even_settings(request, boxed_cells, dispatcher)
    skills = even.skills(request.skills)
    seated = list(
        seats(sorted(even.applied_to(list(patterns)), key=lambda cell: skills.index(Skill.of(cell))), contenders)
    )
    numbers: dict[Setting, dict[Contender, dict[Team, int]]] = {}
    for number, (contender, team, cell) in enumerate(seated):
        where = Setting(Skill.of(cell), tuple(cell.scenario.axes.values()))
        numbers.setdefault(where, {}).setdefault(contender, {})[team] = number
    on_trial = [Contender(key, name) for key in designs for name in points]
    trial = Trial(kind, on_trial, rivals, field.changed, field.pieces, numbers, request.names_a_level)
    variants = list({variant.name: variant for variant in map(variant_of, contenders)}.values())
    return trial, planned(request, variants, [cell for _, _, cell in seated], kind.is_hero), [*notes, *even.notes]
