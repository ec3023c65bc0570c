"""Judges the effects that pay off only later: those with a duration, and looks at a deck.

Every policy shares these rules. Worth is in the heuristic's points, in which an action is about 250.
"""

from lichsim.compiler.jit import jit, jit_rarely_run
from lichsim.engine.primitives import count_bits, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.actions import may_rest
from lichsim.games.lich_king.engine.board import enemies_on, lich_king_damage
from lichsim.games.lich_king.engine.codes import STATS, Activity, Kind, Op, Source, Stat, Step
from lichsim.games.lich_king.engine.looking import shows_more
from lichsim.games.lich_king.engine.rules import AbilityRow, EffectRow, Rules
from lichsim.games.lich_king.engine.stack import Legal, top
from lichsim.games.lich_king.engine.standing import user_of
from lichsim.games.lich_king.engine.state import State
from lichsim.games.lich_king.engine.targets import Aim, aim
from lichsim_policies.lich_king.foresight import A_CARD, AN_ACTION, look_worth

A_SUCCESS, A_HEALTH = 120, 70
ROLLS_TO_COME = 5
"""An effect that lasts for the rest of the game is expected to apply this many times."""
_WITH_DAMAGE = 1 << Activity.FIGHT | 1 << Activity.QUEST
_UPSETS = 1 << Op.DESPAIR | 1 << Op.SPAWN_ABOMINATION | 1 << Op.REVEAL_SCOURGE | 1 << Op.MOVE | 1 << Op.PLACE
"""An ability with one of these may cost far more than it prepares, or take its hero away, so it is weighed in full."""
_SMALL_HARMS = 1 << Op.HURT | 1 << Op.SPAWN | 1 << Op.DISCARD


@jit_rarely_run
def is_barred(state: State, rules: Rules, space: int) -> bool:
    """Return whether the quest on `space` has to wait, because another quest forbids questing there."""
    group = Activity.GENERAL * STATS + Stat.FORBID_QUEST
    for index in range(rules.first_modifier[group], rules.first_modifier[group + 1]):
        ban = rules.modifiers[index]
        is_standing = ban.slot == NONE and rules.abilities[ban.ability].source == Source.QUEST
        if is_standing and user_of(state, rules, ban, state.current, space) != NONE:
            return True
    return False


@jit_rarely_run
def upcoming_rolls(state: State, rules: Rules, hero: int) -> int:
    """Return a mask of the `Activity`s that a hero is about to roll for, or could with the next action."""
    for depth in range(state.depth):
        if state.stack[depth].step == Step.ATTEMPT and state.stack[depth].owner == hero:
            return 1 << state.stack[depth].amount
    here = state.position[hero]
    if hero != state.current or not state.acting or state.actions_left == 0:
        return 0
    can_rest = state.health[hero] < rules.max_health[hero] and may_rest(state, rules, hero, here)
    can_fight, can_quest = enemies_on(state, here) > 0, has(state.quest_spaces, here)
    return int(can_fight) << Activity.FIGHT | int(can_quest) << Activity.QUEST | int(can_rest) << Activity.REST


@jit
def _worth_in_a_roll(state: State, rules: Rules, stat: int, amount: int, activity: int, space: int) -> int:
    """Return what a standing effect adds to one roll on `space`, or to a usual one if that is NONE."""
    if stat in (Stat.CANCEL_SUCCESSES, Stat.CANCEL_BLOCKS, Stat.ADD_DAMAGE):
        amount = -amount
    useful, damage = 3, 2
    if space != NONE and activity == Activity.FIGHT:
        useful = max(1, state.ghouls[space] + state.abominations[space] * rules.abomination_health - 2)
        damage = max(1, enemies_on(state, space) - 1 + lich_king_damage(state, rules, space))
    elif space != NONE and activity == Activity.QUEST:
        quest = rules.quests[state.quest[rules.region[space]]]
        useful = max(1, quest.length - state.progress[rules.region[space]] - 2)
        damage = quest.damage + lich_king_damage(state, rules, space)
    if stat in (Stat.ADD_BLOCKS, Stat.CANCEL_BLOCKS, Stat.ADD_DAMAGE, Stat.IGNORE_DAMAGE):
        return A_HEALTH * max(-3, min(amount, damage))
    unit = A_HEALTH if activity == Activity.REST else A_SUCCESS
    if stat in (Stat.ADD_SUCCESSES, Stat.CANCEL_SUCCESSES, Stat.ADD_DICE, Stat.ADD_HEALING, Stat.ADD_PROGRESS):
        return unit * max(-3, min(amount, useful))
    return -A_CARD if stat == Stat.DISCARD_CONTRIBUTIONS else unit * max(-2, min(amount, 2)) // 2


