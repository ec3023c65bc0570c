"""Counts cards, to describe where the turn stands and which Scourge cards are likely to come."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.decks import MAX_PILES, SURE, share_drawn
from lichsim.engine.primitives import count_bits
from lichsim.engine.rng import derive
from lichsim.games.lich_king.engine.codes import Op, Special, Step
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.seen_cards import hero_cards_left
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.lich_king.expert.features import Features
from lichsim_policies.lich_king.expert.memory import EvaluationCache
from lichsim_policies.lich_king.foresight import known_scourge_cards, rise_chance

LIKELY = 20
"""A Scourge card counts as likely to come soon if its chance is at least this many 64ths."""
TOP, UNDER, DISCARDED, DEEP = range(4)
"""The parts of the Scourge deck are its top layer, the layer under that, the discard pile, and all the rest."""
TURNS_AHEAD = 3
""""Soon" means within this many turns."""


@jit
def _rise_chance(state: State, rules: Rules, draws: int) -> int:
    """Return the chance, in 64ths, that The Scourge Rises comes in the next `draws` hero draws."""
    return rise_chance(state, draws * rules.hero_draws)


@jit_out_of_line
def _card_chance(cache: EvaluationCache, part: int, cards: int, rise: int, cards_after_rise: int) -> int:
    """Return the chance, in 64ths, that a given card of one part of the Scourge deck is among the next `cards`.

    `rise` is the chance of The Scourge Rises, which lays the discard pile and one more card on top of the deck.
    """
    above = count_bits(cache.parts[TOP]) * (part != TOP) + count_bits(cache.parts[UNDER]) * (part == DEEP)
    size, recycled = count_bits(cache.parts[part]), count_bits(cache.parts[DISCARDED]) + 1
    if part == DISCARDED:
        return rise * share_drawn(cards_after_rise, recycled) // SURE
    after_rise = share_drawn(cards - min(cards_after_rise, recycled) - above, size)
    return ((SURE - rise) * share_drawn(cards - above, size) + rise * after_rise) // SURE


@jit_out_of_line
def _count_cards(
    state: State, rules: Rules, cache: EvaluationCache, features: Features, is_drawn: bool, is_rising: bool
) -> None:
    """Work out the parts of the Scourge deck and their chances, and fill in `features.clock`."""
    deck, heroes, clock = state.scourge_deck, state.hero_deck, features.clock
    cache.parts[TOP] = deck.layers[deck.layer_count - 1] if deck.layer_count > 1 else 0
    cache.parts[UNDER] = deck.layers[deck.layer_count - 2] if deck.layer_count > 2 else 0
    cache.parts[DISCARDED] = state.scourge_discards
    cache.parts[DEEP] = 0
    for layer in range(max(min(1, deck.layer_count), deck.layer_count - 2)):
        cache.parts[DEEP] |= deck.layers[layer]
    rate = rules.scourge_rates[state.rises]
    next_draw, two_draws = _rise_chance(state, rules, 1), _rise_chance(state, rules, 2)
    cards = features.scourge_cards_to_come + 0 if is_drawn else rate + 0
    known = known_scourge_cards(state, cards if cards else rate + 0) if state.scourge_seen else 0
    if known:
        # The cards that are known to come next are shown as the top layer, and the real one as the layer under it.
        cache.parts[DEEP] = (cache.parts[DEEP] | cache.parts[UNDER]) & ~known
        cache.parts[UNDER], cache.parts[TOP] = cache.parts[TOP] & ~known, known
    later = cards + (TURNS_AHEAD - 1) * rate
    cache.likely_soon = 0
    for part in range(4):
        cache.chance_next[part] = _card_chance(cache, part, cards, SURE * is_rising if is_drawn else next_draw, cards)
        rise = SURE if is_rising else two_draws
        cache.chance_soon[part] = _card_chance(cache, part, later, rise, later - rate * (not is_rising) // 2)
        cache.likely_soon |= cache.parts[part] if cache.chance_soon[part] >= LIKELY else 0
    clock.draws_left = min(hero_cards_left(state) // rules.hero_draws, 99)
    clock.rises_done, clock.rises_left, clock.rate = state.rises, rules.piles - state.rises, rate
    clock.rise_next_draw, clock.rise_in_two_draws = (next_draw + 4) // 8, (two_draws + 4) // 8
    clock.rise_in_four_draws = (_rise_chance(state, rules, 4) + 4) // 8
    clock.strongholds_to_come = 0
    for pile in range(heroes.top_pile, rules.piles):
        clock.strongholds_to_come += heroes.specials[pile, Special.STRONGHOLD]
    clock.stronghold_in_top_pile = heroes.specials[min(heroes.top_pile, MAX_PILES - 1), Special.STRONGHOLD]
    clock.top_layer = (count_bits(cache.parts[TOP]) + 1) // 2
    clock.second_layer = (count_bits(cache.parts[UNDER]) + 1) // 2
    clock.discard_pile = (count_bits(state.scourge_discards) + 1) // 2


@jit
def describe_clock(
    state: State, rules: Rules, cache: EvaluationCache, features: Features, is_acting: bool, hides_early_skips: bool
) -> None:
    """Fill in the features of the turn and the decks. `is_acting` says that the current hero has actions to take."""
    step = state.stack[0].step
    is_drawn = step != Step.ACTIONS and step != Step.DRAW
    rises = strongholds = cards = recycling = 0
    for depth in range(1, state.depth):
        waiting = state.stack[depth].step
        rises += waiting == Step.RISE
        recycling += waiting == Step.RECYCLE
        strongholds += waiting == Step.STRONGHOLD
        cards += waiting == Step.SCOURGE_CARD
    if step == Step.SPAWN_STEP:
        cards += rules.scourge_rates[state.rises + rises] - state.stack[0].amount
    cards = 0 if state.skip_spawning else max(0, cards)
    features.actions = state.actions_left * is_acting
    features.before_draw = not (is_acting or is_drawn)
    features.rises_pending, features.stronghold_pending = rises, strongholds
    features.scourge_cards_to_come = cards
    shows_skips = is_drawn | (not hides_early_skips)
    skips_abominations = state.skip_abominations & shows_skips
    features.abominations_to_move = (state.abomination_spaces != 0) & (not (is_acting | skips_abominations))
    features.quiet_night = state.skip_spawning & shows_skips
    is_rising = rises + recycling > 0
    decks_key = state.scourge_discards ^ (2 * (2 * cards + is_drawn) + is_rising) << 52
    if rules.ops & (1 << Op.DRAW | 1 << Op.SHUFFLE_SCOURGE):
        decks_key ^= derive(state.scourge_seen, 64 * hero_cards_left(state) + state.scourge_deck.layer_count)
    if decks_key != cache.decks_key:
        cache.decks_key = decks_key
        _count_cards(state, rules, cache, features, is_drawn, is_rising)
