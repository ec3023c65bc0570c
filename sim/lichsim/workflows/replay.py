"""Plays a stored game again, to tell it in words, draw its board or take a position from it."""

from __future__ import annotations

import bisect
import os
from typing import TYPE_CHECKING, Any

from lichsim.analysis.dataset import Dataset
from lichsim.analysis.selection import cells_fitting
from lichsim.constants import Outcome
from lichsim.content.numerals import whole_number
from lichsim.engine.log import MAX_ENTRIES
from lichsim.errors import InputError
from lichsim.execution.results import Results, load
from lichsim.execution.stored_games import StoredGame
from lichsim.text import setting
from lichsim.workflows.positions import Position, positions_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Stored = Results | str | os.PathLike[str]


def replay(
    results: Stored, cell: str | None = None, index: int | None = None, policy: Any = None, *, pick: str | None = None
) -> str:
    """Tell a stored game turn by turn, after checking it against its stored row.

    Args:
        results: What `run` or `load` returned, or a result folder.
        cell: A key from the summary, or enough of its words to single it out, as in `"thrall jaina mythic"`. It can be
            left out if there is only one.
        index: The game's number within its cell. The default is 0.
        policy: The user's own policy, as it was given to `run`, if that was a file or an undecorated function.
        pick: Instead of `index`, the `closest`, `typical` or `fastest-loss` game of all the cells that fit.

    Returns:
        The story of the game, one event a line.

    Raises:
        InputError: No such game is stored, or it was played under another version of the rules.
        RunError: The game now goes differently, as when its policy has changed.
    """
    return Replay(results, cell, index, policy, pick).story()


def board(
    results: Stored,
    cell: str | None = None,
    index: int | None = None,
    policy: Any = None,
    *,
    pick: str | None = None,
    turn: int | None = None,
    out: str | os.PathLike[str] | None = None,
) -> Figure:
    """Draw the board of a stored game.

    Args:
        results: What `run` or `load` returned, or a result folder.
        cell: The game's cell, as for `replay`.
        index: The game's number within its cell, as for `replay`.
        policy: The user's own policy, as for `replay`.
        pick: Another way to choose the game, as for `replay`.
        turn: The turn at whose start the board is drawn. The default is the end of the game.
        out: A .png, .svg or .pdf file to save the figure in.

    Returns:
        A matplotlib figure.

    Raises:
        InputError: As for `replay`, or the game has no board or no such turn.
        RunError: The game now goes differently, as when its policy has changed.
    """
    return Replay(results, cell, index, policy, pick).board(turn, out)


class Replay(StoredGame):
    """A stored game that a user has chosen."""

    def __init__(self, results: Stored, cell: str | None, index: Any, policy: Any, pick: str | None) -> None:
        dataset = (results if isinstance(results, Results) else load(results))._dataset
        index = None if index is None else whole_number(index, "index")
        super().__init__(dataset, *_choose_game(dataset, cell, index, pick), policy)

    def story(self) -> str:
        """Return the game in words."""
        return "\n".join(
            [
                self.heading,
                *self.game.presenter.narrate(self.content, self.cell.scenario, self.log),
                *(["(The log is full, so the rest is not told.)"] if len(self.log) == MAX_ENTRIES else []),
                f"Outcome: {self.ending()}. This matches the stored row.",
            ]
        )

    def _steps_before(self, turn: Any) -> int:
        """Return how many actions come before a turn's first decision. Raises InputError if there is no such turn."""
        turn, turns = whole_number(turn, "turn"), self.stored["turns"]
        if turn not in range(1, turns + 1):
            raise InputError(f"this game has no turn {turn!r}. Choose one from 1 to {turns}.")
        return bisect.bisect_left(range(self.game.engine.max_steps), turn, key=self.turn_after)

    def board(self, turn: Any, out: str | os.PathLike[str] | None) -> Figure:
        """Draw the board as `turn` begins, or at the end, and save it in `out` if that is given."""
        from lichsim.analysis.figures.board import board
        from lichsim.analysis.files import check_figure_file, save_figure

        path = None if out is None else check_figure_file(out)
        self.turn_after(self.game.engine.max_steps if turn is None else self._steps_before(turn))
        if self.game.presenter.picture is None:
            raise InputError(f"{self.game.info.title} has no board to draw. Its replay tells every card.")
        picture = self.game.presenter.picture(self.content, self.cell.scenario, self.simulator.state)
        ending = self.ending()
        title = f"The end: {ending}" if turn is None else f"The start of turn {self.simulator.state.turn} ({ending})"
        figure = board(picture, title, self.heading.replace("\n", ". "))
        if path:
            save_figure(figure, path)
        return figure

    def position(self, turn: Any) -> Position:
        """Return the position in which the first action of a turn is chosen. Raises InputError if there is none."""
        positions, state, steps = positions_of(self.game), self.simulator.state, self._steps_before(turn)
        turn = whole_number(turn, "turn")
        # A paused game counts as capped, so only one that ended by itself has another outcome.
        while self.turn_after(steps) == turn and state.outcome == Outcome.CAPPED and steps < self.game.engine.max_steps:
            if positions.is_writable(state):
                return Position(self.game, self.content, self.cell.scenario, state)
            steps += 1
        raise InputError(f"turn {turn} of this game ends before any action is chosen. Choose another turn.")


def _choose_game(dataset: Dataset, cell: str | None, index: int | None, pick: str | None) -> tuple[int, int]:
    """Return the number of the cell, and the game's index within it."""
    found = cells_fitting(dataset, cell)
    if pick is not None:
        from lichsim.analysis.picks import pick_game

        if index is not None:
            raise InputError(f"{setting('pick')} and {setting('index')} both choose the game. Give one.")
        return pick_game(Dataset(dataset.manifest, dataset.parts, found), pick)
    if len(found) > 1:
        examples = ", ".join(dataset.manifest.cells[number].key for number in found[:3])
        raise InputError(
            f"{len(found)} cells fit{f' {cell!r}' if cell else ''}. Give one with {setting('cell')}, such as: "
            f"{examples}."
        )
    return found[0], index or 0
