"""The errors and cautions that are found in content as a whole."""

import pytest

from lichsim.api.diagnostics import Severity
from lichsim.content.overlay import Layer, overlaid
from lichsim.games.pandemic.game import GAME, LEGACY

CITIES = list(GAME.boxed_content.cities)
BUILD = {"name": "New", "do": "build"}


@pytest.mark.parametrize("game", [GAME, LEGACY], ids=lambda game: game.info.name)
def test_the_boxed_content_has_no_error_and_takes_no_default(game):
    assert game.diagnostics(game.boxed_content, Severity.ERROR) == []
    assert game.diagnostics(game.boxed_content, Severity.DEFAULT) == []


@pytest.mark.parametrize(
    ("changes", "key"),
    [
        ({"difficulties": {"all": {"epidemics": 1}}}, "difficulties.all"),
        ({"cities": {key: {"region": key} for key in CITIES[:3]}}, "cities"),
        ({"cities": {"osaka": {"connected_to": []}}}, "cities.osaka"),
        ({"cities": {"atlanta": {"connected_to": CITIES[1:14]}}}, "cities.atlanta"),
        ({"numbers": {"starting_hands": [4, 3, 12]}}, "numbers.starting_hands"),
        ({"numbers": {"starting_cubes": [1] * 49}}, "numbers.starting_cubes"),
        ({"numbers": {"hand_limit": 3}}, "numbers.hand_limit"),
        ({"campaign": {"riot_level": 5}}, "campaign"),
        ({"campaign": {"first_funding": 11}}, "campaign.first_funding"),
        ({"objectives": {"new": BUILD | {"regions": ["atlantis"]}}}, "objectives.new.regions"),
        ({"objectives": {"cure-all": {"once": True}}}, "months.january.objectives"),
        ({"roles": {"medic": {"name": "Scientist"}}}, "roles.medic.name"),
        ({"unfunded_events": {"airlift": BUILD}}, "events.airlift"),
    ],
)
def test_an_error_names_its_key_and_gives_a_fix(changes, key):
    unchecked = overlaid(LEGACY.boxed_content, [Layer(changes)])
    first = next(iter(LEGACY.checker.diagnose(unchecked, ())))
    assert (first.severity, first.key, bool(first.fix)) == (Severity.ERROR, key, True)
    assert str(first).startswith(f"{key}: ")


def test_an_unknown_name_is_reported_before_the_checks_that_would_trip_over_it():
    data = LEGACY.boxed_content.model_dump(mode="json", exclude_unset=True)
    data["months"]["march"]["objectives"] = ["missing"]
    (error,) = LEGACY.checker.diagnose(LEGACY.content_model(**data), ())
    assert error.key == "months.march.objectives"
    data["cities"]["lima"]["connected_to"] = ["atlantis"]
    (error,) = LEGACY.checker.diagnose(LEGACY.content_model(**data), ())
    assert error.key == "cities.lima.connected_to"


def test_a_caution_has_its_key_and_its_fix_apart_from_its_message():
    content = GAME.content_with([Layer({"cities": {"lima": {"region": "peru"}}})])
    (caution,) = GAME.diagnostics(content, Severity.CAUTION)
    assert (caution.key, caution.fix) == ("cities.lima.region", "Check its spelling.")
