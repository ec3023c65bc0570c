"""Content and a table, into the rules record."""

import functools
from collections import defaultdict
from typing import Any

import numpy as np

from lichsim.core.board import MAX_SPACES, distances, mask_of
from lichsim.core.game import Table
from lichsim.core.records import NONE, R, allocate
from lichsim.games.lich_king import codes
from lichsim.games.lich_king.codes import Activity, Around, Icon, Op, Per, Place, Source, Stat, Trigger, Who
from lichsim.games.lich_king.content import Content, Placed, Quest
from lichsim.games.lich_king.engine.rules import AbilityRow, EffectRow, QuestRow, Rules
from lichsim.games.lich_king.vocabulary import PLAYED, TAKEN, Effect

_COPIED_NUMBERS = (
    *("ghouls", "abominations", "strongholds", "despair_limit", "actions", "hero_draws", "hand_limit"),
    *("starting_abominations", "ghouls_per_space", "abomination_health", "abomination_damage"),
    *("lich_king_damage", "stronghold_healing", "overrun_despair", "defeat_despair", "quest_cards"),
)


def compile_rules(content: Content, table: Table) -> Rules:
    rules = allocate(Rules)
    _compile_numbers(rules, content, table)
    _compile_heroes(rules, content, table)
    _compile_board(rules, content)
    _compile_quests(rules, content, table)
    _compile_abilities(rules, content, table)
    return rules


def _fill(rules: Rules, field: str, values: Any) -> None:
    values = np.asarray(values, dtype=np.int64)
    rules.raw[field][0][tuple(slice(length) for length in values.shape)] = values


def _row(rules: Rules, field: str, kind: type[R], number: int) -> R:
    """Reading the field itself would make a view of every row."""
    return kind(rules.raw[field][0, number : number + 1])


def _compile_numbers(rules: Rules, content: Content, table: Table) -> None:
    numbers, cards = content.numbers, list(content.cards.values())
    for name in _COPIED_NUMBERS:
        setattr(rules, name, getattr(numbers, name))
    rules.raw["scourge_rates"] = numbers.scourge_rates[-1]
    _fill(rules, "scourge_rates", numbers.scourge_rates)
    rules.starting_hand = numbers.starting_hands[table.players - 1]
    rules.starting_stacks = len(numbers.starting_ghouls)
    _fill(rules, "starting_ghouls", numbers.starting_ghouls)
    rules.starting_progress = 0 if numbers.blank_first_space else 1
    difficulty = content.difficulties[table.axes["difficulty"]]
    rules.piles = difficulty.piles
    rules.stronghold_piles = mask_of(pile - 1 for pile in difficulty.stronghold_piles)
    rules.dice, rules.faces = content.dice.count, len(content.dice.faces)
    _fill(rules, "face_successes", [face.successes for face in content.dice.faces])
    _fill(rules, "face_blocks", [face.blocks for face in content.dice.faces])
    rules.card_types = len(cards)
    for index, card in enumerate(cards):
        rules.card_icon[index] = Icon[card.icon.upper()]
        rules.card_value[index] = card.value
        rules.card_count[index] = card.count
        rules.cards_with_icon[Icon[card.icon.upper()]] |= 1 << index


def _compile_heroes(rules: Rules, content: Content, table: Table) -> None:
    rules.hero_count = len(table.lineup)
    rules.solo = table.players == 1
    rules.random_seating = table.settings["seating"] == "random"
    for index, key in enumerate(table.lineup):
        rules.max_health[index] = content.heroes[key].health
        rules.start_space[index] = list(content.spaces).index(content.heroes[key].starts_at)
        rules.hand_of[index] = 0 if rules.solo else index


def _compile_board(rules: Rules, content: Content) -> None:
    spaces = len(content.spaces)
    regions = [[*content.regions, None].index(space.region) for space in content.spaces.values()]
    rules.space_count, rules.region_count = spaces, len(content.regions)
    rules.citadel = list(content.spaces).index(content.citadel)
    _fill(rules, "region", regions)
    connections = (tuple(content.connections(citadel_open)) for citadel_open in (False, True))
    steps, within, reach = _board_tables(tuple(regions), rules.region_count, *connections)
    rules.most_connections = (steps == 1).sum(axis=2).max()
    _fill(rules, "distance", steps)
    _fill(rules, "within", within)
    _fill(rules, "places", reach)


@functools.lru_cache(maxsize=8)
def _board_tables(region_of: tuple[int, ...], region_count: int, *connections: tuple[tuple[int, int], ...]) -> Any:
    """Most of the work of compiling a table, and the same for nearly all of a run's."""
    regions, spaces = np.array(region_of), len(region_of)
    steps = np.array([distances(spaces, links) for links in connections])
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


def _compile_quests(rules: Rules, content: Content, table: Table) -> None:
    for number, quest in enumerate(content.quests.values()):
        row = _row(rules, "quests", QuestRow, number)
        row.length, row.damage = len(quest.track), quest.damage
        row.space = list(content.spaces).index(quest.space)
        for position, letter in enumerate(quest.track):
            row.track[position] = icon = "FDTH".index(letter)
            row.icons[icon] |= 1 << position
    for slot, region in enumerate([*content.regions, None]):
        fixed = [key for key in table.settings["quests"] if content.region_of(key) == region]
        rules.quest_pool[slot] = mask_of(map(list(content.quests).index, fixed or content.opening_quests(region)))
    rewards = list(content.rewards)
    rules.reward_pool = mask_of(map(rewards.index, table.settings["rewards"] or rewards))
    rules.reward_cards = mask_of(index for index, reward in enumerate(content.rewards.values()) if reward.is_card)


