"""The parts of the contract that a game may leave out, because its records and models already say enough."""

import string
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel

from lichsim.api.scenarios import Scenario
from lichsim.constants import MAX_SEATS
from lichsim.content.validation import Model
from lichsim.engine.records import Record, allocate
from lichsim.errors import InputError

ContentModel = TypeVar("ContentModel", bound=BaseModel)


class NoOptions(Model):
    """The options of a game that has none."""


def with_defaults_written(content: ContentModel) -> ContentModel:
    """Return the content as if each default had been written out, since studies and listings skip unwritten values."""
    return type(content).model_validate(content.model_dump(mode="json"))


def lettered_scenarios(usual_players: int, content: Any, options: BaseModel) -> list[Scenario]:
    """Return a scenario for each number in the option `players`, with seats called a, b, c and so on.

    Without that option there are `usual_players` seats. All other options become the scenarios' settings.
    """
    settings = options.model_dump(mode="json")
    asked = settings.pop("players", usual_players)
    counts = sorted(set(asked)) if isinstance(asked, list) else [asked]
    if not counts or counts[0] < 1 or counts[-1] > MAX_SEATS:
        raise InputError(f"players: give numbers from 1 to {MAX_SEATS}.")
    return [Scenario(tuple(string.ascii_lowercase[:count]), count, settings=settings) for count in counts]


def rules_by_name(record_class: type[Record], content: BaseModel, scenario: Scenario) -> Record:
    """Return a rules record whose fields are copied from the content and the scenario's settings, by name.

    `players` is the number of players, and `random_seating` is true unless the option `seating` is "fixed".
    Raises InputError if a field has no value, or cannot hold its value.
    """
    seats = {"players": scenario.players, "random_seating": scenario.settings.get("seating") != "fixed"}
    values = seats | content.model_dump() | scenario.settings
    rules = allocate(record_class)
    for name in rules.raw.dtype.names or ():
        if name not in values:
            raise InputError(
                f"the field '{name}' of {record_class.__name__} is in neither the content nor the options. "
                "Add it to one of them, or give the game a build_rules function."
            )
        if not _store(rules, name, values[name]):
            raise InputError(
                f"{name}: {values[name]!r} does not fit the field '{name}' of {record_class.__name__}, which is "
                f"{rules.raw.dtype[name]}. Choose a value that fits, or change the field's type in the game."
            )
    return rules


def _store(record: Record, name: str, value: Any) -> bool:
    """Write a number, or the start of an array, to a field. Return whether the field now holds exactly that value."""
    try:
        place: tuple[Any, ...] = (0, *map(slice, np.shape(value)))
        record.raw[name][place] = value
    except (IndexError, OverflowError, TypeError, ValueError):
        return False
    return np.array_equal(record.raw[name][place], value)
