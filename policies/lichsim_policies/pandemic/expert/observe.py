"""Turns a position into features, working out again only the groups whose inputs have changed."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import clear_record, count_bits, has, lowest_bit
from lichsim.games.pandemic.engine.codes import Step, Trait
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import top
from lichsim.games.pandemic.engine.state import State
from lichsim_policies.pandemic.expert.cards import describe_cards, describe_meetings
from lichsim_policies.pandemic.expert.clock import chance_within, describe_decks
from lichsim_policies.pandemic.expert.features import DISEASES_SEEN, STEPS_AHEAD, Features, Traits, features_in
from lichsim_policies.pandemic.expert.keys import cards_key, cubes_key, decks_key
from lichsim_policies.pandemic.expert.memory import FAR, Cache, Static
from lichsim_policies.pandemic.expert.travel import actions_left, find_reach, steps_to
from lichsim_policies.pandemic.fast_forward import is_choosing_a_city
from lichsim_policies.pandemic.outlook import has_drawn
from lichsim_policies.pandemic.pawns import guarded_cities

_NEAR = 5
"""A feature called `near_...` is mostly this, less the actions that the way takes."""


@jit
def _describe_traits(state: State, rules: Rules, described: Traits, player: int) -> None:
    traits = state.traits
    described.actions = rules.actions + traits[player, Trait.ACTIONS] - 2
    described.hand_limit = rules.hand_limit + traits[player, Trait.HAND_LIMIT] - 5
    described.cure_cards = rules.cure_cards + traits[player, Trait.CURE_CARDS] - 3
    described.treats_all, described.clears_cured = traits[player, Trait.TREATS_ALL], traits[player, Trait.CLEARS_CURED]
    described.gives_any_card = traits[player, Trait.GIVES_ANY_CARD]
    described.builds_free = traits[player, Trait.BUILDS_FREE]
    described.flies_from_stations = traits[player, Trait.FLIES_FROM_STATIONS]
    described.quarantines, described.dispatches = traits[player, Trait.QUARANTINES], traits[player, Trait.DISPATCHES]
    described.stores_event = traits[player, Trait.STORES_EVENT]
    described.treats_nearby = traits[player, Trait.TREATS_NEARBY]
    described.keeps_flight_card = traits[player, Trait.KEEPS_FLIGHT_CARD]
    described.drawbacks = 2 * traits[player, Trait.TREAT_ACTIONS] + traits[player, Trait.STATION_EXIT_ACTIONS]
    described.drawbacks += traits[player, Trait.FULL_CITY_EXIT_CARDS]


@jit_out_of_line
def _describe_table(state: State, rules: Rules, cache: Cache, features: Features) -> None:
    """Fill in the order of play and the roles."""
    player = state.board.current + 0
    features.players, features.draws = rules.player_count - 1, rules.draws - 1
    features.has_dispatcher = features.has_researcher = 0
    for wait in range(rules.player_count):
        traveller = cache.travellers[player]
        traveller.wait, traveller.actions = wait, max(1, rules.actions + state.traits[player, Trait.ACTIONS])
        _describe_traits(state, rules, features.seats[wait].traits, player)
        features.has_dispatcher |= state.traits[player, Trait.DISPATCHES]
        features.has_researcher |= state.traits[player, Trait.GIVES_ANY_CARD]
        player = state.next_player[player] + 0


@jit_out_of_line
def _describe_stations(state: State, rules: Rules, static: Static, cache: Cache, features: Features) -> None:
    cache.stations, features.stations = state.board.stations, count_bits(state.board.stations)
    for drives in range(FAR):
        stations, cities = state.board.stations, 0
        while stations:
            cities |= static.within[lowest_bit(stations), drives]
            stations &= stations - 1
        cache.by_station[drives] = cities
    for drives in range(3):
        features.near_stations[drives] = 12 * count_bits(cache.by_station[drives + 1]) // rules.city_count


@jit
def _chain(rules: Rules, full: int, city: int) -> int:
    """Return roughly how many outbreaks one in this city would make."""
    return 1 + count_bits(rules.neighbours[city] & full)


@jit
def _describe_disease(
    state: State, rules: Rules, cache: Cache, features: Features, disease: int, rank: int
) -> tuple[int, int, int]:
    """Describe one disease, and return its outbreaks to expect as packed chances, their spills, and the cities to fill.

    A spill is a cube that an outbreak puts on a city with two or more.
    """
    board, colour = state.board, rules.cities_of[disease]
    full, cities = board.full[disease], board.stacked[disease] | board.full[disease]
    outbreaks = spills = filling = pairs = 0
    cubes = 32 * count_bits(colour & cache.likely) * (not has(board.eradicated, disease))
    cities &= colour
    while cities:
        city = lowest_bit(cities)
        cities &= cities - 1
        chance, stacks = (
            chance_within(cache.chances[city], STEPS_AHEAD),
            count_bits(rules.neighbours[city] & board.stacked[disease]),
        )
        pairs += stacks
        if has(full, city):
            outbreaks += cache.chances[city] * _chain(rules, full, city)
            spills, cubes = (
                spills + chance * stacks,
                cubes + chance * count_bits(rules.neighbours[city]) * _chain(rules, full, city),
            )
            features.worst_chain = max(features.worst_chain, _chain(rules, full, city))
        else:
            filling += chance
    features.stacked_pairs = min(features.stacked_pairs + pairs // 2, 99)
    if rank < DISEASES_SEEN:
        described = features.diseases[rank]
        described.supply, described.is_cured = board.supply[disease], has(board.cured, disease)
        described.full, described.cubes_soon = count_bits(full), min(cubes >> 6, 99)
    return outbreaks, spills, filling


@jit_out_of_line
def _describe_cubes(state: State, rules: Rules, cache: Cache, features: Features) -> None:
    """Fill in the features that depend on the cubes, and not on where the pawns stand."""
    board = state.board
    outbreaks = spills = filling = cubes = cured_cubes = 0
    cache.full = cache.stacked = cache.infected = cache.cured_cubes = features.worst_chain = features.stacked_pairs = 0
    for disease in range(rules.disease_count):
        rank, is_cured = 0, has(board.cured, disease)
        for other in range(rules.disease_count):
            rank += (board.supply[other] << 3 | other) < (board.supply[disease] << 3 | disease)
        own_outbreaks, own_spills, own_filling = _describe_disease(state, rules, cache, features, disease, rank)
        outbreaks, spills, filling = outbreaks + own_outbreaks, spills + own_spills, filling + own_filling
        cubes += rules.cubes - board.supply[disease]
        cured_cubes += (rules.cubes - board.supply[disease]) * is_cured
        cache.full |= board.full[disease]
        cache.stacked |= board.stacked[disease]
        cache.infected |= board.infected[disease]
        cache.cured_cubes |= board.infected[disease] * is_cured
    for step in range(STEPS_AHEAD):
        features.outbreaks_within[step] = min((chance_within(outbreaks, step + 1) + 4) // (6 + 4 * step), 99)
    features.spills, features.filling = min(spills + 12 >> 4, 99), min(filling + 8 >> 4, 99)
    features.cubes_out, features.cured_cubes = min(cubes // 2, 99), min((cured_cubes + 1) // 2, 99)
    features.eradicated = count_bits(board.eradicated + 0)
    features.stacks_far_from_stations = count_bits(cache.stacked & ~cache.by_station[2])
    for part in range(4):
        threat, cards = features.threats[part], cache.parts[part]
        threat.full, threat.stacked = count_bits(cards & cache.full), count_bits(cards & cache.stacked)
        threat.infected = count_bits(cards & cache.infected)


@jit
def _describe_seat(state: State, rules: Rules, cache: Cache, features: Features, player: int) -> None:
    """Fill in what lies on and near a player's city."""
    board, traveller = state.board, cache.travellers[player]
    seat, here, one, three = (
        features.seats[traveller.wait],
        board.position[player],
        traveller.within[1],
        traveller.within[3],
    )
    seat.holds_own_city = has(board.hands[player], here) + has(traveller.unneeded, here)
    seat.near_station, seat.near_curing = _NEAR - min(board.to_station[here], _NEAR), _NEAR - traveller.to_curing
    company = -1
    for other in range(rules.player_count):
        company += board.position[other] == here
    seat.company, seat.one_action_away = company, count_bits(one) - 2
    seat.near_next_player = _NEAR - steps_to(traveller, 1 << board.position[state.next_player[player]])
    seat.near_goal = FAR - 1 - steps_to(traveller, traveller.goal)
    seat.cubes_here = has(cache.infected, here) + has(cache.stacked, here) + has(cache.full, here)
    seat.near_urgent = _NEAR - steps_to(traveller, cache.full & cache.likely)
    seat.near_full = _NEAR - steps_to(traveller, cache.full)
    seat.near_growing = _NEAR - 1 - steps_to(traveller, cache.stacked & cache.likely)
    seat.cubes_next_door = count_bits(one & cache.infected) + count_bits(one & cache.stacked)
    seat.cubes_in_reach = count_bits(three & cache.stacked) + count_bits(three & cache.full)
    seat.risk_in_reach = 0


