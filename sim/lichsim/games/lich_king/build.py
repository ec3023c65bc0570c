"""Turns content and a scenario into the rules record that the compiled engine reads."""

import functools
import itertools
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.content.memo import once_a_content
from lichsim.engine.board import MAX_SPACES, distances, mask_of
from lichsim.engine.records import NONE, allocate, dtype_of, fill, views_of
from lichsim.games.lich_king.content.schema import Content, PlacedAbility, Quest
from lichsim.games.lich_king.content.vocabulary import PLACES, PLAYED, TAKEN, Ability, Effect
from lichsim.games.lich_king.engine import codes
from lichsim.games.lich_king.engine.codes import STATS, Activity, Around, Icon, Op, Per, Place, Source, Trigger, Who
from lichsim.games.lich_king.engine.rules import AbilityRow, EffectRow, Rules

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
    _fill_abilities(rules, content, scenario)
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
    rules.most_connections = (steps == 1).sum(axis=2).max()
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
        Place.CONNECTED: steps == 1,
        Place.NEARBY: steps <= 1,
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


def _place_and_anchor(content: Content, where: str, default_anchor: int) -> tuple[Place, int]:
    """Return the place that a `where` means, and the fixed space that it is measured from, or NONE."""
    if where in (*PLACES, "any_region", "group"):
        return Place[where.upper()], default_anchor
    return Place.HERE, list(content.spaces).index(where)


def _quest_space(content: Content, placed: PlacedAbility) -> int:
    """Return the space of the quest that has the ability, or NONE if a hero or a reward has it."""
    return list(content.spaces).index(placed.bearer.space) if isinstance(placed.bearer, Quest) else NONE


def _triggers(placed: PlacedAbility) -> list[Trigger]:
    """Return the triggers that an ability listens for. An action or a free action listens for none."""
    ability = placed.ability
    if ability.when in TAKEN:
        return []
    if ability.when == "after_action":
        return [Trigger[f"AFTER_{activity.upper()}"] for activity in dict.fromkeys(ability.during)]
    return [Trigger[ability.when.upper()], *([Trigger.MID_RISE] if ability.mid_rise else [])]


def _fill_ability(row: AbilityRow, content: Content, placed: PlacedAbility) -> None:
    ability = placed.ability
    row.source = placed.source
    row.takes_action = ability.when == "action"
    row.leaves_game = ability.when in PLAYED
    row.counts_at_once = ability.when in PLAYED or ability.only_if.cards_played > 0
    row.binds_all_contributors = placed.binds_all_contributors
    row.answers_ghouls = ability.when == "would_spawn"
    row.optional = ability.optional
    row.who = Who[placed.who.upper()]
    row.where, row.anchor = _place_and_anchor(content, placed.where, _quest_space(content, placed))
    row.health_cost = ability.cost.health
    row.needs_alone = ability.only_if.alone
    row.needs_enemies = ability.only_if.enemies
    row.needs_cards_played = ability.only_if.cards_played


def _fill_effect(row: EffectRow, content: Content, ability: Ability, effect: Effect, home: int) -> None:
    """Fill in one effect's row. `home` is the space of the quest that has the ability, or NONE."""
    row.op = op = effect.code
    row.asks, row.names_hero, row.names_space = effect.asks, ability.names_hero(effect), effect.names_space
    moves_anyone = op in (Op.MOVE, Op.PLACE) and effect.place == "anywhere" and effect.number > 0
    row.always_has_targets = not row.asks or moves_anyone or (effect.optional and len(ability.effects) > 1)
    row.pooled = op in (Op.TAKE_DISCARDS, Op.DAMAGE_ENEMIES, Op.PULL_GHOULS)
    row.amount, row.per = effect.number, Per[effect.per.upper()]
    row.spaces = effect.spaces or codes.ALL
    row.times = row.spaces if op is Op.REMOVE_GHOULS else effect.times
    row.who, row.around = Who[effect.subject.upper()], Around[effect.around.upper()]
    # A fight's place is measured from the hero who fights, even in a quest's ability.
    home = home if effect.around == "self" and op is not Op.FIGHT else NONE
    row.where, row.anchor = _place_and_anchor(content, effect.place, home)
    row.pulls_from = NONE
    if op is Op.PULL_GHOULS and effect.place not in PLACES:
        row.pulls_from, row.anchor = row.anchor, home
    row.optional, row.unharmed, row.from_top = effect.optional, effect.unharmed, effect.from_top
    row.quest = list(content.quests).index(effect.quest) if effect.quest else NONE
    row.chain_bit = NONE


