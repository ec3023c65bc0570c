"""Defines the parameters that every learned player has, and how its scratch memory begins."""

from lichsim.compiler.jit import jit
from lichsim.engine.context import CERTAIN_WIN
from lichsim.engine.primitives import copy_record, viewer
from lichsim.engine.records import Int8, Record
from lichsim_policies.learned.network import A_NAT, Activations, Estimate, Network
from lichsim_policies.learned.planner import MAX_WIDTH, Breadth, Plan

USUAL, A_GLANCE, DELIBERATE = range(3)
"""At a glance, a player tries only the policy head's favourites, one move deep. When it deliberates, as for a search,
it plans afresh and more widely, and scores every good move."""
GLANCE_GAP = 3 * A_NAT // 2
RISK_TO_NARROW = CERTAIN_WIN * 3 // 10
"""A planner with `easing` narrows once the chance of losing is below this."""
RISK_TO_GLANCE = CERTAIN_WIN // 64
"""It only glances once the chance of losing is below this."""
NARROW_GAP, NARROW_WIDTH = 5 * A_NAT // 2, 2
MARGIN_SIXTEENTHS = 2
"""The margin makes up this much of a score. It decides where the chance of winning hardly differs between moves."""


class Player(Record):
    """Holds the parameters that every learned player has."""

    network: Network
    breadth: Breadth


class Notes(Record):
    """Holds what every learned player keeps during a game."""

    activations: Activations
    estimate: Estimate
    """The worth of the position that was evaluated last. For a game that is over, it is the result."""
    plan: Plan
    care: Int8
    """How much thought the next decision gets: USUAL, A_GLANCE or DELIBERATE."""


notes_in = viewer(Notes)


@jit
def set_breadth(breadth: Breadth, player: Player, care: int) -> None:
    """Fill in the breadth with which a player plans, for one of the degrees of care."""
    copy_record(breadth, player.breadth)
    if care == A_GLANCE:
        breadth.width, breadth.prior_gap = 0, GLANCE_GAP
    elif care == DELIBERATE:
        breadth.width, breadth.prior_gap = min(4 * breadth.width, MAX_WIDTH), breadth.prior_gap + 2 * A_NAT
        breadth.slack_percent, breadth.trust_permille = 2 * breadth.slack_percent, breadth.trust_permille // 2


@jit
def ease_off(breadth: Breadth, win: int) -> None:
    """Narrow a breadth as far as the chance of winning allows. Thought gains the most where the game is in doubt."""
    if breadth.easing == 0:
        return
    loss = max(1, CERTAIN_WIN - win)
    breadth.width *= loss >= RISK_TO_GLANCE
    while loss < RISK_TO_NARROW and breadth.prior_gap > GLANCE_GAP:
        loss, breadth.prior_gap = 2 * loss, max(GLANCE_GAP, breadth.prior_gap - breadth.easing)
    if breadth.prior_gap <= NARROW_GAP:
        breadth.width = min(breadth.width, NARROW_WIDTH)


@jit
def score_of(win: int, margin: int) -> int:
    """Return the one number that a player maximises, as a share of CERTAIN_WIN."""
    return (16 - MARGIN_SIXTEENTHS) * win + MARGIN_SIXTEENTHS * margin >> 4


@jit
def below_a_win(estimate: Estimate, margin_of_a_win: int) -> int:
    """Return an estimate's score, held below that of a win with this margin, so that winning at once comes first."""
    score = score_of(estimate.win, estimate.margin)
    excess = max(0, score - score_of(CERTAIN_WIN, margin_of_a_win))
    # A little of the excess stays, to keep such estimates in their order.
    return score - excess + (excess >> 7)
