import csv
import io
import json
import re
import shlex

import pytest

import lichsim
from lichsim.api.registry import game_names
from lichsim.cli.output import Format, print_listing
from tests.support import ROOT, python

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
SLOW_PAGES = (
    "policies.md",
    "play-a-game.md",
    "tune-to-a-target.md",
    "your-group.md",
    "find-what-matters.md",
    "wow-tcg.md",
)
"""Their examples compile `search` or a trainer, review a whole game, or run studies that have tests of their own."""
SMALL = {
    **{command: ["--games", 5] for command in ("run", "train")},
    "balance": ["--games", 2, "--players", 2],
    "sensitivity": ["--games", 2, "--heroes", "thrall,jaina"],
    "tune": ["--budget", 200],
}
DUO = ("run", "--heroes", "thrall,jaina", "--games", 30)


def test_run_prints_data_on_stdout_and_notes_on_stderr(cli, tmp_path):
    code, out, err = cli(*DUO, "--difficulty", "all", "--format", "json", "--out", "run")
    assert code == 0
    assert json.loads(out) == lichsim.load(tmp_path / "run").summary().to_dict("records")
    assert [row["difficulty"] for row in json.loads(out)] == ["beginner", "normal", "heroic", "mythic"]
    assert "120/120 games" in err
    (assumptions,) = [line for line in err.splitlines() if "assumed" in line]
    assert "Chain Lightning" in assumptions
    assert cli("summary", "run", "--format", "json")[1] == out


def test_the_table_shows_whole_keys_that_replay_accepts(cli, tmp_path):
    _, out, _ = cli(
        "run", "--heroes", "thrall,jaina,sylvanas,muradin,liadrin", "--heroes", "tirion,varian", "--games", 5
    )
    (folder,) = (tmp_path / "results").iterdir()
    rows = [line for line in out.splitlines() if re.match(r"\S+/\dp/", line)]
    assert len(rows) == 2
    for row in rows:
        assert re.search(r"\d+\.\d% to \d+\.\d%$", row)
        code, story, _ = cli("replay", folder, "--cell", row.split()[0], "--index", 4)
        assert (code, story.splitlines()[-1].endswith("This matches the stored row.")) == (0, True)


def test_summary_groups_by_columns_as_csv(cli):
    cli("run", "--players", 2, "--policy", "idle,random", "--games", 4, "--out", "run")
    rows = list(csv.DictReader(io.StringIO(cli("summary", "run", "--by", "policy,players", "--format", "csv")[1])))
    assert list(rows[0]) == [
        "policy",
        "players",
        "games",
        "wins",
        "draws",
        "capped",
        "win_rate",
        "ci_low",
        "ci_high",
    ]
    assert [(row["policy"], row["games"], row["wins"]) for row in rows] == [
        ("idle", "84", "0"),
        ("random", "84", "0"),
    ]


def test_the_example_game_uses_the_same_commands(cli):
    code, out, err = cli("run", "--game", "tricks", "--seat-policy", "heuristic,random", "--games", 200, "--out", "run")
    assert (code, "a+b/2p/heuristic+random" in out, "draws" in out, "assumed" in err) == (
        0,
        True,
        True,
        False,
    )
    assert "takes the trick" in cli("replay", "run")[1]
    assert "heuristic" in cli("show", "policies", "--game", "tricks")[1]


