"""Runs a look-ahead on to where it can be judged, with quick rules for the small decisions on the way.

In the real game each of those decisions gets a look-ahead of its own.
"""

from lichsim.compiler.jit import jit, jit_out_of_line, jit_rarely_run
from lichsim.constants import Outcome
from lichsim.engine.primitives import has
from lichsim.games.lich_king.engine.abominations import distance_to_heroes
from lichsim.games.lich_king.engine.cards import helpers
from lichsim.games.lich_king.engine.codes import Icon, Kind, Op, Step, Trigger
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import Legal, impending, pop, top
from lichsim.games.lich_king.engine.state import Action, Chance, State
from lichsim.games.lich_king.engine.state_machine import (
    MAX_STEPS_BETWEEN_DECISIONS,
    answer,
    awaits_decision,
    list_actions,
    run_step,
)
from lichsim.games.lich_king.engine.turn import scourge_rate
from lichsim_policies.lich_king.obvious_abilities import only_harms, only_harms_from

MOST_QUICK_DECISIONS = 200


@jit_out_of_line
def take(state: State, rules: Rules, chance: Chance, action: Action) -> None:
    """Take an action. This wraps the engine's `answer` so that it is compiled once, and not into every caller."""
    answer(state, rules, chance, action)


@jit_out_of_line
def list_legal(state: State, rules: Rules, legal: Legal) -> int:
    """List the legal actions and return their number. This wraps `list_actions` so that it is compiled once."""
    return list_actions(state, rules, legal)


@jit
def _awaits_chance(state: State, rules: Rules, chance: Chance) -> bool:
    """Return whether the next step would roll a die or draw a card."""
    frame = top(state)
    if frame.step == Step.ROLL:
        return chance.loaded_count == 0
    if frame.step == Step.SCOURGE_CARD:
        return not state.skip_spawning
    if frame.step == Step.SPAWN_STEP:
        return not state.skip_spawning and frame.amount < scourge_rate(state, rules)
    # A card that an effect has drawn is already an imagined one, so what it brings is played out.
    return frame.step == Step.DRAW or (frame.step == Step.RISE and state.stack[0].step == Step.SPAWN_STEP)


@jit_out_of_line
def advance(state: State, rules: Rules, chance: Chance, past_chance: bool) -> bool:
    """Run the game, and return True at a decision, or False at the end, a roll or a draw.

    With `past_chance`, a roll or a draw that comes at once is played, and not stopped at.
    """
    for _ in range(MAX_STEPS_BETWEEN_DECISIONS):
        if state.outcome != Outcome.PLAYING:
            return False
        if awaits_decision(state, rules, top(state)):
            return True
        if _awaits_chance(state, rules, chance) and not past_chance:
            return False
        past_chance = False
        run_step(state, rules, chance)
    state.outcome = Outcome.CAPPED
    return False


