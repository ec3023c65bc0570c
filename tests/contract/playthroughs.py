"""Writes one readable playthrough of each game. They are committed, so that a change of rules shows as a diff."""

import hashlib

import lichsim
from lichsim.api.registry import find_game
from tests.contract.shipped import NAMES, folder_of, profile_of
from tests.support import ROOT

MOST_LINES = 1000


def path_of(name):
    return ROOT / "tests" / "games" / folder_of(name) / "playthrough.txt"


def playthrough_of(name):
    """Return the narration of a game's first game. The end of a long one is replaced by its hash."""
    results = lichsim.run(game=name, policy=find_game(name).info.strongest, games=1, **profile_of(name).SCENARIOS[0])
    story = lichsim.replay(results).splitlines()
    if len(story) > MOST_LINES:
        rest = hashlib.sha256("\n".join(story[MOST_LINES:]).encode()).hexdigest()[:16]
        story[MOST_LINES:] = [f"({len(story) - MOST_LINES} more lines, whose hash is {rest})"]
    return "\n".join([f"Rules version {find_game(name).info.rules_version}", *story, ""])


if __name__ == "__main__":
    for game_name in NAMES:
        path_of(game_name).write_text(playthrough_of(game_name), encoding="utf-8")
