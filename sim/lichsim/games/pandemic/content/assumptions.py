"""Names the values that have no source, and finds those that a run rests on."""

from collections.abc import Iterator, Sequence

from lichsim.api import doubts
from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.api.scenarios import Scenario
from lichsim.games.pandemic.content.schema import Content, LegacyContent

_GROUPS = {
    "months": "the objectives (the story is sealed and left out, so a month asks for every cure unless you change it)",
    "unfunded_events": "the stickers for unfunded events",
    "upgrades": "the stickers for character upgrades",
    "scars": "the stickers for scars",
}
"""These tables are in doubt as a whole, so a run names each once instead of listing its entries."""


def label(content: Content, path: str) -> str:
    """Return a short name for the value at a dotted path, such as "copies of Pilot"."""
    table, *rest = path.split(".")
    if table == "months":
        return f"the sealed objectives of {rest[0].title()}"
    entry = getattr(content, table)
    if isinstance(entry, dict):
        entry = entry.get(rest.pop(0))
    name = getattr(entry, "name", None)
    if name is None:
        return path
    return f"{rest[0].replace('_', ' ')} of {name}" if rest else str(name)


def in_play(content: Content, scenarios: Sequence[Scenario]) -> dict[str, list[str]]:
    """Return the keys of the roles and events that these scenarios can meet. A campaign can recruit any role."""
    seated = {role for scenario in scenarios for role in scenario.lineup}
    return {
        "roles": [key for key in content.roles if key in seated or isinstance(content, LegacyContent)],
        "events": [key for key, event in content.events.items() if event.enabled],
    }


def assumptions_behind(content: Content, scenarios: Sequence[Scenario]) -> Iterator[Diagnostic]:
    """Yield the assumed values that these scenarios rest on. The sealed objectives matter most, so they come first."""
    keys_by_name: dict[str, str] = {}
    for path in doubts.assumed(content, in_play(content, scenarios), lambda _, path: path):
        table = path.partition(".")[0]
        name, key = (_GROUPS[table], table) if table in _GROUPS else (label(content, path), path)
        keys_by_name.setdefault(name, key)
    for name, key in sorted(keys_by_name.items(), key=lambda pair: pair[1] != "months"):
        yield Diagnostic(Severity.ASSUMPTION, key, name)
