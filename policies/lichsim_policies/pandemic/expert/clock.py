"""Counts the cards of both decks: how long the game can last, and how soon each city may be infected."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.decks import SURE, share_drawn, special_chance
from lichsim.engine.primitives import count_bits, lowest_bit
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.setup import EPIDEMIC_CARD
from lichsim.games.pandemic.engine.state import State
from lichsim_policies.pandemic.expert.features import STEPS_AHEAD, Clock
from lichsim_policies.pandemic.expert.memory import Cache
from lichsim_policies.pandemic.outlook import LIKELY, has_drawn

TOP_LAYER, LOWER_LAYERS, DISCARDS, BOTTOM_LAYER = range(4)


@jit
def chance_within(chances: int, steps: int) -> int:
    """Return one of the four numbers that are packed in `chances`: that for 1 to STEPS_AHEAD infection steps."""
    return chances >> 16 * (steps - 1) & 0xFFFF


@jit_out_of_line
def _chances(state: State, rules: Rules, epidemics: int, above: int, size: int, is_discarded: bool) -> int:
    """Return how often a card can be expected within each number of infection steps, out of SURE and packed.

    It is one of `size` shuffled cards that lie under `above` others. `epidemics` holds the packed chances of an
    epidemic before each step, of which only the first is reckoned with.
    """
    board, packed, quiet = state.board, 0, state.board.quiet_night + 0
    rate, later_rate = (
        rules.infection_rates[board.epidemics],
        rules.infection_rates[min(board.epidemics + 1, rules.epidemics)],
    )
    for steps in range(1, STEPS_AHEAD + 1):
        calm = SURE - chance_within(epidemics, steps)
        total, before = calm * share_drawn(rate * (steps - quiet) - above, size) * (not is_discarded), 0
        for step in range(1, steps + 1):
            chance = chance_within(epidemics, step) - before
            before += chance
            if chance:
                drawn, later = rate * max(0, step - 1 - quiet), later_rate * (steps - max(step - 1, quiet))
                pile = count_bits(board.infection_discards) + drawn + 1
                in_pile = SURE if is_discarded else share_drawn(drawn - above, size)
                first_time = share_drawn(drawn + max(0, later - pile) - above, size) * (not is_discarded)
                total += chance * (first_time + in_pile * share_drawn(later, pile) // SURE)
        packed |= total // SURE << 16 * (steps - 1)
    return packed


@jit
def _set_chances(cache: Cache, cities: int, chances: int) -> None:
    cache.likely |= cities * (chance_within(chances, STEPS_AHEAD - 1) >= LIKELY)
    while cities:
        cache.chances[lowest_bit(cities)] = chances
        cities &= cities - 1


@jit_out_of_line
def describe_decks(state: State, rules: Rules, cache: Cache, clock: Clock) -> None:
    """Fill in the clock, and the cache's chances and parts of the infection deck."""
    board, deck, draws_past = state.board, state.board.infections, int(has_drawn(state))
    cache.turns_left = board.piles.cards_left // rules.draws + draws_past
    clock.turns_left, clock.epidemics_left = cache.turns_left, rules.epidemics - board.epidemics
    clock.rate, clock.quiet_night = rules.infection_rates[board.epidemics], board.quiet_night
    clock.next_rate = rules.infection_rates[min(board.epidemics + 1, rules.epidemics)]
    epidemics = above = cache.likely = 0
    for step in range(STEPS_AHEAD):
        chance = special_chance(board.piles, EPIDEMIC_CARD, rules.draws * (step + 1 - draws_past))
        epidemics, clock.epidemic_within[step] = epidemics | chance << 16 * step, (chance + 5) // 8
    cache.parts[TOP_LAYER] = cache.parts[LOWER_LAYERS] = cache.parts[BOTTOM_LAYER] = 0
    cache.parts[DISCARDS] = board.infection_discards
    for layer in range(deck.layer_count - 1, -1, -1):
        cities, is_in_reach = deck.layers[layer], above < STEPS_AHEAD * clock.next_rate
        _set_chances(
            cache, cities, _chances(state, rules, epidemics, above, count_bits(cities), False) if is_in_reach else 0
        )
        cache.parts[BOTTOM_LAYER if layer == 0 else TOP_LAYER if above < clock.rate else LOWER_LAYERS] |= cities
        above += count_bits(cities)
    _set_chances(cache, board.infection_discards, _chances(state, rules, epidemics, 0, 1, True))
    _set_chances(cache, board.infections_removed, 0)
    clock.top_layer, clock.seen_below = count_bits(cache.parts[TOP_LAYER]), count_bits(cache.parts[LOWER_LAYERS]) // 2
    clock.discard_pile = count_bits(board.infection_discards) // 2
