"""Does a link's rows one by one: its costs as it is added, and its effects as it resolves."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import SPAN, Ask, Mark, Phase, Pick, Ref, Verb, Zone
from lichsim.games.wow_tcg.engine.costs import able_to_pay, can_do_in_full, picks_of
from lichsim.games.wow_tcg.engine.effects import do_for_player, do_to_card, do_to_pieces
from lichsim.games.wow_tcg.engine.masks import bit, members
from lichsim.games.wow_tcg.engine.piles import shuffle_deck
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.selection import (
    candidates,
    controllers,
    copies_of,
    groups_of,
    holds,
    scope_of,
    select,
)
from lichsim.games.wow_tcg.engine.standing import refresh
from lichsim.games.wow_tcg.engine.state import Chance, State, ask, seats_left


@jit
def is_paying(state: State, rules: Rules) -> bool:
    """Return whether the current row is a cost."""
    return state.work.row < rules.powers[state.link.power].first_effect


@jit
def _is_target_of_row(state: State, rules: Rules, index: int) -> bool:
    link = state.link
    return (
        link.targets[index] != NONE
        and link.target_rows[index] == state.work.row - rules.powers[link.power].first_effect
    )


@jit
def _targeted_pieces(state: State, rules: Rules) -> int:
    """Return a mask of the pieces that the current row targets."""
    pieces = 0
    for index in range(state.link.target_count):
        if _is_target_of_row(state, rules, index):
            pieces |= bit(state.link.targets[index])
    return pieces


@jit
def first_in_turn_order(state: State, seats: int) -> int:
    """Return the first seat in a mask, counting from the turn player. The mask must not be empty."""
    seat = state.turn_seat + 0
    while not has(seats, seat):
        seat = state.players[seat].next_seat + 0
    return seat


@jit
def begin_row(state: State, rules: Rules, chance: Chance) -> None:
    """Find the players who are to do the current row, or skip the row if its conditions do not hold."""
    link, work = state.link, state.work
    effect, scope = rules.effects[work.row], scope_of(link, link.seat)
    refresh(state, rules, chance)
    if not holds(state, rules, effect.tests, scope):
        work.row += 1
        return
    work.phase, work.total, work.affected, work.players = Phase.NEW_PLAYER, 0, 0, 1 << link.seat
    if effect.player != NONE:
        is_targeted = effect.player == effect.target
        pieces = _targeted_pieces(state, rules) if is_targeted else select(state, rules, effect.player, scope)
        work.players = controllers(state, pieces) & seats_left(state)
    if effect.verb == Verb.DAMAGE:
        state.marks[Mark.JUST_HURT] = 0


@jit
def next_player(state: State, rules: Rules) -> None:
    """Hand the current row to the next player who is to do it, or finish the row if there is none."""
    link, work, effect = state.link, state.work, rules.effects[state.work.row]
    if work.players:
        work.actor = first_in_turn_order(state, work.players)
        work.players &= ~(1 << work.actor)
        if not effect.may:
            work.phase = Phase.DOING
        elif can_do_in_full(state, rules, effect, scope_of(link, work.actor)):
            ask(state, Ask.MAY_DO, work.actor)
        return
    if not is_paying(state, rules):
        link.done = work.total
        is_described = effect.on != NONE and rules.selectors[effect.on].ref == Ref.ANY
        is_of_pieces = is_described and rules.selectors[effect.on].zone == Zone.PLAY
        if is_of_pieces or effect.verb == Verb.TO_PLAY or effect.verb == Verb.TOKEN:
            link.it = work.affected
    work.row += 1
    work.phase = Phase.NEW_ROW


@jit
def do_row(state: State, rules: Rules, chance: Chance) -> None:
    """Do the current row for one player, or start asking for their choices."""
    link, work, row = state.link, state.work, state.work.row + 0
    effect, scope = rules.effects[row], scope_of(link, work.actor)
    work.phase = Phase.NEW_PLAYER
    if effect.on == NONE:
        do_for_player(state, rules, chance, row)
        return
    selector = rules.selectors[effect.on]
    if selector.zone == Zone.DECK:
        shuffle_deck(state.players[work.actor])
    if selector.pick == Pick.CHOSEN:
        work.phase, work.picked, work.picks_left = Phase.CHOOSING, 0, picks_of(state, rules, effect, selector, scope)
    elif selector.zone == Zone.PLAY:
        is_targeted = selector.pick == Pick.TARGET
        pieces = _targeted_pieces(state, rules) if is_targeted else select(state, rules, effect.on, scope)
        do_to_pieces(state, rules, chance, row, pieces)
    elif selector.pick == Pick.TARGET:
        for index in range(link.target_count):
            if _is_target_of_row(state, rules, index) and copies_of(state, selector.zone, link.targets[index]):
                do_to_card(state, rules, chance, row, link.targets[index])
    else:
        groups = groups_of(state, rules, selector, scope)
        while groups:
            group = lowest_bit(groups)
            groups &= groups - 1
            for member in members(candidates(state, rules, effect.on, scope, group)):
                item = group * SPAN + member
                for _ in range(copies_of(state, selector.zone, item)):
                    do_to_card(state, rules, chance, row, item)


@jit_out_of_line
def new_hosts(state: State, rules: Rules, slot: int) -> int:
    """Return a mask of where an ability can be moved: from a hero or an ally, to another of a type that it goes on."""
    host, heroes, allies = state.pieces[slot].host, state.marks[Mark.HERO], state.marks[Mark.ALLY]
    card, types = rules.cards[state.pieces[slot].card], 0
    for power in range(card.first_power, card.end_power):
        for row in range(rules.powers[power].first_effect, rules.powers[power].end):
            if rules.effects[row].verb == Verb.ATTACH:
                own = rules.selectors[rules.effects[row].on].types
                types |= own if own else -1
    hosts = heroes * has(types, Mark.HERO) | allies * has(types, Mark.ALLY)
    return hosts & ~bit(host) if (heroes | allies) & bit(host) else 0


@jit_out_of_line
def choices(state: State, rules: Rules, group: int) -> int:
    """Return a mask of what the current row can still choose, within one group of `groups_of`."""
    effect, scope = rules.effects[state.work.row], scope_of(state.link, state.work.actor)
    if rules.selectors[effect.on].zone == Zone.PLAY and is_paying(state, rules):
        return able_to_pay(state, rules, effect, scope) & ~state.work.picked
    barred = state.work.picked
    for attachment in members(scope.it & state.in_play if effect.verb == Verb.REATTACH else 0):
        barred |= state.in_play & ~new_hosts(state, rules, attachment)
    return candidates(state, rules, effect.on, scope, group) & ~barred


@jit
def offer_choice(state: State, rules: Rules) -> None:
    """Ask for the current row's next choice, or move on if there is none left to make."""
    work = state.work
    selector = rules.selectors[rules.effects[work.row].on]
    groups = groups_of(state, rules, selector, scope_of(state.link, work.actor)) if work.picks_left > 0 else 0
    while groups and not choices(state, rules, lowest_bit(groups)):
        groups &= groups - 1
    if groups:
        ask(state, Ask.CHOICE, work.actor)
    else:
        work.phase = Phase.NEW_PLAYER


@jit
def choose(state: State, rules: Rules, chance: Chance, item: int) -> None:
    """Do the current row to a chosen piece or card. NONE chooses no more."""
    work = state.work
    work.picks_left = 0 if item == NONE else work.picks_left - 1
    if item == NONE:
        return
    if rules.selectors[rules.effects[work.row].on].zone == Zone.PLAY:
        work.picked |= bit(item)
        state.link.picked = item
        do_to_pieces(state, rules, chance, work.row, bit(item))
    else:
        do_to_card(state, rules, chance, work.row, item)
