"""Staged choices within abilities, each with one plainly right answer that every shipped policy must find."""

import pytest

from lichsim.api.policies import find_policy
from lichsim.games.lich_king.game import GAME
from tests.games.lich_king.scene import Scene
from tests.games.lich_king.test_policies_use_effects import POLICIES, play_turn

pytestmark = pytest.mark.parametrize("policy", POLICIES)


def with_ability(*effects, when="free_action", heroes="jaina,tirion", **more):
    ability = {"when": when, "limit": "once_a_turn", "effects": list(effects), **more}
    return Scene(heroes, {"heroes": {"jaina": {"abilities": {"remove": True, "it": ability}}}})


def choice_of(scene, policy):
    policy = find_policy(policy, GAME)
    return scene.options()[scene.ask(policy, scene.context_for(policy))]


def uses(scene):
    return scene.chance.tally.uses[[placed.key for placed in scene.content.abilities].index("it")]


def test_the_scourge_card_that_would_overrun_goes_to_the_bottom(policy):
    scene = with_ability({"do": "look", "amount": 3, "bury": 1})
    scene.state.despair = 7
    scene.scourge_deck("dalaran", "gundrak", "frosthold", "kolramas", "valgarde")
    scene.enemies("gundrak", 3)
    scene.do("use it")
    assert choice_of(scene, policy) == "bury_card gundrak"


def test_the_option_that_saves_the_game_is_taken(policy):
    scene = with_ability({"do": "heal"}, {"do": "or"}, {"do": "remove_ghouls", "amount": 3, "where": "gundrak"})
    scene.state.despair = 7
    scene.set_health("jaina", 5)
    scene.scourge_deck("gundrak", "dalaran", "frosthold")
    scene.enemies("gundrak", 3)
    scene.do("use it")
    assert choice_of(scene, policy) == "option 2"


def test_a_ghoul_is_not_pushed_onto_a_space_that_it_would_fill_before_a_spawn(policy):
    scene = with_ability({"do": "move_ghouls", "where": "dalaran"})
    scene.state.despair = 7
    scene.scourge_deck("dalaran", "frosthold", "gundrak")
    scene.enemies("dalaran", 3)
    scene.enemies("frosthold", 2)
    play_turn(scene, policy)
    assert (scene.is_over, uses(scene)) == (False, 1)


def test_a_deadly_blow_goes_to_the_hero_who_can_take_it(policy):
    scene = with_ability({"do": "redirect", "who": "self"}, when="would_take_damage", who="others", optional=True)
    scene.put("valgarde", "tirion")
    scene.set_health("tirion", 1)
    scene.enemies("valgarde", abominations=1)
    scene.state.despair = 6
    while "use it" not in scene.options():
        scene.do(scene.options()[0])
    assert choice_of(scene, policy) == "use it"


def test_a_bonus_for_the_next_fight_is_taken_before_the_fight(policy):
    scene = with_ability({"do": "add_successes", "amount": 3}, duration="next_action", during=["fight"])
    scene.enemies(scene.where("jaina"), 3)
    scene.scourge_deck(scene.where("jaina"), "gundrak", "frosthold")
    scene.state.despair = 7
    assert choice_of(scene, policy) == "use it"


@pytest.mark.parametrize("effect", [{"do": "despair", "amount": -1}, {"do": "heal", "amount": 5}])
def test_a_use_that_comes_once_a_game_is_not_spent_on_nothing(policy, effect):
    scene = with_ability(effect, limit="once_a_game")
    scene.state.actions_left = 1  # With more, Jaina could get hurt at a quest, and have a use for healing.
    play_turn(scene, policy)
    assert scene.state.spent == 0


def test_no_card_is_drawn_from_an_empty_deck(policy):
    scene = with_ability({"do": "draw"})
    scene.hero_deck(cards_left=0)
    scene.state.hero_deck.ordinary[0] = scene.state.hero_deck.ordinary[1] = 0
    play_turn(scene, policy)
    assert uses(scene) == 0
