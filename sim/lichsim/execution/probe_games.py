"""Lets a run go on in a folder that other code began, if it plays the same games.

A folder names its rules version, content, weights and code. The first three must be equal. Code can change in ways
that change no game, so if it differs, a sample of the stored games is played again and compared.
"""

import json
import logging
import math
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from lichsim.content.provenance import plays_as
from lichsim.content.validation import validate
from lichsim.errors import InputError
from lichsim.execution.dispatch import Dispatcher
from lichsim.experiment.experiment import Experiment
from lichsim.store.manifest import MANIFEST_NAME, Manifest, read_manifest
from lichsim.store.parts import Part, Span, cut_part, find_parts, find_spare_parts
from lichsim.text import counted, setting

logger = logging.getLogger("lichsim")
PROBE_GAMES = 400
"""If this many games are all the same, it is 95% sure that fewer than 1 in 130 differ."""
_MOST_SAMPLED_CELLS = 50


class GamesDifferError(InputError):
    """A folder holds the run that is asked for, but its games would now give other rows."""


def continuing(folder: Path, wanted: Manifest, experiment: Experiment, dispatcher: Dispatcher) -> Manifest:
    """Return the manifest under which the run `wanted` goes into `folder`.

    If the folder holds the same games under other hashes, the result has the folder's hashes, since every stored part
    is labelled with them. Raises GamesDifferError if a probe game differs. Any other difference is left in the
    result, for the caller to report.
    """
    if not (folder / MANIFEST_NAME).exists():
        return wanted
    stored = read_manifest(folder)
    if stored.game != wanted.game:
        return wanted
    adopted = _with_identity_of(stored, wanted, experiment)
    if stored.difference_from(adopted):
        return adopted
    if (stored.run_id(), stored.source_hash, stored.columns) == (wanted.run_id(), wanted.source_hash, wanted.columns):
        return wanted
    if stored.columns != wanted.columns:
        adopted = _with_columns_of(stored, adopted, folder)
    parts = find_parts(folder, stored.run_id(), lambda damaged: None) or find_spare_parts(folder, stored.run_id())[:1]
    probes = _choose_probes(parts, experiment)
    old = _rows(cut_part(part, "", [span]) for part, span in probes)
    new = _rows(dispatcher.play(experiment, "", [span for _, span in probes], stored.columns))
    for game, row in old.items():
        if row != new[game]:
            raise GamesDifferError(
                f"{folder} holds games that now go differently, such as game {row['game_index']} of {row['cell']}. "
                "The code of the rules or of a policy has changed. Those results can still be read. "
                f"Choose another folder for {setting('out')}."
            )
    logger.warning(
        "%s was begun with other code or notes. This run goes on there, since %s played again came out the same.",
        folder,
        counted(len(old), "stored game"),
    )
    return adopted


def _with_identity_of(stored: Manifest, wanted: Manifest, experiment: Experiment) -> Manifest:
    """Return `wanted` with the stored value of each thing that may differ without changing a game."""
    built_in = {policy.name for cell in experiment.cells for policy in cell.policies if policy.trusted}
    # A user who edits a policy means to change its play, perhaps in a case too rare for the probes to meet.
    policy_hashes = {
        name: old if name in built_in and (old := stored.policy_hashes.get(name)) and _same_weights(old, new) else new
        for name, new in wanted.policy_hashes.items()
    }
    identity: dict[str, Any] = {"engine_hash": stored.engine_hash, "policy_hashes": policy_hashes}
    if list(stored.variants) == list(wanted.variants) and _same_content(stored, wanted, experiment):
        identity["content"] = stored.content
        identity["variants"] = {
            name: variant.model_copy(update={"content": stored.variants[name].content})
            for name, variant in wanted.variants.items()
        }
    return wanted.model_copy(update=identity)


def _with_columns_of(stored: Manifest, wanted: Manifest, folder: Path) -> Manifest:
    """Return `wanted` with only the folder's columns, and the metadata on those, since its parts must all be alike."""
    for name, kind in stored.columns.items():
        if wanted.columns.get(name) != kind:
            raise GamesDifferError(
                f"{folder} has a column, {name}, that these games no longer fill in the same way. "
                f"Choose another folder for {setting('out')}."
            )
    return wanted.model_copy(update={"columns": stored.columns, "guide": stored.guide, "variants": stored.variants})


def _same_weights(old: str, new: str) -> bool:
    """Compare the second halves of two fingerprints. A stored one in a single piece is left to the probes."""
    return old.partition("-")[2] in ("", new.partition("-")[2])


def _same_content(stored: Manifest, wanted: Manifest, experiment: Experiment) -> bool:
    """Return whether the contents differ at most in notes on their sources, or in defaults that one spells out."""
    for name, content in experiment.contents.items():
        if json.dumps(stored.content_of(name)) != json.dumps(wanted.content_of(name)):
            try:
                old = validate(experiment.game.content_model, stored.content_of(name))
            except InputError:
                return False
            # They are compared as text because order counts: components are numbered by it.
            if json.dumps(plays_as(old)) != json.dumps(plays_as(content)):
                return False
    return True


def _choose_probes(parts: Sequence[Part], experiment: Experiment) -> list[tuple[Part, Span]]:
    """Pick stored games from cells all over the run, among them one cell of each policy and each variant."""
    longest: dict[int, tuple[Part, Span]] = {}
    for part in parts:
        for span in part.spans:
            if span.cell not in longest or span.games > longest[span.cell][1].games:
                longest[span.cell] = part, span
    numbers = sorted(longest)
    sampled = numbers[:: math.ceil(len(numbers) / _MOST_SAMPLED_CELLS) or 1]
    of_each_kind = {(experiment.cells[cell].policy, experiment.cells[cell].variant): cell for cell in numbers}
    cells = sorted({*sampled, *of_each_kind.values()})
    games = math.ceil(PROBE_GAMES / experiment.game.info.games_a_row / max(1, len(cells)))
    return [(part, span._replace(games=min(games, span.games))) for part, span in map(longest.__getitem__, cells)]


def _rows(parts: Iterable[Part]) -> dict[tuple[str, int], dict[str, Any]]:
    """Return the rows of these parts by cell and game index."""
    rows: Iterator[dict[str, Any]] = (row for part in parts for row in part.read(None).to_pylist())
    return {(row["cell"], row["game_index"]): row for row in rows}
