"""The environments for reinforcement learning, and agents as policies."""

import copy
import pickle
import re
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

import lichsim
from lichsim.api.registry import find_game, game_names
from lichsim.play.live_game import LiveGame
from lichsim.play.rl.batch import BatchedEnv
from lichsim.play.stepper import Stepper
from tests.games.lich_king.test_any_content import Designer
from tests.support import ROOT, first_scenario


def marked(names):
    return [pytest.param(name, marks=[pytest.mark.slow] * (name not in ("tricks", "lich-king"))) for name in names]


@pytest.fixture(params=marked(game_names()))
def name(request):
    return request.param


@pytest.fixture
def options(name):
    game = find_game(name)
    return game.sample_options(game.boxed_content)[-1]


@pytest.fixture
def no_warnings():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        yield


def random_actions(step, rng):
    return (rng.random(step.masks.shape) * step.masks).argmax(axis=1)


@pytest.mark.usefixtures("no_warnings")
def test_pettingzoos_own_tests_pass(name, options):
    api_test(lichsim.env(name, **options), num_cycles=300)
    seed_test(lambda: lichsim.env(name, **options), num_cycles=100)


@pytest.mark.usefixtures("no_warnings")
@pytest.mark.parametrize("name", marked(["lich-king", "pandemic", "pandemic-legacy"]))
def test_gymnasiums_own_check_passes(name):
    check_env(gymnasium.make(f"lichsim.rl:lichsim/{name}-v0").unwrapped)
    assert "lichsim/tricks-v0" not in gymnasium.registry


def test_a_batch_plays_the_games_of_a_run(name, options):
    env, game, rng = lichsim.env(name, batch=3, **options), lichsim.make(name, **options), np.random.default_rng(0)
    step, states, started = env.reset(seed=5), [game.new_game(5, index) for index in range(3)], 3
    for _ in range(2400 if name == "pandemic-legacy" else 1200):
        actions = random_actions(step, rng)
        for place, state in enumerate(states):
            numbered = env.legal_actions(place)
            assert list(numbered.values()) == list(map(str, state.legal_actions()))
            assert (sorted(numbered), step.seats[place]) == (
                step.masks[place].nonzero()[0].tolist(),
                state.current_player(),
            )
            state.apply(numbered[actions[place]])
        step = env.step(actions)
        assert step.rewards.tolist() == [state.returns() for state in states]
        assert step.terminated.tolist() == [state.is_terminal() for state in states]
        for place in step.terminated.nonzero()[0]:
            states[place], started = game.new_game(5, started), started + 1
        if started > 6:
            break
    assert started > 3 or name == "wow-adventure"


def test_an_observation_hides_what_the_seat_may_not_see_and_tells_positions_apart(name, options):
    game, rng = find_game(name), np.random.default_rng(0)
    stepper = Stepper(game, game.boxed_content, first_scenario(game, **options))
    env, live, other, seen = BatchedEnv(stepper, 1), LiveGame(stepper), LiveGame(stepper), []
    live.start(0)
    while not live.is_over and len(seen) < 150:
        decision = live.decision()
        other.imagine(decision.state, decision.legal, len(seen))
        real, dealt_afresh = (env._encode(own.state, decision.legal)[0].observations.tobytes() for own in (live, other))
        assert real == dealt_afresh
        seen.append(real)
        live.apply(int(rng.integers(len(decision.legal))))
    assert len(set(seen)) > 0.9 * len(seen)


def meanings_of(env, steps):
    """Play at random, and return the words that each action's number has had."""
    step, rng, meanings = env.reset(seed=0), np.random.default_rng(0), {}
    for _ in range(steps):
        for number, words in env.legal_actions().items():
            meanings.setdefault(number, set()).add(words)
        step = env.step(random_actions(step, rng))
    return meanings


def test_a_number_always_means_the_same_action():
    env = lichsim.env("lich-king", batch=1, heroes="thrall,jaina,varian")
    meanings = meanings_of(env, 1000)
    assert 250 < env.action_count < 450
    assert meanings[env.action_groups["move"][0]] == {"move to Azjol-Nerub"}
    assert all(len(meanings.get(number, "x")) == 1 for number in env.action_groups["use_ability"])


@pytest.mark.parametrize("seed", [*range(3), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(3, 40))])
def test_every_action_of_any_homebrew_has_a_number_in_its_own_group(seed):
    game, designer, rng = find_game("lich-king"), Designer(seed), np.random.default_rng(seed)
    content = designer.content()
    env = BatchedEnv(Stepper(game, content, first_scenario(game, content, **game.sample_options(content)[0])), 8)
    step = env.reset(seed)
    groups = np.repeat(np.arange(len(env.action_groups)), list(map(len, env.action_groups.values())))
    for _ in range(300):
        for slot, entry in zip(env._slots, env._entries, strict=True):
            actions, found = slot["legal"][: slot["count"]], groups[entry["numbers"][: slot["count"]]]
            is_a_card = (actions["kind"] == list(env.action_groups).index("choose")) & (actions["item"] >= 0)
            assert (found == np.where(is_a_card, len(env.action_groups) - 1, actions["kind"])).all()
        step = env.step(random_actions(step, rng))


