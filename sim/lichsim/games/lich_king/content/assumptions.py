"""Finds the values with no source that some scenarios rest on, and gives each a short name."""

from collections.abc import Iterator, Sequence

from lichsim.api import doubts
from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.api.scenarios import Scenario
from lichsim.games.lich_king.content.schema import Content

_NO_EFFECT = "no effect on "
_LABELS = {"numbers.blank_first_space": "the length of quest tracks", "numbers.despair_limit": "the despair limit"}


def label(content: Content, path: str) -> str:
    """Return a short name for the value at a dotted path, such as "Storm Bolt (Muradin Bronzebeard)"."""
    for placed in content.abilities:
        if path == placed.path:
            return placed.name if placed.name == placed.bearer.name else f"{placed.name} ({placed.bearer.name})"
        if path == f"{placed.path}.when":
            return f"the timing of {placed.name}"
    for key, quest in content.quests.items():
        if path == f"quests.{key}.abilities":
            return _NO_EFFECT + quest.name
    return _LABELS.get(path, path)


def in_play(content: Content, scenarios: Sequence[Scenario]) -> dict[str, list[str]]:
    """Return the keys of the heroes, quests and rewards that can turn up in these scenarios, by table."""
    settings, seated = scenarios[0].settings, {hero for scenario in scenarios for hero in scenario.lineup}
    named = dict.fromkeys(key for scenario in scenarios for key in scenario.settings["quests"])
    quests: list[str] = []
    for region in [*content.regions, None]:
        quests += [key for key in named if content.region_of(key) == region] or content.opening_quests(region)
    # The list grows as it is walked, so a follow-up's own follow-ups are found too.
    for key in quests:
        quests += [follow_up for follow_up in content.follow_ups(key) if follow_up not in quests]
    heroes = [key for key in content.heroes if key in seated]
    return {"heroes": heroes, "quests": quests, "rewards": settings["rewards"] or list(content.rewards)}


def assumptions(content: Content, scenarios: Sequence[Scenario]) -> Iterator[Diagnostic]:
    """Yield the assumed values that these scenarios rest on. The quests with no known effect share one diagnostic."""
    paths = doubts.assumed(content, in_play(content, scenarios), lambda _, path: path)
    labels = {path: label(content, path) for path in paths}
    if quests := [text.removeprefix(_NO_EFFECT) for text in labels.values() if text.startswith(_NO_EFFECT)]:
        yield Diagnostic(Severity.ASSUMPTION, "quests", _NO_EFFECT + ", ".join(quests))
    for path, text in labels.items():
        if not text.startswith(_NO_EFFECT):
            yield Diagnostic(Severity.ASSUMPTION, path, text)
