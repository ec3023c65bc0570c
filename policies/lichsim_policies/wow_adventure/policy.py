"""Registers the heuristic, which scores every legal action and takes the best."""

from pathlib import Path

from lichsim.api.policies import register
from lichsim.api.training import Trainer
from lichsim.engine.context import Context
from lichsim.engine.rng import random_below
from lichsim.games.wow_adventure.engine.codes import Kind, Step
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import Legal, State
from lichsim_policies.weight_sets import WeightSets
from lichsim_policies.wow_adventure.judge import judge
from lichsim_policies.wow_adventure.movement import score_movement
from lichsim_policies.wow_adventure.questions import score_answers
from lichsim_policies.wow_adventure.weights import WEIGHT_NAMES, parameters_from

SETS = WeightSets(
    "wow-adventure", "heuristic", WEIGHT_NAMES, parameters_from, None, Path(__file__).with_name("weights.toml")
)


def _trainer() -> Trainer:
    """Return the trainer of the weights. Its module is imported late, because playing does not need it."""
    from lichsim_policies.wow_adventure.tuning import trainer_for

    return trainer_for(SETS)


@register("heuristic", game="wow-adventure", trusted=True, configure=SETS.configure, trainer=_trainer, judge=judge)
def heuristic(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> int:
    """Heads for levels, quests and trophies, fights what pays, and wears the best that it has."""
    if state.stack[state.depth - 1].step == Step.MOVEMENT:
        score_movement(state, rules, legal, count, context)
    else:
        score_answers(state, rules, legal, count, context)
    # Find the first of the best scores, and count the actions that share it.
    best, top, ties = 0, context.scores[0], 1
    for index in range(1, count):
        score = context.scores[index]
        best, ties, top = index if score > top else best, ties * (score <= top) + (score >= top), max(top, score)
    # Ties are broken at random, since they would otherwise always go against the rival who is listed first.
    skips = random_below(context.stream, ties) if ties > 1 and legal[best].kind != Kind.PASS else 0
    while skips:
        best += 1
        skips -= context.scores[best] == top
    context.has_scores = True
    return best
