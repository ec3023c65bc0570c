"""The versions of the content that an experiment plays: its own, named ones, and the points of a sweep."""

import itertools
import json
import math
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from lichsim.api.game import Game
from lichsim.api.protocols import OptionVariant
from lichsim.constants import SEPARATOR
from lichsim.content.names import as_key, exactly, fold
from lichsim.content.numerals import shown
from lichsim.content.overlay import Layer
from lichsim.content.paths import KeyPath, dotted, find, nested, split_path, value_at
from lichsim.content.shapes import shape_of
from lichsim.content.validation import split_list
from lichsim.errors import InputError
from lichsim.experiment.layers import assignments, layers_of
from lichsim.store.manifest import BASE_VARIANT

MAX_VARIANTS = 1000
_LONGEST_VALUE = 40


@dataclass(frozen=True)
class Variant:
    """One version of the content."""

    name: str
    content: Any
    family: str = BASE_VARIANT
    """The named variant that a sweep started from."""
    values: Mapping[str, Any] = field(default_factory=dict)
    """The value of each swept key."""


def named_variants(asked: Any) -> dict[str, Any]:
    """Return each variant's changes by its name, from a table of variants or from texts: FILE, or NAME=FILE."""
    pairs: list[tuple[Any, Any]] = []
    for item in asked if isinstance(asked, list | tuple) else [asked]:
        if isinstance(item, Mapping):
            pairs += item.items()
        elif isinstance(item, str) and "=" in item and not os.path.exists(item):  # noqa: PTH110
            name, _, file = item.partition("=")
            pairs.append((name, file.strip()))
        elif isinstance(item, str | os.PathLike):
            pairs.append((re.sub("[+,]", "-", Path(item).stem), item))
        else:
            raise InputError(
                f"{shown(item)} is not a variant. Give a content file, or a table such as [variants.my-rule]."
            )
    variants, taken = {}, {fold(BASE_VARIANT)}
    for written, changes in pairs:
        name = as_key(str(written))
        if not name or set(name) & set("+/,") or len(name) > 100:
            raise InputError(f"{shown(written)} cannot be a name. Give up to 100 characters, with no + / or comma.")
        if (fold(name) or name) in taken:
            raise InputError(f"the name '{name}' is taken; '{BASE_VARIANT}' is the unchanged game. Rename one.")
        taken.add(fold(name) or name)
        variants[name] = changes
    return variants


def number_range(text: str) -> range | None:
    """Return the numbers that a text such as 5..9 spans, with both its ends, or None for any other text."""
    ends = re.fullmatch(r"\s*(-?\d{1,9})\s*\.\.\s*(-?\d{1,9})\s*", text)
    return range(min(map(int, ends.groups())), max(map(int, ends.groups())) + 1) if ends else None


def _listed_values(key: str, text: str) -> Any:
    """Split a text at its commas, and refuse one such as 1,000, whose 000 would be swept as a value."""
    values = split_list(text)
    if any(re.fullmatch(r"0\d+", value) for value in values[1:]):
        raise InputError(
            f"{key}: in {shown(text)}, commas separate the values. Write each number with no comma or leading zero, "
            "as in 500,1000."
        )
    return values


def swept_values(asked: Any) -> dict[str, list[Any]]:
    """Return the values to play for each swept key."""
    sweep = {}
    for key, written in assignments(asked).items():
        values = number_range(written) or _listed_values(key, written) if isinstance(written, str) else written
        if not isinstance(values, list | tuple | range) or not 0 < len(values) <= MAX_VARIANTS:
            raise InputError(f'{key}: give a list of 1 to {MAX_VARIANTS:,} values, such as [3, 4, 5] or "3..5".')
        sweep[key] = list(values)
    return sweep


def variant_count(named: Mapping[str, Any], sweep: Mapping[str, list[Any]]) -> int:
    """Return how many variants there will be. Raises InputError if that is too many."""
    count = (1 + len(named)) * math.prod(map(len, sweep.values()))
    if count > MAX_VARIANTS:
        raise InputError(f"that would be {count:,} variants, and the most is {MAX_VARIANTS:,}. Sweep fewer values.")
    return count


def _layers(game: Game, changes: Any, folder: Path) -> list[Layer]:
    """Return a variant's layers. It is content files, or a table that may also have `content` and `set`."""
    table = dict(changes) if isinstance(changes, Mapping) else {"content": changes}
    own = {fold(key): table.pop(key) for key in list(table) if fold(key) in ("content", "set")}
    files = own.get("content", [])
    files = files if isinstance(files, list | tuple) else [files]
    if not all(isinstance(file, str | os.PathLike) for file in files):
        raise InputError(
            f"{shown(files[0])} is not a path. Give a content file, or a table of changes under the variant's name."
        )
    return [*layers_of(game, files, {}, folder), Layer(table), *layers_of(game, [], assignments(own.get("set", {})))]


def _in_a_name(value: Any, place: int) -> str:
    """Return a swept value as it appears in a variant's name. A long or awkward one goes by its place, as #2."""
    text = value if isinstance(value, str) else json.dumps(value).replace(",", "")
    return text if len(text) <= _LONGEST_VALUE and not set(text) & set('+/,"') else f"#{place + 1}"


def _points(game: Game, start: Variant, sweep: Mapping[str, list[Any]]) -> Iterator[Variant]:
    """Yield a variant for each point of the sweep. `start` comes first, as the point that changes nothing."""
    data = start.content.model_dump(mode="json")
    paths: list[KeyPath] = [find(data, shape_of(game.content_model), split_path(key)) for key in sweep]
    if len(set(paths)) < len(paths):
        raise InputError("one value is swept twice, under two spellings. Keep one.")
    seen = [{dotted(path): value_at(data, path) for path in paths}]
    yield Variant(start.name, start.content, start.name, seen[0])
    for point in itertools.product(*(enumerate(values) for values in sweep.values())):
        layers = [Layer(nested(path, value)) for path, (_, value) in zip(paths, point, strict=True)]
        content = game.content_with(layers, start.content)
        changed = content.model_dump(mode="json")
        values = {dotted(path): value_at(changed, path) for path in paths}
        if values not in seen:
            seen.append(values)
            parts = [f"{key}={_in_a_name(values[key], place)}" for key, (place, _) in zip(values, point, strict=True)]
            yield Variant(
                SEPARATOR.join([start.name] * (start.name != BASE_VARIANT) + parts), content, start.name, values
            )


def with_option_variants(named: Mapping[str, Any], from_options: Mapping[str, OptionVariant]) -> dict[str, Any]:
    """Return the user's variants, followed by those that the game's options ask for."""
    for name in named:
        if exactly(name, list(from_options)):
            raise InputError(f"variants: the name '{name}' is taken by one of the game's own. Rename yours.")
    return {**named, **{name: variant.changes for name, variant in from_options.items()}}


def variants_of(
    game: Game, content: Any, named: Mapping[str, Any], sweep: Mapping[str, list[Any]], folder: Path
) -> list[Variant]:
    """Return every variant of an experiment, starting with its own content."""
    variants = [Variant(BASE_VARIANT, content)]
    for name, changes in named.items():
        try:
            variants.append(Variant(name, game.content_with(_layers(game, changes, folder), content), name))
        except InputError as error:
            raise InputError(f"variants.{name}: {error}") from None
    points: list[Variant] = []
    for start in variants if sweep else ():
        try:
            points += _points(game, start, sweep)
        except InputError as error:
            raise InputError(f"sweep{f' of {start.name}' * (start.name != BASE_VARIANT)}: {error}") from None
    return points or variants
