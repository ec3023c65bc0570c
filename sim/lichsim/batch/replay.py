"""Playing a stored game again, to tell it in words."""

import logging
import os
import re
from typing import Any

from lichsim.analysis.results import Results, load
from lichsim.batch.cells import Cell, table_of
from lichsim.batch.players import Players
from lichsim.core.errors import InputError, RunError
from lichsim.core.game import Game, Table
from lichsim.core.inputs import validate
from lichsim.core.log import MAX_ENTRIES
from lichsim.core.names import fold, nearest
from lichsim.core.policies import Policy, find_policy
from lichsim.games import find_game
from lichsim.plugins.decorator import as_of_now
from lichsim.store.manifest import CellEntry, Manifest

logger = logging.getLogger("lichsim")


def replay(
    results: Results | str | os.PathLike[str], cell: str | None = None, index: int = 0, policy: Any = None
) -> str:
    """Tell a stored game turn by turn, having checked it against its stored row.

    `cell` is a key from the summary, or enough of its words to single it out: `"thrall jaina mythic"`.
    It can be left out if there is only one. A policy from a file or an undecorated function must be given
    again as `policy`, as it was to `run`.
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
    given = {item.name: item for item in Players(game).every(policy or [])}
    policies = {name: given.get(name) or _stored_policy(name, game) for name in entry.policies}
    played = Cell(_table(entry), tuple(policies[name] for name in entry.policies), entry.mistakes, entry.variant)
    tables = [_table(other) for other in manifest.cells]
    changed = [
        name for name, item in policies.items() if item.fingerprint(content, tables) != manifest.policy_hashes[name]
    ]
    rows, log = played.simulator(game, content).record(manifest.seed, index)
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


def _stored_policy(name: str, game: Game[Any, Any]) -> Policy:
    """By its registered name alone: a manifest never gets a file run."""
    try:
        found = as_of_now(find_policy(name, game))
    except InputError:
        found = None
    if found is None or found.name != name:
        raise InputError(f"these games were played by '{name}', which is not stored with them. Give it with --policy.")
    return found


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
    return [fold(word) for word in re.split(r"[\s/+,=]+", text) if fold(word)]
