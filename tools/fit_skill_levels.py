"""Refits `novice`, `casual` and `regular`: `python tools/fit_skill_levels.py [GAME ...]`, or `make levels`.

Each level becomes the skill whose win rate is nearest to the level's own, over all trios at the game's usual
difficulty. In a campaign, that is the share of its games that are won.
"""

import bisect
import functools
import sys

from lichsim.api.policies import find_policy
from lichsim.api.registry import find_game
from lichsim.constants import NAMED_LEVELS, TOP_SKILL
from lichsim.content.reading import read_toml
from lichsim.experiment.groups.curves import play_every_trio, wins_and_games
from lichsim_policies.skill.dial import LEVELS_FILE

GAMES, SLOW_ABOVE = 28_000, 80
"""The games for each skill that is tried, and the skill above which play is slow and gets a quarter of them."""
SEED = 1 << 39
"""No published figure uses this seed, so the figures check the fit on other games."""
HEADING = "# The skill of each named level. `make levels` refits them; run it after any change to a policy or a rule."


@functools.cache
def win_rate(name, skill):
    game = find_game(name)
    games = GAMES // (4 if skill > SLOW_ABOVE else 1)
    rows = play_every_trio(game, find_policy(f"skill:{skill}", game), games, SEED)
    won, played = wins_and_games(game, game.boxed_content, rows)
    return won / played


def nearest_skill(name, target):
    if win_rate(name, TOP_SKILL) <= target:
        return TOP_SKILL
    # Stepping up from the quick, low skills plays the slow ones only if they are needed.
    top = next(skill for skill in range(20, TOP_SKILL + 1, 20) if win_rate(name, skill) >= target)
    above = bisect.bisect_left(range(top), target, top - 20, key=functools.partial(win_rate, name))
    return min({max(0, above - 1), above}, key=lambda skill: abs(win_rate(name, skill) - target))


def main():
    levels, lines = read_toml(LEVELS_FILE), [HEADING]
    for name in sys.argv[1:] or list(levels):
        levels[name] = {level: nearest_skill(name, target) for level, target in NAMED_LEVELS.items()}
        for level, skill in levels[name].items():
            print(f"{name}: {level} is skill {skill}, which wins {win_rate(name, skill):.1%}", flush=True)
    for name, skills in levels.items():
        lines += ["", f"[{name}]", *(f"{level} = {skill}" for level, skill in skills.items())]
    LEVELS_FILE.write_text("\n".join([*lines, ""]), encoding="utf-8")


if __name__ == "__main__":
    main()
