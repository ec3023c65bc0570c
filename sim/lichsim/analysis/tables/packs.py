"""Tabulates how the decks that play each card do, in a run whose decks were built from packs.

What limits that is the number of decks, and not of games. So each deck counts as one sample.
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from lichsim.analysis.caveats.notes import Caveats
from lichsim.analysis.dataset import plain
from lichsim.analysis.statistics.claims import FEWEST_GAMES, Reason, clear_columns
from lichsim.analysis.statistics.estimates import Estimate
from lichsim.analysis.tables.standings import Winners
from lichsim.constants import Outcome


def opened_card_rates(winners: Winners, by: Sequence[str], caveats: Caveats) -> pd.DataFrame:
    """Return a row for each card, from the highest win rate to the lowest. Cards in too few decks come last."""
    dataset, measured = winners.dataset, []
    caveats.add(
        "A simple builder made the decks, so a card that it passes over has no row, and one that needs a plan may be "
        f"better than it looks. A card in fewer than {FEWEST_GAMES} decks gets no verdict."
    )
    for key, cells in dataset.groups(by):
        counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(3, int))
        for cell in cells.index:
            own = dataset.outcome_counts[cell]
            for entrant, win in zip(dataset.manifest.cells[cell].lineup, (Outcome.WIN, Outcome.LOSS), strict=True):
                counts[entrant] += [own[win], own.sum(), own[Outcome.CAPPED]]
        rates = {deck: wins / (games - capped) for deck, (wins, games, capped) in counts.items() if games > capped}
        even, usual_variance, found = np.mean([*rates.values()] or [0.5]), np.var([*rates.values()] or [0]), []
        for card, about in dataset.metadata.opened.items():
            if decks := [deck for deck in about.entrants if deck in rates]:
                values = np.array([rates[deck] for deck in decks])
                # A few decks can agree by chance, so the spread of all decks counts as that of a few more.
                variance = (values.var() * len(decks) + 4 * usual_variance) / (len(decks) + 3)
                lead, error = values.mean() - even, (variance / len(decks)) ** 0.5
                estimate = Estimate(lead, lead, lead, error, error, len(decks), len(decks) + 3)
                low, high = np.clip(even + np.array(estimate.interval()), 0, 1)
                _, games, capped = np.sum([counts[deck] for deck in decks], axis=0)
                row = {**key, "card": card, **about.model_dump(exclude={"entrants"}), "decks": len(decks)}
                row |= {"games": games, "capped": capped, "win_rate": values.mean(), "ci_low": low, "ci_high": high}
                found.append((row | {"even_share": even}, estimate))
        measured += sorted(found, key=lambda own: (own[1].games < FEWEST_GAMES, -own[1].value))
    table = plain([row for row, _ in measured]).assign(**clear_columns([estimate for _, estimate in measured]))
    return table.replace({"reason": {Reason.FEW_GAMES.value: "too few decks"}})
