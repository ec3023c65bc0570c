"""The worked examples of the Legacy rulebook, in both games."""

import pytest

from tests.games.pandemic.scene import Scene

both_games = pytest.mark.parametrize("game", ["pandemic", "pandemic-legacy"])


@both_games
def test_a_first_turn_of_two_drives_and_two_treatments(game):
    scene = Scene("researcher,scientist", game=game)
    scene.cubes("San Francisco", 2)
    scene.do("drive Researcher to Chicago", "drive Researcher to San Francisco", "treat blue in San Francisco")
    assert scene.view.cubes["blue"] == {"San Francisco": 1}
    scene.do("treat blue in San Francisco")
    assert (scene.view.cubes["blue"], scene.view.eradicated, scene.view.player.role) == ({}, (), "Scientist")


@both_games
@pytest.mark.parametrize(
    ("holder", "move"), [("scientist", "give Moscow to Medic"), ("medic", "take Moscow from Medic")]
)
def test_moscow_changes_hands_in_moscow(game, holder, move):
    scene = Scene("scientist,medic", game=game)
    scene.give(holder, "Moscow", "Paris")
    assert scene.offers("give") + scene.offers("take") == []
    scene.put("Moscow", "scientist", "medic")
    assert scene.offers("give") + scene.offers("take") == [move]
    scene.do(move)
    assert (scene.player(holder).hand, scene.view.actions_left) == (("Paris",), 3)


@both_games
def test_the_scientist_eradicates_red_flies_to_chennai_and_cures_black(game):
    scene = Scene(game=game)
    scene.cure("red")
    scene.cubes("Manila", 3)
    scene.cubes("Tehran", 1)
    scene.put("Manila", "scientist")
    scene.put("Chennai", "researcher")
    scene.stations("Atlanta", "Chennai")
    scene.give("scientist", "Manila", "Delhi", "Moscow", "Riyadh")
    scene.give("researcher", "Cairo")
    scene.do("treat red in Manila")
    assert scene.view.eradicated == ("red",)
    scene.do("charter a flight for Scientist", "fly Scientist to Chennai")
    assert scene.offers("Scientist cures") == []
    scene.do("take Cairo from Researcher", "Scientist cures black")
    assert (scene.view.cured, scene.view.eradicated) == (("black", "red"), ("red",))
    assert scene.board.discards == scene.mask("Manila", "Delhi", "Moscow", "Riyadh", "Cairo")
    assert scene.view.player.role == "Researcher"


@both_games
def test_seoul_paris_and_the_chain_from_algiers_to_cairo(game):
    scene = Scene(game=game)
    scene.cure("red", "black")
    scene.board.eradicated, scene.board.epidemics = 1 << scene.names.disease.index("red"), 3
    for city, count in {"Paris": 1, "Algiers": 3, "Cairo": 3}.items():
        scene.cubes(city, count)
    scene.infection_deck("Seoul", "Paris", "Algiers", "Lima")
    scene.end_turn()
    view = scene.view
    assert (view.outbreaks, view.cubes["red"], view.cubes["blue"]) == (2, {}, {"Paris": 2})
    once = dict.fromkeys(["Madrid", "Paris", "Baghdad", "Riyadh", "Khartoum"], 1)
    assert view.cubes["black"] == once | {"Algiers": 3, "Cairo": 3, "Istanbul": 2}
    assert set(view.infection_discards) == {"Seoul", "Paris", "Algiers"}
    assert view.panic == ({"Algiers": 1, "Cairo": 1} if game == "pandemic-legacy" else {})


@both_games
def test_the_second_of_two_epidemics_leaves_one_card_on_top_which_then_breaks_out(game):
    scene = Scene(game=game)
    scene.player_deck("Osaka", "Taipei", epidemics=2)
    scene.infection_deck("Lima", "Essen", "Sydney", discards=["Lagos"])
    scene.end_turn()
    assert scene.player("scientist").hand == ()
    assert (scene.board.epidemics, scene.view.cubes["blue"]["Essen"], scene.view.cubes["blue"]["Milan"]) == (2, 3, 1)


def test_remote_treatment_is_too_late_for_a_card_that_is_drawn_but_in_time_for_the_next():
    scene = Scene(game="pandemic-legacy")
    scene.give("researcher", "Remote Treatment")
    scene.cubes("Osaka", 3)
    scene.cubes("Essen", 3)
    scene.infection_deck("Osaka", "Essen", "Lima")
    scene.do("end the actions", "decline")
    assert scene.view.outbreaks == 1
    scene.do("Researcher plays Remote Treatment", "remove blue from Essen", "remove red from Tokyo")
    assert (scene.view.outbreaks, scene.view.cubes["blue"], scene.view.turn) == (1, {"Essen": 3}, 2)


def test_sydney_and_los_angeles_are_connected_round_the_globe():
    assert Scene().view.distance("Sydney", "Los Angeles") == 1
