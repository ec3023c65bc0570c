"""Users' policies, plain or jitted, from a file, a function or a package."""

import functools
import json
import os
import re
import sys
import textwrap

import numba
import pandas as pd
import pytest

import lichsim
from lichsim.api.policies import find_policy
from lichsim.api.registry import find_game
from lichsim.compiler.switch import USES_STOCK_NUMBA
from tests.support import ROOT, python

TRICKS = {"game": "tricks", "games": 30}
PLAIN_LAST = """
import lichsim

@lichsim.policy
def mine(view, actions):
    return actions[-1]  # é
"""
JITTED_LAST = """
import lichsim

def last_of(count):
    return count - 1

@lichsim.policy(jit=True)
def mine(state, rules, legal, count, context):
    return last_of(count)
"""


pytestmark = pytest.mark.usefixtures("own_registry", "cli")


def write(tmp_path, text, name="mine.py"):
    (tmp_path / name).write_text(textwrap.dedent(text).lstrip(), encoding="utf-8")
    return tmp_path / name


@pytest.mark.parametrize(
    ("settings", "jobs"),
    [
        pytest.param(TRICKS, 1, id="tricks"),
        pytest.param(TRICKS, 2, id="tricks in workers", marks=pytest.mark.slow),
        pytest.param({"heroes": "thrall,jaina", "games": 8}, 2, id="lich-king in workers", marks=pytest.mark.slow),
    ],
)
def test_plain_and_jitted_files_and_functions_play_the_same_games(tmp_path, settings, jobs):
    def mine(view, actions):
        return len(actions) - 1

    @numba.njit
    def compiled(state, rules, legal, count, context):
        return count - 1

    expected = lichsim.run(policy=mine, jobs=1, **settings).games
    assert set(expected["policy"]) == {"mine"}
    files = [write(tmp_path, PLAIN_LAST, "a b.py"), str(write(tmp_path, JITTED_LAST, "c,d.py"))]
    for policy in (mine, lichsim.policy(name="mine")(compiled), *files):
        pd.testing.assert_frame_equal(lichsim.run(policy=policy, jobs=jobs, **settings).games, expected)


def test_every_kind_of_policy_plays_the_same_in_workers(tmp_path):
    @numba.njit
    def compiled(state, rules, legal, count, context):
        return lichsim.random_below(context.stream, count)

    files = [write(tmp_path, PLAIN_LAST, "a b.py"), write(tmp_path, JITTED_LAST.replace("mine", "fast"), "c,d.py")]
    request = {"policy": [lambda view, actions: 0, compiled, *files], **TRICKS}
    pd.testing.assert_frame_equal(lichsim.run(**request, jobs=2).games, lichsim.run(**request, jobs=1).games)


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_a_notebooks_policies_follow_its_edits(jobs):
    """`exec` stands in for cells: the functions live in __main__ and have no file."""
    cells = """
    import sys, lichsim
    exec(compile('''
    PICK = 0
    @lichsim.policy(jit=True)
    def fast(state, rules, legal, count, context): return PICK * (count - 1)
    @lichsim.policy
    def slow(view, actions): return PICK * (len(actions) - 1)
    ''', "<cell>", "exec"))
    for PICK in (0, 1, 0):
        for name in ("fast", "slow"):
            results = lichsim.run(game="tricks", seat_policy=[name, "heuristic"], games=200, jobs=int(sys.argv[1]))
            print(results.summary()["wins"][0])
    """
    finished = python("-c", textwrap.dedent(cells), jobs)
    wins = finished.stdout.split()
    assert wins[0] == wins[1] == wins[4] == wins[5] != wins[2] == wins[3], finished.stderr


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_an_installed_package_offers_its_policy_and_a_broken_one_is_left_out(tmp_path, jobs):
    for name, text in (("good", PLAIN_LAST), ("broken", "import no_such_module")):
        write(tmp_path, text, f"{name}_bots.py")
        (about := tmp_path / f"{name}-1.dist-info").mkdir()
        (about / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1\n")
        (about / "entry_points.txt").write_text(f"[lichsim.policies]\n{name} = {name}_bots\n")
    command = ("-m", "lichsim", "run", "--game", "tricks", "--policy", "mine", "--jobs", jobs, "--format", "json")
    finished = python(*command, cwd=tmp_path, PYTHONPATH=os.pathsep.join([str(tmp_path), *sys.path]))
    assert [row["policy"] for row in json.loads(finished.stdout)] == ["mine"]
    assert "'broken_bots' is left out: No module named 'no_such_module'" in finished.stderr


def test_a_second_process_does_not_compile_a_users_policy_until_a_helper_beside_it_changes(tmp_path):
    write(tmp_path, JITTED_LAST.replace("def last_of(count):\n    return count - 1", "from my_helper import last_of"))

    def run(body):
        write(tmp_path, f"def last_of(count):\n    return {body}  # {tmp_path}\n", "my_helper.py")
        command = ("-m", "lichsim", "run", "--game", "tricks", "--seat-policy", "mine.py,heuristic", "--format", "json")
        finished = python(*command, cwd=tmp_path, PYTHONDONTWRITEBYTECODE=1)
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)[0]["wins"], "Compiling" in finished.stderr

    wins, _ = run("count - 1")
    assert run("count - 1") == (wins, False)
    assert run("0")[0] != wins


