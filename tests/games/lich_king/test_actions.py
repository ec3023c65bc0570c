"""Moving, fighting, resting, and the hero cards."""

import pytest

from lichsim.games.lich_king.engine.codes import Step
from tests.games.lich_king.scene import BLOCK, DOUBLE, HIT, HIT_AND_BLOCK, Scene


@pytest.fixture
def scene():
    """Thrall, whose abilities touch none of this, with Muradin on his space and Jaina elsewhere."""
    scene = Scene("thrall,muradin,jaina")
    scene.put("dalaran", "thrall", "muradin")
    return scene


def test_a_move_goes_to_a_connected_space_whatever_stands_there(scene):
    scene.enemies("dalaran", 3, 1)
    scene.enemies("frosthold", 3, 1)
    moves = {name.split()[1] for name in scene.options() if name.startswith("move")}
    assert moves == {"draktharon-keep", "frosthold", "the-breach", "the-wrathgate", "wyrmrest-temple"}
    scene.do("move frosthold")
    assert (scene.where("thrall"), scene.health("thrall")) == ("frosthold", 7)


def test_a_turn_has_four_actions(scene):
    scene.do(*["move frosthold", "move dalaran"] * 2)
    assert scene.options() == ["pass"]


def test_ruling_8_free_actions_and_rewards_may_follow_the_fourth_action(scene):
    scene.give("thrall", "travel-2", "blessing-of-the-light")
    scene.do("use everyone")
    assert scene.state.actions_left == 4
    scene.give("thrall", "blessing-of-the-light")
    scene.do(
        *["move frosthold", "move dalaran"] * 2,
        "play travel-2 thrall",
        "choose thrall naxxramas",
        "use everyone",
    )
    assert (scene.where("thrall"), scene.state.turn) == ("naxxramas", 1)


def test_a_flight_path_goes_to_any_stronghold(scene):
    assert not any("flight" in name for name in scene.options())
    scene.stronghold("valgarde")
    scene.do("flight_path valgarde")
    assert (scene.where("thrall"), scene.state.actions_left) == ("valgarde", 3)


def test_no_fight_without_enemies(scene):
    assert "fight" not in scene.options()


def test_damage_to_an_abomination_does_not_carry_over(scene):
    scene.enemies("dalaran", abominations=1)
    scene.dice(HIT, HIT, HIT, HIT)
    scene.do("fight", "fight")
    assert (scene.on("dalaran"), scene.health("thrall")) == ((0, 1), 5)


@pytest.mark.parametrize(("strike", "left", "health"), [("strike 0", (0, 1), 6), ("strike 1", (3, 0), 4)])
def test_the_player_chooses_between_ghouls_and_an_abomination(scene, strike, left, health):
    scene.enemies("dalaran", 3, 1)
    scene.dice(HIT, DOUBLE)
    scene.do("fight", strike)
    assert (scene.on("dalaran"), scene.health("thrall"), scene.health("muradin")) == (left, health, 8)
    assert (scene.state.ghoul_supply, scene.state.abomination_supply) == (36 - left[0], 3 - left[1])


def test_the_lich_king_hurts_in_his_region_even_after_every_enemy_falls(scene):
    for region, health in (("red", 7), ("yellow", 6)):
        scene.lich_king(region)
        scene.enemies("dalaran", 1)
        scene.dice(HIT, HIT)
        scene.do("fight")
        assert (scene.on("dalaran"), scene.health("thrall")) == ((0, 0), health)


def test_ruling_5_blocks_and_defend_cards_reduce_the_lich_kings_damage(scene):
    scene.lich_king("yellow")
    scene.enemies("dalaran", 3)
    scene.give("thrall", "defend")
    scene.dice(DOUBLE, HIT_AND_BLOCK, HIT, HIT)
    scene.do("fight")
    scene.enemies("dalaran", 1)
    scene.do("fight", "play defend thrall")
    assert scene.health("thrall") == 7


def test_any_number_of_fight_cards_from_any_heroes_on_the_space(scene):
    scene.enemies("dalaran", 2, 1)
    scene.give("thrall", "fight-1", "fight-2")
    scene.give("muradin", "fight-2")
    scene.give("jaina", "fight-2")
    scene.dice(BLOCK, BLOCK)
    scene.do("fight")
    assert "play fight-2 jaina" not in scene.options()
    scene.do("play fight-1 thrall", "play fight-2 thrall", "play fight-2 muradin")
    assert scene.on("dalaran") == (0, 0)


