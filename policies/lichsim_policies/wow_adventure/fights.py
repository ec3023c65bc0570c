"""Values a combat, both before it is chosen and while it runs."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.engine.codes import ENEMY, Face, Slot, Task, Trait, Verb, Who
from lichsim.games.wow_adventure.engine.powers import ability_of, item_stats, sheet_of, side_up
from lichsim.games.wow_adventure.engine.rules import Effect, Rules
from lichsim.games.wow_adventure.engine.state import State, foe_of
from lichsim_policies.wow_adventure.effects import effects_gain, harm_gain, quest_credit
from lichsim_policies.wow_adventure.odds import CombatNumbers, combat_numbers, numbers_of, odds, printed_numbers
from lichsim_policies.wow_adventure.weights import TENTHS, WHOLE, Weights
from lichsim_policies.wow_adventure.worth import health_left, item_worth, unseen_item_worth, wound_cost


@jit_out_of_line
def expected_numbers(state: State, rules: Rules, weights: Weights, seat: int) -> CombatNumbers:
    """Return a character's numbers, with an allowance for the attack that the cards in hand can add."""
    mine, player = numbers_of(state, rules, seat, health_left(state, seat)), state.players[seat]
    hand, best, total = player.hand, 0, 0
    while hand:
        ability = rules.characters[seat].abilities[lowest_bit(hand)]
        hand &= ~ability.twins
        bonus = (ability.stats.attack - mine.attack // TENTHS) * ability.replaces_weapon
        for row in range(ability.effects.first, ability.effects.end):
            effect = rules.effects[row]
            bonus += effect.amount * (
                effect.verb == Verb.ATTACK and effect.who == Who.SELF and effect.level <= player.level
            )
        best, total = max(best, bonus), total + max(0, bonus)
    extra = (best * weights.best_card_percent + (total - best) * weights.other_cards_percent) * TENTHS // 100
    return combat_numbers(mine.attack + extra, mine.defense, mine.damage, mine.ranged, mine.health, 0)


@jit_out_of_line
def prize_of(state: State, rules: Rules, weights: Weights, seat: int, side: int, card: int) -> int:
    """Return what defeating an enemy is worth: its reward, its item, credit for quests, and freedom if it is fierce."""
    reward = rules.sides[side].reward
    prize = effects_gain(state, rules, weights, seat, reward.first, reward.end, NONE)
    prize += quest_credit(state, rules, weights, seat, Task.DEFEAT, ENEMY, side, 1)
    if card != NONE:
        prize += item_worth(state, rules, weights, seat, card) + weights.stuck * has(
            rules.sides[side].traits, Trait.FIERCE
        )
    return prize


@jit
def fight_worth(weights: Weights, mine: CombatNumbers, foe: CombatNumbers, prize: int) -> int:
    """Return the expected gain of one combat. The prize goes to a character who hits and survives."""
    hit, hit_back = odds(mine, foe)
    lives = WHOLE - hit_back * (foe.damage >= mine.health)
    return (prize * hit * lives // WHOLE - hit_back * wound_cost(weights, mine.health, foe.damage)) // WHOLE


@jit_out_of_line
def enemy_worth(
    state: State, rules: Rules, weights: Weights, seat: int, mine: CombatNumbers, side: int, card: int
) -> int:
    """Return the expected gain of fighting a known enemy."""
    return fight_worth(
        weights, mine, printed_numbers(rules.sides[side].stats), prize_of(state, rules, weights, seat, side, card)
    )


@jit_out_of_line
def deck_worth(state: State, rules: Rules, weights: Weights, seat: int, mine: CombatNumbers, level: int) -> int:
    """Return the expected gain of drawing a challenge, taken as a fight with the deck's average enemy."""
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
    return fight_worth(
        weights, mine, combat_numbers(mean[level, 0], mean[level, 1], mean[level, 2], mean[level, 3], 1, 0), prize
    )


@jit_out_of_line
def duel_worth(state: State, rules: Rules, weights: Weights, seat: int, mine: CombatNumbers, other: int) -> int:
    """Return the expected gain of attacking the rival `other`."""
    foe = numbers_of(state, rules, other, health_left(state, other))
    return fight_worth(weights, mine, foe, harm_gain(state, rules, weights, seat, other, mine.damage // TENTHS))


@jit
def _changed(mine: CombatNumbers, verb: int, amount: int) -> CombatNumbers:
    """Return a fighter's numbers as they would be after one effect."""
    amount *= TENTHS
    return combat_numbers(
        mine.attack + amount * (verb == Verb.ATTACK),
        mine.defense + amount * (verb == Verb.DEFENSE),
        mine.damage + amount * (verb == Verb.DAMAGE),
        TENTHS if verb == Verb.RANGED else mine.ranged,
        mine.health - amount * (verb == Verb.WOUND),
        0 if verb == Verb.REROLL else mine.die,
    )


@jit
def changes_a_blow(effect: Effect) -> bool:
    """Return whether an effect changes attack, defense, damage, range or the die."""
    return effect.verb <= Verb.RANGED or effect.verb == Verb.REROLL


@jit
def _turned_over(state: State, rules: Rules, seat: int, mine: CombatNumbers) -> CombatNumbers:
    """Return a character's numbers as they would be with the other side of its card up."""
    player, old = state.players[seat], sheet_of(state, rules, seat)
    new = rules.characters[seat].sheets[2 * player.level + 1 - player.side]
    is_unarmed = player.worn[Slot.WEAPON] == NONE and state.fighters[seat].replacement == 0
    return combat_numbers(
        mine.attack + TENTHS * (new.attack - old.attack) * is_unarmed,
        mine.defense + TENTHS * (new.defense - old.defense) * (player.worn[Slot.ARMOR] == NONE),
        mine.damage + TENTHS * (new.damage - old.damage),
        TENTHS * new.is_ranged if is_unarmed and new.is_ranged != old.is_ranged else mine.ranged,
        mine.health + TENTHS * (new.health - old.health),
        mine.die,
    )


@jit_out_of_line
def preparation_gain(state: State, rules: Rules, weights: Weights, seat: int, first: int, end: int) -> int:
    """Return what effects played in the movement phase would add to a fight where the character stands."""
    here = state.players[seat].space
    if rules.spaces[here].is_city:
        return 0
    before = mine = numbers_of(state, rules, seat, health_left(state, seat))
    for row in range(first, end):
        effect = rules.effects[row]
        is_mine = (effect.who == Who.SELF or effect.who == Who.ALL) and effect.level <= state.players[seat].level
        mine = _changed(mine, effect.verb, effect.amount) if is_mine and effect.verb <= Verb.RANGED else mine
    side, card = rules.spaces[here].side + 0, NONE
    for place in range(state.marker_count):
        if state.markers[place].space == here:
            card = state.markers[place].card + 0
            side = side_up(state, rules, card)
    if side == NONE:
        level = rules.spaces[here].level
        gain = deck_worth(state, rules, weights, seat, mine, level) - deck_worth(
            state, rules, weights, seat, before, level
        )
        return gain * (state.event_at[here] == NONE)
    gain = enemy_worth(state, rules, weights, seat, mine, side, card)
    gain -= enemy_worth(state, rules, weights, seat, before, side, card)
    return gain * (rules.sides[side].face == Face.ENEMY)


@jit
def _combat_worth(
    state: State, rules: Rules, weights: Weights, seat: int, mine: CombatNumbers, foe: CombatNumbers, prize: int
) -> int:
    """Return the expected gain of the combat at hand with these numbers. `prize` counts only against an enemy."""
    other = foe_of(state, seat)
    prize = prize if other == ENEMY else harm_gain(state, rules, weights, seat, other, max(1, mine.damage // TENTHS))
    return prize if foe.health <= 0 else fight_worth(weights, mine, foe, prize) if mine.health > 0 else 0


@jit_out_of_line
def combat_gain(state: State, rules: Rules, weights: Weights, seat: int, first: int, end: int, card: int) -> int:
    """Return what some effects would gain in the combat at hand. `card` is the ability that has them, or NONE."""
    other, player = foe_of(state, seat), state.players[seat]
    mine, foe = (
        numbers_of(state, rules, seat, health_left(state, seat)),
        numbers_of(state, rules, other, health_left(state, other)),
    )
    prize = prize_of(state, rules, weights, seat, state.enemy_side, state.enemy_card) if other == ENEMY else 0
    before = _combat_worth(state, rules, weights, seat, mine, foe, prize)
    if card != NONE and ability_of(rules, card).replaces_weapon:
        old = (
            sheet_of(state, rules, seat)
            if player.worn[Slot.WEAPON] == NONE
            else item_stats(rules, player.worn[Slot.WEAPON])
        )
        new = ability_of(rules, card).stats
        mine = combat_numbers(
            mine.attack + TENTHS * (new.attack - old.attack),
            mine.defense,
            mine.damage,
            TENTHS * new.is_ranged,
            mine.health,
            0,
        )
    for row in range(first, end):
        effect = rules.effects[row]
        if effect.level > player.level:
            continue
        if effect.verb == Verb.NEGATE:
            return -before
        if effect.who == Who.SELF and effect.verb == Verb.SHIFT:
            mine = _turned_over(state, rules, seat, mine)
        elif effect.who == Who.SELF or (effect.who == Who.ALL and changes_a_blow(effect)):
            mine = _changed(mine, effect.verb, effect.amount)
        if effect.who == Who.FOE or (effect.who != Who.SELF and other != ENEMY and changes_a_blow(effect)):
            foe = _changed(foe, effect.verb, effect.amount)
    return _combat_worth(state, rules, weights, seat, mine, foe, prize) - before


@jit
def reroll_gain(state: State, rules: Rules, weights: Weights, seat: int) -> int:
    """Return what rolling the character's die again would gain in the combat at hand."""
    other = foe_of(state, seat)
    mine, foe = (
        numbers_of(state, rules, seat, health_left(state, seat)),
        numbers_of(state, rules, other, health_left(state, other)),
    )
    prize = prize_of(state, rules, weights, seat, state.enemy_side, state.enemy_card) if other == ENEMY else 0
    before = _combat_worth(state, rules, weights, seat, mine, foe, prize)
    return _combat_worth(state, rules, weights, seat, _changed(mine, Verb.REROLL, 0), foe, prize) - before
