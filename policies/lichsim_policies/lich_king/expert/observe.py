"""Turning a position into features."""

from lichsim.core.board import UNREACHABLE
from lichsim.core.jit import jit
from lichsim.core.primitives import clear_record, copy_record, count_bits, has, lowest_bit
from lichsim.core.records import NONE
from lichsim.games.lich_king.codes import ICONS, Icon
from lichsim.games.lich_king.engine.board import lich_king_damage
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.lich_king.expert.clock import describe_clock
from lichsim_policies.lich_king.expert.features import QUESTS_SEEN, REWARD_KINDS, Features, HeroFeatures, features_in
from lichsim_policies.lich_king.expert.memory import Briefing, Mind

FAR = 7
NEAREST = 4
"""What `_nearness` gives for the hero's own space."""
DEFENCE_A_CARD = 2
ACTIONS_A_SPACE = 3
"""Spaces of track that one action covers, roughly: the rate at which walking and questing compare."""
_REGION_BITS = 3
_CLOSED = 1 << 16
_NO_QUEST = 1 << 20


@jit
def quest_in(state: State, rules: Rules, region: int) -> int:
    """The citadel's counts even while that is closed."""
    return lowest_bit(rules.quest_pool[region]) if region == rules.region_count else state.quest[region] + 0


@jit
def rank_quests(state: State, rules: Rules, mind: Mind) -> tuple[int, int, int]:
    """Keys of the three quests that are quickest to finish, with the region in the low bits."""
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
        mind.by_air[region] = by_air
        work = quest.length - state.progress[region]
        for hero in range(rules.hero_count):
            work += ACTIONS_A_SPACE * min(by_air, rules.distance[is_citadel, quest.space, state.position[hero]])
        key = (work << _REGION_BITS | region) + _CLOSED * (is_citadel - state.citadel_open)
        first, key = min(first, key), max(first, key)
        second, key = min(second, key), max(second, key)
        third = min(third, key)
    return first, second, third


@jit
def region_in(key: int) -> int:
    return key & (1 << _REGION_BITS) - 1


@jit
def _describe_quest(
    state: State, rules: Rules, briefing: Briefing, mind: Mind, features: Features, leader: int, rank: int, key: int
) -> None:
    described = features.quests[rank]
    if key == _NO_QUEST:
        clear_record(described)
        for seat in range(rules.hero_count):
            features.heroes[seat].near_quest[rank] = 0
            if rank < 2:
                features.heroes[seat].next_match[rank] = features.heroes[seat].unmatched[rank] = 0
        return
    region = region_in(key)
    number, is_citadel, progress = (
        quest_in(state, rules, region),
        int(region == rules.region_count),
        state.progress[region],
    )
    quest, by_air = rules.quests[number], mind.by_air[region]
    space, left = quest.space, quest.length - progress
    described.left = left
    described.damage = briefing.quest_damage[number] + lich_king_damage(state, rules, space)
    described.ghouls = state.ghouls[space]
    described.by_air = 5 - by_air
    described.is_citadel, described.is_closed = is_citadel, key >= _CLOSED
    copy_record(described.traits, briefing.quests[number])
    on_it = with_a_card = 0
    hero = leader
    for seat in range(rules.hero_count):
        seen, distance = features.heroes[seat], rules.distance[is_citadel, space, state.position[hero]]
        seen.near_quest[rank] = FAR - min(distance, by_air)
        on_it += distance == 0
        if rank < 2:
            hand = rules.hand_of[hero]
            matching = (
                quest.icons[Icon.FIGHT] * (state.icons[hand, Icon.FIGHT] > 0)
                | quest.icons[Icon.DEFEND] * (state.icons[hand, Icon.DEFEND] > 0)
                | quest.icons[Icon.TRAVEL] * (state.icons[hand, Icon.TRAVEL] > 0)
                | quest.icons[Icon.HEAL] * (state.icons[hand, Icon.HEAL] > 0)
            ) >> progress
            seen.next_match[rank] = 5 - lowest_bit(matching)
            seen.unmatched[rank] = min(left, 10) - count_bits(matching & (1 << 10) - 1)
            with_a_card += (distance == 0) & (matching & 0b1111 != 0)
        hero = state.next_hero[hero]
    described.heroes_on_it, described.heroes_with_a_card = on_it, with_a_card


