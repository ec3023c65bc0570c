"""Resources and discovery tokens."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.decks import add_to_bag, draw_from_bag
from lichsim.engine.log import note
from lichsim.engine.primitives import clear_record, copy_record
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.engine.cards import discard_at_random, draw_abilities, draw_to_limit
from lichsim.games.wow_adventure.engine.characters import cure, heal
from lichsim.games.wow_adventure.engine.codes import DISCOVERIES, Discovery, Event, Resource, Step
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import Chance, State, at_this_turn, push

_DRAINED_CARDS = 2
"""A mana drain discards this many ability cards."""


@jit
def _refill(state: State) -> None:
    """Make the used discovery tokens the new pile, if the pile is empty."""
    if not state.pile.total:
        copy_record(state.pile, state.box)
        clear_record(state.box)


@jit_out_of_line
def draw_token(state: State, chance: Chance, seat: int, space: int) -> bool:
    """Put a new discovery token on a space, seen only by `seat`. Return whether there was one to draw."""
    _refill(state)
    if not state.pile.total:
        return False
    token = state.tokens[state.token_count]
    token.kind, token.space, token.seen_by = (
        draw_from_bag(state.pile, at_this_turn(state, chance.tokens)),
        space,
        1 << seat,
    )
    state.token_count += 1
    _refill(state)
    return True


@jit
def lift_token(state: State, place: int) -> int:
    """Take a token off the board, and return its kind. The last token of the list moves into its place."""
    kind = state.tokens[place].kind + 0
    state.token_count -= 1
    copy_record(state.tokens[place], state.tokens[state.token_count])
    clear_record(state.tokens[state.token_count])
    return kind


@jit
def discover(state: State, chance: Chance, seat: int) -> None:
    """Draw a discovery token, and ask the player where to hide it."""
    if draw_token(state, chance, seat, NONE):
        push(state, Step.HIDE, seat, state.token_count - 1)


@jit
def _ask_order(state: State, seat: int) -> None:
    """Ask which harmful token to resolve next, if any is waiting."""
    for kind in range(Discovery.AMBUSH, DISCOVERIES):
        if state.found[kind]:
            push(state, Step.DISCOVERY_ORDER, seat, NONE)
            return


@jit_out_of_line
def explore(state: State, chance: Chance, seat: int, has_flown: int) -> None:
    """Reveal the tokens on the character's space or, if there are none, ask which resource to use."""
    player, is_bare = state.players[seat], True
    for place in range(state.token_count - 1, -1, -1):
        if state.tokens[place].space == player.space:
            kind, is_bare = lift_token(state, place), False
            note(chance.log, Event.FIND, seat, kind, 0)
            player.tokens[kind] += kind < Discovery.AMBUSH
            state.found[kind] += kind >= Discovery.AMBUSH
    if is_bare:
        push(state, Step.RESOURCE, seat, has_flown)
    else:
        _ask_order(state, seat)


@jit_out_of_line
def resolve_discovery(state: State, rules: Rules, chance: Chance, seat: int, kind: int) -> None:
    """Make one harmful token that has been revealed take effect."""
    state.found[kind] -= 1
    _ask_order(state, seat)
    if kind == Discovery.DISEASE:
        state.players[seat].tokens[kind] += 1
        state.stale |= 1 << seat
        return
    add_to_bag(state.box, kind, 1)
    if kind == Discovery.AMBUSH:
        state.ambushes += 1
    elif kind == Discovery.MANA_DRAIN:
        discard_at_random(state, rules, chance, seat, _DRAINED_CARDS)
    else:
        push(state, Step.FALSE_MAP, state.players[seat].right, seat)


@jit
def spend_token(state: State, chance: Chance, seat: int, kind: int) -> None:
    """Move one of a character's tokens to the used ones."""
    state.players[seat].tokens[kind] -= 1
    add_to_bag(state.box, kind, 1)
    note(chance.log, Event.SPEND, seat, kind, 0)


@jit_out_of_line
def use_resource(state: State, rules: Rules, chance: Chance, seat: int, resource: int) -> None:
    """Do what one resource of the character's space gives."""
    note(chance.log, Event.RESOURCE, seat, resource, 0)
    if resource == Resource.SCROLL:
        draw_to_limit(state, chance, seat, 1)
    elif resource == Resource.BOOK:
        other = state.players[seat].right + 0
        while other != seat:
            draw_abilities(state, chance, other, 1)
            push(state, Step.DISCARD, other, NONE)
            other = state.players[other].right + 0
        draw_to_limit(state, chance, seat, 2)
    elif resource == Resource.POTION:
        heal(state, chance, seat, 1)
    elif resource == Resource.LARGE_POTION:
        heal(state, chance, seat, 2)
        cure(state, seat)
    elif resource == Resource.DISCOVERY:
        discover(state, chance, seat)
    else:
        is_flight, is_auction = resource == Resource.FLIGHT, resource == Resource.AUCTION
        push(state, Step.FLIGHT if is_flight else Step.AUCTION if is_auction else Step.DRAW_QUEST, seat, NONE)
