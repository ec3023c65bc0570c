"""The expert plans its turn, follows the plan, wastes nothing, and measures luck fairly."""

import itertools

import numpy as np
import pytest

from lichsim.api.policies import find_policy
from lichsim.engine.context import CERTAIN_WIN
from lichsim.engine.records import allocate
from lichsim.games.lich_king.build import build_rules
from lichsim.games.lich_king.game import GAME
from lichsim_policies.learned.planner import Planning, is_new
from lichsim_policies.learned.training.curriculum import SelfPlayer, TrainingScenario, self_play_of
from lichsim_policies.learned.weights import network_from, read_weights
from lichsim_policies.lich_king.expert.candidates import is_worth_considering
from lichsim_policies.lich_king.expert.keys import layout_key
from lichsim_policies.lich_king.expert.parameters import BREADTH, INPUTS, SHIPPED
from lichsim_policies.lich_king.expert.static_features import static_features_for
from lichsim_policies.lich_king.expert.training.curriculum import CURRICULUM
from tests.games.lich_king.scene import BLOCK, HIT, Scene, load_content
from tests.policies.test_expert import REFERENCE
from tests.support import first_scenario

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


@pytest.fixture(scope="module")
def played():
    """Return, for some games, the first estimate, the result with its luck taken off, and the result itself."""
    content, scenario = GAME.boxed_content, first_scenario(GAME, **REFERENCE)
    records = TrainingScenario(build_rules(content, scenario), static_features_for(content, scenario))
    player = SelfPlayer(CURRICULUM, self_play_of(GAME), network_from(read_weights(SHIPPED, INPUTS), INPUTS))
    job, games = player.job, []
    job.games, job.lambda_permille = 1, 1000
    for job.first_index in range(600):
        job.wins = 0
        first = player.play(records, BREADTH)[0]
        games.append((first["estimate"]["win"] / CERTAIN_WIN, first["target"]["win"] / CERTAIN_WIN, job.wins))
    return np.array(games).T


def test_taking_luck_off_keeps_the_mean_and_cuts_the_noise(played):
    _, luckless, won = played
    assert abs(np.mean(won - luckless)) < 3 * np.std(won - luckless) / len(won) ** 0.5
    assert np.var(luckless) < 0.6 * np.var(won)


def test_it_knows_its_chances_at_the_start_of_a_game(played):
    estimates, luckless, _ = played
    assert np.mean(estimates) == pytest.approx(np.mean(luckless), abs=0.05)


def test_an_action_that_fights_with_a_bonus_is_not_taken_for_the_plain_fight():
    smite = {"when": "action", "effects": [{"do": "fight", "bonus": 2}]}
    scene = Scene("jaina,tirion", {"heroes": {"jaina": {"abilities": {"remove": True, "smite": smite}}}})
    scene.enemies(scene.where("jaina"), 3)
    scene.scourge_deck(scene.where("jaina"), "gundrak", "dalaran")
    scene.state.despair, scene.state.actions_left = 6, 1
    assert play_out(scene)[0][0] == "use smite"


@pytest.mark.parametrize("numbers", [{"dice": {"count": 6}}, {"numbers": {"actions": 0}}])
def test_results_less_their_luck_stay_near_a_chance_with_unusual_numbers(numbers):
    content = load_content(numbers)
    scenario = first_scenario(GAME, content, **REFERENCE)
    player = SelfPlayer(CURRICULUM, self_play_of(GAME), network_from(read_weights(SHIPPED, INPUTS), INPUTS))
    player.job.games, player.job.lambda_permille = 20, 1000
    samples = player.play(
        TrainingScenario(build_rules(content, scenario), static_features_for(content, scenario)), BREADTH
    )
    assert -0.2 < samples["target"]["win"][samples["is_judged"]].mean() / CERTAIN_WIN < 1.2


def test_each_ghoul_that_is_removed_gives_a_layout_of_its_own():
    scene, layouts = Scene("jaina,tirion"), []
    spaces = list(scene.content.spaces)[:4]
    for counts in itertools.product(range(4), repeat=len(spaces)):
        for space, count in zip(spaces, counts, strict=True):
            scene.enemies(space, count)
        layouts.append(layout_key(scene.state))
    assert len(set(layouts)) == len(layouts)
