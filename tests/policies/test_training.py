"""`lichsim train` is repeatable, can be stopped and resumed, and keeps to its budget."""

import contextlib
import re
import shlex
import signal

import numpy as np
import psutil
import pytest

from lichsim.api.training import FIRST_TRAINING_SEED
from lichsim.engine.context import CERTAIN_WIN
from lichsim.engine.records import allocate, dtype_of
from lichsim.errors import InputError
from lichsim.games.lich_king.content.effect_words import EFFECTS
from lichsim.games.lich_king.content.words import TRIGGERS
from lichsim.games.lich_king.game import GAME
from lichsim.play.simulator import Simulator
from lichsim.workflows.train import train
from lichsim_policies import tuning
from lichsim_policies.learned.network import Activations, Network, prepare_policy_head, prior, run_value_head
from lichsim_policies.learned.training import schedule
from lichsim_policies.learned.training.learner import Learner
from lichsim_policies.learned.training.self_play import TrainingSample
from lichsim_policies.learned.weights import network_from, read_weights
from lichsim_policies.lich_king.expert.parameters import INPUTS, SHIPPED
from lichsim_policies.lich_king.expert.training.homebrew import with_made_up_components
from lichsim_policies.lich_king.heuristic.tuning import TUNER
from tests.processes import IN_SMALL_CHUNKS, WITHOUT_THREADS, is_alive, started, wait_until
from tests.support import ROOT

FEW = {"expert": ("npz", 192), "heuristic": ("toml", 96)}
both = pytest.mark.parametrize("policy", FEW)


@pytest.fixture(autouse=True)
def short_rounds(monkeypatch):
    """Shrink the schedules, so that a few games make several rounds and checkpoints."""
    for name, value in {"SCENARIOS_A_TASK": 4, "TASKS_A_ROUND": 2, "ROUNDS_A_CHECKPOINT": 2}.items():
        monkeypatch.setattr(schedule, name, value)
    for name, value in {"CANDIDATES": 6, "TABLES_A_GENERATION": 2}.items():
        monkeypatch.setattr(tuning, name, value)
    monkeypatch.setattr(TUNER, "games_a_table", 1)


def trained(tmp_path, policy, name, report=lambda *_: None, **flags):
    """Train a policy on a few games, and return the bytes of its weights file."""
    suffix, games = FEW[policy]
    out = tmp_path / f"{name}.{suffix}"
    train({"policy": policy, "games": games, "out": out, "jobs": 1} | flags, report)
    assert not list(tmp_path.glob("*.checkpoint"))
    return out.read_bytes()


@pytest.mark.parametrize("policy", [pytest.param("expert", marks=pytest.mark.slow), "heuristic"])
def test_the_seed_decides_the_weights_whatever_the_cores_and_the_stops(tmp_path, policy):
    whole = trained(tmp_path, policy, "whole")
    assert trained(tmp_path, policy, "parallel", jobs=2) == whole != trained(tmp_path, policy, "other", seed=1)

    def stop_midway(done, total, status):
        if done > total / 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        trained(tmp_path, policy, "stopped", stop_midway)
    with pytest.raises(InputError, match="is from a training with other content, seed, games or start"):
        trained(tmp_path, policy, "stopped", seed=1)
    reported = []
    assert trained(tmp_path, policy, "stopped", lambda done, total, _: reported.append(done / total)) == whole
    assert (reported[0] > 0.4, reported[-1]) == (True, 1)


@both
def test_it_trains_for_a_users_content_and_says_how_to_play_with_the_result(cli, policy):
    content = ("--content", ROOT / "tests/games/lich_king/homebrew.toml")
    command = ("train", "--policy", policy, *content, "--start", "shipped", "--games", FEW[policy][1], "--jobs", 1)
    code, _, err = cli(*command)
    assert (code, "games" in err, "equal the shipped" in err) == (0, True, False)
    played_as = shlex.split(err.rpartition("Play with: ")[2])
    code, out, _ = cli("run", *content, "--heroes", "gambler,jaina", *played_as, "--games", 40, "--out", "run")
    assert (code, f"{policy}:{policy}-weights.{FEW[policy][0]}" in out, " 0.0%  " in out) == (0, True, False)
    assert "matches the stored row" in cli("replay", "run")[1]
    assert "exists already" in cli(*command)[2]


