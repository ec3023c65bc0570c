"""Moves cards between the piles out of play, and tracks what the other players know of them."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.primitives import clear_record, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.engine.rng import derive, next_key, seek_turn
from lichsim.games.wow_tcg.engine.codes import FACE_DOWN_KIND, SEEN, SPAN, Ask, Event, Mark, Zone
from lichsim.games.wow_tcg.engine.masks import bit
from lichsim.games.wow_tcg.engine.rules import Deck, Rules
from lichsim.games.wow_tcg.engine.state import Chance, Pile, Player, State, is_marked


@jit
def add(pile: Pile, kind: int, copies: int) -> None:
    """Add copies of a kind to a pile. A negative number takes copies out."""
    left = pile.copies[kind] + copies
    pile.copies[kind] = left
    pile.total += copies
    pile.kinds = pile.kinds & ~(1 << kind) | (left > 0) << kind


@jit
def random_kind(pile: Pile, deck: Deck, key: int) -> int:
    """Return the kind of a random card in a pile, which must not be empty.

    The key gives an endless sequence of places in the deck list, and the first whose card is in the pile is taken. So
    similar decks draw similar cards from the same key.
    """
    while True:
        for shift in range(0, 56, 8):
            place = key >> shift & deck.place_mask
            if deck.copy_at[place] < pile.copies[deck.kind_at[place]]:
                return deck.kind_at[place]
        key = derive(key, 0)


@jit_out_of_line
def put(player: Player, zone: int, kind: int, is_seen: bool) -> None:
    """Put a card into a zone. `is_seen` says whether the other players see which card it is."""
    add(player.piles[zone], kind, 1)
    if is_seen and zone < SEEN:
        add(player.piles[zone + SEEN], kind, 1)


@jit_out_of_line
def take(player: Player, zone: int, kind: int, is_seen: bool) -> None:
    """Take a card out of a zone. If the other players do not see it, they can no longer be sure of any card there."""
    add(player.piles[zone], kind, -1)
    if zone < SEEN:
        known = player.piles[zone + SEEN]
        doubtful = known.kinds & (1 << kind if is_seen else -1)
        while doubtful:
            add(known, lowest_bit(doubtful), -1)
            doubtful &= doubtful - 1


@jit_out_of_line
def _shuffle_in(player: Player, zone: int) -> None:
    """Move every card of a hidden zone into the shuffled part of the deck."""
    pile = player.piles[zone]
    while pile.kinds:
        kind = lowest_bit(pile.kinds)
        add(player.piles[Zone.DECK], kind, pile.copies[kind])
        add(pile, kind, -pile.copies[kind])
    clear_record(player.piles[zone + SEEN])


@jit_out_of_line
def shuffle_deck(player: Player) -> None:
    """Shuffle a deck, which forgets the cards that were known to be on its top or bottom."""
    _shuffle_in(player, Zone.BOTTOM)
    for place in range(player.top_count):
        add(player.piles[Zone.DECK], player.top[place], 1)
        player.top[place] = 0
    player.top_count = player.top_seen = 0


@jit
def return_hand(player: Player) -> None:
    """Shuffle a player's hand into their deck."""
    _shuffle_in(player, Zone.HAND)


@jit_out_of_line
def move_all(chance: Chance, player: Player, seat: int, source: int, target: int) -> int:
    """Move every card of one pile to another, in everyone's sight, and return their number."""
    moved = player.piles[source].total + 0
    while player.piles[source].kinds:
        kind = lowest_bit(player.piles[source].kinds)
        take(player, source, kind, True)
        put(player, target, kind, True)
        note(chance.log, Event.MOVE, seat * SPAN + kind, source, target)
    return moved


@jit
def deck_size(player: Player) -> int:
    """Return the number of cards in a deck, including the known ones on its top and bottom."""
    return player.top_count + player.piles[Zone.DECK].total + player.piles[Zone.BOTTOM].total


