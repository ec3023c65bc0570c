"""The decorator `lichsim.policy`, which turns a user's function into a policy."""

import dataclasses
import inspect
import re
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, overload

from lichsim.api.policies import Policy, add_policy, import_built_in_policies, registered
from lichsim.api.registry import game_names
from lichsim.content.names import fold, match
from lichsim.errors import InputError
from lichsim.user_policies.agents import AgentPolicy
from lichsim.user_policies.jitted import JittedPolicy
from lichsim.user_policies.plain import PlainPolicy
from lichsim.user_policies.user import UserPolicy, place_of

F = TypeVar("F", bound=Callable[..., Any])
_MARK = "_lichsim_policy"
DECLARED_IN_FILE = "__lichsim_policies__"
"""The name of the list, among the globals of a policy file, to which the decorator adds each policy."""


class _Declared(NamedTuple):
    """The arguments that a function was decorated with."""

    name: str | None = None
    game: str | None = None
    jit: bool = False
    encoded: bool = False


@overload
def policy(function: F, /) -> F: ...
@overload
def policy(
    *, name: str | None = None, game: str | None = None, jit: bool = False, encoded: bool = False
) -> Callable[[F], F]: ...
def policy(
    function: Any = None,
    /,
    *,
    name: str | None = None,
    game: str | None = None,
    jit: bool = False,
    encoded: bool = False,
) -> Any:
    """Make a function a policy. Use it as `@lichsim.policy` or as `@lichsim.policy(...)`.

    A plain policy is `choose(view, actions)`, and returns one of the actions or its index. A jitted policy is
    `choose(state, rules, legal, count, context)`, and returns an index below `count`. An encoded policy is
    `choose(observation, mask)`, and returns the number of an action, as an agent does in `lichsim.env`.

    Args:
        function: The function, when the decorator is used without brackets.
        name: The policy's name, of letters, digits, _ and -. The default is the function's name.
        game: The only game that the policy plays. By default it plays any.
        jit: Compile the function, and the helpers that it calls, with numba.
        encoded: Show the function the arrays of `lichsim.env`. It cannot also be jitted.

    Returns:
        The same function, which `lichsim.run` now also accepts by name.

    Raises:
        InputError: The function takes the wrong arguments, the name is invalid or built in, or the game is unknown.
    """

    def decorate(choose: F) -> F:
        if isinstance(choose, str):
            raise InputError(f"lichsim.policy decorates a function, not {choose!r}. Give a name as name={choose!r}.")
        if encoded and (jit or _function_behind(choose) is not choose):
            raise InputError("an encoded policy runs as Python. Leave out either encoded=True or the jitting.")
        _function_behind(choose)
        setattr(choose, _MARK, _Declared(name, game and match(game, game_names(), "game"), jit, encoded))
        frame = inspect.currentframe()
        while frame and frame.f_code.co_name != "<module>":
            frame = frame.f_back
        # A file's policies are asked for by its path, so that an edited file never plays under an old name.
        if frame and DECLARED_IN_FILE in frame.f_globals:
            frame.f_globals[DECLARED_IN_FILE].append(policy_from(choose))
        else:
            add_policy(policy_from(choose))
        return choose

    return decorate if function is None else decorate(function)


def is_declared(candidate: object) -> bool:
    """Return whether something is a function that `policy` has decorated."""
    return isinstance(inspect.getattr_static(candidate, _MARK, None), _Declared)


def _function_behind(choose: Any) -> Callable[..., Any]:
    """Return the Python function inside a jitted one, or a plain one as it is. Raises InputError for all else."""
    function = getattr(choose, "py_func", choose)
    if not inspect.isfunction(function):
        raise InputError(f"policy: {choose!r} is not a function. Wrap it in one: def mine(view, actions): ...")
    return function


def policy_from(choose: Callable[..., Any]) -> UserPolicy:
    """Return the policy that a function makes. An undecorated one counts as plain, unless numba has jitted it."""
    function, declared = _function_behind(choose), getattr(choose, _MARK, _Declared())
    plain = AgentPolicy if declared.encoded else PlainPolicy
    kind = JittedPolicy if declared.jit or function is not choose else plain
    try:
        inspect.signature(function).bind(*kind.ARGUMENTS)
    except TypeError:
        raise InputError(
            f"{place_of(function)}: a plain policy takes ({', '.join(plain.ARGUMENTS)}), "
            f"and one with jit=True takes ({', '.join(JittedPolicy.ARGUMENTS)})."
        ) from None
    name = function.__name__.strip("<>") if declared.name is None else declared.name
    _check_name(name, function, declared.game)
    return kind(name, function, declared.game)


def _check_name(name: str, function: Callable[..., Any], game: str | None) -> None:
    if not isinstance(name, str) or not fold(name) or not re.fullmatch(r"[\w-]+", name):
        raise InputError(f"{place_of(function)}: a policy's name has only letters, digits, _ and -, unlike {name!r}.")
    import_built_in_policies(game)
    if any(fold(other.name) == fold(name) and not isinstance(other, UserPolicy) for other in registered(game)):
        raise InputError(f"{place_of(function)}: '{name}' is a built-in policy. Choose another name.")


def as_of_now(found: Policy) -> Policy:
    """Return a policy whose hash will be worked out afresh, since a notebook may have changed what it refers to."""
    return dataclasses.replace(found) if isinstance(found, UserPolicy) else found
