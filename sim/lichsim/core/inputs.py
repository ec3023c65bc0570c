"""Reading the files and values that users write, with errors that name the file, the key and the fix."""

import codecs
import math
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from lichsim.core.errors import InputError
from lichsim.core.names import advice, fold

MAX_FILE_BYTES = 4 << 20
M = TypeVar("M", bound=BaseModel)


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


Whole = Annotated[int, BeforeValidator(_not_a_truth_value)]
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


def word(*words: str) -> AfterValidator:
    """One of `words`, however it is capitalised or punctuated."""
    spelling = {fold(option): option for option in words}

    def check(text: str) -> str:
        if fold(text) not in spelling:
            raise ValueError(f"unknown word {text!r}. {advice(text, words)}")
        return spelling[fold(text)]

    return AfterValidator(check)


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


def validate(model: type[M], data: Any) -> M:
    try:
        return model.model_validate(data)
    except ValidationError as failure:
        error = failure.errors()[0]
        if error["type"] == "value_error":
            message = str(error["ctx"]["error"])
        elif error["type"] == "missing":
            message = "this key is missing. Add it."
        else:
            message = f"{error['input']!r} will not do. {error['msg'].replace('Input should', 'It must')}."
        key = ".".join(part for part in error["loc"] if isinstance(part, str))
        raise InputError(f"{key}: {message}" if key else message) from None


def read_text(path: Path) -> str:
    """A text file as editors save it: UTF-8 or UTF-16, with or without a mark, or Windows-1252."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Check the path.") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than {MAX_FILE_BYTES >> 20} MB. Is it the right file?")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    else:
        encodings = ["utf-8-sig", "cp1252"]
    for encoding in encodings:
        try:
            return data.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeDecodeError:
            continue
    raise InputError(f"{path} is not a text file. Save it as UTF-8.")


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        hint = 'Lines look like: key = "text", key = 7 or key = ["a", "b"], with straight quotes.'
        raise InputError(f"{path} is not valid TOML: {error}. {hint}") from None


def overlay(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """`base` with `changes` laid over it: tables merge, and anything else is replaced."""
    merged = dict(base)
    for key, value in changes.items():
        both_tables = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = overlay(merged[key], value) if both_tables else value
    return merged