@pytest.mark.parametrize(
    ("topic", "rows"),
    [("heroes", 7), ("quests", 10), ("rewards", 9), ("policies", 9), ("assumptions", 15), ("games", len(game_names()))],
)
def test_show_lists_each_topic(cli, topic, rows):
    listing = json.loads(cli("show", topic, "--format", "json")[1])
    assert len(listing) == rows
    assert all(value != "" for row in listing for value in row.values())
    assert next(iter(listing[0].values())).split()[0] in cli("show", topic)[1]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("run --heroes thrall,jania", "unknown hero 'jania'. Did you mean 'jaina'"),
        ("run --heroes thrall,jaina,Thrall", "the hero 'thrall' is named twice"),
        ("run --heroes thrall,jaina,tirion,varian,muradin,liadrin", "2 to 5 heroes, not 6"),
        ("run --heroes thrall", "2 to 5 heroes, not 1"),
        ("run --heroes thrall --heroes jaina", "2 to 5 heroes, not 1"),
        ("run --heroes t,jaina", "could be more than one hero"),
        ("run --heroes ''", "2 to 5 heroes, not 0"),
        ("run --heroes thrall,jaina,varian,tirion --players 1", "players = 1 needs 3 heroes"),
        ("run --heroes thrall,jaina,varian,tirion --players 3", "players = 3 needs 3 heroes"),
        ("run --players 6", "Choose 2 to 5, or 1 for solo"),
        ("run --players two", "players: 'two' is not a whole number"),
        ("run --games 0", "games: .* nearest valid value is 1"),
        ("run --seed -1", "seed: "),
        ("run --jobs 0", "jobs: 0 is too small"),
        ("run --difficulty hard", "Choose from: beginner, normal, heroic, mythic, all"),
        ("run --policy heuristik", "Did you mean 'heuristic'"),
        ("run --policy heuristic:mythc", "unknown weight set 'mythc'. Did you mean 'mythic'"),
        ("run --policy heuristic:a-file", "a-file is not a weights file of the heuristic"),
        ("run --policy expert:a-file", "a-file is damaged, or is not a weights file of the expert"),
        ("run --policy expert:mythic", "cannot read mythic"),
        ("run --policy search:0", "Give a budget from 1 to"),
        ("run --policy search:deep", "Give a budget from 1 to"),
        ("run --policy idle:3", "takes nothing after a colon"),
        ("run --policy missing.py", "cannot read missing.py"),
        ("run --mistakes 10", "mistakes: '10' is too large"),
        ("check missing.toml", "cannot read missing.toml"),
        ("train --policy random", "no weights to train. In lich-king, these have: expert, heuristic"),
        ("train --policy heuristic:mythic", "give just 'heuristic'"),
        ("train --out weights.toml", "go in a .npz file"),
        ("train --out a-file/weights.npz", "cannot write to a-file"),
        ("train --start a-file", "a-file is damaged"),
        ("train --games 0", "games: "),
        ("run --setup second", "setup: unknown word"),
        ("run --quests nexus,azjol", "both red"),
        ("run --quests icecrown", "last quest of every game"),
        ("run --rewards borrowed", "name at least 3"),
        ("run --seat-policy idle,random", "the team plays one policy"),
        ("run --game tricks --seat-policy idle", "2 entrants need 2 policies"),
        ("run --game tricks --heroes thrall,jaina", "unknown key 'heroes'"),
        ("run --game chess", "unknown game 'chess'"),
        ("run missing.toml", "cannot read missing.toml"),
        ("run --out a-file", "cannot write to a-file"),
        ("run --out a-file/below", "cannot write to a-file"),
        ("summary nowhere", "not a result folder"),
        ("replay a-file", "not a result folder"),
        ("show heros", "Did you mean 'heroes'"),
    ],
)
def test_bad_input_exits_2_with_one_message_and_no_work(cli, tmp_path, command, message):
    (tmp_path / "a-file").touch()
    code, out, err = cli(*shlex.split(command))
    assert (code, out, len(err.splitlines())) == (2, "", 1)
    assert re.search(message, err)
    assert [path.name for path in tmp_path.iterdir()] == ["a-file"]


def test_users_text_stays_text(cli, capsys):
    rows = [{"name": "=1+1"}, {"name": "[red]x[/red] :smile: \x1b[2J"}]
    print_listing(rows, Format.CSV)
    assert capsys.readouterr().out.splitlines()[1] == "'=1+1"
    print_listing(rows, Format.TABLE)
    assert "[red]x[/red] :smile: \\x1b[2J" in capsys.readouterr().out
    assert "\x1b" not in cli("run", "\x1b[2J.toml")[2]


@pytest.mark.parametrize(("command", "shown"), [([], "sensitivity"), (["summary"], "--by")])
def test_help_that_lists_no_games_flags_imports_nothing_heavy(command, shown):
    finished = python("-X", "importtime", "-m", "lichsim", *command, "--help")
    assert shown in finished.stdout
    assert not re.search(r"\| +(numba|numpy|pandas|pyarrow|scipy)$", finished.stderr, re.MULTILINE)


def test_it_runs_with_the_jit_off(cli, tmp_path):
    arguments = ("run", "--heroes", "thrall,jaina", "--policy", "random", "--games", 3, "--out")
    finished = python("-m", "lichsim", *arguments, tmp_path / "plain", NUMBA_DISABLE_JIT=1)
    assert finished.returncode == 0, finished.stderr
    cli(*arguments, "compiled")
    assert lichsim.load(tmp_path / "plain").games.equals(lichsim.load(tmp_path / "compiled").games)


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page.relative_to(ROOT).as_posix(), marks=[pytest.mark.slow] * (page.name in SLOW_PAGES))
        for page in PAGES
        if re.search(r"```sh\n(?:[^`]*\n)?lichsim ", page.read_text(encoding="utf-8")) and page.name != "add-a-game.md"
    ],
)
@pytest.mark.usefixtures("own_registry")
def test_the_examples_in_the_docs_run(cli, page, tmp_path):
    text = (ROOT / page).read_text(encoding="utf-8")
    (tmp_path / "experiments").symlink_to(ROOT / "experiments")
    commands = re.findall(r"^lichsim (.+)$", "\n".join(re.findall(r"```sh\n(.*?)```", text, re.DOTALL)), re.MULTILINE)
    assert commands
    programs = re.findall(r"(?:Save this as `(.+)`:\n\n)?```(python|toml)\n((?s:.*?))```", text)
    for name, _, code in programs:
        if name:
            (tmp_path / name).write_text(code, encoding="utf-8")
    for command in commands:
        words = shlex.split(command, comments=True)
        small = SMALL.get(words[0], [])[: 2 if {"--roles", "--game"} & set(words) else None]
        small = ["--budget", 2000] if "best" in words else small
        code, out, err = cli(*words[: words.index(">") if ">" in words else None], *small)
        assert code == 0 or (code == 1 and "Run it again with --budget" in out), (command, err)
    for name, language, code in programs:
        if language == "python" and not name:
            exec(code, {"__name__": "__main__"})
