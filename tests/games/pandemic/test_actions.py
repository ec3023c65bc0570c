"""Moving, building, treating, sharing and curing, and how each role changes them."""

import pytest

from lichsim.games.pandemic.engine.codes import Ending, Step
from tests.games.pandemic.scene import Scene

BLUE = ["Paris", "Essen", "Milan", "Madrid", "London", "Chicago"]


def test_the_four_ways_to_move():
    scene = Scene("medic,scientist")
    scene.stations("Atlanta", "Cairo")
    scene.give("medic", "Tokyo", "Cairo")
    assert scene.offers("drive") == [f"drive Medic to {city}" for city in ("Chicago", "Washington", "Miami")]
    assert scene.offers("charter") == []
    scene.do("shuttle Medic to Cairo", "charter a flight for Medic")
    assert len(scene.options()) == 47
    scene.do("fly Medic to Lima", "fly Medic direct to Tokyo")
    assert (scene.player("medic").city, scene.player("medic").hand, scene.view.actions_left) == ("Tokyo", (), 1)


def test_a_seventh_station_is_taken_from_the_board():
    scene = Scene()
    scene.stations(*BLUE)
    assert scene.offers("build") == []
    scene.give("scientist", "Atlanta")
    scene.do("build in Atlanta")
    assert len(scene.options()) == 6
    scene.do("take the station from Essen")
    assert (set(scene.view.stations), scene.player("scientist").hand) == ({"Atlanta", *BLUE} - {"Essen"}, ())


def test_each_colour_is_treated_apart_and_a_cured_one_all_at_once():
    scene = Scene()
    scene.cubes("Atlanta", 3)
    scene.cubes("Atlanta", 2, "yellow")
    scene.cubes("Lima", 1)
    scene.cure("yellow")
    scene.do("treat blue in Atlanta", "treat yellow in Atlanta")
    assert (scene.view.cubes["blue"], scene.view.cubes["yellow"], scene.view.eradicated) == (
        {"Atlanta": 2},
        {"Lima": 1},
        (),
    )


@pytest.mark.parametrize(("role", "cards"), [("medic", 5), ("scientist", 4)])
def test_a_cure_takes_its_cards_and_a_station_and_the_player_chooses_which(role, cards):
    scene, name = Scene(f"{role},researcher"), role.title()
    scene.give(role, *BLUE[: cards - 1])
    assert scene.offers(f"{name} cures") == []
    scene.give(role, *BLUE[: cards + 1])
    scene.put("Miami", role)
    assert scene.offers(f"{name} cures") == []
    scene.do(
        f"drive {name} to Atlanta", f"{name} cures blue", *(f"{name} discards {city}" for city in BLUE[1 : cards + 1])
    )
    assert (scene.player(role).hand, scene.view.actions_left, scene.view.eradicated) == (("Paris",), 2, ("blue",))


def test_the_last_cure_wins_at_once():
    scene = Scene()
    scene.cure("red", "black", "yellow")
    scene.cubes("Paris", 1)
    scene.give("scientist", *BLUE)
    scene.do("Scientist cures blue")
    assert (scene.is_over, scene.ending) == (True, Ending.OBJECTIVES)


def test_a_shared_eighth_card_is_settled_at_once_by_whoever_got_it():
    scene = Scene("researcher,medic")
    scene.give("researcher", "Tokyo", "Airlift")
    scene.give("medic", *BLUE, "One Quiet Night")
    assert scene.offers("give") == ["give Tokyo to Medic"]
    scene.do("give Tokyo to Medic")
    assert (scene.step, scene.view.player.role, len(scene.offers("Medic discards"))) == (Step.HAND_LIMIT, "Medic", 8)
    scene.do("Medic plays One Quiet Night")
    assert (scene.step, scene.view.player.role, scene.view.actions_left) == (Step.ACTIONS, "Researcher", 3)


def test_any_card_can_be_taken_from_the_researcher_but_not_given_to_her():
    scene = Scene()
    scene.give("researcher", "Tokyo")
    scene.give("scientist", "Paris")
    assert scene.offers("take") + scene.offers("give") == ["take Tokyo from Researcher"]


def test_the_medic_treats_all_and_clears_cured_cubes_even_when_sent():
    scene = Scene("dispatcher,medic")
    scene.cure("blue")
    scene.cubes("Chicago", 2)
    scene.cubes("Chicago", 3, "red")
    scene.do("drive Medic to Chicago")
    assert (scene.view.eradicated, scene.view.cubes["red"]) == (("blue",), {"Chicago": 3})
    scene.end_turn()
    scene.do("treat red in Chicago")
    assert scene.view.cubes["red"] == {}


def test_a_cure_clears_the_medics_city_and_keeps_it_clear():
    scene = Scene("scientist,medic")
    scene.put("Paris", "medic")
    scene.cubes("Paris", 3)
    scene.cubes("Essen", 3)
    scene.give("scientist", *BLUE[:4])
    scene.infection_deck("Paris", "Essen", "Lima")
    scene.do("Scientist cures blue")
    scene.end_turn()
    assert scene.view.cubes["blue"] == {"Essen": 3, "London": 1, "Milan": 1, "St. Petersburg": 1}


def test_the_dispatcher_flies_others_with_his_own_cards_and_sends_pawns_together():
    scene = Scene("dispatcher,operations-expert")
    scene.give("dispatcher", "Tokyo", "Cairo")
    scene.give("operations-expert", "Lima")
    assert scene.offers("fly Operations") == [f"fly Operations Expert direct to {city}" for city in ("Cairo", "Tokyo")]
    scene.put("Cairo", "operations-expert")
    assert scene.offers("charter") == ["charter a flight for Operations Expert"]
    assert scene.offers("send") == ["send Dispatcher to Cairo", "send Operations Expert to Atlanta"]
    scene.do("charter a flight for Operations Expert", "fly Operations Expert to Seoul", "send Dispatcher to Seoul")
    assert (scene.player("dispatcher").city, scene.player("dispatcher").hand) == ("Seoul", ("Tokyo",))


def test_the_operations_expert_builds_free_and_flies_from_a_station_once_a_turn():
    scene = Scene("operations-expert,medic")
    scene.give("operations-expert", "Paris", "Essen", "Airlift")
    scene.do("fly Operations Expert from the station", "fly Operations Expert to Seoul")
    assert len(scene.options()) == 2
    scene.do("Operations Expert discards Paris", "build in Seoul")
    assert (scene.view.stations, scene.offers("fly Operations Expert from")) == (("Atlanta", "Seoul"), [])
    assert scene.player("operations-expert").hand == ("Essen", "Airlift")


def test_the_quarantine_specialist_stops_cubes_and_outbreaks_around_her():
    scene = Scene("quarantine-specialist,medic")
    scene.cubes("Chicago", 3)
    scene.cubes("New York", 3)
    scene.infection_deck("Chicago", "New York", "Lima")
    scene.end_turn()
    assert scene.view.outbreaks == 1
    assert scene.view.cubes["blue"] == {"Chicago": 3, "New York": 3, "Montreal": 1, "London": 1, "Madrid": 1}


def test_the_contingency_planner_gets_one_more_use_of_one_event():
    scene = Scene("contingency-planner,medic")
    scene.board.discards = scene.mask("One Quiet Night", "Airlift", "Paris")
    assert scene.offers("store") == ["store Airlift", "store One Quiet Night"]
    scene.do("store One Quiet Night")
    assert (scene.offers("store"), scene.view.player.hand, scene.view.actions_left) == ([], (), 3)
    scene.do("Contingency Planner plays One Quiet Night")
    assert scene.offers("store") == ["store Airlift"]