@pytest.mark.parametrize(
    "save", [lambda text: text.encode("utf-8-sig"), lambda text: text.replace("\n", "\r\n").encode("utf-16")]
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, save):
    (tmp_path / "Saved.PY").write_bytes(save(PLAIN_LAST))
    clean = lichsim.run(policy=write(tmp_path, PLAIN_LAST), **TRICKS).games
    assert lichsim.run(policy="Saved.PY", **TRICKS).games.equals(clean)


def test_a_file_of_several_policies_is_a_sweep_and_one_can_be_named(tmp_path):
    write(tmp_path, PLAIN_LAST + "\n@lichsim.policy(name='other')\ndef first(view, actions):\n    return 0\n")
    assert list(lichsim.run(policy="mine.py,idle", **TRICKS).summary()["policy"]) == ["idle", "mine", "other"]
    assert list(lichsim.run(seat_policy="mine.py:other,mine.py:mine", **TRICKS).summary()["policy"]) == ["other+mine"]
    with pytest.raises(lichsim.InputError, match=r"several policies: mine, other. Name one, as in mine.py:mine"):
        lichsim.run(seat_policy="mine.py,idle", **TRICKS)


def test_an_experiment_file_finds_a_policy_beside_it(tmp_path):
    (folder := tmp_path / "study").mkdir()
    write(folder, PLAIN_LAST)
    assert set(lichsim.run(write(folder, 'policy = "mine.py"', "a.toml"), **TRICKS).games["policy"]) == {"mine"}


def test_replay_needs_the_file_again_and_notices_an_edit(tmp_path, cli):
    write(tmp_path, PLAIN_LAST)
    run = ("run", "--game", "tricks", "--policy", "mine.py", "--games", 5, "--out", "run")
    assert cli(*run)[0] == 0
    code, _, err = cli("replay", "run")
    assert (code, "played by 'mine', which is not stored with it. Give it with --policy" in err) == (2, True)
    assert "This matches the stored row" in cli("replay", "run", "--policy", "mine.py")[1]
    write(tmp_path, PLAIN_LAST.replace("-1", "0"))
    assert "The policy mine has changed" in cli("replay", "run", "--policy", "mine.py")[2]
    assert "another version of a policy" in cli(*run)[2]


def test_a_manifest_never_gets_a_file_run(tmp_path):
    write(tmp_path, "open('ran', 'w')")
    results = lichsim.run(policy="idle", **TRICKS)
    results._dataset.manifest.cells[0].policies = ["mine.py", "mine.py"]
    with pytest.raises(lichsim.InputError, match="not stored with it"):
        lichsim.replay(results)
    assert not (tmp_path / "ran").exists()


