"""Says who played, in words. A reader should not need to know what a policy's name stands for."""

from collections.abc import Iterable, Mapping

from lichsim.constants import NAMED_LEVELS, SEPARATOR, SKILL_POLICY, TOP_SKILL
from lichsim.text import some_of

Skills = Mapping[str, int]
"""The place on the skill dial of each policy that has one, by name."""
_MOST_NAMED = 6


def who(policy: str, mistakes: float = 0) -> str:
    """Return a short phrase for those who play a policy, such as "a regular team" or "the expert bot"."""
    name, _, argument = policy.partition(":")
    if policy in NAMED_LEVELS:
        phrase = f"a {policy} team"
    elif name == SKILL_POLICY and argument:
        phrase = f"a team of skill {argument}" if argument.isdecimal() else f"a team like that in {argument}"
    elif SEPARATOR in policy:
        phrase = f"the bots {' and '.join(dict.fromkeys(policy.split(SEPARATOR)))}"
    else:
        phrase = f"the {policy} bot"
    return f"{phrase} with {100 * mistakes:g}% mistakes" if mistakes else phrase


def who_in_full(policy: str, skills: Skills, mistakes: float = 0) -> str:
    """Return the same phrase with the skill spelt out, such as "a regular team (bots at skill 40 of 100)"."""
    if policy not in skills:
        return who(policy, mistakes)
    if policy == f"{SKILL_POLICY}:{skills[policy]}":
        return who(policy, mistakes).replace(
            f"skill {skills[policy]}", f"bots at skill {skills[policy]} of {TOP_SKILL}"
        )
    return f"{who(policy, mistakes)} (bots at skill {skills[policy]} of {TOP_SKILL})"


def played_by(policies: Iterable[str], skills: Skills) -> str:
    """Return the sentence that says who played some games."""
    return f"Played by {some_of([who_in_full(policy, skills) for policy in dict.fromkeys(policies)], _MOST_NAMED)}."
