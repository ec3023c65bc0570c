"""Panic, scars, lost characters, and what each sticker and funded event does."""

import functools

import pytest

from lichsim.games.pandemic.engine.codes import Ending, Step
from lichsim.games.pandemic.engine.panic import take_role
from tests.games.pandemic import scene as staging

Scene = functools.partial(staging.Scene, game="pandemic-legacy")
KEEP = "keep this character"
BLUE = ["Paris", "Essen", "Milan", "Madrid", "London"]


def outbreak_in(scene, city):
    scene.cubes(city, 3)
    scene.infection_deck(city, *staging.FAR_SOUTH)
    scene.end_turn()


@pytest.mark.parametrize(("level", "is_open"), [(1, True), (2, False), (5, False)])
def test_a_riot_closes_flights_and_building_but_not_an_airlift(level, is_open):
    scene = Scene()
    scene.panic("Paris", level)
    scene.give("scientist", "Paris", "Atlanta", "Airlift", "Government Grant")
    assert ("fly Scientist direct to Paris" in scene.options()) == is_open
    scene.do("charter a flight for Scientist")
    assert ("fly Scientist to Paris" in scene.options()) == is_open
    scene.do("fly Scientist to Lima", "Scientist plays Airlift", "place Scientist in Paris")
    scene.give("scientist", "Tokyo")
    assert [bool(scene.offers(start)) for start in ("charter", "build", "fly")] == [is_open] * 3
    scene.do("Scientist plays Government Grant")
    assert ("build in Paris" in scene.options()) == is_open


@pytest.mark.parametrize(("level", "cards"), [(3, 0), (4, 1), (5, 2)])
def test_driving_into_a_collapsing_city_costs_cards_of_its_colour(level, cards):
    scene = Scene()
    scene.panic("Chicago", level)
    scene.give("scientist", "Tokyo", "Seoul", *BLUE[: max(0, cards - 1)])
    assert ("drive Scientist to Chicago" in scene.options()) == (cards == 0)
    scene.give("scientist", *BLUE[:cards])
    scene.do("drive Scientist to Chicago")
    assert scene.player("scientist").hand == ("Seoul", "Tokyo")


def test_a_riot_destroys_a_starting_station_for_good_and_the_next_game_starts_in_the_ruins():
    scene = Scene(changes={"campaign": {"upgrades": 0}})
    scene.put("Paris", "scientist", "researcher")
    scene.panic("Atlanta", 1)
    outbreak_in(scene, "Atlanta")
    assert (scene.view.panic, scene.view.stations) == ({"Atlanta": 2}, ())
    scene.end_game(Ending.CARDS)
    scene.start_game()
    assert (scene.view.panic, scene.view.stations, scene.view.player.city) == ({"Atlanta": 2}, (), "Atlanta")


def test_everyone_in_an_outbreak_chooses_a_scar():
    scene = Scene()
    outbreak_in(scene, "Atlanta")
    assert len(scene.options()) == 6
    scene.do("scar Researcher with Insomniac", "scar Scientist with PTSD", "tie the scar to Africa")
    assert (scene.player("researcher").scars, scene.player("scientist").scars) == (("Insomniac",), ("PTSD",))


@pytest.mark.parametrize(("scars", "level"), [(["indecisive", "regretful"], 0), ([], 4)])
def test_a_third_scar_or_a_fall_loses_the_character_for_good(scars, level):
    scene = Scene("medic,scientist", {"campaign": {"upgrades": 0}})
    scene.stations("Atlanta", "Cairo")
    scene.panic("Paris", level)
    scene.put("Paris", "medic")
    scene.give("medic", "Tokyo")
    for scar in scars:
        scene.sticker("medic", scar)
    outbreak_in(scene, "Paris")
    assert scene.options() == ["place Civilian 1 in Atlanta", "place Civilian 1 in Cairo"]
    scene.do("place Civilian 1 in Cairo")
    lost = scene.player("medic")
    assert (lost.role, lost.hand, lost.scars, scene.chance.tally.characters_lost) == ("Civilian 1", (), (), 1)
    scene.end_game(Ending.CARDS)
    scene.do("decline", KEEP)
    free = ("Dispatcher", "Generalist", "Researcher")
    assert scene.options() == [KEEP, *(f"play {role} in place of Civilian 1" for role in free)]
    scene.do("play Generalist in place of Civilian 1", "start in Atlanta")
    assert (scene.view.player.role, scene.view.actions_left) == ("Generalist", 5)


def between_games(scene):
    scene.end_game(Ending.CARDS)
    scene.do("decline")
    return scene


def test_a_rested_character_comes_back_with_its_stickers():
    scene = Scene("medic,scientist", {"campaign": {"upgrades": 0}})
    scene.sticker("medic", "indecisive")
    between_games(scene).do(KEEP, "play Generalist in place of Medic")
    assert {own.role: own.scars for own in scene.view.players} == {"Generalist": (), "Scientist": ()}
    between_games(scene).do("play Medic in place of Scientist", KEEP)
    assert {own.role: own.scars for own in scene.view.players} == {"Generalist": (), "Medic": ("Indecisive",)}
    assert scene.chance.tally.character_changes == 2


def test_players_can_trade_characters_but_never_share_one():
    scene = between_games(Scene("medic,scientist", {"campaign": {"upgrades": 0}}))
    before = [own.role for own in scene.view.players]
    scene.do("play Medic in place of Scientist")
    assert not scene.offers("play Medic")
    scene.do(KEEP)
    assert [own.role for own in scene.view.players] == before[::-1]


def test_with_the_house_rule_nobody_is_asked():
    scene = between_games(Scene("medic,scientist", {"campaign": {"upgrades": 0, "keep_characters": True}}))
    assert KEEP not in scene.options()


