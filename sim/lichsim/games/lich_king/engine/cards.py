"""Handles the hands, the rewards in them, and the hero discard pile."""

from lichsim.compiler.jit import jit, jit_rarely_run
from lichsim.engine.log import note
from lichsim.engine.masks import where_any, where_equal
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.codes import ICONS, Event, Icon, Kind
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import Legal, offer_items
from lichsim.games.lich_king.engine.state import Chance, State


@jit
def add_cards(state: State, rules: Rules, hero: int, card: int, copies: int) -> None:
    """Add copies of a card to a hero's hand or, for a negative number, take them out."""
    hand = rules.hand_of[hero]
    state.cards[hand, card] += copies
    state.icons[hand, rules.card_icon[card]] += copies
    state.points[hand, rules.card_icon[card]] += copies * rules.card_value[card]
    state.hand_size[hand] += copies
    state.types_held[hand] = state.types_held[hand] & ~(1 << card) | int(state.cards[hand, card] > 0) << card


@jit
def held(state: State, rules: Rules, hero: int, icon: int) -> int:
    """Return a mask of the types of card with this icon that the hero holds."""
    return state.types_held[rules.hand_of[hero]] & rules.cards_with_icon[icon]


@jit_rarely_run
def held_of(state: State, rules: Rules, hero: int, icons: int) -> int:
    """Return a mask of the types of card that the hero holds, among those with an icon in the mask `icons`."""
    types = 0
    for icon in range(ICONS):
        types |= held(state, rules, hero, icon) if has(icons, icon) else 0
    return types


@jit_rarely_run
def count_held(state: State, rules: Rules, hero: int, icons: int) -> int:
    """Return how many cards with an icon in the mask `icons` the hero holds."""
    cards = 0
    for icon in range(ICONS):
        cards += state.icons[rules.hand_of[hero], icon] * has(icons, icon)
    return cards


@jit
def discard(state: State, rules: Rules, chance: Chance, hero: int, card: int, event: int) -> None:
    """Move a card from a hero's hand to the discard pile, and log it as `event`."""
    add_cards(state, rules, hero, card, -1)
    state.discards[state.discard_count] = card
    state.discard_count += 1
    # Of two equal cards, a player parts with the one that is about to be lost anyway.
    if state.attempt.doomed[rules.hand_of[hero], card]:
        state.attempt.doomed[rules.hand_of[hero], card] -= 1
    note(chance.log, event, hero, card, 0)


@jit
def hand_over(state: State, rules: Rules, chance: Chance, giver: int, taker: int, card: int) -> None:
    """Move a card from one hero's hand to another's."""
    add_cards(state, rules, giver, card, -1)
    add_cards(state, rules, taker, card, 1)
    # A contributed card that changes hands in time escapes being discarded.
    hand = rules.hand_of[giver]
    state.attempt.doomed[hand, card] = min(state.attempt.doomed[hand, card], state.cards[hand, card])
    note(chance.log, Event.GIVE_CARD, giver, taker, card)


@jit_rarely_run
def list_discards(state: State, rules: Rules, legal: Legal, heroes: int, icons: int) -> int:
    """List the cards with one of `icons` that any of `heroes` could discard, and return their number."""
    count = hands = 0
    for hero in range(rules.hero_count):
        if has(heroes, hero) and not has(hands, rules.hand_of[hero]):
            count = offer_items(legal, count, Kind.DISCARD, hero, held_of(state, rules, hero, icons))
            hands |= 1 << rules.hand_of[hero]
    return count


@jit_rarely_run
def any_holds(state: State, rules: Rules, heroes: int, icons: int) -> bool:
    """Return whether any of the mask `heroes` holds a card with one of `icons`."""
    types = 0
    for hero in range(rules.hero_count):
        types |= held_of(state, rules, hero, icons) if has(heroes, hero) else 0
    return types != 0


