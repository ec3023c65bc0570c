"""Recognizes the abilities whose use needs no judgement: those that only harm, and those that help at no cost.

The network never met such abilities in training, and is blind to some of what they do, so rules decide instead.
"""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.codes import Kind, Op, Step
from lichsim.games.lich_king.engine.effects import changes_anything
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import top
from lichsim.games.lich_king.engine.state import Action, State
from lichsim.games.lich_king.engine.targets import can_start, origin_of, subjects


@jit
def _is_harm(op: int) -> bool:
    return op in (Op.HURT, Op.SPAWN, Op.SPAWN_ABOMINATION, Op.DESPAIR, Op.REPLACE_QUEST)


@jit
def _only_prepares(op: int) -> bool:
    """Return whether an effect does nothing but set up the effects after it."""
    return op in (Op.ROLL, Op.CHOOSE_HERO)


@jit
def _is_gain(op: int) -> bool:
    """Return whether an effect can never hurt. Moves, fights and strikes are left to the network, which times them."""
    return op in (Op.HEAL, Op.STRONGHOLD, Op.EXTRA_ACTIONS, Op.SKIP_SPAWNING, Op.SKIP_ABOMINATIONS, Op.PREVENT)


@jit
def only_harms(rules: Rules, ability: int) -> bool:
    """Return whether none of an ability's effects could do the team any good."""
    row = rules.abilities[ability].first_effect + 0
    while _is_harm(rules.effects[row].op) or _only_prepares(rules.effects[row].op):
        if rules.effects[row].is_last:
            return True
        row += 1
    return False


@jit_out_of_line
def is_free_gain(state: State, rules: Rules, action: Action) -> bool:
    """Return whether an action uses an ability that gains something now and uses up nothing that lasts."""
    if action.kind != Kind.USE_ABILITY:
        return False
    ability, frame = rules.abilities[action.item], top(state)
    is_event = frame.step == Step.TRIGGERED
    is_scarce = ability.leaves_game or ability.health_cost > 0 or ability.limit_bit & rules.once_a_game != 0
    if is_scarce or not (is_event or ability.limit_bit != 0):
        return False
    user = action.hero
    that_hero = frame.hero if is_event else user
    there = frame.space if is_event else state.position[user]
    row, actions, gains = ability.first_effect + 0, -int(ability.takes_action), False
    while _is_gain(rules.effects[row].op) or _only_prepares(rules.effects[row].op):
        effect = rules.effects[row]
        origin = origin_of(state, effect, user, that_hero, there)
        if effect.op == Op.EXTRA_ACTIONS:
            actions += effect.amount
        elif effect.op == Op.STRONGHOLD:
            gains |= can_start(state, rules, effect, user)
        elif _is_gain(effect.op) and effect.amount > 0 and origin != NONE:
            heroes = subjects(state, rules, effect, user, that_hero, origin)
            gains |= changes_anything(state, rules, effect, heroes, origin)
        if effect.is_last:
            return actions > 0 or (actions == 0 and gains)
        row += 1
    return False