@pytest.mark.parametrize("slots", [0, 1])
def test_a_civilian_has_only_the_slots_that_the_content_gives(slots):
    scene = Scene("medic,scientist", {"civilian": {"scar_slots": slots, "upgrade_slots": slots}})
    scene.put("Paris", "medic")
    take_role(scene.state, scene.rules, 0, scene.rules.role_count)
    outbreak_in(scene, "Paris")
    assert scene.step == (Step.SCAR if slots else Step.CIVILIAN_CITY)
    scene.end_game(Ending.CARDS)
    assert bool(scene.offers("upgrade Civilian")) == bool(slots)


def test_a_scar_lowers_the_hand_limit_only_once_the_epidemic_is_over():
    scene = Scene()
    scene.put("Sao Paulo", "researcher")
    scene.cubes("Sao Paulo", 1)
    scene.give("researcher", *BLUE, "Cairo", "Tokyo")
    scene.player_deck("Osaka", epidemics=1)
    scene.do("end the actions", "scar Researcher with Indecisive")
    assert (scene.step, scene.view.player.role, scene.view.infection_discards) == (Step.HAND_LIMIT, "Researcher", ())


def test_only_eight_cities_panic_in_a_game_and_the_team_chooses_which():
    scene = Scene()
    scene.board.outbreaks = 7
    scene.cubes("Cairo", 3)
    outbreak_in(scene, "Algiers")
    assert scene.options() == ["raise panic in Algiers", "raise panic in Cairo"]
    scene.do("raise panic in Cairo")
    assert (scene.view.panic, scene.step, scene.ending) == ({"Cairo": 1}, Step.UPGRADE, Ending.OUTBREAKS)


@pytest.mark.parametrize(("airlift", "actions"), [(False, 3), (True, 4)])
def test_ptsd_costs_an_action_unless_an_event_gets_the_pawn_out_first(airlift, actions):
    scene = Scene()
    scene.sticker("researcher", "ptsd")
    scene.campaign.characters[1].scar_region = scene.names.region.index("North America")
    scene.give("scientist", "Airlift")
    scene.do("end the actions", "decline", "decline")
    scene.do(*(["Scientist plays Airlift", "place Researcher in Paris"] if airlift else ["decline"]))
    assert (scene.view.turn, scene.view.actions_left) == (2, actions)


@pytest.mark.parametrize(("sticker", "kept"), [("indecisive", 6), ("archive-access", 8)])
def test_stickers_that_move_the_hand_limit(sticker, kept):
    scene = Scene()
    scene.sticker("scientist", sticker)
    scene.give("scientist", *BLUE, "Cairo", "Tokyo")
    scene.end_turn()
    while scene.step == Step.HAND_LIMIT:
        scene.do(scene.options()[0])
    assert len(scene.player("scientist").hand) == kept


def test_an_insomniac_needs_one_more_card():
    scene = Scene()
    scene.sticker("scientist", "insomniac")
    scene.give("scientist", *BLUE[:4])
    assert scene.offers("Scientist cures") == []
    scene.give("scientist", *BLUE)
    assert scene.offers("Scientist cures") == ["Scientist cures blue"]


@pytest.mark.parametrize(
    ("scar", "move"), [("demoralized", "treat blue in Atlanta"), ("overcautious", "drive Scientist to Miami")]
)
def test_scars_that_cost_a_second_action(scar, move):
    scene = Scene()
    scene.sticker("scientist", scar)
    scene.cubes("Atlanta", 2)
    scene.board.actions_left = 1
    assert move not in scene.options()
    scene.board.actions_left = 4
    scene.do(move)
    assert scene.view.actions_left == 2


def test_the_dispatchers_own_scars_count_when_he_moves_another():
    scene = Scene("dispatcher,medic")
    scene.sticker("dispatcher", "regretful")
    scene.sticker("medic", "overcautious")
    scene.cubes("Atlanta", 3)
    assert scene.offers("drive") == []
    scene.give("dispatcher", "Tokyo")
    scene.do("drive Medic to Miami")
    assert (scene.player("dispatcher").hand, scene.view.actions_left) == ((), 3)


def test_a_pilot_keeps_the_card_and_local_connections_reach_next_door_once_a_turn():
    scene = Scene()
    scene.sticker("scientist", "pilot")
    scene.sticker("scientist", "local-connections")
    scene.give("scientist", "Tokyo")
    scene.cubes("Osaka", 2)
    scene.do("fly Scientist direct to Tokyo", "treat red in Osaka")
    assert (scene.view.player.hand, scene.view.cubes["red"], scene.offers("treat")) == (("Tokyo",), {"Osaka": 1}, [])


def test_a_forecaster_sees_the_two_cards_that_then_come():
    scene = Scene()
    scene.sticker("researcher", "forecaster")
    scene.board.infections.layer_count, scene.board.infections.layers[0] = 1, scene.mask(*staging.FAR_SOUTH)
    scene.end_turn()
    (first,), (second,), rest = scene.view.infection_deck
    scene.end_turn()
    assert (len(rest), {first, second} < set(scene.view.infection_discards)) == (4, True)


def test_borrowed_time_and_flexible_aid_add_to_the_current_turn_only():
    scene = Scene()
    scene.give("researcher", "Borrowed Time", "Flexible Aid", *BLUE)
    scene.do("Researcher plays Flexible Aid")
    assert "decline" not in scene.options()
    scene.do("Researcher discards Paris", "Researcher discards Milan", "decline", "Researcher plays Borrowed Time")
    assert scene.view.actions_left == 8
    scene.give("researcher", "Borrowed Time")
    scene.do("end the actions")
    assert scene.options() == ["decline"]
