"""Content that the engine cannot play, or that would not do what it seems to."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from lichsim.content.names import fold, nearest
from lichsim.games.wow_tcg.content.fixes import Fault, once_an_entry
from lichsim.games.wow_tcg.content.idle_cards import CardCheck, takers_of, wasted_gift
from lichsim.games.wow_tcg.content.idle_rows import RowCheck
from lichsim.games.wow_tcg.content.phrases import NAMED, WORDS, Quantity, Selection, as_label, word_for
from lichsim.games.wow_tcg.engine import codes
from lichsim.games.wow_tcg.engine.codes import Label

if TYPE_CHECKING:
    from lichsim.games.wow_tcg.content.schema import Content, Gift


class _Usage(NamedTuple):
    """What the powers of one card take up in the rules record."""

    powers: int
    rows: int
    selections: frozenset[Selection]
    tests: frozenset[str]
    quantities: frozenset[Quantity]
    labels: tuple[tuple[int, str], ...]
    """Each label that a phrase asks for, after the place of its power."""


@once_an_entry
def _usage_of(entry: Gift) -> _Usage:
    rows = [row for power in entry.powers for row in power.rows]
    selections = [(place, own) for place, power in enumerate(entry.powers) for own in power.selections]
    return _Usage(
        len(entry.powers),
        len(rows),
        frozenset(own for _, own in selections),
        frozenset[str]().union(*(power.provided for power in entry.powers), *(row.provided for row in rows)),
        frozenset(own for row in rows for own in row.quantities),
        tuple((place, label) for place, own in selections for label in own.labels),
    )


@functools.lru_cache(maxsize=4)
def _totals(usages: tuple[_Usage, ...]) -> tuple[int, int, int, list[str]]:
    """Return how many powers, rows and different phrases some cards have, and the labels that they ask for."""
    selections = {own for usage in usages for own in usage.selections}
    tests = {own for usage in usages for own in usage.tests}
    quantities = {own for usage in usages for own in usage.quantities}
    labels = dict.fromkeys([*map(word_for, Label), *(label for usage in usages for _, label in usage.labels)])
    phrases = len(selections) + 3 * len(tests) + len(quantities) + 2
    return sum(usage.powers for usage in usages), sum(usage.rows for usage in usages), phrases, list(labels)


def _totals_of(content: Content) -> tuple[int, int, int, list[str]]:
    return _totals(tuple([_usage_of(entry) for _, _, entry in content.bearers() if entry.powers]))


class _Checked(NamedTuple):
    """What can be known of one card without looking at the others."""

    first_fault: Fault | None
    rows_that_give: list[RowCheck]
    printed_labels: set[str]
    asked_labels: tuple[tuple[int, str], ...]


@once_an_entry
def _checked(entry: Gift) -> _Checked:
    check = CardCheck(entry)
    fault = next(check.faults(), None)
    return _Checked(
        fault,
        [own for own in check.rows() if own.row.gift and not fault],
        _printed_labels(entry),
        _usage_of(entry).labels,
    )


_takers_of = once_an_entry(takers_of)


def _printed_labels(entry: Gift) -> set[str]:
    own = (getattr(entry, field, None) for field in ("faction", "hero_class"))
    return {*getattr(entry, "labels", ()), *filter(None, own)}


def labels_of(key: str, entry: Gift) -> set[str]:
    return {NAMED + as_label(key), *_printed_labels(entry)}


def labels_asked_for(content: Content) -> list[str]:
    """Return the labels that phrases refer to. Each gets a bit, by its place in this list."""
    return _totals_of(content)[-1]


def _guess(text: str, choices: list[str]) -> str:
    return f" Did you mean '{guess}'?" if (guess := nearest(text, choices)) else ""


def unplayable(content: Content) -> Iterator[str]:
    powers, rows, phrases, labels = _totals_of(content)
    for what, count, most in (
        ("powers", powers + len(content.cards), codes.MAX_POWERS),
        ("effects", rows, codes.MAX_EFFECTS),
        ("different phrases", phrases, codes.MAX_PHRASES),
        ("labels that phrases refer to", len(labels), codes.MAX_LABELS),
        ("tokens and gifts", len(content.tokens) + len(content.gifts), codes.MAX_EXTRAS),
    ):
        if count > most:
            yield f"cards: there are {count:,} {what}, and the most is {most:,}. Remove some."
    for key, deck in content.decks.items():
        for name in sorted(set(deck.cards).difference(content.cards)):
            yield f"decks.{key}.cards.{name}: there is no card with this key.{_guess(name, list(content.cards))}"
    limits = set(map(as_label, content.limits))
    for key, card in content.cards.items():
        if len(limited := limits.intersection(card.labels)) > 1:
            yield f"cards.{key}.labels: {' and '.join(sorted(limited))} both have a limit. Keep one."


def _strangers(content: Content) -> Iterator[str]:
    """Yield the names that fit nothing else, or too much."""
    classes, talents = (
        sorted({getattr(own, key) for own in content.heroes.values()}) for key in ("hero_class", "talent")
    )
    talents += [label for card in content.cards.values() if card.type == "ability" for label in card.labels[:1]]
    names: dict[str, str] = {}
    for key, card in content.cards.items():
        for own in card.classes:
            if own not in classes:
                yield f"cards.{key}.classes: no hero is a {own}.{_guess(own, classes)}"
        if card.talent and card.talent not in talents:
            yield f"cards.{key}.talent: no hero has {card.talent}.{_guess(card.talent, talents)}"
        if (twin := names.setdefault(fold(card.name), key)) != key:
            yield f"cards.{key}.name: {twin} has this name too, so a deck list could not tell them apart. Rename one."


def misleading(content: Content) -> Iterator[str]:
    yield from _strangers(content)
    cards = [(table, key, _checked(entry)) for table, key, entry in content.bearers()]
    known = {label for _, _, own in cards for label in own.printed_labels} | {NAMED + key for _, key, _ in cards}
    for table, key, checked in cards:
        for place, label in checked.asked_labels:
            if label not in known and not any(label == NAMED + as_label(own) for _, own, _ in cards):
                guess = _guess(label, [*WORDS, *sorted(known)])
                yield f"{table}.{key}.powers.{place}: unknown word {label!r}, and no card has it as a label.{guess}"
        if checked.first_fault:
            yield checked.first_fault.in_words(f"{table}.{key}")
        for check in checked.rows_that_give:
            if fault := wasted_gift(check, _takers_of(content.gifts[check.row.gift or ""])):
                yield fault.in_words(f"{table}.{key}")
    for key, deck in content.decks.items():
        for card_key in set(deck.blank) - deck.cards.keys():
            yield f"decks.{key}.blank: the deck has no {card_key}. Name one of its cards."
