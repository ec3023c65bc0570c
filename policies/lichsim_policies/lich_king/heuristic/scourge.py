"""Finds the cost of the Scourge's next moves, for the effects that bring them on or hold them off."""

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.games.lich_king.engine.abominations import distance_to_heroes
from lichsim.games.lich_king.engine.codes import Step
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import impending
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.lich_king.foresight import known_scourge_cards
from lichsim_policies.lich_king.heuristic.plan import Plan
from lichsim_policies.lich_king.heuristic.weights import Weights
from lichsim_policies.lich_king.heuristic.worth import LOSING_THE_GAME, damage_cost, defeat_cost, removal_worth


@jit
def despair_cost(state: State, rules: Rules, weights: Weights, despair: int) -> int:
    """Return the cost of raising despair by so much, which may be that of losing the game. Lowering it is a gain."""
    despair = max(despair, -state.despair)
    return LOSING_THE_GAME if state.despair + despair >= rules.despair_limit else weights.overrun * despair


@jit_out_of_line
def ghouls_cost(state: State, rules: Rules, weights: Weights, plan: Plan, spaces: int, ghouls: int) -> int:
    """Return what it costs to spawn so many ghouls on each of `spaces`, overruns and an empty supply included."""
    total = 0
    while spaces:
        space = lowest_bit(spaces)
        spaces &= spaces - 1
        placed = min(ghouls, rules.ghouls_per_space - state.ghouls[space], state.ghoul_supply)
        total -= removal_worth(state, rules, weights, plan, space, -placed)
        if placed < ghouls:
            total += despair_cost(state, rules, weights, (ghouls - placed) * (1 + (state.abomination_supply == 0)))
    return total


@jit
def abominations_cost(state: State, rules: Rules, weights: Weights, plan: Plan, abominations: int) -> int:
    """Return what it costs to spawn so many abominations. Each that the supply lacks raises despair."""
    placed = min(abominations, state.abomination_supply)
    return plan.abomination_worth * placed + despair_cost(state, rules, weights, abominations - placed)


@jit
def prevention_worth(state: State, rules: Rules, weights: Weights, plan: Plan, amount: int) -> int:
    """Return the worth of stopping the ghoul, the defeat, or up to `amount` of the damage that is about to happen."""
    threat = impending(state)
    if threat.step == Step.DAMAGE:
        left = damage_cost(state, rules, weights, threat.owner, threat.amount - amount, 0)
        return damage_cost(state, rules, weights, threat.owner, threat.amount, 0) - left
    if threat.step == Step.DEFEAT:
        return defeat_cost(state, rules, weights)
    return ghouls_cost(state, rules, weights, plan, 1 << threat.space, 1)


@jit
def overruns_ahead_cost(state: State, rules: Rules, weights: Weights) -> int:
    """Return the cost of the overruns that this turn's Scourge cards may bring, or 0 until the hero draw is over."""
    deck = state.scourge_deck
    if state.stack[0].step != Step.SPAWN_STEP or state.depth > 3 or deck.layer_count == 0:
        return 0
    layer = deck.layers[deck.layer_count - 1]
    cards = rules.scourge_rates[state.rises] - state.stack[0].amount + 1
    cost = despair_cost(state, rules, weights, 1 + (state.abomination_supply == 0))
    known = known_scourge_cards(state, cards)
    layer = known if count_bits(known) >= max(1, cards) else layer
    return cost * count_bits(layer & state.full_spaces) * min(cards, count_bits(layer)) // count_bits(layer)


@jit_rarely_run
def scourge_cards_cost(state: State, rules: Rules, weights: Weights, plan: Plan, cards: int) -> int:
    """Return the expected cost of revealing so many Scourge cards."""
    deck, known = state.scourge_deck, known_scourge_cards(state, cards)
    layer = deck.layers[deck.layer_count - 1] & ~known if deck.layer_count else state.scourge_discards
    by_chance = (
        ghouls_cost(state, rules, weights, plan, layer, 1) * (cards - count_bits(known)) // max(1, count_bits(layer))
    )
    return ghouls_cost(state, rules, weights, plan, known, 1) + by_chance


@jit_rarely_run
def abomination_step_cost(state: State, rules: Rules, weights: Weights) -> int:
    """Return the cost of the blows that abominations would strike now, and a point for each that would only move."""
    total, spaces = 0, state.abomination_spaces
    while spaces:
        space = lowest_bit(spaces)
        spaces &= spaces - 1
        distance, damage = distance_to_heroes(state, rules, space), state.abominations[space] * rules.abomination_damage
        cheapest = 1 if distance > 1 else LOSING_THE_GAME
        for hero in range(rules.hero_count):
            if distance <= 1 and has(rules.within[state.citadel_open, distance, space], state.position[hero]):
                cheapest = min(cheapest, damage_cost(state, rules, weights, hero, damage, 0))
        total += cheapest
    return total
