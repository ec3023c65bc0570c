"""Values pieces and cards for their own side."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import SPAN, Mark, Verb, When, Zone
from lichsim.games.wow_tcg.engine.rules import Card, Rules
from lichsim.games.wow_tcg.engine.state import State, is_marked
from lichsim_policies.wow_tcg.adjustments import HOLDING, MOST_CARDS, UNIT
from lichsim_policies.wow_tcg.weights import MOST_HEALTH, Weights

LETHAL = 20_000
_ONCE_ONLY = 1 << When.PLAY | 1 << When.ENTER
_DEAREST = 10
_LARGEST = 12
"""ATK or health beyond this adds nothing to an ally's worth."""


@jit
def adjustment(weights: Weights, card: Card, which: int) -> int:
    """Return what was measured to be missing from the gain of HOLDING, PLAYING or USING a card."""
    byte = weights.adjustments[card.name] >> 8 * which & 255 if 0 <= card.name < MOST_CARDS else 0
    return UNIT * ((byte ^ 128) - 128)


@jit
def hero_worth(weights: Weights, health: int) -> int:
    """Return the worth of a hero with this much health left."""
    return -LETHAL if health <= 0 else weights.by_health[min(health, MOST_HEALTH)] + 0


@jit
def _powers_worth(weights: Weights, card: Card) -> int:
    """Return the worth of a card's lasting powers, which are assumed to be as good as its cost suggests."""
    return (card.whens & ~_ONCE_ONLY != 0) * (weights.powers + weights.powers_a_cost * card.cost)


@jit
def body_worth(weights: Weights, atk: int, health: int) -> int:
    """Return the worth of an ally with this ATK and health, and no keywords or powers."""
    atk, health = max(0, min(atk, _LARGEST)), max(0, min(health, _LARGEST))
    return weights.ally + weights.atk * atk + weights.health * health + weights.might_percent * atk * health // 100


@jit
def _is_inert(card: Card) -> bool:
    """Return whether a card would do nothing while it is in play."""
    return not (has(card.marks, Mark.ALLY) or card.atk or card.defense or card.whens & ~(1 << When.PLAY))


@jit
def _is_dead(state: State, rules: Rules, seat: int, number: int) -> bool:
    """Return whether a card is good only as a resource, because it is a blank, does nothing or costs too much."""
    card = rules.cards[number]
    does_nothing = card.name == NONE or (_is_inert(card) and rules.powers[card.first_power].verbs == 0)
    does_nothing |= has(card.marks, Mark.ITEM) and has(rules.powers[card.first_power].verbs, Verb.CONCEDE)
    return does_nothing or card.cost > max(_DEAREST, state.players[seat].resources + 1)


@jit_out_of_line
def printed_worth(weights: Weights, card: Card) -> int:
    """Return the worth of a card in play, by what is printed on it."""
    if has(card.marks, Mark.ALLY):
        keywords = weights.protector * has(card.marks, Mark.PROTECTOR) + weights.elusive * has(card.marks, Mark.ELUSIVE)
        return body_worth(weights, card.atk, card.health) + keywords + _powers_worth(weights, card)
    if _is_inert(card):
        return 0
    if has(card.marks, Mark.ABILITY):
        return card.stays * (weights.ongoing + weights.ongoing_a_cost * card.cost)
    edge = (
        100 * weights.weapon_atk * card.atk // (100 + weights.strike_cost_percent * card.strike_cost * card.strike_cost)
    )
    base = weights.weapon if has(card.marks, Mark.WEAPON) else weights.gear
    return base + edge + weights.defense * card.defense + _powers_worth(weights, card)


@jit
def piece_worth(state: State, rules: Rules, weights: Weights, slot: int) -> int:
    """Return the worth of a piece as it is now, with its damage and lasting effects."""
    piece = state.pieces[slot]
    card, health = rules.cards[piece.card], piece.health - piece.damage
    if slot < rules.players:
        return hero_worth(weights, health)
    if not has(card.marks, Mark.ALLY):
        return printed_worth(weights, card)
    marks = state.marks
    keywords = weights.protector * is_marked(state, Mark.PROTECTOR, slot)
    keywords += weights.elusive * is_marked(state, Mark.ELUSIVE, slot)
    worth = body_worth(weights, piece.atk, health) + keywords + _powers_worth(weights, card)
    is_disabled = has(marks[Mark.SILENCED] | marks[Mark.CANNOT_READY] & marks[Mark.EXHAUSTED], slot)
    return worth * max(0, 100 - weights.disabled_percent) // 100 if is_disabled else worth


@jit_out_of_line
def hand_worth(state: State, rules: Rules, weights: Weights, seat: int, number: int) -> int:
    """Return the worth of holding a card, by its type and cost and how soon it can be paid for."""
    card, player = rules.cards[number], state.players[seat]
    if _is_dead(state, rules, seat, number):
        return 0
    if has(card.marks, Mark.QUEST):
        return weights.card + weights.quest
    wait = max(0, card.cost - player.resources - 1)
    spare_copies = max(0, player.piles[Zone.HAND].copies[number % SPAN] - 1) * (card.limit > 0 or card.is_unique)
    kind = weights.held_ability + 0 if has(card.marks, Mark.ABILITY) else weights.held_equipment + 0
    if has(card.marks, Mark.ALLY):
        above_par = printed_worth(weights, card) - weights.par_a_cost * card.cost
        kind = weights.held_ally + above_par * weights.held_percent // 100
    worth = kind + weights.card_a_cost * card.cost + adjustment(weights, card, HOLDING)
    return max(1, (worth - weights.too_dear * wait) // (1 + spare_copies)) * (worth > 0)
