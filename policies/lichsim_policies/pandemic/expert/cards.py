"""Describes the hands: who collects each colour, and how soon the cards can be brought together."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import clear_record, count_bits, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.pandemic.engine.cards import cards_to_cure, hand_limit
from lichsim.games.pandemic.engine.codes import Op, Trait
from lichsim.games.pandemic.engine.events import events_of
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.state import State
from lichsim_policies.pandemic.expert.features import DISEASES_SEEN, Cure, Features
from lichsim_policies.pandemic.expert.memory import FAR, Cache, Collection, Static, Traveller
from lichsim_policies.pandemic.expert.travel import steps_to, turn_done
from lichsim_policies.pandemic.outlook import has_drawn

EVEN_PROSPECTS = 8
NEVER = 9
"""A meeting that takes this many actions or turns counts as none."""
_OPS = len(Op)
_LAST = 1 << 30


@jit
def cards_missing(state: State, rules: Rules, player: int, disease: int) -> int:
    """Return the cards that a player lacks for a cure, which is below 0 for a player with too many."""
    return cards_to_cure(state, rules, player, disease) - count_bits(
        state.board.hands[player] & rules.cities_of[disease]
    )


@jit
def _collector_of(state: State, rules: Rules, disease: int, easy: int) -> int:
    """Return who should collect a colour. `easy` is the mask of the cards that can be handed over anywhere."""
    best = _LAST
    for player in range(rules.player_count):
        hand, missing = state.board.hands[player], max(0, cards_missing(state, rules, player, disease))
        effort = 3 * missing - 2 * min(missing, count_bits(easy & ~hand & rules.cities_of[disease]))
        # One `min` picks by effort, then by the other cards in hand, and keeps the player in the low two bits.
        best = min(best, (effort << 6 | count_bits(hand & ~rules.cities_of[disease])) << 2 | player)
    return best & 3


@jit
def _turns_of(rules: Rules, cache: Cache, player: int) -> int:
    """Return how many turns a player still gets after this one."""
    wait = cache.travellers[player].wait
    return (cache.turns_left + (rules.player_count - wait) * (wait > 0)) // rules.player_count


@jit
def _prospects(state: State, rules: Rules, cache: Cache, player: int, disease: int) -> int:
    """Return `Cure.prospects` for a player. Cards that are drawn in the player's last turn come too late."""
    board, turns = state.board, _turns_of(rules, cache, player)
    draws = max(0, turns - 1 + (player == board.current and not has_drawn(state))) * rules.draws
    halves = 2 * draws * count_bits(board.deck & rules.cities_of[disease]) // max(1, board.piles.cards_left)
    return max(0, min(EVEN_PROSPECTS + halves - 2 * max(0, cards_missing(state, rules, player, disease)), 99))


@jit
def _rank_collections(state: State, rules: Rules, cache: Cache, easy: int) -> None:
    """List the diseases that have no cure, starting with the nearest to one, and give each a collector."""
    count = 0
    for disease in range(rules.disease_count):
        if not has(state.board.cured, disease):
            collector = _collector_of(state, rules, disease, easy)
            missing, place = max(0, cards_missing(state, rules, collector, disease)), count
            while place > 0 and cache.collections[place - 1].missing > missing:
                place -= 1
            for later in range(min(count, DISEASES_SEEN - 1), place, -1):
                moved, source = cache.collections[later], cache.collections[later - 1]
                moved.disease, moved.collector, moved.missing = source.disease, source.collector, source.missing
            if place < DISEASES_SEEN:
                own = cache.collections[place]
                own.disease, own.collector, own.missing = disease, collector, missing
            count = min(count + 1, DISEASES_SEEN)
    cache.collection_count = count


