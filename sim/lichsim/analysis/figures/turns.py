"""Draws how games go, turn by turn, and how they end."""

import numpy as np
from matplotlib import colormaps
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from lichsim.analysis.figures.panels import Drawing, Panel
from lichsim.analysis.figures.rates import levels_of
from lichsim.analysis.figures.style import BLUE, COLOURS, GREY, INK, VERMILION, label
from lichsim.analysis.tables.answer import Answer
from lichsim.analysis.words import value_in_words, whole_percent

_STILL_PLAYING = 0.002
"""The axis of turns ends when a smaller share of the games than this is still going."""
_FEW_PLAYING = 0.03
"""The same for averages, which hardly move after that."""
_HATCHES = ("", "//", "..", "\\\\", "xx", "--")


def _turn_axis(panel: Panel) -> int:
    """Set up an axis of turns that is the same in all of an answer's panels, and return its last turn."""
    table = panel.answer.table
    last = max(2, 1 + int(table["turn"].where(table["playing"] > _STILL_PLAYING, 0).max()))
    panel.axes.set(xlim=(0.5, last + 0.5), xlabel="Turn")
    panel.axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
    panel.axes.grid(axis="y")
    return last


def _through(last: int, values: object) -> np.ndarray:
    """Pad a curve to run from turn 0 to one past the last, so that its steps fill the axis."""
    known = np.asarray(values)[:last]
    return np.pad(known, (1, last + 1 - len(known)), mode="edge")


def tension(answer: Answer) -> Drawing:
    """Draw the tension after each turn, in won games, lost games and all games."""
    track = answer.dataset.metadata.tension
    # Values are whole, so curves are drawn slightly apart to keep one from hiding another.
    looks = {"loss": ("lost", VERMILION, "--", 1), "win": ("won", BLUE, "-", -1), "all": ("all games", INK, ":", 0)}
    apart = 0.008 * (track.high - track.low) * track.toward_defeat

    def draw(panel: Panel) -> None:
        axes, last, counts = panel.axes, _turn_axis(panel), []
        turns = np.arange(last + 2)
        for outcome, (name, colour, dashes, side) in looks.items():
            rows = panel.table[panel.table["outcome"] == outcome]
            if rows.empty:
                continue
            curve = {key: _through(last, rows[key]) + side * apart for key in ("p10", "p25", "median", "p75", "p90")}
            (panel.legend[name],) = axes.step(turns, curve["median"], dashes, where="mid", color=colour, lw=1.8)
            if side:
                counts.append(f"{rows['games'].iloc[0]:,} {name}")
                for low, high, alpha in (("p10", "p90", 0.1), ("p25", "p75", 0.2)):
                    axes.fill_between(turns, curve[low], curve[high], step="mid", color=colour, alpha=alpha, lw=0)
        axes.text(0.02, 0.98, "\n".join(counts), transform=axes.transAxes, va="top", size=8.5, color=GREY)
        axes.set(
            ylim=(track.low - 3 * abs(apart), track.high + 4 * abs(apart)),
            ylabel=f"{track.name.capitalize()} at the turn's end",
        )
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))

    notes = [
        "Each line is the typical (median) game, and its bands hold the middle 50% and 80% of games.",
        "A finished game keeps its last value.",
    ]
    return Drawing(f"{track.name.capitalize()} by turn", draw, (4.6, 3.3), notes)


def tension_at_a_glance(answer: Answer) -> Drawing:
    """Draw the average tension after each turn, with one line for each difficulty, named at its end."""
    track, levels = answer.dataset.metadata.tension, levels_of(answer, answer.subject)

    def draw(panel: Panel) -> None:
        axes, table = panel.axes, panel.table[panel.table["outcome"] == "all"]
        last, ends = max(2, 1 + int(table["turn"].where(table["playing"] > _FEW_PLAYING, 0).max())), []
        for level, rows in table.groupby(answer.subject, sort=False):
            colour = colormaps["plasma"](0.7 * (len(levels) - 1 - levels.index(level)) / max(1, len(levels) - 1))
            curve = _through(last, rows["mean"])[1:-1]
            axes.plot(range(1, last + 1), curve, color=colour, lw=2.6)
            cells = answer.cells_behind(rows)
            won = whole_percent(answer.dataset.rate_bounds(cells)[0])
            ends.append((curve[-1], f"{label(value_in_words(answer.subject, level), 20)}: {won} won", colour))
        span, height = track.high - track.low, -np.inf
        for value, name, colour in sorted(ends):
            height = max(value, height + 0.07 * span)  # Names are nudged apart where lines end together.
            axes.annotate(
                name, (last, height), (6, 0), textcoords="offset points", va="center", c=colour, weight="bold"
            )
        limit = track.high if track.toward_defeat > 0 else track.low
        if answer.dataset.metadata.campaign is None:
            axes.axhline(limit, color=GREY, linestyle="--", lw=1)
            axes.annotate("defeat", (1, limit), (2, 3), textcoords="offset points", color=GREY)
            axes.set_ylim(track.low, track.high + 0.08 * span)
        axes.set(xlim=(1, last), xlabel="Turn", ylabel=f"Average {track.name}")
        axes.xaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))
        axes.yaxis.set_major_locator(MaxNLocator(integer=True))
        axes.grid(axis="y")

    notes = ["Each line is the average of all games. A finished game keeps its last value."]
    return Drawing(f"Average {track.name}, turn by turn", draw, (7.6, 3.8), notes, [answer.subject])


