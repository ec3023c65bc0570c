"""Halves the wait of a first run, by compiling its policy in a second process while this one compiles the rules."""

import contextlib
import os
import subprocess
import sys

from lichsim.api.game import Game
from lichsim.api.policies import Policy, find_policy
from lichsim.api.registry import find_game
from lichsim.constants import SKILL_POLICY
from lichsim.engine.entry_points import announce
from lichsim.execution.workers import follow_parent
from lichsim.play.simulator import play_loop_of


def compile_side_by_side(game: Game, policies: list[Policy]) -> None:
    """Compile the game's rules, while a helper process fills the cache with one of its policies.

    If the helper fails, no harm is done: the policy is compiled later, in this process.
    """
    # The helper finds the policy by a name that needs no file.
    shipped = [
        policy.name.partition(":")[0] if policy.skill is None else f"{SKILL_POLICY}:{policy.skill}"
        for policy in sorted(policies, key=lambda own: own.name)
        if policy.trainer or policy.calls or policy.skill is not None
    ]
    helpers: list[subprocess.Popen[bytes]] = []

    def start_helper() -> None:
        if shipped:
            name = shipped[0]
            announce(f"the {name.partition(':')[0]} policy")()
            command = [sys.executable, "-P", "-m", __name__, str(os.getpid()), game.info.name, name]
            with contextlib.suppress(OSError):
                helpers.append(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))

    try:
        play_loop_of(game, start_helper)
        for helper in helpers:
            helper.wait()
    finally:
        for helper in helpers:
            helper.kill()
            helper.wait()


if __name__ == "__main__":
    parent, game_name, policy_name = sys.argv[1:]
    follow_parent(int(parent))
    find_policy(policy_name, find_game(game_name)).compile(find_game(game_name))
