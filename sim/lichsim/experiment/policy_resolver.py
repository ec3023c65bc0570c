"""Finds the policies that an experiment asks for: by name, by file, or as functions."""

import dataclasses
import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from lichsim.api.game import Game
from lichsim.api.policies import Policy, find_policy, locate
from lichsim.constants import SKILL_POLICY
from lichsim.content.names import fold, match
from lichsim.content.validation import split_list
from lichsim.errors import InputError
from lichsim.text import setting
from lichsim.user_policies.decorator import as_of_now, policy_from
from lichsim.user_policies.files import policies_in

Asked = str | os.PathLike[str] | Callable[..., Any]
_FILE = re.compile(r"(.+\.py)(?::([\w-]+))?", re.IGNORECASE | re.DOTALL)


class PolicyResolver:
    """Resolves each request only once, so that a file is run once and a name always means the same policy."""

    def __init__(self, game: Game, folder: Path = Path()) -> None:
        self.game, self.folder = game, folder
        self._found: dict[Any, list[Policy]] = {}

    def listed(self, asked: Any) -> list[Asked]:
        """Return the single requests in `asked`. Commas separate them, except in the name of an existing file."""
        items = asked if isinstance(asked, list | tuple) else [asked]
        if any(isinstance(item, str) and not item.strip(" ,") for item in items):
            raise InputError("policy: it is empty. Name one, or leave it out for the default.")
        files = [item.removeprefix(f"{SKILL_POLICY}:") if isinstance(item, str) else "" for item in items]
        is_file = [os.path.isfile(locate(file, self.folder)) for file in files]  # noqa: PTH113
        return [
            each for item, whole in zip(items, is_file, strict=True) for each in ([item] if whole else split_list(item))
        ]

    def every(self, asked: Any) -> list[Policy]:
        """Return each policy that is asked for once. A file stands for all the policies in it.

        Levels of the skill dial come first, from weak to strong, and then the others by name.
        """
        policies = distinct(policy for item in self.listed(asked) for policy in self._find(item))
        return sorted(policies.values(), key=lambda policy: (policy.skill is None, policy.skill or 0, policy.name))

    def one(self, asked: Asked) -> Policy:
        """Return the one policy that a request names. Raises InputError if it is a file with several."""
        first, *others = self._find(asked)
        if others:
            names = ", ".join(policy.name for policy in (first, *others))
            raise InputError(f"{asked} has several policies: {names}. Name one, as in {asked}:{first.name}.")
        return first

    def _find(self, asked: Asked) -> list[Policy]:
        if isinstance(asked, Mapping | list | tuple) or not (isinstance(asked, str | os.PathLike) or callable(asked)):
            raise InputError(f"policy: {asked!r} is not a policy. Give a name, a .py file or a function.")
        key = id(asked) if callable(asked) else asked
        if key not in self._found:
            found = self._resolve(asked)
            self._found[key] = [policy for policy in found if policy.game in (None, self.game.info.name)]
            if not self._found[key]:
                name, game = found[0].name, found[0].game
                raise InputError(f"the policy '{name}' plays {game}. Give {setting('game', game)}.")
        return self._found[key]

    def _profile_in(self, text: str) -> Path | None:
        """Return the path in a text of the form `skill:FILE`, or None for any other text."""
        name, _, argument = (part.strip() for part in text.partition(":"))
        if (
            len(fold(name)) < 2
            or not SKILL_POLICY.startswith(fold(name))
            or not argument
            or re.fullmatch(r"[-+\d.e %]+", argument)
        ):
            return None
        path = locate(argument, self.folder)
        return path if path.suffix or os.path.isfile(path) else None  # noqa: PTH113

    def _resolve(self, asked: Asked) -> list[Policy]:
        if callable(asked):
            return [policy_from(asked)]
        text = os.fspath(asked)
        if profile := self._profile_in(text):
            from lichsim.experiment.groups.profiles import (
                policy_of_profile,
            )  # Imports scipy, which most runs never need.

            return [policy_of_profile(profile, self.game)]
        return policies_asked_of(text, self.folder) or [as_of_now(find_policy(text, self.game, self.folder))]


def stored_policy(name: str, game: Game, skills: Mapping[str, int]) -> Policy:
    """Return the policy that is registered under a stored name. A stored name must never get a file run."""
    if name in skills:
        # A profile may be gone, and a named level may have moved, but the skill that played is stored.
        return dataclasses.replace(find_policy(f"{SKILL_POLICY}:{skills[name]}", game), name=name)
    try:
        found = as_of_now(find_policy(name, game))
    except InputError:
        found = None
    if found is None or found.name != name:
        raise InputError(f"this was played by '{name}', which is not stored with it. Give it with {setting('policy')}.")
    return found


def names_a_policy_file(text: str) -> bool:
    """Return whether a text has the form `file.py` or `file.py:name`."""
    return bool(_FILE.fullmatch(text))


def policies_asked_of(text: str, folder: Path) -> list[Policy] | None:
    """Return all the policies of `file.py`, or the one of `file.py:name`, or None for any other text."""
    written = _FILE.fullmatch(text)
    if not written:
        return None
    policies = policies_in(locate(written[1], folder))
    names = [match(written[2], list(policies), f"policy in {written[1]}")] if written[2] else policies
    return [policies[name] for name in names]


def distinct(policies: Iterable[Policy]) -> dict[str, Policy]:
    """Return the policies by name. Raises InputError if two share one, since results know a policy only by that."""
    named: dict[str, Policy] = {}
    for policy in policies:
        other = named.setdefault(policy.name, policy)
        if (other.source_hash, other.origin) != (policy.source_hash, policy.origin):
            raise InputError(f"two different policies are both called '{policy.name}'. Rename one.")
    return named
