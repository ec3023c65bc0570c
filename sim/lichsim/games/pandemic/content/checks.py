"""Finds the errors that the schema cannot, because they lie in how the content's entries fit together."""

from collections import Counter
from collections.abc import Collection, Iterator

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.content.names import advice, fold
from lichsim.engine.board import UNREACHABLE, distances
from lichsim.games.pandemic.content.columns import event_column, power_column
from lichsim.games.pandemic.content.schema import FEWEST_PLAYERS, Content, LegacyContent
from lichsim.games.pandemic.engine import codes
from lichsim.games.pandemic.engine.codes import Aim, Op


def errors_in(content: Content) -> list[Diagnostic]:
    """Return the errors of the first check that finds any. Each check may rely on those before it having passed."""
    checks = (
        _reserved_keys,
        _unknown_board_names,
        _board_errors,
        _deck_errors,
        _supply_errors,
        _campaign_errors,
        _repeated_names,
        _event_errors,
        _diseases_without_cities,
        _objective_errors,
    )
    for check in checks:
        if errors := list(check(content)):
            return errors
    return []


def _error(key: str, message: str, fix: str) -> Diagnostic:
    return Diagnostic(Severity.ERROR, key, message, fix)


def _unknown(key: str, name: str, known: Collection[str]) -> Iterator[Diagnostic]:
    """Yield an error at `key` if `name` is not one of the known names."""
    if name not in known:
        yield _error(key, f"unknown name {name!r}.", advice(name, list(known)))


def _reserved_keys(content: Content) -> Iterator[Diagnostic]:
    """Yield an error for each key of a role or a difficulty that options or results would misread."""
    for table in ("roles", "difficulties"):
        for key in getattr(content, table):
            if set(key) & set("+/,"):
                message = "a key cannot hold + / or a comma, which separate keys in results."
                yield _error(f"{table}.{key}", message, "Rename it.")
    for key in ("all", "default"):
        if key in content.difficulties:
            yield _error(
                f"difficulties.{key}", "that word has its own meaning when choosing a difficulty.", "Rename it."
            )


def _unknown_board_names(content: Content) -> Iterator[Diagnostic]:
    """Yield an error for each city or disease that the board names and the content lacks."""
    yield from _unknown("numbers.start_city", content.numbers.start_city, content.cities)
    for key, city in content.cities.items():
        yield from _unknown(f"cities.{key}.disease", city.disease, content.diseases)
        for neighbour in city.connected_to:
            yield from _unknown(f"cities.{key}.connected_to", neighbour, content.cities)


def _board_errors(content: Content) -> Iterator[Diagnostic]:
    """Yield an error for too many regions, and for each city that is cut off or has too many connections."""
    keys, start = list(content.cities), content.numbers.start_city
    if len(content.regions) > codes.MAX_REGIONS:
        message = f"a board has at most {codes.MAX_REGIONS} regions, and this has: {', '.join(content.regions)}."
        yield _error("cities", message, "Check their spelling, or merge some.")
    for key, steps in zip(keys, distances(len(keys), content.connections)[keys.index(start)], strict=True):
        if steps == UNREACHABLE:
            yield _error(f"cities.{key}", f"no path leads here from {start}.", "Add a city to its connected_to.")
    for city, count in Counter(city for pair in content.connections for city in pair).items():
        if count > codes.MAX_CONNECTIONS:
            message = f"it has {count} connections, and the most is {codes.MAX_CONNECTIONS}."
            yield _error(f"cities.{keys[city]}", message, "Remove some.")


def _deck_errors(content: Content) -> Iterator[Diagnostic]:
    """Yield an error if there are too many cards for the engine, or too few for the set-up."""
    numbers, cities = content.numbers, len(content.cities)
    if (cards := cities + len(content.events)) > codes.MAX_CARDS:
        message = f"with the events there would be {cards} player cards, and the most is {codes.MAX_CARDS}."
        yield _error("cities", message, "Remove some cities or events.")
    dealt = max(players * hand for players, hand in enumerate(numbers.starting_hands, FEWEST_PLAYERS))
    piles = max(1, *(difficulty.epidemics for difficulty in content.difficulties.values()))
    if dealt + piles > cities:
        message = f"they take {dealt} cards and the deck's piles need {piles}, but there are {cities} cities."
        yield _error("numbers.starting_hands", message, "Deal fewer, or add cities.")
    if len(numbers.starting_cubes) > cities:
        yield _error("numbers.starting_cubes", f"it lists more than the {cities} infection cards.", "List fewer.")


