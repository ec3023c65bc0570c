"""Adds links to the chain, and resolves them."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.primitives import clear_record, copy_record, has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine import piles, rows
from lichsim.games.wow_tcg.engine.codes import (
    MAX_LINKS,
    MAX_PLAYERS,
    MAX_TARGETS,
    SPAN,
    Ask,
    Event,
    Filter,
    Label,
    Mark,
    Phase,
    Verb,
    When,
    Zone,
)
from lichsim.games.wow_tcg.engine.costs import can_pay, has_targets, picks_of, price
from lichsim.games.wow_tcg.engine.effects import bury_views
from lichsim.games.wow_tcg.engine.masks import bit
from lichsim.games.wow_tcg.engine.pieces import end_form, enter_play, exhaust, leave_play
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.selection import candidates, group_of, scope_of
from lichsim.games.wow_tcg.engine.state import Chance, State, ask, has_room, seats_left
from lichsim.games.wow_tcg.engine.triggers import fire, use_bit


@jit
def give_priority(state: State) -> None:
    """Give priority to whoever added the top link or, if the chain is empty, to the turn player."""
    while state.chain_length and state.chain[state.chain_length - 1].power == NONE:
        state.chain_length -= 1
    state.priority = state.chain[state.chain_length - 1].seat if state.chain_length else state.turn_seat
    state.passes = 0


@jit_out_of_line
def _begin_link(state: State, rules: Rules, seat: int, source: int, card: int, power: int) -> None:
    """Start a new link in `state.link`, ready for its targets to be chosen."""
    link, work = state.link, state.work
    clear_record(link)
    link.seat, link.source, link.card, link.power, link.it = seat, source, card, power, bit(source)
    link.picked = link.doer = link.victim = link.host = NONE
    link.is_card = rules.powers[power].when == When.PLAY
    work.phase, work.row, work.picks_left, work.is_resolving = (
        Phase.TARGETING,
        rules.powers[power].first_effect,
        NONE,
        False,
    )


@jit
def announce(state: State, rules: Rules, chance: Chance, source: int, card: int, power: int) -> None:
    """Start to play a card, use a power or complete a quest, for the player to move."""
    _begin_link(state, rules, state.seat, source, card, power)
    note(chance.log, Event.LINK, card, power, state.seat)
    if state.link.is_card:
        piles.take(state.players[state.seat], Zone.HAND, card % SPAN, True)
    if rules.powers[power].has_x:
        ask(state, Ask.X, state.seat)


@jit_out_of_line
def announce_trigger(state: State, rules: Rules, chance: Chance) -> None:
    """Start to add one waiting trigger to the chain, or drop it if it has no legal target.

    The turn player's triggers are added first, and so resolve last.
    """
    seats, place = 0, 0
    for index in range(state.trigger_count):
        seats |= 1 << state.triggers[index].seat
    seat = rows.first_in_turn_order(state, seats)
    while state.triggers[place].seat != seat:
        place += 1
    trigger, link = state.triggers[place], state.link
    _begin_link(state, rules, seat, trigger.source, trigger.card, trigger.power)
    link.doer, link.victim, link.done = trigger.doer, trigger.victim, trigger.amount
    link.it = bit(trigger.doer if trigger.victim == NONE else trigger.victim)
    state.trigger_count -= 1
    for index in range(place, state.trigger_count):
        copy_record(state.triggers[index], state.triggers[index + 1])
    if has(seats_left(state), seat) and has_targets(state, rules, rules.powers[link.power], scope_of(link, seat)):
        note(chance.log, Event.LINK, link.card, link.power, seat)
    else:
        state.work.phase = Phase.IDLE


@jit_out_of_line
def open_targets(state: State, rules: Rules, group: int) -> int:
    """Return a mask of what the current row can still target, within one group of `groups_of`."""
    link, first = state.link, rules.powers[state.link.power].first_effect
    number = rules.effects[state.work.row].target
    selector, found = rules.selectors[number], candidates(state, rules, number, scope_of(link, link.seat), group)
    for index in range(link.target_count):
        row = first + link.target_rows[index]
        is_like = rules.selectors[rules.effects[row].target].zone == selector.zone
        is_barred = row == state.work.row or (is_like and has(selector.filters, Filter.ANOTHER))
        if is_barred and group_of(selector.zone, link.targets[index]) == group:
            found &= ~bit(link.targets[index] - group * SPAN)
    return found


@jit
def take_target(state: State, rules: Rules, chance: Chance, item: int) -> None:
    """Add a target to the link. NONE takes no more for this row, nor for the next rows that ask for `another`."""
    link, work, power = state.link, state.work, rules.powers[state.link.power]
    if item == NONE:
        work.picks_left = 0
        while work.row + 1 < power.end and rules.effects[work.row + 1].target != NONE:
            following = rules.selectors[rules.effects[work.row + 1].target]
            if not (following.up_to and has(following.filters, Filter.ANOTHER)):
                break
            work.row += 1
        return
    link.targets[link.target_count], link.target_rows[link.target_count] = item, work.row - power.first_effect
    link.target_count += 1
    work.picks_left -= 1
    zone = rules.selectors[rules.effects[work.row].target].zone
    card = state.pieces[item].card if zone == Zone.PLAY else state.chain[item].card if zone == Zone.CHAIN else item
    note(chance.log, Event.TARGET, card, zone, 0)


@jit
def _pay(state: State, rules: Rules, chance: Chance) -> None:
    """Pay the link's resources, exhaust, flip or spend its card, and start on the rows of its other costs."""
    link, power = state.link, rules.powers[state.link.power]
    player, kind = state.players[link.seat], link.card % SPAN
    piles.pay(player, price(state, rules, link.seat, link.card, power, link.x, True))
    state.work.row, state.work.phase, state.is_stale = power.first, Phase.NEW_ROW, True
    if power.activate:
        exhaust(state, rules, link.source)
    if power.flip:
        state.marks[Mark.FLIPPED] |= bit(link.source)
    if power.when == When.USE and link.source != NONE:
        piece = state.pieces[link.source]
        piece.used |= use_bit(rules, piece.card, link.power) if power.once else 0
        if power.goes_to != NONE:
            leave_play(state, rules, chance, bit(link.source) & ~state.marks[Mark.HERO], power.goes_to)
    elif power.when == When.USE and power.goes_to == NONE:
        piles.turn_face_down(player, kind)
    elif power.when == When.USE:
        piles.put(player, power.goes_to, piles.take_resource(state, rules, chance, link.seat, kind, False), True)
        note(chance.log, Event.MOVE, link.card, Zone.RESOURCES, power.goes_to)


