"""Printing to streams that lack characters, or whose reader has gone."""

import csv
import io
import json
import os
import subprocess
import sys

import pytest

NAME = "Артас Træ"
HERO = f'[heroes.mine]\nname = "{NAME}"\nhealth = 7\nstarts_at = "dalaran"'


class Terminal(io.BytesIO):
    def isatty(self):
        return True


@pytest.fixture
def printed(cli, monkeypatch, tmp_path):
    """Run a command whose stdout has the given encoding, and return the bytes that it wrote."""
    (tmp_path / "my.toml").write_text(HERO, encoding="utf-8")

    def run(encoding, stream, *arguments):
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", text := io.TextIOWrapper(stream, encoding))
            assert cli(*arguments)[0] == 0
        return text.detach().getvalue()

    return run


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_csv_and_json_in_a_file_or_a_pipe_lose_no_character(printed, encoding):
    show = ("show", "heroes", "--content", "my.toml", "--format")
    rows = csv.reader(printed(encoding, io.BytesIO(), *show, "csv").decode().splitlines())
    assert any(NAME in cell for row in rows for cell in row)
    assert NAME in str(json.loads(printed(encoding, io.BytesIO(), *show, "json")))


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
@pytest.mark.parametrize("command", ["show heroes --content my.toml --format csv", "check my.toml"])
def test_a_terminal_gets_escapes_for_what_it_cannot_show(printed, encoding, command):
    assert "\\u0410" in printed(encoding, Terminal(), *command.split()).decode(encoding)


def test_a_closed_pipe_gives_no_traceback():
    reader, writer = os.pipe()
    os.close(reader)
    command, buffered = [sys.executable, "-m", "lichsim", "--version"], os.environ | {"PYTHONUNBUFFERED": ""}
    finished = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, env=buffered, check=False)
    os.close(writer)
    assert (finished.returncode, finished.stderr) == (1, b"")
