"""Evaluates a card's phrases: which pieces or cards they match, how much they are, and whether they hold."""

from typing import NamedTuple

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE, Ints
from lichsim.games.wow_tcg.engine.codes import (
    FACE_DOWN_KIND,
    FIRST_EXTRA,
    MAX_TESTS,
    SPAN,
    Ask,
    Filter,
    Mark,
    Measure,
    Pick,
    Ref,
    Side,
    Turn,
    Verb,
    Zone,
)
from lichsim.games.wow_tcg.engine.masks import bit, count_of, first_of, members, widened
from lichsim.games.wow_tcg.engine.rules import Effect, Power, Rules, Selector
from lichsim.games.wow_tcg.engine.state import Link, Standing, State, seats_left


class Scope(NamedTuple):
    """The values of words such as `me`, `self`, `it` and `x`. `it` is a mask, and the other pieces are slots."""

    seat: int
    source: int
    it: int
    picked: int
    doer: int
    victim: int
    x: int
    done: int


@jit
def scope_from(seat: int, source: int, it: int, picked: int, doer: int, victim: int, x: int, done: int) -> Scope:
    """Return a scope. Making it in a compiled call gives each field one numba type, whatever the caller passes."""
    return Scope(seat, source, widened(it), picked, doer, victim, x, done)


@jit
def plain_scope(seat: int, source: int, x: int) -> Scope:
    """Return the scope of a power that is not on the chain, in which `it` is the source."""
    return scope_from(seat, source, bit(source), NONE, NONE, NONE, x, 0)


@jit
def scope_of(link: Link, seat: int) -> Scope:
    """Return the scope of a link, as one seat does its rows."""
    return scope_from(seat, link.source, link.it, link.picked, link.doer, link.victim, link.x, link.done)


@jit
def with_it(scope: Scope, it: int) -> Scope:
    """Return a scope in which `it` stands for other pieces."""
    return scope_from(scope.seat, scope.source, it, scope.picked, scope.doer, scope.victim, scope.x, scope.done)


@jit
def controllers(state: State, pieces: int) -> int:
    """Return a mask of the seats that control some pieces."""
    seats = 0
    for slot in members(pieces):
        seats |= 1 << state.pieces[slot].seat
    return seats


@jit
def pieces_of(state: State, seats: int) -> int:
    """Return a mask of the pieces that some seats control."""
    pieces = 0
    while seats:
        pieces |= state.players[lowest_bit(seats)].pieces
        seats &= seats - 1
    return pieces


@jit
def opponents(state: State, rules: Rules, seat: int) -> int:
    """Return a mask of a seat's opponents who are still in the game."""
    return seats_left(state) & ~rules.friends[seat]


@jit
def seats_on_side(state: State, rules: Rules, selector: Selector, scope: Scope) -> int:
    """Return a mask of the seats whose pieces or cards a selector can match."""
    if selector.side == Side.MY or selector.zone == Zone.HAND or selector.zone == Zone.DECK:
        return 1 << scope.seat
    if selector.side == Side.OPPOSING:
        return opponents(state, rules, scope.seat)
    if selector.side == Side.THEIR:
        return controllers(state, scope.it)
    return seats_left(state) & (rules.friends[scope.seat] if selector.side == Side.FRIENDLY else -1)


@jit_out_of_line
def card_fits(state: State, rules: Rules, selector: Selector, scope: Scope, number: int) -> bool:
    """Return whether the card `number` fits a selector, by what is printed on it."""
    is_of_type = not selector.types or selector.types & rules.cards[number].marks != 0
    return is_of_type and _fits_but_for_type(state, rules, selector, scope, number)


@jit
def _fits_but_for_type(state: State, rules: Rules, selector: Selector, scope: Scope, number: int) -> bool:
    """Return whether a card has the labels, name and cost that a selector asks for."""
    card = rules.cards[number]
    if selector.labels & ~card.labels:
        return False
    if has(selector.filters, Filter.NAMESAKE) and not (
        scope.it != 0 and card.name == rules.cards[state.pieces[first_of(scope.it)].card].name
    ):
        return False
    if has(selector.filters, Filter.COSTING_X) and card.cost != scope.x:
        return False
    return not has(selector.filters, Filter.AFFORDABLE) or card.cost <= state.players[scope.seat].resources


