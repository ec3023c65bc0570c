"""Carries out the effects of abilities, powers and rewards."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.engine import cards
from lichsim.games.wow_adventure.engine.challenges import flip_event, log_event
from lichsim.games.wow_adventure.engine.characters import gain_level, heal, wound
from lichsim.games.wow_adventure.engine.codes import (
    ENEMY,
    FIRST_ABILITY,
    MAX_ATTACHMENTS,
    MOST,
    SPAN,
    Event,
    Phase,
    Slot,
    Step,
    Verb,
    Who,
)
from lichsim.games.wow_adventure.engine.combat import reroll
from lichsim.games.wow_adventure.engine.exploration import discover
from lichsim.games.wow_adventure.engine.quests import log_valor, win_trophy
from lichsim.games.wow_adventure.engine.rules import Effect, Rules
from lichsim.games.wow_adventure.engine.state import Chance, State, foe_of, has_room, push, push_for


@jit
def can_be_aimed_at(state: State, rules: Rules, seat: int, who: int, other: int) -> bool:
    """Return whether `seat` may choose `other` for a `target` or `nearby` effect."""
    is_near = rules.distance[state.players[seat].space, state.players[other].space] <= 1
    return other != seat and (who == Who.TARGET or is_near)


@jit_out_of_line
def next_effect(state: State, rules: Rules, seat: int, doer: int, row: int, end: int, source: int) -> None:
    """Queue the effect in `row` for whoever it happens to, with the effects up to `end` after it.

    An upgrade above the character's level is skipped. An offer that cannot be paid drops the remaining effects too.
    """
    if row >= end:
        return
    effect = rules.effects[row]
    if effect.verb == Verb.OFFER and cards.count_in_bag(state, rules, seat, effect.word) < effect.amount:
        return
    push_for(state, Step.EFFECTS, seat, doer, row + 1, end, source)
    if effect.level and state.players[seat].level < effect.level:
        return
    if effect.verb == Verb.OFFER:
        push_for(state, Step.OFFER, seat, seat, effect.amount, effect.word, NONE)
    elif effect.who == Who.TARGET or effect.who == Who.NEARBY:
        push_for(state, Step.TARGET, seat, doer, row, NONE, source)
    elif effect.who == Who.ALL or effect.who == Who.OTHERS:
        other = state.turn_seat + 0
        for _ in range(rules.players):
            other = state.players[other].right + 0
            if other != seat or effect.who == Who.ALL:
                push_for(state, Step.EFFECT, other, doer, row, NONE, source)
    elif effect.who == Who.SELF or foe_of(state, seat) != NONE:
        push_for(state, Step.EFFECT, seat if effect.who == Who.SELF else foe_of(state, seat), doer, row, NONE, source)


@jit
def _attach(state: State, chance: Chance, effect: Effect, seat: int, card: int) -> None:
    """Attach an ability that is being played to a character, or to an item that the character has equipped."""
    owner, item = state.players[(card - FIRST_ABILITY) // SPAN], NONE
    item = item if effect.word == NONE else state.players[seat].worn[effect.word] + 0
    is_hosted = effect.word == NONE or item != NONE
    if is_hosted and has(owner.resolving, card % SPAN) and has_room(state, state.attachment_count, MAX_ATTACHMENTS):
        attached = state.attachments[state.attachment_count]
        attached.card, attached.item, attached.seat = card, item, seat
        state.attachment_count += 1
        owner.resolving &= ~(1 << card % SPAN)
        state.stale |= 1 << seat
        note(chance.log, Event.ATTACH, seat, card, item)


@jit
def _counter(state: State, chance: Chance) -> None:
    """Negate the ability that was played last and has not yet taken effect."""
    for depth in range(state.depth - 1, -1, -1):
        frame = state.stack[depth]
        if frame.step == Step.RESOLVE:
            frame.step = Step.FINISH
            note(chance.log, Event.COUNTERED, frame.seat, frame.first, 0)
            return


@jit
def _change_number(state: State, rules: Rules, seat: int, verb: int, amount: int, source: int) -> None:
    """Change a fighter's attack, defense, damage, range, energy or movement for this turn."""
    is_weapon = seat != ENEMY and source != NONE and source == state.players[seat].worn[Slot.WEAPON]
    goes_with_weapon = is_weapon and not rules.items[rules.cards[source].item].aids_abilities
    bonus = state.fighters[seat].weapon_bonus if goes_with_weapon else state.fighters[seat].bonus
    bonus.attack = max(-MOST, min(MOST, bonus.attack + amount * (verb == Verb.ATTACK)))
    bonus.defense = max(-MOST, min(MOST, bonus.defense + amount * (verb == Verb.DEFENSE)))
    bonus.damage = max(-MOST, min(MOST, bonus.damage + amount * (verb == Verb.DAMAGE)))
    bonus.ranged |= verb == Verb.RANGED
    if verb == Verb.ENERGY and seat != ENEMY:
        state.players[seat].energy = max(0, min(MOST, state.players[seat].energy + amount))
    if verb == Verb.MOVE and seat == state.turn_seat:
        state.move_left = max(0, min(MOST, state.move_left + amount))


