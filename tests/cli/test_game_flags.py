"""Each game's options become flags."""

import json

import pytest

from tests.support import python


def test_help_lists_every_games_flags_or_only_those_of_the_game_named(cli):
    everything, one = cli("run", "--help")[1], cli("run", "--game", "pandemic", "--help")[1]
    assert [flag in everything for flag in ("--roles", "--quests", "--deck", "--blank")] == [True] * 4
    assert [flag in one for flag in ("--roles", "--quests", "--deck", "--blank")] == [True, False, False, False]


def test_a_command_offers_only_the_options_that_apply_to_it(cli):
    study, check = cli("tune", "--help")[1], cli("check", "--help")[1]
    assert ("--deck" in study, "--blank" in study, "--sealed" in check, "--deck" in check) == (True, False, True, False)


def test_flags_work_for_the_game_that_an_experiment_file_names(cli, tmp_path):
    (tmp_path / "mine.toml").write_text('game = "wow-tcg"\ngames = 2\n')
    code, out, _ = cli("run", "--deck", "grennan", "--deck=elendril", "mine.toml", "--format", "json")
    assert (code, [row["lineup"] for row in json.loads(out)]) == (0, ["elendril+grennan"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--deck", "grennan"], "It is for wow-tcg, and this is lich-king. Leave it out, or give another --game."),
        (["--game", "tricks", "--heroes", "a,b"], "It is for lich-king, pandemic"),
        (["--game", "chess", "--heroes", "a,b"], "unknown game 'chess'"),
        (["--heros", "a,b"], "--heroes"),
    ],
)
def test_a_flag_that_the_game_lacks_is_refused(cli, arguments, message):
    code, _, said = cli("run", *arguments)
    assert (code, message in said) == (2, True), said


def test_a_run_imports_no_other_game_or_its_policies(tmp_path):
    script = """
import atexit, sys
from lichsim.cli import main
atexit.register(lambda: print(*sys.modules))
main()
"""
    done = python("-c", script, "run", "--game", "tricks", "--players", 3, "--games", 1, cwd=tmp_path)
    parts = {part for name in done.stdout.split() if name.startswith("lichsim") for part in name.split(".")}
    assert parts & {"tricks", "lich_king", "pandemic", "wow_tcg", "wow_adventure"} == {"tricks"}