@jit
def _add_to_chain(state: State, rules: Rules, chance: Chance) -> None:
    """Put the finished link on the chain. Playing an ability that is not feral also ends bear form."""
    link, card = state.link, rules.cards[state.link.card]
    state.work.phase = Phase.IDLE
    if has_room(state, state.chain_length, MAX_LINKS):
        copy_record(state.chain[state.chain_length], link)
        state.chain_length += 1
        give_priority(state)
        # Conceding is the price of its power, so nobody gets to respond first.
        state.passes += MAX_PLAYERS * has(rules.powers[link.power].verbs, Verb.CONCEDE)
    if link.is_card:
        fire(state, rules, When.CAST, link.seat, link.card, 0)
        if has(card.marks, Mark.ABILITY) and not has(card.labels, Label.FERAL):
            end_form(state, rules, chance, link.seat, Mark.BEAR_FORM)


@jit
def _choose_targets(state: State, rules: Rules, chance: Chance) -> None:
    """Ask for the link's next target. Once it has them all, go on to pay for it or, for a trigger, to add it."""
    link, work, power = state.link, state.work, rules.powers[state.link.power]
    while work.row < power.end:
        effect = rules.effects[work.row]
        if effect.target != NONE and work.picks_left == NONE:
            work.picks_left = picks_of(state, rules, effect, rules.selectors[effect.target], scope_of(link, link.seat))
        if work.picks_left > 0 and has_room(state, link.target_count, MAX_TARGETS):
            ask(state, Ask.TARGET, link.seat)
            return
        work.row, work.picks_left = work.row + 1, NONE
    if power.when > When.PLAY:
        _add_to_chain(state, rules, chance)
    else:
        work.end = power.first_effect
        _pay(state, rules, chance)