@jit
def _describe_hand(state: State, rules: Rules, static: Static, cache: Cache, features: Features, player: int) -> None:
    """Fill in a seat's cards, and the flights that they offer."""
    traveller, hand = cache.travellers[player], state.board.hands[player]
    seat, spare, wanted = features.seats[traveller.wait], 0, 0
    for disease in range(rules.disease_count):
        spare |= hand & rules.cities_of[disease] * has(state.board.cured, disease)
    for rank in range(cache.collection_count):
        wanted |= rules.cities_of[cache.collections[rank].disease] * (cache.collections[rank].collector == player)
    traveller.unneeded = cards = hand & rules.cities & ~wanted
    traveller.spare = hand & rules.cities if state.traits[player, Trait.KEEPS_FLIGHT_CARD] else spare
    seat.room, seat.collected = hand_limit(state, rules, player) - count_bits(hand), count_bits(hand & wanted)
    seat.loose, seat.spare, seat.events = (
        count_bits(cards & ~spare),
        count_bits(spare),
        count_bits(events_of(state, player)),
    )
    traveller.by_loose_card = 0
    while cards:
        traveller.by_loose_card |= static.within[lowest_bit(cards), 2]
        cards &= cards - 1
    for actions in range(FAR):
        traveller.by_spare_card[actions] = 0
    cards = traveller.spare
    while cards:
        for actions in range(1, FAR):
            traveller.by_spare_card[actions] |= static.within[lowest_bit(cards), actions - 1]
        cards &= cards - 1


@jit
def _describe_events(state: State, rules: Rules, features: Features) -> None:
    cards = ops = can_store = 0
    for player in range(rules.player_count):
        cards |= events_of(state, player)
        can_store |= state.traits[player, Trait.STORES_EVENT]
    while cards:
        ops |= 1 << rules.events[state.event_of[lowest_bit(cards)]].op
        cards &= cards - 1
    for op in range(_OPS):
        features.events[op] = has(ops, op)
    features.events_in_deck = count_bits(state.board.deck & state.event_cards)
    features.events_to_store = count_bits(state.board.discards & state.event_cards) * can_store


@jit_out_of_line
def describe_cards(state: State, rules: Rules, static: Static, cache: Cache, features: Features) -> None:
    """Fill in the features that depend on the cards, and not on where the pawns stand."""
    board, held, easy = state.board, 0, 0
    for player in range(rules.player_count):
        held |= board.hands[player]
        easy |= board.hands[player] * (state.traits[player, Trait.GIVES_ANY_CARD] > 0)
    _rank_collections(state, rules, cache, easy)
    for player in range(rules.player_count):
        _describe_hand(state, rules, static, cache, features, player)
    _describe_events(state, rules, features)
    features.uncured = rules.disease_count - count_bits(board.cured + 0)
    # A disease that is not described counts as far from its cure, so that curing another never looks like a step back.
    features.missing = features.missing_after_sharing = (features.uncured - cache.collection_count) * rules.cure_cards
    features.worst_prospects = 99
    for rank in range(cache.collection_count, DISEASES_SEEN):
        clear_record(features.cures[rank])
    for rank in range(cache.collection_count):
        cure, own = features.cures[rank], cache.collections[rank]
        colour, player, disease = rules.cities_of[own.disease], own.collector, own.disease
        others, traveller = colour & held & ~board.hands[player], cache.travellers[player]
        cure.missing, cure.held_by_others, cure.easily_shared = (
            own.missing + 1,
            count_bits(others),
            count_bits(others & easy),
        )
        cure.in_deck, cure.prospects = count_bits(colour & board.deck), _prospects(state, rules, cache, player, disease)
        cure.surplus = cure.in_deck + cure.held_by_others - cards_missing(state, rules, player, disease) + 1
        cure.teammate_missing, cure.teammate_prospects = 99, 0
        for other in range(rules.player_count):
            if other != player:
                cure.teammate_missing = min(cure.teammate_missing, cards_missing(state, rules, other, disease))
                cure.teammate_prospects = max(cure.teammate_prospects, _prospects(state, rules, cache, other, disease))
        cure.collector_wait, cure.collector_turns = traveller.wait, _turns_of(rules, cache, player)
        cure.collector_room = hand_limit(state, rules, player) + 1 - features.seats[traveller.wait].collected
        features.missing += own.missing
        features.missing_after_sharing += max(0, own.missing - cure.held_by_others)
        with_help = max(cure.prospects, cure.teammate_prospects) + min(cure.held_by_others, own.missing)
        features.worst_prospects = min(features.worst_prospects, with_help)


@jit
def _offer_goal(traveller: Traveller, cities: int, rank: int) -> None:
    """Make some cities a player's goal, unless the player has one with a lower rank."""
    traveller.goal = cities if rank < traveller.goal_rank else traveller.goal
    traveller.goal_rank = min(traveller.goal_rank, rank)


