"""Plays a stored game again, and checks it against its row."""

import bisect
import logging
from typing import Any

from lichsim.analysis.dataset import Dataset
from lichsim.analysis.players import played_by
from lichsim.api.diagnostics import Severity
from lichsim.api.picture import Picture
from lichsim.api.policies import Policy
from lichsim.api.queries import notice_on
from lichsim.api.registry import find_game
from lichsim.api.scenarios import Scenario
from lichsim.content.validation import validate
from lichsim.errors import InputError, RunError
from lichsim.experiment.cells import Cell, table_of
from lichsim.experiment.manifests import fingerprint_in
from lichsim.experiment.policy_resolver import PolicyResolver, stored_policy
from lichsim.store.manifest import CellEntry

logger = logging.getLogger("lichsim")
_STEPS_A_LEAP = 16


class StoredGame:
    """The game at `index` in the cell `number`, played again. `policy` is the user's own, if one played it.

    Raises InputError if the game cannot be played again, and RunError if it now goes differently.
    """

    def __init__(self, dataset: Dataset, number: int, index: int, policy: Any = None) -> None:
        self.manifest = manifest = dataset.manifest
        self.index = index
        self.stored = dataset.row(number, index)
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

    def ending(self) -> str:
        """Say how the game ended. A race names its winner, since its `outcome` speaks only for the first entrant."""
        outcome, turn, winner = self.stored["outcome"], f"in turn {self.stored['turns']}", self.stored.get("winner")
        if outcome == "capped":
            return f"capped {turn}, unfinished and neither won nor lost"
        return f"won by {winner} {turn}" if winner else f"{outcome} {turn}"

    def turn_after(self, steps: int) -> int:
        """Play the first `steps` actions of the game, and return the turn that it has then reached."""
        self.simulator.pause(self.seed, self.index, steps)
        return int(self.simulator.state.turn)

    def pictures(self) -> dict[int, Picture]:
        """Return the board at the first decision of each turn, and under the number 0 at the end, if there is one."""
        draw, steps, pictures, most = self.game.presenter.picture, 0, {}, self.game.engine.max_steps
        for turn in range(1, self.stored["turns"] + 1) if draw else ():
            # Each try plays the game from its start, so it pays to look near the last turn first.
            while steps < most and self.turn_after(steps + _STEPS_A_LEAP) < turn:
                steps += _STEPS_A_LEAP
            steps = bisect.bisect_left(range(most), turn, steps, steps + _STEPS_A_LEAP, key=self.turn_after)
            pictures[turn] = self._picture_after(steps)
        return pictures | {0: self._picture_after(most)} if draw else {}

    def _picture_after(self, steps: int) -> Picture:
        assert self.game.presenter.picture
        self.turn_after(steps)
        return self.game.presenter.picture(self.content, self.cell.scenario, self.simulator.state)


def _scenario_of(entry: CellEntry) -> Scenario:
    return Scenario(tuple(entry.lineup), entry.players, entry.axes, entry.settings)
