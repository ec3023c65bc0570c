"""Describes components in plain English. The words are made from their values, so they cannot drift from the rules."""

from collections.abc import Iterator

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


def _describe_traits(component: Traits | Mutation) -> str:
    """Return one sentence that lists the traits of a role, a sticker or a mutation."""
    text = "; ".join(words.format(value) for key, words in _TRAITS.items() if (value := getattr(component, key, 0)))
    return f"{text[0].upper()}{text[1:]}." if text else "No effect."


def _describe_event(event: Event) -> str:
    """Return what an event does, and whether it is switched off."""
    text = _EVENTS[event.op].format(event.amount)
    return text if event.enabled else f"{text} It is switched off."


def _describe_objective(content: Content, objective: Objective) -> str:
    """Return what an objective asks for, with its count filled in."""
    count, regions = content.count_of(objective), ", ".join(objective.regions)
    if objective.counts_diseases:
        text = f"{objective.do.capitalize()} {count} of: {', '.join(objective.diseases or content.diseases)}."
    elif objective.aim is Aim.BUILD:
        text = f"Have stations in {regions}: {count}." if regions else f"Have stations: {count}."
    else:
        text = f"Have a station in {count} of: {regions or ', '.join(content.regions)}."
    if objective.mandatory:
        text += " It is mandatory."
    if objective.once:
        text += " Once met, it is gone."
    return text


def _describe_month(content: Content, month: Month) -> str:
    """Return how many of which objectives win a month's games."""
    keys = list(dict.fromkeys(month.objectives))
    mandatory = [key for key in keys if content.goals[key].mandatory]
    needed = max(len(mandatory), min(month.required, len(keys)))
    text = f"{needed} of: {', '.join(keys)}."
    return f"{text} Mandatory: {', '.join(mandatory)}." if mandatory else text


def describe_components(content: Content) -> Iterator[tuple[str, str]]:
    """Yield the dotted path of each component, with what it does."""
    yield from ((f"roles.{key}", _describe_traits(role)) for key, role in content.roles.items())
    yield from ((f"events.{key}", _describe_event(event)) for key, event in content.events.items())
    yield from ((f"diseases.{key}", f"The {disease.name} disease.") for key, disease in content.diseases.items())
    for key, city in content.cities.items():
        is_unused = city.population > 0 and isinstance(content, LegacyContent)
        remark = " Its population is not used, because a campaign draws its first player." if is_unused else ""
        yield f"cities.{key}", f"{city.name}, {city.disease}, in {city.region}.{remark}"
    if isinstance(content, LegacyContent):
        yield "civilian", _describe_traits(content.civilian)
        for table in ("upgrades", "scars"):
            yield from ((f"{table}.{key}", _describe_traits(item)) for key, item in getattr(content, table).items())
        for key, event in content.unfunded_events.items():
            yield f"unfunded_events.{key}", _describe_event(event)
        for key, objective in content.objectives.items():
            yield f"objectives.{key}", _describe_objective(content, objective)
        for level, (key, mutation) in enumerate(content.mutations.items(), 1):
            yield f"mutations.{key}", f"Level {level}. {_describe_traits(mutation)}"
        yield from ((f"months.{key}", _describe_month(content, month)) for key, month in content.months.items())
