"""Counting cards: where the turn stands, and which Scourge cards are likely to come."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.decks import MAX_PILES, SURE, share_drawn, special_chance
from lichsim.engine.primitives import count_bits
from lichsim.games.lich_king.engine.codes import Special, Step
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.lich_king.expert.features import Features
from lichsim_policies.lich_king.expert.memory import Mind

LIKELY = 20
TOP, UNDER, DISCARDED, DEEP = range(4)
TURNS_AHEAD = 3


@jit
def _rise_chance(state: State, rules: Rules, draws: int) -> int:
    return special_chance(state.hero_deck, Special.SCOURGE_RISES, draws * rules.hero_draws)


@jit_out_of_line
def _card_chance(mind: Mind, part: int, cards: int, rise: int, cards_after_rise: int) -> int:
    """A rise lays the discard pile, with one more card, on top of the deck."""
    above = count_bits(mind.parts[TOP]) * (part != TOP) + count_bits(mind.parts[UNDER]) * (part == DEEP)
    size, recycled = count_bits(mind.parts[part]), count_bits(mind.parts[DISCARDED]) + 1
    if part == DISCARDED:
        return rise * share_drawn(cards_after_rise, recycled) // SURE
    after_rise = share_drawn(cards - min(cards_after_rise, recycled) - above, size)
    return ((SURE - rise) * share_drawn(cards - above, size) + rise * after_rise) // SURE


@jit_out_of_line
def _count_cards(state: State, rules: Rules, mind: Mind, features: Features, is_drawn: bool, is_rising: bool) -> None:
    deck, heroes, clock = state.scourge_deck, state.hero_deck, features.clock
    mind.parts[TOP] = deck.layers[deck.layer_count - 1] if deck.layer_count > 1 else 0
    mind.parts[UNDER] = deck.layers[deck.layer_count - 2] if deck.layer_count > 2 else 0
    mind.parts[DISCARDED] = state.scourge_discards
    mind.parts[DEEP] = 0
    for layer in range(max(min(1, deck.layer_count), deck.layer_count - 2)):
        mind.parts[DEEP] |= deck.layers[layer]
    rate = rules.scourge_rates[state.rises]
    next_draw, two_draws = _rise_chance(state, rules, 1), _rise_chance(state, rules, 2)
    cards = features.scourge_cards_to_come + 0 if is_drawn else rate + 0
    later = cards + (TURNS_AHEAD - 1) * rate
    mind.likely_soon = 0
    for part in range(4):
        mind.chance_next[part] = _card_chance(mind, part, cards, SURE * is_rising if is_drawn else next_draw, cards)
        rise = SURE if is_rising else two_draws
        mind.chance_soon[part] = _card_chance(mind, part, later, rise, later - rate * (not is_rising) // 2)
        mind.likely_soon |= mind.parts[part] if mind.chance_soon[part] >= LIKELY else 0
    clock.draws_left = min(heroes.cards_left // rules.hero_draws, 99)
    clock.rises_done, clock.rises_left, clock.rate = state.rises, rules.piles - state.rises, rate
    clock.rise_next_draw, clock.rise_in_two_draws = (next_draw + 4) // 8, (two_draws + 4) // 8
    clock.rise_in_four_draws = (_rise_chance(state, rules, 4) + 4) // 8
    clock.strongholds_to_come = 0
    for pile in range(heroes.top_pile, rules.piles):
        clock.strongholds_to_come += heroes.specials[pile, Special.STRONGHOLD]
    clock.stronghold_in_top_pile = heroes.specials[min(heroes.top_pile, MAX_PILES - 1), Special.STRONGHOLD]
    clock.top_layer = (count_bits(mind.parts[TOP]) + 1) // 2
    clock.second_layer = (count_bits(mind.parts[UNDER]) + 1) // 2
    clock.discard_pile = (count_bits(state.scourge_discards) + 1) // 2


@jit
def describe_clock(state: State, rules: Rules, mind: Mind, features: Features, hides_early_skips: bool) -> bool:
    """Returns whether the current hero has actions still to take."""
    step = state.stack[0].step
    is_acting = state.acting & (state.actions_left > 0)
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
    seen = state.scourge_discards ^ (2 * (2 * cards + is_drawn) + is_rising) << 52
    if seen != mind.decks_seen:
        mind.decks_seen = seen
        _count_cards(state, rules, mind, features, is_drawn, is_rising)
    return is_acting
