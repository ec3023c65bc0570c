"""One readable game for each game, committed so that a change of rules shows as a diff."""

import hashlib

import lichsim
from tests.contract.profiles import GAMES, profile_of
from tests.support import ROOT

MOST_LINES = 1000


def path_of(game):
    return f"tests/games/{game.info.name.replace('-', '_')}/playthrough.txt"


def tell(game):
    results = lichsim.run(game=game.info.name, games=1, **profile_of(game).TABLES[0])
    story = lichsim.replay(results).splitlines()
    if len(story) > MOST_LINES:
        rest = hashlib.sha256("\n".join(story[MOST_LINES:]).encode()).hexdigest()[:16]
        story[MOST_LINES:] = [f"({len(story) - MOST_LINES} more lines, whose hash is {rest})"]
    return "\n".join([f"Rules version {game.info.rules_version}", *story, ""])


if __name__ == "__main__":
    for each in GAMES:
        (ROOT / path_of(each)).write_text(tell(each), encoding="utf-8")
