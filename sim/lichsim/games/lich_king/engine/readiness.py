"""Decides whether an effect would do anything, and so whether an ability or one of its options is offered."""

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.cards import any_holds
from lichsim.games.lich_king.engine.codes import Kind, Op, Place, Step
from lichsim.games.lich_king.engine.health import room_to_heal
from lichsim.games.lich_king.engine.looking import look_changes_anything
from lichsim.games.lich_king.engine.rules import EffectRow, Rules
from lichsim.games.lich_king.engine.seen_cards import is_shuffled
from lichsim.games.lich_king.engine.stack import Legal, impending, offer, offer_pass
from lichsim.games.lich_king.engine.state import Counts, Frame, State
from lichsim.games.lich_king.engine.targets import aim, has_targets, reach
from lichsim.games.lich_king.engine.turn import scourge_cards_to_come


@jit_out_of_line
def open_to(state: State, rules: Rules, op: int, heroes: int) -> int:
    """Return those of `heroes` whose health a `heal` or a `hurt` could change."""
    for hero in range(rules.hero_count):
        room = room_to_heal(state, rules, hero) if op == Op.HEAL else state.health[hero] + 0
        heroes &= ~(int(room == 0) << hero)
    return heroes


@jit_out_of_line
def changes_anything(state: State, rules: Rules, effect: EffectRow, heroes: int, origin: int, amount: int) -> bool:
    """Return whether an effect would change the game, once it has no choices left to ask for."""
    op = effect.op
    if amount == 0:
        return False
    if op == Op.HEAL or op == Op.HURT:
        return open_to(state, rules, op, heroes) != 0
    if op == Op.REMOVE_GHOULS:
        return reach(state, rules, effect, origin) & state.ghoul_spaces != 0
    if op == Op.SPAWN or op == Op.SPAWN_ABOMINATION:
        return reach(state, rules, effect, origin) != 0
    if op == Op.SKIP_SPAWNING:
        # Before the hero draw, a Scourge rate of 0 can still rise.
        is_early = state.stack[0].step == Step.ACTIONS or state.stack[0].step == Step.DRAW
        return scourge_cards_to_come(state, rules) > 0 or (is_early and not state.skip_spawning)
    if op == Op.SKIP_ABOMINATIONS:
        return not state.skip_abominations and state.stack[0].step != Step.END_TURN
    if op == Op.PREVENT or op == Op.REDUCE_DAMAGE:
        return impending(state).amount != 0
    if op == Op.DISCARD:
        return any_holds(state, rules, heroes, effect.multiplier.icons)
    if op == Op.LOOK:
        return heroes != 0 and look_changes_anything(state, effect, amount)
    if op == Op.SHUFFLE_SCOURGE:
        return not is_shuffled(state)
    if op == Op.REFRESH:
        return state.spent & rules.refreshable != 0
    return heroes != 0 and (op != Op.DESPAIR or amount > 0 or state.despair > 0)


@jit_out_of_line
def could_do(
    state: State, rules: Rules, effect: EffectRow, user: int, that_hero: int, there: int, counts: Counts
) -> bool:
    """Return whether an effect, if it started now, would have something to choose or would change something."""
    aimed = aim(state, rules, effect, user, that_hero, there, counts)
    if not effect.asks:
        return changes_anything(state, rules, effect, aimed.heroes, aimed.origin, aimed.amount)
    takes_own_space = effect.op == Op.REMOVE_GHOULS and effect.where == Place.GROUP and not effect.optional
    return (takes_own_space and aimed.amount > 0 and state.ghouls[aimed.origin] > 0) or has_targets(
        state, rules, effect, aimed
    )


@jit
def can_start(state: State, rules: Rules, effect: EffectRow, user: int) -> bool:
    """Return whether an ability that begins with this effect has anything to choose from."""
    return effect.always_has_targets or could_do(state, rules, effect, user, user, state.position[user], state.counts)


@jit
def next_option(rules: Rules, row: int) -> int:
    """Return the first row of the option after the one that begins at `row`, or NONE if that is the last."""
    while rules.effects[row].op != Op.OR:
        if rules.effects[row].is_last or rules.effects[row].op == Op.EITHER:
            return NONE
        row += 1
    return row + 1


@jit_rarely_run
def open_option(state: State, rules: Rules, frame: Frame, row: int) -> int:
    """Return the first row of the first option, from that at `row` on, whose first effect can do something, or NONE."""
    while row != NONE:
        if could_do(state, rules, rules.effects[row], frame.owner, frame.hero, frame.space, frame.counts):
            break
        row = next_option(rules, row)
    return row


@jit_rarely_run
def list_options(state: State, rules: Rules, legal: Legal, frame: Frame) -> int:
    """List the options of the `either` in `frame`, with a pass if it is optional, and return their number."""
    count = offer_pass(legal) if rules.effects[frame.row].optional else 0
    row = open_option(state, rules, frame, frame.row + 1)
    while row != NONE:
        count = offer(legal, count, Kind.CHOOSE_OPTION, frame.owner, NONE, row)
        row = open_option(state, rules, frame, next_option(rules, row))
    return count
