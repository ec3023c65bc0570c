"""Finds what is wrong or worth knowing in content, and says it back in words. This module is the game's `Checker`."""

from collections.abc import Iterator, Sequence

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.api.scenarios import Scenario
from lichsim.content.memo import once_a_content
from lichsim.games.wow_adventure.content.defaults import remarks_on_defaults
from lichsim.games.wow_adventure.content.misleading import misleading
from lichsim.games.wow_adventure.content.reach import hazards
from lichsim.games.wow_adventure.content.schema import Content, entries_of
from lichsim.games.wow_adventure.content.stand_ins import notice, stand_ins
from lichsim.games.wow_adventure.content.unplayable import first_unplayable
from lichsim.games.wow_adventure.display.describe import entry_in_words

# One content is diagnosed several times over, once for each severity that is asked for.
_first_unplayable = once_a_content(first_unplayable)


@once_a_content
def _misleading(content: Content) -> list[Diagnostic]:
    return list(misleading(content))


def diagnose(content: Content, scenarios: Sequence[Scenario]) -> Iterator[Diagnostic]:
    """Yield every remark on the content, with the errors first and the costly search for hazards last.

    Content that cannot be played gets one error and nothing else. Content that is merely misleading gets the other
    remarks too, because a result folder may hold it, and its replays still need their notice.
    """
    if fault := _first_unplayable(content):
        yield fault
        return
    yield from _misleading(content)
    if stand_in_notice := notice(content):
        yield stand_in_notice
    if scenarios:
        yield from (Diagnostic(Severity.ASSUMPTION, "", name) for name in stand_ins(content))
    yield from remarks_on_defaults(content)
    yield from hazards(content)


def explain(content: Content) -> dict[str, str]:
    """Return each entry in plain English, by its table and key."""
    return {f"{table}.{key}": entry_in_words(content, entry) for table, key, entry in entries_of(content)}
