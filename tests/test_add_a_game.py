"""A game in another package: the example, the steps of docs/add-a-game.md, and the mistakes of a newcomer."""

import dataclasses
import importlib
import itertools
import json
import os
import re
import shlex
import shutil
import subprocess
import zipfile
from typing import Annotated

import numpy as np
import pytest
from hatchling.builders.wheel import WheelBuilder

import lichsim
from lichsim import api
from lichsim.api import registry
from lichsim.api.compile_errors import explained_compile_errors
from lichsim.api.defaults import rules_by_name
from lichsim.api.policies import find_policy
from lichsim.engine.records import dtype_of
from lichsim.play.simulator import play_loop_of
from lichsim.testing import Stepper, first_scenario
from tests.support import ROOT, python

EXAMPLE = ROOT / "examples" / "pig"
SOURCE = (EXAMPLE / "pig.py").read_text("utf-8")
PAGE = (ROOT / "docs" / "add-a-game.md").read_text("utf-8")
COMMANDS = [line for block in re.findall(r"```bash\n(.*?)```", PAGE, re.DOTALL) for line in block.splitlines()]
HELP = "lichsim run --game pig --help"
RUN_COMMANDS = """
import contextlib, io, json, shlex, sys
from lichsim.cli import main

answers = {}
for command in sys.argv[1:]:
    sys.argv, output = shlex.split(command), io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(output):
        try:
            main()
        except SystemExit as stop:
            answers[command] = stop.code or 0, " ".join(output.getvalue().split())
print(json.dumps(answers))
"""


