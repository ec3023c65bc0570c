"""The expert plans its turn with a network or with named weights, and the network can be trained."""

import itertools

import numpy as np
import pytest

import lichsim
from lichsim.api.policies import find_policy
from lichsim.content.overlay import Layer
from lichsim.engine.decks import SURE
from lichsim.engine.loop import runner_up
from lichsim.games.pandemic.content.checks import errors_in
from lichsim.games.pandemic.content.vocabulary import Traits
from lichsim.games.pandemic.engine.codes import Kind, Op, Step, Trait
from lichsim.games.pandemic.game import GAME, LEGACY
from lichsim.workflows.train import train
from lichsim_policies.lich_king.expert.parameters import SHIPPED as ANOTHER_GAMES
from lichsim_policies.pandemic.expert.clock import chance_within
from lichsim_policies.pandemic.expert.curriculum import with_made_up_components
from lichsim_policies.pandemic.expert.evaluate import evaluate
from lichsim_policies.pandemic.expert.keys import cards_key, cubes_key, layout_key
from lichsim_policies.pandemic.expert.memory import cache_in
from lichsim_policies.pandemic.expert.parameters import INPUTS, SHIPPED
from tests.games.pandemic.scene import Scene
from tests.games.pandemic.test_policies import turn_of
from tests.support import ROOT, Stepper, first_scenario, play

EXPERT = find_policy("expert", GAME)
NAMED_WEIGHTS = ROOT / "tests/policies/weights/pandemic-expert.toml"
"""An earlier release trained these. They won 56% at TABLE then."""
TABLE = {"heroes": "medic,dispatcher,operations-expert", "difficulty": "standard"}
both_judges = pytest.mark.parametrize("policy", ["expert", f"expert:{NAMED_WEIGHTS}"], ids=["network", "weights"])


def features_of(game, context):
    """Return the features of a position by name."""
    evaluate(game.state, game.rules, context)
    return dict(zip(INPUTS.position, cache_in(context.scratch).notes.activations.applied.values, strict=False))


def one_cure_from_a_win(roles="scientist,researcher"):
    scene = Scene(roles)
    scene.cure("red", "blue", "yellow")
    scene.cubes("Tehran", 1)
    return scene


def test_it_plans_once_and_then_follows_the_plan():
    scene, efforts = one_cure_from_a_win(), []
    scene.put("Lima", "scientist")
    scene.give("scientist", "Delhi", "Moscow", "Riyadh", "Cairo")
    context = scene.context_for(EXPERT)
    while not scene.is_over:
        index = scene.ask(EXPERT, context)
        efforts.append(context.effort)
        scene.apply(scene.legal[index])
    assert (scene.state.turn, efforts[0] > 10, efforts[1:]) == (1, True, [1, 1, 1])


@both_judges
def test_an_airlift_is_part_of_a_plan(policy):
    scene = one_cure_from_a_win()
    scene.put("Santiago", "researcher")
    scene.give("scientist", "Delhi", "Moscow", "Riyadh")
    scene.give("researcher", "Cairo", "Airlift")
    scene.board.actions_left = 2
    assert turn_of(scene, policy)[-1] == "Scientist cures black"


@pytest.mark.parametrize(("cubes", "is_played"), [(3, True), (0, False)])
def test_one_quiet_night_waits_for_a_night_that_needs_it(cubes, is_played):
    scene = Stepper(GAME, first_scenario(GAME, heroes="scientist,medic"), seed=1)
    steps, board = scene.steps(find_policy("idle", GAME)), scene.state.board
    next(steps)
    staged = Scene("scientist,medic")
    staged.board.deck = board.deck & ~staged.mask("One Quiet Night")
    staged.board.piles.raw[:] = board.piles.raw
    staged.board.piles.specials[0, 0] = 0
    for city in ("Tokyo", "Osaka"):
        staged.cubes(city, cubes)
    staged.infection_deck("Tokyo", "Osaka", "Lima", "Lagos", "Paris", "Delhi")
    staged.give("medic", "One Quiet Night")
    staged.board.actions_left = 0
    assert any("One Quiet Night" in move for move in turn_of(staged, "expert")) == is_played


def test_it_counts_the_infection_cards():
    scene = Scene()
    scene.infection_deck("Tokyo", "Osaka", "Lima", "Lagos", "Paris", discards=["Delhi"])
    context = scene.context_for(EXPERT)
    features_of(scene, context)
    packed = cache_in(context.scratch).chances
    chances = {
        city: [chance_within(packed[scene.names.city.index(city)], steps) / SURE for steps in (1, 2, 3)]
        for city in ("Osaka", "Lima", "Paris", "Delhi")
    }
    assert chances == {"Osaka": [1, 1, 1], "Lima": [0, 1, 1], "Paris": [0, 0, 1], "Delhi": [0, 0, 0]}


