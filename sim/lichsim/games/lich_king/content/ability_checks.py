"""Refuses an ability that cannot be played or can never act, and suggests the lines that would mend it.

Each check pairs its reason with a correction. A message gives the first reason, and then the outcome of applying
corrections until no check objects, so that what it suggests is accepted as it stands.
"""

from collections.abc import Callable, Iterator

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.content.writing import toml_key, toml_value
from lichsim.games.lich_king.content.faults import Fault, corrected
from lichsim.games.lich_king.content.hazards import limit_needed
from lichsim.games.lich_king.content.idle import idle
from lichsim.games.lich_king.content.schema import Content, PlacedAbility
from lichsim.games.lich_king.content.unplayable import unplayable
from lichsim.games.lich_king.content.vocabulary import Ability

_MOST_CORRECTIONS = 2000


def first_fault(content: Content, placed: PlacedAbility) -> Fault | None:
    """Return the first reason to refuse an ability, or None if there is none."""
    return next(unplayable(content, placed), None) or next(idle(content, placed), None)


def mended(content: Content, placed: PlacedAbility) -> Ability:
    """Return the nearest ability that no check objects to, and that cannot be used without end."""
    for _ in range(_MOST_CORRECTIONS):
        fault = first_fault(content, placed)
        if fault is None:
            break
        placed = corrected(placed, fault.correction)
    return corrected(placed, {"limit": limit} if (limit := limit_needed(content, placed)) else {}).ability


def _errors(content: Content, faults_of: Callable[[Content, PlacedAbility], Iterator[Fault]]) -> Iterator[Diagnostic]:
    """Yield an error for each ability in which `faults_of` finds a fault. Its fix holds the lines to paste."""
    for placed in content.abilities:
        if fault := next(faults_of(content, placed), None):
            before = placed.ability.model_dump(mode="json")
            nearest = mended(content, placed)
            written, after = nearest.model_dump(mode="json", exclude_unset=True), nearest.model_dump(mode="json")
            lines = "".join(
                f"\n    # Take out '{key}'." if after[key] is None else f"\n    {key} = {toml_value(written[key])}"
                for key in after
                if after[key] != before[key]
            )
            fix = f"For example, in [{toml_key(*placed.keys)}] write:{lines}"
            yield Diagnostic(Severity.ERROR, f"{placed.path}.{fault.key}", fault.reason, fix)


def unplayable_abilities(content: Content) -> Iterator[Diagnostic]:
    """Yield an error for each ability that the engine cannot play."""
    return _errors(content, unplayable)


def idle_abilities(content: Content) -> Iterator[Diagnostic]:
    """Yield an error for each ability that the engine could play, but that would never act or would ignore a key."""
    return _errors(content, idle)
