"""Lays values out as a tree of fields for a template, and applies to them what a person has entered."""

import contextlib
import copy
import dataclasses
import json
import re
from collections.abc import Iterator, Mapping
from typing import Any
from urllib.parse import quote

from werkzeug.datastructures import MultiDict

from lichsim.api.forms import Field, Kind
from lichsim.content.paths import KeyPath, split_path
from lichsim.content.validation import split_list
from lichsim.errors import InputError
from lichsim.text import capitalized

Form = MultiDict[str, str]
_NESTING = (Kind.GROUP, Kind.LIST, Kind.TABLE)


def in_words(key: str) -> str:
    """Return a key as a label, such as "Starts at"."""
    return capitalized(key.replace("_", " "))


def _name_of(path: KeyPath) -> str:
    return ":".join(quote(key, safe="") for key in path) or "all"


@dataclasses.dataclass
class Node:
    """A field with its value, and with the nodes within it."""

    field: Field
    path: KeyPath
    label: str
    value: Any
    is_removable: bool = False
    children: list["Node"] = dataclasses.field(default_factory=list)
    more: Mapping[str, str] = dataclasses.field(default_factory=dict)
    """The label of each key that can be added to it."""
    errors: list[str] = dataclasses.field(default_factory=list)

    @property
    def name(self) -> str:
        """The name and the id of its input."""
        return _name_of(self.path)

    def walk(self) -> Iterator["Node"]:
        """Yield this node, and all within it."""
        yield self
        for child in self.children:
            yield from child.walk()

    def blame(self, message: str, within: KeyPath = ()) -> None:
        """Put a message beside the field that it starts with the path of. `within` is the path of this node."""
        key, colon, text = message.partition(": ")
        path = split_path(key) if colon and key.strip(". ") else ()
        own = path[len(within) :] if path[: len(within)] == within else ()
        nearest = max((node for node in self.walk() if own[: len(node.path)] == node.path), key=lambda n: len(n.path))
        rest = ".".join(own[len(nearest.path) :])
        nearest.errors.append(": ".join(filter(None, [rest, text])) if own or (within and path == within) else message)


def _inner(outer: Field, value: Any) -> dict[str, tuple[Field, Any]]:
    """Return the field and the value of each part that is shown within a group, a list or a table, by its key."""
    if outer.kind is Kind.LIST and outer.item:
        return {str(at): (outer.item, item) for at, item in enumerate(value if isinstance(value, list) else [])}
    values = value if isinstance(value, dict) else {}
    if outer.kind is Kind.TABLE and outer.item:
        return {key: (outer.item, item) for key, item in values.items()}
    return {key: (own, values.get(key)) for key, own in outer.fields(values).items() if own.is_usual or key in values}


def tree_of(outer: Field, value: Any, path: KeyPath = (), label: str = "", is_removable: bool = False) -> Node:
    """Return the node for a field and its value."""
    node, inner = Node(outer, path, label, value, is_removable), _inner(outer, value)
    for number, (key, (own, item)) in enumerate(inner.items(), 1):
        in_group = outer.kind is Kind.GROUP
        name = own.label or in_words(key) if in_group else outer.options.get(key, f"{own.label} {number}")
        node.children.append(tree_of(own, item, (*path, key), name, not (in_group and own.is_usual)))
    offered = {key: own.label or in_words(key) for key, own in outer.fields(value if inner and value else {}).items()}
    node.more = {key: name for key, name in (offered or outer.options).items() if key not in inner}
    return node


def start_of(own: Field) -> Any:
    """Return the value that a field has when it is added."""
    if own.start is not None:
        return copy.deepcopy(own.start)
    if own.kind is Kind.GROUP:
        return {key: start_of(inner) for key, inner in own.fields({}).items() if inner.is_required}
    if own.kind is Kind.LIST and own.item:
        return [start_of(own.item)]
    if own.kind is Kind.FLAG:
        return not own.default
    return next(iter(own.options), 1 if own.kind is Kind.NUMBER else None) if own.is_required else None


def shown_values(form: Form) -> dict[str, Any]:
    """Return the values that a form was showing, which it sends back as JSON. Raises InputError if it has none."""
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(values := json.loads(form.get("values", "")), dict):
            return values
    raise InputError("the form did not arrive whole. Reload the page.")


def _typed(text: str) -> int | str:
    return int(text) if re.fullmatch(r"-?[0-9]{1,18}", text.strip()) else text.strip()


def _entered(own: Field, value: Any, form: Form, name: str) -> Any:
    """Return what a person has entered for a field that holds no others."""
    if own.kind is Kind.FLAG:
        return name in form
    if own.kind is Kind.CHOICES:
        # Ticks have no order, so those that were there keep theirs.
        ticked, old = form.getlist(name), value if isinstance(value, list) else []
        return [*(item for item in old if item in ticked), *(item for item in ticked if item not in old)]
    if own.kind is Kind.BAG:
        kept = [item for at, item in enumerate(value or []) if form.get("remove") != f"{name}:{at}"]
        return [*kept, *filter(None, [form.get(f"add:{name}")])]
    if name not in form:
        return value
    if own.kind is Kind.SERIES:
        return list(map(_typed, split_list(form[name])))
    return _typed(form[name]) if own.kind is Kind.NUMBER else form[name].strip()


def filled(outer: Field, value: Any, form: Form, path: KeyPath = ()) -> Any:
    """Return a value as the form that showed it was sent back: with its entries, and any addition, removal or move."""
    name = _name_of(path)
    if outer.kind not in _NESTING:
        return _entered(outer, value, form, name)
    inner, added = _inner(outer, value), form.get(f"add:{name}", "")
    keys = [key for key in inner if form.get("remove") != _name_of((*path, key))]
    for at, key in enumerate(keys):
        if at and form.get("up") == _name_of((*path, key)):
            keys[at - 1 : at + 1] = key, keys[at - 1]
            break
    values = {key: filled(*inner[key], form, (*path, key)) for key in keys}
    if outer.item:
        if added and not outer.options:
            stem = outer.item.label.lower()
            added = next(f"{stem}-{at}" for at in range(1, len(values) + 2) if f"{stem}-{at}" not in values)
        values |= {added: start_of(outer.item)} if added else {}
        return list(values.values()) if outer.kind is Kind.LIST else values
    offered = outer.fields(values)
    values |= {added: start_of(offered[added])} if added in offered else {}
    if outer.drops_others:
        return {key: own for key, own in values.items() if key in offered}
    return values | {key: own for key, own in (value if isinstance(value, dict) else {}).items() if key not in inner}


def without_blanks(outer: Field, value: Any) -> Any:
    """Return a value as a file holds it: without the keys that are shown but not set."""
    if outer.kind not in _NESTING or not isinstance(value, dict | list):
        return value
    inner = _inner(outer, value)
    tidy = {key: without_blanks(*pair) for key, pair in inner.items()}
    if isinstance(value, list):
        return list(tidy.values())

    def is_blank(key: str) -> bool:
        own = inner[key][0]
        if own.kind is Kind.FLAG and not own.is_required:
            return tidy[key] in (None, bool(own.default))
        return tidy[key] in (None, "") or (tidy[key] in ([], {}) and outer.kind is Kind.GROUP and not own.is_required)

    return {key: tidy.get(key, own) for key, own in value.items() if key not in inner or not is_blank(key)}
