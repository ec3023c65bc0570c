"""Uses what the players have seen of the decks: what comes next, how to arrange it, and what a look is worth.

Every policy shares these rules. Worth is in the heuristic's points, in which an action is about 250.
"""

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.engine.decks import FIRST_SPECIAL, SURE, special_chance
from lichsim.engine.primitives import count_bits, has
from lichsim.games.lich_king.engine.codes import MAX_CARDS_AT_ONCE, Deck, Kind, Special
from lichsim.games.lich_king.engine.looking import shows_more
from lichsim.games.lich_king.engine.rules import EffectRow, Rules
from lichsim.games.lich_king.engine.seen_cards import hero_cards_in_view, hero_cards_left, scourge_cards_in_view
from lichsim.games.lich_king.engine.stack import top
from lichsim.games.lich_king.engine.state import Action, State

AN_ACTION, A_CARD, AN_OVERRUN, A_GLIMPSE = 250, 150, 1300, 10
RISE = FIRST_SPECIAL + Special.SCOURGE_RISES


@jit_out_of_line
def known_scourge_cards(state: State, most: int) -> int:
    """Return a mask of those of the top `most` Scourge cards that have been seen."""
    cards = 0
    for place in range(min(most, scourge_cards_in_view(state, False))):
        cards |= 1 << state.seen[Deck.SCOURGE].cards[place]
    return cards


@jit_out_of_line
def rise_chance(state: State, cards: int) -> int:
    """Return roughly the chance, out of SURE, that The Scourge Rises is among the next `cards` hero cards."""
    known = min(cards, hero_cards_in_view(state, False))
    for place in range(known):
        if state.seen[Deck.HERO].cards[place] == RISE:
            return SURE
    return special_chance(state.hero_deck, Special.SCOURGE_RISES, cards - known)


@jit
def _danger(state: State, rules: Rules, space: int) -> int:
    """Return how bad it would be for a space's Scourge card to come up now."""
    return AN_OVERRUN if has(state.full_spaces, space) else 300 * state.ghouls[space] // rules.ghouls_per_space


@jit
def _hero_card_worth(state: State, rules: Rules, hero: int, card: int) -> int:
    if card >= FIRST_SPECIAL:
        return -AN_OVERRUN if card == RISE else 2 * A_CARD
    return A_CARD + 10 * rules.card_value[card] - 30 * state.icons[rules.hand_of[hero], rules.card_icon[card]]


@jit_rarely_run
def arrangement_score(state: State, rules: Rules, action: Action) -> int:
    """Return the score of taking, burying or putting back a card that is being looked at. A pass scores 0."""
    if action.kind == Kind.PASS:
        return 0
    effect = rules.effects[top(state).row]
    if effect.deck == Deck.HERO:
        worth = _hero_card_worth(state, rules, action.hero, action.item)
        return -worth if action.kind == Kind.BURY_CARD else worth
    danger = _danger(state, rules, action.space)
    # The worst card goes last. At the very bottom, it is also the one that The Scourge Rises adds least to.
    return danger if action.kind == Kind.BURY_CARD else -danger


@jit
def _top_layer_danger(state: State, rules: Rules, cards: int) -> int:
    """Return the expected cost of the overruns that the next `cards` Scourge cards bring."""
    deck, known = state.scourge_deck, known_scourge_cards(state, cards)
    layer = deck.layers[deck.layer_count - 1] & ~state.scourge_seen if deck.layer_count else 0
    unknown = min(cards - count_bits(known), count_bits(layer))
    by_chance = count_bits(layer & state.full_spaces) * unknown * AN_OVERRUN // max(1, count_bits(layer))
    return count_bits(known & state.full_spaces) * AN_OVERRUN + by_chance


@jit
def _haste(state: State, rules: Rules, cards: int) -> int:
    """Return the cost of taking cards off the top of the hero deck, which is the game's clock.

    Every The Scourge Rises that is still to come is brought nearer. That outweighs a card until late in the game.
    """
    has_long_to_go = not state.citadel_open and state.rises < rules.piles
    too_many = max(0, min(cards, cards + 3 * rules.hero_draws - hero_cards_left(state)))
    return 3 * AN_ACTION * cards * has_long_to_go + AN_OVERRUN * too_many


@jit_rarely_run
def look_worth(state: State, rules: Rules, effect: EffectRow, hero: int, amount: int) -> int:
    """Return the worth of looking at `amount` cards, with all that the effect may then do to them."""
    amount, rate = min(amount, MAX_CARDS_AT_ONCE), rules.scourge_rates[state.rises] + 0
    is_new = shows_more(state, effect, amount)
    worth = A_GLIMPSE * is_new
    if effect.deck == Deck.HERO:
        room = max(0, rules.hand_limit - state.hand_size[rules.hand_of[hero]])
        worth += (A_CARD + 20 * amount) * min(effect.take, room, hero_cards_left(state))
        if not effect.from_bottom:
            worth -= _haste(state, rules, effect.take)
            # Burying The Scourge Rises puts it off for good, and reordering puts it off by a turn or so.
            worth += AN_OVERRUN * (effect.bury > 0) * rise_chance(state, amount) // SURE
            can_delay = effect.reorder and amount > rules.hero_draws
            worth += 2 * AN_ACTION * can_delay * rise_chance(state, rules.hero_draws) // SURE
    elif not effect.from_bottom:
        can_move = min(rate, effect.bury + effect.reorder * max(0, amount - rate))
        danger = _top_layer_danger(state, rules, rate)
        # Reordering only gains a turn in which to clear the space.
        worth += danger * min(2, can_move) // 2 + danger // 8 * is_new
    return worth


@jit_rarely_run
def shuffle_worth(state: State, rules: Rules) -> int:
    """Return what shuffling the Scourge deck gains, over about two turns."""
    deck, cards, everything = state.scourge_deck, 2 * rules.scourge_rates[state.rises], 0
    for layer in range(deck.layer_count):
        everything |= deck.layers[layer]
    size = max(1, count_bits(everything))
    after = (count_bits(everything & state.full_spaces) * AN_OVERRUN * min(cards, size)) // size
    return _top_layer_danger(state, rules, cards) - after


@jit_rarely_run
def draw_worth(state: State, rules: Rules, hero: int, cards: int) -> int:
    """Return the worth of drawing hero cards."""
    cards = min(cards, MAX_CARDS_AT_ONCE)
    room = max(0, rules.hand_limit - state.hand_size[rules.hand_of[hero]])
    worth = 2 * A_CARD * min(cards, room) - AN_OVERRUN * rise_chance(state, cards) // SURE
    return worth - _haste(state, rules, cards)