@jit
def _keeps_a_target(state: State, rules: Rules) -> bool:
    """Strike off the link's illegal targets, and return whether it still has one or never had any."""
    link, kept = state.link, 0
    for index in range(link.target_count):
        number = rules.effects[rules.powers[link.power].first_effect + link.target_rows[index]].target
        item = link.targets[index]
        group, scope = group_of(rules.selectors[number].zone, item), scope_of(link, link.seat)
        if item != NONE and has(candidates(state, rules, number, scope, group), item - group * SPAN):
            kept += 1
        else:
            link.targets[index] = NONE
    return kept > 0 or link.target_count == 0


@jit_out_of_line
def accept_link(state: State, rules: Rules, chance: Chance, is_accepted: bool) -> None:
    """Pay for a triggered power as it resolves, or skip all of its rows if it is declined."""
    if is_accepted:
        _pay(state, rules, chance)
    else:
        state.work.row = state.work.end


@jit_out_of_line
def resolve_top(state: State, rules: Rules, chance: Chance) -> None:
    """Take the top link off the chain and start to resolve it. It is interrupted if all of its targets are illegal."""
    link, work = state.link, state.work
    state.chain_length -= 1
    copy_record(link, state.chain[state.chain_length])
    power = rules.powers[link.power]
    if not _keeps_a_target(state, rules):
        note(chance.log, Event.INTERRUPT, link.card, 1, 0)
        if link.is_card:
            piles.put(state.players[link.card // SPAN], Zone.GRAVEYARD, link.card % SPAN, True)
        give_priority(state)
        return
    note(chance.log, Event.RESOLVE, link.card, state.chain_length, 0)
    work.phase, work.row, work.end, work.is_resolving = Phase.NEW_ROW, power.first_effect, power.end, True
    if power.when > When.PLAY:
        is_payable = can_pay(state, rules, link.card, power, scope_of(link, link.seat))
        if power.may and is_payable:
            ask(state, Ask.MAY_USE, link.seat)
        else:
            accept_link(state, rules, chance, is_payable)


@jit
def _finish_resolving(state: State, rules: Rules, chance: Chance) -> None:
    """Put a resolved card into play or into its pile, and give priority again."""
    link, card, goes_to = state.link, rules.cards[state.link.card], rules.powers[state.link.power].goes_to
    state.work.phase, state.is_stale = Phase.IDLE, True
    bury_views(state, rules, chance)
    if link.is_card and card.stays and goes_to == NONE and (link.host != NONE or not card.attaches):
        enter_play(state, rules, chance, link.card, link.seat, link.host)
    elif link.is_card:
        zone = Zone.GRAVEYARD + 0 if goes_to == NONE else goes_to + 0
        piles.put(state.players[link.card // SPAN], zone, link.card % SPAN, True)
    give_priority(state)


@jit_out_of_line
def work_on_link(state: State, rules: Rules, chance: Chance) -> None:
    """Take one small step in adding or resolving the current link."""
    work = state.work
    if work.phase == Phase.TARGETING:
        _choose_targets(state, rules, chance)
    elif work.phase == Phase.NEW_PLAYER:
        rows.next_player(state, rules)
    elif work.phase == Phase.DOING:
        rows.do_row(state, rules, chance)
    elif work.phase == Phase.CHOOSING:
        rows.offer_choice(state, rules)
    elif work.row < work.end:
        rows.begin_row(state, rules, chance)
    elif work.is_resolving:
        _finish_resolving(state, rules, chance)
    else:
        _add_to_chain(state, rules, chance)