@jit
def _worth_in_a_turn(stat: int, amount: int) -> int:
    """Return what a standing effect that belongs to no roll adds to one turn."""
    amount = max(-3, min(amount, 3))
    if stat == Stat.ADD_ACTIONS:
        return AN_ACTION * amount
    if stat == Stat.ADD_SCOURGE_CARDS:
        return -AN_ACTION * amount
    return -A_HEALTH if stat <= Stat.FORBID_ENTRY else 30 * amount


@jit_rarely_run
def lasting_worth(
    state: State, rules: Rules, effect: EffectRow, hero: int, amount: int, rolls_now: int, actions: int
) -> int:
    """Return the worth of granting an effect with a duration to `hero`.

    `rolls_now` is a mask of the `Activity`s to count as about to be rolled for, with `actions` left to do so.
    """
    slot, stat = effect.slot, effect.stat
    rolls = _WITH_DAMAGE if stat == Stat.IGNORE_DAMAGE else effect.rolls + 0
    rolls = 1 << Activity.QUEST if stat == Stat.MATCH_ANY_ICON else rolls
    is_once = has(rules.ends_with_action, slot) or has(
        rules.ends_with_roll[lowest_bit(effect.rolls | 1 << Activity.GENERAL)], slot
    )
    later = 0 if has(rules.ends_with_turn, slot) else 1 if is_once else ROLLS_TO_COME
    later = int(hero != state.current or not state.acting) if has(rules.ends_before_turn, slot) else later
    if rolls == 0:
        cards = state.hand_size[rules.hand_of[hero]] if stat == Stat.ADD_CARD_VALUE else 1
        return cards * _worth_in_a_turn(stat, amount) * max(later, int(hero == state.current))
    now, space = rolls & rolls_now, state.position[hero]
    if now == 0:
        return later * _worth_in_a_roll(state, rules, stat, amount, lowest_bit(rolls), NONE)
    activity = Activity.QUEST + 0 if has(now, Activity.QUEST) and has(state.quest_spaces, space) else lowest_bit(now)
    times = 1 if is_once or activity != Activity.QUEST else max(1, min(actions, 3))
    space = NONE if activity == Activity.QUEST and not has(state.quest_spaces, space) else space
    return (times + later * (not is_once)) * _worth_in_a_roll(state, rules, stat, amount, activity, space)


@jit_rarely_run
def grant_worth(state: State, rules: Rules, effect: EffectRow, aimed: Aim, rolls_now: int, actions: int) -> int:
    """Return the worth of an effect with a duration for all its heroes, or for the best if one is chosen.

    `rolls_now` is as for `lasting_worth`, and concerns the current hero. NONE stands for each hero's `upcoming_rolls`.
    """
    total = best = 0
    for hero in range(rules.hero_count):
        if has(aimed.heroes, hero):
            rolls = upcoming_rolls(state, rules, hero) if rolls_now == NONE else rolls_now * (hero == state.current)
            worth = lasting_worth(state, rules, effect, hero, aimed.amount, rolls, actions)
            total, best = total + worth, max(best, worth)
    return best if effect.asks else total