def test_any_number_of_defend_cards_from_any_heroes_on_the_space(scene):
    scene.enemies("dalaran", 3, 3)
    scene.give("thrall", "defend")
    scene.give("muradin", "defend", "defend")
    scene.give("jaina", "defend")
    scene.dice(HIT, BLOCK)
    scene.do("fight")
    assert scene.options() == ["pass", "play defend thrall", "play defend muradin"]
    scene.do("play defend muradin", "play defend thrall")
    assert (scene.health("thrall"), scene.hand("muradin"), scene.step) == (7, ["defend"], Step.ACTIONS)


def test_a_defend_card_may_stop_a_single_damage(scene):
    scene.enemies("dalaran", 3)
    scene.give("thrall", "defend")
    scene.dice(HIT, HIT)
    scene.do("fight", "play defend thrall")
    assert (scene.health("thrall"), scene.discards()) == (7, ["defend"])


def test_ruling_15_a_fight_card_in_any_fight_and_a_defend_card_only_against_damage(scene):
    scene.enemies("dalaran", 1)
    scene.give("thrall", "fight-1", "defend")
    scene.dice(DOUBLE, DOUBLE)
    scene.do("fight", "play fight-1 thrall")
    assert (scene.step, scene.hand("thrall")) == (Step.ACTIONS, ["defend"])


def test_no_free_action_in_the_middle_of_an_action(scene):
    scene.enemies("dalaran", 1)
    scene.give("thrall", "fight-1", "heal", "travel-2", "blessing-of-the-light")
    scene.dice(HIT, HIT)
    scene.do("fight")
    assert scene.options() == ["strike 0", "play fight-1 thrall"]


def test_no_free_action_in_another_heros_turn(scene):
    scene.enemies("dalaran", 1)
    scene.give("muradin", "heal", "travel-2")
    assert not any(name.startswith("play") or name == "use storm-bolt" for name in scene.options())


def test_a_rest_heals_the_successes_up_to_full_health_whatever_stands_there(scene):
    scene.enemies("dalaran", 3, 1)
    scene.lich_king("yellow")
    scene.set_health("thrall", 2)
    scene.dice(DOUBLE, HIT_AND_BLOCK, DOUBLE, DOUBLE)
    scene.do("rest")
    assert scene.health("thrall") == 5
    scene.do("rest")
    assert scene.health("thrall") == 7


def test_no_rest_on_a_quest_space_except_by_a_heal_card(scene):
    scene.put("ulduar", "thrall", "muradin")
    scene.set_health("muradin", 1)
    scene.give("thrall", "heal")
    assert "rest" not in scene.options()
    assert "play heal jaina" not in scene.options()
    scene.dice(HIT, HIT)
    scene.do("play heal muradin")
    assert (scene.health("muradin"), scene.state.actions_left) == (1 + 2 + 1, 4)


def test_a_heal_card_a_stronghold_and_lay_on_hands_add_up():
    scene = Scene("tirion,liadrin")
    scene.put("dalaran", "tirion")
    scene.stronghold("dalaran")
    scene.set_health("tirion", 1)
    scene.give("tirion", "heal")
    scene.dice(HIT, BLOCK)
    scene.do("play heal tirion")
    assert scene.health("tirion") == 1 + 1 + 3


def test_ruling_9_a_travel_card_moves_one_hero_up_to_its_number():
    for players in (1, 3):
        scene = Scene("thrall,muradin,jaina", players=players)
        scene.put("the-nexus", "thrall", "muradin")
        scene.give("thrall", "travel-2")
        scene.do("play travel-2 muradin")
        assert scene.choices() == {"warsong-hold", "rivers-heart", "temple-city-of-enkilah", "valiance-keep"}
        scene.do("choose muradin warsong-hold")
        assert (scene.where("muradin"), scene.where("thrall"), scene.state.actions_left) == (
            "warsong-hold",
            "the-nexus",
            4,
        )


def test_any_number_of_travel_and_heal_cards_in_a_turn(scene):
    scene.give("thrall", "travel-4", "travel-2", "heal", "heal")
    scene.do(
        "play heal thrall",
        "play heal thrall",
        "play travel-4 thrall",
        "choose thrall valgarde",
        "play travel-2 thrall",
    )
    scene.do("choose thrall grizzlemaw")
    assert (scene.hand("thrall"), scene.state.actions_left) == ([], 4)
