"""Finds where two skill levels give different answers. A skill level is a policy with a rate of mistakes."""

import itertools
from collections.abc import Mapping, Sequence
from statistics import NormalDist
from typing import Any

import pandas as pd

from lichsim.analysis.players import who
from lichsim.analysis.statistics.claims import Reason, holm
from lichsim.analysis.statistics.intervals import Z
from lichsim.text import listed, some_of

SKILL_COLUMNS = ["policy", "mistakes"]
_MOST_NAMED = 6


def skill_in_words(row: Mapping[Any, Any]) -> str:
    """Write a row's skill level, such as "the expert bot with 10% mistakes"."""
    return who(row["policy"], row["mistakes"])


def skill_on_level(row: Mapping[Any, Any], axes: Sequence[str]) -> str:
    """Say who played where, as in "the expert bot on mythic"."""
    return " on ".join([skill_in_words(row), *(str(row[axis]) for axis in axes)])


def _p_of_gap(one: Mapping[Any, Any], other: Mapping[Any, Any]) -> float:
    """Return the p-value of the gap between two intervals' middles, as if their games were unrelated."""
    gap = (one["ci_low"] + one["ci_high"] - other["ci_low"] - other["ci_high"]) / 2
    error = sum((row["ci_high"] - row["ci_low"]) ** 2 for row in (one, other)) ** 0.5 / (2 * Z)
    return 2 * NormalDist().cdf(-abs(gap) / max(error, 1e-15))


def _has_a_say(table: pd.DataFrame) -> "pd.Series[bool]":
    return table["reason"].isin(["", Reason.CHANCE])


def disagreement(table: pd.DataFrame, by: Sequence[str]) -> "pd.Series[bool]":
    """Mark the rows of each subject to which two skills give different verdicts, with clearly different effects.

    `by` names the columns that make a subject. A skill that could give no verdict at all disagrees with nobody.
    """
    pairs = [
        (rows.index, one["verdict"] != other["verdict"], _p_of_gap(one, other))
        for _, rows in table[_has_a_say(table)].groupby(list(by), sort=False)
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


def across_skills_in_words(table: pd.DataFrame, column: str) -> list[str]:
    """Say whether a study's answer holds for all its skill levels, if several had a say. `column` names the rows."""
    skills = table.loc[_has_a_say(table), SKILL_COLUMNS].drop_duplicates().to_dict("records")
    if table["disagree"].any() or len(skills) < 2:
        return disagreement_in_words(list(table.loc[table["disagree"], column]))
    return [
        "As far as these games can tell, the answer holds across skill levels: "
        f"{listed(list(map(skill_in_words, skills)))} never clearly disagree."
    ]