def install(project, site):
    """Build a project's wheel and unpack it into a folder, which is all that pip would do with it."""
    (wheel,) = WheelBuilder(str(project)).build(directory=str(site.parent / "wheels"), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(site)


@pytest.fixture(scope="module")
def workshop(tmp_path_factory):
    """Make and install the page's packages. Return the arguments with which `python` runs beside them."""
    folder = tmp_path_factory.mktemp("workshop")
    shutil.copytree(EXAMPLE, folder / "examples" / "pig", ignore=shutil.ignore_patterns("__pycache__"))
    copying = [command for command in COMMANDS if command.split()[0] not in ("pip", "lichsim", "pytest")]
    subprocess.run(["bash", "-e", "-c", "\n".join(copying)], cwd=folder, check=True)
    for name, above_game, code in re.findall(r"```python\n# (\S+\.py)(, above GAME)?\n(.*?)```", PAGE, re.DOTALL):
        file = folder / name
        file.write_text(file.read_text().replace("\nGAME = ", f"\n{code}\nGAME = ") if above_game else code)
    hog = folder / "hog" / "hog.py"
    hog.write_text(hog.read_text().replace("    options_model=", "    checker=Checker(),\n    options_model="))
    for command in COMMANDS:
        if command.startswith("pip install -e "):
            install(folder / command.split()[-1], folder / "site")
    paths = filter(None, [str(folder / "site"), os.environ.get("PYTHONPATH")])
    return {"cwd": folder, "PYTHONPATH": os.pathsep.join(paths)}


def test_the_commands_of_the_page_work_on_the_installed_example_and_on_a_copy(workshop):
    commands = [HELP, *(command for command in COMMANDS if command.startswith("lichsim "))]
    answers = {}
    # One process cannot compile both, since the copy's state has the same fields as the example's.
    for _, of_one_game in itertools.groupby(commands, lambda command: "hog" in command):
        done = python("-c", RUN_COMMANDS, *of_one_game, **workshop)
        assert done.returncode == 0, done.stderr
        answers |= json.loads(done.stdout)
    assert {command: output for command, (code, output) in answers.items() if code} == {}
    assert list(answers) == commands

    def output_of(words):
        (output,) = (output for command, (_, output) in answers.items() if words in command)
        return output

    assert re.search("--safe-start .*A 1 on the first roll", output_of("--help"))
    assert "a+b/2p/random 2,000" in output_of("summary")
    assert re.search(r"Turn 1: A Rolls \d.*This matches the stored row", output_of("replay"))
    assert "Is it tense to the end?" in (workshop["cwd"] / "pig-results" / "report.html").read_text("utf-8")
    assert int(re.search(r"search:400\+random 200 (\d+)", output_of("search,random"))[1]) > 130
    assert re.search("goal.*sides.*head_start", output_of("show knobs"))
    assert "head_start" in output_of("sensitivity")
    assert "changed head_start: from 0 to" in output_of("check fair.toml")
    assert "ok careful: plays the same way in worker processes" in output_of("check hog/careful.py")
    assert "careful+hold-at-20 500" in output_of("hold-at-20")
    assert "One roll can win the game. Raise the goal." in output_of("sides=12")
    results = lichsim.load(workshop["cwd"] / "pig-results")
    assert (results.games["lead_by_turn"].map(len) == results.games["turns"]).all()


@pytest.mark.slow
@pytest.mark.parametrize("command", ["pytest examples/pig", *(line for line in COMMANDS if line.startswith("pytest"))])
def test_the_example_and_its_copy_pass_the_shipped_suite(workshop, command, monkeypatch):
    monkeypatch.delenv("NUMBA_BOUNDSCHECK")
    done = python("-m", *shlex.split(command), "-q", "-rs", **workshop)
    assert done.returncode == 0, done.stdout[-3000:]
    assert int(re.search(r"(\d+) passed", done.stdout)[1]) > 30
    assert "the class has no pieces hook" in done.stdout


def test_the_example_is_short_and_uses_only_the_public_module():
    assert len(SOURCE.splitlines()) <= 150
    assert re.findall(r"^(?:from|import) lichsim.*", SOURCE, re.MULTILINE) == ["from lichsim import api"]


def test_every_public_name_exists_and_every_class_and_function_is_documented():
    assert dir(api) == sorted(name for names in api._NAMES_BY_MODULE.values() for name in names)
    values = {name: getattr(api, name) for name in api.__all__}
    ours = {name: value for name, value in values.items() if getattr(value, "__module__", "").startswith("lichsim.api")}
    assert [name for name, value in ours.items() if not value.__doc__] == []
    assert not hasattr(api, "find_game")


def test_names_and_metadata_load_without_numba():
    code = "import sys, lichsim.api.metadata, lichsim.api.registry; lichsim.api.Tension; print('numba' in sys.modules)"
    assert python("-c", code).stdout == "False\n"


@pytest.fixture
def install_edited(tmp_path, monkeypatch, request):
    """Return a function that installs an edited copy of the example in this process, and returns the game's name."""
    module = re.sub(r"\W", "_", request.node.name).lower()

    def install_copy(old="", new="", entry_point="{name} = {name}:GAME", compiles=False):
        assert old in SOURCE
        source = SOURCE.replace(old, new).replace('"pig"', f'"{module}"')
        if compiles:
            # numba tells states apart only by their fields.
            source = source.replace("    pot: api.Int16\n", f"    pot: api.Int16\n    {module}: api.Int8\n")
        (tmp_path / f"{module}.py").write_text(source)
        (details := tmp_path / f"{module}-1.dist-info").mkdir()
        (details / "METADATA").write_text(f"Name: {module}\nVersion: 1\n")
        (details / "entry_points.txt").write_text(f"[lichsim.games]\n{entry_point.format(name=module)}\n")
        monkeypatch.syspath_prepend(tmp_path)
        importlib.invalidate_caches()
        registry._entry_points.cache_clear()
        return module

    yield install_copy
    registry._entry_points.cache_clear()


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ({"entry_point": "{name} = {name}:Game"}, "cannot be loaded from .*:Game: AttributeError"),
        ({"entry_point": "{name} = elsewhere:GAME"}, "No module named 'elsewhere'"),
        ({"entry_point": "{name} = {name}"}, 'is a module and not a Game. Write it as "module:GAME"'),
        ({"old": '"pig"', "new": '"hog"'}, "whose GameInfo calls it 'hog'. Give both the same name"),
        ({"old": "import numpy as np", "new": "import numpie"}, r"No module named 'numpie' \(.*\.py, line 9\)"),
        ({"old": "def narrate(", "new": "def narrate(("}, r"SyntaxError: .*\.py, line \d+"),
        ({"old": "    presenter=api.Presenter(narrate),\n"}, "missing 1 required keyword-only argument: 'presenter'"),
    ],
    ids=["attribute", "module", "no attribute", "other name", "import", "syntax", "part"],
)
def test_a_game_that_cannot_be_loaded_says_why_and_stops_no_other(install_edited, edit, message, caplog):
    name = install_edited(**edit)
    with pytest.raises(lichsim.InputError, match=message):
        lichsim.run(game=name)
    assert [game.info.name for game in registry.usable_games()] == [
        other for other in registry.game_names() if other != name
    ]
    assert re.search(f"A game is left out, because .*{message}", caplog.text)


def test_an_unknown_game_is_told_of_the_entry_point():
    with pytest.raises(lichsim.InputError, match=r"unknown game 'hog'.* a lichsim\.games entry point"):
        lichsim.run(game="hog")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("@api.jit\ndef seed_die", "def seed_die", "the function seed_die is not compiled. Put @api.jit above it."),
        ("api.clear_record(state)", "state.pot = len(dict(one=object()))", "Compiled code can use only numbers"),
        ("api.clear_record(state)", "state.pot = [1, 2][state.seat]", "cannot make lists or arrays"),
        ("api.clear_record(state)", "state.turn = state.pott", "there is no field 'pott'. Did you mean 'pot'?"),
    ],
    ids=["no jit", "object", "list", "misspelt field"],
)
def test_rules_that_cannot_be_compiled_are_named_by_line(install_edited, old, new, message):
    name = install_edited(old, new, compiles=True)
    game = registry.find_game(name)
    with pytest.raises(lichsim.InputError) as caught, explained_compile_errors("the rules of Pig"):
        play_loop_of(game)
    assert re.match(rf"numba cannot compile the rules of Pig: \S+{name}\.py, line \d+: ", str(caught.value))
    assert message in str(caught.value)


