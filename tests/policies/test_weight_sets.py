"""Files of named weights: which set a scenario gets, and what a user is told about a faulty file."""

import pytest

import lichsim
from lichsim.api.policies import find_policy
from lichsim.content.overlay import Layer
from lichsim.games.lich_king.game import GAME
from lichsim_policies.lich_king.heuristic.weights import SETS
from lichsim_policies.weight_sets import shipped_sets
from tests.support import play

DIFFICULTIES = list(GAME.boxed_content.difficulties)


def games_of(policy, difficulty, content=None):
    return list(play(GAME, policy, 30, content, heroes="thrall,jaina", difficulty=difficulty)["decisions"])


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_the_cell_picks_the_set_unless_one_is_forced(difficulty):
    by_default = games_of("heuristic", difficulty)
    assert [name for name in DIFFICULTIES if games_of(f"heuristic:{name}", difficulty) == by_default] == [difficulty]


def test_a_homebrew_difficulty_gets_the_nearest_set():
    content = GAME.content_with([Layer({"difficulties": {"doom": {"piles": 9, "stronghold_piles": []}}})])
    assert games_of("heuristic", "doom", content) == games_of("heuristic:mythic", "doom", content)


def test_a_file_of_weights_plays_under_its_own_name_however_it_is_saved(tmp_path):
    (path := tmp_path / "my weights.toml").write_bytes(
        SETS.shipped.read_text().upper().replace("\n", "\r\n").encode("utf-16")
    )
    assert find_policy(f"heuristic:{path}", GAME).name == "heuristic:my weights.toml"
    assert games_of(f"heuristic:{path}", "heroic") == games_of("heuristic", "heroic")


def test_any_name_of_a_difficulty_survives_the_file(tmp_path):
    sets = dict.fromkeys(['très "dur"', "a.b\\c", "x\ny"], shipped_sets(SETS)["normal"])
    (tmp_path / "a.toml").write_bytes(SETS.write(sets))
    assert SETS.read(tmp_path / "a.toml") == sets


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("\ndefeat =", "\ndefaet =", r"\[beginner\] unknown key 'defaet'. Did you mean 'defeat'"),
        ("\ndefeat =", "\n# defeat =", r"\[beginner\] defeat: this key is missing"),
        ("\ndefeat = ", "\ndefeat = 99999", r"\[beginner\] defeat: .* nearest valid value is 4000"),
        ("[mythic]", "[mythc]", r"no difficulty in \[mythc\]. Did you mean 'mythic'"),
        ("format = 1", "format = 2", "starts with: format = 1"),
        ("[beginner]", "", "under the name of a difficulty"),
    ],
)
def test_a_fault_in_a_file_names_the_set_and_the_key(tmp_path, old, new, message):
    (tmp_path / "a.toml").write_text(SETS.shipped.read_text().replace(old, new))
    with pytest.raises(lichsim.InputError, match=message):
        lichsim.run(policy=f"heuristic:{tmp_path / 'a.toml'}", heroes="thrall,jaina", games=1)
