"""The lapses of weaker play, as compiled code draws them.

A lapse lasts a whole turn. A player who has forgotten an ability does not remember it for the next action, and one who
overrates a space goes on doing so. That keeps a turn coherent, where a fresh draw at each decision would zigzag.
"""

from lichsim.compiler.jit import jit
from lichsim.engine.context import Context
from lichsim.engine.records import NONE, Int32, Record
from lichsim.engine.rng import derive
from lichsim_policies.learned.memory import A_GLANCE, USUAL

ALWAYS = 1024
"""The chances in `Lapses` are out of this number."""
FORGOTTEN = 1 << 19
"""This much is taken off the score of a forgotten action, which puts it below any other that is worth taking."""
_LOOKING_AHEAD, _FORGETTING, _MISJUDGING = range(3)


class Lapses(Record):
    """Says how far a level falls short of the expert, apart from its habits."""

    looks_ahead: Int32
    """How far the skill is from the heuristic's to the expert's. The further, the more turns get a look-ahead."""
    forgets: Int32
    """The chance that an ability or a special card is forgotten for a turn."""
    misjudges: Int32
    """The most points by which an action that costs no card can be overrated."""


@jit
def _drawn(context: Context, turn: int, lapse: int, subject: int) -> int:
    """Return a random number below ALWAYS, which is the same whenever it is asked for in this turn of this game."""
    return derive(derive(context.stream.key, 4 * turn + lapse), subject) % ALWAYS


@jit
def care_taken(lapses: Lapses, context: Context, turn: int, glancing_percent: int) -> int:
    """Return the care with which the expert plays this turn, or NONE if the turn is left to the rules of thumb.

    Glances take over from those rules in the first `glancing_percent` of the way to the expert, and then plans do.
    """
    expertise, drawn = 100 * lapses.looks_ahead, _drawn(context, turn, _LOOKING_AHEAD, 0)
    if glancing_percent * ALWAYS + (100 - glancing_percent) * drawn < expertise:
        return USUAL
    return A_GLANCE if glancing_percent > 0 and glancing_percent * drawn < expertise else NONE + 0


@jit
def is_forgotten(lapses: Lapses, context: Context, turn: int, ability: int) -> bool:
    """Return whether an ability is forgotten in this turn. Every ability, boxed or homebrew, has the same chance."""
    return _drawn(context, turn, _FORGETTING, ability) < lapses.forgets


@jit
def overrating(lapses: Lapses, context: Context, turn: int, action: int) -> int:
    """Return the points by which an action is overrated in this turn. `action` is any number that stands for it."""
    return _drawn(context, turn, _MISJUDGING, action) * lapses.misjudges // ALWAYS


@jit
def best_scored(context: Context, count: int) -> int:
    """Return the index of the first action with the highest score."""
    best, best_score = 0, context.scores[0]
    for index in range(1, count):
        score = context.scores[index]
        best, best_score = index if score > best_score else best, max(score, best_score)
    return best
