"""Prints the topics of `lichsim show`."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from lichsim.api.game import Game
from lichsim.api.policies import policies_for
from lichsim.api.protocols import Listing
from lichsim.api.queries import notice_on, topics_of
from lichsim.api.registry import find_game, usable_games
from lichsim.cli.output import Format, note, print_listing
from lichsim.content.names import match
from lichsim.errors import InputError
from lichsim.experiment.content_files import changes_to_the_box, starting_file
from lichsim.experiment.content_schema import schema_of_content
from lichsim.experiment.layers import read_content
from lichsim.workflows.own_box import BOARD, WORKBOOK, board_bytes


def _knobs(keys: dict[str, Any]) -> Listing:
    from lichsim.experiment.experiment import read_experiment
    from lichsim.workflows.studies.knobs import knob_listing

    return list(knob_listing(read_experiment(None, keys | dict.fromkeys(find_game(keys["game"]).info.axes[:1], "all"))))


def _write_for_an_owner(topic: str, game: Game, content: Any, out: str | None) -> None:
    """Write the workbook or the board's picture. A workbook may hold hours of typing, so none is ever replaced."""
    from lichsim.analysis.files import check_figure_file, write_file
    from lichsim.store.new_files import write_new
    from lichsim.workflows.train import check_new_file

    assert game.own_box
    if topic == BOARD:
        path = check_figure_file(out or "board.png")
        write_file(path, board_bytes(game, content, path.suffix[1:].lower()))
        note(f"The board is in {path}")
        return
    path = Path(out or "my-box.xlsx").expanduser()
    check_new_file(path, ".xlsx", "the sheets")
    note(f"The workbook is in {write_new(path, game.own_box.workbook())}. Its first sheet says how to fill it in.")


def show_topic(topic: str, keys: dict[str, Any], output_format: Format, out: str | None) -> None:
    """Print one topic for the game and the content that `keys` name, or write it to a file if it is no text."""
    game = find_game(keys["game"])
    listings: dict[str, Callable[[Any], Listing]] = {
        **topics_of(game, output_format is Format.CSV),
        "knobs": lambda _: _knobs(keys),
        "policies": lambda _: [{"policy": name, "play": item.description} for name, item in policies_for(game).items()],
        "games": lambda _: [{"game": own.info.name, "title": own.info.title} for own in usable_games()],
    }
    topic = match(topic, [*listings, "content", "schema", *[WORKBOOK, BOARD] * bool(game.own_box)], "topic")
    content = read_content(game, keys["content"] or [], keys["set"] or [])
    if game.own_box and topic in (WORKBOOK, BOARD):
        _write_for_an_owner(topic, game, content, out)
        return
    if out is not None:
        raise InputError(f"--out is for a workbook or a board. To keep this, end the command with: > {out}")
    if topic in (*topics_of(game), "knobs") and (notice := notice_on(game, content)):
        note(notice)
    if topic in listings:
        print_listing(listings[topic](content), output_format)
    elif output_format is Format.CSV:
        raise InputError(f"the {topic} is no table, so it has no CSV form. Leave out --format.")
    elif topic == "schema" or output_format is Format.JSON:
        data = schema_of_content(game) if topic == "schema" else changes_to_the_box(game, content, whole=True)
        print(json.dumps(data, indent=2))
    else:
        # It is meant for a file, and TOML is UTF-8 whatever the terminal's encoding.
        sys.stdout.flush()
        sys.stdout.buffer.write(starting_file(game, content).encode())
