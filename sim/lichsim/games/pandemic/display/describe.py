"""Components in plain English, generated from their rows so that the words cannot drift from the rules."""

from collections.abc import Iterator

from lichsim.content.defaults import defaults_in_words
from lichsim.games.pandemic.content.defaults import defaults_in
from lichsim.games.pandemic.content.schema import Content, LegacyContent, Month
from lichsim.games.pandemic.content.vocabulary import Event, Mutation, Objective, Traits
from lichsim.games.pandemic.engine.codes import Aim, Op

_TRAITS = {
    "actions": "{:+} to the actions of a turn",
    "hand_limit": "{:+} to the hand limit",
    "cure_cards": "{:+} to the cards for a cure",
    "treats_all": "treating removes every cube of the colour",
    "clears_cured": "keeps the pawn's city clear of cured diseases",
    "gives_any_card": "can hand over any city card",
    "builds_free": "builds with no card",
    "flies_from_stations": "once a turn, flies from a station to any city for any city card",
    "quarantines": "keeps cubes from the pawn's city and its neighbours",
    "dispatches": "moves any pawn, or sends one to another",
    "stores_event": "keeps one discarded event for one more use",
    "treats_nearby": "once a turn, can treat a neighbouring city",
    "keeps_flight_card": "keeps the card of a direct flight",
    "sees_infections": "sees the top {} of the infection deck as the turn starts",
    "actions_in_region": "{:+} to the actions of a turn that starts in a chosen region",
    "treat_actions": "{:+} to the actions for treating",
    "station_exit_actions": "{:+} to the actions for leaving a station",
    "full_city_exit_cards": "{:+} to the cards for leaving a city that is full of one colour",
    "cures_anywhere": "a cure needs no station",
    "cures_free": "a cure takes no action, in anyone's turn",
}
_EVENTS = {
    Op.MOVE_PAWN: "Place any pawn in any city.",
    Op.BUILD: "Build a station with no card, wherever one can stand.",
    Op.REORDER_INFECTIONS: "Put the top {} of the infection deck in any order.",
    Op.SKIP_INFECTIONS: "Skip the next infection step.",
    Op.REMOVE_INFECTION_CARD: "Take a card of the infection discard pile out of the game, even in mid-epidemic.",
    Op.EXTRA_ACTIONS: "This turn's actions go up by {}.",
    Op.CARDS_FOR_ACTIONS: "Discard city cards, up to {}. Each adds an action to this turn.",
    Op.REMOVE_CUBES: "Take cubes off the board: any {}.",
    Op.CARDS_FOR_CUBES: "Discard city cards, up to {}. Each takes a cube of its colour off the board.",
}


def describe_traits(bearer: Traits | Mutation) -> str:
    text = "; ".join(words.format(value) for key, words in _TRAITS.items() if (value := getattr(bearer, key, 0)))
    return f"{text[0].upper()}{text[1:]}." if text else "No effect."


def describe_event(event: Event) -> str:
    return _EVENTS[event.op].format(event.amount) + " It is switched off." * (not event.enabled)


def describe_objective(content: Content, objective: Objective) -> str:
    count, regions = content.count_of(objective), ", ".join(objective.regions)
    if objective.counts_diseases:
        text = f"{objective.do.capitalize()} {count} of: {', '.join(objective.diseases or content.diseases)}."
    elif objective.aim is Aim.BUILD:
        text = f"Have stations{f' in {regions}' * bool(regions)}: {count}."
    else:
        text = f"Have a station in {count} of: {regions or ', '.join(content.regions)}."
    return text + " It is mandatory." * objective.mandatory + " Once met, it is gone." * objective.once


def _describe_month(content: Content, month: Month) -> str:
    keys = list(dict.fromkeys(month.objectives))
    mandatory = [key for key in keys if content.goals[key].mandatory]
    needed = max(len(mandatory), min(month.required, len(keys)))
    return f"{needed} of: {', '.join(keys)}." + f" Mandatory: {', '.join(mandatory)}." * bool(mandatory)


def explanations(content: Content) -> Iterator[tuple[str, str]]:
    """Yield the dotted path of each component, with what it does and the defaults that it is played with."""
    defaults = {".".join(path): defaults_in_words(taken) for path, taken in defaults_in(content).items()}
    return ((path, f"{text} {defaults.get(path, '')}".rstrip()) for path, text in _effects(content))


def _effects(content: Content) -> Iterator[tuple[str, str]]:
    yield from ((f"roles.{key}", describe_traits(role)) for key, role in content.roles.items())
    yield from ((f"events.{key}", describe_event(event)) for key, event in content.events.items())
    yield from ((f"diseases.{key}", f"The {disease.name} disease.") for key, disease in content.diseases.items())
    for key, city in content.cities.items():
        is_unused = city.population > 0 and isinstance(content, LegacyContent)
        remark = " Its population is not used, because a campaign draws its first player." * is_unused
        yield f"cities.{key}", f"{city.name}, {city.disease}, in {city.region}.{remark}"
    if isinstance(content, LegacyContent):
        yield "civilian", describe_traits(content.civilian)
        for table in ("upgrades", "scars"):
            yield from ((f"{table}.{key}", describe_traits(item)) for key, item in getattr(content, table).items())
        yield from ((f"unfunded_events.{key}", describe_event(own)) for key, own in content.unfunded_events.items())
        yield from ((f"objectives.{key}", describe_objective(content, own)) for key, own in content.objectives.items())
        for level, (key, mutation) in enumerate(content.mutations.items(), 1):
            yield f"mutations.{key}", f"Level {level}. {describe_traits(mutation)}"
        yield from ((f"months.{key}", _describe_month(content, month)) for key, month in content.months.items())
