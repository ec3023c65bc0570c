"""Whether two skill levels tell the same story."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from lichsim.analysis.words import group_in_words, listed

SKILL_COLUMNS = ["policy", "mistakes"]
_MOST_NAMED = 6


def skill_in_words(row: Mapping[Any, Any]) -> str:
    return group_in_words({name: row[name] for name in SKILL_COLUMNS if name in row})


def disagreement(table: pd.DataFrame, by: Sequence[str]) -> "pd.Series[bool]":
    """For each row, whether some two skills give its values of `by` other verdicts, with intervals that do not meet."""
    flags = pd.Series(False, table.index)
    for _, rows in table.groupby(list(by), sort=False):
        flags[rows.index] = any(
            one["verdict"] != other["verdict"] and one["ci_low"] > other["ci_high"]
            for one, other in itertools.permutations(rows[["verdict", "ci_low", "ci_high"]].to_dict("records"), 2)
        )
    return flags


def disagreement_in_words(subjects: Sequence[str]) -> list[str]:
    names = list(dict.fromkeys(subjects))
    named = [*names[:_MOST_NAMED], *[f"{len(names) - _MOST_NAMED} more"] * (len(names) > _MOST_NAMED)]
    return [f"The skill levels disagree on {listed(named)}. There the answer depends on who plays."] * bool(names)
