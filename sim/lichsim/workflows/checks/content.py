"""Checks content or an experiment: says what it does, in plain English, and what may go wrong."""

import difflib
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.api.game import Game
from lichsim.api.queries import explanations, notice_on
from lichsim.api.registry import find_game
from lichsim.constants import DEFAULT_GAME
from lichsim.content.overlay import Layer
from lichsim.content.paths import find, split_path, value_at
from lichsim.content.provenance import ASSUMED, YOURS, plays_as, standings
from lichsim.content.reading import read_toml
from lichsim.content.shapes import shape_of
from lichsim.content.writing import toml_value
from lichsim.errors import InputError
from lichsim.experiment.experiment import is_experiment, read_experiment
from lichsim.experiment.layers import is_toml, read_content
from lichsim.text import counted, setting


def _defaults_taken(game: Game, before: Any, after: Any) -> dict[str, str]:
    """Return a line for each new or changed table that leaves out a key whose default affects play."""
    old, new, lines = plays_as(before), plays_as(after), {}
    for default in game.diagnostics(after, Severity.DEFAULT):
        if value_at(old, path := split_path(default.key)) != value_at(new, path):
            lines[f"{default.key}. "] = f"default {default}"
    return lines


def _changed_values(old: Any, new: Any, path: str = "") -> Iterator[tuple[str, Any, Any]]:
    """Yield the dotted path, the old value and the new value of everything that differs."""
    if isinstance(old, Mapping) and isinstance(new, Mapping):
        for key in {**old, **new}:
            yield from _changed_values(old.get(key), new.get(key), f"{path}.{key}" if path else key)
    elif old != new:
        yield path, old, new


def _is_plain(value: Any) -> bool:
    """Return whether a value fits on a line, because it is neither a table nor a list of tables."""
    return not isinstance(value, Mapping) and not (isinstance(value, list) and any(map(_is_table, value)))


def _is_table(value: Any) -> bool:
    return isinstance(value, Mapping)


def _new_doubts(game: Game, before: Any, after: Any) -> dict[str, str]:
    """Return a line for each doubt that is new or changed. Raises InputError if its other reading cannot be played."""
    old, lines = getattr(before, "doubts", {}), {}
    for key, doubt in getattr(after, "doubts", {}).items():
        if old.get(key) != doubt:
            try:
                find(after.model_dump(mode="json"), shape_of(type(after)), split_path(key), by_prefix=False)
                game.content_with([Layer(doubt.changes)], after)
            except InputError as error:
                raise InputError(f'doubts."{key}": {error}') from None
            lines[f"{key}.?"] = f"doubt   {key}: {doubt.note} Otherwise: {doubt.otherwise}"
    return lines


def changes_in_words(game: Game, before: Any, after: Any) -> list[str]:
    """Return a line for each way in which the content `after` differs from `before`."""
    was, said = explanations(game, before), explanations(game, after)
    lines = {
        path: f"{'changed' if path in was else 'new':8}{path}: {text}"
        for path, text in said.items()
        if was.get(path) != text
    }
    removed: dict[str, list[str]] = {}
    for path, old, new in _changed_values(plays_as(before), plays_as(after)):
        owner = max((own for own in said if f"{path}.".startswith(f"{own}.")), key=len, default=None)
        if new is None and _is_table(old):
            table, _, key = path.rpartition(".")
            removed.setdefault(table, []).append(key)
        elif _is_plain(old) and _is_plain(new):
            before_and_after = " to ".join("none" if value is None else toml_value(value) for value in (old, new))
            lines[path] = f"changed {path}: from {before_and_after}"
        elif owner not in lines:
            lines[owner or path] = f"changed {owner or path}" + f": {said.get(owner or '')}" * (owner is not None)
    for path in said.keys() - was.keys():
        table, _, key = path.rpartition(".")
        siblings = [own.rpartition(".")[2] for own in was.keys() & said.keys() if own.rpartition(".")[0] == table]
        for near in difflib.get_close_matches(key, siblings, n=1, cutoff=0.8):
            lines[f"{path}.!"] = f"note    {path}: this is added beside {near}. To change that one, use its key."
    lines |= _defaults_taken(game, before, after) | _new_doubts(game, before, after)
    now = dict(standings(after))
    for path, standing in standings(before):
        if standing == ASSUMED and now.get(path, now.get(path.rpartition(".")[0])) == YOURS:
            lines[f"{path}.~"] = f"yours   {path}: no longer counts as assumed."
    told = [lines[path] for path in sorted(lines, key=lambda path: path.split("."))]
    known = game.diagnostics(before, Severity.CAUTION)
    told += [f"note    {caution.text}" for caution in game.diagnostics(after, Severity.CAUTION) if caution not in known]
    return [*told, *(f"removed {table}: {', '.join(keys)}" for table, keys in removed.items())]


def _as_information(lines: Sequence[str]) -> list[Diagnostic]:
    return [Diagnostic(Severity.INFO, "", line) for line in lines]


def check_toml(
    file: str, game_name: str | None, content_files: Sequence[str], values: Sequence[str], keys: Mapping[str, Any]
) -> list[Diagnostic]:
    """Return what there is to say about an experiment or content. `keys` are options, which content refuses."""
    path = Path(file).expanduser()
    if is_toml(path) and is_experiment(read_toml(path), find_game(game_name or DEFAULT_GAME)):
        flags = {"game": game_name, "content": content_files or None, "set": values or None, **keys}
        experiment = read_experiment(file, flags)
        game, lines = (
            experiment.game,
            changes_in_words(experiment.game, experiment.game.boxed_content, experiment.content),
        )
        lines += [f"sweep   {key}: {toml_value(own)}" for key, own in experiment.settings.sweep.items()]
        for variant in (own for own in experiment.variants[1:] if own.name == own.family):
            changes = changes_in_words(game, experiment.content, variant.content) or ["changes nothing"]
            lines += [f"variant {variant.name}", *(f"  {line}" for line in changes)]
        games = len(experiment.cells) * experiment.settings.most_games
        extent = f"{counted(len(experiment.cells), 'cell')} and {'up to ' * bool(experiment.settings.precision)}"
        lines.append(f"{file} is an experiment of {extent}{counted(games, 'game')}.")
        return [*_as_information(lines), *experiment.diagnostics(Severity.HAZARD)]
    for key in keys:
        raise InputError(f"{setting(key)} does not apply to {file}, which holds content. Leave it out.")
    game = find_game(game_name or DEFAULT_GAME)
    try:
        content = read_content(game, [*content_files, file], values)
    except InputError as error:
        if game_name is None and f"{file}: unknown key" not in str(error) and "unknown key" in str(error):
            raise InputError(
                f"{error} It was read as {game.info.name}. For another game, give {setting('game')}."
            ) from None
        if game_name is None and f"{file}: unknown key" in str(error):
            raise InputError(
                f"{error} Those are {game.info.name}'s. For another game, give {setting('game')}."
            ) from None
        raise
    try:
        lines, hazards = changes_in_words(game, game.boxed_content, content), game.diagnostics(content, Severity.HAZARD)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    verdict = f"{file} is valid{'' if lines else ', and changes nothing'}."
    notice = [f"note    {own}" for own in [notice_on(game, content)] if own]
    if game.own_box and not is_toml(path):
        missing = [f"missing {line}" for line in game.own_box.missing(content)]
        lines += missing or ["Nothing is missing: every count is that of the box."]
    return [*_as_information([*lines, *notice, *[verdict] * (not hazards)]), *hazards]
