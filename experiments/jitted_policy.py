"""A compiled policy. Try: lichsim run --policy experiments/jitted_policy.py"""

import lichsim
from lichsim.games.lich_king import Kind


@lichsim.policy(game="lich-king", jit=True)
def brawler(state, rules, legal, count, context):
    """Fights what it finds, rests when hurt, and otherwise heads for the most ghouls next door."""
    is_hurt = state.health[state.current] <= 3
    for index in range(count):
        action, score = legal[index], 0
        if action.kind == Kind.MOVE:
            score = 10 * state.ghouls[action.space] + 1 + lichsim.random_below(context.stream, 9)
        elif action.kind == (Kind.REST if is_hurt else Kind.FIGHT):
            score = 100
        context.scores[index] = score
    context.has_scores = True  # So that a mistake takes the next-best score.
    return context.scores[:count].argmax()
