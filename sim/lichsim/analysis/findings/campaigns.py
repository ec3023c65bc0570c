"""Findings on a campaign: how it goes month by month, and which upgrades are worth taking."""

import pandas as pd

from lichsim.analysis.findings.rows import Row, clearly
from lichsim.analysis.metrics import Metric
from lichsim.analysis.tables.answer import Answer
from lichsim.analysis.tables.campaigns import ANY_GAME
from lichsim.analysis.tables.differences import resolution_in_words
from lichsim.analysis.words import whole_percent
from lichsim.text import listed, some_of

_GAMES = Metric("games", is_share=False)
_MOST_NAMED = 3


def months(answer: Answer, rows: list[Row]) -> str:
    """Say how many months are won, how the first and the last go, and what the campaign leaves behind."""
    first, last, campaign = rows[0], rows[-1], answer.dataset.metadata.campaign
    tracks = [f"{name.replace('_', ' ')} {last[name]:.1f}" for name in campaign.story] if campaign else []
    return (
        f"The team wins {sum(row['share_won'] for row in rows):.1f} of the {len(rows)} months, on average. "
        f"It wins the first game of {first['month']} {whole_percent(first['share_won_at_once'])} of the time, "
        f"and that of {last['month']} {whole_percent(last['share_won_at_once'])}. "
        f"The last game ends with these averages: {listed(tracks)}."
    )


def upgrades(answer: Answer, rows: list[Row]) -> str:
    """Say which upgrades clearly win more games, and which single copy measured highest after which month."""
    better, worse = clearly(rows, "difference")
    if not better and not worse:
        missed = resolution_in_words(pd.DataFrame(rows), len(answer.table), _GAMES)
        return f"No upgrade clearly changes the number of games won. {missed}"
    sentences = [
        f"{row['name']}, taken whenever the team likes, wins {_GAMES.size_of(row)} more games than going without it."
        for row in [row for row in better if row["after"] == ANY_GAME][:_MOST_NAMED]
    ]
    if timed := [row for row in better if row["after"] != ANY_GAME]:
        top = timed[0]
        sentences.append(
            f"For one copy, {top['name']} after {top['after']} measured highest, at {_GAMES.size_of(top)} games."
        )
    if worse:
        names = some_of([f"{row['name']} after {row['after']}" for row in worse], _MOST_NAMED)
        sentences.append(f"The bot's own pick does clearly better than {names}.")
    return " ".join(sentences)
