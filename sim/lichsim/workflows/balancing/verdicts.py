"""Turns the games of a trial into its table, and into a verdict on each design."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import pandas as pd

from lichsim.analysis.caveats.abilities import Side, Usage, usage_of
from lichsim.analysis.caveats.notes import WHY_NO_VERDICT, capped_notes_on
from lichsim.analysis.caveats.skills import disagreement, disagreement_in_words
from lichsim.analysis.dataset import Dataset
from lichsim.analysis.statistics.claims import MARGIN, Reason, is_within_range, lopsided
from lichsim.analysis.tables.differences import Comparison, judged, notes_on
from lichsim.analysis.words import interval_in_words
from lichsim.text import listed, setting
from lichsim.workflows.balancing.trial import Contender, PlayedBy, Trial
from lichsim.workflows.studies.pairs import paired

CHANGED = " (changed)"
BALANCED = "balanced"


class Verdict(NamedTuple):
    """What one setting's games say of one design."""

    word: str | None
    """Such as "too strong" or "balanced". It is None if the games support no verdict."""
    sentences: str


class Judgement(NamedTuple):
    """All that the games of a trial say."""

    table: pd.DataFrame
    verdicts: Mapping[Contender, Mapping[PlayedBy, Verdict]]
    notes: list[str]

    def in_words(self, trial: Trial, key: str) -> Iterator[str]:
        """Yield the leading verdict on a design, whether it holds for other players, and then their own verdicts.

        At the other points of a sweep, the other players' own verdicts are left to the table.
        """
        for design, verdicts in self.verdicts.items():
            if design.key == key:
                first, *others = (verdict.sentences for verdict in verdicts.values())
                yield from (
                    first,
                    *_across_skills(trial.name_of(design), verdicts),
                    *others * (design == Contender(key)),
                )


def judge_designs(dataset: Dataset, trial: Trial) -> Judgement:
    """Compare each design with each rival in each setting. The table has a row for each such comparison."""
    groups = {
        (design, where): _comparisons(dataset, trial, design, where)
        for where, design in itertools.product(trial.cells, trial.designs)
    }
    comparisons = [row for rows in groups.values() for row in rows]
    words = (trial.kind.better, trial.kind.worse)
    table = judged(comparisons, MARGIN, *words).rename(columns={"baseline_rate": "rival_rate"})
    table["disagree"] = disagreement(table, ["name", "rival", *(dataset.axes if trial.shares_a_level else [])])
    verdicts: dict[Contender, dict[PlayedBy, Verdict]] = {design: {} for design in trial.designs}
    for (design, where), start in zip(groups, itertools.count(0, len(trial.rivals))):
        rows = table.iloc[start : start + len(trial.rivals)]
        rows = rows.assign(direction=rows["verdict"].map(dict(zip(words, (1, -1), strict=True))))
        unused = [usage.name for usage in usages(dataset, trial, design, where).values() if usage.is_unused]
        verdicts[design][where] = _finding(trial, where, rows, comparisons, unused)
    disputed = [f"{row.name} against {row.rival}" for row in table[table["disagree"]].itertuples()]
    notes = [*disagreement_in_words(disputed), *capped_notes_on(dataset), *notes_on(dataset, comparisons, table)]
    return Judgement(table, verdicts, notes)


def usages(dataset: Dataset, trial: Trial, design: Contender, where: PlayedBy) -> dict[tuple[str, ...], Usage]:
    """Return how often each of a design's abilities was used in one setting, by the ability's path."""
    side = Side(dataset, dataset.cells.loc[list(trial.cells[where][design].values())])
    abilities = dataset.metadata_of(side.cells["variant"].iloc[0]).abilities
    own = [ability for ability in abilities if ability.path[:2] == [trial.kind.table, design.key]]
    return {tuple(ability.path): usage_of(ability, side) for ability in own}


def _comparisons(dataset: Dataset, trial: Trial, design: Contender, where: PlayedBy) -> list[Comparison]:
    """Return a design against each rival, from the rival that wins most to the one that wins least."""
    own, pieces = trial.cells[where][design], trial.pieces
    unused = [usage.name for usage in usages(dataset, trial, design, where).values() if usage.is_unused]
    rows = []
    for rival in trial.rivals:
        key: dict[str, Any] = {
            **where.skill._asdict(),
            **dict(zip(dataset.axes, where.level, strict=True)),
            "hero" if trial.kind.is_hero else trial.kind.word: design.key,
            "name": trial.name_of(design),
            "assumed": pieces[design.key].assumed,
            "rival": pieces[rival].name + (CHANGED if rival in trial.changed else ""),
            "rival_assumed": pieces[rival].assumed,
        }
        theirs = trial.cells[where][trial.rival_of(design, rival)]
        rows.append(paired(dataset, key, [own[team] for team in theirs], list(theirs.values())))
    # A design that beats every rival without one of its abilities can only gain from a player who uses it.
    doubted = [] if all(row.evidence.difference.value > 0 for row in rows) else unused
    rows = [row._replace(evidence=row.evidence._replace(unused=doubted)) for row in rows]
    return sorted(rows, key=lambda row: row.evidence.difference.value)


def _ordinal(number: int) -> str:
    return f"{number}{'th' if 10 < number % 100 < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(number % 10, 'th')}"


def who_plays(where: PlayedBy) -> str:
    """Say who played where, as in "the expert bot on mythic"."""
    return " on ".join([str(where.skill), *where.level])