@jit
def _turn_of_meeting(state: State, rules: Rules, cache: Cache, taker: int, meeting: int) -> int:
    """Return the first turn in which the card of a meeting can change hands."""
    giver, city = meeting >> 6 & 3, meeting & 63
    one, other = cache.travellers[taker], cache.travellers[giver]
    near, far = steps_to(one, 1 << city), steps_to(other, 1 << city)
    if state.traits[giver, Trait.GIVES_ANY_CARD]:
        by_giver = turn_done(state, rules, other, steps_to(other, 1 << state.board.position[taker]) + 1, 0)
        return min(by_giver, turn_done(state, rules, one, near + 1, 0))
    by_taker = turn_done(state, rules, one, near + 1, turn_done(state, rules, other, far, 0))
    return min(by_taker, turn_done(state, rules, other, far + 1, turn_done(state, rules, one, near, 0)))


@jit
def _nearest_meetings(state: State, rules: Rules, cache: Cache, own: Collection, can_dispatch: bool) -> tuple[int, int]:
    """Return the two meetings for a cure that take the fewest actions, or _LAST for none.

    Each is one number, so that `min` can rank them: its actions, then two bits for the giver and six for the city.
    """
    taker, first, second = cache.travellers[own.collector], _LAST, _LAST
    for giver in range(rules.player_count):
        cards = state.board.hands[giver] & rules.cities_of[own.disease] * (giver != own.collector)
        while cards:
            city = state.board.position[giver] + 0 if state.traits[giver, Trait.GIVES_ANY_CARD] else lowest_bit(cards)
            cards &= cards - 1
            one, other = steps_to(taker, 1 << city), steps_to(cache.travellers[giver], 1 << city)
            meeting = (min(one, other) + min(max(one, other), 2 if can_dispatch else FAR)) << 8 | giver << 6 | city
            first, second = min(first, meeting), min(second, max(first, meeting))
    return first, second


@jit
def _describe_meetings(
    state: State, rules: Rules, cache: Cache, own: Collection, cure: Cure, can_dispatch: bool
) -> None:
    """Fill in how soon a cure's collector can get more cards, and reach a station."""
    taker, first, second = cache.travellers[own.collector], _LAST, _LAST
    if own.missing:
        first, second = _nearest_meetings(state, rules, cache, own, can_dispatch)
    else:
        _offer_goal(taker, state.board.stations, 0)
    actions, turn = 0, NONE + 0
    for place, meeting in enumerate((first, second)):
        cure.near_meeting[place] = cure.meeting_soon[place] = 0
        if meeting != _LAST and place < own.missing:
            giver, city, steps = meeting >> 6 & 3, meeting & 63, meeting >> 8
            soonest = _turn_of_meeting(state, rules, cache, own.collector, meeting)
            cure.near_meeting[place], cure.meeting_soon[place] = NEVER - 1 - steps, NEVER - 1 - soonest
            there = state.board.position[own.collector] + 0 if state.traits[giver, Trait.GIVES_ANY_CARD] else city
            _offer_goal(taker, 1 << city, 3 * own.missing + steps)
            _offer_goal(cache.travellers[giver], 1 << there, 3 * own.missing + steps)
            taker.meeting_places |= 1 << city
            cache.travellers[giver].meeting_places |= 1 << there
            # The way on from the meeting is taken to start where the card changes hands.
            actions = (
                steps_to(taker, 1 << city)
                + min(state.board.to_station[city], 4) * (not state.traits[own.collector, Trait.BUILDS_FREE])
                + place
            )
            turn = max(turn, soonest)
    cure.collector_near_curing = FAR - 1 - taker.to_curing
    cure.cure_soon = cure.turns_to_spare = 0
    if own.missing <= int(first != _LAST) + int(second != _LAST):
        turn = turn_done(state, rules, taker, (actions if own.missing else taker.to_curing) + 1, turn)
        cure.cure_soon, cure.turns_to_spare = max(0, NEVER - 1 - turn), max(0, min(cache.turns_left + 1 - turn, 99))


@jit
def describe_meetings(state: State, rules: Rules, cache: Cache, features: Features) -> None:
    """Fill in the features of the cures that depend on where the pawns stand, and each player's goal."""
    for player in range(rules.player_count):
        traveller = cache.travellers[player]
        traveller.goal, traveller.goal_rank, traveller.meeting_places = 0, _LAST, 0
    for rank in range(cache.collection_count):
        own = cache.collections[rank]
        _describe_meetings(state, rules, cache, own, features.cures[rank], features.has_dispatcher > 0)
        features.cures[rank].cubes = (rules.cubes - state.board.supply[own.disease]) // 3
