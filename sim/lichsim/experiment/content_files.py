"""Writes content as a TOML file that lichsim reads back."""

import functools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from lichsim.api.game import Game
from lichsim.api.queries import explanations, notice_on
from lichsim.content.overlay import REMOVE, Layer
from lichsim.content.paths import KeyPath, dotted, value_at
from lichsim.content.provenance import ASSUMED, STANDING_KEYS, standings, without_provenance
from lichsim.content.shapes import Shape, shape_of
from lichsim.content.writing import toml_key, toml_line
from lichsim.text import without_controls


def as_data(content: Any) -> dict[str, Any]:
    """Return the content as plain data, without the keys that were left to their defaults."""
    return _dump(content, with_defaults=False)


def _dump(content: Any, with_defaults: bool) -> dict[str, Any]:
    return dict(content.model_dump(mode="json", exclude_unset=not with_defaults, exclude_none=True))


def _difference(old: Any, new: Mapping[str, Any], shape: Shape, path: KeyPath, removed: list[str]) -> dict[str, Any]:
    """Return the changes that turn `old` into `new`, and add to `removed` the paths that must be removed first."""
    kept = [key for key in old if key in new]
    # Entries are numbered by their order, and new ones go last.
    if shape.entry and old and (not kept or list(new)[: len(kept)] != kept):
        removed.append(dotted(path))
        return dict(new)
    removed += [dotted((*path, key)) for key in old if key not in new]
    changes = {}
    for key, value in new.items():
        if key in old and shape.child(key).is_table:
            if inner := _difference(old[key], value, shape.child(key), (*path, key), removed):
                changes[key] = inner
        elif key not in old or old[key] != value:
            changes[key] = value
    return changes


def _joined(one: Mapping[str, Any], other: Mapping[str, Any]) -> dict[str, Any]:
    """Return two sets of changes merged. Where both give a value, the second counts."""
    both = {key: _joined(one[key], value) for key, value in other.items() if isinstance(one.get(key), Mapping)}
    return {**one, **other, **both}


def changes_to_the_box(
    game: Game, content: Any, whole: bool = False, is_stored: bool = False, box: Any = None
) -> dict[str, Any]:
    """Return what a content file must hold to give `content`. `whole` adds the values that the box has too.

    Content that `is_stored` in a result folder has all its defaults written out, and those are no changes. `box`
    is the content that the file will be laid over, if that is not the one that we ship.
    """
    dump = functools.partial(_dump, with_defaults=is_stored)
    shape = shape_of(game.content_model)
    changes = dict(changes_between(game, dump(box or game.boxed_content), dump(content)).changes)
    if whole:
        changes = {key: changes[key] for key in changes.keys() & {REMOVE}} | without_provenance(dump(content), shape)
    # Standings are left to follow from the changes, unless they would come out otherwise.
    rebuilt = game.content_with([Layer(changes)], box)
    return _joined(changes, _difference(dump(rebuilt), dump(content), shape, (), []))


def changes_between(game: Game, old: Mapping[str, Any], new: Mapping[str, Any]) -> Layer:
    """Return the layer that turns some plain content into another. Where values came from is left to follow."""
    shape, removed = shape_of(game.content_model), list[str]()
    changes = _difference(without_provenance(old, shape), without_provenance(new, shape), shape, (), removed)
    return Layer(({REMOVE: removed} if removed else {}) | changes)


def comment(text: str) -> str:
    """Return a text as a TOML comment of one line."""
    return "# " + without_controls(" ".join(text.split()))


def _lines(table: Mapping[str, Any], shape: Shape, path: KeyPath, remarks: Mapping[str, str]) -> Iterator[str]:
    """Yield the lines of a table, with the comments that `remarks` holds for their paths."""

    def has_header(key: str) -> bool:
        is_large = not path or shape.entry is not None or shape.child(key).entry is not None
        return isinstance(table[key], Mapping) and is_large and bool(table[key]) and key not in STANDING_KEYS

    plain = [key for key in table if not has_header(key)]
    if path and plain:
        yield from ["", *filter(None, [remarks.get(".".join(path))]), f"[{toml_key(*path)}]"]
    for key in plain:
        yield "  ".join(filter(None, [toml_line(key, table[key]), remarks.get(".".join((*path, key)))]))
    for key in filter(has_header, table):
        yield from _lines(table[key], shape.child(key), (*path, key), remarks)


def content_tables(game: Game, data: Mapping[str, Any]) -> list[str]:
    """Return the lines that hold content, or changes to it, under the key `content` of another kind of file."""
    return list(_lines(data, shape_of(game.content_model), ("content",), {}))


def changes_text(game: Game, changes: Mapping[str, Any]) -> str:
    """Return some changes as the text of a content file."""
    return "\n".join(_lines(changes, shape_of(game.content_model), (), {})).strip() + "\n"


def content_file(game: Game, content: Any, heading: Sequence[str], whole: bool = False, box: Any = None) -> str:
    """Return the text of a content file that gives `content`, under a heading of comments.

    It holds only what differs from the box, unless `whole` is set.
    """
    changes = changes_to_the_box(game, content, whole, box=box)
    # Plain values explain themselves, and a comment that repeats them would be wrong after an edit.
    said = explanations(game, content) if whole else {}
    remarks = {path: text for path, text in said.items() if value_at(changes, [*path.split("."), "effects"])}
    for path, standing in standings(content) if whole else ():
        if standing == ASSUMED:
            *owner, key = path.split(".")
            is_written = value_at(changes, [*owner, key]) is not None
            place, remark = (path, "Assumed.") if is_written else (".".join(owner), f"Assumed: it has no {key}.")
            remarks[place] = f"{remarks.get(place, '')} {remark}"
    lines = _lines(changes, shape_of(game.content_model), (), {path: comment(text) for path, text in remarks.items()})
    return "\n".join([*map(comment, filter(None, [*heading, notice_on(game, content)])), *lines, ""])


def starting_file(game: Game, content: Any) -> str:
    """Return the text of a content file with every component in it, for a user to edit."""
    heading = [
        f"{game.info.title}: every component. Edit it, then try it with: lichsim check FILE",
        "Keep only the lines that you change, if you like: what a file leaves out stays as it is in the box.",
        f"To take something out, put {REMOVE} = true in its table.",
    ]
    return content_file(game, content, heading, whole=True)