@jit
def _describe_cover(state: State, rules: Rules, cache: Cache, features: Features) -> None:
    """Fill in which threats the players guard against, or can reach before they strike."""
    board, guarded, actions = state.board, guarded_cities(state, rules), actions_left(state)
    cities, unanswered, prevented, spared = cache.full, 0, 0, 0
    while cities:
        city = lowest_bit(cities)
        cities &= cities - 1
        full = board.full[rules.disease[city]]
        chances, wait = cache.chances[city] * _chain(rules, full, city) * has(full, city), STEPS_AHEAD + 0
        for player in range(rules.player_count):
            traveller = cache.travellers[player]
            if has(traveller.within[min(traveller.actions, FAR) - 1] | traveller.by_loose_card, city):
                wait = min(wait, traveller.wait or rules.player_count)
                seat = features.seats[traveller.wait]
                seat.risk_in_reach = min(seat.risk_in_reach + (chance_within(chances, STEPS_AHEAD) + 8 >> 4), 99)
        is_answered = has(guarded, city) or (
            actions > 0 and has(cache.travellers[board.current].within[min(actions, FAR) - 1], city)
        )
        unanswered += chance_within(chances, wait) * (not is_answered)
        prevented += chance_within(chances, rules.player_count) * has(guarded, city)
    while guarded:
        spared += chance_within(cache.chances[lowest_bit(guarded)], rules.player_count)
        guarded &= guarded - 1
    features.outbreaks_unanswered = min(unanswered + 4 >> 3, 99)
    features.guarded_outbreaks, features.guarded_cubes = min(prevented + 8 >> 4, 99), min(spared + 8 >> 4, 99)


