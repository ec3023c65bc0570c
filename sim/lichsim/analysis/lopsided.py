"""When nearly every game is won or lost, say so, and say where a difference would show."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import pandas as pd

from lichsim.analysis.claims import Reason, lopsided
from lichsim.analysis.dataset import Dataset
from lichsim.analysis.report.command import reproduction, selection_flags
from lichsim.analysis.sides import is_competitive
from lichsim.analysis.skills import SKILL_COLUMNS, skill_on_level
from lichsim.content.paths import value_at
from lichsim.text import some_of

_MOST_NAMED = 2
_SOME_MISTAKES = 0.2
_HOPELESS = 0.005
"""A policy that wins less than this will seldom do better on an easier difficulty."""


def unevenness(least: float, most: float) -> float:
    """Return how far from half a win rate with these bounds may be."""
    return max(abs(least - 0.5), abs(most - 0.5))


def lopsided_notes(
    dataset: Dataset, groups: Iterable[tuple[Reason | None, pd.DataFrame]], compared: Collection[str] = ()
) -> Iterator[str]:
    """Yield a note for the groups of cells at the ceiling, and one for those at the floor.

    The advice never changes the `compared` columns, since they are what the question is about.
    """
    every = list(groups)
    for reason, outcome in ((Reason.CEILING, "won"), (Reason.FLOOR, "lost")):
        if own := [cells for found, cells in every if found == reason]:
            cells = dataset.cells.loc[sorted({cell for group in own for cell in group.index})]
            # A pool can be lopsided though one of its difficulties is not.
            every_setting = dataset.groups([*SKILL_COLUMNS, *dataset.axes], cells)
            settings = [key for key, own in every_setting if lopsided(*dataset.rate_bounds(own)) == reason]
            settings = settings or [key for key, _ in every_setting]
            who = some_of([skill_on_level(setting, dataset.axes) for setting in settings], _MOST_NAMED)
            advice = _advice(dataset, cells, reason, compared)
            yield f"Nearly every game is {outcome} with {who}, so a difference has no room to show there. {advice}"


def _advice(dataset: Dataset, cells: pd.DataFrame, reason: Reason, compared: Collection[str]) -> str:
    if is_competitive(dataset):
        return "It would show against a more even opponent."
    movable = [name for name in (*SKILL_COLUMNS, *dataset.axes) if name not in compared]
    if _variants_change_the_difficulty(dataset, cells):
        movable = [name for name in movable if name not in dataset.axes]
    if setting := _played_setting(dataset, cells, movable):
        flags = selection_flags({name: [value] for name, value in setting.items()}).strip()
        where = " and ".join(f"{name} = {value}" for name, value in setting.items())
        return f"It can show with {flags}." if dataset.manifest.command == "run" else f"See the rows with {where}."
    changes = (_harder if reason == Reason.CEILING else _easier)(dataset, cells, movable)
    if not changes:
        return f"It would show with a {'weaker' if reason == Reason.CEILING else 'stronger'} policy."
    experiment = {key: value for key, value in (dataset.manifest.experiment | changes).items() if value is not None}
    command, needs_a_file = reproduction(dataset.manifest.model_copy(update={"experiment": experiment}))
    if not needs_a_file and "folder" not in compared:
        return f"To see it, run: {command}"
    flags = " ".join(f"--{key} {value}" if value is not None else f"and no --{key}" for key, value in changes.items())
    runs = "both runs" if "folder" in compared else "the same command"
    return f"To see it, repeat {runs} with {flags.removeprefix('and ')}, and without the same --out."


def _variants_change_the_difficulty(dataset: Dataset, cells: pd.DataFrame) -> bool:
    """Say whether a variant changes a played difficulty's own values, so that it would do nothing on another."""
    manifest, levels = dataset.manifest, {level for axis in dataset.axes for level in cells[axis].unique()}
    tables = [item for name in cells["variant"].unique() for item in manifest.content_of(name).items()]
    return any(
        value_at(table, [level]) != value_at(manifest.content, [key, level])
        for key, table in tables
        for level in levels
    )


def _played_setting(dataset: Dataset, cells: pd.DataFrame, movable: list[str]) -> dict[str, Any]:
    """Find where else in the run these lineups play an even game, keeping to the same player if that can be done."""
    run = dataset if len(dataset.chosen) == len(dataset.manifest.cells) else Dataset(dataset.manifest, dataset.parts)
    alike = run.cells
    for name in ("lineup", "variant", *SKILL_COLUMNS, *dataset.axes):
        alike = alike if name in movable else alike[alike[name].isin(cells[name].unique())]
    varying = [name for name in movable if alike[name].nunique() > 1]
    gaps = (
        [(setting, unevenness(*run.rate_bounds(own))) for setting, own in run.groups(varying, alike)] if varying else []
    )

    def distance(setting: Mapping[str, Any], gap: float) -> tuple[bool, float]:
        is_another_player = any(setting[name] not in set(cells[name]) for name in SKILL_COLUMNS if name in setting)
        return is_another_player, gap

    even = [(setting, gap) for setting, gap in gaps if not lopsided(0.5 + gap)]
    return min(even, key=lambda found: distance(*found))[0] if even else {}


def _harder(dataset: Dataset, cells: pd.DataFrame, movable: list[str]) -> dict[str, Any]:
    for axis in (name for name in dataset.axes[:1] if name in movable):
        levels = dataset.metadata.difficulties
        if levels and levels[-1] not in set(cells[axis]):
            return {axis: levels[-1]}
        if not levels and len(set(dataset.cells[axis])) == 1:
            return {axis: "all"}
    if "mistakes" in movable and (mistakes := cells["mistakes"].max()) < 1:
        return {"mistakes": min(1.0, max(_SOME_MISTAKES, 2 * float(mistakes)))}
    return {}


def _easier(dataset: Dataset, cells: pd.DataFrame, movable: list[str]) -> dict[str, Any]:
    if "mistakes" in movable and cells["mistakes"].max() > 0:
        return {"mistakes": 0}
    levels, axes = dataset.metadata.difficulties, [name for name in dataset.axes[:1] if name in movable]
    is_named = "policy" in movable and "policy" in dataset.manifest.experiment
    if is_named and dataset.rate_bounds(cells)[1] < _HOPELESS:
        return {"policy": None, **dict.fromkeys(axes, "all")}
    for axis in axes:
        places = [levels.index(level) for level in cells[axis].unique() if level in levels]
        if places and min(places) > 0:
            # One step easier is often still near the floor, and the easiest may be at the ceiling.
            return {axis: levels[max(0, min(places) - 2)]}
        if not places:
            return {axis: "all"}
    return {}
