"""Carries out each verb on pieces, on a card out of play, or for a player."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.engine.rng import random_below, seek_turn
from lichsim.games.wow_tcg.engine import piles
from lichsim.games.wow_tcg.engine.codes import (
    ALL,
    FACE_DOWN_KIND,
    MAX_TURNS,
    MAX_X,
    SEEN,
    SPAN,
    Ask,
    Event,
    Harm,
    Mark,
    Pick,
    Verb,
    Zone,
)
from lichsim.games.wow_tcg.engine.damage import heal, mortals, send_damage, set_damage
from lichsim.games.wow_tcg.engine.masks import bit, count_of, first_of, members
from lichsim.games.wow_tcg.engine.pieces import destroy, enter_play, exhaust, leave_play
from lichsim.games.wow_tcg.engine.rules import Effect, Rules
from lichsim.games.wow_tcg.engine.selection import Scope, amount_of, scope_of, select, with_it
from lichsim.games.wow_tcg.engine.standing import add_lasting
from lichsim.games.wow_tcg.engine.state import Chance, State, is_marked, seats_left

_ACT_FOR_THEMSELVES = 1 << Mark.ALLY | 1 << Mark.TOTEM


@jit
def agent_of(state: State, rules: Rules, effect: Effect, scope: Scope) -> int:
    """Return the slot that deals or heals a row's damage: its `by`, else an ally or a totem itself, else the hero."""
    if effect.by != NONE:
        named = select(state, rules, effect.by, scope)
        return first_of(named) if named else NONE
    is_own = scope.source != NONE and rules.cards[state.pieces[scope.source].card].marks & _ACT_FOR_THEMSELVES != 0
    return scope.source if is_own else scope.seat


@jit
def _change_piece(state: State, rules: Rules, effect: Effect, scope: Scope, slot: int) -> int:
    """Do a row that does not last to one piece, and return how much it did. Damage is counted when it is dealt."""
    verb, piece, slot_mask = effect.verb, state.pieces[slot], bit(slot)
    amount, agent = amount_of(state, rules, effect, with_it(scope, slot_mask)), agent_of(state, rules, effect, scope)
    if verb == Verb.DAMAGE:
        is_spell = agent == scope.seat and has(rules.cards[state.link.card].marks, Mark.ABILITY)
        send_damage(state, agent, slot, 0 if agent == NONE else amount, effect.harm | is_spell << Harm.ABILITY)
        return 0
    if verb == Verb.HEAL:
        return heal(state, rules, agent, slot, amount)
    if verb == Verb.WOUND:
        amount = max(amount, -piece.damage) if mortals(state) & slot_mask else 0
        set_damage(state, slot, piece.damage + amount)
        return amount
    if verb == Verb.EXHAUST:
        return int(exhaust(state, rules, slot))
    if verb == Verb.READY:
        was_exhausted = is_marked(state, Mark.EXHAUSTED, slot)
        state.marks[Mark.EXHAUSTED] &= ~slot_mask
        return int(was_exhausted)
    if verb == Verb.STALL:
        state.marks[Mark.STALLED] |= slot_mask
    elif verb == Verb.PICK:
        state.link.picked = slot
    elif verb == Verb.ATTACH:
        state.link.host = slot
    elif verb == Verb.REATTACH:
        for attachment in members(scope.it & state.marks[Mark.ATTACHED]):
            state.pieces[attachment].host = slot
    elif verb == Verb.ADD_COUNTER:
        amount = max(-piece.counters, min(ALL - piece.counters, amount))
        piece.counters += amount
        return amount
    elif verb == Verb.LEAVE_COMBAT:
        was_fighting = has(state.marks[Mark.ATTACKING] | state.marks[Mark.DEFENDING], slot)
        state.marks[Mark.ATTACKING] &= ~slot_mask
        state.marks[Mark.DEFENDING] &= ~slot_mask
        return int(was_fighting)
    elif slot < rules.players:
        return 0  # The verb is HAND_OVER, and a hero never changes hands.
    else:
        piece.home = scope.seat
        state.altered |= slot_mask
    return 1


