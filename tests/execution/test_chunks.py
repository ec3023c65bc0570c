import pytest

from lichsim.execution.chunks import seconds_a_game
from lichsim.experiment.experiment import read_experiment


@pytest.mark.parametrize("paused_call", [0, 1, 2])
def test_one_pause_does_not_make_a_policy_seem_slow(monkeypatch, paused_call):
    calls = []

    def made_up_clock(simulator, cell, seed, games):
        calls.append(games)
        return games * 1e-4 + 0.5 * (len(calls) - 1 == paused_call)

    monkeypatch.setattr("lichsim.execution.chunks._seconds_to_play", made_up_clock)
    assert seconds_a_game(read_experiment(None, {"game": "tricks", "policy": "idle"})) == {"idle": pytest.approx(1e-4)}
