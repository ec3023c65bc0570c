"""Tracks where each value of the content came from, which is called its standing, and which values are in doubt."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, Field, WithJsonSchema, field_validator

from lichsim.content.memo import once_a_content
from lichsim.content.names import advice, fold
from lichsim.content.paths import KeyPath, split_path, value_at
from lichsim.content.shapes import Shape, shape_of
from lichsim.content.validation import Model, tidy_keys

ASSUMED, YOURS = "assumed", "yours"
STANDINGS = ("rulebook", "transcribed", "inferred", ASSUMED, "homebrew", YOURS)
STANDING_KEYS = ("standing", "standing_of")
PROVENANCE_KEYS = (*STANDING_KEYS, "sources", "doubts")
"""The keys that say where values came from. They change no game."""


def _standing(text: str) -> str:
    kind, *sources = text.split() or [""]
    if kind.lower() not in STANDINGS or not re.fullmatch(r"\w*" * (kind.lower() == "transcribed"), "".join(sources)):
        raise ValueError(f"unknown standing {text!r}. {advice(text, STANDINGS)}")
    return " ".join([kind.lower(), *sources])


Standing = Annotated[
    str, AfterValidator(_standing), WithJsonSchema({"type": "string", "pattern": f"^({'|'.join(STANDINGS)})( \\w+)*$"})
]


class Sourced(Model):
    standing: Standing = "homebrew"
    """Where this table's values came from. Write "yours" to confirm them from your own box."""
    standing_of: dict[str, Standing] = Field(default_factory=dict)
    """The keys of this table whose standing differs."""

    @field_validator("standing_of")
    @classmethod
    def _own_keys(cls, standings: dict[str, str]) -> dict[str, str]:
        return tidy_keys(standings, list(cls.model_fields))


class Doubt(Model):
    """Another reading of a value, to measure how much it matters."""

    note: str
    """What is played, and why it is in doubt."""
    otherwise: str
    """The other reading, in words."""
    changes: dict[str, Any]
    """The other reading, as content."""


def sourced_tables(
    model: BaseModel, path: KeyPath = (), within: Collection[KeyPath] | None = None
) -> Iterator[tuple[KeyPath, Sourced]]:
    """Yield each table that has a standing, with its path. Given `within`, visit only the tables at those paths."""
    if isinstance(model, Sourced):
        yield path, model
    for key in type(model).model_fields:
        value = getattr(model, key)
        if within is not None and (*path, key) not in within:
            continue
        if isinstance(value, Model):
            yield from sourced_tables(value, (*path, key), within)
        elif isinstance(value, dict):
            for name, item in value.items():
                if (within is None or (*path, key, name) in within) and isinstance(item, Model):
                    yield from sourced_tables(item, (*path, key, name), within)


def part_of(content: BaseModel, path: KeyPath, exclude_unset: bool = False) -> dict[str, Any]:
    """Return content as plain data, but only as much of it as is needed to look up `path`."""
    is_entry = len(path) > 1 and isinstance(getattr(content, path[0], None), dict)
    wanted: Any = {path[0]: {path[1]}} if is_entry else set(path[:1]) or None
    return content.model_dump(mode="json", include=wanted, exclude_unset=exclude_unset)


def standings(model: BaseModel) -> Iterator[tuple[str, str]]:
    """Yield the dotted path and the standing of every table, and of every key that has a standing of its own."""
    for path, table in sourced_tables(model):
        yield ".".join(path), table.standing
        yield from ((".".join([*path, key]), standing) for key, standing in table.standing_of.items())


def without_provenance(value: Any, shape: Shape) -> Any:
    """Return plain content without the keys that only say where its values came from."""
    if isinstance(value, Mapping) and shape.is_table:
        kept = (key for key in value if not (shape.fields and key in PROVENANCE_KEYS))
        return {key: without_provenance(value[key], shape.child(key)) for key in kept}
    return value


@once_a_content
def plays_as(content: BaseModel) -> dict[str, Any]:
    """Return the part of the content that decides how its games go, as plain data."""
    return dict(without_provenance(content.model_dump(mode="json"), shape_of(type(content))))


def _differs(old: Any, new: Any) -> bool:
    """Return whether a value has changed. Inner tables have their own standings, so only their keys are compared."""
    if isinstance(old, dict) and all(isinstance(item, Sourced) for item in old.values()):
        return bool(old.keys() != new.keys())
    return bool(old != new)


def _leaves(changes: Any, path: KeyPath = ()) -> Iterator[KeyPath]:
    """Yield the path of each single value in nested changes."""
    if isinstance(changes, Mapping):
        yield from (leaf for key, value in changes.items() for leaf in _leaves(value, (*path, key)))
    else:
        yield path


def hand_over(data: dict[str, Any], before: BaseModel, after: BaseModel, written: Collection[KeyPath]) -> bool:
    """Mark the values that a user changed as their own, and return whether `data` was changed by that.

    `data` is the plain content from which `after` was made; entries that no layer wrote to may still be models in it. A
    standing that the user wrote is kept. An assumed table, such as an ability, becomes theirs as a whole.
    """
    touched = {path[:length] for path in written for length in range(len(path) + 1)}
    old_tables, marked = dict(sourced_tables(before, within=touched)), False
    for path, new in sourced_tables(after, within=touched):
        if path not in touched or (old := old_tables.get(path)) is None:
            continue
        table = value_at(data, path)
        changed = [
            key
            for key in type(new).model_fields
            if key not in (*STANDING_KEYS, "name") and _differs(getattr(old, key), getattr(new, key))
        ]
        given = {fold(leaf[-1]) for leaf in written if leaf[:-1] == (*path, "standing_of")}
        own = {key: standing for key, standing in new.standing_of.items() if fold(key) in given}
        if (*path, "standing") in written:
            if new.standing == YOURS and new.standing_of:
                table["standing_of"] = own
        elif changed and new.standing == ASSUMED:
            table["standing"] = YOURS
        elif changed and new.standing != "homebrew":
            table["standing_of"] = new.standing_of | dict.fromkeys(changed, YOURS) | own
        unchanged = part_of(after, path, exclude_unset=True)
        marked |= any(table.get(key) != value_at(unchanged, (*path, key)) for key in STANDING_KEYS)
    return _drop_settled_doubts(data, before, after, written) or marked


def _standing_at(data: Any, path: KeyPath) -> Any:
    """Return the standing of a value: its own, or else that of its table."""
    places = [(*path, "standing"), (*path[:-1], "standing_of", path[-1]), (*path[:-1], "standing")]
    return next(filter(None, (value_at(data, place) for place in places)), None)


def _drop_settled_doubts(data: Any, before: BaseModel, after: BaseModel, written: Collection[KeyPath]) -> bool:
    """Remove from `data` the doubts that no longer apply, and return whether there were any.

    A doubt goes when its value is removed or gets another standing, or when its other reading no longer fits.
    """
    doubts: Mapping[str, Doubt] = getattr(after, "doubts", {})
    if not doubts:
        return False
    old, new = (model.model_dump(mode="json") for model in (before, after))
    for key in doubts.keys() - {own[1] for own in written if own[0] == "doubts" and len(own) > 1}:
        path = split_path(key)
        is_untouched = isinstance(value_at(data, path[:2]), BaseModel)
        if (
            value_at(new, path) is None
            or (not is_untouched and _standing_at(data, path) != _standing_at(old, path))
            or any(value_at(old, leaf) != value_at(new, leaf) for leaf in _leaves(doubts[key].changes))
        ):
            del data["doubts"][key]
    return len(data.get("doubts", ())) < len(doubts)
