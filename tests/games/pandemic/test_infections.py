"""The draw, epidemics, the three ways to lose, and events in their windows."""

import pytest

from lichsim.games.pandemic.engine.codes import Ending, Step
from tests.games.pandemic.scene import FAR_SOUTH, Scene

SEVEN = ["Paris", "Essen", "Milan", "Madrid", "London", "Chicago", "Cairo"]


@pytest.mark.parametrize(("cubes", "outbreaks"), [(0, 0), (1, 1), (3, 1)])
def test_an_epidemic_fills_the_bottom_city_and_brings_the_discards_back(cubes, outbreaks):
    scene = Scene(changes={"numbers": {"infection_rates": [2, 0]}})
    scene.cubes("Sydney", cubes)
    scene.player_deck("Osaka", "Taipei", epidemics=1)
    scene.infection_deck("Lima", "Sydney", discards=["Lagos"])
    scene.end_turn()
    assert (scene.view.cubes["red"]["Sydney"], scene.view.outbreaks) == (3, outbreaks)
    assert (scene.view.infection_deck, len(scene.player("scientist").hand)) == ((("Lagos", "Sydney"), ("Lima",)), 1)


def test_the_rate_follows_the_track():
    scene = Scene()
    rates = []
    for scene.board.epidemics in range(7):
        rates.append(scene.view.infection_rate)
    assert rates == [2, 2, 2, 3, 3, 4, 4]


def test_an_epidemic_of_an_eradicated_disease_places_nothing():
    scene = Scene()
    scene.board.cured = scene.board.eradicated = 1 << scene.names.disease.index("red")
    scene.player_deck("Osaka", epidemics=1)
    scene.infection_deck("Lima", "Sydney")
    scene.end_turn()
    assert (scene.view.cubes["red"], scene.board.epidemics) == ({}, 1)


def test_each_city_of_a_ring_breaks_out_once():
    scene = Scene()
    for city in ("Seoul", "Beijing", "Shanghai"):
        scene.cubes(city, 3)
    scene.infection_deck("Beijing", "Lima")
    scene.end_turn()
    assert (scene.view.outbreaks, scene.view.cubes["red"]["Tokyo"], scene.view.cubes["red"]["Taipei"]) == (3, 2, 1)


def test_the_eighth_outbreak_loses():
    scene = Scene()
    scene.board.outbreaks = 7
    scene.cubes("Santiago", 3)
    scene.end_turn()
    assert (scene.is_over, scene.ending, scene.view.outbreaks) == (True, Ending.OUTBREAKS, 8)


@pytest.mark.parametrize(("supply", "ending"), [(2, Ending.NOT_YET), (1, Ending.CUBES)])
def test_the_last_cube_can_be_placed_but_not_one_more(supply, ending):
    scene = Scene()
    scene.board.supply[scene.names.disease.index("yellow")] = supply
    scene.end_turn()
    assert scene.ending == ending


@pytest.mark.parametrize(("cards", "ending"), [(2, Ending.NOT_YET), (1, Ending.CARDS), (0, Ending.CARDS)])
def test_a_short_draw_loses(cards, ending):
    scene = Scene()
    scene.player_deck(*SEVEN[:cards])
    scene.end_turn()
    assert scene.ending == ending


def test_the_hand_limit_comes_after_the_epidemic_and_before_the_infections():
    scene = Scene()
    scene.give("scientist", *SEVEN)
    scene.player_deck("Osaka", epidemics=1)
    scene.end_turn()
    assert (scene.step, scene.view.infection_discards, scene.view.cubes["yellow"]) == (
        Step.HAND_LIMIT,
        (),
        {"Sao Paulo": 3},
    )


def test_airlift_and_a_grant_take_no_action_and_come_from_any_hand():
    scene = Scene()
    scene.give("researcher", "Airlift", "Government Grant")
    scene.do("Researcher plays Airlift", "place Scientist in Seoul", "Researcher plays Government Grant")
    assert len(scene.options()) == 47
    scene.do("build in Cairo")
    assert (scene.view.player.city, scene.view.stations, scene.view.actions_left) == ("Seoul", ("Atlanta", "Cairo"), 4)


def test_an_event_can_follow_the_last_action():
    scene = Scene()
    scene.give("researcher", "Airlift")
    scene.do(*["drive Scientist to Miami", "drive Scientist to Atlanta"] * 2)
    assert scene.options() == ["end the actions", "Researcher plays Airlift"]


def test_forecast_orders_the_top_six():
    scene = Scene()
    scene.give("scientist", "Forecast")
    scene.do("Scientist plays Forecast", *(f"put {city} back on top" for city in FAR_SOUTH[:6]))
    assert [layer[0] for layer in scene.view.infection_deck] == [*FAR_SOUTH[5::-1], *FAR_SOUTH[6:]]


def test_one_quiet_night_skips_one_whole_step():
    scene = Scene()
    scene.give("scientist", "One Quiet Night")
    scene.do("end the actions", "Scientist plays One Quiet Night")
    assert (scene.view.turn, scene.view.infection_discards) == (2, ())
    scene.end_turn()
    assert len(scene.view.infection_discards) == 2


def test_one_quiet_night_between_two_cards_waits_for_the_next_step():
    scene = Scene()
    scene.give("scientist", "One Quiet Night")
    scene.do("end the actions", "decline", "Scientist plays One Quiet Night")
    scene.end_turn()
    assert (scene.view.turn, len(scene.view.infection_discards)) == (3, 2)


def test_only_resilient_population_can_be_played_in_mid_epidemic_and_any_between_two():
    scene = Scene()
    scene.give("researcher", "Resilient Population", "Airlift")
    scene.player_deck("Osaka", epidemics=2)
    scene.do("end the actions")
    assert scene.options() == ["decline", "Researcher plays Resilient Population"]
    scene.do("Researcher plays Resilient Population", "remove the infection card Sao Paulo", "decline")
    assert (scene.board.epidemics, scene.options()) == (1, ["decline", "Researcher plays Airlift"])
    assert ("Sao Paulo",) not in scene.view.infection_deck
