"""A policy in plain Python. Try: lichsim run --policy experiments/plain_policy.py"""

import lichsim


@lichsim.policy(game="lich-king")
def pilgrim(view, actions):
    """Quests while healthy, rests when hurt, and fights stacks on the way."""
    hero = view.hero
    is_hurt = hero.health <= 3

    def appeal(action):
        if action.kind in ("move", "flight_path"):
            return -min(view.distance(action.space, quest.space) for quest in view.quests)
        if action.kind == "fight":
            return 2 if view.ghouls[hero.space] >= 2 and not is_hurt else -9
        return {"quest": -9 if is_hurt else 1, "rest": 3 if is_hurt else -9, "pass": -8}.get(action.kind, -9)

    return max(actions, key=appeal)
