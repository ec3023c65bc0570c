"""`lichsim train` is repeatable, can be stopped and resumed, and keeps to its budget."""

import re
import shlex
import signal

import numpy as np
import pytest

from lichsim.api.training import FIRST_TRAINING_SEED
from lichsim.engine.context import CERTAIN_WIN
from lichsim.engine.records import allocate
from lichsim.errors import InputError
from lichsim.play.simulator import Simulator
from lichsim.workflows.train import train
from lichsim_policies import tuning
from lichsim_policies.lich_king.expert import weights
from lichsim_policies.lich_king.expert.features import TOPS, WIDTH
from lichsim_policies.lich_king.expert.memory import Network
from lichsim_policies.lich_king.expert.training import schedule
from lichsim_policies.lich_king.expert.training.learner import Learner
from lichsim_policies.lich_king.expert.vectors import SCALE_BITS, Row, upper_layers
from lichsim_policies.lich_king.heuristic.tuning import TUNER
from tests.processes import is_alive, started, wait_until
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


@both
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
        schedule, "_play", lambda *all: games.append(len(all[1]) * schedule.GAMES_A_SCENARIO) or self_play(*all)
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
def test_the_workers_of_a_killed_command_end(tmp_path, command, how):
    def workers():
        assert process.poll() is None, process.communicate()
        return [child for child in process.children() if "LokyProcess" in " ".join(child.cmdline())]

    with started("-m", "lichsim", *command.split(), "--jobs", 2, cwd=tmp_path) as process:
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
    monkeypatch.setattr(
        schedule, "_play", lambda a, b, seed, *rest: seeds.add(seed + 1) or self_play(a, b, seed, *rest)
    )
    for policy in FEW:
        trained(tmp_path, policy, "weights")
    assert seeds == {FIRST_TRAINING_SEED, FIRST_TRAINING_SEED + 1}


def test_the_learner_fits_a_known_function_and_its_whole_numbers_keep_the_fit():
    rng, tops = np.random.RandomState(0), np.array(list(TOPS.values()))
    codes = np.zeros((8000, WIDTH), np.int8)
    codes[:, :6] = rng.randint(0, tops[:6] + 1, (8000, 6))
    logits = (codes[:, 0] - 4) / 2 * np.where(codes[:, 2], 1, -1)
    targets = (CERTAIN_WIN / (1 + np.exp(-logits))).astype(np.int32)
    learner = Learner.starting_from(None, rng)
    errors = [learner.learn(codes, targets, rng.randint(8000, size=100_000), 0.004, 1) for _ in range(5)]
    assert errors[0] > 0.1 > 0.01 > errors[-1]
    network, sums = Network(weights.network_from(learner.whole_numbers())), allocate(Row)
    for sample in range(20):
        active = np.flatnonzero(codes[sample])
        rows = network.raw["rows_before"][0, active] + codes[sample, active]
        sums.raw["values"] = network.raw["rows"]["values"][0, rows].sum(axis=0)
        assert upper_layers(sums, network.layers) / 4**SCALE_BITS == pytest.approx(logits[sample], abs=0.15)


def test_starting_from_weights_begins_with_exactly_those():
    shipped = weights.read_weights(weights.SHIPPED)
    again = Learner.starting_from(shipped, np.random.RandomState(0)).whole_numbers()
    assert all(np.array_equal(again[name], shipped[name]) for name in shipped)
