"""Do the verdicts and fixes of `balance` agree with a large independent run, and how soon do they come?

Ten designs are planted. Each is judged by the command with its default settings, timed by the clock on every core. The
check plays other games, which share no luck, and deals quests and rewards through `run`'s own options.
"""

import functools
import itertools
import json
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import lichsim
from lichsim.analysis.words import points
from lichsim.execution.dispatch import Dispatcher
from lichsim.experiment.experiment import read_experiment
from lichsim.games.lich_king.game import GAME
from lichsim.workflows.studies.win_rate_sampler import WinRateSampler

HERO, QUEST = "health = 7\nstarts_at = 'dalaran'\n", "space = 'frosthold'\n"
FIGHTS = "abilities.a = { when = 'always', during = 'fight,quest', effects = { do = 'add_successes', amount = %d } }"
SWEEP = (
    "abilities.b = { when = '%s', limit = '%s', "
    "effects = { do = 'remove_ghouls', amount = %d, where = 'nearby', spaces = 1 } }"
)
HASTE = "abilities.c = { when = 'always', effects = { do = 'add_actions', amount = %d } }"
PLANTED = [
    ("hero", "juggernaut", "too strong", HERO + FIGHTS % 3),
    ("hero", "tempest", "too strong", HERO + SWEEP % ("free_action", "twice_a_turn", 3)),
    ("hero", "squire", "too weak", HERO.replace("7", "5") + SWEEP % ("action", "twice_a_game", 2)),
    (
        "hero",
        "bystander",
        "too weak",
        HERO + "abilities.a = { when = 'always', effects = [{ do = 'add_hand_limit' }] }",
    ),
    ("hero", "ranger", "balanced", HERO + SWEEP % ("free_action", "once_a_turn", 1)),
    ("quest", "deathtrap", "too hard", QUEST + "damage = 5\ntrack = 'FFFDDDHHHTTTFF'"),
    ("quest", "stroll", "too easy", QUEST + "damage = 1\ntrack = 'FDHTF'"),
    ("quest", "old-mill", "balanced", QUEST + "damage = 3\ntrack = 'FFFDDDHHHTTTFFF'"),
    ("reward", "doomhammer", "too strong", FIGHTS % 4 + "\n" + HASTE % 3),
    ("reward", "war-drum", "balanced", FIGHTS % 1),
]
GAMES = 42_000
"""The games on each side of each of the check's comparisons, whose standard error is then 0.35 points."""
BOXED = GAME.metadata(GAME.boxed_content)
TRIOS = list(itertools.combinations(BOXED.heroes, 3))
SAMPLER = WinRateSampler(read_experiment(None, {}), 99, Dispatcher(None))


def judged(file: Path, folder: Path) -> tuple[str, str, str, float, float]:
    """Run the command. Return its verdict, fix and difficulty, and the seconds until the verdict and until the end."""
    command, start = [sys.executable, "-m", "lichsim", "balance", file, "--out", folder], time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        first, seconds = process.stdout.readline(), time.perf_counter() - start
        fix = re.search(r"smallest fix found for \S+ is to change (.*)\.", process.stdout.read())
    verdict = re.match(r"\S+ is (too \w+|balanced)", first)
    edits = re.sub(r"\w+\.[\w-]+\.(abilities\.\w\.)?(effects\.0\.)?", "", fix[1]).replace(" from", "") if fix else ""
    difficulty = json.loads((folder / "manifest.json").read_text())["cells"][0]["axes"]["difficulty"]
    return verdict[1] if verdict else "none", edits, difficulty, seconds, time.perf_counter() - start


@functools.cache
def beside(kind: str, key: str, others: tuple[str, ...], file: Path | None, difficulty: str, games: int) -> float:
    """Return the win rate of a hero beside two others, or of a reward beside two others, or of a quest."""
    settings: dict[str, object] = {"heroes": list(map(list, TRIOS)), "content": file, "difficulty": difficulty}
    own = {"hero": {"heroes": [[key, *others]]}, "reward": {"rewards": [key, *others]}, "quest": {"quests": key}}
    experiment = read_experiment(None, settings | own[kind])
    return SAMPLER.play([(experiment.content, experiment.cells, games)])[0].value


def true_gaps(kind: str, key: str, file: Path, difficulty: str) -> tuple[float, float]:
    """Return the design's win rate less that of the best boxed rival, and less that of the worst."""
    rivals, gaps = BOXED.heroes if kind == "hero" else BOXED.laid_out[f"{kind}s"], []
    for rival in rivals:
        teams = list(itertools.combinations([own for own in rivals if own != rival], 0 if kind == "quest" else 2))
        ours, theirs = (
            sum(beside(kind, own, team, content, difficulty, GAMES // len(teams)) for team in teams) / len(teams)
            for own, content in ((key, file), (rival, None))
        )
        gaps.append(ours - theirs)
    return min(gaps), max(gaps)


def place(to_best: float, to_worst: float) -> str:
    where = "above" if to_best > 0 else "below" if to_worst < 0 else "within"
    return f"{where}: {points(to_best)}, {points(to_worst)}"


if __name__ == "__main__":
    lichsim.run(heroes="jaina,thrall", policy="regular,novice,expert", games=1)
    print("| Design | Planted as | Verdict | The check | Fix | The check | Seconds to the verdict | In all |")
    print("|---|---|---|---|---|---|--:|--:|")
    with tempfile.TemporaryDirectory() as scratch:
        for kind, key, planted, text in PLANTED:
            file, folder = Path(scratch, f"{key}.toml"), Path(scratch, key)
            file.write_text(f"[{'heroes' if kind == 'hero' else kind + 's'}.{key}]\nname = '{key}'\n{text}")
            verdict, edits, difficulty, *seconds = judged(file, folder)
            before = place(*true_gaps(kind, key, file, difficulty))
            after = place(*true_gaps(kind, key, folder / "fixed.toml", difficulty)) if edits else ""
            fix = edits or ("none" if verdict.startswith("too") else "")
            cells = [f"{key} ({kind})", planted, verdict, before, fix, after, *(f"{own:.0f}" for own in seconds)]
            print(f"| {' | '.join(cells)} |", flush=True)
