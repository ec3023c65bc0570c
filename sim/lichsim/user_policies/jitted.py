"""Jitted policies, which are compiled with bounds checks, together with the helpers that they call."""

import contextlib
import dataclasses
import dis
import functools
import inspect
import re
import types
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numba
from numba import NumbaWarning
from numba import types as numba_types
from numba.extending import overload

from lichsim.api.game import Game
from lichsim.compiler.backend import Options, Tracer
from lichsim.compiler.switch import backend
from lichsim.content.names import advice
from lichsim.engine.context import Context
from lichsim.engine.entry_points import compile_chooser
from lichsim.engine.interface import Actions
from lichsim.errors import InputError, RunError
from lichsim.play.seated import SeatedPolicies
from lichsim.play.simulator import Simulator
from lichsim.user_policies.fingerprint import globals_of, is_users, names_in
from lichsim.user_policies.user import UserPolicy, place, place_of

# What an error message calls the numba types whose names start like this.
_KINDS = {"none": "None", "Record": "a record", "unicode": "text"}
_RECORD_TYPE = re.compile(r"Record\(.*;(True|False)\)")


def _as_index(choice: Any) -> int:
    """Return a policy's choice as an index. In compiled code, raise TypeError if the choice is not a whole number."""
    return int(choice)


@overload(_as_index, strict=False)  # type: ignore[untyped-decorator]
def _compile_as_index(choice: Any) -> Callable[[Any], Any]:
    """Give `_as_index` its compiled form. Without it, numba would quietly turn a float or a bool into an index."""
    is_optional = isinstance(choice, numba_types.Optional)
    is_whole = isinstance(choice.type if is_optional else choice, numba_types.Integer)
    kind = "None" if is_whole else re.sub(r"^(none$|Record|unicode).*", lambda found: _KINDS[found[1]], str(choice))
    message = f"it returned {kind}, which is not an index into legal"

    def as_index(choice):  # type: ignore[no-untyped-def]
        if choice is None:
            raise TypeError(message)
        return choice + 0

    def refuse(choice):  # type: ignore[no-untyped-def]
        if len(message):  # This is always true, but a function that can only raise would have no return type.
            raise TypeError(message)
        return 0

    return as_index if is_whole else refuse


_users_function: Callable[..., Any]
"""Each copy of `ask_compiled` gets its own globals, in which this names a user's compiled policy."""


def ask_compiled(state: Any, rules: Any, legal: Actions, count: int, context: Context) -> int:
    """Ask the user's policy. A copy of this function is the entry point, and checks what the policy returns."""
    return _as_index(_users_function(state, rules, legal, count, context))  # noqa: F821


def _compiled_copy(function: Any, suffix: str, options: Options, copies: dict[Any, Any], package: str) -> Any:
    """Return a jitted copy of a user's function, which calls jitted copies of the user's helpers.

    The helpers therefore need no decorator. Anything that is not a user's function is returned as it is. `copies`
    collects the copies by their originals. Their names get `suffix`, because machine code is linked by name.
    """
    original = inspect.getattr_static(function, "py_func", function)
    if not inspect.isfunction(original) or not is_users(original, package):
        return function
    if original not in copies:
        # Cached code imports the module that it came from, and the same policy may next come from another.
        names = original.__globals__ | {"__name__": __name__}
        cells = tuple(types.CellType() for _ in original.__closure__ or ())
        copy = types.FunctionType(original.__code__, names, original.__name__, original.__defaults__, cells)
        copy.__qualname__ = f"{original.__name__}_{suffix}"
        copies[original] = numba.njit(copy, boundscheck=True, **options)
        attributes = set(names_in(original.__code__, "LOAD_ATTR", "LOAD_METHOD"))
        for name, value in globals_of(original).items():
            names[name] = _compiled_copy(value, suffix, options, copies, package)
            if inspect.ismodule(value) and is_users(value, package):
                names[name] = types.ModuleType(value.__name__)
                for attribute in attributes & vars(value).keys():
                    member = _compiled_copy(vars(value)[attribute], suffix, options, copies, package)
                    setattr(names[name], attribute, member)
        for cell, source in zip(cells, original.__closure__ or (), strict=True):
            cell.cell_contents = _compiled_copy(source.cell_contents, suffix, options, copies, package)
    return copies[original]


