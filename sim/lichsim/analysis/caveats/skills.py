"""Finds where two skill levels give different answers. A skill level is a policy with a rate of mistakes."""

import itertools
from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import Any

import pandas as pd

from lichsim.analysis.statistics.claims import Reason, holm
from lichsim.analysis.statistics.intervals import Z
from lichsim.analysis.words import group_in_words
from lichsim.text import some_of

SKILL_COLUMNS = ["policy", "mistakes"]
_MOST_NAMED = 6


def skill_in_words(row: Mapping[Any, Any]) -> str:
    """Write a row's skill level, such as "expert, 10% mistakes"."""
    return group_in_words({name: row[name] for name in SKILL_COLUMNS if name in row})


def skill_on_level(row: Mapping[Any, Any], axes: Sequence[str]) -> str:
    """Say who played where, as in "expert on mythic"."""
    return " on ".join([skill_in_words(row), *(str(row[axis]) for axis in axes)])


def _p_of_gap(one: Mapping[Any, Any], other: Mapping[Any, Any]) -> float:
    """Return the p-value of the gap between two intervals' middles, as if their games were unrelated."""
    gap = (one["ci_low"] + one["ci_high"] - other["ci_low"] - other["ci_high"]) / 2
    error = sum((row["ci_high"] - row["ci_low"]) ** 2 for row in (one, other)) ** 0.5 / (2 * Z)
    return 2 * NormalDist().cdf(-abs(gap) / max(error, 1e-15))


def disagreement(table: pd.DataFrame, by: Sequence[str]) -> "pd.Series[bool]":
    """Mark the rows of each subject to which two skills give different verdicts, with clearly different effects.

    `by` names the columns that make a subject. A skill that could give no verdict at all disagrees with nobody.
    """
    has_a_say = table["reason"].isin(["", Reason.CHANCE])
    pairs = [
        (rows.index, one["verdict"] != other["verdict"], _p_of_gap(one, other))
        for _, rows in table[has_a_say].groupby(list(by), sort=False)
        for one, other in itertools.combinations(rows[["verdict", "ci_low", "ci_high"]].to_dict("records"), 2)
    ]
    flags = pd.Series(False, table.index)
    for (index, is_unlike, _), is_clear in zip(pairs, holm([pair[2] for pair in pairs]), strict=True):
        flags[index] |= bool(is_unlike and is_clear)
    return flags


def disagreement_in_words(subjects: Sequence[str]) -> list[str]:
    """Return a warning that the skill levels disagree on these subjects, or nothing if there are none."""
    if not subjects:
        return []
    named = some_of(list(dict.fromkeys(subjects)), _MOST_NAMED)
    return [f"The skill levels disagree on {named}, so the answer there depends on who plays."]
