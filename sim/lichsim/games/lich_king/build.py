"""Turns content and a scenario into the rules record that the compiled engine reads."""

import functools
from typing import Any

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.content.memo import once_a_content
from lichsim.engine.board import MAX_SPACES, distances, mask_of
from lichsim.engine.records import NONE, allocate, dtype_of, fill
from lichsim.games.lich_king.build_abilities import fill_abilities
from lichsim.games.lich_king.content.schema import Content
from lichsim.games.lich_king.engine.codes import Icon, Place
from lichsim.games.lich_king.engine.rules import Rules

_COPIED_NUMBERS = (
    *("ghouls", "abominations", "strongholds", "despair_limit", "actions", "hero_draws", "hand_limit"),
    *("starting_abominations", "ghouls_per_space", "abomination_health", "abomination_damage"),
    *("lich_king_damage", "stronghold_healing", "overrun_despair", "defeat_despair", "quest_cards"),
)
"""These keys of the content's `numbers` have a field of the same name in the rules record."""


def build_rules(content: Content, scenario: Scenario) -> Rules:
    """Return the rules record for one scenario of content that the checker has accepted."""
    rules = Rules(_common_rules(content).copy().view(dtype_of(Rules)))
    _fill_scenario(rules, content, scenario)
    _fill_heroes(rules, content, scenario)
    _fill_set_up(rules, content, scenario)
    fill_abilities(rules, content, scenario)
    return rules


@once_a_content
def _common_rules(content: Content) -> np.ndarray[Any, Any]:
    """Return the bytes of the part of the record that all scenarios share. A run can have thousands of them."""
    rules = allocate(Rules)
    _fill_numbers(rules, content)
    _fill_board(rules, content)
    _fill_quests(rules, content)
    return rules.raw.view("u1")


def _fill_numbers(rules: Rules, content: Content) -> None:
    """Fill in the plain numbers, the dice and the hero cards."""
    numbers, cards = content.numbers, list(content.cards.values())
    for name in _COPIED_NUMBERS:
        setattr(rules, name, getattr(numbers, name))
    rules.raw["scourge_rates"] = numbers.scourge_rates[-1]
    fill(rules, "scourge_rates", numbers.scourge_rates)
    rules.starting_stacks = len(numbers.starting_ghouls)
    fill(rules, "starting_ghouls", numbers.starting_ghouls)
    rules.starting_progress = 0 if numbers.blank_first_space else 1
    rules.dice, rules.faces = content.dice.count, len(content.dice.faces)
    fill(rules, "face_successes", [face.successes for face in content.dice.faces])
    fill(rules, "face_blocks", [face.blocks for face in content.dice.faces])
    rules.card_types = len(cards)
    for index, card in enumerate(cards):
        rules.card_icon[index] = Icon[card.icon.upper()]
        rules.card_value[index] = card.value
        rules.card_count[index] = card.count
        rules.cards_with_icon[Icon[card.icon.upper()]] |= 1 << index


def _fill_scenario(rules: Rules, content: Content, scenario: Scenario) -> None:
    """Fill in what depends on the difficulty and the number of players."""
    rules.starting_hand = content.numbers.starting_hands[scenario.players - 1]
    difficulty = content.difficulties[scenario.axes["difficulty"]]
    rules.piles = difficulty.piles
    rules.stronghold_piles = mask_of(pile - 1 for pile in difficulty.stronghold_piles)


def _fill_heroes(rules: Rules, content: Content, scenario: Scenario) -> None:
    rules.hero_count = len(scenario.lineup)
    rules.solo = scenario.players == 1
    rules.random_seating = scenario.settings["seating"] == "random"
    for index, key in enumerate(scenario.lineup):
        rules.max_health[index] = content.heroes[key].health
        rules.start_space[index] = list(content.spaces).index(content.heroes[key].starts_at)
        rules.hand_of[index] = 0 if rules.solo else index


def _fill_board(rules: Rules, content: Content) -> None:
    """Fill in the regions, the distances, and the spaces that each place covers."""
    spaces = len(content.spaces)
    regions = [[*content.regions, None].index(space.region) for space in content.spaces.values()]
    rules.space_count, rules.region_count = spaces, len(content.regions)
    rules.citadel = list(content.spaces).index(content.citadel)
    fill(rules, "region", regions)
    connections = (tuple(content.connections(citadel_open)) for citadel_open in (False, True))
    steps, within, reach = _board_tables(tuple(regions), rules.region_count, *connections)
    fill(rules, "distance", steps)
    fill(rules, "within", within)
    fill(rules, "places", reach)


@functools.lru_cache(maxsize=8)
def _board_tables(region_of: tuple[int, ...], region_count: int, *connections: tuple[tuple[int, int], ...]) -> Any:
    """Return the arrays for `Rules.distance`, `Rules.within` and `Rules.places`.

    They are most of the work of building a record, and nearly all the variants of a run share a board.
    """
    regions, spaces = np.array(region_of), len(region_of)
    steps = np.array([distances(spaces, links) for links in connections])
    # Multiplying a row of booleans by these turns it into a bit mask of spaces.
    bits = 1 << np.arange(spaces, dtype=np.int64)
    in_a_region = regions < region_count
    is_open = np.array([in_a_region, np.ones(spaces, dtype=bool)])[:, None, :]
    places = {
        Place.HERE: steps == 0,
        # A place can be measured from the citadel while it is closed, so these go by the open board.
        Place.CONNECTED: steps[1] == 1,
        Place.NEARBY: steps[1] <= 1,
        Place.REGION: regions[:, None] == regions,
        Place.ANY_REGION: in_a_region,
        Place.ANYWHERE: is_open,
        Place.GROUP: steps == 0,
    }
    reach = [np.broadcast_to(places[place] & is_open, steps.shape) @ bits for place in Place]
    return steps, (steps[:, None] <= np.arange(MAX_SPACES)[:, None, None]) @ bits, np.stack(reach, axis=1)


def _fill_quests(rules: Rules, content: Content) -> None:
    """Fill in each quest's space, damage and track, and note which rewards are cards."""
    for row, quest in zip(rules.quests, content.quests.values(), strict=False):
        row.length, row.damage = len(quest.track), quest.damage
        row.space = list(content.spaces).index(quest.space)
        for position, letter in enumerate(quest.track):
            row.track[position] = icon = "FDTH".index(letter)
            row.icons[icon] |= 1 << position
    rules.reward_cards = mask_of(index for index, reward in enumerate(content.rewards.values()) if reward.is_card)


def _fill_set_up(rules: Rules, content: Content, scenario: Scenario) -> None:
    """Fill in the quests and rewards that set-up draws from."""
    for slot, region in enumerate([*content.regions, None]):
        fixed = [key for key in scenario.settings["quests"] if content.region_of(key) == region]
        rules.quest_pool[slot] = mask_of(map(list(content.quests).index, fixed or content.opening_quests(region)))
    rewards = list(content.rewards)
    rules.reward_pool = mask_of(map(rewards.index, scenario.settings["rewards"] or rewards))
    rules.sure_reward = rewards.index(key) if (key := scenario.settings.get("sure_reward")) else NONE
