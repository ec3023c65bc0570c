"""Turns a position into features, working out only those whose inputs have changed."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import copy_record, count_bits, has, lowest_bit, track_changes
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.codes import ICONS, MAX_MOVE, Icon
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.lich_king.expert.clock import describe_clock
from lichsim_policies.lich_king.expert.features import REWARD_KINDS, Features, HeroFeatures, features_in
from lichsim_policies.lich_king.expert.memory import EvaluationCache, StaticFeatures, Workspace
from lichsim_policies.lich_king.expert.quests import (
    FAR,
    describe_approaches,
    describe_matches,
    describe_tracks,
    rank_again,
)

NEAREST = 4
"""`nearness` gives this for the hero's own space."""
DEFENCE_A_CARD = 2
EVERYONE = -1
"""This mask has every bit set, so it marks all heroes or hands as changed."""


@jit
def _describe_threats(state: State, rules: Rules, cache: EvaluationCache, features: Features) -> None:
    """Fill in the features of the ghouls, and of the overruns that they threaten."""
    overruns_next = overruns_soon = filling_soon = 0
    for part in range(4):
        threat, cards = features.threats[part], cache.parts[part]
        full, stacked = count_bits(cards & state.full_spaces), count_bits(cards & state.stacked_spaces)
        threat.full, threat.stacked, threat.occupied = full, stacked, count_bits(cards & state.ghoul_spaces)
        overruns_next += full * cache.chance_next[part]
        overruns_soon += full * cache.chance_soon[part]
        filling_soon += (stacked - full) * cache.chance_soon[part]
    features.overruns_next = min(overruns_next * 6 + 48 >> 6, 99)
    features.overruns_soon = min(overruns_soon + 10 >> 4, 99)
    features.filling_soon = min(filling_soon + 10 >> 4, 99)
    features.ghoul_supply = min(state.ghoul_supply, 99)
    features.ghouls_out = min((rules.ghouls - state.ghoul_supply) // 3, 99)
    features.abomination_supply = state.abomination_supply


@jit
def _describe_hand(state: State, rules: Rules, described: HeroFeatures, hand: int) -> None:
    described.hand = min(state.hand_size[hand], 99)
    for icon in range(ICONS):
        described.icons[icon] = state.icons[hand, icon]
    described.fight_points = _points(state, rules, hand, Icon.FIGHT)
    described.travel_points = _points(state, rules, hand, Icon.TRAVEL) // 2


@jit
def _points(state: State, rules: Rules, hand: int, icon: int) -> int:
    """Return the total value of a hand's cards with one icon."""
    points, cards = 0, rules.cards_with_icon[icon]
    while cards:
        points += state.cards[hand, lowest_bit(cards)] * rules.card_value[lowest_bit(cards)]
        cards &= cards - 1
    return min(points, 99)


@jit
def nearness(spaces: int, here: int, one: int, two: int, three: int) -> int:
    """Return how many of four widening areas hold any of `spaces`."""
    return int(spaces & here != 0) + int(spaces & one != 0) + int(spaces & two != 0) + int(spaces & three != 0)


@jit
def _describe_surroundings(
    state: State, rules: Rules, cache: EvaluationCache, described: HeroFeatures, space: int
) -> None:
    """Fill in what lies on and near a hero's space."""
    is_open = state.citadel_open
    urgent, growing = state.full_spaces & cache.likely_soon, state.stacked_spaces & cache.likely_soon
    described.on_quest, described.on_stronghold = has(state.quest_spaces, space), has(state.strongholds, space)
    described.with_lich_king = rules.region[space] == state.lich_king
    here, one = 1 << space, rules.within[is_open, 1, space]
    two, three = rules.within[is_open, 2, space], rules.within[is_open, 3, space]
    described.near_abomination = nearness(state.abomination_spaces, here, one, two, three)
    described.abominations_in_reach = count_bits(state.abomination_spaces & one & ~here) + state.abominations[space]
    described.ghouls_here = state.ghouls[space]
    described.chance_here = has(cache.likely_soon, space) * 2 + has(state.scourge_discards, space)
    described.ghouls_next_door = count_bits(state.ghoul_spaces & one & ~here)
    one, two, three = one | state.strongholds, two | cache.board.two_by_air, three | cache.board.three_by_air
    described.near_urgent = nearness(urgent, here, one, two, three)
    described.urgent_in_reach = count_bits(urgent & three)
    described.near_full = nearness(state.full_spaces, here, one, two, three)
    described.near_growing = nearness(growing, here, one, two, 0)


@jit
def _describe_layout(
    state: State, rules: Rules, static: StaticFeatures, cache: EvaluationCache, features: Features, leader: int
) -> bool:
    """Fill in the features that seldom change. Return whether they have, so that all others need redoing too."""
    inputs, strongholds = cache.board, state.strongholds
    layout = (state.lich_king << 1 | state.citadel_open) << 3 | leader + 1
    if (
        (track_changes(inputs.quest, state.quest) == 0)
        & (layout == inputs.layout)
        & (strongholds == inputs.strongholds)
    ):
        return False
    inputs.layout, inputs.strongholds = layout, strongholds
    features.hero_count, features.solo = rules.hero_count - 1, rules.solo
    features.strongholds = count_bits(strongholds)
    cache.board.two_by_air = cache.board.three_by_air = 0
    while strongholds:
        cache.board.two_by_air |= rules.within[state.citadel_open, 1, lowest_bit(strongholds)]
        cache.board.three_by_air |= rules.within[state.citadel_open, 2, lowest_bit(strongholds)]
        strongholds &= strongholds - 1
    hero = leader
    for seat in range(rules.hero_count):
        copy_record(features.heroes[seat].traits, static.heroes[hero])
        hero = state.next_hero[hero]
    return True


@jit
def _has_scourge_changed(state: State, cache: EvaluationCache) -> bool:
    """Return whether the enemies or the Scourge cards differ from those last observed, and remember them."""
    inputs = cache.board
    figures = track_changes(inputs.ghouls, state.ghouls) | track_changes(inputs.abominations, state.abominations)
    cards = (inputs.likely_soon ^ cache.likely_soon) | (inputs.scourge_discards ^ state.scourge_discards)
    inputs.likely_soon, inputs.scourge_discards = cache.likely_soon, state.scourge_discards
    return figures | cards != 0


@jit
def _describe_board(
    state: State, rules: Rules, static: StaticFeatures, cache: EvaluationCache, features: Features, leader: int
) -> None:
    """Fill in the features of the heroes and the quests. `leader` is the hero who takes the next action."""
    inputs, anew = cache.board, EVERYONE * _describe_layout(state, rules, static, cache, features, leader)
    moved = anew | track_changes(inputs.position, state.position)
    hands = anew | track_changes(inputs.cards, state.cards) | track_changes(inputs.hand_size, state.hand_size)
    tracks = anew | EVERYONE * (track_changes(inputs.progress, state.progress) != 0)
    surroundings = moved | EVERYONE * _has_scourge_changed(state, cache)
    if moved | tracks:
        tracks |= EVERYONE * rank_again(state, rules, cache)
    if tracks:
        describe_tracks(state, rules, static, cache, features)
    hero = leader
    for seat in range(rules.hero_count):
        described, hand, space = features.heroes[seat], rules.hand_of[hero], state.position[hero]
        if has(hands, hand):
            _describe_hand(state, rules, described, hand)
        if has(hands | tracks, hand):
            describe_matches(state, rules, cache, features, seat, hand)
        if has(surroundings, hero):
            _describe_surroundings(state, rules, cache, described, space)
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
        describe_approaches(state, rules, cache, features, leader)


@jit
def _spare_actions(actions: int, steps: int) -> int:
    """Return one more than the actions that are left after a walk, or 0 if the walk is too long."""
    return max(0, actions + 1 - max(0, steps)) * (actions > 0)


@jit
def _describe_reach(features: Features) -> None:
    """Fill in `features.reach`, which a network this small would be slow to learn from the other features."""
    reach, hero, actions = features.reach, features.heroes[0], features.actions
    reach.quest = _spare_actions(actions, FAR - hero.near_quest[0])
    reach.quest_by_card = _spare_actions(actions, FAR - hero.near_quest[0] - 2 * hero.travel_points)
    reach.urgent = _spare_actions(actions, NEAREST - hero.near_urgent) * (hero.near_urgent > 0)
    reach.abomination = _spare_actions(actions, NEAREST - hero.near_abomination) * (hero.near_abomination > 0)
    health = hero.health + DEFENCE_A_CARD * hero.icons[Icon.DEFEND] - features.quests[0].damage
    reach.health_after_quest = min(health, 99) * (actions > 0)


@jit
def _within_a_turn(state: State, rules: Rules, cache: EvaluationCache, described: HeroFeatures, hero: int) -> int:
    """Return the spaces that a hero can reach in a whole turn, with an action left to fight there."""
    steps = rules.actions - 1 + max(0, described.traits.own_move - 1) + min(4, 2 * described.travel_points)
    return (
        rules.within[state.citadel_open, max(0, min(steps, MAX_MOVE)), state.position[hero]] | cache.board.three_by_air
    )


@jit
def _describe_cover(state: State, rules: Rules, cache: EvaluationCache, features: Features, leader: int) -> None:
    """Fill in the threats that the next heroes to act are too far away to answer."""
    beyond_one = ~_within_a_turn(state, rules, cache, features.heroes[0], leader)
    beyond_two = beyond_one & ~_within_a_turn(state, rules, cache, features.heroes[1], state.next_hero[leader])
    one = two = filling = 0
    for part in range(4):
        full, chance = cache.parts[part] & state.full_spaces, cache.chance_soon[part]
        one += count_bits(full & beyond_one) * chance
        two += count_bits(full & beyond_two) * chance
        filling += count_bits(cache.parts[part] & state.stacked_spaces & ~full & beyond_two) * chance
    features.overruns_beyond[0], features.overruns_beyond[1] = min(one + 10 >> 4, 99), min(two + 10 >> 4, 99)
    features.filling_beyond = min(filling + 10 >> 4, 99)


@jit_out_of_line
def _change_leader(cache: EvaluationCache, workspace: Workspace, last: int, leader: int) -> None:
    """Go back to the last position that had this hero next to act, if there is one.

    Heroes are described in order of play, so most features differ between a line that has ended the turn and one that
    has not. A plan goes back and forth between the two.
    """
    activations, leaving, coming = (
        cache.notes.activations,
        workspace.saved_by_leader[last],
        workspace.saved_by_leader[leader],
    )
    copy_record(leaving.activations, activations)
    copy_record(leaving.board, cache.board)
    cache.leaders_saved |= 1 << last
    if has(cache.leaders_saved, leader):
        copy_record(activations, coming.activations)
        copy_record(cache.board, coming.board)
        copy_record(features_in(activations.observed).clock, features_in(leaving.activations.observed).clock)


@jit
def observe(state: State, rules: Rules, static: StaticFeatures, cache: EvaluationCache, workspace: Workspace) -> None:
    """Write the features of a position into the notes."""
    features, is_acting = features_in(cache.notes.activations.observed), state.acting & (state.actions_left > 0)
    last, leader = (cache.board.layout & 7) - 1, state.current + 0 if is_acting else state.next_hero[state.current] + 0
    if last != leader and last != NONE:
        _change_leader(cache, workspace, last, leader)
    describe_clock(state, rules, cache, features, is_acting, static.skips_early)
    spent = state.spent * is_acting
    features.despair_left = rules.despair_limit - state.despair
    features.move_spent, features.strike_spent = spent & static.moves != 0, spent & static.strikes != 0
    features.free_action_spent = spent & static.free_actions != 0
    known = state.rewards_in_hand & cache.known_rewards
    features.rewards_held, features.rewards_unseen = count_bits(state.rewards_in_hand), known != state.rewards_in_hand
    if known != cache.board.rewards:
        cache.board.rewards = known
        for kind in range(REWARD_KINDS):
            features.reward_kinds[kind] = known & static.reward_kinds[kind] != 0
    _describe_threats(state, rules, cache, features)
    _describe_board(state, rules, static, cache, features, leader)
    _describe_reach(features)
    _describe_cover(state, rules, cache, features, leader)
    features.uses_left = count_bits(rules.once_a_game & ~state.spent & static.own_limits)
    features.lasting_effects = count_bits(state.lasting_slots)
