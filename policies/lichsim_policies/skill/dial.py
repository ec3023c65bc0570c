"""Turns a skill from 0 to 100 into a way of playing, and registers `skill:N` and the named levels for a game.

The dial has two stretches. From 100 down to the heuristic's skill, fewer and fewer turns get the expert's look-ahead.
From there down to 0, the rules of thumb slide toward a beginner's habits, and lapses grow.
"""

import dataclasses
import functools
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike

from lichsim.api.policies import Policy, PolicyRequest, add_policy, find_policy
from lichsim.api.scenarios import Scenario
from lichsim.constants import NAMED_LEVELS, SKILL_POLICY, TOP_SKILL
from lichsim.content.numerals import shown, whole_number
from lichsim.content.reading import read_toml
from lichsim.errors import InputError
from lichsim_policies.skill.lapses import ALWAYS

LEVELS_FILE = Path(__file__).with_name("levels.toml")


@dataclasses.dataclass(frozen=True)
class Dial:
    """Describes how one game's policies span the skills from 0 to 100."""

    game: str
    heuristic_skill: int
    """The skill at which rules of thumb are applied without any lapse."""
    habits: Mapping[str, int]
    """The weights that a player of skill 0 has in place of the tuned ones."""
    forgets: float
    """The chance that a player of skill 0 forgets an ability for a turn."""
    misjudges: int
    """The most points by which a player of skill 0 overrates an action."""
    by_rules: Callable[..., int]
    """The `choose` of the skills up to `heuristic_skill`."""
    looking_ahead: Callable[..., int]
    """The `choose` of the skills between `heuristic_skill` and 100."""
    parameters: Callable[["Dial", int, Any, Scenario], ArrayLike]
    """`parameters(dial, skill, content, scenario)` returns the numbers that the skill's `choose` reads."""

    def inexperience(self, skill: int) -> float:
        """Return 1 at skill 0, falling to 0 at the heuristic's skill."""
        return max(0, 1 - skill / self.heuristic_skill)

    def expertise(self, skill: int) -> float:
        """Return 0 up to the heuristic's skill, rising to 1 at skill 100."""
        return max(0, (skill - self.heuristic_skill) / (TOP_SKILL - self.heuristic_skill))

    def lapses(self, skill: int) -> tuple[int, int, int]:
        """Return the fields of a skill's `Lapses` record."""
        share = self.inexperience(skill)
        return (
            round(ALWAYS * self.expertise(skill)),
            round(ALWAYS * self.forgets * share),
            round(self.misjudges * share),
        )

    def with_habits(self, weights: Mapping[str, int], skill: int) -> dict[str, int]:
        """Return tuned weights, moved toward a beginner's habits as far as a skill has them."""
        return blend(weights, self.habits, self.inexperience(skill))


def blend(weights: Mapping[str, int], others: Mapping[str, int], share: float) -> dict[str, int]:
    """Return weights that lie a share of the way to `others`. A weight that `others` lacks stays as it is."""
    return {name: round(value + share * (others.get(name, value) - value)) for name, value in weights.items()}


@functools.cache
def named_levels(game: str) -> dict[str, int]:
    """Return the skill of each named level in a game."""
    return dict(read_toml(LEVELS_FILE)[game])


def _at_skill(dial: Dial, skill: int, policy: Policy, request: PolicyRequest) -> Policy:
    """Return `policy`, set up to play at a skill."""
    if skill == TOP_SKILL:
        expert = find_policy(request.game.info.strongest, request.game)
        return dataclasses.replace(policy, choose=expert.choose, parameters=expert.parameters, skill=skill)
    choose = dial.looking_ahead if dial.expertise(skill) else dial.by_rules
    parameters = functools.partial(dial.parameters, dial, skill)
    return dataclasses.replace(policy, choose=choose, parameters=parameters, skill=skill)


def _configure_skill(dial: Dial, policy: Policy, request: PolicyRequest) -> Policy:
    """Return the policy that `skill:N` asks for. With no number, it has the skill of the highest named level."""
    fix = f"Give a whole number from 0 to {TOP_SKILL}, as in skill:40, or a profile, as in skill:group.toml."
    try:
        skill = whole_number(request.argument or max(named_levels(dial.game).values()), SKILL_POLICY)
    except InputError:
        raise InputError(f"{SKILL_POLICY}: {shown(request.argument)} is no skill. {fix}") from None
    if not 0 <= skill <= TOP_SKILL:
        raise InputError(f"{SKILL_POLICY}: {shown(skill)} is out of range. {fix}")
    return _at_skill(dial, skill, policy.with_argument(skill), request)


def _configure_level(dial: Dial, policy: Policy, request: PolicyRequest) -> Policy:
    if request.argument:
        raise InputError(f"the policy '{policy.name}' takes nothing after a colon. For another skill, write skill:N.")
    return _at_skill(dial, named_levels(dial.game)[policy.name], policy, request)


def register_dial(dial: Dial) -> None:
    """Add `skill:N` and the named levels to a game's policies."""
    about = {
        name: f"Plays as skill:{skill}, the nearest to winning {NAMED_LEVELS[name]:.0%} of games on normal."
        for name, skill in named_levels(dial.game).items()
    }
    about[SKILL_POLICY] = (
        f"`skill:N` runs from a beginner at 0 to the expert at {TOP_SKILL}. "
        "`skill:FILE.toml` plays as well as the group in a profile from `lichsim calibrate`."
    )
    for name, summary in about.items():
        configure = functools.partial(_configure_skill if name == SKILL_POLICY else _configure_level, dial)
        add_policy(Policy(name, dial.by_rules, dial.game, trusted=True, configure=configure, summary=summary))
