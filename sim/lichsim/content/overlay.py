"""Lays users' changes over a game's content. Tables merge, and any other value is replaced."""

import itertools
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from pydantic import BaseModel

from lichsim.content.memo import once_a_content
from lichsim.content.names import advice, as_key, exactly, fold, match, nearest
from lichsim.content.paths import (
    KeyPath,
    dotted,
    fault_at,
    field_key,
    find,
    item_key,
    names_in,
    nested,
    split_path,
    value_at,
)
from lichsim.content.provenance import hand_over
from lichsim.content.shapes import Names, Shape, shape_of
from lichsim.content.validation import M, split_list, validate
from lichsim.errors import InputError

REMOVE = "remove"
MAX_ENTRIES = 500
"""The most entries that one table or list may have."""
MAX_TEXT = 1000
_TRUTH = {"true": True, "yes": True, "false": False, "no": False}


class Layer(NamedTuple):
    """One set of changes to the content, such as a file or a single value."""

    changes: Mapping[str, Any]
    source: str = ""
    """What messages call it, such as the file's name."""
    by_prefix: bool = False
    """Whether its names may be cut short, as they may when one value is set."""
    replaces: Mapping[str, Callable[[Mapping[str, Any], str], bool]] = {}
    """Says which old entries are removed before it is laid.

    For a table's name, it holds a function that is given the content so far and a key, and returns whether that entry
    goes.
    """
    lines: Mapping[KeyPath, int] = {}
    """The line of the file on which each entry stands, where that is known."""


def _is_removal(key: str, value: Any) -> bool:
    return fold(key) == REMOVE and not isinstance(value, Mapping)


def _is_whole(table: Mapping[Any, Any], shape: Shape) -> bool:
    """Return whether a table has every key that a new entry needs."""
    return {fold(str(key)) for key in table} >= set(map(fold, shape.required))


def _tidy_text(value: Any, path: KeyPath) -> Any:
    """Return a text trimmed and in one Unicode form, and a NumPy value as a Python one."""
    if isinstance(value, str) and len(value) > MAX_TEXT:
        raise fault_at(path, f"it has {len(value):,} characters, and the most is {MAX_TEXT:,}.")
    if isinstance(value, str):
        return unicodedata.normalize("NFC", value).strip()
    return value.item() if hasattr(value, "item") else value


def _check_size(entries: int, path: KeyPath) -> None:
    if entries > MAX_ENTRIES:
        raise fault_at(path, f"it has {entries:,} entries, and the most is {MAX_ENTRIES}.")


def _without(data: Any, path: KeyPath) -> Any:
    """Return a copy of plain data that lacks one value. It shares all that lies off the path."""
    copy, key = data.copy(), int(path[0]) if isinstance(data, list) else path[0]
    if path[1:]:
        copy[key] = _without(copy[key], path[1:])
    else:
        del copy[key]
    return copy


@once_a_content
def _as_data(content: BaseModel) -> dict[str, Any]:
    return content.model_dump(mode="json", exclude_unset=True)