PLAIN = "import lichsim\n@lichsim.policy\ndef mine(view, actions):\n    if view.turn == 2:\n        {}\n    return 0\n"
JITTED = (
    "import lichsim\n@lichsim.policy(jit=True)\ndef mine(state, rules, legal, count, context):\n"
    "    if state.turn == 2:\n        {}\n    return 0\n"
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN.format("return view.hnad"), "AttributeError: .*Did you mean 'hand'"),
        (PLAIN.format("return 1 // 0"), "ZeroDivisionError"),
        (PLAIN.format("view.hand = ()"), "AttributeError: the view is read-only"),
        (PLAIN.format("raise SystemExit(0)"), "SystemExit"),
        (PLAIN.format("return"), r"it returned None, .* The actions were: play \d"),
        (PLAIN.format("return -1"), "it returned -1"),
        (PLAIN.format("return True"), "it returned True"),
        (PLAIN.format("return str(actions[0])"), "it returned 'play"),
        (JITTED.format("return count"), r"it chose move \d, but the legal moves are 0 to"),
        (JITTED.format("return state.tricks[count + 99]"), "IndexError"),
        (JITTED.format("return count // (state.turn - 2)"), "ZeroDivisionError"),
        (JITTED.format("return None"), "TypeError: it returned None"),
    ],
)
def test_a_fault_in_play_names_the_file_the_line_the_game_and_the_turn(tmp_path, cli, text, message):
    write(tmp_path, text)
    code, out, err = cli("run", "--game", "tricks", "--policy", "mine.py")
    assert (code, out) == (1, "")
    line = 2 if USES_STOCK_NUMBA and "jit=True" in text else 5  # Stock numba can only name the policy's first line.
    assert re.search(rf"cell a\+b/2p/mine, policy 'mine', game 0, turn 2: mine.py, line {line} \(.*\): {message}", err)
    assert "Traceback" not in err


def test_a_fault_in_a_worker_is_reported_the_same_way(tmp_path, monkeypatch):
    monkeypatch.setattr("lichsim.execution.dispatch.seconds_a_game", lambda experiment: {"mine": 0.001})
    with pytest.raises(lichsim.RunError, match=r"turn 2: .*mine.py, line 5 .*ZeroDivisionError"):
        lichsim.run(policy=write(tmp_path, PLAIN.format("return 1 // 0")), jobs=2, **TRICKS)


def test_a_jitted_policy_that_returns_a_fraction_is_not_rounded(tmp_path):
    with pytest.raises(lichsim.RunError, match=r"mine.py, line \d .*it returned float64"):
        lichsim.run(policy=write(tmp_path, JITTED.format("return count / 2")), **TRICKS)


def test_ctrl_c_inside_a_plain_policy_stops_the_run_as_ctrl_c(tmp_path, cli):
    write(tmp_path, PLAIN.format("raise KeyboardInterrupt"))
    assert cli("run", "--game", "tricks", "--policy", "mine.py")[0] == 130


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN.format("return ("), r"mine.py, line 5 .*SyntaxError"),
        ("import lichsim\nimport nothing_here\n", "mine.py, line 2 .*ModuleNotFoundError"),
        ("def mine(view, actions): return 0", "mine.py has no policy. Put @lichsim.policy above"),
        (JITTED.format("pass").replace("(jit=True)", ""), r"mine.py, line 2 .*a plain policy takes \(view, actions\)"),
        (PLAIN.format("pass").replace("mine", "Expert"), "mine.py, line 2 .*'Expert' is a built-in policy"),
        (PLAIN.format("pass").replace("policy", "policy(name='a/b')"), "only letters, digits"),
        (PLAIN.format("pass").replace("policy", "policy('mine')"), "Give a name as name='mine'"),
        (PLAIN.format("pass").replace("policy", "policy(game='lich-king')"), "Give --game lich-king"),
        (JITTED.format("return state.trciks[0]"), "tricks: mine.py, line 5 .*no field 'trciks'. Did you mean 'tricks'"),
        (JITTED.format("return cuont"), "tricks: mine.py, line 5 .*cuont"),
        (JITTED.format("return count + 'a'"), "tricks: mine.py, line 5 .*numba cannot compile this"),
    ],
)
def test_a_fault_in_the_file_exits_2_before_any_work(tmp_path, cli, text, message):
    write(tmp_path, text)
    code, out, err = cli("run", "--game", "tricks", "--policy", "mine.py")
    assert (code, out, (tmp_path / "results").exists()) == (2, "", False)
    assert re.search(message, err.splitlines()[-1]), err


def test_two_policies_of_one_name_are_refused(tmp_path):
    files = [write(tmp_path, PLAIN_LAST, "a.py"), write(tmp_path, PLAIN.format("pass"), "b.py")]
    with pytest.raises(lichsim.InputError, match="two different policies are both called 'mine'"):
        lichsim.run(policy=files, **TRICKS)


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_each_file_gets_its_own_neighbours_as_they_are_now(tmp_path, jobs):
    uses_helper = JITTED_LAST.replace("def last_of(count):\n    return count - 1", "import helper")
    for name, body in (("low", "0"), ("high", "count - 1")):
        (folder := tmp_path / name).mkdir()
        write(folder, uses_helper.replace("mine", name).replace("last_of", "helper.pick"))
        write(folder, f"def pick(count):\n    return {body}\n", "helper.py")
    request = {**TRICKS, "seat_policy": "low/mine.py,high/mine.py", "jobs": jobs}
    expected = lichsim.run(**TRICKS, seat_policy=["idle", lambda view, actions: actions[-1]]).games["lead_by_turn"]
    assert lichsim.run(**request).games["lead_by_turn"].equals(expected)
    write(tmp_path / "high", "def pick(count):\n    return 0  # edited\n", "helper.py")
    both_idle = lichsim.run(**TRICKS, policy="idle").games["lead_by_turn"]
    assert lichsim.run(**request).games["lead_by_turn"].equals(both_idle)


