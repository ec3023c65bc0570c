"""The values that users write, with errors that name the key and the fix."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, ValidationInfo, model_validator
from pydantic_core import ErrorDetails, core_schema

from lichsim.core.errors import InputError
from lichsim.core.names import advice, fold
from lichsim.core.numerals import share as share
from lichsim.core.numerals import shown, typed_number

M = TypeVar("M", bound=BaseModel)
_BOUNDS = {"ge": 0, "le": 0, "gt": 1, "lt": -1}
"""From each kind of bound to the nearest whole number that it allows."""
_ROUNDING = "rounding"
"""With this as the context of a validation, a fraction is rounded where a whole number belongs."""
_WANTED = {"model_type": "a table", "dict_type": "a table", "tuple_type": "a list", "list_type": "a list"}


def split_list(value: Any) -> Any:
    """`"a, b"`, `["a", "b"]` and a lone value all mean a list."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str):
        value = [value]
    if isinstance(value, list | tuple | range):
        parts = [item.split(",") if isinstance(item, str) else [item] for item in value]
        return [item.strip() if isinstance(item, str) else item for part in parts for item in part if item != ""]
    return [value]


def _whole(value: Any, info: ValidationInfo) -> int | float:
    number = typed_number(value)
    return round(number) if info.context == _ROUNDING else number


Whole = Annotated[int, BeforeValidator(_whole)]
"""A whole number, which may be written as 1,000, 1e3 or 1k."""
Listed = BeforeValidator(split_list)


class Word:
    """Marks a text that is one of `words`, however it is capitalised or punctuated."""

    def __init__(self, *words: str) -> None:
        self.words = words
        self._spelling = {fold(word): word for word in words}

    def _spelt(self, text: str) -> str:
        if fold(text) not in self._spelling:
            raise ValueError(f"unknown word {shown(text)}. {advice(text, self.words)}")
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
            raise InputError(f"unknown key {shown(written)}. {advice(str(written), known)}")
        if key in tidy:
            raise InputError(f"the key '{key}' is given twice. Keep one.")
        tidy[key] = value
    return tidy


class Model(BaseModel):
    """Base of everything that users write: no unknown keys, and no fuss about how known ones are spelt."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, str_strip_whitespace=True, allow_inf_nan=False, defer_build=True
    )

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, data: Any) -> Any:
        return tidy_keys(data, list(cls.model_fields)) if isinstance(data, Mapping) else data


def _nearest_allowed(error: ErrorDetails) -> Any:
    """Return the nearest value within the bound that `error` reports, or None if it reports no bound."""
    details = error.get("ctx", {})
    return next((details[bound] + step for bound, step in _BOUNDS.items() if bound in details), None)


def _nearest_whole(model: type[BaseModel], data: Any, error: ErrorDetails) -> Any:
    """Return the nearest valid value to a fraction. Rounding alone could give one that is out of range."""
    try:
        model.model_validate(data, context=_ROUNDING)
    except ValidationError as failure:
        for other in failure.errors():
            if other["loc"] == error["loc"]:
                return _nearest_allowed(other)
    return round(error["input"])


def _in_words(model: type[BaseModel], data: Any, error: ErrorDetails) -> str:
    kind, details, given = error["type"], error.get("ctx", {}), error["input"]
    if kind == "value_error":
        return str(details["error"])
    if kind == "missing":
        return "this key is missing. Add it."
    if kind in ("too_long", "too_short"):
        bound = f"most is {details['max_length']}" if kind == "too_long" else f"least is {details['min_length']}"
        return f"it has {len(given):,} entries, and the {bound}."
    if kind == "int_from_float":
        fault, nearest = "is not a whole number", _nearest_whole(model, data, error)
    else:
        fault, nearest = f"is too {'large' if kind.startswith('less') else 'small'}", _nearest_allowed(error)
    if nearest is not None:
        return f"{shown(given)} {fault}. The nearest valid value is {nearest}."
    wanted = f"It must be {_WANTED[kind]}" if kind in _WANTED else error["msg"].replace("Input should", "It must")
    return f"{shown(given)} is not valid. {wanted}."


def validate(model: type[M], data: Any) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        error = failure.errors()[0]
        place = error["loc"]
        # An item's place is worth naming only in a list of tables.
        while place and isinstance(place[-1], int) and not isinstance(error["input"], Mapping):
            place = place[:-1]
        message = _in_words(model, data, error)
        raise InputError(f"{'.'.join(map(str, place))}: {message}" if place else message) from None
