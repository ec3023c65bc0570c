"""Prints what a run ends with: the answer in a few sentences and one small table, or as data, every row."""

import shlex

import pandas as pd

from lichsim.analysis.open_seats import RANK_COLUMNS, OpenSeats
from lichsim.analysis.overview import lead_kind, overview
from lichsim.analysis.players import played_by
from lichsim.analysis.words import ASSUMED_MARK, noticed
from lichsim.api.queries import sides_in
from lichsim.cli.output import Format, note, print_sentences, print_table
from lichsim.execution.results import Results
from lichsim.experiment.experiment import Experiment


def print_run_ending(results: Results, experiment: Experiment, output_format: Format) -> None:
    """Print a run's answer on stdout, and then the commands that say more."""
    dataset, folder = results._dataset, shlex.quote(str(results.folder))
    summary = results.summary()  # This logs what a reader of any of the rows must know.
    note(f"Results are in {results.folder}")
    next_steps, kind = [], lead_kind(results._questions)
    if output_format is Format.TABLE:
        sentences, table, is_whole = overview(results._questions)
        print_sentences([*sentences, ""])
        print_table(noticed(table, dataset.metadata.notice), output_format)
        next_steps += [f"{ASSUMED_MARK} Rests on assumed values."] * _is_marked_in_text_only(sentences, table)
        if kind:
            next_steps.append(f"For this table in full: lichsim table {folder} {kind.name}")
        elif not is_whole:
            next_steps.append(f"For all {len(summary):,} cells: lichsim summary {folder}")
    else:
        is_whole = True
        print_table(_with_ranks(results, summary), output_format)
        if kind:
            note("\n".join(overview(results._questions).sentences))
        else:
            note(played_by(dataset.cells["policy"], dataset.manifest.skills))
    if dataset.is_competitive and is_whole:
        word, scenarios = dataset.metadata.entrant, experiment.scenarios()
        team = "'s team" * any(len(set(sides_in(experiment.game, own))) < len(own.lineup) for own in scenarios)
        note(f"A row gives the wins of its first {word}{team}. For all of them: lichsim table {folder} {word}s")
    if results._questions.dataset is not dataset and dataset.is_competitive:
        note(f"See what each card is worth with: lichsim table {folder} cards")
    if results._questions.dataset.varies("variant"):
        note(f"Compare the variants with: lichsim compare {folder} --by variant")
    next_steps.append(f"For the full report: lichsim report {folder}")
    if output_format is Format.TABLE:
        print_sentences(["", *next_steps])
    else:
        note("\n".join(next_steps))


def _is_marked_in_text_only(sentences: list[str], table: pd.DataFrame) -> bool:
    """Return whether the mark for assumed values needs explaining here, since `print_table` will not explain it."""
    return "assumed" not in table and any(ASSUMED_MARK in text for text in [*sentences, *table.get("add", [])])


def _with_ranks(results: Results, summary: pd.DataFrame) -> pd.DataFrame:
    """If the run left seats open, return its rows with their ranks at each difficulty, best first."""
    if not OpenSeats.of(results._dataset):
        return summary
    ranks = results.table("lineups", results._dataset.axes)
    keys = [name for name in ranks if name in results._dataset.manifest.cell_columns]
    ranked = ranks[[*keys, *RANK_COLUMNS]].merge(summary, on=keys)[[*summary.columns, *RANK_COLUMNS]]
    return noticed(ranked, results._dataset.metadata.notice)
