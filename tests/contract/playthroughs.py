"""One readable game for each game, committed so that a change of rules shows as a diff."""

import lichsim
from tests.contract.profiles import GAMES, profile_of
from tests.support import ROOT


def path_of(game):
    return f"tests/games/{game.name.replace('-', '_')}/playthrough.txt"


def tell(game):
    results = lichsim.run(game=game.name, games=1, **profile_of(game).TABLES[0])
    return f"Rules version {game.rules_version}\n{lichsim.replay(results)}\n"


if __name__ == "__main__":
    for each in GAMES:
        (ROOT / path_of(each)).write_text(tell(each), encoding="utf-8")
