"""Reads and writes position files. Each game says what its own keys mean, and this adds the game and the content."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lichsim.analysis.files import check_file, write_file
from lichsim.api.game import Game
from lichsim.api.positions import Positions, under
from lichsim.api.registry import find_game, usable_games
from lichsim.api.scenarios import Scenario
from lichsim.constants import DEFAULT_GAME
from lichsim.content.names import fold
from lichsim.content.overlay import Layer
from lichsim.content.reading import read_text
from lichsim.content.validation import validate
from lichsim.content.writing import toml_key, toml_line
from lichsim.errors import InputError
from lichsim.experiment.content_files import changes_to_the_box, comment, content_tables
from lichsim.experiment.layers import layers_of
from lichsim.experiment.settings import SharedSettings
from lichsim.text import listed, setting

_SHARED_KEYS = ("game", "content", "set")
_WRITTEN = "A position from a replay of"


@dataclass(frozen=True)
class Position:
    """A point in a game, with all that is needed to play on from it."""

    game: Game
    content: Any
    scenario: Scenario
    state: Any


def positions_of(game: Game) -> Positions:
    """Return the part of a game that reads and writes positions. Raises InputError if it has none."""
    if game.positions is None:
        others = listed([own.info.name for own in usable_games() if own.positions])
        raise InputError(f"{game.info.title} has no position files. Only {others} have them.")
    return game.positions


def position_in(table: Mapping[str, Any], path: Path, flags: SharedSettings) -> Position:
    """Return the position in the values of the file at `path`. The content of `flags` is laid over the file's own.

    Raises InputError if the file is wrong, or if no game can reach the position.
    """
    shared = {fold(key): value for key, value in table.items() if fold(key) in _SHARED_KEYS}
    own = {key: value for key, value in table.items() if fold(key) not in _SHARED_KEYS}
    is_named = "game" in flags.model_fields_set
    with under(str(path)):
        changes = [Layer(shared.pop("content"), "content")] if isinstance(shared.get("content"), Mapping) else []
        if "game" not in shared:
            shared["game"] = flags.game if is_named else _likely_game(own)
        written = validate(SharedSettings, shared)
        game = find_game(written.game)
        if is_named and find_game(flags.game) is not game:
            raise InputError(f"it is a position of {game.info.name}. Leave out {setting('game')}.")
        positions = positions_of(game)
        _refuse_misplaced_keys(own, [*_SHARED_KEYS, *positions.model.model_fields])
        changes += layers_of(game, written.content, written.set, path.parent)
    content = game.content_with([*changes, *layers_of(game, flags.content, flags.set)])
    with under(str(path)):
        return Position(game, content, *positions.read(content, validate(positions.model, own)))


def _likely_game(keys: Mapping[str, Any]) -> str:
    """Return the first game whose required keys a file has, or else the default one."""
    for game in usable_games():
        if game.positions and _has_required_keys(keys, game.positions):
            return game.info.name
    return DEFAULT_GAME


def _has_required_keys(keys: Mapping[str, Any], positions: Positions) -> bool:
    required = (key for key, field in positions.model.model_fields.items() if field.is_required())
    written = {fold(key) for key, value in keys.items() if _is_table(value) or _is_list_of_tables(value)}
    return written.issuperset(map(fold, required))


def _is_table(value: Any) -> bool:
    return isinstance(value, Mapping)


def _is_list_of_tables(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(map(_is_table, value))


def _refuse_misplaced_keys(keys: Mapping[str, Any], top_keys: Sequence[str]) -> None:
    """Refuse a key that was typed at the end of the file, and so has become part of the last table."""
    spellings = {fold(key): key for key in top_keys}
    for heading, value in keys.items():
        for key in value if _is_table(value) else ():
            if fold(key) in spellings:
                raise InputError(f"{spellings[fold(key)]} stands under [{heading}]. Move it above the first [table].")


def _lines(keys: Mapping[str, Any]) -> Iterator[str]:
    """Yield the lines of some keys: the plain ones first, as TOML requires, and then the tables."""
    tables = {key: value for key, value in keys.items() if _is_table(value) or _is_list_of_tables(value)}
    yield from (toml_line(key, value) for key, value in keys.items() if key not in tables)
    for key, value in tables.items():
        for table in [value] if _is_table(value) else value:
            yield from ("", f"[{toml_key(key)}]" if _is_table(value) else f"[[{toml_key(key)}]]")
            yield from (toml_line(*pair) for pair in table.items())


def position_text(position: Position, heading: Sequence[str]) -> str:
    """Return the text of a position file, under some comments. It holds whatever content differs from the box."""
    game, content = position.game, position.content
    keys = {"game": game.info.name} | positions_of(game).write(content, position.scenario, position.state)
    return keys_as_text(game, keys | {"content": changes_to_the_box(game, content, is_stored=True)}, heading)


def keys_as_text(game: Game, keys: Mapping[str, Any], heading: Sequence[str]) -> str:
    """Return the text of a position file with these keys, whose `content` holds the changes to the box."""
    own = {key: value for key, value in keys.items() if key != "content"}
    return "\n".join([*map(comment, heading), *_lines(own), *content_tables(game, keys.get("content", {})), ""])


def write_position(position: Position, file: str | os.PathLike[str], origin: str) -> Path:
    """Write a position file that says where it is from, and return its path. Only one such as that is ever replaced."""
    path = check_file(file, [".toml"])
    if os.path.isfile(path) and path.stat().st_size and not read_text(path).startswith(comment(_WRITTEN)):  # noqa: PTH113
        raise InputError(f"{path} was not written by replay, and would be lost. Choose another name.")
    write_file(path, position_text(position, [f"{_WRITTEN} {origin}"]).encode())
    return path
