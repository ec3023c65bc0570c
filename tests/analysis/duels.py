"""Competitive results with known truths, made without playing."""

import itertools

import numpy as np
import pyarrow as pa

from lichsim.api.metadata import Blank, GameMetadata, Tension
from lichsim.store.manifest import CellEntry, VariantEntry
from tests.analysis.planted import planted

FULL_HEALTH, TURNS = 20, 10
CAPPED = "!"
"""Stands in place of a winner for a game that was capped."""
METADATA = GameMetadata(
    title="Duels",
    entrant="deck",
    shares_deals=True,
    tension=Tension(
        column="health", rival_column="rival", name="health", low=0, high=20, toward_defeat=-1, narrow=3, behind=8
    ),
)


def seat_orders(lineup, games, seating="random"):
    turns = [0 if seating == "fixed" else index % len(lineup) for index in range(games)]
    return [[*lineup[turn:], *lineup[:turn]] for turn in turns]


def table(lineup, winners, variant="base", policies=("p",), left=10, **settings):
    """Return a cell and its games. `winners` has a name or None for each game.

    Health falls evenly: to `left` for the winner, and to 0 for the others.
    """
    lineup, winners = list(lineup), list(winners)
    entry = CellEntry(
        key="/".join(["+".join(lineup), *policies, variant]),
        lineup=lineup,
        players=len(lineup),
        axes={},
        settings={"seating": "random"} | settings,
        policies=list(policies),
        mistakes=0,
        variant=variant,
    )
    outcomes = ["draw" if name is None else "win" if lineup[0] in name.split("+") else "loss" for name in winners]
    outcomes = ["capped" if name == CAPPED else outcome for name, outcome in zip(winners, outcomes, strict=True)]
    winners = [None if name == CAPPED else name for name in winners]
    columns = {
        "outcome": pa.array(outcomes),
        "winner": pa.array(winners, pa.string()),
        "seats": ["+".join(order) for order in seat_orders(lineup, len(winners), entry.settings["seating"])],
    }
    for column, survives in (("health", "win"), ("rival", "loss")):
        ends = np.where(np.array(outcomes) == survives, left, 0)
        tracks = np.linspace(FULL_HEALTH, ends, TURNS + 1)[1:].T.round().astype(np.int16)
        columns[column] = pa.ListArray.from_arrays(np.arange(len(ends) + 1, dtype=np.int32) * TURNS, tracks.ravel())
    return entry, pa.table(columns)


def duels(tables, blanks=None, swept=None):
    """Return the `Results` of some cells. `blanks` gives a variant its blank, and `swept` its family and values."""
    variants = {}
    for name in dict.fromkeys(entry.variant for entry, _ in tables):
        metadata, (family, values) = METADATA, (swept or {}).get(name, (name, {}))
        if name in (blanks or {}):
            deck, card, copies = blanks[name]
            blank = Blank(entrant=deck, card=card.lower(), name=card, copies=copies)
            metadata = METADATA.model_copy(update={"blank": blank})
        variants[name] = VariantEntry(family=family, values=values, guide=metadata, content={})
    return planted(tables, metadata=METADATA, variants=variants)


def played(lineup, seat_luck, strengths):
    """Return each game's winner, who has the highest sum of seat luck and strength. `seat_luck` has a row a deal."""
    orders = seat_orders(lineup, seat_luck.size)
    scores = np.repeat(seat_luck, len(lineup), axis=0) + [
        [strengths.get(name, 0) for name in order] for order in orders
    ]
    return [order[seat] for order, seat in zip(orders, scores.argmax(axis=1), strict=True)]


def round_robin(strengths, players=2, deals=100, first_seat=0.0, seed=0):
    """Return a cell for every lineup of these entrants, all on the same deals."""
    luck = np.random.default_rng(seed).gumbel(size=(deals, players)) + first_seat * (np.arange(players) == 0)
    return [table(lineup, played(lineup, luck, strengths)) for lineup in itertools.combinations(strengths, players)]
