"""Does a review tell the levels apart? Lets each play sets of three games, and reads its skill from the moves alone."""

import itertools
import logging
import random
import statistics
import tempfile
from collections import Counter
from pathlib import Path

from lichsim.api.registry import find_game
from lichsim.workflows.advice.review import Reviewer
from lichsim.workflows.advice.skill import judge_moves, named_skills, skill_of
from lichsim.workflows.play import sit_down

LEVELS = ("novice", "regular", "expert")
PLAYERS = [
    *(("lich-king", level, 0, 12) for level in LEVELS),
    ("lich-king", "expert", 0.1, 4),
    ("lich-king", "expert", 0.25, 4),
    ("lich-king", "random", 0, 4),
    *(("pandemic", level, 0, 8) for level in LEVELS),
]
"""Each has a game, a policy, its rate of mistakes, and a number of sets. Those off the dial err as no level does."""


def judged_game(game, policy, mistakes, seed, folder):
    rng, content = random.Random(seed), game.boxed_content
    trio = rng.choice(list(itertools.combinations(getattr(content, game.info.hero_table), 3)))
    table = {"game": game.info.name, "heroes": list(trio), "difficulty": rng.choice(list(content.difficulties))}
    players = {"people": "none", "policy": policy, "mistakes": mistakes}
    sitting, kept, _ = sit_down(None, table | players | {"seed": seed, "save": Path(folder, "game.toml")})
    kept.path.unlink()
    while sitting.seat is not None:
        sitting.move()
    return judge_moves(sitting.stepper, Reviewer(sitting).moves, 0, None)


def main():
    logging.getLogger("lichsim").setLevel(logging.ERROR)
    print("| Game | Played by | Its skill | Sets | Skill read: median (range) | Range holds it | Level named |")
    print("|---|---|--:|--:|--:|--:|---|")
    seeds = itertools.count(1000)
    for name, policy, mistakes, sets in PLAYERS:
        game = find_game(name)
        with tempfile.TemporaryDirectory() as folder:
            found = [
                skill_of(game, [judged_game(game, policy, mistakes, next(seeds), folder) for _ in range(3)])
                for _ in range(sets)
            ]
        true, skills = None if mistakes else named_skills(game).get(policy), [own.skill for own in found]
        held = "" if true is None else sum(own.ci_low <= true <= own.ci_high for own in found)
        named = ", ".join(f"{level} {count}" for level, count in Counter(own.level for own in found).most_common())
        who = f"`{policy}`" + f", {mistakes:.0%} mistakes" * bool(mistakes)
        read = f"{statistics.median(skills):.0f} ({min(skills)} to {max(skills)})"
        print(f"| `{name}` | {who} | {true or ''} | {sets} | {read} | {held} | {named} |", flush=True)


if __name__ == "__main__":
    main()