def test_an_observation_can_be_read_by_name():
    env = lichsim.env("lich-king", batch=2, heroes="thrall,jaina", seating="fixed")
    seen = env.reset(seed=4).observations.view(env.observation_dtype)[:, 0]
    assert seen["heroes"]["health"].tolist() == [[7, 6, 0, 0, 0]] * 2
    assert (seen["ghouls"].sum(axis=1).tolist(), seen["actions_left"].tolist()) == ([15, 15], [4, 4])


def test_an_illegal_action_changes_no_game():
    env = lichsim.env("lich-king", batch=2)
    with pytest.raises(lichsim.InputError, match=r"Call reset\(\) first"):
        env.step([0, 0])
    before = env.reset(seed=0).masks
    for wrong in (int(before[1].argmin()), -1, 1 << 32):
        with pytest.raises(lichsim.InputError, match=f"action {wrong} is not legal in game 1.*0: end the action step"):
            env.step([0, wrong])
    with pytest.raises(lichsim.InputError, match="give 2 whole numbers"):
        env.step([0.0, 0.0])
    fresh = lichsim.env("lich-king", batch=2)
    fresh.reset(seed=0)
    assert (env.step([0, 0]).observations == fresh.step([0, 0]).observations).all()


def test_a_rival_keeps_its_own_last_observation_and_the_winner_is_rewarded():
    env, rewards = lichsim.env("tricks", seating="fixed", render_mode="ansi"), {}
    env.reset(seed=3)
    assert (env.observe("player_1").any(), env.render().startswith("hand: ")) == (False, True)
    for agent in env.agent_iter():
        _, rewards[agent], is_over, _, info = env.last()
        env.step(None if is_over else info["action_mask"].argmax())
    state = lichsim.make("tricks", seating="fixed").new_game(3)
    while not state.is_terminal():
        state.apply(0)
    assert [rewards["player_0"], rewards["player_1"]] == state.returns() != [0, 0]


def test_gymnasium_takes_the_games_options_and_an_illegal_action_loses():
    env = gymnasium.make("lichsim.rl:lichsim/lich-king-v0", heroes=["thrall", "jaina"], difficulty="mythic")
    _, info = env.reset(seed=0)
    assert (env.unwrapped.seats, env.unwrapped.action_masks().tolist()) == (
        ("jaina", "thrall"),
        info["action_mask"].tolist(),
    )
    assert env.step(info["action_mask"].argmin())[1:3] == (-1, True)


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_as_its_original_does(copied):
    env = lichsim.env("lich-king", batch=2)
    env.reset(seed=1)
    twin = copied(env)
    assert (env.step([0, 0]).observations == twin.step([0, 0]).observations).all()


@pytest.mark.usefixtures("own_registry")
def test_an_agent_sees_in_a_run_what_it_saw_in_the_environment():
    @lichsim.policy(encoded=True)
    def agent(observation, mask):
        legal = mask.nonzero()[0]
        return legal[int(np.abs(observation.astype(int)).sum()) % len(legal)]

    env, decisions = lichsim.env("lich-king", heroes="thrall,jaina"), 0
    env.reset(seed=2)
    while not any(env.terminations.values()):
        observation, _, _, _, info = env.last()
        env.step(agent(observation, info["action_mask"]))
        decisions += 1
    assert lichsim.run(heroes="thrall,jaina", policy=agent, seed=2, games=1).games["decisions"].tolist() == [decisions]


@pytest.mark.usefixtures("own_registry")
def test_an_agents_illegal_action_is_reported():
    @lichsim.policy(encoded=True)
    def stubborn(observation, mask):
        return len(mask) - 1

    with pytest.raises(lichsim.RunError, match=r"test_environments.py, line .*the mask allows only: 0; "):
        lichsim.run(heroes="thrall,jaina", policy=stubborn, games=1)


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"batch": 0}, "too small"),
        ({"batch": 10**9}, "too large"),
        ({"seed": 1}, "reset"),
        ({"render_mode": "gl"}, "ansi"),
    ],
)
def test_a_wrong_request_is_refused(keys, cause):
    with pytest.raises(lichsim.InputError, match=cause):
        lichsim.env("tricks", **keys)


def test_the_examples_in_the_docs_run():
    page = (ROOT / "docs/train-an-agent.md").read_text("utf-8")
    programs = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(programs) == 3
    exec("\n".join(programs), {})
