"""Moves challenge cards, items and ability cards between decks, hands, bags and discard piles."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.primitives import copy_record, count_bits, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.engine.rng import random_below, random_member
from lichsim.games.wow_adventure.engine.codes import FIRST_ABILITY, LEVELS, MAX_PLAYERS, SPAN, Event, Step, Trait
from lichsim.games.wow_adventure.engine.powers import side_up
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import Chance, Player, State, at_this_turn, push

EVERYONE = (1 << MAX_PLAYERS) - 1
"""This mask holds every seat."""


@jit
def deck_size(state: State, level: int) -> int:
    """Return the number of cards in a level's challenge deck, including the discards that went back into it."""
    return count_bits(state.decks[level].shuffled) + state.decks[level].queued


@jit_out_of_line
def draw_card(state: State, chance: Chance, level: int) -> int:
    """Draw the next challenge card of a level, and return its number. The deck must not be empty."""
    deck = state.decks[level]
    if deck.shuffled:
        place = random_member(at_this_turn(state, chance.challenges[level]), deck.shuffled)
        deck.shuffled &= ~(1 << place)
    else:
        place = deck.queue[deck.head] + 0
        deck.head, deck.queued = (deck.head + 1) % SPAN, deck.queued - 1
    deck.loose |= 1 << place
    return level * SPAN + place


@jit
def is_fierce(state: State, rules: Rules, card: int) -> bool:
    """Return whether the side of a card that is up has the trait `fierce`."""
    return has(rules.sides[side_up(state, rules, card)].traits, Trait.FIERCE)


