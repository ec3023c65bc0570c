"""Keeps the effects that last, and applies them to the pieces."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.primitives import copy_record, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import ALL, GRANTABLE, KEYWORDS, MAX_STANDINGS, Event, Mark, Until, Verb, When
from lichsim.games.wow_tcg.engine.masks import bit, members
from lichsim.games.wow_tcg.engine.rules import Effect, Rules
from lichsim.games.wow_tcg.engine.selection import amount_of, applies, holds, plain_scope, reach, select
from lichsim.games.wow_tcg.engine.state import Chance, State, has_room, is_marked

LAYERS = 3
"""Control and silence come first, then keywords, then numbers, so that each can depend on the ones before."""


@jit
def _append(state: State, effect: int, pieces: int, amount: int, seat: int, source: int, against: int) -> None:
    if has_room(state, state.standing_count, MAX_STANDINGS):
        standing = state.standings[state.standing_count]
        standing.effect, standing.pieces, standing.amount = effect, pieces, amount
        standing.seat, standing.source, standing.against = seat, source, against
        state.standing_count += 1


@jit_out_of_line
def add_lasting(
    state: State, rules: Rules, effect: int, pieces: int, amount: int, seat: int, source: int, against: int
) -> None:
    """Add a lasting effect. A repeated buff, grant or shield is merged with its twin, to save room."""
    state.is_stale, verb = True, rules.effects[effect].verb
    for place in range(state.lasting_count):
        twin = state.standings[place]
        is_twin = twin.effect == effect and twin.pieces == pieces and twin.against == against and twin.source == source
        if is_twin and (verb == Verb.BUFF or verb == Verb.GRANT or verb == Verb.SHIELD):
            twin.amount = min(ALL, twin.amount + amount)
            return
    state.standing_count = state.lasting_count
    _append(state, effect, pieces, amount, seat, source, against)
    state.lasting_count = state.standing_count


@jit_out_of_line
def end_lasting(state: State, rules: Rules, untils: int) -> None:
    """End the lasting effects whose `until` is in the mask `untils`, and drop those with no pieces left."""
    kept = 0
    for place in range(state.lasting_count):
        standing = state.standings[place]
        if standing.pieces and not has(untils, rules.effects[standing.effect].until):
            copy_record(state.standings[kept], standing)
            kept += 1
    state.lasting_count = state.standing_count = kept
    state.is_stale = True


@jit_out_of_line
def _impose(state: State, effect: Effect, pieces: int, times: int, seat: int) -> None:
    """Apply a change of control, a grant or a buff to some pieces."""
    pieces = reach(state, effect, pieces)
    if effect.verb == Verb.GRANT:
        marks, state.has_grants = effect.marks, True
        while marks:
            state.marks[lowest_bit(marks)] |= pieces
            marks &= marks - 1
        return
    pieces &= ~state.marks[Mark.HERO if effect.verb == Verb.CONTROL else Mark.TOTEM]
    state.altered |= pieces
    for slot in members(pieces):
        piece = state.pieces[slot]
        piece.atk = max(-ALL, min(ALL, piece.atk + effect.atk * times))
        piece.health = max(-ALL, min(ALL, piece.health + effect.health * times))
        piece.defense = max(-ALL, min(ALL, piece.defense + effect.defense * times))
        if effect.verb == Verb.CONTROL:
            piece.claim = seat


@jit
def _impose_statics(state: State, rules: Rules, layer: int, source: int) -> None:
    """Apply one layer of a piece's static powers."""
    card, scope = rules.cards[state.pieces[source].card], plain_scope(state.pieces[source].seat, source, 0)
    for number in range(card.first_power, card.end_power):
        power = rules.powers[number]
        if not has(power.layers, layer) or not applies(state, rules, power, scope):
            continue
        for row in range(power.first_effect, power.end):
            effect = rules.effects[row]
            if effect.layer == layer and holds(state, rules, effect.tests, scope):
                pieces, amount = select(state, rules, effect.on, scope), amount_of(state, rules, effect, scope)
                if effect.verb <= Verb.BUFF:
                    _impose(state, effect, pieces, amount, scope.seat)
                else:
                    _append(state, row, pieces, amount, scope.seat, source, NONE)


@jit_out_of_line
def _settle_control(state: State, chance: Chance, pieces: int) -> None:
    """Hand each piece to the seat that now claims it, which takes it out of combat."""
    for slot in members(pieces):
        piece = state.pieces[slot]
        if piece.claim != piece.seat:
            state.players[piece.seat].pieces &= ~bit(slot)
            state.players[piece.claim].pieces |= bit(slot)
            piece.seat = piece.claim
            state.unchecked |= bit(slot)
            state.marks[Mark.NEW] |= bit(slot)
            state.marks[Mark.ATTACKING] &= ~bit(slot)
            state.marks[Mark.DEFENDING] &= ~bit(slot)
            note(chance.log, Event.CONTROL, piece.card, piece.seat, 0)


@jit
def _reset(state: State, rules: Rules, pieces: int) -> None:
    """Restore the printed numbers of some pieces, and the printed keywords of all pieces."""
    for slot in members(pieces):
        piece = state.pieces[slot]
        card = rules.cards[piece.card]
        piece.atk, piece.health, piece.defense, piece.claim = card.atk, card.health, card.defense, piece.home
    for mark in range(GRANTABLE * state.has_grants):
        state.marks[mark] = state.printed[mark]
    state.has_grants = False


@jit_out_of_line
def _refresh(state: State, rules: Rules, chance: Chance) -> None:
    """Start again from what is printed, and apply every static power and lasting effect, layer by layer."""
    before, state.altered = state.altered & state.in_play, 0
    state.is_stale, state.standing_count = False, state.lasting_count
    _reset(state, rules, before)
    layers = 0
    for place in range(state.lasting_count):
        standing = state.standings[place]
        effect = rules.effects[standing.effect]
        layers |= 1 << effect.layer
        if effect.until == Until.READIED and not is_marked(state, Mark.EXHAUSTED, standing.source):
            standing.pieces = 0
    for source in members(state.watchers[When.STATIC]):
        layers |= rules.cards[state.pieces[source].card].layers
    for layer in range(LAYERS):
        if has(layers, layer):
            for source in members(state.watchers[When.STATIC] & ~state.marks[Mark.SILENCED]):
                _impose_statics(state, rules, layer, source)
            for place in range(state.lasting_count):
                standing = state.standings[place]
                effect = rules.effects[standing.effect]
                if effect.layer == layer and effect.verb <= Verb.BUFF:
                    _impose(state, effect, standing.pieces, standing.amount, standing.seat)
        if layer == 0 and before | state.altered:
            _settle_control(state, chance, before | state.altered)
    if state.has_grants:
        state.marks[Mark.PROTECTOR] |= state.marks[Mark.BEAR_FORM]
        for mark in range(KEYWORDS if state.marks[Mark.SILENCED] else 0):
            state.marks[mark] &= ~state.marks[Mark.SILENCED]


@jit
def refresh(state: State, rules: Rules, chance: Chance) -> None:
    """Bring the pieces' numbers, keywords and controllers up to date, if anything has changed."""
    if state.is_stale:
        _refresh(state, rules, chance)