def _place_and_anchor(content: Content, where: str, default_anchor: int) -> tuple[Place, int]:
    if where.upper() in Place.__members__:
        return Place[where.upper()], default_anchor
    return Place.HERE, list(content.spaces).index(where)


def _home(content: Content, placed: Placed) -> int:
    """A quest's effects are measured from its space."""
    return list(content.spaces).index(placed.bearer.space) if isinstance(placed.bearer, Quest) else NONE


def _triggers(placed: Placed) -> list[Trigger]:
    ability = placed.ability
    if ability.when in TAKEN:
        return []
    if ability.when == "after_action":
        return [Trigger[f"AFTER_{activity.upper()}"] for activity in dict.fromkeys(ability.during)]
    return [Trigger[ability.when.upper()], *([Trigger.MID_RISE] if ability.mid_rise else [])]


def _compile_ability(row: AbilityRow, content: Content, placed: Placed, bearer: int) -> None:
    ability = placed.ability
    row.source, row.bearer = placed.source, bearer
    row.takes_action = ability.when == "action"
    row.leaves_game = ability.when in PLAYED
    row.optional = ability.optional
    row.who = Who[placed.who.upper()]
    row.where, row.anchor = _place_and_anchor(content, placed.where, _home(content, placed))
    row.health_cost = ability.cost.health
    row.needs_alone = ability.only_if.alone
    row.needs_enemies = ability.only_if.enemies
    row.needs_cards_played = ability.only_if.cards_played


def _compile_effect(row: EffectRow, content: Content, effect: Effect, home: int) -> None:
    row.op = op = effect.code
    row.asks = op <= Op.STRONGHOLD and (op is not Op.REMOVE_GHOULS or effect.spaces is not None)
    moves_anyone = op in (Op.MOVE, Op.PLACE) and effect.place == "anywhere" and effect.number > 0
    row.always_has_targets = not row.asks or moves_anyone
    row.pooled = op in (Op.TAKE_DISCARDS, Op.DAMAGE_ENEMIES, Op.PULL_GHOULS)
    row.amount, row.per = effect.number, Per[effect.per.upper()]
    row.spaces = effect.spaces or codes.ALL
    row.times = row.spaces if op is Op.REMOVE_GHOULS else effect.times
    row.who, row.around = Who[effect.subject.upper()], Around[effect.around.upper()]
    row.where, row.anchor = _place_and_anchor(content, effect.place, home if effect.around == "self" else NONE)
    row.optional, row.unharmed, row.from_top = effect.optional, effect.unharmed, effect.from_top
    row.quest = list(content.quests).index(effect.quest) if effect.quest else NONE
    row.chain_bit = NONE


def _compile_abilities(rules: Rules, content: Content, table: Table) -> None:
    bearers = {
        Source.HERO: list(table.lineup),
        Source.QUEST: list(content.quests),
        Source.REWARD: list(content.rewards),
    }
    listeners: dict[int, list[int]] = defaultdict(list)
    activated: dict[int, list[int]] = defaultdict(list)
    modifiers: dict[int, list[tuple[int, int, int]]] = defaultdict(list)
    effects = limits = 0
    for number, placed in enumerate(content.abilities):
        if placed.bearer_key not in bearers[placed.source]:
            continue
        row, ability = _row(rules, "abilities", AbilityRow, number), placed.ability
        _compile_ability(row, content, placed, bearers[placed.source].index(placed.bearer_key))
        if ability.when == "always":
            for effect in ability.effects:
                for activity in {Activity[name.upper()] for name in ability.during} or {Activity.GENERAL}:
                    modifiers[activity * len(Stat) + effect.code].append((number, effect.code, effect.number))
            continue
        if ability.limit != "none":
            row.limit_bit, limits = 1 << limits, limits + 1
            rules.once_a_game |= row.limit_bit if ability.limit == "once_a_game" else 0
        for trigger in _triggers(placed):
            listeners[trigger].append(number)
            rules.rewards_for[trigger] |= (placed.source is Source.REWARD) << row.bearer
        for hero in range(len(table.lineup)):
            if ability.when in TAKEN and (placed.source is Source.REWARD or row.bearer == hero):
                activated[hero].append(number)
        row.first_effect = effects
        for effect in ability.effects:
            last = _row(rules, "effects", EffectRow, effects)
            _compile_effect(last, content, effect, _home(content, placed))
            effects += 1
        last.is_last = True
        if ability.limit == "once_a_chain":
            last.chain_bit = limits - 1
    _store_groups(rules, "listeners", "first_listener", listeners)
    _store_groups(rules, "activated", "first_activated", activated)
    _store_groups(rules, "modifiers", "first_modifier", modifiers)


def _store_groups(rules: Rules, field: str, starts_field: str, groups: dict[int, list[Any]]) -> None:
    """Lay the groups end to end, and note where each starts."""
    starts = rules.raw[starts_field][0]
    for group in range(len(starts) - 1):
        starts[group + 1] = starts[group] + len(groups[group])
        for offset, item in enumerate(groups[group]):
            rules.raw[field][0, starts[group] + offset] = item
