"""Warns when nearly every game is won or lost, and says which games would show a difference."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

import pandas as pd

from lichsim.analysis.caveats.skills import SKILL_COLUMNS, skill_in_words
from lichsim.analysis.dataset import Dataset
from lichsim.analysis.repeat import repeat_call
from lichsim.analysis.statistics.claims import Reason, lopsided
from lichsim.content.paths import value_at
from lichsim.text import listed, selection, setting, some_of

_MOST_NAMED = 2
_SOME_MISTAKES = 0.2
_STRONGER_THAN_THE_DEFAULT = ("heuristic", "expert", "search")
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
    groups = list(groups)
    for reason, outcome in ((Reason.CEILING, "won"), (Reason.FLOOR, "lost")):
        if numbers := {cell for found, cells in groups if found == reason for cell in cells.index}:
            cells = dataset.cells.loc[sorted(numbers)]
            # A pool can be lopsided though one of its difficulties is not.
            parts = dataset.groups([*SKILL_COLUMNS, *dataset.axes], cells)
            keys = [key for key, part in parts if lopsided(*dataset.rate_bounds(part)) == reason]
            keys = keys or [key for key, _ in parts]
            levels: dict[str, list[str]] = {}
            for key in keys:
                levels.setdefault(skill_in_words(key), []).extend(key[axis] for axis in dataset.axes)
            who = some_of(
                [" on ".join(filter(None, [skill, listed(own)])) for skill, own in levels.items()], _MOST_NAMED
            )
            advice = _advice(dataset, cells, reason, compared)
            yield f"Nearly every game is {outcome} with {who}, so a difference has no room to show there. {advice}"


def _advice(dataset: Dataset, cells: pd.DataFrame, reason: Reason, compared: Collection[str]) -> str:
    """Return a sentence that says where a difference would show: in games already played, or else in a new run."""
    if dataset.is_competitive:
        return "It would show against a more even opponent."
    movable = [name for name in (*SKILL_COLUMNS, *dataset.axes) if name not in compared]
    if _variants_change_the_difficulty(dataset, cells):
        movable = [name for name in movable if name not in dataset.axes]
    if played := _even_games_played(dataset, cells, movable):
        if dataset.manifest.command == "run":
            return f"Choose the more even games with {selection(**played)}."
        return f"See the rows with {listed([f'{name} = {value}' for name, value in played.items()])}."
    changes = (_harder if reason == Reason.CEILING else _easier)(dataset, cells, movable)
    if not changes:
        return f"It would show with a {'weaker' if reason == Reason.CEILING else 'stronger'} policy."
    command, needs_a_file = repeat_call(dataset.manifest.command, dataset.manifest.settings_to_repeat() | changes)
    if not needs_a_file and "folder" not in compared:
        return f"To see it, run: {command}"
    words = [
        f"without {setting(key)}" if value is None else f"with {setting(key, value)}" for key, value in changes.items()
    ]
    runs = "both runs" if "folder" in compared else "the run"
    return f"To see it, repeat {runs} {listed([*words, 'with a new ' + setting('out')])}."


def _variants_change_the_difficulty(dataset: Dataset, cells: pd.DataFrame) -> bool:
    """Return whether a variant changes a played difficulty, and so would do nothing on another."""
    manifest, levels = dataset.manifest, {level for axis in dataset.axes for level in cells[axis].unique()}
    tables = [item for name in cells["variant"].unique() for item in manifest.content_of(name).items()]
    return any(
        value_at(table, [level]) != value_at(manifest.content, [key, level])
        for key, table in tables
        for level in levels
    )


def _even_games_played(dataset: Dataset, cells: pd.DataFrame, movable: list[str]) -> dict[str, Any]:
    """Return the column values at which the run's other cells play an even game, or nothing if none do.

    Only the `movable` columns may differ from those of `cells`, and the same skill level is preferred.
    """
    run = dataset if len(dataset.chosen) == len(dataset.manifest.cells) else Dataset(dataset.manifest, dataset.parts)
    alike = run.cells
    for name in ("lineup", "variant", *SKILL_COLUMNS, *dataset.axes):
        alike = alike if name in movable else alike[alike[name].isin(cells[name].unique())]
    varying = [name for name in movable if alike[name].nunique() > 1]
    gaps = [(key, unevenness(*run.rate_bounds(group))) for key, group in run.groups(varying, alike)] if varying else []

    def distance(key: Mapping[str, Any], gap: float) -> tuple[bool, float]:
        is_another_player = any(key[name] not in set(cells[name]) for name in SKILL_COLUMNS if name in key)
        return is_another_player, gap

    even = [(key, gap) for key, gap in gaps if not lopsided(0.5 + gap)]
    return min(even, key=lambda found: distance(*found))[0] if even else {}


def _harder(dataset: Dataset, cells: pd.DataFrame, movable: list[str]) -> dict[str, Any]:
    """Return the settings that would make these games harder, or nothing if no movable one would."""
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
    """Return the settings that would make these games easier, or nothing if no movable one would.

    A value of None means that the setting should be left out.
    """
    if "mistakes" in movable and cells["mistakes"].max() > 0:
        return {"mistakes": 0}
    levels, axes = dataset.metadata.difficulties, [name for name in dataset.axes[:1] if name in movable]
    is_named = "policy" in movable and "policy" in dataset.manifest.experiment
    is_strong = any(policy.partition(":")[0] in _STRONGER_THAN_THE_DEFAULT for policy in cells["policy"])
    if is_named and not is_strong and dataset.rate_bounds(cells)[1] < _HOPELESS:
        return {"policy": None, **dict.fromkeys(axes, "all")}
    for axis in axes:
        places = [levels.index(level) for level in cells[axis].unique() if level in levels]
        if places and min(places) > 0:
            # One step easier is often still near the floor, and the easiest may be at the ceiling.
            return {axis: levels[max(0, min(places) - 2)]}
        if not places:
            return {axis: "all"}
    return {}
