"""Ranks the quests by how soon they can be finished, and fills in the features that describe them."""

from lichsim.compiler.jit import jit
from lichsim.engine.board import UNREACHABLE
from lichsim.engine.primitives import clear_record, copy_record, count_bits, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.board import lich_king_damage
from lichsim.games.lich_king.engine.codes import Activity, Icon, Stat
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.standing import has_modifiers
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.lich_king.expert.features import QUESTS_SEEN, Features
from lichsim_policies.lich_king.expert.memory import EvaluationCache, StaticFeatures
from lichsim_policies.lich_king.preparations import is_barred

FAR = 7
"""A quest this many actions away, or more, has a nearness of 0."""
TRACK_SPACES_AN_ACTION = 3
"""One action covers about this many spaces of track, which is the rate at which walking and questing compare."""
TRACKS_MATCHED = 2
"""Hands are compared with the tracks of only this many quests."""
_REGION_BITS = 3
_BARRED = 1 << 10
_CLOSED = 1 << 16
_NO_QUEST = 1 << 20


@jit
def quest_in(state: State, rules: Rules, region: int) -> int:
    """Return the number of a region's quest, or NONE. The citadel's counts even while the citadel is closed."""
    return lowest_bit(rules.quest_pool[region]) if region == rules.region_count else state.quest[region] + 0


@jit
def rank_quests(state: State, rules: Rules, cache: EvaluationCache) -> tuple[int, int, int]:
    """Return sort keys of the three quests that are quickest to finish. A key holds the region in its low bits."""
    first = second = third = _NO_QUEST
    for region in range(rules.region_count + 1):
        number = quest_in(state, rules, region)
        if number == NONE:
            continue
        quest, is_citadel = rules.quests[number], int(region == rules.region_count)
        by_air, strongholds = UNREACHABLE, state.strongholds
        while strongholds:
            by_air = min(by_air, 1 + rules.distance[is_citadel, quest.space, lowest_bit(strongholds)])
            strongholds &= strongholds - 1
        cache.board.by_air[region] = by_air
        work = quest.length - state.progress[region]
        for hero in range(rules.hero_count):
            work += TRACK_SPACES_AN_ACTION * min(by_air, rules.distance[is_citadel, quest.space, state.position[hero]])
        if has_modifiers(state, rules, Activity.GENERAL, Stat.FORBID_QUEST, state.current) and is_barred(
            state, rules, quest.space
        ):
            work += _BARRED
        key = (work << _REGION_BITS | region) + _CLOSED * (is_citadel - state.citadel_open)
        first, key = min(first, key), max(first, key)
        second, key = min(second, key), max(second, key)
        third = min(third, key)
    return first, second, third


@jit
def region_in(key: int) -> int:
    """Return the region that a key from `rank_quests` holds."""
    return key & (1 << _REGION_BITS) - 1


@jit
def _ranked_region(key: int) -> int:
    return NONE if key == _NO_QUEST else region_in(key)


@jit
def rank_again(state: State, rules: Rules, cache: EvaluationCache) -> bool:
    """Rank the quests into `cache.board.ranked`, and return whether their order has changed."""
    keys, ranked = rank_quests(state, rules, cache), cache.board.ranked
    first, second, third = _ranked_region(keys[0]), _ranked_region(keys[1]), _ranked_region(keys[2])
    has_changed = (first != ranked[0].region) | (second != ranked[1].region) | (third != ranked[2].region)
    ranked[0].region, ranked[1].region, ranked[2].region = first, second, third
    return has_changed


@jit
def describe_tracks(
    state: State, rules: Rules, static: StaticFeatures, cache: EvaluationCache, features: Features
) -> None:
    """Fill in the quests' features that do not depend on the heroes. Call this after `rank_again`."""
    for rank in range(QUESTS_SEEN):
        ranked, described = cache.board.ranked[rank], features.quests[rank]
        region = ranked.region
        if region == NONE:
            clear_record(described)
            continue
        number = quest_in(state, rules, region)
        quest, is_citadel = rules.quests[number], int(region == rules.region_count)
        ranked.space, ranked.is_citadel, ranked.by_air = quest.space, is_citadel, cache.board.by_air[region]
        described.left = quest.length - state.progress[region]
        described.damage = static.quest_damage[number] + lich_king_damage(state, rules, quest.space)
        described.by_air = 5 - ranked.by_air
        described.is_citadel, described.is_closed = is_citadel, is_citadel > state.citadel_open
        if rank:
            described.near_first = 9 - rules.distance[described.is_closed, cache.board.ranked[0].space, quest.space]
        copy_record(described.traits, static.quests[number])
    left = 0
    for region in range(rules.region_count + 1):
        number = quest_in(state, rules, region)
        left += 0 if number == NONE else rules.quests[number].length - state.progress[region]
    features.track_left = min(left // 2, 99)
    features.quests_left = count_bits(state.active_quests) - state.citadel_open
    features.citadel_by_air = 5 - cache.board.by_air[rules.region_count]


@jit
def describe_matches(
    state: State, rules: Rules, cache: EvaluationCache, features: Features, seat: int, hand: int
) -> None:
    """Fill in how well one hand fits the tracks of the first quests."""
    described = features.heroes[seat]
    for rank in range(TRACKS_MATCHED):
        ranked = cache.board.ranked[rank]
        if ranked.region == NONE:
            described.next_match[rank] = described.unmatched[rank] = 0
            continue
        icons = rules.quests[quest_in(state, rules, ranked.region)].icons
        matching = (
            icons[Icon.FIGHT] * (state.icons[hand, Icon.FIGHT] > 0)
            | icons[Icon.DEFEND] * (state.icons[hand, Icon.DEFEND] > 0)
            | icons[Icon.TRAVEL] * (state.icons[hand, Icon.TRAVEL] > 0)
            | icons[Icon.HEAL] * (state.icons[hand, Icon.HEAL] > 0)
        ) >> state.progress[ranked.region]
        described.next_match[rank] = 5 - lowest_bit(matching)
        described.unmatched[rank] = min(features.quests[rank].left, 10) - count_bits(matching & (1 << 10) - 1)
        ranked.seats_with_a_card = ranked.seats_with_a_card & ~(1 << seat) | int(matching & 0b1111 != 0) << seat


@jit
def describe_approaches(state: State, rules: Rules, cache: EvaluationCache, features: Features, leader: int) -> None:
    """Fill in who is on each quest, and how near the other heroes are."""
    for rank in range(QUESTS_SEEN):
        ranked, described = cache.board.ranked[rank], features.quests[rank]
        is_there, hero, on_it = ranked.region != NONE, leader, 0
        for seat in range(rules.hero_count):
            distance = rules.distance[ranked.is_citadel, ranked.space, state.position[hero]]
            features.heroes[seat].near_quest[rank] = (FAR - min(distance, ranked.by_air)) * is_there
            on_it |= int(is_there & (distance == 0)) << seat
            hero = state.next_hero[hero]
        described.heroes_on_it = count_bits(on_it)
        described.heroes_with_a_card = count_bits(on_it & ranked.seats_with_a_card)
        described.ghouls = state.ghouls[ranked.space] * is_there
