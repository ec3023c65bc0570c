"""The library words its messages for Python, and the command line rewrites them for the shell."""

import ast
import re

import pytest

import lichsim
from lichsim.api.registry import game_names
from lichsim.text import call, for_shell, setting
from tests.support import ROOT

LIBRARY = [
    file
    for folder in ("sim", "policies")
    for file in sorted((ROOT / folder).rglob("*.py"))
    if not {"cli", "testing"} & set(file.relative_to(ROOT).parts)
]


@pytest.mark.parametrize(
    ("message", "in_python", "in_a_shell"),
    [
        (setting("seat_policy"), "`seat_policy=`", "--seat-policy"),
        (setting("games", 5000), "`games=5000`", "--games 5000"),
        (setting("mistakes", [0, 0.1]), "`mistakes=[0, 0.1]`", "--mistakes 0,0.1"),
        (setting("sealed", True), "`sealed=True`", "--sealed"),
        (setting("content", "my `own`.toml"), r"`content='my \x60own\x60.toml'`", "--content 'my `own`.toml'"),
        (
            call("run", "a.toml", heroes=[["a", "b"], ["c", "d"]], set={"x.y": 7}),
            "`lichsim.run('a.toml', heroes=[['a', 'b'], ['c', 'd']], set={'x.y': 7})`",
            "lichsim run a.toml --heroes a,b --heroes c,d --set x.y=7",
        ),
    ],
)
def test_a_setting_reads_right_in_both_places(message, in_python, in_a_shell):
    assert (message, for_shell(f"Give {message}.")) == (in_python, f"Give {in_a_shell}.")


@pytest.mark.parametrize("message", ['Write `who = "one"`.', "See `lichsim show knobs`.", "A hero called `x=y z`."])
def test_other_quoted_text_is_left_alone(message):
    assert for_shell(message) == message


def test_one_error_names_a_keyword_in_python_and_a_flag_in_the_shell(cli, tmp_path):
    (tmp_path / "notes.txt").touch()
    with pytest.raises(lichsim.InputError, match="another folder for `out=`"):
        lichsim.run(game="tricks", out=tmp_path)
    assert "another folder for --out." in cli("run", "--game", "tricks", "--out", tmp_path)[2]


def texts_in(file):
    nodes = ast.walk(ast.parse(file.read_bytes()))
    return [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]


def test_the_library_names_no_flag():
    files = [file for file in LIBRARY if file.name != "text.py"]
    assert [
        (file.name, text) for file in files for text in texts_in(file) if re.search(r"(?<![\w-])--[a-z]", text)
    ] == []


def test_the_library_neither_prints_nor_redirects_stdout():
    files = [file for file in LIBRARY if "web" not in file.relative_to(ROOT).parts]
    names = ((file.name, node) for file in files for node in ast.walk(ast.parse(file.read_bytes())))
    used = [(file, getattr(node, "id", None) or getattr(node, "attr", None)) for file, node in names]
    # The one exception is an environment's "human" render mode, whose job is to print.
    assert [(file, name) for file, name in used if name in ("print", "redirect_stdout")] == [("single.py", "print")]


def test_no_game_is_named_outside_its_folder():
    """The package's own entry points name them, and one constant says which is the default."""
    folders = {name.replace("-", "_") for name in game_names()}
    named = re.compile("|".join(name.replace("-", ".?") for name in game_names()), re.IGNORECASE)
    shared = [
        file
        for top in ("sim", "policies")
        for file in (ROOT / top).rglob("*.py")
        if not folders & set(file.relative_to(ROOT).with_suffix("").parts)
    ]
    found = [(file.name, name) for file in shared for name in named.findall(file.read_text("utf-8"))]
    assert found == [("constants.py", "lich-king")]
