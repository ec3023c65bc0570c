"""Turns a user's content files and single values into layers, to be laid over the boxed game."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from lichsim.api.game import Game
from lichsim.api.policies import locate
from lichsim.content.names import fold
from lichsim.content.numerals import shown
from lichsim.content.overlay import MAX_ENTRIES, Layer
from lichsim.content.paths import KeyPath, dotted, nested, split_path
from lichsim.content.reading import parse_toml, read_text, read_toml
from lichsim.content.workbooks import is_workbook
from lichsim.errors import InputError
from lichsim.text import setting


def typed_value(text: str) -> Any:
    """Read a list, a table or a quoted text as TOML. Anything else stays text, for its key to make a number of."""
    text = text.strip()
    if not text.startswith(("[", "{", '"', "'")):
        return text
    try:
        return parse_toml(f"value = {text}", shown(text))["value"]
    except InputError:
        # A shell takes the quotes out of ["a", "b"].
        if text.startswith("[") and text.endswith("]") and not set(text[1:-1]) & set("[{\"'"):
            return text[1:-1]
        raise


def _flat(value: Any, path: KeyPath) -> Iterator[tuple[KeyPath, Any]]:
    """Yield the path and the value of each single value in nested tables."""
    if isinstance(value, Mapping) and (value or not path):
        for key, inner in value.items():
            yield from _flat(inner, (*path, *split_path(str(key))))
    else:
        yield path, list(value) if isinstance(value, range) else value.tolist() if hasattr(value, "tolist") else value


def assignments(asked: Any) -> dict[str, Any]:
    """Return values by their dotted paths, from a table or from texts such as `heroes.jaina.health=7`."""
    found: dict[tuple[str, ...], tuple[str, Any]] = {}
    for item in asked if isinstance(asked, list | tuple) else [asked]:
        if not isinstance(item, Mapping):
            key, equals, text = str(item).partition("=")
            if not equals or not text.strip():
                raise InputError(
                    f"{shown(item)} gives no value. Write KEY=VALUE, with dots between the parts of the key."
                )
            if re.fullmatch(r"\+ *\d+", text.strip()):
                raise InputError(
                    f"{shown(item)} would not add to the value. Write the new value itself, with no plus sign."
                )
            item = {key: typed_value(text)}
        for path, value in _flat(item, ()):
            folded = tuple(fold(part) or part for part in path)
            if folded in found:
                raise InputError(f"{dotted(path)} is given twice. Keep one.")
            found[folded] = dotted(path), value
    if len(found) > MAX_ENTRIES:
        raise InputError(f"that is {len(found):,} values, and the most is {MAX_ENTRIES}. Put them in a content file.")
    return dict(found.values())


_TOML_LINE = re.compile(r"""\[.*\]$|[\w"'. -]+=""")
_COUNTED_NAME = re.compile(r"\d+x?\s+[^\W\d][^=]*$")
"""Matches a line of a list, such as `4 Fire Blast`. Some programs put [sections] and key=value above those."""


def is_toml(path: Path) -> bool:
    """Return whether a file is meant as TOML. Broken TOML counts, since its author needs to hear what is wrong."""
    if path.suffix.lower() == ".toml":
        return True
    if is_workbook(path):
        return False
    text = read_text(path)
    if path.suffix.lower() in (".csv", ".tsv") and not text.strip():
        return False
    try:
        parse_toml(text, path)
    except InputError:
        lines = [line for line in map(str.strip, text.split("\n")) if line and not line.startswith("#")]
        if any(line.lower() == "[main]" for line in lines) and any(map(_COUNTED_NAME.match, lines)):
            return False
        return 2 * sum(bool(_TOML_LINE.match(line)) for line in lines) >= len(lines)
    return True


def _layers_in(game: Game, path: Path, source: str) -> list[Layer]:
    if is_workbook(path):
        if not game.own_box:
            raise InputError(f"{source} is a workbook, and {game.info.name} reads none. Check the {setting('game')}.")
        return game.own_box.read(path, source)
    if not is_toml(path) and game.importer:
        return [game.importer.read(path, source)]
    return [Layer(read_toml(path), source)]


def layers_of(game: Game, files: Sequence[str | Path], values: Mapping[str, Any], folder: Path = Path()) -> list[Layer]:
    """Return the layers of each file, and then one for each single value. Relative paths start from `folder`."""
    return [
        *(layer for file in files for layer in _layers_in(game, locate(str(file), folder), str(file))),
        *(Layer(nested(split_path(key), value), "set", by_prefix=True) for key, value in values.items()),
    ]


def read_content(game: Game, files: Sequence[str | Path], values: Any = (), folder: Path = Path()) -> Any:
    """Return the game's content, with these files and single values laid over the box."""
    return game.content_with(layers_of(game, files, assignments(values), folder))
