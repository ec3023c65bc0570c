"""What a combat is worth, before it is chosen and while it runs."""

from lichsim.core.jit import jit, jit_out_of_line
from lichsim.core.primitives import count_bits, has, lowest_bit
from lichsim.core.records import NONE
from lichsim.games.wow_adventure.codes import ENEMY, Slot, Task, Trait, Verb, Who
from lichsim.games.wow_adventure.engine.powers import ability_of, item_stats, sheet_of
from lichsim.games.wow_adventure.engine.rules import Range, Rules
from lichsim.games.wow_adventure.engine.state import State, foe_of
from lichsim_policies.wow_adventure.effects import effects_gain, harm_gain, quest_credit
from lichsim_policies.wow_adventure.odds import Arms, arms, arms_of, odds, printed_arms
from lichsim_policies.wow_adventure.weights import TENTHS, WHOLE, Weights
from lichsim_policies.wow_adventure.worth import health_left, item_worth, unseen_item_worth, wound_cost


@jit_out_of_line
def ready_arms(state: State, rules: Rules, weights: Weights, seat: int) -> Arms:
    """With some allowance for the attack that the cards in hand can add."""
    own, player = arms_of(state, rules, seat, health_left(state, seat)), state.players[seat]
    hand, best, total = player.hand, 0, 0
    while hand:
        ability = rules.characters[seat].abilities[lowest_bit(hand)]
        hand &= ~ability.twins
        bonus = (ability.stats.attack - own.attack // TENTHS) * ability.replaces_weapon
        for row in range(ability.effects.first, ability.effects.end):
            effect = rules.effects[row]
            bonus += effect.amount * (
                effect.verb == Verb.ATTACK and effect.who == Who.SELF and effect.level <= player.level
            )
        best, total = max(best, bonus), total + max(0, bonus)
    extra = (best * weights.best_card_percent + (total - best) * weights.other_cards_percent) * TENTHS // 100
    return arms(own.attack + extra, own.defense, own.damage, own.ranged, own.health, 0)


@jit_out_of_line
def prize_of(state: State, rules: Rules, weights: Weights, seat: int, side: int, card: int) -> int:
    prize = effects_gain(state, rules, weights, seat, rules.sides[side].reward, NONE)
    prize += quest_credit(state, rules, weights, seat, Task.DEFEAT, ENEMY, side, 1)
    if card != NONE:
        prize += item_worth(state, rules, weights, seat, card) + weights.stuck * has(
            rules.sides[side].traits, Trait.FIERCE
        )
    return prize


@jit
def fight_worth(weights: Weights, own: Arms, foe: Arms, prize: int) -> int:
    """The prize goes to one who hits and lives."""
    hit, hit_back = odds(own, foe)
    lives = WHOLE - hit_back * (foe.damage >= own.health)
    return (prize * hit * lives // WHOLE - hit_back * wound_cost(weights, own.health, foe.damage)) // WHOLE


@jit_out_of_line
def enemy_worth(state: State, rules: Rules, weights: Weights, seat: int, own: Arms, side: int, card: int) -> int:
    return fight_worth(
        weights, own, printed_arms(rules.sides[side].stats), prize_of(state, rules, weights, seat, side, card)
    )


@jit_out_of_line
def deck_worth(state: State, rules: Rules, weights: Weights, seat: int, own: Arms, level: int) -> int:
    player, mean = state.players[seat], weights.enemies
    deck, prize = state.decks[level], unseen_item_worth(state, weights, seat, level)
    if not deck.shuffled & rules.decks[level].enemies and deck.queued <= count_bits(
        rules.decks[level].cards & ~rules.decks[level].enemies
    ):
        return 0
    for place in range(player.errand_count):
        quest = rules.quests[player.errands[place].quest]
        is_of_cards = quest.side == NONE and quest.trait != Trait.CHARACTER and quest.trait >= NONE
        if is_of_cards and (quest.task == Task.DEFEAT or quest.task == Task.BRING):
            prize += weights.valor * quest.valor * weights.task_percent // (100 * quest.count)
    return fight_worth(weights, own, arms(mean[level, 0], mean[level, 1], mean[level, 2], mean[level, 3], 1, 0), prize)


@jit_out_of_line
def duel_worth(state: State, rules: Rules, weights: Weights, seat: int, own: Arms, other: int) -> int:
    foe = arms_of(state, rules, other, health_left(state, other))
    return fight_worth(weights, own, foe, harm_gain(state, rules, weights, seat, other, own.damage // TENTHS))


@jit
def _changed(own: Arms, verb: int, amount: int) -> Arms:
    amount *= TENTHS
    return arms(
        own.attack + amount * (verb == Verb.ATTACK),
        own.defense + amount * (verb == Verb.DEFENSE),
        own.damage + amount * (verb == Verb.DAMAGE),
        TENTHS if verb == Verb.RANGED else own.ranged,
        own.health - amount * (verb == Verb.WOUND),
        0 if verb == Verb.REROLL else own.die,
    )


@jit
def _standing(state: State, rules: Rules, weights: Weights, seat: int, own: Arms, foe: Arms, prize: int) -> int:
    other = foe_of(state, seat)
    prize = prize if other == ENEMY else harm_gain(state, rules, weights, seat, other, max(1, own.damage // TENTHS))
    return prize if foe.health <= 0 else fight_worth(weights, own, foe, prize) if own.health > 0 else 0


@jit_out_of_line
def combat_gain(state: State, rules: Rules, weights: Weights, seat: int, rows: Range, card: int) -> int:
    """What effects would change in the combat at hand. `card` is the ability that has them, or NONE."""
    other, player = foe_of(state, seat), state.players[seat]
    own, foe = (
        arms_of(state, rules, seat, health_left(state, seat)),
        arms_of(state, rules, other, health_left(state, other)),
    )
    prize = prize_of(state, rules, weights, seat, state.enemy_side, state.enemy_card) if other == ENEMY else 0
    before = _standing(state, rules, weights, seat, own, foe, prize)
    if card != NONE and ability_of(rules, card).replaces_weapon:
        old = (
            sheet_of(state, rules, seat)
            if player.worn[Slot.WEAPON] == NONE
            else item_stats(rules, player.worn[Slot.WEAPON])
        )
        new = ability_of(rules, card).stats
        own = arms(
            own.attack + TENTHS * (new.attack - old.attack),
            own.defense,
            own.damage,
            TENTHS * new.is_ranged,
            own.health,
            0,
        )
    for row in range(rows.first, rows.end):
        effect = rules.effects[row]
        if effect.level > player.level:
            continue
        if effect.verb == Verb.NEGATE:
            return -before
        if effect.who == Who.SELF:
            own = _changed(own, effect.verb, effect.amount)
        elif effect.who == Who.FOE:
            foe = _changed(foe, effect.verb, effect.amount)
    return _standing(state, rules, weights, seat, own, foe, prize) - before


@jit
def reroll_gain(state: State, rules: Rules, weights: Weights, seat: int) -> int:
    other = foe_of(state, seat)
    own, foe = (
        arms_of(state, rules, seat, health_left(state, seat)),
        arms_of(state, rules, other, health_left(state, other)),
    )
    prize = prize_of(state, rules, weights, seat, state.enemy_side, state.enemy_card) if other == ENEMY else 0
    before = _standing(state, rules, weights, seat, own, foe, prize)
    return _standing(state, rules, weights, seat, _changed(own, Verb.REROLL, 0), foe, prize) - before