def _uses_of(name: str, functions: list[Callable[..., Any]]) -> Iterator[str]:
    """Yield each file and line at which these functions read the global `name`."""
    for function in functions:
        for step in dis.get_instructions(function):
            if (step.opname, step.argval) == ("LOAD_GLOBAL", name) and step.positions:
                yield place(function.__code__.co_filename, step.positions.lineno)


def _explain_compile_error(error: BaseException, functions: list[Callable[..., Any]]) -> str:
    """Return a short message, with the user's file and line, for an error that numba raised while compiling.

    numba reports a misspelt field as a bare KeyError, and has the line only in the variables of its own frames.
    """
    where, fields, trace = place_of(functions[0]), None, error.__traceback__
    while trace:
        variables, trace = trace.tb_frame.f_locals, trace.tb_next
        location = getattr(variables.get("self"), "loc", None)
        if location is not None and location.line:
            where = place(location.filename, location.line)
        fields = list(variables["self"].fields) if isinstance(variables.get("self"), numba_types.Record) else fields
    if isinstance(error, KeyError) and fields:
        return f"{where}: there is no field {error}. {advice(str(error), fields)}"
    lines = re.sub(r"\x1b\[\d+m", "", str(error)).splitlines()
    places = (re.match(r'File "(.+)", line (\d+)', line) for line in lines)
    users_places = [found for found in places if found and Path(found[1]).name != Path(__file__).name]
    if users_places:
        where = place(str(Path(users_places[0][1]).absolute()), int(users_places[0][2]))
    if undefined := re.search(r"name '(\w+)' is not defined", str(error)):
        where = next(_uses_of(undefined[1], functions), where)
    reasons = [line.strip() for line in lines if line.strip() and not line.startswith("Failed in ")]
    attempted = next((line[4:] for line in reasons if line.startswith(">>> ")), None)
    reason = f"There is no {attempted}" if attempted else next(iter(reasons), repr(error))
    return f"{where}: numba cannot compile this. {_RECORD_TYPE.sub('record', reason)[:300]}"


@dataclass(frozen=True)
class JittedPolicy(UserPolicy):
    """A user's policy that numba compiles, and that reads the game's records directly."""

    ARGUMENTS = ("state", "rules", "legal", "count", "context")
    tracer: Tracer | None = None
    """This is set only in the copy that plays a failed game again, to find the line at fault."""

    def compile(self, game: Game) -> Callable[..., int]:
        """Return the policy's machine code for a game. Raises InputError, with the user's line, if numba refuses it."""
        suffix = self.tracer.name if self.tracer else self.source_hash + game.engine.source_hash
        options = self.tracer.options if self.tracer else {}
        copies: dict[Any, Any] = {}
        compiled = _compiled_copy(self.choose, suffix, options, copies, self.choose.__module__.partition(".")[0])
        entry = types.FunctionType(ask_compiled.__code__, globals() | {"_users_function": compiled})
        try:
            with warnings.catch_warnings(action="ignore", category=NumbaWarning):
                return compile_chooser(game.engine, self.name, entry, None if self.tracer else suffix, checked=True)
        except InputError:
            raise
        except Exception as error:
            raise InputError(
                f"policy '{self.name}', {game.info.name}: {_explain_compile_error(error, list(copies))}"
            ) from None

    def bind(self, simulator: SeatedPolicies, controller: int) -> Callable[[str], str]:
        return (lambda what: what) if self.tracer else functools.partial(self._explain, simulator, controller)

    def _explain(self, simulator: SeatedPolicies, controller: int, what: str) -> str:
        """Add the user's file and line to `what`, which describes a fault in the game under way.

        Compiled code knows no line numbers, so a copy that notes each line plays the game again. Stock numba cannot do
        that, nor can a game that was not played from its set-up. There the line is the one at which the policy starts.
        """
        if not isinstance(simulator, Simulator) or (tracer := backend.new_tracer()) is None:
            return f"{place_of(self.choose)}: {what}"
        policies = list(simulator.policies)
        policies[controller] = dataclasses.replace(self, tracer=tracer)
        again = Simulator(simulator.game, simulator.content, simulator.scenario, policies)
        again.job.mistake_chance = simulator.job.mistake_chance
        with contextlib.suppress(RunError):
            again.play(simulator.job.seed, simulator.game_index, 1)
        return f"{place(*tracer.last_line) if tracer.last_line else place_of(self.choose)}: {what}"