@jit_out_of_line
def pick_up(state: State, rules: Rules, card: int) -> bool:
    """Take a card from wherever it is in play, so that it lies loose. Return whether it was in play."""
    deck, bit = state.decks[card // SPAN], 1 << card % SPAN
    is_found, space = deck.loose & bit != 0, rules.sides[rules.cards[card].front].space
    for seat in range(rules.players):
        player = state.players[seat]
        if player.owned[card // SPAN] & bit:
            player.owned[card // SPAN] &= ~bit
            for slot in range(2):
                player.worn[slot] = NONE if player.worn[slot] == card else player.worn[slot]
            state.stale |= 1 << seat
            is_found = True
    if state.global_event == card:
        state.global_event, state.stale, is_found = NONE, EVERYONE, True
    if space != NONE and state.event_at[space] == card:
        state.event_at[space], is_found = NONE, True
    for place in range(state.marker_count):
        if state.markers[place].card == card:
            state.fierce_at[state.markers[place].space] -= is_fierce(state, rules, card)
            state.marker_count -= 1
            copy_record(state.markers[place], state.markers[state.marker_count])
            is_found = True
            break
    deck.loose |= bit * is_found
    return is_found


@jit_out_of_line
def detach(state: State, card: int, item: int, seat: int) -> None:
    """Discard one attached card, or all that are attached to an item, or all that are attached to a character.

    Exactly one of `card`, `item` and `seat` is given, and the other two are NONE.
    """
    kept = 0
    for place in range(state.attachment_count):
        attached = state.attachments[place]
        if attached.card == card or (
            attached.item == item if item != NONE else attached.item == NONE and attached.seat == seat
        ):
            state.players[(attached.card - FIRST_ABILITY) // SPAN].discards |= 1 << attached.card % SPAN
            state.stale = EVERYONE
        else:
            copy_record(state.attachments[kept], attached)
            kept += 1
    state.attachment_count = kept


@jit_out_of_line
def discard_card(state: State, rules: Rules, card: int) -> None:
    """Put a challenge card that is in play at the bottom of its deck, and discard what was attached to it."""
    if pick_up(state, rules, card):
        deck = state.decks[card // SPAN]
        deck.loose &= ~(1 << card % SPAN)
        deck.flipped &= ~(1 << card % SPAN)
        deck.queue[(deck.head + deck.queued) % SPAN] = card % SPAN
        deck.queued += 1
        detach(state, NONE, card, NONE)


@jit_out_of_line
def gain_item(state: State, rules: Rules, chance: Chance, seat: int, card: int) -> None:
    """Put a card in a character's bag, taking it from wherever it is."""
    owner = NONE
    for other in range(rules.players):
        owner = other if has(state.players[other].owned[card // SPAN], card % SPAN) else owner
    pick_up(state, rules, card)
    state.decks[card // SPAN].loose &= ~(1 << card % SPAN)
    state.players[seat].owned[card // SPAN] |= 1 << card % SPAN
    state.stale |= 1 << seat
    note(chance.log, Event.GAIN, seat, card, owner)


@jit
def lose_item(state: State, rules: Rules, chance: Chance, seat: int, card: int) -> None:
    """Discard one of a character's items."""
    note(chance.log, Event.LOSE, seat, card, 0)
    discard_card(state, rules, card)


@jit_out_of_line
def draw_item(state: State, rules: Rules, chance: Chance, seat: int, level: int) -> None:
    """Draw from a level's deck until a card has an item on its back, and give that to the character."""
    for _ in range(deck_size(state, level)):
        card = draw_card(state, chance, level)
        if rules.cards[card].item != NONE:
            gain_item(state, rules, chance, seat, card)
            return
        discard_card(state, rules, card)


@jit
def bag_of(player: Player, level: int) -> int:
    """Return a mask of the character's items of one level that are not equipped."""
    bag = player.owned[level]
    for slot in range(2):
        if player.worn[slot] != NONE and player.worn[slot] // SPAN == level:
            bag &= ~(1 << player.worn[slot] % SPAN)
    return bag


@jit
def bag_with(state: State, rules: Rules, seat: int, level: int, trait: int) -> int:
    """Return a mask of one level's items in the bag whose front has a trait. With NONE, return them all."""
    waiting = bag = bag_of(state.players[seat], level)
    while waiting and trait != NONE:
        traits = rules.sides[rules.cards[level * SPAN + lowest_bit(waiting)].front].traits
        bag &= ~((not has(traits, trait)) << lowest_bit(waiting))
        waiting &= waiting - 1
    return bag


@jit_out_of_line
def count_in_bag(state: State, rules: Rules, seat: int, trait: int) -> int:
    """Count the items in the bag whose front has a trait. With NONE, count them all."""
    count = 0
    for level in range(LEVELS):
        count += count_bits(bag_with(state, rules, seat, level, trait))
    return count


@jit
def potions_of(state: State, rules: Rules, seat: int, level: int, potion: int) -> int:
    """Return a mask of one level's items that the character can use as this kind of potion."""
    player = state.players[seat]
    return (player.owned[level] & rules.decks[level].potions[potion]) * (level <= player.level)


@jit
def count_potions(state: State, rules: Rules, seat: int, potion: int) -> int:
    """Count the items that the character can use as this kind of potion."""
    count = 0
    for level in range(LEVELS):
        count += count_bits(potions_of(state, rules, seat, level, potion))
    return count


@jit_out_of_line
def lose_at_random(state: State, rules: Rules, chance: Chance, seat: int, only_bag: bool) -> None:
    """Discard one item at random, from the bag or from all that the character owns."""
    player, total = state.players[seat], 0
    for level in range(LEVELS):
        total += count_bits(bag_of(player, level) if only_bag else player.owned[level])
    place = random_below(at_this_turn(state, chance.losses), total) if total else NONE
    for level in range(LEVELS):
        items = bag_of(player, level) if only_bag else player.owned[level]
        if 0 <= place < count_bits(items):
            lose_item(state, rules, chance, seat, level * SPAN + random_member(chance.losses, items))
        place -= count_bits(items)


@jit_out_of_line
def draw_abilities(state: State, chance: Chance, seat: int, cards: int) -> None:
    """Draw ability cards, ignoring the hand limit. The discards make a new deck as soon as the deck is empty."""
    player = state.players[seat]
    for _ in range(cards):
        if not player.deck:
            player.deck, player.discards = player.discards, 0
        if player.deck:
            place = random_member(at_this_turn(state, chance.abilities[seat]), player.deck)
            player.deck &= ~(1 << place)
            player.hand |= 1 << place
            note(chance.log, Event.DRAW, seat, FIRST_ABILITY + seat * SPAN + place, 0)
        if not player.deck:
            player.deck, player.discards = player.discards, 0


@jit
def draw_to_limit(state: State, chance: Chance, seat: int, cards: int) -> None:
    """Draw ability cards, and then have the player discard down to the hand limit."""
    draw_abilities(state, chance, seat, cards)
    push(state, Step.HAND_LIMIT, seat, NONE)


@jit
def take_from_hand(state: State, rules: Rules, seat: int, place: int) -> int:
    """Remove an ability card from the hand, and return its place in the character's deck.

    The card comes out as the first unseen copy, since the number of any other would tell where the first one is.
    """
    player = state.players[seat]
    first = lowest_bit(rules.characters[seat].abilities[place].twins & (player.hand | player.deck))
    if has(player.deck, first):
        player.deck ^= 1 << first | 1 << place
    player.hand &= ~(1 << (first if has(player.hand, first) else place))
    return first


@jit_out_of_line
def discard_ability(state: State, rules: Rules, chance: Chance, seat: int, place: int) -> None:
    """Move an ability card from the hand to the discard pile."""
    place = take_from_hand(state, rules, seat, place)
    state.players[seat].discards |= 1 << place
    note(chance.log, Event.DISCARD, seat, FIRST_ABILITY + seat * SPAN + place, 0)


@jit_out_of_line
def discard_at_random(state: State, rules: Rules, chance: Chance, seat: int, cards: int) -> None:
    """Discard that many ability cards at random, or the whole hand if it is smaller."""
    for _ in range(min(cards, count_bits(state.players[seat].hand))):
        discard_ability(
            state, rules, chance, seat, random_member(at_this_turn(state, chance.losses), state.players[seat].hand)
        )
