import csv
import io
import json

import pytest

import lichsim
from lichsim.analysis.display import records
from tests.analysis.awkward import HERO, NAME


def test_commands_print_what_python_returns(cli, awkward_run):
    for arguments, table in [
        (["heroes", "--where", "Mistakes = 0.1"], awkward_run.where(mistakes=0.1).heroes()),
        (["table", "synergy"], awkward_run.table("synergy")),
        (["compare", "--by", "mistakes", "--margin", "50%"], awkward_run.compare("mistakes", margin=0.5)),
        (["compare", "--by", "mistakes", "--flipped"], awkward_run.compare("mistakes", flipped=True)),
    ]:
        code, out, _ = cli(arguments[0], awkward_run.folder, *arguments[1:], "--format", "json")
        assert (code, json.loads(out)) == (0, records(table))


def test_names_stay_text_in_the_terminal_and_in_csv(cli, awkward_run):
    _, out, err = cli("heroes", awkward_run.folder)
    assert (NAME in out, "Thrall †" in out, "† Rests on assumed" in err) == (True, True, True)
    rows = list(csv.DictReader(io.StringIO(cli("heroes", awkward_run.folder, "--format", "csv")[1])))
    assert (f"'{HERO}", f"'{NAME}") in [(row["hero"], row["name"]) for row in rows]
    assert min(float(row["effect"]) for row in rows) < 0


def test_of_two_folders_the_first_is_the_baseline(cli, tmp_path):
    (tmp_path / "harder.toml").write_text("numbers.despair_limit = 4")
    request = {"heroes": "thrall,jaina", "policy": "heuristic", "games": 200}
    rates = [
        lichsim.run(**request, content=content, out=out).summary()["win_rate"].item()
        for out, content in (("box", []), ("house", "harder.toml"))
    ]
    (row,) = json.loads(cli("compare", "box", "house", "--plot", "both.svg", "--format", "json")[1])
    assert (row["folder"], row["baseline"], row["verdict"]) == ("house", "box", "harder")
    assert (row["flipped_to_win"] - row["flipped_to_loss"]) / 200 == pytest.approx(rates[1] - rates[0])
    assert "compared with box" in (tmp_path / "both.svg").read_text(encoding="utf-8")


def test_figures_and_reports_land_in_the_folder_which_still_resumes(cli, tmp_path):
    run = ("run", "--heroes", "thrall,jaina", "--policy", "heuristic", "--games", 20, "--out", "run")
    cli(*run)
    assert cli("plot", "run", "desp", "--format", "SVG")[0] == cli("report", "run")[0] == cli(*run)[0] == 0
    assert {"despair.svg", "report.html"} <= {path.name for path in (tmp_path / "run").iterdir()}
    code, story, _ = cli("replay", "run", "--pick", "typical", "--turn", 2, "--board", "board.png")
    assert (code, story.endswith("matches the stored row.\n"), (tmp_path / "board.png").exists()) == (0, True, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["plot", "despare"], "Did you mean 'despair'"),
        (["plot", "board"], "--board board.png"),
        (["plot", "heroes", "--out", "a.png", "--format", "pdf"], "does not end in .pdf"),
        (["table", "heroes", "--by", "lineup"], "cannot be split by lineup"),
        (["table", "despair", "--by", "turns"], "unknown column to split by"),
        (["summary", "--where", "mythic"], "COLUMN=VALUE"),
        (["summary", "--where", "players=4"], "Choose from: 2."),
        (["report", "--out", "report.pdf"], "ends in .html"),
        (["replay", "--pick", "best"], "closest, typical, fastest-loss"),
        (["replay", "--turn", "3"], "--board"),
    ],
)
def test_bad_input_exits_2_with_the_fix(cli, awkward_run, arguments, message):
    code, out, err = cli(arguments[0], awkward_run.folder, *arguments[1:])
    assert (code, out, message in err) == (2, "", True)
