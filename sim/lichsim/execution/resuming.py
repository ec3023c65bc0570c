"""Chooses the folder that a run goes into, and goes on from the games that are there already."""

import contextlib
import logging
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from lichsim.analysis.dataset import Dataset
from lichsim.analysis.precision import next_look
from lichsim.constants import Outcome
from lichsim.errors import InputError
from lichsim.execution.probe_games import GamesDifferError
from lichsim.store.clutter import files_in
from lichsim.store.manifest import MANIFEST_NAME, Manifest, read_manifest
from lichsim.store.new_files import numbered
from lichsim.store.parts import Part, find_parts, missing_spans
from lichsim.store.writer import Writer, check_writable, locked, unwritable
from lichsim.text import setting

logger = logging.getLogger("lichsim")


def rounds(manifest: Manifest, parts: list[Part]) -> Iterator[list[int]]:
    """Yield how many games each cell needs, round by round. The caller adds a round's parts before asking for the next.

    A round is decided by the rows before it alone, so neither workers nor interruptions change where a cell stops.
    """
    most, precision = manifest.games, manifest.precision
    if precision is None:
        yield manifest.planned_games()
        return
    had, wanted = [0] * len(manifest.cells), [next_look(0, 0, precision, most)] * len(manifest.cells)
    while wanted != had:
        yield wanted
        had, outcomes = wanted, Dataset(manifest, parts).outcomes
        wins = [int(np.count_nonzero(outcomes[cell][:games] == Outcome.WIN)) for cell, games in enumerate(had)]
        wanted = [next_look(won, games, precision, most) for won, games in zip(wins, had, strict=True)]


def _is_finished(manifest: Manifest, parts: list[Part]) -> bool:
    return not any(missing_spans(parts, wanted) for wanted in rounds(manifest, parts))


def _undamaged_parts(folder: Path, stored: Manifest) -> list[Part]:
    return find_parts(folder, stored.run_id(), lambda damaged: None)


def _loss(folder: Path, stored: Manifest, wanted: Manifest) -> str | None:
    """Say how the run `wanted` could leave out games that the folder holds, or return None if it keeps them all."""
    if stored.precision != wanted.precision:
        return f"another precision ({stored.precision or 'none'} there, {wanted.precision or 'none'} here)"
    if wanted.games_by_cell:
        return None if stored.games_by_cell else f"a run with {setting('games', stored.games)}"
    if wanted.games < stored.games:
        held = max((span.end for part in _undamaged_parts(folder, stored) for span in part.spans), default=0)
        if held > wanted.games:
            return f"another number of games (up to {held:,} a cell there, {wanted.games:,} here)"
    return None


def check_folder(folder: Path, manifest: Manifest) -> None:
    """Refuse a folder that this run cannot use, and change nothing.

    A finished run can only grow. An unfinished one may have been a mistake, so any games or precision can replace it.
    """
    try:
        if (folder / MANIFEST_NAME).exists():
            stored = read_manifest(folder)
            difference = stored.difference_from(manifest)
            if not difference and (loss := _loss(folder, stored, manifest)):
                difference = loss if _is_finished(stored, _undamaged_parts(folder, stored)) else None
            if difference:
                raise InputError(f"{folder} holds results of {difference}. Choose another folder for {setting('out')}.")
        elif files_in(folder):
            raise InputError(
                f"{folder} is not empty and is not a result folder. Choose another folder for {setting('out')}."
            )
    except OSError as error:
        raise unwritable(folder, error) from None
    check_writable(folder)


def _can_grow_into(folder: Path, manifest: Manifest) -> bool:
    """Return whether the folder holds this run, with no more games than it asks for."""
    with contextlib.suppress(InputError):
        stored = read_manifest(folder)
        return not (stored.difference_from(manifest) or _loss(folder, stored, manifest))
    return False


def _is_unused(folder: Path) -> bool:
    return not folder.is_file() and not files_in(folder)


def _default_folders(manifest: Manifest, parent: Path) -> Iterator[Path]:
    """Yield the folders that this run can go on from, the nearest to it first, and then new ones."""

    def nearness(folder: Path) -> tuple[bool, int]:
        games = read_manifest(folder).games
        return games == manifest.games, games

    name = f"{manifest.game}-{manifest.run_id()[:8]}"
    begun = [folder for folder in sorted(parent.glob(f"{name}*")) if _can_grow_into(folder, manifest)]
    yield from sorted(begun, key=nearness, reverse=True)
    yield from filter(_is_unused, numbered(parent / name))


def _extent(manifest: Manifest) -> tuple[Any, ...]:
    return manifest.games, manifest.precision, manifest.games_by_cell


def _writer_for(folder: Path, manifest: Manifest) -> Writer:
    """Return a writer for a locked folder, ready to resume, extend or replace the run that is there."""
    check_folder(folder, manifest)
    stored = read_manifest(folder) if (folder / MANIFEST_NAME).exists() else manifest
    if manifest.games_by_cell and stored.games_by_cell:
        manifest = manifest.with_plan(stored.games_by_cell)  # A study goes on from the round that it had reached.
    writer = Writer(folder, manifest)
    if _extent(stored) != _extent(manifest):
        if _is_finished(stored, writer.parts):
            writer.extend()
        else:
            writer.replan(next(rounds(manifest, [])))
    return writer


@contextlib.contextmanager
def named_folder(folder: Path, manifest: Manifest) -> Iterator[Writer]:
    """Hold the folder that the user named, for as long as this run lasts."""
    with locked(folder) as is_ours:
        if not is_ours:
            raise InputError(f"another run is writing to {folder}. Wait for it, or choose another {setting('out')}.")
        yield _writer_for(folder, manifest)


@contextlib.contextmanager
def default_folder(parent: Path, manifest: Manifest, manifest_in: Callable[[Path], Manifest]) -> Iterator[Writer]:
    """Hold the best folder under `parent` that no other run is writing to, for as long as this run lasts.

    `manifest_in` returns the manifest under which the run goes into a folder, or raises GamesDifferError.
    """
    for folder in _default_folders(manifest, parent):
        with locked(folder) as is_ours:
            if not is_ours:
                logger.warning("Another run is writing to %s, so this one takes another folder.", folder)
            # Another run may have used it between the choosing and the locking.
            elif _is_unused(folder) or _can_grow_into(folder, manifest):
                try:
                    continued = manifest_in(folder)
                except GamesDifferError:
                    continue
                yield _writer_for(folder, continued)
                return
