import numpy as np
import pytest

import lichsim
from tests.analysis.planted import REWARDS, cell, planted


def test_intervals_cover_though_every_cell_lays_out_the_same_rewards(effort):
    """u adds 10 points and v takes 10 away, so the blank w displaces nothing of worth."""
    rng, cells = np.random.default_rng(0), []
    for run in effort.runs(250):
        drawn, luck = rng.choice(list(REWARDS), 400), rng.random(400)
        for level, rate in enumerate([0.4, 0.5, 0.6]):
            won = luck < rate + 0.1 * (drawn == "u") - 0.1 * (drawn == "v")
            cells.append(cell(won, difficulty=str(level), variant=str(run), rewards=drawn.tolist()))
    table = planted(cells).table("rewards")
    truth = table["component"].map({"u": 0.12, "v": -0.12}).fillna(0)
    assert effort.covers(table, truth, 0.935, 0.97)
    assert table.loc[table["component"] == "w", "effect"].mean() == pytest.approx(0, abs=0.012 * effort.divisor**0.5)


def test_blank_rewards_measure_as_nothing_in_real_games(tmp_path):
    """Winners take every reward, so a win rate "when taken" would flatter each of these."""
    blanks = [f"blank-{number}" for number in range(6)]
    (tmp_path / "blanks.toml").write_text("".join(f'[rewards.{key}]\nname = "{key}"\n' for key in blanks))
    results = lichsim.run(
        heroes="thrall,jaina",
        difficulty="mythic",
        policy="heuristic",
        content=tmp_path / "blanks.toml",
        rewards=blanks,
        games=3000,
    )
    table, games = results.table("rewards"), results.games
    assert sorted(table["component"]) == blanks
    assert not table["clear"].any()
    assert games.loc[games["quests_done"] >= 3, "won"].mean() > 2 * games["won"].mean()
    has = games["rewards"].str.contains("blank-0")
    effect = table.loc[table["component"] == "blank-0", "effect"].item()
    assert effect == pytest.approx(games.loc[has, "won"].mean() - games.loc[~has, "won"].mean())


def test_a_fixed_set_up_has_no_effects_to_measure():
    with pytest.raises(lichsim.InputError, match="random set-up"):
        planted([cell([0, 1] * 9, rewards=["u+v"] * 18)]).table("rewards")