@both
def test_games_is_a_hard_limit_and_too_few_are_refused_with_the_least(tmp_path, monkeypatch, policy):
    games, play, self_play = [], Simulator.play, schedule._play
    monkeypatch.setattr(Simulator, "play", lambda self, *rest: games.append(rest[-1]) or play(self, *rest))
    monkeypatch.setattr(
        schedule, "_play", lambda *all: games.append(len(all[3]) * schedule.GAMES_A_SCENARIO) or self_play(*all)
    )
    with pytest.raises(InputError, match=r"games[ =]\d+`? or more") as refusal:
        trained(tmp_path, policy, "none", games=1)
    least = int(re.search(r"games[ =](\d+)`? or more", str(refusal.value))[1])
    with pytest.raises(InputError, match=f"games[ =]{least}`? or more"):
        trained(tmp_path, policy, "none", games=least - 1)
    for budget in (least, least + 1, 3 * least - 1, 3 * least + 1):
        games.clear()
        trained(tmp_path, policy, budget, games=budget)
        assert budget / 2 < sum(games) <= budget


@pytest.mark.parametrize("out", [None, "mine.toml"])
def test_two_trainings_at_once_share_no_file(tmp_path, monkeypatch, out):
    monkeypatch.chdir(tmp_path)
    flags = {"policy": "heuristic", "games": 96, "jobs": 1, "out": out}
    alone = [trained(tmp_path, "heuristic", f"alone-{seed}", seed=seed) for seed in (0, 1)]

    def stop(*_):
        raise KeyboardInterrupt

    def start_another(done, total, status):
        if done == total / 2:
            with pytest.raises(InputError, match="another training") if out else pytest.raises(KeyboardInterrupt):
                train(flags | {"seed": 1}, stop)

    first = train(flags, start_another)[0].partition(":")[2]
    assert (tmp_path / first).read_bytes() == alone[0]
    if not out:
        reported = []
        second = train(flags | {"seed": 1}, lambda done, *_: reported.append(done))[0].partition(":")[2]
        assert (second, (tmp_path / second).read_bytes()) == ("heuristic-weights-2.toml", alone[1])
        assert len(reported) == 7, "It goes on from its own checkpoint."
    assert {path.suffix for path in tmp_path.iterdir()} == {".toml"}


def test_a_file_that_appears_during_a_training_is_kept(tmp_path):
    out = tmp_path / "mine.toml"
    played_as, _ = train({"policy": "heuristic", "games": 48, "jobs": 1, "out": out}, lambda *_: out.write_text("mine"))
    assert (out.read_text(), played_as) == ("mine", f"heuristic:{tmp_path / 'mine-2.toml'}")


KILLED = [
    ("train --policy heuristic", signal.SIGKILL),
    *(
        pytest.param(command, how, marks=pytest.mark.slow)
        for command in (
            "train --policy heuristic",
            "tune --game tricks --target 0.9 --knobs hand --policy search:3000 --budget 10000000",
            "sensitivity --game tricks --knobs hand --policy search:3000 --games 1000000",
            "balance --hero jaina --policy heuristic --difficulty heroic --games 1000000",
        )
        for how in (signal.SIGTERM, signal.SIGKILL)
    ),
]


