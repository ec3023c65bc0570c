"""Plays a trial in rounds, and stops each skill level as soon as its verdicts are clear."""

import math
from collections.abc import Sequence

from lichsim.analysis.dataset import Dataset
from lichsim.analysis.statistics.claims import MARGIN, RISK, Evidence, Reason, is_within_range, p_above, p_below
from lichsim.api.policies import find_policy
from lichsim.constants import TOP_SKILL
from lichsim.experiment.experiment import Experiment
from lichsim.workflows.balancing.trial import PlayedBy, Trial

LEAD_GAMES, OTHER_GAMES = 8000, 4000
"""A full measurement: the games on each side of a comparison, for the skill level that leads and for any other."""
SLOW_LEAD_GAMES, SLOW_OTHER_GAMES = 2000, 600
"""The same for any policy but the usual skill levels below the top one, since it may take ten times as long."""
_ROUNDS = 3
"""A full measurement is reached in this many rounds, each of which doubles the games."""
_MOST_FULL_MEASUREMENTS = 4
"""Near an end of the range, the leading skill level plays on to this many full measurements, if need be.

Those three looks need no stricter test. A verdict needs to allow for one skill level's rivals, and allows for all rows.
"""
_FEWEST_A_CELL = 5
_STRICTNESS = 10
"""A verdict ends the games early only if it would stand at a tenth of the usual risk.

So looking three times is hardly more likely to give a false verdict than looking once (Haybittle, 1971).
"""


def full_games_a_cell(experiment: Experiment, trial: Trial, setting: PlayedBy) -> int:
    """Return the games that each cell of a setting gets in a full measurement."""
    if experiment.settings.games:
        return experiment.settings.games
    info, leads = experiment.game.info, setting.skill == trial.lead.skill
    is_usual = setting.skill.policy in (info.default_policy, info.weaker_policy)
    if is_usual and find_policy(setting.skill.policy, experiment.game).skill != TOP_SKILL:
        games = LEAD_GAMES if leads else OTHER_GAMES
    else:
        games = SLOW_LEAD_GAMES if leads else SLOW_OTHER_GAMES
    return max(math.ceil(games / info.games_a_row / trial.teams_per_rival), _FEWEST_A_CELL << (_ROUNDS - 1))


def _is_settled(gaps: Sequence[Evidence], family_size: int) -> bool:
    """Return whether these gaps give a verdict, or show that more of the same games would give none."""
    differences = [evidence.difference for evidence in gaps]
    return (
        any(all(p(one) * family_size <= RISK for one in differences) for p in (p_above, p_below))
        or is_within_range(gaps, family_size)
        or any(one.most - one.least > MARGIN for one in differences)
        or {evidence.extreme for evidence in gaps} in ({Reason.CEILING}, {Reason.FLOOR})
    )


class UntilClear:
    """The `Rounds` of a trial. A round is decided by the games before it alone, so a stopped study can go on."""

    def __init__(self, experiment: Experiment, trial: Trial) -> None:
        self._trial = trial
        self._full = {setting: full_games_a_cell(experiment, trial, setting) for setting in trial.cells}

    def _numbers(self, setting: PlayedBy) -> list[int]:
        return [cell for by_team in self._trial.cells[setting].values() for cell in by_team.values()]

    def _by_cell(self, games: dict[PlayedBy, int]) -> list[int]:
        by_number = {cell: count for setting, count in games.items() for cell in self._numbers(setting)}
        return [by_number[cell] for cell in range(len(by_number))]

    def first(self) -> list[int]:
        """Return the games of each cell in the first round."""
        return self._by_cell({setting: math.ceil(full / 2 ** (_ROUNDS - 1)) for setting, full in self._full.items()})

    def after(self, dataset: Dataset) -> list[int]:
        """Return the games that each cell should have, given those so far."""
        games = {setting: dataset.manifest.games_by_cell[self._numbers(setting)[0]] for setting in self._full}
        for setting, full in self._full.items():
            had, most = games[setting], full * (_MOST_FULL_MEASUREMENTS if setting == self._trial.lead else 1)
            if had < most and not self._is_over(dataset, setting, _STRICTNESS if had < full else 1):
                games[setting] = min(2 * had, full if had < full else most)
        return self._by_cell(games)

    def _is_over(self, dataset: Dataset, setting: PlayedBy, strictness: int) -> bool:
        trial, dataset = self._trial, dataset.measuring(self._trial.metric)
        family_size = strictness * len(trial.cells) * len(trial.designs) * len(trial.rivals)
        for design in trial.designs:
            rivals = (trial.wins(dataset, setting, trial.rival_of(design, key)) for key in trial.range_setters)
            own = trial.wins(dataset, setting, design)
            if not _is_settled([trial.gap(own, wins) for wins in rivals], family_size):
                return False
        return True