class _Draft:
    """The content as plain data, while layers are laid on it. The data that it starts from is never changed."""

    def __init__(self, data: dict[str, Any], shape: Shape) -> None:
        self.data, self.shape = data, shape
        self.layer = Layer({})
        self.written: dict[KeyPath, Layer] = {}
        """The last layer that gave or removed each value, so that an error can name its file."""
        self.added: dict[KeyPath, Shape] = {}
        """The shape of each entry that a layer has added."""
        self.has_removals = False

    def lay(self, layer: Layer) -> None:
        """Apply one layer: first its removals, then its other changes."""
        self.layer, self._given = layer, set[KeyPath]()
        for table, is_replaced in layer.replaces.items():
            if isinstance(old := self.data.get(table), Mapping):
                kept = {key: entry for key, entry in old.items() if not is_replaced(self.data, key)}
                self.data, self.has_removals = self.data | {table: kept}, True
        changes = self._without_removals(layer.changes, self.shape, ())
        self.data = self._merged(self.data, changes or {}, self.shape, ())

    def _entries(self, table: Mapping[Any, Any], shape: Shape, path: KeyPath) -> Iterator[tuple[str, Any]]:
        """Yield the keys and values of a table, with any dotted key expanded into nested tables."""
        _check_size(len(table), path)
        for key, value in table.items():
            # A quoted "a.b" can only be a path, where the keys are fixed.
            first, *rest = split_path(key) if shape.fields and "." in str(key) else [str(key)]
            yield _tidy_text(first, path), nested(rest, value)

    def _key(self, written: str, value: Any, shape: Shape, table: Any, path: KeyPath) -> str:
        """Return the key that a written name means in `table`. It is a new key if it names no entry there."""
        if shape.fields:
            return field_key(written, shape, path)
        if shape.entry is None:
            return item_key(written, table, path)
        if known := exactly(written, list(table) if isinstance(table, Mapping) else []):
            return known
        given = value if isinstance(value, Mapping) else {}
        # What cannot be a whole new entry may be an old one under another of its names.
        if "name" not in map(fold, map(str, given)) and not _is_whole(given, shape.entry):
            names = names_in(table)
            if known := exactly(written, names):
                return known
            if self.layer.by_prefix and any(fold(key).startswith(fold(written)) for key in names):
                return match(written, names, f"name in {dotted(path)}")
        if not written:
            raise fault_at(path, "a key is empty. Give it a name.")
        return as_key(written)

    def _without_removals(self, changes: Any, shape: Shape, path: KeyPath) -> Any:
        """Carry out each `remove`, and return the other changes, or None if there were only removals."""
        if not isinstance(changes, Mapping) or not changes or not shape.is_table:
            return changes
        entries, kept = list(self._entries(changes, shape, path)), []
        for _, wanted in (entry for entry in entries if _is_removal(*entry)):
            self._remove(wanted, shape, path)
        for written, value in (entry for entry in entries if not _is_removal(*entry)):
            key = self._key(written, value, shape, value_at(self.data, path), path)
            rest = self._without_removals(value, shape.child(key), (*path, key))
            if rest is not None or value is None:
                kept.append((key, rest))
        return _Pairs(kept) if kept else None

    def _remove(self, wanted: Any, shape: Shape, path: KeyPath) -> None:
        """Remove the table at `path` if `wanted` is true, or else the keys within it that `wanted` lists."""
        truth = _TRUTH.get(str(wanted).strip().lower())
        if truth and not path:
            raise InputError(f'{REMOVE}: name what to remove, as in {REMOVE} = ["{next(iter(self.data))}"].')
        if truth is None:
            table, by_prefix = value_at(self.data, path), self.layer.by_prefix
            inner = [find(table, shape, split_path(str(text)), path, by_prefix) for text in split_list(wanted)]
        else:
            inner = [()] * truth
        # Later items of a list go first, so that the others keep their places.
        for target in sorted({(*path, *own) for own in inner}, key=lambda own: (len(own), own[-1].zfill(9)))[::-1]:
            parent, key = value_at(self.data, target[:-1]), target[-1]
            if value_at(parent, [key]) is None:
                known = names_in(parent)
                raise fault_at(target, f"there is nothing to remove. {advice(key, known) if known else ''}".strip())
            self.written[target], self.has_removals = self.layer, True
            self.data = _without(self.data, target)

    def _merged(self, old: Any, new: Any, shape: Shape, path: KeyPath) -> Any:
        """Return the value at `path` once `new` is laid over `old`."""
        is_table = isinstance(new, Mapping | _Pairs)
        if is_table and shape.is_free:
            table = dict(old) if isinstance(old, Mapping) else {}
            self.written[path] = self.layer
            return table | {key: self._merged(table.get(key), new[key], shape, (*path, key)) for key in new}
        if is_table and shape.is_table:
            table = dict(old) if isinstance(old, Mapping) else {}
            for written, value in new.pairs if isinstance(new, _Pairs) else self._entries(new, shape, path):
                if isinstance(new, _Pairs):
                    key = exactly(written, list(table)) or written
                else:
                    key = self._key(written, value, shape, table, path)
                if shape.entry and key not in table:
                    self.added[*path, key], self.written[*path, key] = shape.entry, self.layer
                table[key] = self._merged(table.get(key), value, shape.child(key), (*path, key))
            _check_size(len(table), path)
            return table
        # Where a list belongs, a table changes items by their place, unless it is a whole item itself.
        if is_table and shape.item and not (shape.item.required and _is_whole(new, shape.item)):
            items = list(old) if isinstance(old, list) else []
            for written, value in self._entries(new, shape, path):
                key = item_key(written, items, path)
                items[int(key)] = self._merged(items[int(key)], value, shape.item, (*path, key))
            return items
        if shape.entry and isinstance(new, list) and any(isinstance(item, Mapping) for item in new):
            raise fault_at(path, f"each entry needs a key. Write [{dotted(path)}.KEY], not [[{dotted(path)}]].")
        if path in self._given:
            raise fault_at(path, "it is given twice, under keys that differ only in case or punctuation. Keep one.")
        self._given.add(path)
        self.written[path] = self.layer
        if not shape.item:
            return _tidy_text(new, path)
        items = list(new) if isinstance(new, list | tuple) else split_list(new)
        _check_size(len(items), path)
        return [self._merged(None, item, shape.item, (*path, str(place))) for place, item in enumerate(items)]

    def check_new_entries(self) -> None:
        """Refuse a new entry that lacks required keys. It is most often an old one, misspelt."""
        for path, shape in self.added.items():
            entry = value_at(self.data, path)
            if isinstance(entry, Mapping) and (missing := [key for key in shape.required if key not in entry]):
                table = names_in(value_at(self.data, path[:-1]))
                guess = nearest(path[-1], {key: names for key, names in table.items() if key != path[-1]})
                hint = f"Did you mean '{guess}'? Otherwise add" if guess else "Add"
                raise fault_at(path, f"this is a new name. {hint} what a new entry needs: {', '.join(missing)}.")

    def with_untouched_entries(self, content: BaseModel) -> dict[str, Any]:
        """Return the data, with the content's own objects for the entries that no layer wrote to.

        These need no spelling or validating again, which is what makes a study of hundreds of changes quick. A removal
        can leave any entry naming something that is gone, so then all stay plain data.
        """
        data, written = dict(self.data), {path[:2] for path in self.written}
        for table, entries in self.data.items():
            old = getattr(content, table)
            if isinstance(old, dict) and not (self.has_removals or table == "doubts" or (table,) in written):
                kept = {key: own for key, own in old.items() if isinstance(own, BaseModel)}
                data[table] = entries | {key: own for key, own in kept.items() if (table, key) not in written}
        return data

    def spell_names(self, value: Any, shape: Shape, path: KeyPath) -> Any:
        """Return the value with each reference spelt as the key that it names.

        A list that no layer wrote drops its references to removed entries. Any other unknown name is an error.
        """
        if isinstance(value, Mapping) and shape.is_table:
            plain = ((key, inner) for key, inner in value.items() if not isinstance(inner, BaseModel))
            return {**value, **{key: self.spell_names(inner, shape.child(key), (*path, key)) for key, inner in plain}}
        if isinstance(value, list) and shape.item:
            if shape.item.names and not any(own[: len(path)] == path for own in self.written):
                value = [item for item in value if not isinstance(item, str) or self._named(item, shape.item.names)]
            places = [path if shape.item.names else (*path, str(place)) for place in range(len(value))]
            return [self.spell_names(item, shape.item, place) for item, place in zip(value, places, strict=True)]
        if not (isinstance(value, str) and shape.names):
            return value
        if shape.names.table is None:
            return as_key(value)
        if key := self._named(value, shape.names):
            return key
        raise fault_at(path, f"unknown name {value!r}. {advice(value, self._choices(shape.names))}")

    def _choices(self, names: Names) -> dict[str, list[str]]:
        return {word: [] for word in names.words} | names_in(self.data.get(names.table or ""))

    def _named(self, text: str, names: Names) -> str | None:
        is_key = text in names.words or value_at(self.data, [names.table or "", text]) is not None
        return text if is_key else exactly(text, self._choices(names))

    def sources_of(self, message: str, layers: Sequence[Layer]) -> Iterable[str]:
        """Return the sources of the layers that wrote nearest to the key that a message starts with."""
        key = split_path(message.partition(": ")[0] or "?")
        shared = [(_shared_length(key, path), layer) for path, layer in self.written.items()]
        most = max((length for length, _ in shared), default=0)
        if most <= 1:
            return (one.source for one in layers)
        nearest = (layer for length, layer in shared if length == most)
        return (f"{one.source}, line {one.lines[key[:2]]}" if key[:2] in one.lines else one.source for one in nearest)


