"""Are the policies fair to heroes? For each ability: how often it is used, and what removing it does.

A hero plays in every trio with two boxed heroes, at the difficulty where the policy wins about half its games.
"""

import dataclasses
import itertools
from typing import Any

from paired import in_points

import lichsim
from lichsim.batch.experiment import read_experiment
from lichsim.batch.runner import run_experiment
from lichsim.core.inputs import validate
from lichsim.games.lich_king.content import Content, load_content
from lichsim.games.lich_king.game import GAME

SETTINGS = {"heuristic": {"difficulty": "heroic", "games": 3000}, "expert": {"difficulty": "mythic", "games": 500}}
NEVER_TRAINED_ON = {
    "Action, once a turn: clear a connected space of ghouls": {
        "when": "action",
        "limit": "once_a_turn",
        "effects": [{"do": "remove_ghouls", "amount": "all", "where": "connected", "spaces": 1}],
    },
    "Action, for 2 health: take the top discard": {
        "when": "action",
        "cost": {"health": 2},
        "effects": [{"do": "take_discards", "from_top": True}],
    },
    "May reroll a die in each fight": {"when": "always", "during": ["fight"], "effects": [{"do": "reroll"}]},
}


def play(data: dict[str, Any], hero: str, policy: str) -> lichsim.Results:
    others = [key for key in GAME.boxed_content.heroes if key != hero]
    lineups = [[hero, *pair] for pair in itertools.combinations(others, 2)]
    experiment = read_experiment(None, {"policy": policy, "heroes": lineups, **SETTINGS[policy]})
    return run_experiment(dataclasses.replace(experiment, content=validate(Content, data)))


def print_rows(content: Content, hero: str, only: str | None = None) -> None:
    whole = {policy: play(content.model_dump(exclude_unset=True), hero, policy) for policy in SETTINGS}
    for placed in content.abilities:
        if placed.bearer_key == hero and only in (None, placed.key):
            without, cells = content.model_dump(exclude_unset=True), []
            del without["heroes"][hero]["abilities"][placed.key]
            for policy, results in whole.items():
                cells += [
                    f"{results.games[placed.column].mean():.1f}",
                    *in_points(play(without, hero, policy).compare(baseline=results)),
                ]
            print(f"| {placed.bearer.name} | {placed.name} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    headings = [f"`{policy}`: {what}" for policy in SETTINGS for what in ("uses a game", "without it")]
    print(f"| Hero | Ability | {' | '.join(headings)} |\n|---|---{'|--:' * len(headings)}|")
    for hero in GAME.boxed_content.heroes:
        print_rows(GAME.boxed_content, hero)
    for name, ability in NEVER_TRAINED_ON.items():
        added = {"name": "Homebrew", "abilities": {"added": {"name": name, **ability}}}
        print_rows(load_content({"heroes": {"tirion": added}}), "tirion", only="added")


if __name__ == "__main__":
    main()
