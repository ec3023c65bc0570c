"""Turning a position into features."""

from lichsim.compiler.jit import jit
from lichsim.engine.primitives import copy_record, count_bits, has, lowest_bit, track_changes
from lichsim.games.lich_king.engine.codes import ICONS, Icon
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.lich_king.expert.clock import describe_clock
from lichsim_policies.lich_king.expert.features import REWARD_KINDS, Features, HeroFeatures, features_in
from lichsim_policies.lich_king.expert.memory import Mind, StaticFeatures
from lichsim_policies.lich_king.expert.quests import (
    FAR,
    describe_approaches,
    describe_matches,
    describe_tracks,
    rank_again,
)

NEAREST = 4
"""What `_nearness` gives for the hero's own space."""
DEFENCE_A_CARD = 2
EVERYONE = -1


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
def _describe_surroundings(state: State, rules: Rules, mind: Mind, seen: HeroFeatures, space: int) -> None:
    is_open = state.citadel_open
    urgent, growing = state.full_spaces & mind.likely_soon, state.stacked_spaces & mind.likely_soon
    seen.on_quest, seen.on_stronghold = has(state.quest_spaces, space), has(state.strongholds, space)
    seen.with_lich_king = rules.region[space] == state.lich_king
    here, one = 1 << space, rules.within[is_open, 1, space]
    two, three = rules.within[is_open, 2, space], rules.within[is_open, 3, space]
    seen.near_abomination = _nearness(state.abomination_spaces, here, one, two, three)
    seen.abominations_in_reach = count_bits(state.abomination_spaces & one & ~here) + state.abominations[space]
    seen.ghouls_here = state.ghouls[space]
    seen.chance_here = has(mind.likely_soon, space) * 2 + has(state.scourge_discards, space)
    seen.ghouls_next_door = count_bits(state.ghoul_spaces & one & ~here)
    one, two, three = one | state.strongholds, two | mind.two_by_air, three | mind.three_by_air
    seen.near_urgent = _nearness(urgent, here, one, two, three)
    seen.urgent_in_reach = count_bits(urgent & three)
    seen.near_full = _nearness(state.full_spaces, here, one, two, three)
    seen.near_growing = _nearness(growing, here, one, two, 0)


@jit
def _describe_table(
    state: State, rules: Rules, briefing: StaticFeatures, mind: Mind, features: Features, leader: int
) -> bool:
    """What seldom changes. Returns whether it has, and so all else must be worked out again."""
    seen, strongholds = mind.seen, state.strongholds
    table = (state.lich_king << 1 | state.citadel_open) << 3 | leader + 1
    if (track_changes(seen.quest, state.quest) == 0) & (table == seen.table) & (strongholds == seen.strongholds):
        return False
    seen.table, seen.strongholds = table, strongholds
    features.hero_count, features.solo = rules.hero_count - 1, rules.solo
    features.strongholds = count_bits(strongholds)
    mind.two_by_air = mind.three_by_air = 0
    while strongholds:
        mind.two_by_air |= rules.within[state.citadel_open, 1, lowest_bit(strongholds)]
        mind.three_by_air |= rules.within[state.citadel_open, 2, lowest_bit(strongholds)]
        strongholds &= strongholds - 1
    hero = leader
    for seat in range(rules.hero_count):
        copy_record(features.heroes[seat].traits, briefing.heroes[hero])
        hero = state.next_hero[hero]
    return True


@jit
def _has_scourge_changed(state: State, mind: Mind) -> bool:
    seen = mind.seen
    figures = track_changes(seen.ghouls, state.ghouls) | track_changes(seen.abominations, state.abominations)
    cards = (seen.likely_soon ^ mind.likely_soon) | (seen.scourge_discards ^ state.scourge_discards)
    seen.likely_soon, seen.scourge_discards = mind.likely_soon, state.scourge_discards
    return figures | cards != 0


@jit
def _describe_board(
    state: State, rules: Rules, briefing: StaticFeatures, mind: Mind, features: Features, leader: int
) -> None:
    seen, anew = mind.seen, EVERYONE * _describe_table(state, rules, briefing, mind, features, leader)
    moved = anew | track_changes(seen.position, state.position)
    hands = anew | track_changes(seen.cards, state.cards) | track_changes(seen.hand_size, state.hand_size)
    tracks = anew | EVERYONE * (track_changes(seen.progress, state.progress) != 0)
    surroundings = moved | EVERYONE * _has_scourge_changed(state, mind)
    if moved | tracks:
        tracks |= EVERYONE * rank_again(state, rules, mind)
    if tracks:
        describe_tracks(state, rules, briefing, mind, features)
    hero = leader
    for seat in range(rules.hero_count):
        described, hand, space = features.heroes[seat], rules.hand_of[hero], state.position[hero]
        if has(hands, hand):
            _describe_hand(state, rules, described, hand)
        if has(hands | tracks, hand):
            describe_matches(state, rules, mind, features, seat, hand)
        if has(surroundings, hero):
            _describe_surroundings(state, rules, mind, described, space)
        if moved:
            company = -1
            for other in range(rules.hero_count):
                company += state.position[other] == space
            described.company = company
        health = state.health[hero]
        described.health, described.missing_health = health, rules.max_health[hero] - health
        blows = described.abominations_in_reach * rules.abomination_damage
        described.peril = max(0, min(3, 3 + blows - health - DEFENCE_A_CARD * state.icons[hand, Icon.DEFEND]))
        hero = state.next_hero[hero]
    if surroundings | hands | tracks:
        describe_approaches(state, rules, mind, features, leader)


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
def observe(state: State, rules: Rules, briefing: StaticFeatures, mind: Mind) -> None:
    """Fill `mind.fresh`."""
    features = features_in(mind.fresh)
    is_acting = describe_clock(state, rules, mind, features, briefing.skips_early)
    leader = state.current + 0 if is_acting else state.next_hero[state.current] + 0
    spent = state.spent * is_acting
    features.despair_left = rules.despair_limit - state.despair
    features.move_spent, features.strike_spent = spent & briefing.moves != 0, spent & briefing.strikes != 0
    features.free_action_spent = spent & briefing.free_actions != 0
    known = state.rewards_in_hand & mind.known_rewards
    features.rewards_held, features.rewards_unseen = count_bits(state.rewards_in_hand), known != state.rewards_in_hand
    if known != mind.seen.rewards:
        mind.seen.rewards = known
        for kind in range(REWARD_KINDS):
            features.reward_kinds[kind] = known & briefing.reward_kinds[kind] != 0
    _describe_threats(state, rules, mind, features)
    _describe_board(state, rules, briefing, mind, features, leader)
    _describe_reach(features)
