"""What all studies share: reading the request, the skill levels, playing the cells, and the closing notes."""

import dataclasses
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, NamedTuple

import pandas as pd

from lichsim.analysis.caveats.skills import skill_in_words
from lichsim.analysis.dataset import Dataset
from lichsim.analysis.metrics import WIN_RATE, Metric, metric_named
from lichsim.analysis.players import played_by
from lichsim.analysis.words import noticed
from lichsim.api.game import Game
from lichsim.api.options import options_of
from lichsim.api.policies import find_policy
from lichsim.api.queries import notice_on
from lichsim.api.scenarios import check_cell_count
from lichsim.constants import TOP_SKILL
from lichsim.content.names import fold
from lichsim.content.validation import M, Model, validate
from lichsim.errors import InputError
from lichsim.execution.results import Results
from lichsim.execution.runner import Progress, run_experiment
from lichsim.experiment.cells import Cell
from lichsim.experiment.experiment import Experiment, File, game_named_in, merged_keys, read_experiment
from lichsim.experiment.manifests import shared_schema, skills_of, underplay_caution
from lichsim.experiment.variants import Variant


class Skill(NamedTuple):
    """A skill level, which is a policy with a rate of mistakes."""

    policy: str
    mistakes: float

    @classmethod
    def of(cls, cell: Cell) -> "Skill":
        """Return the skill level that plays a cell."""
        return cls(cell.policy, cell.mistakes)

    def __str__(self) -> str:
        return skill_in_words(self._asdict())


class StudyKeys(Model):
    """The setting that every study has."""

    metric: str | None = None


@dataclass(frozen=True)
class Request(Generic[M]):
    """What a user asked a study to do."""

    command: str
    experiment: Experiment
    study_settings: M
    """The settings that only this study has, such as its knobs."""
    names_a_level: bool
    """True if the user chose the difficulty, or the game has none."""
    names_mistakes: bool
    """True if the user chose the rates of mistakes."""
    skills: list[Skill]
    """The skill levels that play. The first one leads the findings, and `tune` tunes for it."""
    progress: Progress
    default_parent: Path | None
    """The folder in which to make a result folder if the user names none."""
    metric: Metric = WIN_RATE

    def cells_of(self, skill: Skill, cells: Iterable[Cell] | None = None) -> list[Cell]:
        """Return the cells that one skill level plays, among `cells` or else the experiment's."""
        return [cell for cell in (self.experiment.cells if cells is None else cells) if Skill.of(cell) == skill]


def read_request(
    command: str,
    model: type[M],
    file: File,
    flags: Mapping[str, Any],
    progress: Progress,
    default_parent: Path | None = None,
    every_level: bool = True,
    takes_a_sweep: bool = False,
) -> Request[M]:
    """Read a study's settings, and raise InputError if they are wrong. `model` holds the study's own settings.

    Unless the user names them, a weaker and a stronger policy play beside the default one, and with `every_level`
    every difficulty is played.
    """
    study_keys = {fold(key) for key in model.model_fields}
    study_settings = validate(
        model, {key: value for key, value in flags.items() if fold(key) in study_keys and value is not None}
    )
    kept, given = merged_keys(file, {key: value for key, value in flags.items() if fold(key) not in study_keys})
    written = {fold(key): value for key, value in (kept | given).items()}
    game = game_named_in(written)
    for_runs = [fold(name) for name, own in options_of(game.options_model).items() if not own.is_for_one_table]
    for key in ("variants", *["sweep"] * (not takes_a_sweep), *for_runs, "precision"):
        if key in written:
            source = f"{file}: " if key in map(fold, kept) else ""
            raise InputError(f"{source}{key}: {command} does not take this. Leave it out.")
    if not written.keys() & {"policy", "seatpolicy", "mistakes"} and len(usual := _usual_policies(game)) > 1:
        given["policy"] = written["policy"] = usual
    names_a_level = (
        not game.info.axes or fold(game.info.axes[0]) in written or isinstance(written.get("policy"), Mapping)
    )
    experiment = read_experiment(
        file, given | ({game.info.axes[0]: "all"} if every_level and not names_a_level else {})
    )
    skills = _in_written_order(experiment, written.get("policy"))
    columns = {item.name: str(item.type) for item in shared_schema(experiment)}
    metric = metric_named(getattr(study_settings, "metric", None), columns, game.metadata(experiment.content))
    names_mistakes = "mistakes" in written
    return Request(
        command, experiment, study_settings, names_a_level, names_mistakes, skills, progress, default_parent, metric
    )


