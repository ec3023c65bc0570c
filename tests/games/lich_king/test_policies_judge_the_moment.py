"""Effects that help in some positions and harm in others. Every shipped policy must tell the two apart."""

import pytest

from tests.games.lich_king.scene import Scene
from tests.games.lich_king.test_policies_choose_well import choice_of, uses, with_ability
from tests.games.lich_king.test_policies_use_effects import POLICIES, play_turn

pytestmark = pytest.mark.parametrize("policy", POLICIES)
FULL_HAND = ("fight-1", "fight-1", "defend", "defend", "travel-2", "travel-2", "heal")
FAR_AWAY = ("dalaran", "frosthold", "kolramas", "valgarde", "warsong-hold")


def test_an_empty_hand_draws_once_no_rise_is_left(policy):
    scene = with_ability({"do": "draw", "amount": 2})
    scene.open_citadel()
    scene.hero_deck(cards_left=30)
    scene.state.despair = 5
    play_turn(scene, policy)
    assert uses(scene) == 1


def test_no_card_is_drawn_that_would_run_the_deck_out(policy):
    scene = with_ability({"do": "draw", "amount": 3})
    scene.hero_deck(cards_left=2)
    scene.state.despair = 6
    play_turn(scene, policy)
    assert uses(scene) == 0


@pytest.mark.parametrize(("does", "giver"), [("give_cards", "jaina"), ("take_cards", "tirion")])
def test_a_full_hand_shares_with_an_empty_one(policy, does, giver):
    scene = with_ability({"do": does, "who": "another", "where": "anywhere", "amount": 2})
    scene.give(giver, *FULL_HAND)
    scene.state.despair = 4
    play_turn(scene, policy)
    assert uses(scene) == 1


@pytest.mark.parametrize(
    ("does", "giver", "taker"), [("give_cards", "jaina", "tirion"), ("take_cards", "tirion", "jaina")]
)
def test_a_last_card_does_not_go_to_a_full_hand(policy, does, giver, taker):
    scene = with_ability({"do": does, "who": "another", "where": "anywhere"})
    scene.give(giver, "defend")
    scene.give(taker, *FULL_HAND)
    scene.state.despair = 4
    assert choice_of(scene, policy) != "use it"


def test_a_reward_that_has_been_played_is_taken_back(policy):
    scene = with_ability({"do": "recover_reward"})
    scene.give("jaina", "one-quiet-night")
    scene.do(next(name for name in scene.options() if name.startswith("use") and name != "use it"))
    play_turn(scene, policy)
    assert uses(scene) == 1


def test_a_blow_is_not_drawn_onto_a_hero_whom_it_would_defeat(policy):
    scene = with_ability({"do": "redirect", "who": "self"}, when="would_take_damage", who="others", optional=True)
    scene.put("valgarde", "tirion")
    scene.set_health("jaina", 1)
    scene.enemies("valgarde", abominations=1)
    scene.state.despair = 6
    while "use it" not in scene.options():
        scene.do(scene.options()[0])
    assert choice_of(scene, policy) == "pass"


def test_a_strike_is_refreshed_to_clear_a_second_full_space(policy):
    strike = {"do": "remove_ghouls", "amount": 3, "where": "anywhere", "spaces": 1}
    abilities = {
        "remove": True,
        "strike": {"when": "free_action", "limit": "once_a_turn", "effects": [strike]},
        "it": {"when": "free_action", "limit": "once_a_turn", "effects": [{"do": "refresh"}]},
    }
    scene = Scene("jaina,tirion", {"heroes": {"jaina": {"abilities": abilities}}})
    scene.state.despair = 7
    scene.scourge_deck("gundrak", "kolramas", "dalaran", "frosthold")
    for space in ("gundrak", "kolramas"):
        scene.enemies(space, 3)
    play_turn(scene, policy)
    assert (scene.is_over, uses(scene)) == (False, 1)


@pytest.mark.parametrize(("order", "shuffles"), [(("gundrak", *FAR_AWAY), 1), ((*FAR_AWAY, "gundrak"), 0)])
def test_the_scourge_deck_is_shuffled_only_if_an_overrun_is_on_top(policy, order, shuffles):
    scene = with_ability({"do": "shuffle_scourge"})
    scene.state.despair = 7
    scene.scourge_deck(*order)
    scene.enemies("gundrak", 3)
    play_turn(scene, policy)
    assert uses(scene) == shuffles


def test_an_abomination_is_sent_away_from_a_hero_whom_it_would_defeat(policy):
    scene = with_ability({"do": "move_abominations", "where": "anywhere", "to": "anywhere"})
    scene.put("valgarde", "tirion")
    scene.set_health("tirion", 1)
    scene.enemies("valgarde", abominations=1)
    scene.state.despair = 6
    play_turn(scene, policy)
    assert (scene.is_over, uses(scene)) == (False, 1)