@jit
def _do_to_character(state: State, rules: Rules, chance: Chance, effect: Effect, seat: int, source: int) -> None:
    """Carry out an effect that cannot happen to an enemy."""
    verb, amount, player = effect.verb, effect.amount + 0, state.players[seat]
    if verb == Verb.HEAL:
        heal(state, chance, seat, amount)
    elif verb == Verb.DRAW:
        cards.draw_to_limit(state, chance, seat, amount)
    elif verb == Verb.DISCARD:
        cards.discard_at_random(state, rules, chance, seat, amount)
    elif verb == Verb.ITEM:
        cards.draw_item(state, rules, chance, seat, player.level if effect.word == NONE else effect.word)
    elif verb == Verb.LOSE or verb == Verb.SPILL:
        for _ in range(amount):
            cards.lose_at_random(state, rules, chance, seat, verb == Verb.SPILL)
    elif verb == Verb.VALOR:
        log_event(state, rules, source)
        log_valor(state, chance, seat, amount)
    elif verb == Verb.LEVEL:
        gain_level(state, rules, chance, seat, effect.word)
    elif verb == Verb.TROPHY:
        win_trophy(state, rules, chance, seat, effect.word)
    elif verb == Verb.DISCOVER:
        discover(state, chance, seat)
    elif verb == Verb.SHIFT:
        player.side = 1 - player.side
        state.stale |= 1 << seat
    elif verb == Verb.FLIP:
        flip_event(state, rules, chance, seat, source)
    elif verb == Verb.ATTACH:
        _attach(state, chance, effect, seat, source)
    else:
        push(state, Step.DRAW_QUEST if verb == Verb.QUEST else Step.TELEPORT, seat, NONE)


@jit
def _is_worth_telling(state: State, seat: int, verb: int) -> bool:
    """Return whether an effect belongs in the log. Movement for a character who is not moving, say, does not."""
    if verb == Verb.MOVE:
        return seat == state.turn_seat and state.phase == Phase.MOVEMENT
    if verb == Verb.REROLL:
        return state.fighters[seat].die > 0
    if verb == Verb.NEGATE:
        return state.defender != NONE
    return seat != ENEMY or verb <= Verb.RANGED


@jit_out_of_line
def do_effect(state: State, rules: Rules, chance: Chance, seat: int, doer: int, row: int, source: int) -> None:
    """Make the effect in `row` happen to `seat`. `source` is the card that has the effect, or NONE."""
    effect = rules.effects[row]
    verb = effect.verb
    if _is_worth_telling(state, seat, verb):
        note(chance.log, Event.EFFECT, seat, row, 0)
    if verb <= Verb.HEALTH:
        _change_number(state, rules, seat, verb, effect.amount, source)
    elif verb == Verb.REROLL:
        reroll(state, chance, seat)
    elif verb == Verb.NEGATE:
        state.is_negated = state.defender != NONE
    elif verb == Verb.WOUND:
        if seat != ENEMY or state.defender == ENEMY:
            wound(state, rules, chance, seat, effect.amount * (not state.is_negated), doer)
    elif verb == Verb.COUNTER:
        _counter(state, chance)
    elif verb == Verb.SPEND and source >= FIRST_ABILITY:
        cards.detach(state, source, NONE, NONE)
    elif verb == Verb.SPEND:
        if source != NONE and (state.defender != ENEMY or source != state.enemy_card):
            cards.discard_card(state, rules, source)
    elif seat != ENEMY:
        _do_to_character(state, rules, chance, effect, seat, source)