def test_a_registered_policy_that_cannot_be_compiled_is_named(install_edited):
    game = registry.find_game(install_edited(compiles=True))

    @api.register("typo", game=game.info.name)
    def typo(state, rules, legal, count, context):
        return state.pott

    with pytest.raises(lichsim.InputError, match=r"compile the policy 'typo': .*line \d+: there is no field 'pott'"):
        find_policy("typo", game).compile(game)


def test_a_position_with_no_legal_action_is_named(install_edited):
    game = registry.find_game(install_edited("return 2 if state.pot else 1", "return 0"))
    with pytest.raises(lichsim.RunError, match="Pig has no legal action in turn 1, but is not over"):
        next(Stepper(game, first_scenario(game)).steps(find_policy("random", game)))


def test_the_default_viewer_shows_the_records_by_name(install_edited):
    game = registry.find_game(install_edited("def __str__", "def in_words"))
    stepper = Stepper(game, first_scenario(game))
    stepper.state.pot, stepper.state.scores[1] = 7, 3
    viewer = game.presenter.viewer(stepper.content, stepper.scenario)
    view = viewer.view(stepper.state, 0, {})
    assert (view.pot, view.scores, view.seat, view.turn, view.content.goal) == (7, (0, 3), 0, 1, 50)
    assert str(view) == "scores: (0, 3)\npot: 7"
    with pytest.raises(AttributeError, match=r"the view has no 'pott'\. Did you mean 'pot'"):
        _ = view.pott
    hold, roll = viewer.actions(stepper.state, stepper.legal_array[: len(stepper.actions())])
    assert (hold.rolls, roll.rolls, str(roll), roll.in_words()) == (False, True, "rolls=True", "roll")
    assert len({hold, roll, *viewer.actions(stepper.state, stepper.legal_array[:2])}) == 2
    with pytest.raises(dataclasses.FrozenInstanceError):
        hold.rolls = True


def test_defaults_in_the_content_are_knobs_even_beside_written_values(install_edited):
    game = registry.find_game(install_edited("default_content=Content", "default_content=lambda: Content(goal=30)"))
    assert game.boxed_content.model_dump(exclude_unset=True) == {"goal": 30, "sides": 6, "head_start": 0}


def test_the_default_scenarios_follow_the_option_players(install_edited):
    game = registry.find_game(install_edited("    safe_start: bool", "    players: int = 2\n    safe_start: bool"))
    assert first_scenario(game, players=3) == api.Scenario(("a", "b", "c"), 3, settings={"safe_start": False})
    with pytest.raises(lichsim.InputError, match="players: give numbers from 1 to 8"):
        first_scenario(game, players=9)


class Track(api.Model):
    length: float = 5
    prizes: list[int] = [3, 1]


class TrackRules(api.Record):
    players: api.Int8
    length: api.Int8
    prizes: Annotated[api.Ints, np.int8, 3]


def test_the_default_rules_are_copied_by_name():
    rules = rules_by_name(TrackRules, Track(), api.Scenario(("a", "b"), 2))
    assert (rules.players, rules.length, list(rules.prizes)) == (2, 5, [3, 1, 0])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (Track(length=300), "length: 300.0 does not fit the field 'length' of TrackRules, which is int8"),
        (Track(length=1.5), "length: 1.5 does not fit"),
        (Track(prizes=[300]), r"prizes: \[300\] does not fit"),
        (Track(prizes=[4, 3, 2, 1]), r"prizes: \[4, 3, 2, 1\] does not fit"),
        (api.Model(), "the field 'length' of TrackRules is in neither the content nor the options"),
    ],
)
def test_the_default_rules_refuse_a_value_that_is_missing_or_does_not_fit(content, message):
    with pytest.raises(lichsim.InputError, match=message):
        rules_by_name(TrackRules, content, api.Scenario(("a", "b"), 2))


def test_each_field_of_a_tally_becomes_a_column():
    class Tally(api.BaseTally):
        busts: api.Int8
        gold: Annotated[api.Ints, np.int32, 2]
        gold_by_turn: Annotated[api.Ints, np.int8, 4]

    rows = np.zeros(1, [("turns", np.int16), ("tally", dtype_of(Tally))])
    rows["turns"], rows["tally"]["gold"] = 3, 100_000
    columns = {name: column.to_pylist() for name, column in api.tally_columns(None, rows).items()}
    assert columns == {"busts": [0], "gold": [[100_000, 100_000]], "gold_by_turn": [[0, 0, 0]]}