class _AbilityRows(NamedTuple):
    """Holds the parts of an ability's rows that are the same in every scenario."""

    row: np.ndarray[Any, Any]
    effects: np.ndarray[Any, Any]
    modifiers: list[tuple[int, int, int, int]]
    """The group, the stat, the amount and the `who` of each standing effect on each kind of roll."""
    triggers: list[Trigger]


@once_a_content
def _rows_of_abilities(content: Content) -> list[_AbilityRows]:
    """Return the rows of every ability, in the order of `content.abilities`."""
    prepared: list[_AbilityRows] = []
    for placed in content.abilities:
        ability, row = placed.ability, allocate(AbilityRow)
        _fill_ability(row, content, placed)
        standing, active = (ability.effects, ()) if ability.when == "always" else ((), ability.played_effects)
        effects = np.zeros(len(active), dtype_of(EffectRow))
        for effect_row, effect in zip(views_of(EffectRow, effects), active, strict=True):
            _fill_effect(effect_row, content, ability, effect, _quest_space(content, placed))
        effects["is_last"][-1:] = True
        effects["ability"] = len(prepared)
        activities = {Activity[name.upper()] for name in ability.during} or {Activity.GENERAL}
        modifiers = [
            (activity * STATS + effect.code, int(effect.code), effect.number, int(Who[placed.who_for(effect).upper()]))
            for effect in standing
            if effect.number
            for activity in activities
        ]
        prepared.append(_AbilityRows(row.raw, effects, modifiers, _triggers(placed) if active else []))
    return prepared


def _fill_abilities(rules: Rules, content: Content, scenario: Scenario) -> None:
    """Copy in the abilities of the lineup, the quests and the rewards, and index them by trigger, hero and stat."""
    keys_by_source: list[Iterable[str]] = [scenario.lineup, content.quests, content.rewards]
    bearers = {
        (source, key): number
        for source, keys in zip(Source, keys_by_source, strict=True)
        for number, key in enumerate(keys)
    }
    listeners: dict[int, list[int]] = defaultdict(list)
    activated: dict[int, list[int]] = defaultdict(list)
    modifiers: dict[int, list[tuple[int, ...]]] = defaultdict(list)
    rows, effects, first_effect, limits_used = rules.raw["abilities"][0], rules.raw["effects"][0], 0, 0
    for number, (placed, prepared) in enumerate(zip(content.abilities, _rows_of_abilities(content), strict=True)):
        if (bearer := bearers.get((placed.source, placed.bearer_key))) is None:
            continue
        rows[number] = prepared.row[0]
        row, ability = rows[number], placed.ability
        row["bearer"] = bearer
        for group, *modifier in prepared.modifiers:
            modifiers[group].append((number, *modifier))
        if ability.when == "always":
            continue
        row["first_effect"], first_effect = first_effect, first_effect + len(prepared.effects)
        effects[row["first_effect"] : first_effect] = prepared.effects
        if ability.limit == "once_a_chain":
            effects[first_effect - 1]["chain_bit"] = limits_used
        elif ability.limit == "once_a_game":
            rules.once_a_game |= 1 << limits_used
        if ability.limit != "none":
            row["limit_bit"], limits_used = 1 << limits_used, limits_used + 1
        for trigger in prepared.triggers:
            listeners[trigger].append(number)
            if placed.source is Source.REWARD:
                rules.rewards_for[trigger] |= 1 << bearer
        if ability.when in TAKEN:
            for hero in range(len(scenario.lineup)) if placed.source is Source.REWARD else [bearer]:
                activated[hero].append(number)
    _store_groups(rules, "listeners", "first_listener", listeners)
    _store_groups(rules, "activated", "first_activated", activated)
    _store_groups(rules, "modifiers", "first_modifier", modifiers)


def _store_groups(rules: Rules, field: str, starts_field: str, groups: dict[int, list[Any]]) -> None:
    """Lay the groups end to end in `field`, and note in `starts_field` where each one starts."""
    starts = rules.raw[starts_field][0]
    in_order = [groups.get(group, ()) for group in range(len(starts) - 1)]
    starts[1:] = list(itertools.accumulate(map(len, in_order)))
    rules.raw[field][0, : starts[-1]] = [item for items in in_order for item in items]