def _usual_policies(game: Game) -> list[str]:
    """Return the default policy, and then a weaker and a stronger one, as far as the game has them."""
    info = game.info
    # Among rivals a stronger policy would play every seat, which takes many times as long and shifts little.
    is_enough = info.competitive or find_policy(info.default_policy, game).skill == TOP_SKILL
    stronger = None if is_enough else info.strongest
    return list(dict.fromkeys(filter(None, [info.default_policy, info.weaker_policy, stronger])))


def _in_written_order(experiment: Experiment, asked: Any) -> list[Skill]:
    """Return the skill levels with the one that the user named first in front. Cells are sorted by name."""
    asked = next(iter(asked.values()), None) if isinstance(asked, Mapping) else asked
    first = asked[0] if isinstance(asked, list | tuple) and asked else asked
    first = str(getattr(first, "__name__", first)).split(",")[0]
    # A policy is named after its file, without the folder.
    name, _, argument = first.partition(":")
    in_full, first = fold(name + Path(argument).name), fold(Path(first).stem)
    rates = experiment.settings.mistakes

    def place(skill: Skill) -> tuple[bool, bool, int]:
        name = fold(skill.policy)
        return name != in_full, not (name.startswith(first) or first.startswith(name)), rates.index(skill.mistakes)

    return sorted(dict.fromkeys(map(Skill.of, experiment.cells)), key=place)


def levels_of(cells: Iterable[Cell]) -> dict[tuple[str, ...], list[Cell]]:
    """Group some cells by their difficulty. A game with no difficulties has one group."""
    levels = defaultdict(list)
    for cell in cells:
        levels[tuple(cell.scenario.axes.values())].append(cell)
    return levels


def planned(request: Request[Any], variants: list[Variant], cells: list[Cell]) -> Experiment:
    """Return the experiment that plays a study's cells."""
    experiment = request.experiment
    study_settings = request.study_settings.model_dump(mode="json", exclude_defaults=True)
    # A difficulty that the user left to the study is not recorded, so that the same command chooses it again.
    unasked = {} if request.names_a_level else {experiment.game.info.axes[0]: None}
    study = {**experiment.study, "command": request.command, **study_settings, **unasked}
    return dataclasses.replace(experiment, variants=variants, cells=cells, study=study)


def play(request: Request[Any], variants: list[Variant], cells: list[Cell], usual_games: int, pooled: int) -> Results:
    """Play a study's cells. Unless the user gave `games`, each set of `pooled` cells shares about `usual_games`.

    Each lineup has luck of its own: 35 lineups on the same 60 deals tell far less than on 2,100 deals.
    """
    check_cell_count(len(cells))
    lucks: dict[Any, int] = {}
    cells = [
        dataclasses.replace(cell, luck=lucks.setdefault((cell.scenario.lineup, cell.scenario.players), len(lucks)))
        for cell in cells
    ]
    experiment = planned(request, variants, cells)
    games = experiment.settings.games or max(math.ceil(usual_games / experiment.game.info.games_a_row / pooled), 20)
    experiment = dataclasses.replace(experiment, settings=experiment.settings.model_copy(update={"games": games}))
    return run_experiment(experiment, request.default_parent, request.progress)


def cells_by(dataset: Dataset, columns: list[str]) -> dict[tuple[Any, ...], list[int]]:
    """Return the numbers of the cells that share each set of values, in the order in which they were planned."""
    return {tuple(key.values()): cells.index.tolist() for key, cells in dataset.groups(columns)}


def closing_words(request: Request[Any], contents: Iterable[Any]) -> list[str]:
    """Return the sentences that end every study: who played, that they may under-play the contents, and any notice."""
    experiment = request.experiment
    notice = filter(None, [notice_on(experiment.game, experiment.content)])
    players = played_by((skill.policy for skill in request.skills), skills_of(experiment.cells))
    return [players, *underplay_caution(experiment.game, contents, experiment.cells), *notice]


def with_notice(table: pd.DataFrame, request: Request[Any]) -> pd.DataFrame:
    """Attach the content's notice to a study's table, if there is one, and return the table."""
    return noticed(table, notice_on(request.experiment.game, request.experiment.content))
