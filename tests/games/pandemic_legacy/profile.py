from tests.games.pandemic import profile as plain
from tests.games.pandemic.profile import BUDGET_IN_PYTHON, first_luck, hide_otherwise, pieces

__all__ = ["BUDGET_IN_PYTHON", "TABLES", "first_luck", "hide_otherwise", "pieces", "table_that_uses"]
TABLES = [
    {"heroes": "medic,scientist,researcher"},
    {"heroes": "dispatcher,generalist", "seating": "fixed"},
]


def table_that_uses(path):
    # Stars count only once a month lists several objectives, and five epidemics never reach the last rate.
    # The worst scars and Civilians are seldom met. test_campaign.py and test_characters.py cover them.
    if path[0] in ("months", "scars", "civilian") or path == ("numbers", "infection_rates", 6):
        return None
    if path[0] == "events":
        # A weak table, whose funding reaches every event.
        return {"heroes": ["generalist", "medic"]}
    return plain.table_that_uses(path)