def _supply_errors(content: Content) -> Iterator[Diagnostic]:
    """Yield an error for each limit that the set-up alone could break."""
    numbers = content.numbers
    most_of_a_colour = max(Counter(city.disease for city in content.cities.values()).values())
    least_values = {
        "hand_limit": (max(numbers.starting_hands), "starting_hands"),
        "cubes": (sum(sorted(numbers.starting_cubes, reverse=True)[:most_of_a_colour]), "starting_cubes"),
        "cubes_per_city": (max(numbers.starting_cubes, default=1), "starting_cubes"),
    }
    for key, (least, cause) in least_values.items():
        if getattr(numbers, key) < least:
            fix = f"Lower that, or give {least} or more."
            yield _error(f"numbers.{key}", f"it is too small for numbers.{cause}.", fix)


def _campaign_errors(content: Content) -> Iterator[Diagnostic]:
    """Yield the errors in a campaign's numbers, and in the names that its objectives and months use."""
    if not isinstance(content, LegacyContent):
        return
    numbers = content.campaign
    if not numbers.riot_level <= numbers.collapse_level <= numbers.fall_level:
        yield _error("campaign", "riot_level, collapse_level and fall_level cannot go down.", "Put them in that order.")
    if numbers.first_funding > numbers.most_funding:
        yield _error("campaign.first_funding", "it is above most_funding.", f"Give {numbers.most_funding} or less.")
    if trial := numbers.trial:
        yield from _unknown("campaign.trial.upgrade", trial.upgrade, content.every_upgrade)
        if trial.after is not None:
            yield from _unknown("campaign.trial.after", trial.after, content.months)
    for key, objective in content.objectives.items():
        for disease in objective.diseases:
            yield from _unknown(f"objectives.{key}.diseases", disease, content.diseases)
        for region in objective.regions:
            yield from _unknown(f"objectives.{key}.regions", region, content.regions)
    once_only = {key for key, objective in content.objectives.items() if objective.once}
    for key, month in content.months.items():
        for name in month.objectives:
            yield from _unknown(f"months.{key}.objectives", name, content.objectives)
        if once_only.issuperset(month.objectives):
            message = "each of these has once = true, so earlier months may leave this one with no objective."
            yield _error(f"months.{key}.objectives", message, "Add one that has once = false.")


def _repeated_names(content: Content) -> Iterator[Diagnostic]:
    """Yield an error for each role, event, disease or city that shares its name with another of its kind."""
    for table in ("roles", "events", "diseases", "cities"):
        entries = getattr(content, table)
        names = [fold(entry.name) for entry in entries.values()]
        for (key, entry), name in zip(entries.items(), names, strict=True):
            if names.count(name) > 1:
                yield _error(f"{table}.{key}.name", f"another is called {entry.name!r} too.", "Rename one.")


def _event_errors(content: Content) -> Iterator[Diagnostic]:
    """Yield an error for each event whose result column is taken, or whose amount does not suit its effect."""
    columns = Counter(event_column(key) for key, _ in content.numbered_events.values())
    columns.update(power_column(key, power) for key, role in content.roles.items() for power in role.powers)
    for number, (key, event) in content.numbered_events.items():
        path = f"{'events' if number < codes.MAX_EVENT_CARDS else 'unfunded_events'}.{key}"
        if columns[event_column(key)] > 1:
            yield _error(path, f"another event or a role also has the column {event_column(key)}.", "Rename one.")
        if not event.has_amount and event.amount != 1:
            yield _error(f"{path}.amount", f"'{event.do}' happens once, whatever the amount.", "Write: amount = 1")
        if event.op is Op.REORDER_INFECTIONS and "amount" not in event.model_fields_set:
            message = f"'{event.do}' needs the number of cards to put in order."
            yield _error(f"{path}.amount", message, "Write: amount = 6")


def _diseases_without_cities(content: Content) -> Iterator[Diagnostic]:
    """Yield an error for each disease that no city has."""
    on_the_board = {city.disease for city in content.cities.values()}
    for key in content.diseases:
        if key not in on_the_board:
            message = "no city has it, so it has no cards and cannot be cured."
            yield _error(f"diseases.{key}", message, "Give it cities, or remove it.")


def _objective_errors(content: Content) -> Iterator[Diagnostic]:
    """Yield an error for each objective that has a key which would be ignored, or that can never be met."""
    for key, objective in content.goals.items():
        unused = "regions" if objective.counts_diseases else "diseases"
        if getattr(objective, unused):
            message = f"'{objective.do}' does not look at {unused}."
            yield _error(f"objectives.{key}.{unused}", message, f"Write: {unused} = []")
        regions = set(objective.regions or content.regions)
        if objective.aim is Aim.BUILD:
            most = min(content.numbers.stations, sum(city.region in regions for city in content.cities.values()))
        elif objective.aim is Aim.BUILD_IN_REGIONS:
            most = min(content.numbers.stations, len(regions))
        else:
            most = len(set(objective.diseases or content.diseases))
        if content.count_of(objective) > most:
            message = f"it can never be met, because the most is {most}."
            yield _error(f"objectives.{key}.count", message, f"Write: count = {most}")