class _Pairs(NamedTuple):
    """The entries of a table. Two can have the same key, if they were spelt differently."""

    pairs: list[tuple[str, Any]]


def _shared_length(one: KeyPath, other: KeyPath) -> int:
    return sum(itertools.takewhile(bool, map(str.__eq__, one, other)))


def _blamed(error: InputError, sources: Iterable[str]) -> InputError:
    """Return the error with the names of the files behind it in front."""
    named = " with ".join(filter(None, dict.fromkeys(sources)))
    return InputError(f"{named}: {error}" if named else str(error))


def overlaid(content: M, layers: Sequence[Layer], faults: Callable[[M], Iterable[str]] = lambda content: ()) -> M:
    """Return `content` with each layer laid over it in turn.

    `faults` lists the reasons to refuse the result. Raises InputError, which names the layer and the key.
    """
    model = type(content)
    draft = _Draft(_as_data(content), shape_of(model))
    for layer in layers:
        try:
            draft.lay(layer)
        except InputError as error:
            raise _blamed(error, [layer.source]) from None
    try:
        draft.check_new_entries()
        data = draft.spell_names(draft.with_untouched_entries(content), draft.shape, ())
        changed = validate(model, data)
        for fault in faults(changed):
            raise InputError(fault)
    except InputError as error:
        raise _blamed(error, draft.sources_of(str(error), layers)) from None
    return validate(model, data) if hand_over(data, content, changed, draft.written.keys()) else changed
