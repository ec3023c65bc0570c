"""Playing ability cards, using powers, and paying for both."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.primitives import clear_record, has
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.engine.cards import count_potions, potions_of, take_from_hand
from lichsim.games.wow_adventure.engine.codes import FIRST_ABILITY, SPAN, Event, Potion, Step, When
from lichsim.games.wow_adventure.engine.powers import ability_of, set_off
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import Chance, State, foe_of, push, push_for


@jit
def can_afford(state: State, rules: Rules, seat: int, cost: int, source: int) -> bool:
    """Return whether energy and energy potions cover a cost. An item cannot be drunk to pay for its own power."""
    short = cost - state.players[seat].energy
    if short <= 0:
        return True
    is_item = NONE < source < FIRST_ABILITY
    is_potion = is_item and has(potions_of(state, rules, seat, source // SPAN, Potion.ENERGY), source % SPAN)
    return short <= count_potions(state, rules, seat, Potion.ENERGY) - is_potion


@jit
def _pay(state: State, seat: int, cost: int, source: int) -> None:
    """Pay a cost in energy, and ask for a potion for each point that is lacking.

    Energy potions are offered only here, since drinking one any sooner could gain nothing.
    """
    player = state.players[seat]
    for _ in range(cost - player.energy):
        push_for(state, Step.DRINK, seat, NONE, Potion.ENERGY, source, NONE)
    player.energy = max(0, player.energy - cost)


@jit
def _might_respond(state: State, rules: Rules, seat: int) -> bool:
    """Return whether a player could have a response, by public facts alone, so that being asked tells nothing."""
    player = state.players[seat]
    responses = (player.hand | player.deck) & rules.characters[seat].playable[When.RESPONSE]
    return (player.hand != 0 and responses != 0) or has(player.whens, When.RESPONSE)


@jit_out_of_line
def play(state: State, rules: Rules, chance: Chance, seat: int, card: int) -> None:
    """Play an ability card: pay for it, let the rivals respond in turn order, and then resolve it."""
    player, ability, place = state.players[seat], ability_of(rules, card), state.depth + 0
    card = FIRST_ABILITY + seat * SPAN + take_from_hand(state, rules, seat, card % SPAN)
    player.resolving |= 1 << card % SPAN
    player.played |= ability.twins
    note(chance.log, Event.PLAY, seat, card, 0)
    push(state, Step.RESOLVE, seat, card)
    other = player.right + 0
    while other != seat:
        if _might_respond(state, rules, other):
            push(state, Step.RESPONSE, other, place)
        other = state.players[other].right + 0
    _pay(state, seat, ability.cost, NONE)


@jit
def use(state: State, rules: Rules, chance: Chance, seat: int, power: int, source: int) -> None:
    """Pay for an optional power, and set it off."""
    set_off(state, rules, chance, seat, power, source)
    _pay(state, seat, rules.powers[power].pay, source)


@jit
def resolve(state: State, rules: Rules, seat: int, card: int) -> None:
    """Make an ability that nobody has countered take effect."""
    ability = ability_of(rules, card)
    if ability.replaces_weapon and foe_of(state, seat) != NONE:
        state.fighters[seat].replacement = card
        clear_record(state.fighters[seat].weapon_bonus)
        state.stale |= 1 << seat
    push(state, Step.FINISH, seat, card)
    push_for(state, Step.EFFECTS, seat, seat, ability.effects.first, ability.effects.end, card)


@jit
def finish_ability(state: State, seat: int, card: int) -> None:
    """Discard an ability that has been played, unless it has been attached."""
    player = state.players[seat]
    player.discards |= player.resolving & 1 << card % SPAN
    player.resolving &= ~(1 << card % SPAN)