@jit
def _describe_quests(
    state: State, rules: Rules, briefing: Briefing, mind: Mind, features: Features, leader: int
) -> None:
    keys = rank_quests(state, rules, mind)
    first_space = rules.quests[quest_in(state, rules, region_in(keys[0]))].space
    _describe_quest(state, rules, briefing, mind, features, leader, 0, keys[0])
    for rank in range(1, QUESTS_SEEN):
        key = keys[1] if rank == 1 else keys[2]
        _describe_quest(state, rules, briefing, mind, features, leader, rank, key)
        if key != _NO_QUEST:
            space = rules.quests[quest_in(state, rules, region_in(key))].space
            features.quests[rank].near_first = 9 - rules.distance[int(key >= _CLOSED), first_space, space]
    left = 0
    for region in range(rules.region_count + 1):
        number = quest_in(state, rules, region)
        left += 0 if number == NONE else rules.quests[number].length - state.progress[region]
    features.track_left = min(left // 2, 99)
    features.quests_left = count_bits(state.active_quests) - state.citadel_open
    features.citadel_by_air = 5 - mind.by_air[rules.region_count]


@jit
def _describe_threats(state: State, rules: Rules, mind: Mind, features: Features) -> None:
    overruns_next = overruns_soon = filling_soon = 0
    for part in range(4):
        threat, cards = features.threats[part], mind.parts[part]
        full, stacked = count_bits(cards & state.full_spaces), count_bits(cards & state.stacked_spaces)
        threat.full, threat.stacked, threat.occupied = full, stacked, count_bits(cards & state.ghoul_spaces)
        overruns_next += full * mind.chance_next[part]
        overruns_soon += full * mind.chance_soon[part]
        filling_soon += (stacked - full) * mind.chance_soon[part]
    features.overruns_next = min(overruns_next * 6 + 48 >> 6, 99)
    features.overruns_soon = min(overruns_soon + 10 >> 4, 99)
    features.filling_soon = min(filling_soon + 10 >> 4, 99)
    features.ghoul_supply = min(state.ghoul_supply, 99)
    features.ghouls_out = min((rules.ghouls - state.ghoul_supply) // 3, 99)
    features.abomination_supply = state.abomination_supply
    features.strongholds = count_bits(state.strongholds)


@jit
def _describe_hand(state: State, rules: Rules, seen: HeroFeatures, hand: int) -> None:
    seen.hand = min(state.hand_size[hand], 99)
    for icon in range(ICONS):
        seen.icons[icon] = state.icons[hand, icon]
    seen.fight_points = _points(state, rules, hand, Icon.FIGHT)
    seen.travel_points = _points(state, rules, hand, Icon.TRAVEL) // 2


@jit
def _points(state: State, rules: Rules, hand: int, icon: int) -> int:
    points, cards = 0, rules.cards_with_icon[icon]
    while cards:
        points += state.cards[hand, lowest_bit(cards)] * rules.card_value[lowest_bit(cards)]
        cards &= cards - 1
    return min(points, 99)


@jit
def _nearness(spaces: int, here: int, one: int, two: int, three: int) -> int:
    return int(spaces & here != 0) + int(spaces & one != 0) + int(spaces & two != 0) + int(spaces & three != 0)


@jit
def _describe_heroes(
    state: State, rules: Rules, briefing: Briefing, mind: Mind, features: Features, leader: int
) -> None:
    is_open, strongholds = state.citadel_open, state.strongholds
    two_by_air = three_by_air = 0
    while strongholds:
        two_by_air |= rules.within[is_open, 1, lowest_bit(strongholds)]
        three_by_air |= rules.within[is_open, 2, lowest_bit(strongholds)]
        strongholds &= strongholds - 1
    urgent, growing = state.full_spaces & mind.likely_soon, state.stacked_spaces & mind.likely_soon
    hero = leader
    for seat in range(rules.hero_count):
        seen, space = features.heroes[seat], state.position[hero]
        seen.health, seen.missing_health = state.health[hero], rules.max_health[hero] - state.health[hero]
        _describe_hand(state, rules, seen, rules.hand_of[hero])
        company = 0
        for other in range(rules.hero_count):
            company += state.position[other] == space
        seen.company = company - 1
        seen.on_quest, seen.on_stronghold = has(state.quest_spaces, space), has(state.strongholds, space)
        seen.with_lich_king = rules.region[space] == state.lich_king
        here, one = 1 << space, rules.within[is_open, 1, space]
        two, three = rules.within[is_open, 2, space], rules.within[is_open, 3, space]
        seen.near_abomination = _nearness(state.abomination_spaces, here, one, two, three)
        seen.abominations_in_reach = count_bits(state.abomination_spaces & one & ~here) + state.abominations[space]
        defence = DEFENCE_A_CARD * state.icons[rules.hand_of[hero], Icon.DEFEND]
        spare = state.health[hero] + defence - seen.abominations_in_reach * rules.abomination_damage
        seen.peril = max(0, min(3, 3 - spare))
        seen.ghouls_here = state.ghouls[space]
        seen.chance_here = has(mind.likely_soon, space) * 2 + has(state.scourge_discards, space)
        seen.ghouls_next_door = count_bits(state.ghoul_spaces & one & ~here)
        one, two, three = one | state.strongholds, two | two_by_air, three | three_by_air
        seen.near_urgent = _nearness(urgent, here, one, two, three)
        seen.urgent_in_reach = count_bits(urgent & three)
        seen.near_full = _nearness(state.full_spaces, here, one, two, three)
        seen.near_growing = _nearness(growing, here, one, two, 0)
        copy_record(seen.traits, briefing.heroes[hero])
        hero = state.next_hero[hero]


@jit
def _spare_actions(actions: int, steps: int) -> int:
    return max(0, actions + 1 - max(0, steps)) * (actions > 0)


@jit
def _describe_reach(features: Features) -> None:
    """A network this small would be slow to work these out from the other features."""
    reach, hero, actions = features.reach, features.heroes[0], features.actions
    reach.quest = _spare_actions(actions, FAR - hero.near_quest[0])
    reach.quest_by_card = _spare_actions(actions, FAR - hero.near_quest[0] - 2 * hero.travel_points)
    reach.urgent = _spare_actions(actions, NEAREST - hero.near_urgent) * (hero.near_urgent > 0)
    reach.abomination = _spare_actions(actions, NEAREST - hero.near_abomination) * (hero.near_abomination > 0)
    health = hero.health + DEFENCE_A_CARD * hero.icons[Icon.DEFEND] - features.quests[0].damage
    reach.health_after_quest = min(health, 99) * (actions > 0)


@jit
def observe(state: State, rules: Rules, briefing: Briefing, mind: Mind) -> None:
    """Fill `mind.fresh`."""
    features = features_in(mind.fresh)
    is_acting = describe_clock(state, rules, mind, features)
    leader = state.current + 0 if is_acting else state.next_hero[state.current] + 0
    spent = state.spent * is_acting
    features.despair_left = rules.despair_limit - state.despair
    features.move_spent, features.strike_spent = spent & briefing.moves != 0, spent & briefing.strikes != 0
    features.free_action_spent = spent & briefing.free_actions != 0
    features.hero_count, features.solo = rules.hero_count - 1, rules.solo
    known = state.rewards_in_hand & mind.known_rewards
    features.rewards_held, features.rewards_unseen = count_bits(state.rewards_in_hand), known != state.rewards_in_hand
    for kind in range(REWARD_KINDS):
        features.reward_kinds[kind] = known & briefing.reward_kinds[kind] != 0
    _describe_threats(state, rules, mind, features)
    _describe_quests(state, rules, briefing, mind, features, leader)
    _describe_heroes(state, rules, briefing, mind, features, leader)
    _describe_reach(features)
