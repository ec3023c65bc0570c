"""Draws who wins a competitive game, from which seat, and with which cards."""

from typing import Any

import numpy as np
import pandas as pd

from lichsim.analysis.figures import rates
from lichsim.analysis.figures.forests import cut_note, dots, ends, forest_inches, most_rows, name_rows
from lichsim.analysis.figures.panels import Drawing, Panel
from lichsim.analysis.figures.rates import BARS, heatmap, rate_in_a_square
from lichsim.analysis.figures.style import BLUE, COLOURS, GREY, MARKERS, PALE, VERMILION, label
from lichsim.analysis.sides import ENTRANT
from lichsim.analysis.statistics.claims import FEWEST_GAMES
from lichsim.analysis.tables.answer import Answer
from lichsim.analysis.tables.trajectories import finishes_in_words
from lichsim.analysis.words import percent, points

_MOST_WRITTEN = 16
"""A matrix of more sides than this has no room for numbers."""
_AN_END = 20
_LOOKS: dict[int, dict[str, Any]] = {
    1: {"color": BLUE, "marker": "D"},
    0: {"color": GREY, "marker": "o", "markerfacecolor": "white"},
    -1: {"color": VERMILION, "marker": "s"},
}


def _draws_note(table: pd.DataFrame) -> list[str]:
    return ["Draws are wins for nobody."] if table["draws"].any() else []


def _rate_notes(table: pd.DataFrame) -> list[str]:
    return [BARS, " ".join(["The upright line is an even share of the wins.", *_draws_note(table)])]


def _leaning_dots(panel: Panel, rows: pd.DataFrame, column: str, even: Any, names: dict[int, str]) -> None:
    """Draw each row in the look for being clearly above `even`, clearly below it, or neither. `names` label those."""
    leans = np.where(rows["clear"], np.where(rows[column] > even, 1, -1), 0)
    for lean, name in names.items():
        if (chosen := leans == lean).any():
            panel.legend[name] = dots(panel, rows[chosen], column, np.flatnonzero(chosen), **_LOOKS[lean])


def _win_rate_axis(panel: Panel, even: "pd.Series[float]") -> None:
    """Set up an axis of win rates, and mark each row's even share, which differs with its draws."""
    places = np.arange(len(even))
    panel.axes.vlines(even, places - 0.5, places + 0.5, color=GREY, lw=1, zorder=1)
    # A scale no finer than this keeps a trifle from looking like a gulf.
    panel.axes.update_datalim([(even.mean() - 0.04, 0), (even.mean() + 0.04, 0)])
    panel.axes.set_xlabel("Win rate")
    panel.show_percent("x")


def _against_even(panel: Panel, names: list[str], heading: str) -> None:
    """Draw a panel's win rates against an even share."""
    rows = ends(panel.table)
    _leaning_dots(panel, rows, "win_rate", rows["even_share"], {1: "above even", 0: "may be even", -1: "below even"})
    _win_rate_axis(panel, rows["even_share"])
    name_rows(panel, names, heading, list(map(percent, rows["win_rate"])))


