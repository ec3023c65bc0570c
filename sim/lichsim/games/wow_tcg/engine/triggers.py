"""Finds the powers that an event triggers."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import MAX_LINKS, Mark, Until, Verb, When
from lichsim.games.wow_tcg.engine.masks import bit, members
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.selection import applies, card_fits, scope_from, select
from lichsim.games.wow_tcg.engine.state import State, has_room

GIFT_BIT = 6
"""All gifts share this bit of a piece's `used`, which comes after the bits of the piece's own powers."""


@jit
def use_bit(rules: Rules, card: int, power: int) -> int:
    """Return the bit of a piece's `used` that stands for a once-a-turn power."""
    printed = rules.cards[card]
    return 1 << (power - printed.first_power if printed.first_power <= power < printed.end_power else GIFT_BIT)


@jit_out_of_line
def _try_powers(
    state: State, rules: Rules, source: int, card: int, when: int, doer: int, victim: int, amount: int
) -> bool:
    """Queue each power of a piece's card or gift that an event triggers, and return whether there was one."""
    piece, has_triggered = state.pieces[source], False
    doers = bit(doer) | (bit(state.players[doer].weapon) if when == When.HIT and doer < rules.players else 0)
    slot = NONE if when == When.CAST else victim
    scope = scope_from(piece.seat, source, bit(doer if slot == NONE else slot), NONE, doer, slot, 0, amount)
    for number in range(rules.cards[card].first_power, rules.cards[card].end_power):
        power = rules.powers[number]
        if power.when != when or (power.doer != NONE and not select(state, rules, power.doer, scope) & doers):
            continue
        if power.victim != NONE and not (
            card_fits(state, rules, rules.selectors[power.victim], scope, victim)
            if when == When.CAST
            else select(state, rules, power.victim, scope) & bit(victim) != 0
        ):
            continue
        use = use_bit(rules, piece.card, number) if power.once else 0
        if piece.used & use or not applies(state, rules, power, scope):
            continue
        if has_room(state, state.trigger_count, MAX_LINKS):
            trigger = state.triggers[state.trigger_count]
            trigger.card, trigger.power, trigger.amount = card, number, amount
            trigger.seat, trigger.source, trigger.doer, trigger.victim = piece.seat, source, doer, slot
            state.trigger_count += 1
            piece.used |= use
            has_triggered = True
    return has_triggered


@jit_out_of_line
def _fire(state: State, rules: Rules, when: int, doer: int, victim: int, amount: int) -> None:
    """Try the powers of every piece and gift. Silence does not stop a gift's trigger, which belongs to its giver."""
    sources = state.watchers[when] & state.in_play & ~state.marks[Mark.SILENCED]
    for source in members(sources):
        _try_powers(state, rules, source, state.pieces[source].card, when, doer, victim, amount)
    for place in range(state.standing_count):
        standing = state.standings[place]
        effect = rules.effects[standing.effect]
        is_watching = effect.verb == Verb.GIVE and has(rules.cards[effect.card].whens, when)
        sources = standing.pieces & state.in_play if is_watching else 0
        for source in members(sources):
            if (
                _try_powers(state, rules, source, effect.card, when, doer, victim, amount)
                and effect.until == Until.USED
            ):
                standing.pieces &= ~bit(source)


@jit
def fire(state: State, rules: Rules, when: int, doer: int, victim: int, amount: int) -> None:
    """Queue the powers that an event triggers. For CAST, `victim` is the card that is played."""
    if state.watchers[when] or state.standing_count:
        _fire(state, rules, when, doer, victim, amount)