@jit
def _referred_to(state: State, ref: int, scope: Scope) -> int:
    """Return a mask of the pieces that a word such as `self` or `host` names."""
    if ref == Ref.SELF:
        return bit(scope.source)
    if ref == Ref.ME:
        return bit(scope.seat)
    if ref == Ref.HOST:
        return 0 if scope.source == NONE else bit(state.pieces[scope.source].host)
    if ref == Ref.OWNER:
        card = FIRST_EXTRA if scope.source == NONE else state.pieces[scope.source].card + 0
        return bit(card // SPAN if card < FIRST_EXTRA else scope.seat)
    if ref == Ref.IT:
        return scope.it
    return bit(scope.picked if ref == Ref.PICKED else scope.doer if ref == Ref.DOER else scope.victim)


@jit
def _with_any(state: State, marks: int) -> int:
    """Return a mask of the pieces that have at least one of some marks."""
    pieces = 0
    while marks:
        pieces |= state.marks[lowest_bit(marks)]
        marks &= marks - 1
    return pieces


@jit_out_of_line
def _filtered(state: State, rules: Rules, selector: Selector, scope: Scope, pieces: int) -> int:
    """Return those of `pieces` that pass a selector's labels and filters."""
    if has(selector.filters, Filter.OTHER):
        pieces &= ~bit(scope.source)
    if has(selector.filters, Filter.HIT_BY_ME):
        pieces &= state.players[scope.seat].hit
    friends = pieces_of(state, rules.friends[scope.seat]) & (state.marks[Mark.HERO] | state.marks[Mark.ALLY])
    for slot in members(pieces):
        piece = state.pieces[slot]
        if (
            not _fits_but_for_type(state, rules, selector, scope, piece.card)
            or (has(selector.filters, Filter.ON_IT) and not scope.it & bit(piece.host))
            or (has(selector.filters, Filter.NOT_ON_A_FRIEND) and friends & bit(piece.host) != 0)
        ):
            pieces &= ~bit(slot)
    return pieces


@jit_out_of_line
def select(state: State, rules: Rules, number: int, scope: Scope) -> int:
    """Return a mask of the pieces that fit a selector. A piece that it names outright may have left play."""
    selector = rules.selectors[number]
    pieces = state.in_play if selector.ref == Ref.ANY else _referred_to(state, selector.ref, scope)
    types = selector.types
    if selector.pick == Pick.TARGET and not selector.of_players:
        pieces &= ~state.marks[Mark.UNTARGETABLE] | pieces_of(state, rules.friends[scope.seat])
        types |= (types >> Mark.ALLY & 1) << Mark.TOTEM
    if types:
        pieces &= _with_any(state, types)
    if selector.side != Side.ANY:
        pieces &= pieces_of(state, seats_on_side(state, rules, selector, scope))
    needs = selector.needs
    while needs:
        pieces &= state.marks[lowest_bit(needs)]
        needs &= needs - 1
    pieces &= ~_with_any(state, selector.lacks)
    return _filtered(state, rules, selector, scope, pieces) if selector.labels or selector.filters else pieces


@jit
def groups_of(state: State, rules: Rules, selector: Selector, scope: Scope) -> int:
    """Return a mask of the groups in which a selector's candidates lie.

    Candidates are grouped so that each group fits one mask. There is one group for all pieces in play, one for each
    player's pile, and one for every SPAN links of the chain.
    """
    if selector.zone == Zone.CHAIN:
        return (1 << (state.chain_length + SPAN - 1) // SPAN) - 1
    return 1 if selector.zone == Zone.PLAY else seats_on_side(state, rules, selector, scope)


@jit
def group_of(zone: int, item: int) -> int:
    """Return the group of `groups_of` that holds a slot, a card or a place on the chain."""
    return 0 if zone == Zone.PLAY else item // SPAN


@jit_out_of_line
def candidates(state: State, rules: Rules, number: int, scope: Scope, group: int) -> int:
    """Return a mask of what fits a selector in one group.

    A member plus the group times SPAN is a slot, a card, or a place on the chain.
    """
    selector, found = rules.selectors[number], 0
    if selector.zone == Zone.PLAY:
        return select(state, rules, number, scope) & state.in_play
    if selector.zone == Zone.CHAIN:
        seats = seats_on_side(state, rules, selector, scope)
        for place in range(group * SPAN, min(state.chain_length, (group + 1) * SPAN)):
            link = state.chain[place]
            if link.is_card and link.power != NONE and has(seats, link.seat):
                found |= bit(place - group * SPAN) * card_fits(state, rules, selector, scope, link.card)
        return found
    player = state.players[group]
    kinds = player.piles[selector.zone].kinds
    if selector.zone == Zone.RESOURCES and player.piles[Zone.FACE_DOWN].total:
        kinds |= 1 << FACE_DOWN_KIND
    for kind in members(kinds):
        found |= bit(kind) * card_fits(state, rules, selector, scope, group * SPAN + kind)
    return found


@jit
def copies_of(state: State, zone: int, item: int) -> int:
    """Return how many copies of a candidate its zone holds."""
    if zone == Zone.PLAY or zone == Zone.CHAIN:
        return 1
    player = state.players[item // SPAN]
    if item % SPAN == FACE_DOWN_KIND:
        return player.piles[Zone.FACE_DOWN].total
    return player.piles[zone].copies[item % SPAN]


@jit_out_of_line
def count_candidates(state: State, rules: Rules, number: int, scope: Scope) -> int:
    """Return how many things fit a selector. For a target, all copies of one card count as one."""
    selector, count = rules.selectors[number], 0
    if selector.zone == Zone.PLAY:
        return count_of(select(state, rules, number, scope) & state.in_play)
    groups = groups_of(state, rules, selector, scope)
    while groups:
        group = lowest_bit(groups)
        groups &= groups - 1
        for member in members(candidates(state, rules, number, scope, group)):
            count += 1 if selector.pick == Pick.TARGET else copies_of(state, selector.zone, group * SPAN + member)
    return count


@jit
def reach(state: State, effect: Effect, pieces: int) -> int:
    """Return those of `pieces` that a lasting effect applies to now, given its `during`."""
    return pieces & (state.in_play if effect.during == NONE else state.marks[effect.during])


@jit
def covers(state: State, rules: Rules, standing: Standing, verb: int, slot: int) -> bool:
    """Return whether a standing has this verb and now applies to this piece."""
    effect = rules.effects[standing.effect]
    return effect.verb == verb and reach(state, effect, standing.pieces) & bit(slot) != 0


@jit_out_of_line
def standing_total(state: State, rules: Rules, verb: int, slot: int) -> int:
    """Return the sum of the amounts of the standings with this verb that apply to a piece."""
    total = 0
    for place in range(state.standing_count):
        total += state.standings[place].amount * covers(state, rules, state.standings[place], verb, slot)
    return total


@jit
def hand_limit(state: State, rules: Rules, seat: int) -> int:
    """Return a player's hand limit, including lasting effects."""
    return max(0, rules.hand_limit + standing_total(state, rules, Verb.ADD_HAND_LIMIT, seat))


@jit
def _measure_of(state: State, rules: Rules, measure: int, slot: int) -> int:
    """Return one measure of a piece, or of its controller."""
    piece = state.pieces[slot]
    player = state.players[piece.seat]
    if measure == Measure.ALLIES:
        return count_of(player.pieces & state.marks[Mark.ALLY])
    if measure == Measure.ATK:
        return max(0, piece.atk)
    if measure == Measure.HEALTH:
        return piece.health
    if measure == Measure.DAMAGE:
        return piece.damage
    if measure == Measure.COST:
        return rules.cards[piece.card].cost
    if measure == Measure.COUNTERS:
        return piece.counters
    if measure == Measure.HAND_LIMIT:
        return hand_limit(state, rules, piece.seat)
    if measure == Measure.RESOURCES:
        return player.resources
    return player.piles[Zone.HAND if measure == Measure.HAND else Zone.FACE_DOWN].total


@jit_out_of_line
def _measured(state: State, rules: Rules, number: int, scope: Scope) -> int:
    quantity = rules.quantities[number]
    if quantity.of == NONE:
        return scope.x if quantity.measure == Measure.X else scope.done
    if quantity.measure == Measure.NUMBER:
        return count_candidates(state, rules, quantity.of, scope)
    most = 0
    for slot in members(select(state, rules, quantity.of, scope)):
        most = max(most, _measure_of(state, rules, quantity.measure, slot))
    return most


@jit
def measured(state: State, rules: Rules, number: int, scope: Scope) -> int:
    """Return the value of the quantity `number`, or 0 for NONE. Among several pieces, the largest value counts."""
    return 0 if number == NONE else _measured(state, rules, number, scope)


@jit
def amount_of(state: State, rules: Rules, effect: Effect, scope: Scope) -> int:
    """Return a row's amount, with its `plus` and `minus` worked in."""
    return effect.amount + measured(state, rules, effect.plus, scope) - measured(state, rules, effect.minus, scope)


@jit_out_of_line
def _passes(state: State, rules: Rules, number: int, scope: Scope) -> bool:
    test = rules.tests[number]
    lead = measured(state, rules, test.left, scope) - measured(state, rules, test.right, scope) - test.number
    return has(test.passes, 1 + (lead > 0) - (lead < 0))


@jit
def holds(state: State, rules: Rules, tests: Ints, scope: Scope) -> bool:
    """Return whether all of some conditions hold."""
    place = 0
    while place < MAX_TESTS and tests[place] != NONE:
        if not _passes(state, rules, tests[place], scope):
            return False
        place += 1
    return True


@jit
def applies(state: State, rules: Rules, power: Power, scope: Scope) -> bool:
    """Return whether it is the right turn for a power, and its conditions hold."""
    if power.turn == Turn.MINE and state.turn_seat != scope.seat:
        return False
    if power.turn == Turn.OPPOSING and has(rules.friends[scope.seat], state.turn_seat):
        return False
    return holds(state, rules, power.tests, scope)


@jit
def zone_asked_about(state: State, rules: Rules) -> int:
    """Return the zone of the things that the player to move is asked to pick from."""
    effect = rules.effects[state.work.row]
    if state.asking == Ask.TARGET or state.asking == Ask.CHOICE:
        return rules.selectors[effect.target if state.asking == Ask.TARGET else effect.on].zone + 0
    if state.asking == Ask.DRAW:
        return Zone.STUDIED + 0
    return Zone.HAND + 0 if state.asking == Ask.DISCARD else Zone.PLAY + 0