def matchups(answer: Answer) -> Drawing:
    """Draw a heat map of each side's win rate against each other side."""
    table, word = answer.table, answer.dataset.metadata.entrant
    most = int(table.groupby(answer.groups)[ENTRANT].nunique().max())
    is_written = most <= _MOST_WRITTEN

    def draw(panel: Panel) -> None:
        sides = list(dict.fromkeys(panel.table[ENTRANT]))
        values = np.full((len(sides), len(sides)), np.nan)
        texts = [[""] * len(sides) for _ in sides]
        for row in panel.table.to_dict("records"):
            down, across = sides.index(row[ENTRANT]), sides.index(row["opponent"])
            values[down, across] = row["win_rate"] - row["even_share"]
            mark = "*" if row["clear"] else ""
            texts[down][across] = rate_in_a_square(row, mark) if is_written else mark
        heatmap(panel, values, texts, cmap="RdBu", vmin=-0.6, vmax=0.6)
        # An even matchup is nearly white, so one that was not played must not be.
        panel.axes.set_facecolor(PALE)
        names = [label(side, 24) for side in sides]
        is_flat = is_written and max(map(len, names)) <= 11
        slant: dict[str, Any] = {} if is_flat else {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
        panel.axes.set_xticks(range(len(sides)), names, size=9, **slant)
        panel.axes.set_yticks(range(len(sides)), names, size=9)
        is_of_teams = any("+" in side for side in sides)
        panel.axes.set(xlabel="Opponent", ylabel="Team" if is_of_teams else word.capitalize())

    longest = max(len(label(side, 24)) for side in table[ENTRANT])
    across, down = (0.92, 0.46) if is_written else (min(0.24, 16 / most),) * 2
    margin = 0.1 if is_written and longest <= 11 else longest / 19
    inches = (max(5.2, 0.7 + longest / 13 + across * most), 1.1 + margin + down * max(most, 3))
    meaning = "Each square gives the row's win rate against the column, and its 95% interval."
    notes = [
        meaning if is_written else "There is no room for the numbers. `lichsim table` prints them.",
        "* More one-sided than chance would explain.",
        " ".join(["Blue favours the row, and red the column. Grey was not played.", *_draws_note(table)]),
    ]
    return Drawing("Win rate against each opponent", draw, inches, notes, shares_x=False)


def entrants(answer: Answer) -> Drawing:
    """Draw each entrant's win rate."""
    word, rows = answer.dataset.metadata.entrant, most_rows(answer)

    def draw(panel: Panel) -> None:
        _against_even(panel, list(ends(panel.table)[ENTRANT]), word.capitalize())

    inches = forest_inches(list(answer.table[ENTRANT]), max(rows, 3), 0.27, 4.7)
    return Drawing(f"Win rate by {word}", draw, inches, [*_rate_notes(answer.table), *cut_note(rows)], shares_x=False)


def field(answer: Answer) -> Drawing:
    """Draw the first entrant's win rate against the whole field, and against each opponent."""
    table, rows = answer.table, most_rows(answer)

    def draw(panel: Panel) -> None:
        _against_even(panel, list(ends(panel.table)["opponent"]), "Against")

    inches = forest_inches(list(table["opponent"]), max(rows, 3), 0.27, 4.7)
    title = f"Win rate of {label(table[ENTRANT].iloc[0], 24)}"
    return Drawing(title, draw, inches, [*_rate_notes(table), *cut_note(rows)], shares_x=False)


def packs(answer: Answer) -> Drawing:
    """Draw the win rates of the best and the worst of the cards that many decks play."""

    def shown(rows: pd.DataFrame) -> pd.DataFrame:
        common = rows[rows["decks"] >= min(FEWEST_GAMES, rows["decks"].quantile(0.75))].sort_values(
            "win_rate", ascending=False
        )
        return common if len(common) <= 2 * _AN_END else pd.concat([common.head(_AN_END), common.tail(_AN_END)])

    def draw(panel: Panel) -> None:
        rows = shown(panel.table)
        _against_even(Panel(panel.axes, rows, answer, panel.legend), list(rows["name"]), "Card")

    rows = max(len(shown(own)) for _, own in answer.table.groupby(answer.groups))
    notes = [BARS, f"At most the best and the worst {_AN_END} of the cards that many decks play are drawn."]
    inches = forest_inches(list(shown(answer.table)["name"]), max(rows, 4), 0.2, 4.7)
    return Drawing("Win rate of the decks that play each card", draw, inches, notes, shares_x=False)


def seats(answer: Answer) -> Drawing:
    """Draw each seat's win rate."""
    table, notes = answer.table, _rate_notes(answer.table)
    if inside := [name for name in answer.groups if name in ("lineup", "cell")]:
        return _seats_by_lineup(answer, inside, notes)

    def draw(panel: Panel) -> None:
        _against_even(panel, ["1 (first)" if seat == 1 else str(seat) for seat in panel.table["seat"]], "Seat")

    inches = (5.4, 1.15 + 0.27 * max(table["seat"].max(), 3))
    return Drawing("Win rate by place in the order of play", draw, inches, notes, shares_x=False)


def _seats_by_lineup(answer: Answer, inside: list[str], notes: list[str]) -> Drawing:
    """Draw only the first seat's win rate, so that many lineups fit in one panel."""
    firsts, column = answer.table[answer.table["seat"] == 1], inside[0]
    rows = int(firsts.groupby([name for name in answer.groups if name not in inside]).size().max())

    def draw(panel: Panel) -> None:
        ranked = panel.table[panel.table["seat"] == 1].sort_values("win_rate", ascending=False, kind="stable")
        _against_even(Panel(panel.axes, ranked, answer, panel.legend), list(ends(ranked)[column]), column.capitalize())

    inches = forest_inches(list(firsts[column]), max(rows, 4), 0.2, 4.5)
    return Drawing("Win rate of the first seat", draw, inches, [*notes, *cut_note(rows)], inside, shares_x=False)


def cards(answer: Answer) -> Drawing:
    """Draw what each card is worth."""
    table, rows = answer.table, most_rows(answer)
    owners = list(table[ENTRANT].unique())

    def names(rows: pd.DataFrame) -> list[str]:
        copies = rows["copies"].astype(str) + " " + rows["name"]
        return list(copies + " (" + rows[ENTRANT] + ")" if len(owners) > 1 else copies)

    def draw(panel: Panel) -> None:
        shown = ends(panel.table)
        _leaning_dots(panel, shown, "worth", 0, {1: "beats a blank", 0: "undecided", -1: "worse than a blank"})
        name_rows(panel, names(shown), "Copies and card", list(map(points, shown["worth_per_copy"])), "Points a copy")
        panel.axes.axvline(0, color=GREY, linewidth=1, zorder=1)
        panel.axes.set_xlabel("Worth, in points of win rate")
        panel.show_points()

    title = f"What each card is worth to {label(owners[0], 24)}" if len(owners) == 1 else "What each card is worth"
    meaning = "A card's worth is how far the win rate falls when every copy of it is replaced by a blank."
    return Drawing(title, draw, forest_inches(names(table), max(rows, 4), 0.21, 4.6), [meaning, BARS, *cut_note(rows)])


def finishes(answer: Answer) -> Drawing:
    """Draw the shares of wins that are narrow, and that are comebacks: by entrant if there are several."""
    if answer.views is None:
        return rates.finishes(answer)
    kinds = {"narrow": "narrow wins", "comeback": "comebacks"}

    def draw(panel: Panel) -> None:
        for number, (finish, name) in enumerate(kinds.items()):
            rows = panel.table[panel.table["finish"] == finish]
            places = np.arange(len(rows)) + 0.3 * (number - 0.5)
            panel.legend[name] = dots(panel, rows, "share", places, color=COLOURS[number], marker=MARKERS[number])
        name_rows(panel, list(panel.table[ENTRANT].unique()), answer.dataset.metadata.entrant.capitalize())
        panel.axes.update_datalim([(0, 0)])
        panel.axes.set_xlabel("Share of its wins")
        panel.show_percent("x")

    inches = forest_inches(list(answer.table[ENTRANT]), max(answer.table[ENTRANT].nunique(), 3), 0.32, 4.5)
    return Drawing("Narrow wins and comebacks", draw, inches, [finishes_in_words(answer), BARS], [ENTRANT])
