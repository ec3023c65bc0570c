"""What is wrong with some content as a whole. Each fault starts with its key and ends with its fix."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from lichsim.content.names import advice, fold
from lichsim.engine.board import UNREACHABLE, distances
from lichsim.games.pandemic.engine import codes
from lichsim.games.pandemic.engine.codes import Aim, Op, Power

if TYPE_CHECKING:
    from lichsim.games.pandemic.content.schema import Content, LegacyContent


def unplayable(content: Content) -> Iterator[str]:
    """What the engine cannot play. Stored results hold content too, so a new refusal belongs in `misleading`."""
    for check in (_name_faults, _board_faults, _supply_faults):
        yield from check(content)


def _unknown(path: str, name: str, known: Any) -> Iterator[str]:
    if name not in known:
        yield f"{path}: unknown name {name!r}. {advice(name, list(known))}"


def _name_faults(content: Content) -> Iterator[str]:
    for table in ("roles", "difficulties"):
        for key in getattr(content, table):
            if set(key) & set("+/,"):
                yield f"{table}.{key}: a key cannot hold + / or a comma, which separate keys in results. Rename it."
    for key in {"all", "default"} & content.difficulties.keys():
        yield f"difficulties.{key}: that word has a meaning of its own. Rename it."
    yield from _unknown("numbers.start_city", content.numbers.start_city, content.cities)
    for key, city in content.cities.items():
        yield from _unknown(f"cities.{key}.disease", city.disease, content.diseases)
        for other in city.connected_to:
            yield from _unknown(f"cities.{key}.connected_to", other, content.cities)


def _board_faults(content: Content) -> Iterator[str]:
    keys, start = list(content.cities), content.numbers.start_city
    if len(content.regions) > codes.MAX_REGIONS:
        yield f"cities: a board has at most {codes.MAX_REGIONS} regions, not: {', '.join(content.regions)}."
    for key, steps in zip(keys, distances(len(keys), content.connections)[keys.index(start)], strict=True):
        if steps == UNREACHABLE:
            yield f"cities.{key}: no path leads here from {start}. Add a city to its connected_to."
    for city, count in Counter(city for pair in content.connections for city in pair).items():
        if count > codes.MAX_CONNECTIONS:
            yield f"cities.{keys[city]}: it has {count} connections, and the most is {codes.MAX_CONNECTIONS}."


def _supply_faults(content: Content) -> Iterator[str]:
    numbers, cities = content.numbers, len(content.cities)
    if (cards := cities + len(content.events)) > codes.MAX_CARDS:
        yield f"cities: with the events there would be {cards} player cards, and the most is {codes.MAX_CARDS}."
    dealt = max(players * hand for players, hand in enumerate(numbers.starting_hands, 2))
    piles = max(1, *(difficulty.epidemics for difficulty in content.difficulties.values()))
    if dealt + piles > cities:
        yield (
            f"numbers.starting_hands: they take {dealt} cards and the deck's piles need {piles}, "
            f"but there are {cities} cities. Deal fewer, or add cities."
        )
    if len(numbers.starting_cubes) > cities:
        yield f"numbers.starting_cubes: it lists more than the {cities} infection cards. List fewer."
    most_of_a_colour = max(Counter(city.disease for city in content.cities.values()).values())
    least = {
        "hand_limit": (max(numbers.starting_hands), "starting_hands"),
        "cubes": (sum(sorted(numbers.starting_cubes, reverse=True)[:most_of_a_colour]), "starting_cubes"),
        "cubes_per_city": (max(numbers.starting_cubes, default=1), "starting_cubes"),
    }
    for key, (needed, other) in least.items():
        if getattr(numbers, key) < needed:
            yield f"numbers.{key}: it is too small for numbers.{other}. Lower that, or give {needed} or more."


def unplayable_campaign(content: LegacyContent) -> Iterator[str]:
    numbers = content.campaign
    if not numbers.riot_level <= numbers.collapse_level <= numbers.fall_level:
        yield "campaign: riot_level, collapse_level and fall_level cannot go down. Put them in that order."
    if numbers.first_funding > numbers.most_funding:
        yield f"campaign.first_funding: it is above most_funding. Give {numbers.most_funding} or less."
    for key, objective in content.objectives.items():
        for disease in objective.diseases:
            yield from _unknown(f"objectives.{key}.diseases", disease, content.diseases)
        for region in objective.regions:
            yield from _unknown(f"objectives.{key}.regions", region, content.regions)
    for key, month in content.months.items():
        for name in month.objectives:
            yield from _unknown(f"months.{key}.objectives", name, content.objectives)
        if all(content.objectives[name].once for name in month.objectives):
            yield f"months.{key}.objectives: all may be gone by then, since each is met once. Add one that stays."


def _twice_named(path: str, named: Mapping[str, Any]) -> Iterator[str]:
    names = [fold(item.name) for item in named.values()]
    for key, item in named.items():
        if names.count(fold(item.name)) > 1:
            yield f"{path}.{key}.name: another is called {item.name!r} too. Rename one."


def misleading(content: Content) -> Iterator[str]:
    """What the engine would play, but not as its writer meant."""
    for table in ("roles", "events", "diseases", "cities"):
        yield from _twice_named(table, getattr(content, table))
    columns = Counter(event_column(key) for key, _ in content.numbered_events.values())
    columns.update(power_column(key, power) for key, role in content.roles.items() for power in role.powers)
    for number, (key, event) in content.numbered_events.items():
        path = f"{'events' if number < codes.MAX_EVENT_CARDS else 'unfunded_events'}.{key}"
        if columns[event_column(key)] > 1:
            yield f"{path}: another event or a role also has the column {event_column(key)}. Rename one."
        if not event.has_amount and event.amount != 1:
            yield f"{path}.amount: '{event.do}' happens once, whatever the amount. Write: amount = 1"
        if event.op is Op.REORDER_INFECTIONS and "amount" not in event.model_fields_set:
            yield f"{path}.amount: '{event.do}' needs the number of cards to put in order. Write: amount = 6"
    for key in content.diseases.keys() - {city.disease for city in content.cities.values()}:
        yield f"diseases.{key}: no city has it, so it has no cards and cannot be cured. Give it cities, or remove it."
    for key, objective in content.goals.items():
        unused = "regions" if objective.counts_diseases else "diseases"
        if getattr(objective, unused):
            yield f"objectives.{key}.{unused}: '{objective.do}' does not look at {unused}. Write: {unused} = []"
        regions = set(objective.regions or content.regions)
        most = {
            Aim.BUILD: min(content.numbers.stations, sum(city.region in regions for city in content.cities.values())),
            Aim.BUILD_IN_REGIONS: min(content.numbers.stations, len(regions)),
        }.get(objective.aim, len(set(objective.diseases or content.diseases)))
        if content.count_of(objective) > most:
            yield f"objectives.{key}.count: it can never be met, because the most is {most}. Write: count = {most}"


def event_column(key: str) -> str:
    return f"uses_{key}".replace("-", "_")


def power_column(role: str, power: Power) -> str:
    return event_column(f"{role}_{power.name.lower()}")


def _out_of_reach(content: Content) -> Iterator[str]:
    numbers, roles = content.numbers, content.roles.values()
    fewest = max(1, numbers.cure_cards + min((role.cure_cards for role in roles), default=0))
    for key, cards in Counter(city.disease for city in content.cities.values()).items():
        if cards < fewest:
            yield f"No role can cure {key}: that takes {fewest} cards or more, and it has {cards}."
    if all(numbers.hand_limit + role.hand_limit < numbers.cure_cards + role.cure_cards for role in roles):
        yield "No role can hold enough cards for a cure."


def cautions_for(content: Content) -> Iterator[str]:
    """What plays, and may be meant, but is more often a slip."""
    yield from _out_of_reach(content)
    for region, cities in Counter(city.region for city in content.cities.values()).items():
        if cities == 1:
            yield f"The region {region!r} has one city. Check its spelling."
    home = content.cities[content.numbers.start_city]
    listed = {key for month in content.calendar.values() for key in month.objectives}
    for key, objective in content.goals.items():
        if key not in listed:
            yield f"No month lists the objective {key!r}, so it is never played. Add it to a month's objectives."
        counts_home = not objective.counts_diseases and home.region in (objective.regions or content.regions)
        if counts_home and content.count_of(objective) == 1:
            yield f"The starting station in {home.name} meets the objective {objective.name!r} by itself."