@jit_out_of_line
def do_to_pieces(state: State, rules: Rules, chance: Chance, row: int, pieces: int) -> None:
    """Do a row to those of `pieces` that are in play, and add what it did to `work.total`."""
    link, work, effect = state.link, state.work, rules.effects[row]
    scope, verb = scope_of(link, work.actor), effect.verb
    pieces &= state.in_play
    work.affected |= pieces
    state.is_stale = True
    if not pieces:
        return
    if verb == Verb.DESTROY:
        work.total += count_of(destroy(state, rules, chance, pieces))
        return
    if verb == Verb.EXILE or verb == Verb.TO_HAND:
        pieces &= ~state.marks[Mark.HERO]
        work.total += count_of(pieces)
        leave_play(state, rules, chance, pieces, Zone.EXILE if verb == Verb.EXILE else Zone.HAND)
        return
    if verb == Verb.CONTROL or verb == Verb.BUFF:
        pieces &= ~state.marks[Mark.HERO if verb == Verb.CONTROL else Mark.TOTEM]
    if effect.against_it and not link.it:
        return
    amount = 0
    if verb >= Verb.CONTROL:
        amount, against = amount_of(state, rules, effect, scope), first_of(link.it) if effect.against_it else NONE
        add_lasting(state, rules, row, pieces, amount, scope.seat, link.source, against)
    for slot in members(pieces):
        done = 1 if verb >= Verb.CONTROL else _change_piece(state, rules, effect, scope, slot)
        work.total = min(ALL, work.total + done)
        if done:
            note(chance.log, Event.DO, row, state.pieces[slot].card, amount if verb >= Verb.CONTROL else done)


