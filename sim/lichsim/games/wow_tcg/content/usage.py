"""Counts how much of the rules record the cards need, and lists the labels that get a bit in it."""

import functools
from typing import NamedTuple

from lichsim.content.memo import once_a_content
from lichsim.games.wow_tcg.content.memo import once_an_entry
from lichsim.games.wow_tcg.content.phrases import NAMED, Quantity, Selection, as_label, word_for
from lichsim.games.wow_tcg.content.schema import Content, Gift
from lichsim.games.wow_tcg.engine.codes import Label


class Usage(NamedTuple):
    """What the powers of one card take up in the rules record."""

    powers: int
    rows: int
    selections: frozenset[Selection]
    tests: frozenset[str]
    quantities: frozenset[Quantity]
    labels: tuple[tuple[int, str], ...]
    """Each label that a phrase asks for is listed with the place of its power."""


class Totals(NamedTuple):
    """What the powers of all cards together take up in the rules record."""

    powers: int
    rows: int
    phrases: int
    labels: list[str]


@once_an_entry
def usage_of(entry: Gift) -> Usage:
    """Return what the powers of one hero, card, token or gift take up."""
    rows = [row for power in entry.powers for row in power.rows]
    selections = [(place, selection) for place, power in enumerate(entry.powers) for selection in power.selections]
    return Usage(
        len(entry.powers),
        len(rows),
        frozenset(selection for _, selection in selections),
        frozenset[str]().union(*(power.provided for power in entry.powers), *(row.provided for row in rows)),
        frozenset(quantity for row in rows for quantity in row.quantities),
        tuple((place, label) for place, selection in selections for label in selection.labels),
    )


@functools.lru_cache(maxsize=4)
def _added_up(usages: tuple[Usage, ...]) -> Totals:
    selections = {selection for usage in usages for selection in usage.selections}
    tests = {test for usage in usages for test in usage.tests}
    quantities = {quantity for usage in usages for quantity in usage.quantities}
    labels = dict.fromkeys([*map(word_for, Label), *(label for usage in usages for _, label in usage.labels)])
    # This is an upper bound: a test can add two quantities to itself, and defaults can add a few selections.
    phrases = len(selections) + 3 * len(tests) + len(quantities) + 2
    return Totals(sum(usage.powers for usage in usages), sum(usage.rows for usage in usages), phrases, list(labels))


@once_a_content
def totals_of(content: Content) -> Totals:
    """Return what all the powers of some content take up."""
    return _added_up(tuple([usage_of(entry) for _, _, entry in content.bearers() if entry.powers]))


def labels_asked_for(content: Content) -> list[str]:
    """Return the labels that the rules or any phrase refer to. Each gets a bit, by its place in this list."""
    return totals_of(content).labels


def printed_labels(entry: Gift) -> set[str]:
    """Return an entry's labels, including its faction and a hero's class."""
    implied = (getattr(entry, field, None) for field in ("faction", "hero_class"))
    return {*getattr(entry, "labels", ()), *filter(None, implied)}


def labels_of(key: str, entry: Gift) -> set[str]:
    """Return every label that an entry answers to, including the one by which a phrase names it."""
    return {NAMED + as_label(key), *printed_labels(entry)}
