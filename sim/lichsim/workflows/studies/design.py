"""What studies share: reading the request, skill levels, playing the cells, and the closing words."""

import dataclasses
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple

import pandas as pd

from lichsim.analysis.caveats import capped_notes
from lichsim.analysis.dataset import Dataset
from lichsim.analysis.results import Results
from lichsim.analysis.skills import skill_in_words
from lichsim.analysis.words import noticed
from lichsim.api.options import options_of
from lichsim.api.queries import notice_on
from lichsim.api.scenarios import check_cell_count
from lichsim.constants import Outcome
from lichsim.content.names import fold
from lichsim.content.validation import M, validate
from lichsim.errors import InputError
from lichsim.execution.runner import Progress, run_experiment
from lichsim.experiment.cells import Cell
from lichsim.experiment.experiment import Experiment, File, game_named_in, merged_keys, read_experiment
from lichsim.experiment.manifests import underplay_caution
from lichsim.experiment.variants import Variant


class Skill(NamedTuple):
    policy: str
    mistakes: float

    @classmethod
    def of(cls, cell: Cell) -> "Skill":
        return cls(cell.policy, cell.mistakes)

    def __str__(self) -> str:
        return skill_in_words(self._asdict())


@dataclass(frozen=True)
class Request(Generic[M]):
    command: str
    experiment: Experiment
    own: M
    """The study's own keys."""
    names_a_level: bool
    """The user chose the difficulty, or the game has none."""
    names_mistakes: bool
    skills: list[Skill]
    """The first leads."""
    progress: Progress
    default_parent: Path | None

    def cells_of(self, skill: Skill, cells: Iterable[Cell] | None = None) -> list[Cell]:
        return [cell for cell in (self.experiment.cells if cells is None else cells) if Skill.of(cell) == skill]


def read_request(
    command: str,
    model: type[M],
    file: File,
    flags: Mapping[str, Any],
    progress: Progress,
    default_parent: Path | None = None,
    every_level: bool = True,
) -> Request[M]:
    """Unless the user names them, both of the game's skill levels play, and with `every_level` all its difficulties."""
    own_keys = {fold(key) for key in model.model_fields}
    own = validate(model, {key: value for key, value in flags.items() if fold(key) in own_keys and value is not None})
    kept, given = merged_keys(file, {key: value for key, value in flags.items() if fold(key) not in own_keys})
    written = {fold(key): value for key, value in (kept | given).items()}
    game = game_named_in(written)
    with_variants = [fold(name) for name, option in options_of(game.options_model).items() if option.adds_variants]
    for key in ("variants", "sweep", *with_variants, "precision"):
        if key in written:
            raise InputError(
                f"{f'{file}: ' * (key in map(fold, kept))}{key}: {command} does not take this. Leave it out."
            )
    if not written.keys() & {"policy", "seatpolicy", "mistakes"} and game.info.second_opinion:
        given["policy"] = written["policy"] = [game.info.default_policy, game.info.second_opinion]
    names_a_level = (
        not game.info.axes or fold(game.info.axes[0]) in written or isinstance(written.get("policy"), Mapping)
    )
    experiment = read_experiment(
        file, given | ({game.info.axes[0]: "all"} if every_level and not names_a_level else {})
    )
    skills = _in_written_order(experiment, written.get("policy"))
    return Request(command, experiment, own, names_a_level, "mistakes" in written, skills, progress, default_parent)


def _in_written_order(experiment: Experiment, asked: Any) -> list[Skill]:
    """Cells are sorted by name, but the skill that was named first leads."""
    first = asked[0] if isinstance(asked, list | tuple) and asked else asked
    first = fold(Path(str(getattr(first, "__name__", first)).split(",")[0]).stem)
    rates = experiment.settings.mistakes

    def place(skill: Skill) -> tuple[bool, int]:
        name = fold(skill.policy)
        return not (name.startswith(first) or first.startswith(name)), rates.index(skill.mistakes)

    return sorted(dict.fromkeys(map(Skill.of, experiment.cells)), key=place)


def levels_of(cells: Iterable[Cell]) -> dict[tuple[str, ...], list[Cell]]:
    levels = defaultdict(list)
    for cell in cells:
        levels[tuple(cell.scenario.axes.values())].append(cell)
    return levels


def play(
    request: Request[Any],
    variants: list[Variant],
    cells: list[Cell],
    usual_games: int,
    pooled: int,
    open_seats: int = 0,
) -> Results:
    """Unless `games` is given, a pool of `pooled` cells gets about `usual_games`.

    Each lineup, less its first `open_seats`, has luck of its own: 35 lineups on the same 60 deals tell far less than
    on 2,100 deals.
    """
    check_cell_count(len(cells))
    lucks: dict[Any, int] = {}
    cells = [
        dataclasses.replace(
            cell, luck=lucks.setdefault((cell.scenario.lineup[open_seats:], cell.scenario.players), len(lucks))
        )
        for cell in cells
    ]
    experiment, own = request.experiment, request.own.model_dump(mode="json", exclude_defaults=True)
    games = experiment.settings.games or max(math.ceil(usual_games / experiment.game.info.games_a_row / pooled), 20)
    unasked = dict.fromkeys(experiment.game.info.axes[: not request.names_a_level])
    planned = dataclasses.replace(
        experiment,
        variants=variants,
        cells=cells,
        settings=experiment.settings.model_copy(update={"games": games}),
        study={"command": request.command, **own, **unasked},
    )
    return run_experiment(planned, request.default_parent, request.progress)


def cells_by(dataset: Dataset, columns: list[str]) -> dict[tuple[Any, ...], list[int]]:
    """Return the numbers of the cells that share each set of values, in the order in which they were planned."""
    return {tuple(key.values()): cells.index.tolist() for key, cells in dataset.groups(columns)}


def capped_words(dataset: Dataset) -> list[str]:
    return capped_notes(dataset.count(dataset.cells, Outcome.CAPPED), int(dataset.cells["games"].sum()))


def closing_words(request: Request[Any], contents: Iterable[Any]) -> list[str]:
    experiment = request.experiment
    notice = filter(None, [notice_on(experiment.game, experiment.content)])
    return [*underplay_caution(experiment.game, contents, experiment.cells), *notice]


def with_notice(table: pd.DataFrame, request: Request[Any]) -> pd.DataFrame:
    return noticed(table, notice_on(request.experiment.game, request.experiment.content))
