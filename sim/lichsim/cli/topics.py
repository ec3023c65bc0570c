"""`lichsim show`."""

import json
import sys
from collections.abc import Callable
from typing import Any

from lichsim.batch.content import read_content
from lichsim.batch.content_files import changes_to_the_box, starting_file
from lichsim.batch.content_schema import schema_of_content
from lichsim.cli.output import Format, note, print_listing
from lichsim.core.errors import InputError
from lichsim.core.game import Listing
from lichsim.core.names import match
from lichsim.core.policies import policies_for
from lichsim.games import GAME_NAMES, find_game


def _knobs(keys: dict[str, Any]) -> Listing:
    from lichsim.batch.experiment import read_experiment
    from lichsim.studies.knobs import knob_listing

    return list(knob_listing(read_experiment(None, keys | dict.fromkeys(find_game(keys["game"]).axes[:1], "all"))))


def show_topic(topic: str, keys: dict[str, Any], output_format: Format) -> None:
    game = find_game(keys["game"])
    listings: dict[str, Callable[[Any], Listing]] = {
        **game.topics(),
        "knobs": lambda _: _knobs(keys),
        "policies": lambda _: [{"policy": name, "play": item.description} for name, item in policies_for(game).items()],
        "games": lambda _: [{"game": name, "title": find_game(name).title} for name in GAME_NAMES],
    }
    topic = match(topic, [*listings, "content", "schema"], "topic")
    content = read_content(game, keys["content"] or [], keys["set"] or [])
    if topic in (*game.topics(), "knobs") and (notice := game.notice(content)):
        note(notice)
    listings |= game.sheets() if output_format is Format.CSV else {}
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
