"""Corrects what the heuristic reads from a card's rows, by what such a card was measured to be worth.

Reading rows misjudges drawbacks, and cards that wait for a rare occasion. So each boxed card has three adjustments,
which `tools/fit_card_adjustments.py` fits by playing: to its worth in hand, to playing it, and to using its powers. Any
card takes those of the boxed card that is most like it, and less of them the more it differs. Its name plays no part.
"""

import functools
import tomllib
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from lichsim.content.memo import once_a_content
from lichsim.games.wow_tcg.content.memo import once_an_entry
from lichsim.games.wow_tcg.content.schema import Card, Content, boxed_content

Array = np.ndarray[Any, Any]
SHIPPED = Path(__file__).with_name("adjustments.toml")
HOLDING, PLAYING, USING = range(3)
UNIT, MOST_UNITS = 10, 127
"""An adjustment is stored as a byte, in units of this many points."""
MOST_CARDS = 640
"""Cards past this place in the content get no adjustments."""
_A_NUMBER, _A_ROW = 0.75, 0.4
"""A card keeps this share of another's adjustments for each point by which a number differs, and for each row."""


class _Likeness(NamedTuple):
    """What two cards are compared by."""

    numbers: Array
    parts: frozenset[tuple[object, ...]]
    """Its keywords, and what each of its rows does, to whom and when."""


@once_an_entry
def _likeness_of(card: Card) -> _Likeness:
    rows = [(power, row) for power in card.powers for row in power.rows]
    sizes = sum(abs(row.amount or 0) + abs(row.atk or 0) + abs(row.health or 0) for _, row in rows)
    numbers = (
        card.cost,
        card.atk,
        card.health,
        card.defense,
        card.strike_cost,
        sum(own.pay for own in card.powers),
        sizes,
    )
    parts = [(power.when, row.do, row.on, row.player, row.keywords) for power, row in rows]
    return _Likeness(np.array(numbers), frozenset([*parts, *((keyword,) for keyword in card.keywords)]))


@functools.cache
def shipped() -> dict[str, list[int]]:
    """Return the three adjustments of each boxed card, in points."""
    return tomllib.loads(SHIPPED.read_text(encoding="utf-8"))


@once_an_entry
def adjustments_of(card: Card) -> Array:
    """Return a card's three adjustments, in points."""
    own, shares = _likeness_of(card), {}
    for key, boxed in boxed_content().cards.items():
        if boxed.type == card.type and key in shipped():
            other = _likeness_of(boxed)
            shares[key] = _A_NUMBER ** np.abs(own.numbers - other.numbers).sum() * _A_ROW ** len(
                own.parts ^ other.parts
            )
    best = max(shares.values(), default=0.0)
    nearest = [shipped()[key] for key, share in shares.items() if share == best]
    return np.asarray(best * np.mean(nearest or [[0, 0, 0]], axis=0))


def packed(adjustments: Array) -> Array:
    """Return one whole number for each row of three adjustments, with zeros up to MOST_CARDS."""
    units = np.zeros((MOST_CARDS, 4), np.int8)
    units[: len(adjustments), :3] = np.clip(np.rint(adjustments[:MOST_CARDS] / UNIT), -MOST_UNITS, MOST_UNITS)
    return units.view("<i4")[:, 0]


@once_a_content
def adjustments_in(content: Content) -> list[int]:
    """Return the packed adjustments of each card, by its place in the content."""
    boxed = boxed_content().cards
    rows = [
        shipped()[key] if key in shipped() and card == boxed.get(key) else adjustments_of(card)
        for key, card in content.cards.items()
    ]
    return list(packed(np.array(rows).reshape(-1, 3)).tolist())