@jit
def put_on_top(player: Player, kind: int, is_seen: bool) -> None:
    """Put a card on top of a deck. Its owner always knows it, and `is_seen` says whether the others do."""
    player.top[player.top_count] = kind
    player.top_seen |= bit(player.top_count) * is_seen
    player.top_count += 1


@jit
def _random_from(state: State, rules: Rules, chance: Chance, seat: int, zone: int) -> int:
    """Return the kind of a random card in one of a player's piles, using that player's stream."""
    seek_turn(chance.decks[seat], state.turn - state.turns_before)
    return random_kind(state.players[seat].piles[zone], rules.decks[seat], next_key(chance.decks[seat]))


@jit_out_of_line
def move_top_card(state: State, rules: Rules, chance: Chance, seat: int, zone: int, is_seen: bool) -> int:
    """Move the top card of a deck to a zone, and return its kind, or NONE if the deck is empty."""
    player = state.players[seat]
    if player.top_count:
        player.top_count -= 1
        kind = player.top[player.top_count] + 0
        is_seen |= has(player.top_seen, player.top_count)
        player.top[player.top_count] = 0
        player.top_seen &= ~bit(player.top_count)
    elif deck_size(player):
        source = Zone.DECK if player.piles[Zone.DECK].total else Zone.BOTTOM
        kind = _random_from(state, rules, chance, seat, source)
        take(player, source, kind, is_seen)
    else:
        return NONE
    put(player, zone, kind, is_seen)
    return kind


@jit_out_of_line
def draw(state: State, rules: Rules, chance: Chance, seat: int, cards: int) -> int:
    """Draw cards, and return how many were drawn. A player whose deck runs out is marked in `state.decked`."""
    if is_marked(state, Mark.CANNOT_DRAW, seat):
        return 0
    if is_marked(state, Mark.PICKS_DRAWS, seat):
        player = state.players[seat]
        player.draws_to_pick = cards = max(0, min(cards, player.piles[Zone.STUDIED].total))
        state.waiting, state.waiting_for = (cards > 0) << seat, Ask.DRAW
        return cards
    for drawn in range(cards):
        kind = move_top_card(state, rules, chance, seat, Zone.HAND, False)
        if kind == NONE:
            state.decked |= 1 << seat
            return drawn
        note(chance.log, Event.DRAW, seat * SPAN + kind, 0, 0)
    return max(cards, 0)


@jit
def pay(player: Player, resources: int) -> None:
    """Exhaust some of a player's resources."""
    player.ready -= resources
    if resources:
        player.unspent_quest = NONE


@jit
def turn_face_down(player: Player, kind: int) -> None:
    """Turn a face-up quest into a face-down resource, which every player has seen."""
    add(player.piles[Zone.RESOURCES], kind, -1)
    put(player, Zone.FACE_DOWN, kind, True)
    if player.unspent_quest == kind and not player.piles[Zone.RESOURCES].copies[kind]:
        player.unspent_quest = NONE


@jit_out_of_line
def take_resource(state: State, rules: Rules, chance: Chance, seat: int, kind: int, is_hostile: bool) -> int:
    """Remove a resource and return its kind. FACE_DOWN_KIND takes a random face-down one.

    Resources are only counted as ready or exhausted. Their player gives up an exhausted one if possible, and an
    opponent takes a ready one.
    """
    player, zone = state.players[seat], Zone.FACE_DOWN if kind == FACE_DOWN_KIND else Zone.RESOURCES
    if kind == FACE_DOWN_KIND:
        kind = _random_from(state, rules, chance, seat, zone)
        player.ready -= is_hostile and player.ready > 0
    elif kind == player.unspent_quest and player.piles[zone].copies[kind] == 1:
        pay(player, 1)
    take(player, zone, kind, True)
    player.resources -= 1
    player.ready = min(player.ready, player.resources)
    return kind
