"""Lists and carries out the actions of the action step."""

from lichsim.compiler.jit import jit, jit_rarely_run
from lichsim.engine.log import note
from lichsim.engine.primitives import has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.abilities import fire, fire_later, has_listeners, is_ready, play_card
from lichsim.games.lich_king.engine.bans import is_banned
from lichsim.games.lich_king.engine.board import area, enemies_on, heroes_on
from lichsim.games.lich_king.engine.cards import held
from lichsim.games.lich_king.engine.codes import Activity, Event, Icon, Kind, Place, Stat, Step, Trigger
from lichsim.games.lich_king.engine.dice import announce_attempt, end_attempt
from lichsim.games.lich_king.engine.health import heal
from lichsim.games.lich_king.engine.quests import open_quests
from lichsim.games.lich_king.engine.readiness import can_start
from lichsim.games.lich_king.engine.rewards import offer_rewards
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import (
    Legal,
    offer,
    offer_if,
    offer_items,
    offer_pass,
    offer_spaces,
    push,
)
from lichsim.games.lich_king.engine.standing import ability_user, spend_actions
from lichsim.games.lich_king.engine.state import Action, Chance, Frame, State


@jit
def may_rest(state: State, rules: Rules, hero: int, space: int) -> bool:
    """Return whether `hero` could take the Rest action on `space`."""
    return not (has(state.quest_spaces, space) | is_banned(state, rules, Stat.FORBID_REST, hero, space))


@jit
def _offer_abilities(state: State, rules: Rules, legal: Legal, count: int) -> int:
    """Add the actions and free actions that the current hero's abilities allow, and return the new count."""
    hero = state.current
    here = state.position[hero]
    is_unhindered = not rules.bans_abilities
    for index in range(rules.first_activated[hero], rules.first_activated[hero + 1]):
        ability = rules.abilities[rules.activated[index]]
        if (
            (state.actions_left >= ability.actions) & is_ready(state, rules, ability, hero)
            and (
                (ability.is_always_there & is_unhindered)
                or ability_user(state, rules, ability, ability.who, hero, here) != NONE
            )
            and can_start(state, rules, rules.effects[ability.first_effect], hero)
        ):
            count = offer(legal, count, Kind.USE_ABILITY, hero, NONE, rules.activated[index])
    return count


@jit
def list_action_step(state: State, rules: Rules, legal: Legal) -> int:
    """List all that the team can do in the action step, and return the number of actions."""
    hero = state.current
    here = state.position[hero]
    count = offer_pass(legal)
    if state.actions_left:
        count = offer_spaces(legal, count, Kind.MOVE, hero, area(state, rules, Place.CONNECTED, here))
        count = offer_spaces(legal, count, Kind.FLIGHT_PATH, hero, state.strongholds & ~(1 << here))
        count = offer_if(enemies_on(state, here) > 0, legal, count, Kind.FIGHT, hero, here)
        count = offer_if(has(state.quest_spaces, here), legal, count, Kind.QUEST, hero, here)
        count = offer_if(may_rest(state, rules, hero, here), legal, count, Kind.REST, hero, here)
    count = _offer_abilities(state, rules, legal, count)
    cards = held(state, rules, hero, Icon.TRAVEL) | held(state, rules, hero, Icon.HEAL)
    company = heroes_on(state, rules, here) if cards else 0
    while company:
        count = offer_items(legal, count, Kind.PLAY_CARD, lowest_bit(company), cards)
        company &= company - 1
    count = offer_rewards(state, rules, legal, count, Trigger.ANY_TIME, state.rewards_in_hand)
    return offer_rewards(state, rules, legal, count, Trigger.ACTION_STEP, state.rewards_in_hand)


@jit
def move_hero(state: State, rules: Rules, chance: Chance, hero: int, space: int, event: int) -> None:
    """Put a hero on `space` and log it as `event`. A move of several spaces leaves the first and enters the last."""
    start = state.position[hero] + 0
    if space != start:
        note(chance.log, event, hero, space, 0)
        state.position[hero] = space
        fire(state, rules, Trigger.ENTER, hero, space, 0)
        if has_listeners(rules, Trigger.LEAVE):
            # These resolve first, and see the hero where the move began.
            state.position[hero] = start
            fire(state, rules, Trigger.LEAVE, hero, start, 0)
            state.position[hero] = space


@jit_rarely_run
def can_still_attempt(state: State, rules: Rules, frame: Frame) -> bool:
    """Return whether the abilities that came before an attempt have left its hero in place, with something to do."""
    if state.position[frame.owner] != frame.origin:
        return False
    if frame.amount == Activity.QUEST:
        return has(open_quests(state, rules), frame.space)
    return frame.amount == Activity.REST or enemies_on(state, frame.space) > 0


@jit
def resolve_rest_roll(state: State, rules: Rules, chance: Chance) -> None:
    """Heal the resting hero by the roll's successes and any bonuses."""
    attempt = state.attempt
    healing = attempt.successes + attempt.bonus[Stat.ADD_HEALING]
    if has(state.strongholds, attempt.space):
        healing += rules.stronghold_healing
    heal(state, rules, chance, attempt.hero, healing)
    end_attempt(state, 0, healing)


@jit
def take_action(state: State, rules: Rules, chance: Chance, action: Action) -> None:
    """Carry out any action of the action step but the use of an ability."""
    hero = state.current
    here = state.position[hero]
    kind = action.kind
    if kind == Kind.PASS:
        state.acting = False
    elif kind == Kind.PLAY_CARD:
        value = play_card(state, rules, chance, hero, action.item)
        fire_later(state, rules, Trigger.CARD_PLAYED, hero, action.hero, NONE, rules.card_icon[action.item])
        if rules.card_icon[action.item] == Icon.TRAVEL:
            push(state, Step.TRAVEL, hero, NONE, value).hero = action.hero
        else:
            announce_attempt(
                state, rules, chance, Activity.REST, action.hero, here, value, False, int(action.hero == hero)
            )
    else:
        spend_actions(state, rules, 1)
        if kind == Kind.MOVE or kind == Kind.FLIGHT_PATH:
            move_hero(state, rules, chance, hero, action.space, Event.MOVE if kind == Kind.MOVE else Event.FLIGHT_PATH)
        else:
            activity = Activity.FIGHT if kind == Kind.FIGHT else Activity.QUEST if kind == Kind.QUEST else Activity.REST
            announce_attempt(state, rules, chance, activity, hero, here, 0, False, 0)