@pytest.mark.parametrize(("command", "how"), KILLED)
@pytest.mark.slow
def test_the_workers_of_a_killed_command_end(tmp_path, command, how):
    def workers():
        assert process.poll() is None, process.communicate()
        # The helper that compiles a policy may end while the children are being read.
        with contextlib.suppress(psutil.NoSuchProcess):
            return [child for child in process.children() if "LokyProcess" in " ".join(child.cmdline())]
        return []

    with started("-c", WITHOUT_THREADS + IN_SMALL_CHUNKS, *command.split(), "--jobs", 2, cwd=tmp_path) as process:
        # By then they are past their start, where a lost parent would end them anyway.
        wait_until(lambda: sum(worker.cpu_times().user > 1 for worker in workers()) == 2)
        children = process.children(recursive=True)
        try:
            process.send_signal(how)
            wait_until(lambda: not any(map(is_alive, children)))
        finally:
            for child in filter(is_alive, children):
                child.kill()


def test_training_plays_no_seed_that_a_run_would_by_default(tmp_path, monkeypatch):
    seeds, play, self_play = set(), Simulator.play, schedule._play
    monkeypatch.setattr(Simulator, "play", lambda self, seed, *rest: seeds.add(seed) or play(self, seed, *rest))
    monkeypatch.setattr(schedule, "_play", lambda *all: seeds.add(all[4] + 1) or self_play(*all))
    for policy in FEW:
        trained(tmp_path, policy, "weights")
    assert seeds == {FIRST_TRAINING_SEED, FIRST_TRAINING_SEED + 1}


def test_the_learner_fits_known_values_and_choices_and_its_whole_numbers_keep_the_fit():
    rng, tops = np.random.RandomState(0), np.array(list(INPUTS.position.values()))
    samples = np.zeros(8000, dtype_of(TrainingSample))
    codes, options = samples["codes"]["values"], samples["options"]["values"]
    codes[:, :6] = rng.randint(0, tops[:6] + 1, (8000, 6))
    chances = 1 / (1 + np.exp(-(codes[:, 0] - 4) / 2 * np.where(codes[:, 2], 1, -1)))
    samples["target"]["win"], samples["target"]["margin"] = (
        CERTAIN_WIN * chances,
        CERTAIN_WIN * codes[:, 1].astype(int) // 6,
    )
    # Of two sorts of action, one feature of the position says which is chosen.
    options[:, 0, 0], options[:, 1, 0] = codes[:, 2], 1 - codes[:, 2]
    samples["is_judged"], samples["option_count"] = True, 2
    learner = Learner.starting_from(INPUTS, None, rng)
    fits = [learner.learn(samples, rng.randint(8000, size=100_000), 0.004, 1) for _ in range(6)]
    assert fits[0].error > 0.1 > 0.02 > fits[-1].error
    assert fits[-1].agreement > 0.9
    network, own = Network(network_from(learner.whole_numbers(), INPUTS)), allocate(Activations)
    for sample, chance in zip(samples[:20], chances, strict=False):
        own.observed.raw["values"] = sample["codes"]["values"]
        run_value_head(network, own)
        assert own.outputs.win / CERTAIN_WIN == pytest.approx(chance, abs=0.05)
        assert own.outputs.margin == pytest.approx(sample["target"]["margin"], abs=CERTAIN_WIN / 10)
        prepare_policy_head(network, own)
        priors = []
        for option in sample["options"][:2]:
            own.action.raw["values"] = option["values"]
            priors.append(prior(network, own))
        assert priors[0] > priors[1]


def test_starting_from_weights_begins_with_exactly_those():
    shipped = read_weights(SHIPPED, INPUTS)
    again = Learner.starting_from(INPUTS, shipped, np.random.RandomState(0)).whole_numbers()
    assert all(np.array_equal(again[name], shipped[name]) for name in shipped)


def test_the_made_up_components_use_the_whole_vocabulary():
    rng = np.random.RandomState(0)
    contents = [with_made_up_components(GAME.boxed_content, rng) for _ in range(100)]
    abilities = [placed.ability for content in contents for placed in content.abilities]
    assert set(EFFECTS) - {effect.do for ability in abilities for effect in ability.effects} == {"replace_quest"}
    assert {ability.when for ability in abilities} == set(TRIGGERS)
