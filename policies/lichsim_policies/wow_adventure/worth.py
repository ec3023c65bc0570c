"""What health, cards, items and quests are worth to a character."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import count_bits, has
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.engine.codes import ENEMY, LEVELS, SPAN, Slot, Task
from lichsim.games.wow_adventure.engine.powers import item_stats, sheet_of
from lichsim.games.wow_adventure.engine.quests import task_left
from lichsim.games.wow_adventure.engine.rules import Rules, Stats
from lichsim.games.wow_adventure.engine.state import Errand, State
from lichsim_policies.wow_adventure.weights import MOST_HELD, Weights

VICTORY = 4
"""In valor, on top of the valor that wins the game."""


@jit
def valor_worth(state: State, rules: Rules, weights: Weights, seat: int, valor: int) -> int:
    return weights.valor * (valor + VICTORY * (valor > 0 and state.players[seat].valor + valor >= rules.valor_to_win))


@jit
def health_left(state: State, seat: int) -> int:
    return 1 if seat == ENEMY else state.players[seat].health - state.players[seat].damage


@jit
def wound_cost(weights: Weights, health: int, damage: int) -> int:
    """Both are in tenths. The last points count most."""
    if damage >= health:
        return weights.defeat + weights.health * health // 10
    return weights.health * damage * (health + 20) // (10 * max(10, health))


@jit
def healing_worth(state: State, weights: Weights, seat: int, amount: int) -> int:
    amount = min(amount, state.players[seat].damage)
    return wound_cost(weights, 10 * (max(1, health_left(state, seat)) + amount), 10 * amount) if amount > 0 else 0


@jit
def card_worth(state: State, weights: Weights, seat: int) -> int:
    return weights.cards[min(MOST_HELD, count_bits(state.players[seat].hand))] + 0


@jit
def spare_item_worth(state: State, weights: Weights, seat: int) -> int:
    held = 0
    for level in range(LEVELS):
        held += count_bits(state.players[seat].owned[level])
    return weights.items[min(MOST_HELD, held)] + 0


@jit
def gear_worth(weights: Weights, stats: Stats, slot: int, has_powers: bool) -> int:
    number = (
        weights.stat * stats.attack + weights.ranged * stats.is_ranged
        if slot == Slot.WEAPON
        else weights.stat * stats.defense
    )
    return number + weights.power * has_powers


@jit
def worn_worth(state: State, rules: Rules, weights: Weights, seat: int, slot: int, card: int) -> int:
    """With NONE, of the character's own numbers."""
    if card == NONE:
        return gear_worth(weights, sheet_of(state, rules, seat), slot, False)
    stats = item_stats(rules, card)
    return gear_worth(weights, stats, slot, stats.powers.end > stats.powers.first)


@jit_out_of_line
def item_worth(state: State, rules: Rules, weights: Weights, seat: int, card: int) -> int:
    """To have it, or to keep it."""
    if rules.cards[card].item == NONE:
        return 0
    player, slot = state.players[seat], rules.items[rules.cards[card].item].slot + 0
    worth, traits = spare_item_worth(state, weights, seat) + card // SPAN, rules.sides[rules.cards[card].front].traits
    for place in range(player.errand_count):
        quest = rules.quests[player.errands[place].quest]
        if quest.task == Task.BRING and (quest.trait == NONE or has(traits, quest.trait)):
            worth += weights.valor * quest.valor // (2 * quest.count)
    if slot == Slot.TRINKET:
        return worth + weights.power * (card // SPAN <= player.level)
    if not has(rules.characters[seat].wearable[slot, card // SPAN], card % SPAN):
        return worth
    other = NONE if player.worn[slot] == card else player.worn[slot] + 0
    gain = worn_worth(state, rules, weights, seat, slot, card) - worn_worth(state, rules, weights, seat, slot, other)
    return worth + max(0, gain) // (1 + max(0, card // SPAN - player.level))


@jit
def unseen_item_worth(state: State, weights: Weights, seat: int, level: int) -> int:
    player, wanting = state.players[seat], 0
    for slot in range(2):
        wanting += 2 if player.worn[slot] == NONE else max(0, level - player.worn[slot] // SPAN)
    upgrade = weights.stat * wanting * weights.upgrade_percent // 100 // (1 + max(0, player.level - level))
    return spare_item_worth(state, weights, seat) + upgrade


@jit
def steps_left(rules: Rules, errand: Errand) -> int:
    quest = rules.quests[errand.quest]
    return quest.stop_count - count_bits(errand.collected) + task_left(rules, errand) + (quest.travel != NONE)


@jit
def step_worth(state: State, rules: Rules, weights: Weights, seat: int, errand: Errand) -> int:
    """Of the next step of a quest. Those of one that is nearly done are worth more."""
    return valor_worth(state, rules, weights, seat, rules.quests[errand.quest].valor) // max(
        1, steps_left(rules, errand)
    )
