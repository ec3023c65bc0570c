"""Values effects, apart from what they do to the numbers of a combat."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.engine.cards import count_in_bag
from lichsim.games.wow_adventure.engine.codes import (
    ENEMY,
    FIRST_ABILITY,
    LEFT,
    SPAN,
    Face,
    Phase,
    Step,
    Task,
    Verb,
    When,
    Who,
)
from lichsim.games.wow_adventure.engine.effects import can_be_aimed_at
from lichsim.games.wow_adventure.engine.powers import ability_of
from lichsim.games.wow_adventure.engine.quests import can_win_trophy, task_left
from lichsim.games.wow_adventure.engine.rules import Effect, Rules
from lichsim.games.wow_adventure.engine.state import State, foe_of
from lichsim_policies.wow_adventure import worth
from lichsim_policies.wow_adventure.weights import Weights


@jit_out_of_line
def quest_credit(
    state: State, rules: Rules, weights: Weights, seat: int, task: int, victim: int, side: int, amount: int
) -> int:
    """Return what defeating or wounding `victim` gains for the character's quests.

    If `victim` is ENEMY, `side` says which enemy it is.
    """
    player, total = state.players[seat], 0
    traits = rules.sides[side].traits if victim == ENEMY else rules.characters[victim].traits
    for place in range(player.errand_count):
        active = player.errands[place]
        quest = rules.quests[active.quest]
        if quest.side != NONE:
            is_wanted = victim == ENEMY and quest.side == side
        else:
            is_wanted = (
                victim == player.left if quest.trait == LEFT else quest.trait == NONE or has(traits, quest.trait)
            )
        if is_wanted and quest.task == task:
            total += worth.step_worth(state, rules, weights, seat, active) * min(amount, task_left(rules, active))
    return total


@jit_out_of_line
def harm_gain(state: State, rules: Rules, weights: Weights, seat: int, victim: int, damage: int) -> int:
    """Return what a character gains by dealing this much damage to a rival."""
    health = worth.health_left(state, victim)
    gain = worth.wound_cost(weights, 10 * health, 10 * damage) * weights.rival_percent // 100 // (rules.players - 1)
    gain += quest_credit(state, rules, weights, seat, Task.WOUND, victim, 0, damage)
    if damage >= health:
        gain += quest_credit(state, rules, weights, seat, Task.DEFEAT, victim, 0, 1) + weights.item
    else:
        gain += quest_credit(state, rules, weights, seat, Task.DEFEAT, victim, 0, 1) * damage // (4 * health)
    return gain + state.players[victim].valor


@jit_out_of_line
def level_worth(state: State, rules: Rules, weights: Weights, seat: int, level: int) -> int:
    """Return what reaching a level is worth, including its healing and the quests that it opens up."""
    player = state.players[seat]
    if level <= player.level:
        return 0
    total = weights.level + worth.healing_worth(state, weights, seat, player.damage)
    for place in range(player.errand_count):
        active = player.errands[place]
        quest = rules.quests[active.quest]
        highest = 0 if quest.travel == NONE else rules.spaces[quest.travel].level + 0
        for stop in range(quest.stop_count):
            highest = max(highest, rules.spaces[quest.stops[stop]].level)
        total += weights.valor * quest.valor * weights.level_needed_percent // 100 * (highest > player.level)
    return total


@jit_out_of_line
def own_gain(state: State, rules: Rules, weights: Weights, seat: int, effect: Effect, source: int) -> int:
    """Return what an effect gains for the character it happens to. Movement and combat numbers are valued elsewhere."""
    verb, amount, player = effect.verb, effect.amount + 0, state.players[seat]
    if verb == Verb.WOUND:
        return -worth.wound_cost(weights, 10 * worth.health_left(state, seat), 10 * amount)
    if verb == Verb.HEAL:
        return worth.healing_worth(state, weights, seat, amount)
    if verb == Verb.DRAW or verb == Verb.DISCARD:
        cards = amount if verb == Verb.DRAW else -min(amount, count_bits(player.hand))
        return cards * worth.card_worth(state, weights, seat)
    if verb == Verb.ITEM:
        return worth.unseen_item_worth(state, weights, seat, player.level if effect.word == NONE else effect.word)
    if verb == Verb.LOSE or verb == Verb.SPILL or verb == Verb.OFFER:
        return -amount * (weights.item + weights.stat * (verb == Verb.LOSE))
    if verb == Verb.VALOR or verb == Verb.TROPHY:
        is_open = verb == Verb.VALOR or can_win_trophy(state, rules, seat, effect.word)
        valor = amount if verb == Verb.VALOR else rules.trophies[effect.word].valor + 0
        return worth.valor_worth(state, rules, weights, seat, valor * is_open)
    if verb == Verb.LEVEL:
        return level_worth(state, rules, weights, seat, effect.word)
    if verb == Verb.ATTACH:
        is_hosted = effect.word == NONE or player.worn[effect.word] != NONE
        return 2 * weights.power * is_hosted * (1 if effect.who == Who.SELF else -1)
    if verb == Verb.FLIP:
        is_item = rules.cards[source].item != NONE
        return worth.item_worth(state, rules, weights, seat, source) if is_item else 2 * weights.item
    if verb == Verb.SPEND and source >= FIRST_ABILITY and (source - FIRST_ABILITY) // SPAN != seat:
        # A card that a rival attached is taken to be a curse.
        return 2 * weights.power
    if verb == Verb.QUEST:
        has_room = player.errand_count < rules.most_quests
        return weights.new_quest * (4 if has_room else 1) // 2 * (state.elite_quests | state.dropped_quests != 0)
    if verb == Verb.SPEND:
        return -(weights.item + weights.power // 2) * (
            source >= FIRST_ABILITY or (source != NONE and has(player.owned[source // SPAN], source % SPAN))
        )
    if verb == Verb.COUNTER:
        return _counter_gain(state, rules, weights)
    return amount * weights.energy if verb == Verb.ENERGY else weights.token // 4 * (verb == Verb.DISCOVER)


@jit
def _counter_gain(state: State, rules: Rules, weights: Weights) -> int:
    """Return the gain from countering the ability that is being played.

    A card is taken to be as good as it is costly, and to matter most in the character's own combat.
    """
    is_my_fight = state.defender != NONE and (state.seat == state.defender or state.seat == state.turn_seat)
    for depth in range(state.depth - 1, -1, -1):
        if state.stack[depth].step == Step.RESOLVE:
            cost = ability_of(rules, state.stack[depth].first).cost
            return weights.card * cost * (1 + is_my_fight) // (rules.players - 1)
    return 0


@jit_out_of_line
def target_gain(
    state: State, rules: Rules, weights: Weights, seat: int, other: int, effect: Effect, source: int
) -> int:
    """Return what `seat` gains when an effect happens to the rival `other`."""
    if effect.verb == Verb.WOUND:
        return harm_gain(state, rules, weights, seat, other, effect.amount)
    loss = -own_gain(state, rules, weights, other, effect, source)
    if effect.verb == Verb.MOVE and other == state.turn_seat and state.phase == Phase.MOVEMENT:
        loss = min(-effect.amount, state.move_left) * weights.step
    return loss * weights.rival_percent // 100 // (rules.players - 1) + state.players[other].valor * (loss > 0)


@jit_out_of_line
def effects_gain(state: State, rules: Rules, weights: Weights, seat: int, first: int, end: int, source: int) -> int:
    """Return what the effects from row `first` up to row `end` gain for the character whose card has them."""
    total, foe = 0, foe_of(state, seat)
    for row in range(first, end):
        effect = rules.effects[row]
        if effect.verb == Verb.OFFER and count_in_bag(state, rules, seat, effect.word) < effect.amount:
            break
        if effect.level > state.players[seat].level:
            continue
        if effect.who == Who.FOE:
            # A wound to the foe is judged with the combat.
            if foe != NONE and foe != ENEMY and effect.verb != Verb.WOUND:
                total += target_gain(state, rules, weights, seat, foe, effect, source)
            continue
        if effect.who == Who.SELF or effect.who == Who.ALL:
            total += own_gain(state, rules, weights, seat, effect, source)
        others, best = ((1 << rules.players) - 1 & ~(1 << seat)) * (effect.who != Who.SELF), 0
        while others:
            other = lowest_bit(others)
            others &= others - 1
            if effect.who >= Who.ALL:
                total += target_gain(state, rules, weights, seat, other, effect, source)
            elif can_be_aimed_at(state, rules, seat, effect.who, other):
                best = max(best, target_gain(state, rules, weights, seat, other, effect, source))
        total += best
    return total


@jit_out_of_line
def visit_gain(state: State, rules: Rules, weights: Weights, seat: int, side: int, card: int) -> int:
    """Return what a character gains by visiting a location event, or a place with no fight."""
    powers, total = rules.sides[side].stats.powers, 0
    for number in range(powers.first, powers.end * (rules.sides[side].face != Face.ENEMY)):
        power = rules.powers[number]
        is_theirs = power.only_for == NONE or has(rules.characters[seat].traits, power.only_for)
        if power.when == When.VISIT and is_theirs and has(power.levels, state.players[seat].level):
            gain = effects_gain(state, rules, weights, seat, power.effects.first, power.effects.end, card)
            total += max(0, gain) if rules.effects[power.effects.first].verb == Verb.OFFER else gain
    return total
