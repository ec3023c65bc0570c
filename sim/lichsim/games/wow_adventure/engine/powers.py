"""Finds the powers that are in force, adds up their standing bonuses, and sets them off."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.engine.codes import (
    ENEMY,
    FIRST_ABILITY,
    MAX_IN_FORCE,
    MOST,
    SPAN,
    Discovery,
    Event,
    Slot,
    Step,
    Verb,
    When,
    Who,
)
from lichsim.games.wow_adventure.engine.rules import Ability, Power, Range, Rules, Stats
from lichsim.games.wow_adventure.engine.state import Chance, State, foe_of, has_room, push_for


@jit
def sheet_of(state: State, rules: Rules, seat: int) -> Stats:
    """Return the character card that is in use, for the character's level and the side that is up."""
    return rules.characters[seat].sheets[2 * state.players[seat].level + state.players[seat].side]


@jit
def ability_of(rules: Rules, card: int) -> Ability:
    """Return the ability card with this number."""
    return rules.characters[(card - FIRST_ABILITY) // SPAN].abilities[card % SPAN]


@jit
def item_stats(rules: Rules, card: int) -> Stats:
    """Return the numbers and powers of the item on the back of a challenge card."""
    return rules.items[rules.cards[card].item].stats


@jit
def side_up(state: State, rules: Rules, card: int) -> int:
    """Return the row of `rules.sides` for the side of a challenge card that is up."""
    return (
        rules.cards[card].back + 0
        if has(state.decks[card // SPAN].flipped, card % SPAN)
        else rules.cards[card].front + 0
    )


@jit
def traits_of(state: State, rules: Rules, seat: int) -> int:
    """Return a mask of the traits of a character, or of the enemy that is being fought."""
    return rules.sides[state.enemy_side].traits if seat == ENEMY else rules.characters[seat].traits


@jit_out_of_line
def _put_in_force(state: State, rules: Rules, seat: int, powers: Range, source: int) -> None:
    """Put in force those of a card's powers that suit the character's level and traits."""
    player = state.players[seat]
    for number in range(powers.first, powers.end):
        power = rules.powers[number]
        is_theirs = power.only_for == NONE or has(rules.characters[seat].traits, power.only_for)
        is_held = power.when != When.NOW and power.when != When.VISIT and has(power.levels, player.level)
        if is_theirs and is_held and has_room(state, player.power_count, MAX_IN_FORCE):
            player.powers[player.power_count], player.sources[player.power_count] = number, source
            player.power_count += 1
            player.whens |= 1 << power.when


@jit
def _is_in_use(state: State, rules: Rules, seat: int, card: int) -> bool:
    """Return whether an item's powers, and those of cards attached to it, work for the character now."""
    player = state.players[seat]
    if card == player.worn[Slot.WEAPON]:
        return state.fighters[seat].replacement == 0 or rules.items[rules.cards[card].item].aids_abilities
    return card == player.worn[Slot.ARMOR] or (
        card // SPAN <= player.level
        and has(player.owned[card // SPAN] & rules.decks[card // SPAN].trinkets, card % SPAN)
    )


@jit_out_of_line
def refresh_powers(state: State, rules: Rules, seat: int) -> None:
    """Work out again which powers are in force for a character, and its full health."""
    player = state.players[seat]
    player.power_count = player.whens = 0
    _put_in_force(state, rules, seat, sheet_of(state, rules, seat).powers, NONE)
    for slot in range(2):
        if player.worn[slot] != NONE and _is_in_use(state, rules, seat, player.worn[slot]):
            _put_in_force(state, rules, seat, item_stats(rules, player.worn[slot]).powers, player.worn[slot])
    for level in range(player.level + 1):
        trinkets = player.owned[level] & rules.decks[level].trinkets
        while trinkets:
            card = level * SPAN + lowest_bit(trinkets)
            _put_in_force(state, rules, seat, item_stats(rules, card).powers, card)
            trinkets &= trinkets - 1
    for place in range(state.attachment_count):
        attached = state.attachments[place]
        if attached.seat == seat if attached.item == NONE else _is_in_use(state, rules, seat, attached.item):
            _put_in_force(state, rules, seat, ability_of(rules, attached.card).stats.powers, attached.card)
    if state.global_event != NONE:
        powers = rules.sides[side_up(state, rules, state.global_event)].stats.powers
        _put_in_force(state, rules, seat, powers, state.global_event)
    extra = standing_bonus(state, rules, seat, Who.SELF, Verb.HEALTH) - player.tokens[Discovery.DISEASE]
    player.health = max(1, min(MOST, sheet_of(state, rules, seat).health + extra))


@jit
def power_count(state: State, rules: Rules, seat: int, when: int) -> int:
    """Return how many of a fighter's powers must be looked through for one moment: all of them, or none."""
    if seat == ENEMY:
        return rules.sides[state.enemy_side].stats.powers.end - rules.sides[state.enemy_side].stats.powers.first
    return state.players[seat].power_count * has(state.players[seat].whens, when)


@jit
def power_at(state: State, rules: Rules, seat: int, place: int) -> tuple[int, int]:
    """Return the row of one of a fighter's powers, and the card that gives it."""
    if seat == ENEMY:
        return rules.sides[state.enemy_side].stats.powers.first + place, state.enemy_card + 0
    return state.players[seat].powers[place] + 0, state.players[seat].sources[place] + 0


@jit
def suits_the_foe(state: State, rules: Rules, seat: int, power: Power) -> bool:
    """Return whether a power has no `vs` limit, or the holder's foe has the trait that it names."""
    foe = foe_of(state, seat)
    return power.against == NONE or (foe != NONE and has(traits_of(state, rules, foe), power.against))


@jit_out_of_line
def standing_bonus(state: State, rules: Rules, seat: int, who: int, verb: int) -> int:
    """Return the sum of a fighter's `always` effects that have this verb and happen to `who`."""
    total = 0
    for place in range(power_count(state, rules, seat, When.ALWAYS)):
        power = rules.powers[power_at(state, rules, seat, place)[0]]
        if power.when == When.ALWAYS and suits_the_foe(state, rules, seat, power):
            for row in range(power.effects.first, power.effects.end):
                total += rules.effects[row].amount * (rules.effects[row].verb == verb and rules.effects[row].who == who)
    return total


@jit
def _use_key(seat: int, power: int, source: int) -> int:
    """Pack a seat, a power and its card into the one number that `state.spent` holds."""
    return (power * 1024 + source + 1) * 8 + seat


@jit
def is_spent(state: State, seat: int, power: int, source: int) -> bool:
    """Return whether a power of this card has had its one use for this seat in this turn."""
    place = 0
    while place < state.spent_count and state.spent[place] != _use_key(seat, power, source):
        place += 1
    return place < state.spent_count


@jit_out_of_line
def set_off(state: State, rules: Rules, chance: Chance, seat: int, power: int, source: int) -> None:
    """Queue a power's effects, and mark it as used for this turn.

    The credit for what an attached card does goes to the card's owner, and for an event or an enemy to nobody.
    """
    if has_room(state, state.spent_count, MAX_IN_FORCE):
        state.spent[state.spent_count] = _use_key(seat, power, source)
        state.spent_count += 1
    doer = (source - FIRST_ABILITY) // SPAN if source >= FIRST_ABILITY else seat
    is_event = NONE < source < FIRST_ABILITY and source == state.global_event
    note(chance.log, Event.POWER, seat, power, source)
    effects = rules.powers[power].effects
    push_for(state, Step.EFFECTS, seat, NONE if is_event or doer == ENEMY else doer, effects.first, effects.end, source)


@jit_out_of_line
def trigger_powers(state: State, rules: Rules, chance: Chance, seat: int, when: int) -> None:
    """Set off each of a fighter's unused powers that is due at this moment."""
    die = state.fighters[seat].die
    for place in range(power_count(state, rules, seat, when) - 1, -1, -1):
        number, source = power_at(state, rules, seat, place)
        power = rules.powers[number]
        is_due = power.when == when and (when != When.ROLL or power.low <= die <= power.high)
        if is_due and suits_the_foe(state, rules, seat, power) and not is_spent(state, seat, number, source):
            set_off(state, rules, chance, seat, number, source)


@jit_out_of_line
def trigger_side_powers(state: State, rules: Rules, chance: Chance, seat: int, side: int, when: int, card: int) -> None:
    """Set off what an event, or a place with no fight, does to a character at this moment."""
    powers = rules.sides[side].stats.powers
    for number in range(powers.end - 1, powers.first - 1, -1):
        power = rules.powers[number]
        is_theirs = power.only_for == NONE or has(rules.characters[seat].traits, power.only_for)
        if power.when == when and is_theirs and has(power.levels, state.players[seat].level):
            note(chance.log, Event.POWER, seat, number, card)
            push_for(state, Step.EFFECTS, seat, NONE, power.effects.first, power.effects.end, card)
