"""What the contract suite needs to know of Pandemic Legacy. `lichsim.testing.profile` describes each name."""

from tests.games.pandemic import profile as plain
from tests.games.pandemic.profile import BUDGET_IN_PYTHON, first_luck, hide_otherwise, pieces

__all__ = ["BUDGET_IN_PYTHON", "SCENARIOS", "first_luck", "hide_otherwise", "options_that_use", "pieces"]
SCENARIOS = [
    {"heroes": "medic,scientist,researcher"},
    {"heroes": "dispatcher,generalist", "seating": "fixed"},
]


def options_that_use(path):
    # Stars count only once a month lists several objectives, and five epidemics never reach the last rate.
    # The worst scars and Civilians are seldom met. test_campaign.py and test_characters.py cover them.
    if path[0] in ("months", "scars", "civilian") or path == ("numbers", "infection_rates", 6):
        return None
    if path[0] == "events":
        # A weak team, whose funding reaches every event.
        return {"heroes": ["generalist", "medic"]}
    return plain.options_that_use(path)