@jit
def helpers(state: State, rules: Rules, hero: int, icon: int) -> int:
    """Return a mask of the heroes who can play a card with this icon for `hero`."""
    here = state.position[hero]
    if rules.solo:
        # The shared hand is with the current hero, but Defend protects anyone.
        return int((icon == Icon.DEFEND or state.position[state.current] == here) and state.icons[0, icon] > 0) << hero
    return where_equal(state.position, here) & where_any(state.types_held, rules.cards_with_icon[icon])


@jit
def offer_help(state: State, rules: Rules, legal: Legal, count: int, hero: int, icon: int) -> int:
    """Add each card with this icon that anyone can play for `hero`, and return the new count."""
    heroes = helpers(state, rules, hero, icon)
    while heroes:
        helper = lowest_bit(heroes)
        heroes &= heroes - 1
        count = offer_items(legal, count, Kind.PLAY_CARD, helper, held(state, rules, helper, icon))
    return count


@jit
def rewards_of(state: State, rules: Rules, hero: int) -> int:
    """Return a mask of the rewards in a hero's hand."""
    rewards = unchecked = state.rewards_in_hand
    while unchecked:
        reward = lowest_bit(unchecked)
        unchecked &= unchecked - 1
        if rules.hand_of[state.reward_holder[reward]] != rules.hand_of[hero]:
            rewards &= ~(1 << reward)
    return rewards


@jit
def take_reward(state: State, rules: Rules, hero: int, reward: int) -> None:
    """Give a hero a reward, which goes into the hand if it is a card."""
    state.reward_holder[reward] = hero
    if has(rules.reward_cards, reward):
        state.rewards_in_hand |= 1 << reward
        state.hand_size[rules.hand_of[hero]] += 1


@jit
def remove_reward(state: State, rules: Rules, reward: int) -> None:
    """Take a reward out of its holder's hand, and out of the game."""
    state.rewards_in_hand &= ~(1 << reward)
    state.hand_size[rules.hand_of[state.reward_holder[reward]]] -= 1


@jit
def recoverable_rewards(state: State, rules: Rules) -> int:
    """Return a mask of the reward cards that have left the game, and have not come back once already."""
    rewards = unchecked = rules.reward_cards & rules.reward_pool & ~state.rewards_in_hand & ~state.rewards_recovered
    while unchecked:
        rewards &= ~(int(state.reward_holder[lowest_bit(unchecked)] == NONE) << lowest_bit(unchecked))
        unchecked &= unchecked - 1
    return rewards


@jit
def lose_hand(state: State, rules: Rules, chance: Chance, hero: int) -> None:
    """Discard all of a hero's cards. The rewards among them leave the game."""
    while state.types_held[rules.hand_of[hero]]:
        discard(state, rules, chance, hero, lowest_bit(state.types_held[rules.hand_of[hero]]), Event.DISCARD)
    rewards = rewards_of(state, rules, hero)
    while rewards:
        remove_reward(state, rules, lowest_bit(rewards))
        note(chance.log, Event.REWARD_LOST, hero, lowest_bit(rewards), 0)
        rewards &= rewards - 1


@jit
def types_discarded(state: State, top_only: bool) -> int:
    """Return a mask of the types of card in the hero discard pile, or of its top card alone."""
    types = 0
    for index in range(max(0, state.discard_count - 1) if top_only else 0, state.discard_count):
        types |= 1 << state.discards[index]
    return types


@jit
def take_from_discards(state: State, rules: Rules, chance: Chance, hero: int, card: int) -> None:
    """Move the topmost copy of a card from the discard pile to a hero's hand."""
    state.discard_count -= 1
    index = state.discard_count + 0
    while state.discards[index] != card:
        index -= 1
    while index < state.discard_count:
        state.discards[index] = state.discards[index + 1]
        index += 1
    add_cards(state, rules, hero, card, 1)
    note(chance.log, Event.TAKE_DISCARD, hero, card, 0)