def test_a_file_can_make_its_policies_in_a_loop_but_not_under_one_name(tmp_path):
    loop = "import lichsim\nfor n in (0, -1):\n    @lichsim.policy(name=f'p{n}')\n    def p(v, a, n=n): return a[n]\n"
    assert list(lichsim.run(policy=write(tmp_path, loop), **TRICKS).summary()["policy"]) == ["p-1", "p0"]
    with pytest.raises(lichsim.InputError, match="two policies called 'p'"):
        lichsim.run(policy=write(tmp_path, loop.replace("{n}", "")), **TRICKS)


def test_the_latest_definition_of_a_name_plays():
    for game in (None, "tricks", None):
        latest = lichsim.policy(name="mine", game=game)(lambda view, actions: 0)
        assert find_policy("mine", find_game("tricks")).choose is latest


def test_from_python_a_policy_prints_to_stdout_in_this_process_and_to_stderr_in_a_worker(tmp_path):
    write(tmp_path, PLAIN.format("print('thinking', flush=True)"))
    script = """
    import lichsim
    for jobs in (1, 2):
        lichsim.run(game="tricks", policy="mine.py", games=200, jobs=jobs)
        print("done")
    """
    finished = python("-c", textwrap.dedent(script), cwd=tmp_path)
    in_this_process, with_workers, _ = finished.stdout.split("done")
    assert in_this_process.count("thinking") == with_workers.count("thinking") + finished.stderr.count("thinking")
    assert "thinking" in finished.stderr


def test_on_the_command_line_what_a_policy_prints_stays_out_of_the_table(tmp_path, cli):
    write(tmp_path, "print('loading')\n" + PLAIN.format("print('thinking')"))
    _, out, err = cli("run", "--game", "tricks", "--policy", "mine.py", "--games", 3, "--format", "json")
    assert (json.loads(out)[0]["games"], "loading" in err, "thinking" in err) == (3, True, True)


def test_what_is_no_function_or_cannot_reach_a_worker_is_refused_in_words(tmp_path):
    with pytest.raises(lichsim.InputError, match=r"is not a function. Wrap it in one"):
        lichsim.policy(functools.partial(max))
    with (tmp_path / "log").open("w") as log, pytest.raises(lichsim.RunError, match="cannot be sent to a worker"):
        lichsim.run(policy=lambda view, actions: log.write(""), jobs=2, **TRICKS)


@pytest.mark.parametrize("example", ["plain_policy.py", "jitted_policy.py"])
def test_the_shipped_examples_are_short_and_play(example):
    path = ROOT / "experiments" / example
    assert len(lichsim.run(heroes="thrall,jaina", policy=path, games=2, jobs=1).games) == 2
    assert len(path.read_text().splitlines()) <= 20


@pytest.mark.slow
@pytest.mark.parametrize("example", ["plain_policy.py", "jitted_policy.py"])
def test_the_shipped_examples_pass_the_check(cli, example):
    path = ROOT / "experiments" / example
    code, out, _ = cli("check", path)
    assert (code, [line[:2] for line in out.splitlines()]) == (0, ["ok"] * 5)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("import random; return random.choice(actions)", "FAIL mine: plays a game the same way .*\n.*view.random"),
        ("return len(actions)", "FAIL mine: makes only legal moves.*\n.*mine.py, line 5"),
    ],
)
def test_check_fails_a_policy_that_would_spoil_results(tmp_path, cli, line, message):
    write(tmp_path, PLAIN.format(line))
    code, out, _ = cli("check", "mine.py", "--game", "tricks")
    assert code == 1
    assert re.search(message, out), out


def test_the_views_own_random_numbers_and_memory_pass_the_check(tmp_path, cli):
    write(tmp_path, PLAIN.format("return view.memory.setdefault(0, view.random.randrange(99)) % len(actions)"))
    assert cli("check", "mine.py", "--game", "tricks")[0] == 0
