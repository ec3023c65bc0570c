"""Lists the legal answers to the question on top of the stack.

The functions here write actions into `legal`, after the first `count` if that is given, and return the new count.
"""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import MAX_ACTIONS
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.engine import board, cards
from lichsim.games.wow_adventure.engine.abilities import can_afford
from lichsim.games.wow_adventure.engine.codes import (
    DISCOVERIES,
    FIRST_ABILITY,
    LEVELS,
    SPAN,
    Discovery,
    Kind,
    Potion,
    Resource,
    Step,
    When,
)
from lichsim.games.wow_adventure.engine.effects import can_be_aimed_at
from lichsim.games.wow_adventure.engine.powers import is_spent, power_count, suits_the_foe
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import Frame, Legal, State, is_decided

_FALSE_MAP_SPACES = 2
"""A false map moves its finder by up to this many spaces."""


@jit
def _offer(legal: Legal, count: int, kind: int, item: int, extra: int) -> int:
    """Add one action, if the list has room."""
    if count == MAX_ACTIONS:
        return count
    action = legal[count]
    action.kind, action.item, action.extra = kind, item, extra
    return count + 1


@jit
def _offer_pass(legal: Legal) -> int:
    """Start the list with PASS."""
    return _offer(legal, 0, Kind.PASS, NONE, NONE)


@jit_out_of_line
def _offer_each(legal: Legal, count: int, kind: int, members: int, first: int, extra: int) -> int:
    """Add an action for each bit of the mask `members`. Its item is `first` plus the place of that bit."""
    while members:
        count = _offer(legal, count, kind, first + lowest_bit(members), extra)
        members &= members - 1
    return count


@jit_out_of_line
def _offer_plays(state: State, rules: Rules, legal: Legal, count: int, seat: int, when: int) -> int:
    """Add the abilities and optional powers that the character can pay for at this moment."""
    player = state.players[seat]
    hand = player.hand & ~player.played & rules.characters[seat].playable[when]
    while hand:
        place = lowest_bit(hand)
        ability = rules.characters[seat].abilities[place]
        hand &= ~ability.twins
        is_second_weapon = ability.replaces_weapon and state.fighters[seat].replacement != 0
        if not is_second_weapon and can_afford(state, rules, seat, ability.cost, NONE):
            count = _offer(legal, count, Kind.PLAY, FIRST_ABILITY + seat * SPAN + place, NONE)
    for place in range(power_count(state, rules, seat, when)):
        number, source = player.powers[place], player.sources[place]
        power = rules.powers[number]
        is_open = power.when == when and suits_the_foe(state, rules, seat, power)
        if is_open and not is_spent(state, seat, number, source) and can_afford(state, rules, seat, power.pay, source):
            count = _offer(legal, count, Kind.USE, number, source)
    return count


@jit
def _can_spend(state: State, rules: Rules, seat: int, kind: int) -> bool:
    """Return whether a discovery token of this kind can be spent in the movement phase."""
    if kind == Discovery.GOLD:
        return board.is_in_city(state, rules, seat)
    if kind == Discovery.HEARTHSTONE:
        return not (state.has_moved or state.is_grounded or board.is_pinned(state, seat))
    return state.token_count > 0 if kind == Discovery.FAR_SIGHT else kind == Discovery.MERCHANT


@jit
def _list_movement(state: State, rules: Rules, legal: Legal, seat: int) -> int:
    """List passing, then the walks, then the cards, powers, potions and tokens that can be used."""
    player, can_walk = state.players[seat], not (state.is_grounded or board.is_pinned(state, seat))
    count = board.list_walks(state, rules, legal, _offer_pass(legal), seat, state.move_left * can_walk)
    count = _offer_plays(state, rules, legal, count, seat, When.MOVEMENT)
    if player.damage and cards.count_potions(state, rules, seat, Potion.HEALING):
        count = _offer(legal, count, Kind.DRINK, Potion.HEALING, NONE)
    if can_walk and cards.count_potions(state, rules, seat, Potion.SPEED):
        count = _offer(legal, count, Kind.DRINK, Potion.SPEED, NONE)
    for kind in range(Discovery.AMBUSH):
        if player.tokens[kind] and _can_spend(state, rules, seat, kind):
            count = _offer(legal, count, Kind.SPEND, kind, NONE)
    return count


