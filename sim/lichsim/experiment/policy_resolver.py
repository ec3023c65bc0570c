"""Which policies an experiment asks for: by name, by file, or as functions."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from lichsim.api.game import Game
from lichsim.api.policies import Policy, find_policy, locate
from lichsim.content.names import match
from lichsim.content.validation import split_list
from lichsim.errors import InputError
from lichsim.user_policies.decorator import as_of_now, policy_from
from lichsim.user_policies.files import policies_in

Asked = str | os.PathLike[str] | Callable[..., Any]
_FILE = re.compile(r"(.+\.py)(?::([\w-]+))?", re.IGNORECASE | re.DOTALL)


class PolicyResolver:
    """Resolves each request once, so that a file runs once and a name means one policy."""

    def __init__(self, game: Game, folder: Path = Path()) -> None:
        self.game, self.folder = game, folder
        self._found: dict[Any, list[Policy]] = {}

    def listed(self, asked: Any) -> list[Asked]:
        """Commas separate policies, except in the name of a file that exists."""
        items = asked if isinstance(asked, list | tuple) else [asked]
        if any(isinstance(item, str) and not item.strip(" ,") for item in items):
            raise InputError("policy: it is empty. Name one, or leave it out for the default.")
        is_file = [isinstance(item, str) and os.path.isfile(locate(item, self.folder)) for item in items]  # noqa: PTH113
        return [
            each for item, whole in zip(items, is_file, strict=True) for each in ([item] if whole else split_list(item))
        ]

    def every(self, asked: Any) -> list[Policy]:
        """Each once, by name. A file stands for all the policies in it."""
        policies = distinct(policy for item in self.listed(asked) for policy in self._find(item))
        return [policies[name] for name in sorted(policies)]

    def one(self, asked: Asked) -> Policy:
        first, *others = self._find(asked)
        if others:
            names = ", ".join(policy.name for policy in (first, *others))
            raise InputError(f"{asked} has several policies: {names}. Name one, as in {asked}:{first.name}.")
        return first

    def _find(self, asked: Asked) -> list[Policy]:
        if isinstance(asked, Mapping | list | tuple) or not (isinstance(asked, str | os.PathLike) or callable(asked)):
            raise InputError(f"policy: {asked!r} will not do. Give a name, a .py file or a function.")
        key = id(asked) if callable(asked) else asked
        if key not in self._found:
            found = self._resolve(asked)
            self._found[key] = [policy for policy in found if policy.game in (None, self.game.info.name)]
            if not self._found[key]:
                raise InputError(f"the policy '{found[0].name}' plays {found[0].game}. Give --game {found[0].game}.")
        return self._found[key]

    def _resolve(self, asked: Asked) -> list[Policy]:
        if callable(asked):
            return [policy_from(asked)]
        text = os.fspath(asked)
        return policies_asked_of(text, self.folder) or [as_of_now(find_policy(text, self.game, self.folder))]


def names_a_policy_file(text: str) -> bool:
    return bool(_FILE.fullmatch(text))


def policies_asked_of(text: str, folder: Path) -> list[Policy] | None:
    """All of `file.py`, or the one of `file.py:name`. None if the text names no such file."""
    written = _FILE.fullmatch(text)
    if not written:
        return None
    policies = policies_in(locate(written[1], folder))
    names = [match(written[2], list(policies), f"policy in {written[1]}")] if written[2] else policies
    return [policies[name] for name in names]


def distinct(policies: Iterable[Policy]) -> dict[str, Policy]:
    """By name. Results know a policy only by that, so two may not share one."""
    named: dict[str, Policy] = {}
    for policy in policies:
        other = named.setdefault(policy.name, policy)
        if (other.source_hash, other.origin) != (policy.source_hash, policy.origin):
            raise InputError(f"two different policies are both called '{policy.name}'. Rename one.")
    return named