def both_sides(answer: Answer) -> Drawing:
    """Draw an entrant's tension after each turn, and its opponent's."""
    metadata = answer.dataset.metadata
    track, is_one_panel = metadata.tension, answer.table.groupby(answer.groups).ngroups == 1

    def draw(panel: Panel) -> None:
        axes, last, table = panel.axes, _turn_axis(panel), panel.table[panel.table["outcome"] == "all"]
        turns, lines = np.arange(1, last + 1), {}
        sides = table.groupby("whose", sort=False)
        for (whose, rows), (colour, dashes) in zip(sides, ((BLUE, "-"), (VERMILION, "--")), strict=True):
            curve = {key: _through(last, rows[key])[turns] for key in ("p25", "mean", "p75")}
            (lines[label(whose, 24)],) = axes.plot(turns, curve["mean"], dashes, color=colour, lw=1.8)
            axes.fill_between(turns, curve["p25"], curve["p75"], color=colour, alpha=0.14, lw=0)
        if is_one_panel:
            panel.legend.update(lines)
        else:
            axes.legend(list(lines.values()), list(lines), loc="upper right" if track.toward_defeat < 0 else "best")
        room = 0.02 * (track.high - track.low)
        axes.set(ylim=(track.low - room, track.high + room), ylabel=f"{track.name.capitalize()} at the turn's end")
        axes.yaxis.set_major_locator(MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]))

    notes = [
        "Each line is the average, and its band holds the middle 50% of games.",
        "A finished game keeps its last values.",
    ]
    return Drawing(f"{track.name.capitalize()} by turn", draw, (5.6, 3.6) if is_one_panel else (4.6, 3.1), notes)


def endings(answer: Answer) -> Drawing:
    """Draw the shares of games that have been won and lost by each turn."""
    looks = {"won": (BLUE, "-"), "lost": (VERMILION, "--"), "drawn": (GREY, "-."), "capped": (INK, ":")}

    def draw(panel: Panel) -> None:
        last = _turn_axis(panel)
        for name, (colour, dashes) in looks.items():
            shares = panel.table[f"share_{name}"]
            if name in ("won", "lost") or shares.any():
                curve = _through(last, shares)
                (panel.legend[name],) = panel.axes.step(
                    range(last + 2), curve, dashes, where="mid", color=colour, lw=1.8
                )
        panel.axes.set(ylim=(-0.02, 1.02), ylabel="Games ended by then")
        panel.show_percent("y")

    return Drawing(
        "When games end", draw, (4.6, 3.1), ["Each line is the share of all games that have ended that way by then."]
    )


def causes(answer: Answer) -> Drawing:
    """Draw the final tension as bars that are split by cause."""
    name, levels = answer.dataset.metadata.tension.name, levels_of(answer, answer.subject)
    seen = set(answer.table.loc[answer.table["mean"] > 0, "cause"])

    def draw(panel: Panel) -> None:
        bars = [
            (f"{label(value_in_words(answer.subject, level), 20)}, {word} ({rows['games'].iloc[0]:,})", rows)
            for outcome, word in (("loss", "lost"), ("win", "won"))
            for level in levels
            if len(rows := panel.table[(panel.table["outcome"] == outcome) & (panel.table[answer.subject] == level)])
        ]
        means = np.array([rows["mean"] for _, rows in bars])
        for number, cause in enumerate(bars[0][1]["cause"]):
            if cause in seen:
                fill, hatch = COLOURS[number % len(COLOURS)], _HATCHES[number % len(_HATCHES)]
                left = means[:, :number].sum(axis=1)
                panel.axes.barh(range(len(bars)), means[:, number], 0.7, left, fc=fill, ec="white", hatch=hatch)
                panel.legend[label(cause)] = Patch(fc=fill, ec="white", hatch=hatch)
        panel.axes.set_yticks(range(len(bars)), [heading for heading, _ in bars], size=8.5)
        panel.axes.set(ylim=(len(bars) - 0.4, -0.6), xlim=(0, answer.dataset.metadata.tension.high))
        panel.axes.set(xlabel=f"Mean {name} at the end", ylabel=f"{answer.subject.capitalize()} (games)")
        panel.axes.grid(axis="x")

    notes = [f"Each bar is the average {name} at the end of a lost or a won game, split by its cause."]
    return Drawing(f"Where {name} comes from", draw, (5.4, 1.7 + 0.45 * len(levels)), notes, [answer.subject])
