"""Weighs a row, or a whole power. Gains are those of the side of the player to move."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import SPAN, Filter, Mark, Pick, Ref, Verb, When, Zone
from lichsim.games.wow_tcg.engine.costs import picks_of
from lichsim.games.wow_tcg.engine.masks import bit, count_of, first_of, members
from lichsim.games.wow_tcg.engine.rows import new_hosts
from lichsim.games.wow_tcg.engine.rules import Effect, Rules, Selector
from lichsim.games.wow_tcg.engine.selection import (
    Scope,
    amount_of,
    candidates,
    groups_of,
    holds,
    scope_from,
    select,
    with_it,
)
from lichsim.games.wow_tcg.engine.state import State, is_marked
from lichsim_policies.wow_tcg.appraisal import Appraisal, side_of
from lichsim_policies.wow_tcg.auctions import auction_gain
from lichsim_policies.wow_tcg.fights import NEVER
from lichsim_policies.wow_tcg.on_cards import card_gain, milling_gain, player_gain, unseen_card_gain
from lichsim_policies.wow_tcg.on_pieces import lasting_gain, piece_gain

_MOST_PICKS = 4


@jit
def _refers(rules: Rules, number: int, ref: int) -> bool:
    """Return whether the selector `number`, which may be NONE, names its piece with this word."""
    return number != NONE and rules.selectors[number].ref == ref


@jit
def _follows_on(rules: Rules, effect: Effect) -> bool:
    """Return whether a row acts on what an earlier row picked."""
    return _refers(rules, effect.on, Ref.IT) or _refers(rules, effect.player, Ref.IT)


@jit
def _as_seat(scope: Scope, seat: int, done: int) -> Scope:
    """Return a scope with another acting seat and another value of `done`."""
    return scope_from(seat, scope.source, scope.it, scope.picked, scope.doer, scope.victim, scope.x, done)


@jit_out_of_line
def item_gain(state: State, rules: Rules, appraisal: Appraisal, row: int, item: int) -> int:
    """Return the gain from doing a row to one card that is not in play."""
    effect = rules.effects[row]
    zone = rules.selectors[effect.on].zone
    owner = state.chain[item].seat + 0 if zone == Zone.CHAIN else item // SPAN
    return side_of(appraisal, owner) * card_gain(state, rules, appraisal.weights, effect.verb, zone, item)


@jit_out_of_line
def _cards_gain(state: State, rules: Rules, appraisal: Appraisal, row: int, scope: Scope) -> int:
    """Return the gain from a row that acts on cards out of play, if its player picks the best for their side."""
    effect = rules.effects[row]
    selector, side = rules.selectors[effect.on], side_of(appraisal, scope.seat)
    is_each, total, best = selector.pick == Pick.EACH, 0, NEVER
    picks = min(_MOST_PICKS, picks_of(state, rules, effect, selector, scope))
    if selector.zone == Zone.HAND or selector.zone == Zone.VIEW or selector.zone == Zone.DECK:
        if selector.zone == Zone.HAND:
            held = state.players[scope.seat].piles[Zone.HAND].total + 0
            picks = held if is_each else min(picks, held)
        # Cards that are looked at are those of the power's own player, whoever picks.
        side = side_of(appraisal, appraisal.seat) if selector.zone == Zone.VIEW else side
        return side * picks * unseen_card_gain(appraisal.weights, effect, selector)
    groups, count = groups_of(state, rules, selector, scope), 0
    while groups:
        group = lowest_bit(groups)
        groups &= groups - 1
        for member in members(candidates(state, rules, effect.on, scope, group)):
            gain = item_gain(state, rules, appraisal, row, group * SPAN + member)
            total, best, count = total + gain, max(best, side * gain), count + 1
    if is_each or not count:
        return total
    return side * (max(0, best) if selector.up_to else best) * min(picks, count)


@jit_out_of_line
def _actor_gain(state: State, rules: Rules, appraisal: Appraisal, row: int, scope: Scope) -> int:
    """Return the gain from a row that `scope.seat` does, and that names no pieces."""
    effect = rules.effects[row]
    if effect.on != NONE:
        return _cards_gain(state, rules, appraisal, row, scope)
    amount = max(0, amount_of(state, rules, effect, scope))
    if effect.verb == Verb.LOOK or effect.verb == Verb.REVEAL:
        following = rules.effects[row + 1]
        is_lost = (following.verb == Verb.DISCARD or following.verb == Verb.EXILE) and following.on != NONE
        is_milled = is_lost and rules.selectors[following.on].zone == Zone.VIEW
        return side_of(appraisal, scope.seat) * milling_gain(state, appraisal.weights, scope.seat, amount * is_milled)
    return side_of(appraisal, scope.seat) * player_gain(state, rules, appraisal.weights, effect, scope.seat, amount)


@jit_out_of_line
def _host_gain(state: State, rules: Rules, appraisal: Appraisal, card: int, scope: Scope, slot: int) -> int:
    """Return the gain from attaching a card to a piece."""
    total = 0
    for number in range(rules.cards[card].first_power, rules.cards[card].end_power):
        power = rules.powers[number]
        for row in range(power.first_effect, power.end if power.when != When.PLAY else 0):
            effect = rules.effects[row]
            if _refers(rules, effect.on, Ref.HOST):
                gain = lasting_gain(state, rules, appraisal, effect, slot, amount_of(state, rules, effect, scope))
                total += side_of(appraisal, slot) * gain
            elif effect.verb == Verb.BUFF and power.when == When.STATIC and power.tests[0] != NONE:
                # This buff counts only now and then, such as while the host defends.
                total += (
                    effect.atk
                    * appraisal.weights.atk
                    * count_of(select(state, rules, effect.on, scope) & appraisal.friends)
                    // (1 + (slot >= rules.players))
                )
    return total if total else appraisal.weights.ongoing // 2


@jit_out_of_line
def _moving_gain(state: State, rules: Rules, appraisal: Appraisal, scope: Scope, attachment: int, host: int) -> int:
    """Return the gain from moving an attachment to a new host. The attachment may be NONE."""
    if not is_marked(state, Mark.ATTACHED, attachment):
        return 0
    card, old = state.pieces[attachment].card + 0, state.pieces[attachment].host + 0
    before = _host_gain(state, rules, appraisal, card, scope, old)
    return _host_gain(state, rules, appraisal, card, scope, host) - before


@jit_out_of_line
def aim_gain(
    state: State, rules: Rules, appraisal: Appraisal, card: int, row: int, end: int, scope: Scope, slot: int
) -> int:
    """Return the gain from aiming a row at a piece, with the next rows before `end` that act on the same piece."""
    attachment = first_of(scope.it) if scope.it else NONE
    first, total, done, scope = row, 0, scope.done, with_it(scope, bit(slot))
    while row < end and (row == first or _follows_on(rules, rules.effects[row])):
        effect, row_scope = rules.effects[row], _as_seat(scope, scope.seat, done)
        if row == first or holds(state, rules, effect.tests, row_scope):
            done = amount_of(state, rules, effect, row_scope)
            if effect.on == NONE or rules.selectors[effect.on].zone != Zone.PLAY:
                total += _actor_gain(
                    state, rules, appraisal, row, _as_seat(row_scope, state.pieces[slot].seat, row_scope.done)
                )
            elif effect.verb == Verb.ATTACH:
                total += _host_gain(state, rules, appraisal, card, row_scope, slot)
            elif effect.verb == Verb.REATTACH:
                total += _moving_gain(state, rules, appraisal, row_scope, attachment, slot)
            elif effect.verb == Verb.PICK and rules.effects[row + 1].verb == Verb.REATTACH and row + 1 < end:
                best = 0
                for host in members(new_hosts(state, rules, slot)):
                    best = max(best, _moving_gain(state, rules, appraisal, row_scope, slot, host))
                total += best
            elif effect.verb == Verb.PICK:
                total += state.pieces[slot].atk + (slot == state.attacker)
            else:
                total += side_of(appraisal, slot) * piece_gain(state, rules, appraisal, effect, scope.seat, slot, done)
        row += 1
    return total


@jit
def _picked_gain(
    state: State,
    rules: Rules,
    appraisal: Appraisal,
    card: int,
    row: int,
    end: int,
    scope: Scope,
    pieces: int,
    picks: int,
) -> tuple[int, int]:
    """Return the gain if the acting player picks the best pieces for their own side, and a mask of those pieces."""
    effect = rules.effects[row]
    selector = rules.selectors[effect.target if effect.target != NONE else effect.on]
    side, total, taken = side_of(appraisal, scope.seat), 0, 0
    for _ in range(picks):
        best, pick = 0 if selector.up_to else NEVER, NONE
        for slot in members(pieces & ~taken):
            gain = side * aim_gain(state, rules, appraisal, card, row, end, scope, slot)
            best, pick = (gain, slot) if gain > best else (best, pick)
        if pick == NONE:
            break
        total, taken = total + side * best, taken | bit(pick)
    return total, taken


@jit
def _subject(rules: Rules, effect: Effect) -> int:
    """Return the selector of what a row targets or, if it has no target, of what it acts on."""
    return effect.target + 0 if effect.target != NONE else effect.on + 0


@jit
def _names_pieces(rules: Rules, number: int) -> bool:
    return number != NONE and rules.selectors[number].zone == Zone.PLAY


@jit_out_of_line
def row_gain(
    state: State, rules: Rules, appraisal: Appraisal, card: int, row: int, end: int, scope: Scope, barred: int
) -> tuple[int, int]:
    """Return the gain from a row as `scope.seat` would do it, and a mask of the pieces picked.

    `barred` holds the pieces that earlier rows picked, which `another` rules out.
    """
    effect = rules.effects[row]
    number = _subject(rules, effect)
    if effect.verb == Verb.AUCTION:
        return auction_gain(state, rules, appraisal, card), 0
    if not _names_pieces(rules, number):
        return _actor_gain(state, rules, appraisal, row, scope), 0
    selector: Selector = rules.selectors[number]
    pieces = select(state, rules, number, scope) & state.in_play & ~(barred * has(selector.filters, Filter.ANOTHER))
    if selector.pick != Pick.EACH:
        picks = min(_MOST_PICKS, count_of(pieces), picks_of(state, rules, effect, selector, scope))
        return _picked_gain(state, rules, appraisal, card, row, end, scope, pieces, picks)
    total = 0
    for slot in members(pieces):
        total += aim_gain(state, rules, appraisal, card, row, end, scope, slot)
    return total, 0


@jit_out_of_line
def rows_gain(state: State, rules: Rules, appraisal: Appraisal, card: int, first: int, end: int, scope: Scope) -> int:
    """Return the gain from the rows from `first` up to `end`, with each player making their best choices."""
    total, barred, is_aimed = 0, 0, False
    for row in range(first, end):
        effect = rules.effects[row]
        if (is_aimed and _follows_on(rules, effect)) or not holds(state, rules, effect.tests, scope):
            continue
        has_actors = effect.player != NONE and effect.player != effect.target
        actors, picked = select(state, rules, effect.player, scope) if has_actors else bit(scope.seat), 0
        for piece in members(actors):
            actor = state.pieces[piece].seat + 0
            gain, picked = row_gain(state, rules, appraisal, card, row, end, _as_seat(scope, actor, scope.done), barred)
            total += gain * (not effect.may or gain * side_of(appraisal, actor) > 0)
        barred, is_aimed = barred | picked, is_aimed or _names_pieces(rules, _subject(rules, effect))
        is_whole_hand = effect.verb == Verb.TO_DECK and rules.selectors[effect.on].zone == Zone.HAND
        held = state.players[scope.seat].piles[Zone.HAND].total + 0
        done = held if is_whole_hand else amount_of(state, rules, effect, scope)
        slot = first_of(picked) if picked else scope.picked
        scope = scope_from(
            scope.seat, scope.source, picked if picked else scope.it, slot, scope.doer, scope.victim, scope.x, done
        )
    return total