def _finding(
    trial: Trial, where: PlayedBy, rows: pd.DataFrame, comparisons: Sequence[Comparison], unused: Sequence[str]
) -> Verdict:
    """Give one setting's verdict on one design. The index of `rows` gives their places in `comparisons`."""
    name, who = rows["name"].iloc[0], who_plays(where)
    if (rows["reason"] == Reason.FEW_GAMES).any():
        return Verdict(None, f"{name} gets no verdict from {who}, since there are too few games.")
    word, sentence = _verdict(trial, name, rows, comparisons)
    if unused and word != trial.kind.above:
        return Verdict(
            None,
            f"{name} gets no verdict from {who}, since this bot never, or almost never, used {listed(unused)}. "
            f"As played, {place_in_words(trial, _boxed(rows))}.",
        )
    best, worst = 1 + (rows["direction"] == -1).sum(), 1 + (rows["direction"] != 1).sum()
    ranks = _ordinal(best) if best == worst else f"somewhere from {_ordinal(best)} to {_ordinal(worst)}"
    order = f", counting from the {trial.kind.best}"
    return Verdict(word, f"{sentence} Played by {who}, {name} ranks {ranks} of {len(rows) + 1}{order}.")


def _boxed(rows: pd.DataFrame) -> pd.DataFrame:
    """Return the rows of the rivals that make the box's range."""
    is_changed = rows["rival"].str.endswith(CHANGED)
    return rows if is_changed.all() else rows[~is_changed]


def _compared(trial: Trial, row: Mapping[Any, Any], rival: str, even: str = "") -> str:
    """Return the words that follow those of `_wins`, such as "4.2 points (2.0 to 6.4) less than Thrall"."""
    metric = trial.metric
    rival = even + (rival if trial.kind.is_hero and metric.is_win_rate else f"with {rival}")
    if row["ci_low"] <= 0 <= row["ci_high"]:
        interval, alike = (
            interval_in_words(row["ci_low"], row["ci_high"], metric.gap),
            "as often" if metric.is_win_rate else "the same",
        )
        return f"about {alike} as {rival} ({metric.gap(row['difference'])}{metric.unit}, {interval})"
    more, less = ("more", "less") if metric.is_win_rate else metric.verdicts
    return f"{metric.size_of(row)} {more if row['ci_low'] > 0 else less} than {rival}"


def _wins(trial: Trial) -> str:
    if not trial.metric.is_win_rate:
        return f"with it the {trial.metric.noun} is"
    return "it wins" if trial.kind.is_hero else f"with it the {'deck' if trial.is_competitive else 'team'} wins"


def place_in_words(trial: Trial, rows: pd.DataFrame) -> str:
    """Return a clause that places a design against both ends of a range. `rows` go from the best rival to the worst."""
    best, worst = rows.iloc[0].to_dict(), rows.iloc[-1].to_dict()
    kind, others = trial.kind, "boxed" if trial.has_whole_box else "other"
    above = _compared(trial, best, f"the {kind.best} {others} {kind.word}, {best['rival']}")
    below = _compared(trial, worst, f"the {kind.worst}, {worst['rival']}")
    return f"{_wins(trial)} {above}, and {below}"


def _verdict(trial: Trial, name: str, rows: pd.DataFrame, comparisons: Sequence[Comparison]) -> Verdict:
    """Say whether a design is within the range of the rivals, whose `rows` go from the best to the worst."""
    kind, boxed = trial.kind, _boxed(rows)
    for word, direction, end in ((kind.above, 1, 0), (kind.below, -1, -1)):
        if (boxed["direction"] == direction).all():
            row = boxed.iloc[end].to_dict()
            among = "in the box" if trial.has_whole_box else f"of the other {kind.table}"
            even = _compared(trial, row, f"{row['rival']}, the {kind.worst if end else kind.best} {among}", "even ")
            return Verdict(word, f"{name} is {word}: {_wins(trial)} {even}.")
    if trial.metric.is_win_rate and (extreme := lopsided(boxed["rival_rate"].mean())):
        return Verdict(None, f"{name} gets no verdict, since {WHY_NO_VERDICT[extreme]}.")
    if is_within_range([comparisons[place].evidence for place in boxed.index], len(comparisons)):
        return Verdict(BALANCED, f"{name} is balanced: {place_in_words(trial, boxed)}.")
    if (boxed["reason"] == Reason.CAPPED).any():
        return Verdict(None, f"{name} gets no verdict, since {WHY_NO_VERDICT[Reason.CAPPED]}.")
    first = rows.iloc[0]
    more = [setting("policy", first["policy"]), setting("games", 4 * int(first["games"]) // trial.teams_per_rival)]
    return Verdict(
        None,
        f"These games cannot tell whether {name} is within the box's range: {place_in_words(trial, boxed)}. "
        f"To settle it, play more at this skill level alone, as with {listed(more)}.",
    )


def _across_skills(name: str, verdicts: Mapping[PlayedBy, Verdict]) -> Iterator[str]:
    """Yield a sentence on whether the verdict is the same for weaker and stronger play, and at each difficulty."""
    has_several_levels = len({where.skill for where in verdicts}) < len(verdicts)
    by_word: dict[str | None, list[str]] = {}
    for where, verdict in verdicts.items():
        by_word.setdefault(verdict.word, []).append(who_plays(where) if has_several_levels else str(where.skill))
    silent = by_word.pop(None, [])
    if len(verdicts) < 2 or not by_word:
        return
    whose = "; ".join(f"{word} for {listed(own)}" for word, own in by_word.items())
    rest = f" There is no verdict for {listed(silent)}." if silent else ""
    if len(by_word) > 1:
        yield f"The verdict on {name} depends on who plays, or where: {whose}.{rest}"
    elif silent:
        yield f"{name} is {whose}.{rest}"
    else:
        yield f"That holds {'throughout' if has_several_levels else 'across skill levels'}: {name} is {whose}."
