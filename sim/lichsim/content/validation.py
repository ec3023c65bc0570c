"""Validates the values that users write, with errors that name the key and the fix."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, ValidationInfo, model_validator
from pydantic_core import ErrorDetails, core_schema

from lichsim.content.names import advice, fold
from lichsim.content.numerals import could_be_thousands, shown, typed_number
from lichsim.content.numerals import share as share
from lichsim.errors import InputError

M = TypeVar("M", bound=BaseModel)
_BOUNDS = {"ge": 0, "le": 0, "gt": 1, "lt": -1}
"""For each kind of bound, the step from the bound to the nearest whole number that it allows."""
_Reader = Callable[[Any], int | float]
"""A function that reads what was given for a whole number. A validation can be given one, to try another reading."""
_WANTED = {"model_type": "a table", "dict_type": "a table", "tuple_type": "a list", "list_type": "a list"}


def split_list(value: Any) -> Any:
    """Return a list, whether the value is a text such as "a, b", a list, or a single item."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, str):
        value = [value]
    if isinstance(value, list | tuple | range):
        parts = [item.split(",") if isinstance(item, str) else [item] for item in value]
        return [item.strip() if isinstance(item, str) else item for part in parts for item in part if item != ""]
    return [value]


def _whole(value: Any, info: ValidationInfo) -> int | float:
    read: _Reader = info.context or typed_number
    return read(value)


Whole = Annotated[int, BeforeValidator(_whole)]
"""A whole number, which may be written as 1,000, 1e3 or 1k."""
Listed = BeforeValidator(split_list)
"""Marks a list field that may also be given as one item, or as a text with commas."""


class Word:
    """Marks a text field that must be one of `words`, however it is capitalised or punctuated."""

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
    """Return the table with each key spelt as in `known`, whatever its case, dashes and spaces.

    Raises InputError for an unknown key, or for one that is given twice.
    """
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
    """The base of every model that users write. It refuses unknown keys, and forgives how known ones are spelt."""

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


def _errors_with(read: _Reader, model: type[BaseModel], data: Any) -> dict[Any, ErrorDetails]:
    """Return the errors that `data` has, by their place, when its whole numbers are read with `read`."""
    try:
        model.model_validate(data, context=read)
    except ValidationError as failure:
        return {error["loc"]: error for error in failure.errors()}
    return {}


def _nearest_whole(model: type[BaseModel], data: Any, error: ErrorDetails) -> Any:
    """Return the nearest valid value to a fraction. Rounding alone could give one that is out of range."""
    remaining = _errors_with(lambda value: round(typed_number(value)), model, data).get(error["loc"])
    return _nearest_allowed(remaining) if remaining else round(error["input"])


def _with_dot_for_thousands(value: Any) -> int | float:
    return typed_number(value.replace(".", "") if could_be_thousands(value) else value)


def _with_decimal_point(value: Any) -> int | float:
    return typed_number(float(value) if could_be_thousands(value) else value)


def _has_only_decimal_points(model: type[BaseModel], data: Any, errors: list[ErrorDetails]) -> bool:
    """Tell whether there are numbers such as 7.000, and each would be out of range if it meant thousands."""
    dotted = {error["loc"] for error in errors if could_be_thousands(error["input"])}
    return bool(dotted) and dotted <= _errors_with(_with_dot_for_thousands, model, data).keys()


def _in_words(model: type[BaseModel], data: Any, error: ErrorDetails) -> str:
    """Return one of pydantic's errors as a message that gives the cause and, where there is one, a valid value."""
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


def validate(model: type[M], data: Any, read: _Reader | None = None) -> M:
    """Return `data` as a `model`, or raise an InputError that names the first faulty key and its fix."""
    try:
        return model.model_validate(data, context=read)
    except ValidationError as failure:
        if read is None and _has_only_decimal_points(model, data, failure.errors()):
            return validate(model, data, _with_decimal_point)
        error = failure.errors()[0]
        place = error["loc"]
        # An item's place is worth naming only in a list of tables.
        while place and isinstance(place[-1], int) and not isinstance(error["input"], Mapping):
            place = place[:-1]
        message = _in_words(model, data, error)
        raise InputError(f"{'.'.join(map(str, place))}: {message}" if place else message) from None
