"""Each game's network knows its chances, and measures luck fairly."""

import numpy as np
import pytest

from lichsim.engine.context import CERTAIN_WIN
from lichsim_policies.learned.training.curriculum import SelfPlayer, self_play_of
from lichsim_policies.lich_king.expert.training import curriculum as lich_king
from lichsim_policies.pandemic.expert import curriculum as pandemic
from tests.games.lich_king.scene import load_content
from tests.policies.test_expert import REFERENCE
from tests.support import first_scenario

TABLES = {
    "lich-king": (lich_king.CURRICULUM, REFERENCE),
    "pandemic": (pandemic.CURRICULUM, {"heroes": "medic,dispatcher,operations-expert", "difficulty": "standard"}),
}


def self_play(name, games, content=None):
    """Yield each game's training samples, and whether it was won."""
    curriculum, options = TABLES[name]
    game, learned = curriculum.game, curriculum.player
    content = content or game.boxed_content
    records = curriculum.records_of(content, first_scenario(game, content, **options))
    player = SelfPlayer(curriculum, self_play_of(game), learned.shipped_network())
    job = player.job
    job.games, job.lambda_permille = 1, 1000
    for job.first_index in range(games):
        job.wins = 0
        yield player.play(records, learned.breadth), job.wins


@pytest.fixture(scope="module", params=["lich-king", pytest.param("pandemic", marks=pytest.mark.slow)])
def played(request):
    """Return, for some games, the first estimate, the result with its luck taken off, and the result itself."""
    games = [
        (samples[0]["estimate"]["win"] / CERTAIN_WIN, samples[0]["target"]["win"] / CERTAIN_WIN, won)
        for samples, won in self_play(request.param, 600)
    ]
    return np.array(games).T


def test_taking_luck_off_keeps_the_mean_and_cuts_the_noise(played):
    _, luckless, won = played
    assert abs(np.mean(won - luckless)) < 3 * np.std(won - luckless) / len(won) ** 0.5
    assert np.var(luckless) < 0.75 * np.var(won)


def test_it_knows_its_chances_at_the_start_of_a_game(played):
    estimates, luckless, _ = played
    assert np.mean(estimates) == pytest.approx(np.mean(luckless), abs=0.05)


@pytest.mark.parametrize("numbers", [{"dice": {"count": 6}}, {"numbers": {"actions": 0}}])
def test_results_less_their_luck_stay_near_a_chance_with_unusual_numbers(numbers):
    samples = np.concatenate([own for own, _ in self_play("lich-king", 20, load_content(numbers))])
    assert -0.2 < samples["target"]["win"][samples["is_judged"]].mean() / CERTAIN_WIN < 1.2