def test_features_that_are_kept_up_to_date_equal_those_worked_out_afresh():
    game = Stepper(GAME, first_scenario(GAME, heroes="dispatcher,researcher,quarantine-specialist,medic"), seed=2)
    kept, compared = game.context_for(EXPERT), 0
    for is_decision in game.steps(EXPERT):
        if is_decision and game.state.stack[game.state.depth - 1].step <= Step.HAND_LIMIT:
            assert features_of(game, kept) == features_of(game, game.context_for(EXPERT))
            compared += 1
    assert compared > 50


def test_named_weights_from_an_earlier_release_play_as_well_as_they_did_and_the_network_plays_better():
    by_weights, by_network = (
        play(GAME, name, 300, **TABLE)["won"].mean() for name in (f"expert:{NAMED_WEIGHTS}", "expert")
    )
    assert 0.5 < by_weights < by_network - 0.1


def test_another_games_network_is_refused():
    with pytest.raises(lichsim.InputError, match="is for another game"):
        find_policy(f"expert:{ANOTHER_GAMES}", GAME)


def test_it_plays_a_board_with_five_diseases_better_than_the_heuristic():
    cities = ("sydney", "osaka", "tokyo", "manila", "santiago", "lima", "essen", "milan", "mumbai")
    changes = {"diseases": {"green": {"name": "green"}}, "cities": {city: {"disease": "green"} for city in cities}}
    content = GAME.content_with([Layer(changes | {"numbers": {"cure_cards": 4}})])
    expert, heuristic = (play(GAME, name, 150, content, **TABLE)["won"].mean() for name in ("expert", "heuristic"))
    assert expert > heuristic > 0


def test_the_made_up_components_use_the_whole_vocabulary():
    rng = np.random.RandomState(0)
    contents = [with_made_up_components(GAME.boxed_content, rng) for _ in range(40)]
    used = np.any([role.row for content in contents for role in content.roles.values()], axis=0)
    assert [trait for trait in Trait if not used[trait]] == [
        trait for trait in Trait if trait.name.lower() not in Traits.model_fields
    ]
    assert {event.op for content in contents for event in content.events.values()} == set(Op)


@pytest.mark.slow
@pytest.mark.slow
def test_training_gives_a_network_that_plays(tmp_path):
    flags = {"game": "pandemic", "games": 400, "start": "shipped", "jobs": 1, "out": tmp_path / "mine.npz"}
    played_as, is_shipped = train(flags, lambda *_: None)
    assert not is_shipped
    assert play(GAME, played_as, 50, **TABLE)["won"].mean() > 0.6


@both_judges
def test_a_mistake_in_the_middle_of_a_plan_is_the_next_best_action_and_no_pass(policy):
    game, policy = Stepper(GAME, first_scenario(GAME, **TABLE), seed=4), find_policy(policy, GAME)
    context, kinds = game.context_for(policy), []
    while game.state.turn < 8:
        count = len(game.actions())
        best = game.ask(policy, context) if count > 1 else 0
        if 0 < game.state.board.actions_left < 4 and count > 8:
            kinds.append(game.legal[runner_up(best, count, context)].kind)
        game.apply(game.legal[best])
    assert np.mean(np.array(kinds) == Kind.PASS) < 0.3


@pytest.mark.parametrize("most", [1, 3, 4])
def test_positions_that_differ_by_a_cube_a_pawn_or_a_card_have_keys_of_their_own(most):
    scene = Scene(changes={"numbers": {"cubes_per_city": most, "starting_cubes": [1]}})
    layouts, cities = [], scene.names.city[:6]
    for counts in itertools.product(sorted({0, 1, min(2, most), most}), repeat=4):
        for city, count in zip(cities, counts, strict=False):
            scene.cubes(city, count)
        for city, hand, stored in itertools.product(cities[:2], (0, 1, 2), (0, 1, 2)):
            scene.put(city, "scientist")
            scene.board.hands[0], scene.board.stored[0] = hand, stored
            layouts.append(layout_key(scene.state))
            # 0 marks a cache that holds nothing.
            assert cards_key(scene.state) != 0 != cubes_key(scene.state)
    assert len(set(layouts)) == len(layouts)


@pytest.mark.parametrize("numbers", [{"draws": 4, "cubes": 120, "cubes_per_city": 6}, {"cubes": 18, "cure_cards": 1}])
def test_made_up_content_is_playable_even_beside_the_limits(numbers):
    content, rng = GAME.content_with([Layer({"numbers": numbers})]), np.random.RandomState(0)
    assert not any(errors_in(with_made_up_components(content, rng)) for _ in range(30))


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda: find_policy(f"expert:{SHIPPED}", LEGACY), "is a network, which cannot play a campaign"),
        (lambda: train({"game": "pandemic", "start": str(NAMED_WEIGHTS)}, print), "holds named weights"),
        (lambda: find_policy("expert:hard", GAME), "unknown weight set"),
    ],
)
def test_weights_of_the_wrong_kind_are_refused(ask, message):
    with pytest.raises(lichsim.InputError, match=message):
        ask()


def test_a_difficulty_after_the_colon_names_the_one_network():
    played = [
        play(GAME, name, 5, **TABLE)["decisions"].tolist() for name in ("expert", "expert:stand", "expert:heroic")
    ]
    assert played[0] == played[1] == played[2]
