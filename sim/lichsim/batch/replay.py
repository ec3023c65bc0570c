"""Playing a stored game again, to tell it in words."""

import logging
import os
import re

from lichsim.analysis.results import Results, load
from lichsim.batch.cells import Cell, table_of
from lichsim.core.errors import InputError, RunError
from lichsim.core.game import Table
from lichsim.core.inputs import validate
from lichsim.core.log import MAX_ENTRIES
from lichsim.core.names import fold, nearest
from lichsim.core.policies import find_policy
from lichsim.core.simulator import Simulator
from lichsim.games import find_game
from lichsim.store.manifest import CellEntry, Manifest

logger = logging.getLogger("lichsim")


def replay(results: Results | str | os.PathLike[str], cell: str | None = None, index: int = 0) -> str:
    """Tell a stored game turn by turn, having checked it against its stored row.

    `cell` is a key from the summary, or enough of its words to single it out: `"thrall jaina mythic"`.
    It can be left out if there is only one.
    """
    results = results if isinstance(results, Results) else load(results)
    manifest = results._manifest
    number = _find_cell(manifest, cell)
    stored = results._row(number, index)
    game = find_game(manifest.game)
    if game.rules_version != manifest.rules_version:
        raise InputError(
            f"these games were played under rules version {manifest.rules_version}, and this lichsim has "
            f"{game.rules_version}. Replay them with lichsim {manifest.lichsim_version}; summaries still work."
        )
    content, entry = validate(game.content_model, manifest.content), manifest.cells[number]
    played = Cell(_table(entry), tuple(find_policy(name, game.name) for name in entry.policies), entry.variant)
    tables = [_table(other) for other in manifest.cells]
    changed = [
        item.name
        for item in set(played.policies)
        if item.fingerprint(content, tables) != manifest.policy_hashes[item.name]
    ]
    rows, log = Simulator(game, content, played.table, played.policies).record(manifest.seed, index)
    (fresh,) = table_of(game, content, played, index, rows).to_pylist()
    if differing := [name for name in stored if name in fresh and stored[name] != fresh[name]]:
        first = differing[0]
        cause = (
            f"The policy {', '.join(changed)} has changed since."
            if changed
            else "The engine or the folder has changed."
        )
        raise RunError(
            f"the replay does not match the stored row: {first} was {stored[first]}, and is now {fresh[first]}. {cause}"
        )
    if changed:
        logger.warning(
            "The policy %s has changed since this run, though this game's row is the same.",
            ", ".join(changed),
        )
    winner = f", won by {stored['winner']}" if stored.get("winner") else ""
    return "\n".join(
        [
            f"{game.title}: cell {entry.key}, seed {manifest.seed}, game {index}",
            *game.narrate(content, played.table, log),
            *(["(The log is full, so the rest is not told.)"] if len(log) == MAX_ENTRIES else []),
            f"Outcome: {stored['outcome']} in turn {stored['turns']}{winner}. This matches the stored row.",
        ]
    )


def _table(entry: CellEntry) -> Table:
    return Table(tuple(entry.lineup), entry.players, entry.axes, entry.settings)


def _find_cell(manifest: Manifest, text: str | None) -> int:
    keys = [cell.key for cell in manifest.cells]
    if text in keys:
        return keys.index(text)
    wanted = _words(text or "")
    words = [_words(key) for key in keys]
    exact = [number for number, own in enumerate(words) if set(wanted) <= set(own)]
    found = exact or [
        n for n, own in enumerate(words) if all(any(word.startswith(part) for word in own) for part in wanted)
    ]
    if len(found) == 1:
        return found[0]
    if found:
        examples = ", ".join(keys[number] for number in found[:3])
        raise InputError(
            f"{len(found)} cells fit{f' {text!r}' if text else ''}. Give one with --cell, such as: {examples}."
        )
    raise InputError(
        f"no cell fits {text!r}. Did you mean '{nearest(text or '', keys) or keys[0]}'? The summary lists them."
    )


def _words(text: str) -> list[str]:
    return [fold(word) for word in re.split(r"[\s/+,]+", text) if fold(word)]
