"""Prints advice on a position."""

from collections.abc import Sequence

from lichsim.analysis.words import interval_in_words, percent
from lichsim.cli.output import Format, note, print_columns, print_listing
from lichsim.text import counted, without_controls
from lichsim.workflows.advice.answer import Advice
from lichsim.workflows.advice.plans import Step

_MOST_STEPS = 2


def _shortened(steps: Sequence[Step]) -> str:
    return "; ".join([*(step.words for step in steps[:_MOST_STEPS]), *["..."] * (len(steps) > _MOST_STEPS)])


def print_advice(advice: Advice, output_format: Format, most_moves: int | None = None) -> None:
    """Print the plan and the threats, and then the moves. As data, the rows go to stdout and the words to stderr."""
    rows = advice.rows()
    if output_format is not Format.TABLE:
        note("\n".join(advice.sentences()))
        print_listing(rows, output_format)
        return
    print(*map(without_controls, advice.sentences()), "", sep="\n")
    shown = rows[:most_moves]
    columns = {
        "": ["=" * (row["as_good_as_best"] and rank > 0) for rank, row in enumerate(shown)],
        "first move": [row["action"] for row in shown],
        "win rate": [percent(row["win_rate"]) for row in shown],
        "95% interval": [interval_in_words(row["ci_low"], row["ci_high"], percent) for row in shown],
        **(
            {"then": [_shortened(advice.plans.get(move.place, [])[1:]) for move in advice.ranking.moves[:most_moves]]}
            if advice.plans
            else {}
        ),
    }
    print_columns(columns, {"win rate"})
    if len(shown) < len(rows):
        print(f"... and {counted(len(rows) - len(shown), 'more move')}.")
