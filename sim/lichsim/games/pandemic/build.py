"""Turns the content and a scenario into the rules record that the engine plays from."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.content.memo import once_a_content
from lichsim.engine.board import distances, mask_of
from lichsim.engine.records import NONE, allocate, dtype_of, fill
from lichsim.games.pandemic.content.schema import FEWEST_PLAYERS, STATION, Content, LegacyContent
from lichsim.games.pandemic.engine.codes import MAX_EVENT_CARDS, MAX_MONTHS, Kind
from lichsim.games.pandemic.engine.rules import Rules

# These numbers have the same names in the content and in the rules record.
_GAME_NUMBERS = (
    *("actions", "draws", "hand_limit", "cure_cards"),
    *("cubes", "cubes_per_city", "stations", "outbreak_limit"),
)
_CAMPAIGN_NUMBERS = (
    *("tries", "first_funding", "funding_step", "most_funding"),
    *("riot_level", "collapse_level", "fall_level"),
)


def build_rules(content: Content, scenario: Scenario) -> Rules:
    """Return a new rules record for one scenario."""
    rules = Rules(_common_rules(content).copy().view(dtype_of(Rules)))
    rules.player_count, rules.random_seating = scenario.players, scenario.settings["seating"] == "random"
    fill(rules, "lineup", [list(content.roles).index(key) for key in scenario.lineup])
    rules.starting_hand = content.numbers.starting_hands[scenario.players - FEWEST_PLAYERS]
    rules.epidemics = content.difficulties[scenario.axes["difficulty"]].epidemics
    return rules


@once_a_content
def _common_rules(content: Content) -> np.ndarray[Any, Any]:
    """Return the bytes of a rules record with everything filled in that does not depend on the scenario."""
    rules, numbers = allocate(Rules), content.numbers
    for name in _GAME_NUMBERS:
        setattr(rules, name, getattr(numbers, name))
    rules.raw["infection_rates"] = numbers.infection_rates[-1]  # The last rate also holds past the end of the track.
    fill(rules, "infection_rates", numbers.infection_rates)
    rules.starting_infections, rules.tries = len(numbers.starting_cubes), 1
    fill(rules, "starting_cubes", numbers.starting_cubes)
    _fill_board(rules, content)
    _fill_objectives(rules, content)
    rules.role_count = len(content.roles)
    for row, role in zip(rules.roles, content.roles.values(), strict=False):
        fill(row, "traits", role.row)
    for number, (_, event) in content.numbered_events.items():
        rules.events[number].op, rules.events[number].amount = event.op, event.amount
    cards = enumerate(content.events.values(), len(content.cities))
    rules.event_cards = mask_of(card for card, event in cards if event.enabled)
    if isinstance(content, LegacyContent):
        _fill_campaign(rules, content)
    return rules.raw.view("u1")


def _mask(keys: Iterable[str], chosen: Iterable[str]) -> int:
    """Return the bit mask of the chosen keys, where bit `n` stands for the `n`th of `keys`."""
    return mask_of(map(list(keys).index, chosen))


def _cities_in(content: Content, regions: Iterable[str]) -> int:
    """Return the bit mask of the cities in these regions."""
    return mask_of(number for number, city in enumerate(content.cities.values()) if city.region in regions)


def _fill_board(rules: Rules, content: Content) -> None:
    """Fill in the cities, with their diseases, regions, connections and distances."""
    cities, steps = list(content.cities.values()), distances(len(content.cities), content.connections)
    rules.disease_count, rules.city_count, rules.region_count = len(content.diseases), len(cities), len(content.regions)
    rules.start_city, rules.cities = list(content.cities).index(content.numbers.start_city), (1 << len(cities)) - 1
    diseases = np.array([list(content.diseases).index(city.disease) for city in cities])
    fill(rules, "cities_of", [mask_of(np.flatnonzero(diseases == disease)) for disease in range(len(content.diseases))])
    fill(rules, "cities_in", [_cities_in(content, [region]) for region in content.regions])
    fill(rules, "neighbours", [mask_of(np.flatnonzero(row == 1)) for row in steps])
    fill(rules, "disease", diseases)
    fill(rules, "region", [content.regions.index(city.region) for city in cities])
    fill(rules, "population", [city.population for city in cities])
    fill(rules, "distance", steps)


def _fill_objectives(rules: Rules, content: Content) -> None:
    """Fill in the objectives and the months. A plain game has one of each."""
    goals = content.goals
    for row, objective in zip(rules.objectives, goals.values(), strict=False):
        row.aim, row.count = objective.aim, content.count_of(objective)
        if objective.counts_diseases:
            row.among = _mask(content.diseases, objective.diseases or content.diseases)
        else:
            row.among = _cities_in(content, objective.regions or content.regions)
    rules.mandatory = _mask(goals, (key for key in goals if goals[key].mandatory))
    rules.done_once = _mask(goals, (key for key in goals if goals[key].once))
    rules.month_count = len(content.calendar)
    for month_row, month in zip(rules.months, content.calendar.values(), strict=False):
        month_row.objectives, month_row.required = _mask(goals, month.objectives), month.required


def _action_for(content: LegacyContent, upgrade: str) -> tuple[Kind, int]:
    """Return the kind and the item of the action that takes an upgrade."""
    if upgrade in content.upgrades:
        return Kind.ADD_UPGRADE, list(content.upgrades).index(upgrade)
    if upgrade in content.unfunded_events:
        return Kind.ADD_EVENT, MAX_EVENT_CARDS + list(content.unfunded_events).index(upgrade)
    return Kind.ADD_STATION if upgrade == STATION else Kind.MUTATE, NONE


def _fill_campaign(rules: Rules, content: LegacyContent) -> None:
    """Fill in what only a campaign has: its numbers, the Civilian, the stickers and the mutations."""
    rules.is_campaign, rules.upgrades_a_game = True, content.campaign.upgrades
    rules.keeps_characters = content.campaign.keep_characters
    if trial := content.campaign.trial:
        rules.trial_kind, rules.trial_item = _action_for(content, trial.upgrade)
        rules.trial_month = MAX_MONTHS if trial.after is None else 1 + list(content.calendar).index(trial.after)
    for name in _CAMPAIGN_NUMBERS:
        setattr(rules, name, getattr(content.campaign, name))
    for row, character in zip(rules.roles, [*content.roles.values(), content.civilian], strict=False):
        fill(row, "traits", character.row)
        row.upgrade_slots, row.scar_slots = character.upgrade_slots, character.scar_slots
    for sticker_rows, stickers in ((rules.upgrades, content.upgrades), (rules.scars, content.scars)):
        for sticker_row, sticker in zip(sticker_rows, stickers.values(), strict=False):
            fill(sticker_row, "traits", sticker.row)
            sticker_row.copies = sticker.copies
    for number, event in enumerate(content.unfunded_events.values(), MAX_EVENT_CARDS):
        rules.events[number].copies = event.copies if event.enabled else 0
    rules.mutation_count = len(content.mutations)
    for level, mutation in enumerate(content.mutations.values(), 1):
        before, after = rules.mutations[level - 1], rules.mutations[level]
        after.cure_cards = before.cure_cards + mutation.cure_cards
        for name in ("cures_anywhere", "cures_free", "treats_all"):
            setattr(after, name, getattr(before, name) or getattr(mutation, name))
