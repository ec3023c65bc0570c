"""Values a character's health, cards, items and quests."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import count_bits, has
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.engine.codes import ENEMY, LEVELS, SPAN, Slot, Task
from lichsim.games.wow_adventure.engine.powers import item_stats, sheet_of
from lichsim.games.wow_adventure.engine.quests import task_left
from lichsim.games.wow_adventure.engine.rules import Rules, Stats
from lichsim.games.wow_adventure.engine.state import ActiveQuest, State
from lichsim_policies.wow_adventure.weights import MOST_HELD, Weights

VICTORY = 4
"""Valor that wins the game is worth this much more valor on top."""


@jit
def valor_worth(state: State, rules: Rules, weights: Weights, seat: int, valor: int) -> int:
    """Return what gaining this much valor is worth to a character."""
    return weights.valor * (valor + VICTORY * (valor > 0 and state.players[seat].valor + valor >= rules.valor_to_win))


@jit
def health_left(state: State, seat: int) -> int:
    """Return the damage that would defeat a fighter, which is 1 for an enemy."""
    return 1 if seat == ENEMY else state.players[seat].health - state.players[seat].damage


@jit
def wound_cost(weights: Weights, health: int, damage: int) -> int:
    """Return the cost of taking `damage` with `health` left, both in tenths. The last points of health count most."""
    if damage >= health:
        return weights.defeat + weights.health * health // 10
    return weights.health * damage * (health + 20) // (10 * max(10, health))


@jit
def healing_worth(state: State, weights: Weights, seat: int, amount: int) -> int:
    """Return what healing up to `amount` damage is worth."""
    amount = min(amount, state.players[seat].damage)
    return wound_cost(weights, 10 * (max(1, health_left(state, seat)) + amount), 10 * amount) if amount > 0 else 0


@jit
def card_worth(state: State, weights: Weights, seat: int) -> int:
    """Return what one more ability card is worth to a character."""
    return weights.cards[min(MOST_HELD, count_bits(state.players[seat].hand))] + 0


@jit
def spare_item_worth(state: State, weights: Weights, seat: int) -> int:
    """Return what one more item is worth to a character who has no particular use for it."""
    held = 0
    for level in range(LEVELS):
        held += count_bits(state.players[seat].owned[level])
    return weights.items[min(MOST_HELD, held)] + 0


@jit
def gear_worth(weights: Weights, stats: Stats, slot: int, has_powers: bool) -> int:
    """Return what a card's attack is worth as a weapon, or its defense as armor."""
    number = (
        weights.stat * stats.attack + weights.ranged * stats.is_ranged
        if slot == Slot.WEAPON
        else weights.stat * stats.defense
    )
    return number + weights.power * has_powers


@jit
def worn_worth(state: State, rules: Rules, weights: Weights, seat: int, slot: int, card: int) -> int:
    """Return what a card is worth when equipped in a slot. With NONE, value the character's own numbers."""
    if card == NONE:
        return gear_worth(weights, sheet_of(state, rules, seat), slot, False)
    stats = item_stats(rules, card)
    return gear_worth(weights, stats, slot, stats.powers.end > stats.powers.first)


@jit_out_of_line
def item_worth(state: State, rules: Rules, weights: Weights, seat: int, card: int) -> int:
    """Return what a card's item is worth to gain or to keep, as gear, for a quest or as a spare."""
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
    """Return what an item drawn from a level's deck can be expected to be worth."""
    player, wanting = state.players[seat], 0
    for slot in range(2):
        wanting += 2 if player.worn[slot] == NONE else max(0, level - player.worn[slot] // SPAN)
    upgrade = weights.stat * wanting * weights.upgrade_percent // 100 // (1 + max(0, player.level - level))
    return spare_item_worth(state, weights, seat) + upgrade


@jit
def steps_left(rules: Rules, active: ActiveQuest) -> int:
    """Count the tokens, the parts of the task and the journey that a quest still needs."""
    quest = rules.quests[active.quest]
    return quest.stop_count - count_bits(active.collected) + task_left(rules, active) + (quest.travel != NONE)


@jit
def step_worth(state: State, rules: Rules, weights: Weights, seat: int, active: ActiveQuest) -> int:
    """Return what the next step of a quest is worth. The steps of a quest that is nearly done are worth more."""
    return valor_worth(state, rules, weights, seat, rules.quests[active.quest].valor) // max(
        1, steps_left(rules, active)
    )