@jit
def _list_challenges(state: State, rules: Rules, legal: Legal, seat: int) -> int:
    """List what the character can face on its space. A fierce enemy shuts out everything else."""
    space, count, is_pinned = state.players[seat].space, 0, board.is_pinned(state, seat)
    for place in range(state.marker_count):
        marker = state.markers[place]
        if marker.space == space and (not is_pinned or cards.is_fierce(state, rules, marker.card)):
            count = _offer(legal, count, Kind.MARKER, marker.card, NONE)
    if is_pinned:
        return count
    if rules.spaces[space].side != NONE:
        count = _offer(legal, count, Kind.BOARD_ENEMY, rules.spaces[space].side, NONE)
    if state.event_at[space] != NONE:
        count = _offer(legal, count, Kind.VISIT, state.event_at[space], NONE)
    count = count if count else _offer(legal, 0, Kind.DRAW, NONE, NONE)
    for other in range(rules.players):
        if other != seat and state.players[other].space == space:
            count = _offer(legal, count, Kind.ATTACK, other, NONE)
    return count


@jit_out_of_line
def _list_spaces(state: State, rules: Rules, legal: Legal, frame: Frame) -> int:
    """List the spaces to start on, hide a token on, fly or teleport to, or return to after a defeat."""
    step, player, count = frame.step, state.players[frame.seat], 0
    if (step == Step.FLIGHT or step == Step.TELEPORT) and board.is_pinned(state, frame.seat):
        return 0
    reach = board.distance_to_city(rules, frame.first) if step == Step.RESURRECT else NONE
    for place in range(rules.space_count if step == Step.HIDE else rules.landmark_count):
        number = place if step == Step.HIDE else rules.landmarks[place] + 0
        space = rules.spaces[number]
        if step == Step.HIDE:
            is_open = not space.is_city and number != player.space
        elif step == Step.FLIGHT:
            is_open = has(space.resources, Resource.FLIGHT) and space.level <= player.level and number != player.space
        else:
            is_open = space.is_city and (step != Step.RESURRECT or rules.distance[frame.first, number] == reach)
        if is_open:
            count = _offer(legal, count, Kind.GO, number, 0)
    return count


@jit_out_of_line
def _list_items(state: State, rules: Rules, legal: Legal, frame: Frame) -> int:
    """List the items to equip, drink, give up, auction, steal or trade."""
    step, seat, player = frame.step, frame.seat + 0, state.players[frame.seat]
    is_forced = step == Step.AUCTION or step == Step.DRINK or step == Step.TRADE
    count = 0 if is_forced or (step == Step.OFFER and frame.doer == NONE) else _offer_pass(legal)
    if step == Step.OFFER and cards.count_in_bag(state, rules, seat, frame.second) < frame.first:
        return 0
    for level in range(LEVELS):
        if step == Step.EQUIP:
            items = cards.bag_of(player, level) & rules.characters[seat].wearable[frame.first, level]
            items *= level <= player.level
        elif step == Step.DRINK:
            items = cards.potions_of(state, rules, seat, level, frame.first)
        elif step == Step.OFFER:
            items = cards.bag_with(state, rules, seat, level, frame.second)
        elif step == Step.STEAL or step == Step.TRADE_BACK:
            items = cards.bag_of(state.players[frame.first], level)
        else:
            items = player.owned[level] * (step == Step.AUCTION)
        if (step == Step.TRADE_BACK or step == Step.DRINK) and frame.second // SPAN == level:
            items &= ~(1 << frame.second % SPAN)
        count = _offer_each(legal, count, Kind.ITEM, items, level * SPAN, seat)
        for other in range(rules.players * (step == Step.TRADE)):
            items = cards.bag_of(state.players[other], level) * (other != seat)
            count = _offer_each(legal, count, Kind.ITEM, items, level * SPAN, other)
    if step == Step.EQUIP and player.worn[frame.first] != NONE:
        count = _offer(legal, count, Kind.REMOVE, player.worn[frame.first], NONE)
    return count


@jit
def _list_hand(state: State, rules: Rules, legal: Legal, seat: int) -> int:
    """List the ability cards that can be discarded, with one action for all the copies of a card."""
    hand, count = state.players[seat].hand, 0
    while hand:
        count = _offer(legal, count, Kind.DISCARD, FIRST_ABILITY + seat * SPAN + lowest_bit(hand), NONE)
        hand &= ~rules.characters[seat].abilities[lowest_bit(hand)].twins
    return count


