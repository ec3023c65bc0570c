"""The expert plans its turn, follows the plan, and wastes nothing."""

import itertools

import pytest

from lichsim.api.policies import find_policy
from lichsim.constants import Outcome
from lichsim.engine.context import CERTAIN_WIN
from lichsim.engine.records import allocate
from lichsim.games.lich_king.engine.codes import Kind, Step
from lichsim.games.lich_king.engine.stack import top
from lichsim.games.lich_king.game import GAME
from lichsim_policies.learned.memory import ease_off
from lichsim_policies.learned.network import A_NAT
from lichsim_policies.learned.planner import Breadth, Planning, is_new
from lichsim_policies.lich_king.expert.candidates import is_worth_considering
from lichsim_policies.lich_king.expert.keys import layout_key
from tests.games.lich_king.scene import BLOCK, HIT, Scene
from tests.policies.test_expert import REFERENCE
from tests.support import Stepper, first_scenario

EXPERT = find_policy("expert", GAME)


def play_out(scene):
    """Play the rest of the turn, and return the name of each choice with the positions that it took."""
    context, turn, choices = scene.context_for(EXPERT), scene.state.turn, []
    while scene.state.turn == turn and not scene.is_over:
        names = scene.options()
        index = scene.ask(EXPERT, context) if len(names) > 1 else 0
        choices += [(names[index], context.effort)] * (len(names) > 1)
        scene.apply(scene.legal[index])
    return choices


def test_it_plans_a_walk_to_the_one_fight_that_saves_the_game_and_then_follows_the_plan():
    scene = Scene("muradin,tirion", {"heroes": {"muradin": {"abilities": {"remove": True}}}})
    scene.put("rivers-heart", "muradin")
    scene.state.despair = 6
    scene.enemies("the-wrathgate", 3)
    scene.scourge_deck("the-wrathgate", "gundrak", "dalaran", "kolramas")
    scene.dice(HIT, HIT)
    names, efforts = zip(*play_out(scene), strict=True)
    assert names == ("move vault-of-archavon", "move azjol-nerub", "move the-wrathgate", "fight")
    assert (efforts[0] > 10, efforts[1:]) == (True, (1, 1, 1))


def test_a_position_is_new_only_with_more_actions_left_than_before():
    planning = allocate(Planning)
    key, other = 123 << 30, (123 + (1 << 20)) << 30
    found = [is_new(planning, *asked) for asked in ((key, 2), (key, 2), (key, 0), (other, 0), (key, 3), (other, 0))]
    assert found == [True, False, False, True, True, False]


@pytest.mark.parametrize(
    ("ghouls", "abominations", "faces", "considered"),
    [
        (2, 0, (HIT, HIT), []),
        (3, 0, (HIT, HIT), ["fight-1", "fight-2"]),
        (0, 1, (HIT, BLOCK), ["fight-2"]),
        (0, 1, (BLOCK, BLOCK), ["fight-1", "fight-2"]),
    ],
)
def test_only_a_fight_card_that_removes_more_enemies_is_considered(ghouls, abominations, faces, considered):
    scene = Scene("jaina,tirion")
    scene.enemies(scene.where("jaina"), ghouls, abominations)
    scene.give("jaina", "fight-1", "fight-2")
    scene.dice(*faces)
    scene.do("fight")
    context = scene.context_for(EXPERT)
    found = [
        name.split()[1]
        for name, action in zip(scene.options(), scene.legal, strict=False)
        if name.startswith("play") and is_worth_considering(scene.state, scene.rules, context, action)
    ]
    assert found == considered


def test_an_action_that_fights_with_a_bonus_is_not_taken_for_the_plain_fight():
    smite = {"when": "action", "effects": [{"do": "fight", "bonus": 2}]}
    scene = Scene("jaina,tirion", {"heroes": {"jaina": {"abilities": {"remove": True, "smite": smite}}}})
    scene.enemies(scene.where("jaina"), 3)
    scene.scourge_deck(scene.where("jaina"), "gundrak", "dalaran")
    scene.state.despair, scene.state.actions_left = 6, 1
    assert play_out(scene)[0][0] == "use smite"


def test_it_hardly_ever_gives_up_two_actions_even_in_games_that_it_loses():
    scenario, turns, idle_turns, losses = first_scenario(GAME, **REFERENCE), 0, 0, 0
    for seed in range(25):
        game = Stepper(GAME, scenario, seed=seed)
        context = game.context_for(EXPERT)
        while not game.is_over:
            action = game.legal[game.ask(EXPERT, context) if len(game.actions()) > 1 else 0]
            idle_turns += (
                action.kind == Kind.PASS and top(game.state).step == Step.ACTIONS and game.state.actions_left > 1
            )
            game.apply(action)
        turns, losses = turns + game.state.turn, losses + (game.state.outcome == Outcome.LOSS)
    assert (losses > 2, idle_turns < turns / 50) == (True, True)


@pytest.mark.parametrize(("win", "width", "nats"), [(0.5, 3, 3.5), (0.8, 3, 3.125), (0.97, 2, 2), (0.999, 0, 1.5)])
def test_it_plans_the_more_narrowly_the_surer_the_win(win, width, nats):
    breadth = allocate(Breadth)
    breadth.width, breadth.prior_gap, breadth.easing = 3, 3.5 * A_NAT, 3 * A_NAT // 8
    ease_off(breadth, int(win * CERTAIN_WIN))
    assert (breadth.width, breadth.prior_gap) == (width, nats * A_NAT)


def test_each_ghoul_that_is_removed_gives_a_layout_of_its_own():
    scene, layouts = Scene("jaina,tirion"), []
    spaces = list(scene.content.spaces)[:4]
    for counts in itertools.product(range(4), repeat=len(spaces)):
        for space, count in zip(spaces, counts, strict=True):
            scene.enemies(space, count)
        layouts.append(layout_key(scene.state))
    assert len(set(layouts)) == len(layouts)
