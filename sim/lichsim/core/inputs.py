"""The values that users write, with errors that name the key and the fix."""

import math
import reprlib
from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator
from pydantic_core import ErrorDetails, core_schema

from lichsim.core.errors import InputError
from lichsim.core.names import advice, fold

M = TypeVar("M", bound=BaseModel)
_BOUNDS = {"ge": 0, "le": 0, "gt": 1, "lt": -1}
"""From each kind of bound to the nearest whole number that it allows."""
_SHORT = reprlib.Repr()
_SHORT.maxstring = 80


def split_list(value: Any) -> Any:
    """`"a, b"`, `["a", "b"]` and a lone value all mean a list."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str):
        value = [value]
    if isinstance(value, list | tuple | range):
        parts = [item.split(",") if isinstance(item, str) else [item] for item in value]
        return [item.strip() if isinstance(item, str) else item for part in parts for item in part if item != ""]
    return [value]


def _not_a_truth_value(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"{str(value).lower()} is not a number. Write a whole number.")
    return value


WHOLE = BeforeValidator(_not_a_truth_value)
Whole = Annotated[int, WHOLE]
Listed = BeforeValidator(split_list)


def share(value: Any, low: float, high: float) -> float:
    """A part of a win rate, written as 0.005 or as 0.5%."""
    text = str(value).strip()
    try:
        number = round(float(text.removesuffix("%")) / (100 if text.endswith("%") else 1), 12)
    except ValueError:
        number = math.nan
    if not low <= number <= high:
        raise InputError(f"{value!r} will not do. Give {low:g} to {high:g}, where 0.01 or 1% is one point of win rate.")
    return number


class Word:
    """Marks a text that is one of `words`, however it is capitalised or punctuated."""

    def __init__(self, *words: str) -> None:
        self.words = words
        self._spelling = {fold(word): word for word in words}

    def _spelt(self, text: str) -> str:
        if fold(text) not in self._spelling:
            raise ValueError(f"unknown word {text!r}. {advice(text, self.words)}")
        return self._spelling[fold(text)]

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        return core_schema.no_info_after_validator_function(self._spelt, handler(source))

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> Any:
        return {"type": "string", "enum": list(self.words)}


def tidy_keys(data: Mapping[Any, Any], known: list[str]) -> dict[str, Any]:
    """Spell each key as `known` does, whatever its case, dashes and spaces, and refuse any other."""
    spelling = {fold(key): key for key in known}
    tidy: dict[str, Any] = {}
    for written, value in data.items():
        key = spelling.get(fold(str(written)))
        if key is None:
            raise InputError(f"unknown key {written!r}. {advice(str(written), known)}")
        if key in tidy:
            raise InputError(f"the key '{key}' is given twice. Keep one.")
        tidy[key] = value
    return tidy


class Model(BaseModel):
    """Base of everything that users write: no unknown keys, and no fuss about how known ones are spelt."""

    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, data: Any) -> Any:
        return tidy_keys(data, list(cls.model_fields)) if isinstance(data, Mapping) else data


def _in_words(error: ErrorDetails) -> str:
    kind, details, given = error["type"], error.get("ctx", {}), error["input"]
    if kind == "value_error":
        return str(details["error"])
    if kind == "missing":
        return "this key is missing. Add it."
    if kind in ("too_long", "too_short"):
        bound = f"most is {details['max_length']}" if kind == "too_long" else f"least is {details['min_length']}"
        return f"it has {len(given):,} entries, and the {bound}."
    wanted = {"model_type": "It must be a table", "dict_type": "It must be a table", "tuple_type": "It must be a list"}
    message = (
        f"{_SHORT.repr(given)} will not do. {wanted.get(kind) or error['msg'].replace('Input should', 'It must')}."
    )
    nearest = [details[bound] + step for bound, step in _BOUNDS.items() if bound in details]
    if kind == "int_from_float":
        nearest = [round(given)]
    return message + "".join(f" The nearest valid value is {value}." for value in nearest)


def validate(model: type[M], data: Any) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        error = failure.errors()[0]
        place = error["loc"]
        # An item's place is worth naming only in a list of tables.
        while place and isinstance(place[-1], int) and not isinstance(error["input"], Mapping):
            place = place[:-1]
        message = _in_words(error)
        raise InputError(f"{'.'.join(map(str, place))}: {message}" if place else message) from None
