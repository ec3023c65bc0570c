"""Prints the topics of `lichsim show`."""

import json
import sys
from collections.abc import Callable
from typing import Any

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


def _knobs(keys: dict[str, Any]) -> Listing:
    from lichsim.experiment.experiment import read_experiment
    from lichsim.workflows.studies.knobs import knob_listing

    return list(knob_listing(read_experiment(None, keys | dict.fromkeys(find_game(keys["game"]).info.axes[:1], "all"))))


def show_topic(topic: str, keys: dict[str, Any], output_format: Format) -> None:
    """Print one topic for the game and the content that `keys` name."""
    game = find_game(keys["game"])
    listings: dict[str, Callable[[Any], Listing]] = {
        **topics_of(game, output_format is Format.CSV),
        "knobs": lambda _: _knobs(keys),
        "policies": lambda _: [{"policy": name, "play": item.description} for name, item in policies_for(game).items()],
        "games": lambda _: [{"game": own.info.name, "title": own.info.title} for own in usable_games()],
    }
    topic = match(topic, [*listings, "content", "schema"], "topic")
    content = read_content(game, keys["content"] or [], keys["set"] or [])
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
