"""Describes values that a person fills in from menus, so that a front end can offer them. None of this is public."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple


class Kind(StrEnum):
    """The ways in which a value is entered."""

    TEXT = "text"
    NUMBER = "number"
    SERIES = "series"
    """Several numbers or words, with commas between them."""
    FLAG = "flag"
    CHOICE = "choice"
    """One of the `options`."""
    CHOICES = "choices"
    """Any of the `options`, each once."""
    BAG = "bag"
    """Any of the `options`, each any number of times, such as a hand of cards."""
    GROUP = "group"
    """A table with the keys that `fields` names."""
    LIST = "list"
    """A list of values that `item` describes."""
    TABLE = "table"
    """A table of values that `item` describes, under keys from `options` or, with none, under made-up ones."""


@dataclass(frozen=True)
class Field:
    """One value to fill in."""

    kind: Kind
    label: str = ""
    help: str = ""
    is_usual: bool = True
    """It is shown even while it is not set. Any other waits in a menu of details."""
    is_required: bool = False
    default: Any = None
    """What holds while it is not set."""
    start: Any = None
    """The value that it begins with when it is added."""
    options: Mapping[str, str] = field(default_factory=dict)
    """The label of each value that can be chosen."""
    meanings: Mapping[str, str] = field(default_factory=dict)
    """A sentence on each option that needs one."""
    fields: Callable[[Mapping[str, Any]], Mapping[str, "Field"]] = lambda values: {}
    """Returns the keys that a group offers, which can depend on its values."""
    drops_others: bool = False
    """A group's keys that `fields` does not offer are dropped. Otherwise they are kept, unseen."""
    item: "Field | None" = None


def group(fields: Mapping[str, Field], label: str = "", start: Any = None) -> Field:
    """Return a group whose keys are always the same."""
    return Field(Kind.GROUP, label, fields=lambda values: fields, start=start)


def named(things: Mapping[str, Any]) -> dict[str, str]:
    """Return the entries of a table of content as options, whose values are their names."""
    return {thing.name: thing.name for thing in things.values()}


class Marker(NamedTuple):
    """Something that a click puts on a space of a position, or takes off."""

    name: str
    """Its name among the picture's figures, or the picture's `threat`, or else a new kind of figure."""
    key: str
    """The key of the position that holds it: a list of spaces or, if `most` is over 1, a table of counts."""
    most: int = 1
    colour: str | None = None
    """If each space has a table of counts, its key there. A plain number counts the space's own region."""


class PositionForm(NamedTuple):
    """Says how a position is set up by clicking."""

    start: dict[str, Any]
    """The keys of a valid position with an empty board."""
    markers: Sequence[Marker]
    pawns: tuple[str, str, str]
    """The key of the list of players, and in each of those the keys of the name and the space."""
    rest: Field
    """A group with all that does not stand on the board."""
