"""Recognizes the abilities whose use needs no judgement: those that only harm, and those that help at no cost.

The expert's network never met such abilities in training, and is blind to some of what they do, so rules decide.
"""

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.engine.primitives import has
from lichsim.games.lich_king.engine.codes import Kind, Op, Stat, Step
from lichsim.games.lich_king.engine.readiness import could_do, open_to
from lichsim.games.lich_king.engine.rules import EffectRow, Rules
from lichsim.games.lich_king.engine.seen_cards import hero_cards_left
from lichsim.games.lich_king.engine.stack import top
from lichsim.games.lich_king.engine.state import Action, State
from lichsim.games.lich_king.engine.targets import aim
from lichsim_policies.lich_king.foresight import rise_chance
from lichsim_policies.lich_king.preparations import is_scarce

_HARMS = sum(
    1 << op
    for op in (
        *(Op.HURT, Op.SPAWN, Op.SPAWN_ABOMINATION, Op.REPLACE_QUEST, Op.DISCARD),
        *(Op.RETREAT_QUEST, Op.REMOVE_STRONGHOLD, Op.REVEAL_SCOURGE),
    )
)
_GAINS = sum(
    1 << op
    for op in (
        *(Op.HEAL, Op.REST, Op.STRONGHOLD, Op.EXTRA_ACTIONS, Op.SKIP_SPAWNING, Op.SKIP_ABOMINATIONS, Op.PREVENT),
        *(Op.REDUCE_DAMAGE, Op.ADVANCE_QUEST, Op.RECOVER_REWARD, Op.REFRESH, Op.LOOK),
    )
)
"""These effects can never hurt. Moves, fights and strikes are left to the network, which times them."""
_PREPARES = 1 << Op.ROLL | 1 << Op.CHOOSE_HERO | 1 << Op.CHOOSE_SPACE | 1 << Op.EITHER | 1 << Op.OR
"""These effects do nothing but set up the effects after them."""
_TURNS_TO_SPARE = 6


@jit
def _is_harm(effect: EffectRow) -> bool:
    if effect.op != Op.GRANT:
        return has(_HARMS, effect.op) or (effect.op == Op.DESPAIR and effect.amount > 0)
    stat = effect.stat
    more_is_worse = stat in (Stat.CANCEL_SUCCESSES, Stat.CANCEL_BLOCKS, Stat.ADD_DAMAGE, Stat.ADD_SCOURGE_CARDS)
    return (more_is_worse or Stat.DISCARD_CONTRIBUTIONS <= stat <= Stat.FORBID_ENTRY) == (effect.amount > 0)


@jit
def _is_gain(effect: EffectRow) -> bool:
    return has(_GAINS, effect.op) or (effect.op in (Op.DESPAIR, Op.GRANT) and not _is_harm(effect))


@jit_out_of_line
def only_harms_from(rules: Rules, row: int) -> bool:
    """Return whether none of an ability's effects from `row` on could do the team any good."""
    while _is_harm(rules.effects[row]) or has(_PREPARES, rules.effects[row].op):
        if rules.effects[row].is_last:
            return True
        row += 1
    return False


@jit
def only_harms(rules: Rules, ability: int) -> bool:
    """Return whether none of an ability's effects could do the team any good."""
    return only_harms_from(rules, rules.abilities[ability].first_effect)


@jit
def has_few_uses(rules: Rules, action: Action) -> bool:
    """Return whether an action uses an ability that is limited for the whole game."""
    return action.kind == Kind.USE_ABILITY and rules.abilities[action.item].limit_bits & rules.once_a_game != 0


@jit_rarely_run
def would_do_nothing(state: State, rules: Rules, action: Action) -> bool:
    """Return whether none of the effects of the ability that an action uses could do anything now."""
    frame, user, row = top(state), action.hero, rules.abilities[action.item].first_effect + 0
    that_hero, there = (frame.hero, frame.space) if frame.step == Step.TRIGGERED else (user, state.position[user])
    while not could_do(state, rules, rules.effects[row], user, that_hero, there, frame.counts):
        if rules.effects[row].is_last:
            return True
        row += 1
    return False


@jit_rarely_run
def _is_safe_draw(state: State, rules: Rules, hero: int, cards: int) -> bool:
    """Return whether a hero has room for more cards, from a deck that holds no Rise and will last."""
    left = hero_cards_left(state)
    has_room = state.hand_size[rules.hand_of[hero]] + cards + rules.hero_draws <= rules.hand_limit
    return has_room and rise_chance(state, left) == 0 and left - cards >= _TURNS_TO_SPARE * rules.hero_draws


@jit_out_of_line
def is_free_gain(state: State, rules: Rules, action: Action) -> bool:
    """Return whether an action uses an ability that gains something now and uses up nothing that lasts."""
    if action.kind != Kind.USE_ABILITY:
        return False
    ability, frame = rules.abilities[action.item], top(state)
    is_event = frame.step == Step.TRIGGERED
    # Lowering despair is worth as much now as later, so there is no reason to save it.
    is_timeless = ability.ops == 1 << Op.DESPAIR and ability.health_cost + ability.card_cost == 0
    if (is_scarce(rules, ability) and not is_timeless) or not (is_event or ability.limit_bits != 0):
        return False
    user = action.hero
    that_hero = frame.hero if is_event else user
    there = frame.space if is_event else state.position[user]
    row, actions, gains, is_harmless = ability.first_effect + 0, -ability.actions, False, True
    before_options = actions, gains, is_harmless
    while True:
        effect = rules.effects[row]
        aimed = aim(state, rules, effect, user, that_hero, there, frame.counts)
        is_own_draw = effect.op == Op.DRAW and aimed.heroes == 1 << user and aimed.amount > 0
        is_safe_draw = is_own_draw and _is_safe_draw(state, rules, user, aimed.amount)
        is_harmless &= _is_gain(effect) or has(_PREPARES, effect.op) or is_safe_draw
        gains |= is_safe_draw
        if effect.op == Op.EITHER:
            before_options = actions, gains, is_harmless
        elif effect.op == Op.EXTRA_ACTIONS:
            actions += effect.amount
        elif effect.op == Op.HEAL or effect.op == Op.REST:
            gains |= open_to(state, rules, Op.HEAL, aimed.heroes) != 0
        elif effect.op == Op.GRANT:
            # One that ends with the turn gains nothing once the actions are over.
            gains |= is_event or not has(rules.ends_with_turn, effect.slot) or effect.rolls == 0
        elif _is_gain(effect):
            gains |= could_do(state, rules, effect, user, that_hero, there, frame.counts)
        if effect.is_last or effect.op == Op.OR:
            is_gain = is_harmless and (actions > 0 or (actions == 0 and gains))
            if is_gain or effect.is_last:
                return is_gain
            actions, gains, is_harmless = before_options
        row += 1
