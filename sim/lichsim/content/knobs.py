"""Knobs: the values of a game's content that a study can move up and down."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from lichsim.content.paths import KeyPath, dotted
from lichsim.text import counted


def is_numeric(value: Any) -> bool:
    """Return whether a value is a whole number, or a list of them."""
    return type(value) is int or (isinstance(value, list) and bool(value) and all(type(item) is int for item in value))


def turned(value: Any, steps: int) -> Any:
    """Return a value moved by some steps. A step is 1, or a tenth of a large number. Every item of a list moves."""
    if isinstance(value, list):
        return [turned(item, steps) for item in value]
    return value + steps * max(1, round(abs(value) / 10))


def _nothing_else(steps: int) -> Mapping[KeyPath, Any]:
    return {}


@dataclass(frozen=True)
class Knob:
    """One value of the content, and how it moves."""

    path: KeyPath
    value: Any
    is_main: bool = True
    """Whether a study moves it when the user names no knobs."""
    turn: Callable[[Any, int], Any] = turned
    """Given the value and a number of steps, returns the moved value."""
    also: Callable[[int], Mapping[KeyPath, Any]] = _nothing_else
    """Given a number of steps, returns the other values that must change with it. Changes to one number add up."""
    meaning: str = ""
    """A sentence for the findings, if the name does not say all that a step does."""
    wording: Callable[[Any, Any], str] | None = None
    """Given the old and the new value, returns the change as a rule that could be read out at the table."""

    @property
    def name(self) -> str:
        return dotted(self.path)

    def at(self, steps: int) -> Any:
        """Return its value after a number of steps, which is negative for down."""
        return self.turn(self.value, steps)


def each_changed(template: str, thing: str) -> Callable[[Any, Any], str]:
    """Return a `Knob.wording` for a list whose items all move alike. The `{}` gets words such as "1 more card"."""

    def wording(old: Any, new: Any) -> str:
        change = new[0] - old[0]
        return template.format(counted(abs(change), f"{'more' if change > 0 else 'fewer'} {thing}"))

    return wording


def worded(template: str, thing: str = "", then: str = "") -> Callable[[Any, Any], str]:
    """Return a `Knob.wording` that puts the new value for the `{}` of a template, and then names the old one.

    With a `thing`, the value is a count of such things, as in "3 actions". `then` is a further sentence.
    """

    def wording(old: Any, new: Any) -> str:
        before, _, after = template.rpartition("{}")
        return f"{before}{counted(new, thing) if thing else new}{after}, instead of {old}. {then}".strip()

    return wording


def every_number(content: BaseModel) -> list[Knob]:
    """Return a knob for every whole number in the content, and for every list of them."""

    def within(value: Any, path: KeyPath) -> Iterator[Knob]:
        if is_numeric(value):
            yield Knob(path, value)
        elif isinstance(value, Mapping):
            yield from (knob for key, inner in value.items() for knob in within(inner, (*path, key)))

    return list(within(content.model_dump(mode="json", exclude_unset=True), ()))