@jit
def _fight_goal(state: State, rules: Rules, successes: int) -> int:
    """Return how many of `successes` are worth having: enough for abominations, or else for the ghouls."""
    space = state.attempt.space
    abominations = min(state.abominations[space], successes // rules.abomination_health)
    return abominations * rules.abomination_health if abominations else min(state.ghouls[space], successes)


@jit
def _card_points(state: State, rules: Rules) -> int:
    """Return the total value of the Fight cards that could be played in the fight under way."""
    points, heroes = 0, helpers(state, rules, state.attempt.hero, Icon.FIGHT)
    for hero in range(rules.hero_count if heroes else 0):
        for card in range(rules.card_types):
            is_playable = has(heroes, hero) & (rules.card_icon[card] == Icon.FIGHT)
            points += state.cards[rules.hand_of[hero], card] * rules.card_value[card] * is_playable
    return points


@jit_out_of_line
def successes_wanted(state: State, rules: Rules, with_cards: bool) -> int:
    """Return how many successes Fight cards should add to those that the roll and its blocks can give."""
    attempt = state.attempt
    without_cards = attempt.successes + attempt.convertible
    if without_cards >= state.ghouls[attempt.space] + state.abominations[attempt.space] * rules.abomination_health:
        return 0
    return _fight_goal(state, rules, without_cards + _card_points(state, rules)) - without_cards if with_cards else 0


@jit_rarely_run
def _quick_choice_score(state: State, rules: Rules, action: Action) -> int:
    """Do as `_quick_score` does, for the choices within an ability. A series of targets stops as soon as it may."""
    frame = top(state)
    op = rules.effects[frame.row].op
    if frame.step == Step.OPTION:
        return -1 if only_harms_from(rules, action.item) or rules.effects[action.item].op == Op.HURT else 1
    if op == Op.SPAWN or (frame.step == Step.DESTINATION and frame.amount == 0):
        return -1 - state.ghouls[action.space]
    if op == Op.SPAWN_ABOMINATION or frame.step == Step.DESTINATION:
        return distance_to_heroes(state, rules, action.space)
    if op == Op.HURT or op == Op.REDIRECT:
        return state.health[action.hero] - (state.health[impending(state).owner] if op == Op.REDIRECT else 0)
    if op == Op.HEAL or op == Op.REST:
        return rules.max_health[action.hero] - state.health[action.hero]
    return 1 if op == Op.FIGHT or op == Op.QUEST or op == Op.ADVANCE_QUEST else -1


@jit
def _quick_score(state: State, rules: Rules, action: Action, wanted: int) -> int:
    """Score an action by rule of thumb. A pass scores 0, and `wanted` comes from `successes_wanted`."""
    frame, kind, attempt = top(state), action.kind, state.attempt
    step = frame.step
    if kind == Kind.PASS:
        return 0
    if kind == Kind.STRIKE:
        return action.item
    if kind == Kind.CONVERT_BLOCK:
        can_use = wanted > 0 or _fight_goal(state, rules, attempt.successes + attempt.convertible) > attempt.successes
        return 1000 if can_use else -1
    if step == Step.FIGHT:
        return 100 - abs(rules.card_value[action.item] - wanted) if wanted > 0 else -1
    if step == Step.DEFEND:
        wounds, hand = state.wounds[frame.owner], rules.hand_of[action.hero]
        can_spare = state.icons[hand, Icon.DEFEND] > 1 or state.hand_size[hand] + 1 >= rules.hand_limit
        is_worth_it = wounds >= state.health[frame.owner] or (can_spare and wounds >= rules.card_value[action.item])
        return state.icons[hand, Icon.DEFEND] if is_worth_it else -1
    if kind == Kind.DISCARD:
        return (
            100 * state.icons[rules.hand_of[action.hero], rules.card_icon[action.item]] - rules.card_value[action.item]
        )
    if step == Step.ABOMINATION_STRIKE:
        return state.health[action.hero] - state.wounds[action.hero]
    if step == Step.TRIGGERED:
        averts_overrun = frame.amount == Trigger.WOULD_SPAWN and has(state.full_spaces, frame.space)
        ability = rules.abilities[frame.row]
        averts_defeat = frame.amount > Trigger.WOULD_SPAWN and impending(state).amount >= state.health[frame.hero]
        is_worth_it = averts_overrun or averts_defeat or ability.health_cost + ability.card_cost == 0
        return 1 if is_worth_it and not only_harms(rules, frame.row) else -1
    if step > Step.DISCARD:
        return _quick_choice_score(state, rules, action)
    return 1 if kind == Kind.CONTRIBUTE else -1


@jit
def decide_quickly(state: State, rules: Rules, chance: Chance, legal: Legal, with_cards: bool) -> None:
    """Make the decision that the game waits for by rule of thumb. `with_cards` allows Fight cards."""
    count, best = list_legal(state, rules, legal), 0
    if count > 1:
        wanted = successes_wanted(state, rules, with_cards) if top(state).step == Step.FIGHT else 0
        best_score = -1000
        for index in range(count):
            score = _quick_score(state, rules, legal[index], wanted)
            best, best_score = index if score > best_score else best, max(score, best_score)
    take(state, rules, chance, legal[best])


@jit_out_of_line
def advance_past_discards(state: State, rules: Rules, chance: Chance, legal: Legal) -> bool:
    """Do as `advance` does, but choose by rule of thumb any cards that must be discarded on the way."""
    while advance(state, rules, chance, False):
        if top(state).step != Step.DISCARD:
            return True
        decide_quickly(state, rules, chance, legal, False)
    return False


@jit_out_of_line
def fast_forward(state: State, rules: Rules, chance: Chance, legal: Legal, with_cards: bool) -> None:
    """Run on to the action step, a stronghold to place, a roll or a draw. `with_cards` allows Fight cards."""
    for _ in range(MOST_QUICK_DECISIONS):
        if not advance(state, rules, chance, False):
            return
        step = top(state).step
        if step == Step.ACTIONS or step == Step.STRONGHOLD:
            return
        if step == Step.REWARD_WINDOW:
            pop(state)
            continue
        decide_quickly(state, rules, chance, legal, with_cards)
