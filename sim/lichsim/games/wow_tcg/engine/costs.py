"""Works out what a card or a power costs, and whether it can be paid for and has targets."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import Count, Filter, Mark, Pick, Verb, When, Zone
from lichsim.games.wow_tcg.engine.masks import bit, count_of, members
from lichsim.games.wow_tcg.engine.rules import Effect, Power, Rules, Selector
from lichsim.games.wow_tcg.engine.selection import (
    Scope,
    amount_of,
    applies,
    card_fits,
    count_candidates,
    covers,
    plain_scope,
    select,
)
from lichsim.games.wow_tcg.engine.state import State
from lichsim.games.wow_tcg.engine.triggers import use_bit


@jit_out_of_line
def _discounted(state: State, rules: Rules, seat: int, verb: int, item: int, cost: int, is_paid: bool) -> int:
    """Return a cost after the player's discounts of one verb. `is_paid` uses up those that count once."""
    for place in range(state.standing_count):
        standing = state.standings[place]
        if not covers(state, rules, standing, verb, seat):
            continue
        effect, scope = rules.effects[standing.effect], plain_scope(seat, standing.source, 0)
        if effect.of == NONE or (
            card_fits(state, rules, rules.selectors[effect.of], scope, item)
            if verb == Verb.DISCOUNT
            else has(select(state, rules, effect.of, scope), item)
        ):
            cost = max(cost - standing.amount, min(cost, effect.least))
            standing.pieces &= ~(bit(seat) * (is_paid and effect.once))
    return cost


@jit
def strike_cost(state: State, rules: Rules, seat: int, weapon: int, is_paid: bool) -> int:
    """Return the cost of striking with a weapon. `is_paid` uses up any discount that counts once."""
    cost = rules.cards[state.pieces[weapon].card].strike_cost + 0
    return (
        _discounted(state, rules, seat, Verb.DISCOUNT_STRIKE, weapon, cost, is_paid) if state.standing_count else cost
    )


@jit
def price(state: State, rules: Rules, seat: int, card: int, power: Power, x: int, is_paid: bool) -> int:
    """Return the resources that a power costs with this X. `is_paid` uses up any discount that counts once."""
    cost = power.pay + x * power.pay_x
    if power.when != When.PLAY:
        return cost
    cost += rules.cards[card].cost * (not power.free)
    return _discounted(state, rules, seat, Verb.DISCOUNT, card, cost, is_paid) if state.standing_count else cost


@jit
def picks_of(state: State, rules: Rules, effect: Effect, selector: Selector, scope: Scope) -> int:
    """Return how many things a row targets or chooses."""
    if selector.picks == Count.AMOUNT:
        return max(0, amount_of(state, rules, effect, scope))
    return scope.x if selector.picks == Count.X else selector.picks + 0


@jit_out_of_line
def able_to_pay(state: State, rules: Rules, effect: Effect, scope: Scope) -> int:
    """Return a mask of the pieces that can pay a cost. For example, an exhausted piece cannot be exhausted again."""
    pieces = select(state, rules, effect.on, scope) & state.in_play
    if effect.verb == Verb.EXHAUST:
        return pieces & ~state.marks[Mark.EXHAUSTED]
    if effect.verb == Verb.DESTROY:
        return pieces & ~state.marks[Mark.INDESTRUCTIBLE] & ~state.marks[Mark.HERO]
    for slot in members(pieces * (effect.verb == Verb.WOUND)):
        piece = state.pieces[slot]
        pieces &= ~(bit(slot) * (piece.damage + amount_of(state, rules, effect, scope) > piece.health))
    return pieces


@jit_out_of_line
def can_do_in_full(state: State, rules: Rules, effect: Effect, scope: Scope) -> bool:
    """Return whether a player has everything that a cost or an optional row would take."""
    if effect.on == NONE:
        return effect.verb != Verb.PAY or amount_of(state, rules, effect, scope) <= state.players[scope.seat].ready
    selector = rules.selectors[effect.on]
    if selector.zone == Zone.DECK or selector.pick == Pick.TARGET:
        return True
    if selector.zone == Zone.PLAY:
        count = count_of(able_to_pay(state, rules, effect, scope))
    else:
        count = count_candidates(state, rules, effect.on, scope)
    return selector.up_to or count >= picks_of(state, rules, effect, selector, scope)


@jit_out_of_line
def has_targets(state: State, rules: Rules, power: Power, scope: Scope) -> bool:
    """Return whether every row of a power has as many legal targets as it needs."""
    for row in range(power.first_effect, power.end):
        effect = rules.effects[row]
        if effect.target != NONE and not rules.selectors[effect.target].up_to:
            selector = rules.selectors[effect.target]
            needed = picks_of(state, rules, effect, selector, scope) + has(selector.filters, Filter.ANOTHER)
            if count_candidates(state, rules, effect.target, scope) < needed:
                return False
    return True


@jit_out_of_line
def can_pay(state: State, rules: Rules, card: int, power: Power, scope: Scope) -> bool:
    """Return whether a player can pay a power's resources and each of its other costs."""
    if price(state, rules, scope.seat, card, power, scope.x, False) > state.players[scope.seat].ready:
        return False
    row = power.first + 0
    while row < power.first_effect and can_do_in_full(state, rules, rules.effects[row], scope):
        row += 1
    return row == power.first_effect


@jit_out_of_line
def first_x(state: State, rules: Rules, seat: int, source: int, card: int, power: Power, least: int) -> int:
    """Return the lowest X, from `least` on, with which a power can be paid for and has targets, or NONE."""
    most = power.most_x + 0 if power.has_x else 0
    for x in range(least, most + 1):
        scope = plain_scope(seat, source, x)
        if price(state, rules, seat, card, power, x, False) > state.players[seat].ready:
            break
        is_payable = can_pay(state, rules, card, power, scope)
        if is_payable and has_targets(state, rules, power, scope):
            return x
        if power.is_x_a_burden and not is_payable:
            break
    return NONE


@jit
def can_use(state: State, rules: Rules, seat: int, source: int, card: int, number: int) -> bool:
    """Return whether a player can now play a card, use a power or complete a quest by the power `number`."""
    power = rules.powers[number]
    if price(state, rules, seat, card, power, 0, False) > state.players[seat].ready:
        return False
    if source != NONE:
        cannot_activate = state.marks[Mark.EXHAUSTED] | state.marks[Mark.NEW] & state.marks[Mark.ALLY]
        barred = cannot_activate * power.activate | state.marks[Mark.FLIPPED] * power.flip
        piece = state.pieces[source]
        if barred & bit(source) or (power.once and piece.used & use_bit(rules, piece.card, number)):
            return False
    return power.is_plain or (
        applies(state, rules, power, plain_scope(seat, source, 0))
        and first_x(state, rules, seat, source, card, power, 0) != NONE
    )