@jit_rarely_run
def deferred_worth(state: State, rules: Rules, row: int, user: int, hero: int, space: int, rolls_now: int) -> int:
    """Return the worth of the looks, lasting effects and refreshes from `row` to the end of its ability or option.

    `hero` and `space` are those of the event. `rolls_now` is as for `grant_worth`.
    """
    ability, total = rules.abilities[rules.effects[row].ability], 0
    actions = state.actions_left - ability.actions * (top(state).step == Step.ACTIONS)
    while rules.effects[row].op != Op.OR:
        effect = rules.effects[row]
        if effect.op == Op.GRANT or effect.op == Op.LOOK:
            aimed = aim(state, rules, effect, user, hero, space, top(state).counts)
            if aimed.amount and effect.op == Op.LOOK:
                total += look_worth(state, rules, effect, user, aimed.amount)
            elif aimed.amount:
                total += grant_worth(state, rules, effect, aimed, rolls_now, actions)
        elif effect.op == Op.REFRESH:
            total += refresh_worth(state, rules)
        if effect.is_last:
            break
        row += 1
    return total


@jit
def refresh_worth(state: State, rules: Rules) -> int:
    """Return the worth of being able to use this turn's spent abilities again."""
    return A_CARD * count_bits(state.spent & rules.refreshable) * state.acting


@jit
def is_scarce(rules: Rules, ability: AbilityRow) -> bool:
    """Return whether using an ability uses up something that the next turn does not bring back."""
    has_price = ability.leaves_game or ability.health_cost > 0 or ability.card_cost > 0
    return has_price or ability.limit_bits & rules.once_a_game != 0


@jit
def _price(state: State, rules: Rules, ability: AbilityRow) -> int:
    """Return what an ability must gain to be worth using now."""
    is_one_off = ability.leaves_game or ability.limit_bits & rules.once_a_game != 0
    price = AN_ACTION * is_one_off // (1 + 3 * state.citadel_open) + 3 * AN_ACTION * ability.actions // 4
    price += A_CARD * count_bits(ability.ops & _SMALL_HARMS)
    return price + A_HEALTH * ability.health_cost + 3 * A_CARD * ability.card_cost // 4


@jit_rarely_run
def _best_preparation(state: State, rules: Rules, legal: Legal, count: int, kind: int) -> int:
    activity = Activity.FIGHT if kind == Kind.FIGHT else Activity.QUEST if kind == Kind.QUEST else Activity.REST
    rolls = 1 << activity if Kind.FIGHT <= kind <= Kind.REST else 0
    best, best_gain = NONE, 0
    for index in range(count):
        if legal[index].kind != Kind.USE_ABILITY:
            continue
        ability, user = rules.abilities[legal[index].item], legal[index].hero
        first, here = rules.effects[ability.first_effect], state.position[user]
        if (
            ability.ops == 1 << Op.LOOK
            and _price(state, rules, ability) == 0
            and shows_more(state, first, first.amount)
        ):
            return index
        can_follow_up = state.actions_left > ability.actions and state.health[user] > ability.health_cost + 2
        if (
            rolls
            and has(ability.ops, Op.GRANT)
            and not ability.ops & _UPSETS
            and (can_follow_up or _price(state, rules, ability) == 0)
        ):
            now = deferred_worth(state, rules, ability.first_effect, user, user, here, rolls)
            gain = now - _price(state, rules, ability)
            if gain > best_gain and now > deferred_worth(state, rules, ability.first_effect, user, user, here, 0):
                best, best_gain = index, gain
    return best


@jit
def preparation_for(state: State, rules: Rules, legal: Legal, count: int, best: int) -> int:
    """Return the index of an ability to use before the action with the index `best`, or NONE.

    That is a look that costs nothing, or an effect with a duration that improves this action by more than it costs.
    """
    if not rules.ops & (1 << Op.GRANT | 1 << Op.LOOK) or top(state).step != Step.ACTIONS:
        return NONE
    return _best_preparation(state, rules, legal, count, legal[best].kind)