@jit_out_of_line
def _list_rare(state: State, rules: Rules, legal: Legal, frame: Frame) -> int:
    """List the answers to the questions that seldom come up."""
    step, seat, player, count = frame.step, frame.seat + 0, state.players[frame.seat], 0
    if step == Step.DISCARD:
        return _list_hand(state, rules, legal, seat)
    if step == Step.FALSE_MAP:
        return board.list_walks(state, rules, legal, _offer_pass(legal), frame.first, _FALSE_MAP_SPACES)
    if step == Step.REROLL or step == Step.REROLL_MOVEMENT or step == Step.SHOP:
        kind = Discovery.GOLD + 0 if step == Step.SHOP else Discovery.ROCKET_BOOTS + 0
        return _offer(legal, _offer_pass(legal), Kind.SPEND, kind, NONE) if player.tokens[kind] else 0
    if step == Step.GOLD:
        return _offer_each(legal, 0, Kind.LEVEL, (2 << player.level) - 1, 0, NONE)
    if step == Step.FAR_SIGHT:
        return _offer_each(legal, 0, Kind.TOKEN, (1 << state.token_count) - 1, 0, NONE)
    if step == Step.SWAP:
        count = _offer(legal, _offer_pass(legal), Kind.SWAP, frame.first, NONE)
        return _offer(legal, count, Kind.REMOVE, frame.first, NONE)
    for place in range(player.errand_count * (step == Step.DROP_QUEST)):
        count = _offer(legal, count, Kind.QUEST, player.errands[place].quest, place)
    for kind in range(DISCOVERIES * (step == Step.DISCOVERY_ORDER)):
        count = _offer(legal, count, Kind.DISCOVERY, kind, NONE) if state.found[kind] else count
    for other in range(rules.players * (step == Step.TARGET)):
        if can_be_aimed_at(state, rules, seat, rules.effects[frame.first].who, other):
            count = _offer(legal, count, Kind.TARGET, other, NONE)
    for place in range(state.marker_count * (step == Step.MARKER)):
        marker = state.markers[place]
        if rules.distance[frame.second, marker.space] == board.distance_to_marker(state, rules, frame.second):
            count = _offer(legal, count, Kind.MARKER, marker.card, NONE)
    return count


_ASK_FOR_A_SPACE = sum(1 << step for step in (Step.START_CITY, Step.HIDE, Step.FLIGHT, Step.RESURRECT, Step.TELEPORT))
_ASK_FOR_AN_ITEM = sum(
    1 << step for step in (Step.AUCTION, Step.STEAL, Step.DRINK, Step.OFFER, Step.TRADE, Step.TRADE_BACK, Step.EQUIP)
)


@jit_out_of_line
def list_actions(state: State, rules: Rules, legal: Legal) -> int:
    """Write the legal actions into `legal`, and return their number. A question with no other answer has PASS."""
    frame = state.stack[state.depth - 1]
    step, seat = frame.step, frame.seat + 0
    if step == Step.MOVEMENT:
        count = _list_movement(state, rules, legal, seat)
    elif step == Step.RESOURCE:
        resources = rules.spaces[state.players[seat].space].resources & ~(frame.first << Resource.FLIGHT)
        count = _offer_each(legal, 0, Kind.RESOURCE, resources, 0, NONE)
    elif step == Step.CHALLENGE:
        count = _list_challenges(state, rules, legal, seat)
    elif step == Step.BEFORE_ROLL or step == Step.AFTER_ROLL:
        when = When.BEFORE if step == Step.BEFORE_ROLL else When.AFTER
        count = 0 if is_decided(state) else _offer_plays(state, rules, legal, _offer_pass(legal), seat, when)
    elif step == Step.RESPONSE:
        is_live = state.stack[frame.first].step == Step.RESOLVE
        count = _offer_plays(state, rules, legal, _offer_pass(legal), seat, When.RESPONSE) if is_live else 0
    elif has(_ASK_FOR_AN_ITEM, step):
        count = _list_items(state, rules, legal, frame)
    elif has(_ASK_FOR_A_SPACE, step):
        count = _list_spaces(state, rules, legal, frame)
    else:
        count = _list_rare(state, rules, legal, frame)
    return count if count else _offer_pass(legal)
