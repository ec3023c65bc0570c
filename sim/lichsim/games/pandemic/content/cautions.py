"""Finds content that can be played, and may be meant, but is more often a mistake.

A run prints a caution without its key, so each message makes sense alone.
"""

from collections import Counter
from collections.abc import Iterator

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.games.pandemic.content.schema import Content, LegacyContent


def cautions_in(content: Content) -> Iterator[Diagnostic]:
    """Yield every caution about content that has no error."""
    if isinstance(content, LegacyContent):
        message = "Each game counted here is a whole campaign, won if its last month is."
        yield _caution("", f"{message} The games_won column has its record.")
    yield from _impossible_cures(content)
    yield from _regions_of_one_city(content)
    yield from _pointless_objectives(content)


def _caution(key: str, message: str, fix: str = "") -> Diagnostic:
    return Diagnostic(Severity.CAUTION, key, message, fix)


def _impossible_cures(content: Content) -> Iterator[Diagnostic]:
    """Yield a caution if a disease has too few cards for a cure, or if no hand can hold enough."""
    numbers, roles = content.numbers, content.roles.values()
    fewest = max(1, numbers.cure_cards + min((role.cure_cards for role in roles), default=0))
    for key, cards in Counter(city.disease for city in content.cities.values()).items():
        if cards < fewest:
            message = f"No role can cure {key}: that takes {fewest} cards or more, and it has {cards}."
            yield _caution(f"diseases.{key}", message, "Give it more cities, or lower numbers.cure_cards.")
    if all(numbers.hand_limit + role.hand_limit < numbers.cure_cards + role.cure_cards for role in roles):
        fix = "Raise numbers.hand_limit, or lower numbers.cure_cards."
        yield _caution("numbers.hand_limit", "No role can hold enough cards for a cure.", fix)


def _regions_of_one_city(content: Content) -> Iterator[Diagnostic]:
    """Yield a caution for each region that only one city names, since it is probably misspelt."""
    sizes = Counter(city.region for city in content.cities.values())
    for key, city in content.cities.items():
        if sizes[city.region] == 1:
            yield _caution(f"cities.{key}.region", f"The region {city.region!r} has one city.", "Check its spelling.")


def _pointless_objectives(content: Content) -> Iterator[Diagnostic]:
    """Yield a caution for each objective that is never played, or that is met before the first turn."""
    start = content.cities[content.numbers.start_city]
    in_a_month = {key for month in content.calendar.values() for key in month.objectives}
    for key, objective in content.goals.items():
        if key not in in_a_month:
            message = f"No month lists the objective {key!r}, so it is never played."
            yield _caution(f"objectives.{key}", message, "Add it to a month's objectives.")
        start_counts = not objective.counts_diseases and start.region in (objective.regions or content.regions)
        if start_counts and content.count_of(objective) == 1:
            message = f"The starting station in {start.name} meets the objective {objective.name!r} by itself."
            yield _caution(f"objectives.{key}", message, "Raise its count, or name other regions.")
