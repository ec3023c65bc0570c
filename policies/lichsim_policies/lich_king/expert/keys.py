"""Hashes positions, so that the planner can tell when it meets one again."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.rng import derive
from lichsim.games.lich_king.engine.codes import MAX_HEROES, MAX_SLOTS, Deck, Icon, Step
from lichsim.games.lich_king.engine.stack import top
from lichsim.games.lich_king.engine.state import State
from lichsim_policies.learned.planner import mixed
from lichsim_policies.lich_king.expert.memory import cache_in


@jit_out_of_line
def layout_key(state: State) -> int:
    """Return a hash of all that a turn can change, but for what moving uses up: actions, cards and abilities."""
    heroes = hands = tracks = 0
    for hero in range(MAX_HEROES):
        heroes = heroes << 12 ^ state.position[hero] << 6 ^ state.health[hero]
        hands = (
            hands << 6 ^ state.icons[hero, Icon.FIGHT] + state.icons[hero, Icon.DEFEND] + state.icons[hero, Icon.HEAL]
        )
    for region in range(MAX_SLOTS):
        tracks = tracks << 6 ^ state.progress[region]
    ghouls = mixed(mixed(mixed(state.ghoul_supply, state.ghoul_spaces), state.stacked_spaces), state.full_spaces)
    others = mixed(mixed(state.abomination_supply << 8 ^ state.despair, state.abomination_spaces), state.strongholds)
    return mixed(mixed(mixed(mixed(mixed(state.lasting_slots, heroes), hands), tracks), ghouls), others)


@jit_out_of_line
def position_key(state: State, context: Context, layout: int) -> int:
    """Return a hash of a position with this `layout_key`, but for the number of actions left."""
    hands, frame = 0, top(state)
    for hero in range(MAX_HEROES):
        hands = hands << 9 ^ state.types_held[hero] << 3 ^ state.hand_size[hero]
    unknown = state.rewards_in_hand & ~cache_in(context.scratch).known_rewards
    pending = frame.step << 16 ^ frame.hero << 8 ^ state.acting
    if frame.step == Step.ROLL:
        # A roll can leave all as it was, and is then worth trying again with fewer actions.
        pending ^= (state.actions_left << 16 ^ frame.space << 8 ^ frame.amount) << 24
        # An ability's roll may have a bonus, or effects to follow.
        pending ^= (state.stack[state.depth - 2].row + 1 << 48) * (state.depth > 2)
    spent = mixed(mixed(mixed(hands, unknown), state.rewards_in_hand), state.spent)
    # A plan that was made before a look at a deck must not outlast it.
    seen = mixed(state.seen[Deck.HERO].count << 8 ^ state.seen[Deck.SCOURGE].count, state.scourge_seen)
    return derive(mixed(mixed(mixed(layout, pending), spent), seen), 0)


@jit
def decision_key(state: State, context: Context, layout: int, count: int) -> int:
    """Return the key of a decision with `count` legal actions."""
    return position_key(state, context, layout) ^ (count << 8 | state.actions_left)
