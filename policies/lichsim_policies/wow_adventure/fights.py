"""What a combat is worth, before it is chosen and while it runs."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.wow_adventure.engine.codes import ENEMY, Face, Slot, Task, Trait, Verb, Who
from lichsim.games.wow_adventure.engine.powers import ability_of, item_stats, sheet_of, side_up
from lichsim.games.wow_adventure.engine.rules import Effect, Rules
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
    reward = rules.sides[side].reward
    prize = effects_gain(state, rules, weights, seat, reward.first, reward.end, NONE)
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
def changes_a_blow(effect: Effect) -> bool:
    return effect.verb <= Verb.RANGED or effect.verb == Verb.REROLL


@jit
def _turned_over(state: State, rules: Rules, seat: int, own: Arms) -> Arms:
    """Return a character's numbers as they would be with the other side of its card up."""
    player, old = state.players[seat], sheet_of(state, rules, seat)
    new = rules.characters[seat].sheets[2 * player.level + 1 - player.side]
    is_unarmed = player.worn[Slot.WEAPON] == NONE and state.fighters[seat].replacement == 0
    return arms(
        own.attack + TENTHS * (new.attack - old.attack) * is_unarmed,
        own.defense + TENTHS * (new.defense - old.defense) * (player.worn[Slot.ARMOR] == NONE),
        own.damage + TENTHS * (new.damage - old.damage),
        TENTHS * new.is_ranged if is_unarmed and new.is_ranged != old.is_ranged else own.ranged,
        own.health + TENTHS * (new.health - old.health),
        own.die,
    )


@jit_out_of_line
def preparation_gain(state: State, rules: Rules, weights: Weights, seat: int, first: int, end: int) -> int:
    """Return what effects played in the movement phase would add to a fight where the character stands."""
    here = state.players[seat].space
    if rules.spaces[here].is_city:
        return 0
    before = own = arms_of(state, rules, seat, health_left(state, seat))
    for row in range(first, end):
        effect = rules.effects[row]
        is_mine = (effect.who == Who.SELF or effect.who == Who.ALL) and effect.level <= state.players[seat].level
        own = _changed(own, effect.verb, effect.amount) if is_mine and effect.verb <= Verb.RANGED else own
    side, card = rules.spaces[here].side + 0, NONE
    for place in range(state.marker_count):
        if state.markers[place].space == here:
            card = state.markers[place].card + 0
            side = side_up(state, rules, card)
    if side == NONE:
        level = rules.spaces[here].level
        gain = deck_worth(state, rules, weights, seat, own, level) - deck_worth(
            state, rules, weights, seat, before, level
        )
        return gain * (state.event_at[here] == NONE)
    gain = enemy_worth(state, rules, weights, seat, own, side, card)
    gain -= enemy_worth(state, rules, weights, seat, before, side, card)
    return gain * (rules.sides[side].face == Face.ENEMY)


@jit
def _standing(state: State, rules: Rules, weights: Weights, seat: int, own: Arms, foe: Arms, prize: int) -> int:
    other = foe_of(state, seat)
    prize = prize if other == ENEMY else harm_gain(state, rules, weights, seat, other, max(1, own.damage // TENTHS))
    return prize if foe.health <= 0 else fight_worth(weights, own, foe, prize) if own.health > 0 else 0


@jit_out_of_line
def combat_gain(state: State, rules: Rules, weights: Weights, seat: int, first: int, end: int, card: int) -> int:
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
    for row in range(first, end):
        effect = rules.effects[row]
        if effect.level > player.level:
            continue
        if effect.verb == Verb.NEGATE:
            return -before
        if effect.who == Who.SELF and effect.verb == Verb.SHIFT:
            own = _turned_over(state, rules, seat, own)
        elif effect.who == Who.SELF or (effect.who == Who.ALL and changes_a_blow(effect)):
            own = _changed(own, effect.verb, effect.amount)
        if effect.who == Who.FOE or (effect.who != Who.SELF and other != ENEMY and changes_a_blow(effect)):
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