@jit
def _describe_healer(state: State, rules: Rules, cache: Cache, features: Features) -> None:
    clear_record(features.healer)
    for player in range(rules.player_count):
        if state.traits[player, Trait.TREATS_ALL]:
            healer, traveller = features.healer, cache.travellers[player]
            seat, cured = features.seats[traveller.wait], cache.cured_cubes * state.traits[player, Trait.CLEARS_CURED]
            healer.wait, healer.near_urgent, healer.near_full = traveller.wait + 1, seat.near_urgent, seat.near_full
            healer.stacks_in_reach = count_bits(traveller.within[2] & cache.stacked)
            healer.cured_in_reach = count_bits(traveller.within[2] & cured)
            return


@jit
def observe(state: State, rules: Rules, static: Static, cache: Cache) -> None:
    """Write the features of a position into the notes."""
    board, features, decks = state.board, features_in(cache.notes.activations.observed), decks_key(state)
    if decks != cache.decks_key:
        cache.decks_key, cache.cards_key, cache.cubes_key = decks, 0, 0
        describe_decks(state, rules, cache, features.clock)
        _describe_table(state, rules, cache, features)
    if board.stations != cache.stations:
        _describe_stations(state, rules, static, cache, features)
    cards, cubes, actions = cards_key(state), cubes_key(state), actions_left(state)
    if cards != cache.cards_key:
        describe_cards(state, rules, static, cache, features)
    if cubes != cache.cubes_key:
        _describe_cubes(state, rules, cache, features)
    cache.cards_key, cache.cubes_key = cards, cubes
    features.actions, features.has_drawn = actions, has_drawn(state)
    features.choosing = (top(state).step + 1 - Step.DESTINATION) * is_choosing_a_city(state)
    features.has_flown = board.has_flown_from_station and actions > 0
    features.outbreaks_left = rules.outbreak_limit - board.outbreaks
    for player in range(rules.player_count):
        find_reach(state, rules, static, cache, player)
    describe_meetings(state, rules, cache, features)
    for player in range(rules.player_count):
        _describe_seat(state, rules, cache, features, player)
    _describe_cover(state, rules, cache, features)
    _describe_healer(state, rules, cache, features)
    own = features.seats[0]
    features.actions_past_goal = (actions + 2 - FAR + own.near_goal) * (actions > 0)
    features.actions_past_urgent = (actions + 1 - _NEAR + own.near_urgent) * (actions > 0)
    features.actions_past_full = (actions + 1 - _NEAR + own.near_full) * (actions > 0)
