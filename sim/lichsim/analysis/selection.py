"""Finds the columns, values and cells that a user means, however they are written."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from lichsim.analysis.dataset import Dataset
from lichsim.api.metadata import GameMetadata
from lichsim.content.names import advice, fold, match, match_each, nearest
from lichsim.content.validation import split_list
from lichsim.errors import InputError
from lichsim.store.manifest import Manifest

_MISTAKES = r"(?i)mistakes\s*=\s*([\d.e-]+%?)"


def plain_columns(manifest: Manifest) -> list[str]:
    """Return the columns that hold one value a game, and not a list."""
    return [name for name, kind in manifest.columns.items() if not kind.startswith("list")]


def cell_columns_named(dataset: Dataset, asked: Any) -> list[str]:
    """Return the cell columns that a user asked to split by, or raise InputError."""
    names = [] if asked is None else list(map(str, split_list(asked)))
    return match_each(names, dataset.manifest.cell_columns, "column to split by")


def match_value(asked: Any, values: Sequence[Any], column: str, metadata: GameMetadata) -> Any:
    """Return which of a column's `values` a user means, or raise InputError. A lineup can be in any order."""
    texts, wanted = {str(value): value for value in values}, str(asked).strip()
    if wanted in texts:
        return texts[wanted]
    if not any(isinstance(value, str) for value in values):
        written = re.fullmatch(r"(-?(?:\d+\.?\d*|\.\d+)) *(%|p)?", {"solo": "1"}.get(fold(wanted), wanted.lower()))
        if written and (number := round(float(written[1]) / (100 if written[2] == "%" else 1), 9)) in values:
            return values[list(values).index(number)]
        if fold(wanted) not in ("true", "false"):
            raise InputError(f"no games have {column} = {wanted}. {advice('', list(texts))}")
    if column == "variant":
        parts = {
            text: sorted(map(fold, name.split("+")))
            for text in texts
            for name in [*metadata.other_names.get(text, []), text][:1]
        }
        if fitting := [text for text in texts if parts[text] == sorted(map(fold, wanted.split("+")))]:
            return texts[fitting[0]]
    elif re.search("[+,]", wanted) and "/" not in wanted:
        keys = {key: metadata.other_names.get(key, []) for text in texts for key in text.split("+")}
        named = [match(word, keys, f"name in {column}") for word in re.split("[+,]", wanted) if word.strip()]
        fitting = [text for text in texts if text.split("+") == named] or [
            text for text in texts if sorted(text.split("+")) == sorted(named)
        ]
        if len(fitting) == 1:
            return texts[fitting[0]]
    return texts[match(wanted, {text: metadata.other_names.get(text, []) for text in texts}, column)]


def narrowed(dataset: Dataset, conditions: Mapping[str, Any]) -> Dataset:
    """Return the part of a dataset whose cells meet all the conditions, or raise InputError if there is none."""
    cells, matched = dataset.cells, dict(dataset.conditions)
    for written, asked in conditions.items():
        column = match(written, dataset.manifest.cell_columns, "column to select by")
        values = dataset.cells[column].drop_duplicates().tolist()
        wanted = split_list(asked)
        if column == "lineup" and wanted and not any("+" in str(item) for item in wanted):
            wanted = ["+".join(map(str, wanted))]
        if not wanted:
            raise InputError(f"{column}: no value is given. {advice('', list(map(str, values)))}")
        matched[column] = [match_value(item, values, column, dataset.metadata) for item in wanted]
        cells = cells[cells[column].isin(matched[column])]
    if cells.empty:
        raise InputError("no cell meets all those conditions at once. `lichsim summary` lists the cells.")
    return Dataset(dataset.manifest, dataset.parts, cells.index.tolist(), matched)


def cells_fitting(dataset: Dataset, text: str | None) -> list[int]:
    """Return the numbers of the cells whose key is `text`, or has its words. Raises InputError if none fits."""
    keys = {number: dataset.manifest.cells[number].key for number in sorted(dataset.chosen)}
    # A key leaves out mistakes=0, so that is no word of it.
    if named := re.search(_MISTAKES, text or ""):
        rates = {number: dataset.manifest.cells[number].mistakes for number in keys}
        rate = match_value(named[1], sorted(set(rates.values())), "mistakes", dataset.metadata)
        keys = {number: key for number, key in keys.items() if rates[number] == rate}
    wanted, words = (
        _words(re.sub(_MISTAKES, "", text or "")),
        {number: _words(f"{key}/{dataset.manifest.cells[number].variant}") for number, key in keys.items()},
    )
    found = (
        [number for number, key in keys.items() if key == text]
        or [number for number, key_words in words.items() if set(wanted) <= set(key_words)]
        or [
            number
            for number, key_words in words.items()
            if all(any(word.startswith(part) for word in key_words) for part in wanted)
        ]
    )
    if not found:
        guess = nearest(text or "", list(keys.values())) or next(iter(keys.values()))
        raise InputError(f"no cell fits {text!r}. Did you mean '{guess}'? The summary lists them.")
    return found


def _words(text: str) -> list[str]:
    return [fold(word) for word in re.split(r"[\s/+,=.]+", text) if fold(word)]
