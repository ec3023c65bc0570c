"""Plays a stored game again, to tell it in words, draw its board or take a position from it."""

from __future__ import annotations

import bisect
import logging
import os
from typing import TYPE_CHECKING, Any

from lichsim.analysis.dataset import Dataset
from lichsim.analysis.players import played_by
from lichsim.analysis.results import Results, load
from lichsim.analysis.selection import cells_fitting
from lichsim.api.diagnostics import Severity
from lichsim.api.policies import Policy
from lichsim.api.queries import notice_on
from lichsim.api.registry import find_game
from lichsim.api.scenarios import Scenario
from lichsim.constants import Outcome
from lichsim.content.numerals import whole_number
from lichsim.content.validation import validate
from lichsim.engine.log import MAX_ENTRIES
from lichsim.errors import InputError, RunError
from lichsim.experiment.cells import Cell, table_of
from lichsim.experiment.manifests import fingerprint_in
from lichsim.experiment.policy_resolver import PolicyResolver, stored_policy
from lichsim.store.manifest import CellEntry
from lichsim.text import setting
from lichsim.workflows.positions import Position, positions_of

if TYPE_CHECKING:
    from matplotlib.figure import Figure

logger = logging.getLogger("lichsim")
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


class Replay:
    """One stored game, played again and found to match its row."""

    def __init__(self, results: Stored, cell: str | None, index: Any, policy: Any, pick: str | None) -> None:
        dataset = (results if isinstance(results, Results) else load(results))._dataset
        self.manifest = manifest = dataset.manifest
        index = None if index is None else whole_number(index, "index")
        number, self.index = _choose_game(dataset, cell, index, pick)
        self.stored = dataset.row(number, self.index)
        self.game = game = find_game(manifest.game)
        if game.info.rules_version != manifest.rules_version:
            raise InputError(
                f"these games were played under rules version {manifest.rules_version}, and this lichsim has "
                f"{game.info.rules_version}. Replay them with lichsim {manifest.lichsim_version}; summaries still work."
            )
        entry = manifest.cells[number]
        self.content = validate(game.content_model, manifest.content_of(entry.variant))
        # The compiled rules check no bounds, so they must never get content that the game would refuse.
        for error in game.diagnostics(self.content, Severity.ERROR):
            raise InputError(f"these games cannot be replayed, since their content is now refused: {error}")
        given = {item.name: item for item in PolicyResolver(game).every(policy or [])}
        policies = {name: given.get(name) or stored_policy(name, game, manifest.skills) for name in entry.policies}
        self.cell = Cell(
            _scenario_of(entry),
            tuple(policies[name] for name in entry.policies),
            entry.mistakes,
            entry.variant,
            entry.luck,
        )
        self.seed = self.cell.seed_in(manifest.seed)
        self.simulator = self.cell.simulator(game, self.content)
        rows, self.log = self.simulator.record(self.seed, self.index)
        (fresh,) = table_of(game, self.content, self.cell, self.index, rows).to_pylist()
        self._check(fresh, policies)
        self.heading = f"{game.info.title}: cell {entry.key}, seed {self.seed}, game {self.index}"
        if manifest.skills.keys() & policies.keys():
            self.heading += f"\n{played_by(policies, manifest.skills)[:-1]}"
        self.heading += "".join(f"\n{notice}" for notice in [notice_on(game, self.content)] if notice)

    def _check(self, fresh: dict[str, Any], policies: dict[str, Policy]) -> None:
        """Raise a RunError if the replayed row differs from the stored one, and warn if only the policy has changed."""
        stored, manifest = self.stored, self.manifest
        scenarios = [(entry.variant, _scenario_of(entry)) for entry in manifest.cells]
        contents = {name: validate(self.game.content_model, manifest.content_of(name)) for name in dict(scenarios)}
        changed = ", ".join(
            name
            for name, policy in policies.items()
            if fingerprint_in(policy, contents, scenarios) != manifest.policy_hashes[name]
        )
        for name in stored:
            if name in fresh and stored[name] != fresh[name]:
                difference = f"{name} was {stored[name]}, and is now {fresh[name]}"
                if changed:
                    raise RunError(
                        f"The policy {changed} has changed since this run, so this game no longer replays: "
                        f"{difference}. The stored results are whole. A new run gives games that replay."
                    )
                raise RunError(
                    f"the replay does not match the stored row: {difference}. The engine or the folder has changed."
                )
        # Another release may identify the same policy by another hash.
        if changed and manifest.engine_hash == self.game.engine.source_hash:
            logger.warning("The policy %s has changed since this run, though this game's row is the same.", changed)

    def _ending(self) -> str:
        """Say how the game ended. A race names its winner, since its `outcome` speaks only for the first entrant."""
        outcome, turn, winner = self.stored["outcome"], f"in turn {self.stored['turns']}", self.stored.get("winner")
        if outcome == "capped":
            return f"capped {turn}, unfinished and neither won nor lost"
        return f"won by {winner} {turn}" if winner else f"{outcome} {turn}"

    def story(self) -> str:
        """Return the game in words."""
        return "\n".join(
            [
                self.heading,
                *self.game.presenter.narrate(self.content, self.cell.scenario, self.log),
                *(["(The log is full, so the rest is not told.)"] if len(self.log) == MAX_ENTRIES else []),
                f"Outcome: {self._ending()}. This matches the stored row.",
            ]
        )

    def _turn_after(self, steps: int) -> int:
        """Play the first `steps` actions of the game, and return the turn that it has then reached."""
        self.simulator.pause(self.seed, self.index, steps)
        return int(self.simulator.state.turn)

    def _steps_before(self, turn: Any) -> int:
        """Return how many actions come before a turn's first decision. Raises InputError if there is no such turn."""
        turn, turns = whole_number(turn, "turn"), self.stored["turns"]
        if turn not in range(1, turns + 1):
            raise InputError(f"this game has no turn {turn!r}. Choose one from 1 to {turns}.")
        return bisect.bisect_left(range(self.game.engine.max_steps), turn, key=self._turn_after)

    def board(self, turn: Any, out: str | os.PathLike[str] | None) -> Figure:
        """Draw the board as `turn` begins, or at the end, and save it in `out` if that is given."""
        from lichsim.analysis.figures.board import board
        from lichsim.analysis.files import check_figure_file, save_figure

        path = None if out is None else check_figure_file(out)
        self._turn_after(self.game.engine.max_steps if turn is None else self._steps_before(turn))
        if self.game.presenter.picture is None:
            raise InputError(f"{self.game.info.title} has no board to draw. Its replay tells every card.")
        picture = self.game.presenter.picture(self.content, self.cell.scenario, self.simulator.state)
        ending = self._ending()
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
        while (
            self._turn_after(steps) == turn and state.outcome == Outcome.CAPPED and steps < self.game.engine.max_steps
        ):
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


def _scenario_of(entry: CellEntry) -> Scenario:
    return Scenario(tuple(entry.lineup), entry.players, entry.axes, entry.settings)