@jit_out_of_line
def interrupt(state: State, chance: Chance, place: int, zone: int) -> None:
    """Cancel the link at a place on the chain. If it is a card, that card goes to `zone`."""
    link = state.chain[place]
    note(chance.log, Event.INTERRUPT, link.card, 0, 0)
    if link.is_card:
        piles.put(state.players[link.card // SPAN], zone, link.card % SPAN, True)
    link.power = NONE


@jit
def _spoil_target(state: State, rules: Rules, card: int) -> None:
    """Make an opposing link lose its target, when a copy of that card leaves the graveyard.

    Copies cannot be told apart, so an opponent is assumed to take the very one that is targeted.
    """
    for place in range(state.chain_length - 1, -1, -1):
        link = state.chain[place]
        is_opposing = link.power != NONE and not has(rules.friends[state.work.actor], link.seat)
        for index in range(link.target_count * is_opposing):
            effect = rules.effects[rules.powers[link.power].first_effect + link.target_rows[index]]
            if link.targets[index] == card and rules.selectors[effect.target].zone == Zone.GRAVEYARD:
                link.targets[index] = NONE
                return


@jit
def _destination(verb: int) -> int:
    """Return the zone to which a verb moves a card."""
    if verb == Verb.DESTROY or verb == Verb.DISCARD:
        return Zone.GRAVEYARD + 0
    if verb == Verb.TO_RESOURCES or verb == Verb.TURN_DOWN:
        return Zone.FACE_DOWN + 0
    if verb == Verb.TO_HAND or verb == Verb.EXILE:
        return Zone.HAND + 0 if verb == Verb.TO_HAND else Zone.EXILE + 0
    return Zone.PLAY + 0 if verb == Verb.TO_PLAY else Zone.TOP + 0 if verb == Verb.TO_TOP else Zone.DECK + 0


@jit_out_of_line
def do_to_card(state: State, rules: Rules, chance: Chance, row: int, item: int) -> None:
    """Do a row to one card that is not in play, and record whether the other players have seen it."""
    effect, work = rules.effects[row], state.work
    selector, seat, kind, zone = rules.selectors[effect.on], item // SPAN, item % SPAN, _destination(effect.verb)
    if selector.zone == Zone.CHAIN:  # Here the item is a place on the chain, and no card's number.
        state.is_stale = True
        work.total += 1
        interrupt(state, chance, item, Zone.GRAVEYARD)
        return
    player, card = state.players[seat], rules.cards[item]
    if (zone == Zone.PLAY and (card.attaches or not card.stays)) or (zone == Zone.FACE_DOWN and kind == FACE_DOWN_KIND):
        return
    state.is_stale = True
    work.total += 1
    # A card that is picked for its type is shown, to prove it.
    is_shown = selector.pick != Pick.EACH and (selector.types | selector.labels) != 0
    is_open = selector.zone > Zone.DECK or (selector.zone == Zone.VIEW and state.is_view_seen)
    is_seen = is_shown or is_open or zone == Zone.GRAVEYARD or zone == Zone.EXILE or zone == Zone.PLAY
    if effect.verb == Verb.TURN_DOWN:
        piles.turn_face_down(player, kind)
        note(chance.log, Event.MOVE, item, selector.zone, zone)
        return
    if selector.zone == Zone.RESOURCES:
        is_hostile = not has(rules.friends[work.actor], seat)
        kind = piles.take_resource(state, rules, chance, seat, kind, is_hostile)
    else:
        piles.take(player, selector.zone, kind, is_seen)
    if selector.zone == Zone.GRAVEYARD:
        _spoil_target(state, rules, item)
    note(chance.log, Event.MOVE, seat * SPAN + kind, selector.zone, zone)
    if zone == Zone.PLAY:
        work.affected |= enter_play(state, rules, chance, item, work.actor, NONE)
    elif zone == Zone.TOP:
        piles.put_on_top(player, kind, is_seen)
    else:
        piles.put(player, zone, kind, is_seen)
        player.resources += zone == Zone.FACE_DOWN
        if zone == Zone.DECK:
            piles.shuffle_deck(player)


@jit_out_of_line
def do_for_player(state: State, rules: Rules, chance: Chance, row: int) -> None:
    """Do a row that acts on nothing, such as drawing, for the player in `work.actor`."""
    link, work, effect = state.link, state.work, rules.effects[row]
    verb, seat = effect.verb, work.actor + 0
    amount, player = max(0, amount_of(state, rules, effect, scope_of(link, seat))), state.players[seat]
    state.is_stale = True
    if verb == Verb.DRAW:
        amount = piles.draw(state, rules, chance, seat, amount)
    elif verb == Verb.LOOK or verb == Verb.REVEAL:
        amount, state.is_view_seen = min(amount, piles.deck_size(player)), verb == Verb.REVEAL
        for _ in range(amount):
            kind = piles.move_top_card(state, rules, chance, seat, Zone.VIEW, verb == Verb.REVEAL)
            note(chance.log, Event.MOVE, seat * SPAN + kind, Zone.TOP, Zone.VIEW + SEEN * (verb == Verb.REVEAL))
    elif verb == Verb.TOKEN:
        for _ in range(amount):
            work.affected |= enter_play(state, rules, chance, effect.card, seat, NONE)
    elif verb == Verb.REPEAT:
        work.row = rules.powers[link.power].first_effect - 1
    elif verb == Verb.SET_HAND_ASIDE:
        amount = piles.move_all(chance, player, seat, Zone.HAND, Zone.ASIDE)
    elif verb == Verb.STUDY_DECK:
        if not is_marked(state, Mark.PICKS_DRAWS, seat):
            # Those cards were removed by a copy that has left play, and are gone for good.
            piles.move_all(chance, player, seat, Zone.STUDIED, Zone.EXILE)
        piles.shuffle_deck(player)
        amount = piles.move_all(chance, player, seat, Zone.DECK, Zone.STUDIED)
    elif verb == Verb.AUCTION:
        state.waiting, state.waiting_for = seats_left(state), Ask.BID
    elif verb == Verb.CONCEDE:
        state.conceded |= 1 << seat
        state.waiting, state.waiting_for = seats_left(state) * (state.games_over + 1 < rules.best_of), Ask.KEEP
    else:
        if verb == Verb.PAY:
            amount = amount if amount <= player.ready else 0
            piles.pay(player, amount)
        elif verb == Verb.ROLL:
            seek_turn(chance.dice, state.turn - state.turns_before)
            amount = link.x = 1 + random_below(chance.dice, max(1, min(amount, MAX_X)))
        else:
            amount, player.extra_turns = 1, min(MAX_TURNS, player.extra_turns + 1)
        note(chance.log, Event.DO, row, state.pieces[seat].card, amount)
    work.total = min(ALL, work.total + amount)


@jit_out_of_line
def bury_views(state: State, rules: Rules, chance: Chance) -> None:
    """Put the cards that are still being looked at on the bottom of their decks."""
    for seat in range(rules.players):
        player = state.players[seat]
        while player.piles[Zone.VIEW].kinds:
            kind = lowest_bit(player.piles[Zone.VIEW].kinds)
            piles.take(player, Zone.VIEW, kind, state.is_view_seen)
            piles.put(player, Zone.BOTTOM, kind, state.is_view_seen)
            note(chance.log, Event.MOVE, seat * SPAN + kind, Zone.VIEW, Zone.BOTTOM)
    state.is_view_seen = False
