"""Runs a fight, from its roll to its damage."""

from lichsim.compiler.jit import jit, jit_rarely_run
from lichsim.engine.log import note
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.abilities import fire_later, has_listeners, keep_roll, play_card
from lichsim.games.lich_king.engine.board import enemies_on, slay
from lichsim.games.lich_king.engine.cards import offer_help
from lichsim.games.lich_king.engine.codes import ALL, Activity, Event, Icon, Kind, Stat, Step, Trigger
from lichsim.games.lich_king.engine.dice import end_with_damage
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.stack import Legal, offer, pop, push
from lichsim.games.lich_king.engine.state import Action, Chance, Frame, State


@jit
def list_fight(state: State, rules: Rules, legal: Legal) -> int:
    """List the strikes, conversions and Fight cards on offer, and return their number.

    A strike is left out if its spare successes could remove another enemy.
    """
    attempt = state.attempt
    present = state.abominations[attempt.space]
    beyond_ghouls = max(0, attempt.successes - state.ghouls[attempt.space])
    fewest = min(present, beyond_ghouls // rules.abomination_health)
    most = min(present, attempt.successes // rules.abomination_health)
    count = 0
    for abominations in range(fewest, most + 1):
        count = offer(legal, count, Kind.STRIKE, attempt.hero, attempt.space, abominations)
    if attempt.convertible:
        count = offer(legal, count, Kind.CONVERT_BLOCK, attempt.hero, NONE, NONE)
    return offer_help(state, rules, legal, count, attempt.hero, Icon.FIGHT)


@jit_rarely_run
def _interrupt_fight(state: State, rules: Rules, player: int) -> None:
    """Announce a Fight card. What answers it may roll dice or start another fight, so this one is kept in a frame."""
    attempt = state.attempt
    frame = push(state, Step.RESUME_FIGHT, attempt.hero, attempt.space, min(attempt.convertible, ALL))
    frame.origin = attempt.space
    keep_roll(state, frame.counts)
    frame.counts.cards_played, frame.may_stop = attempt.cards_played, attempt.unharmed
    frame.choices_left = max(-ALL, min(attempt.bonus[Stat.ADD_DAMAGE], ALL))
    fire_later(state, rules, Trigger.CARD_PLAYED, player, attempt.hero, NONE, Icon.FIGHT)


@jit
def resume_fight(state: State, frame: Frame) -> None:
    """Restore the fight that a RESUME_FIGHT frame has kept, or drop it if its hero has been defeated since."""
    if frame.origin == NONE:
        pop(state)
        return
    attempt, counts = state.attempt, frame.counts
    attempt.activity, attempt.hero, attempt.space = Activity.FIGHT, frame.owner, frame.space
    attempt.successes, attempt.blocks, attempt.cards_played = counts.successes, counts.blocks, counts.cards_played
    attempt.convertible, attempt.unharmed = frame.amount, frame.may_stop
    attempt.bonus[Stat.ADD_DAMAGE] = frame.choices_left


@jit
def answer_fight(state: State, rules: Rules, chance: Chance, action: Action) -> None:
    """Play a Fight card, convert a block, or strike and so end the fight."""
    attempt = state.attempt
    if action.kind == Kind.PLAY_CARD:
        attempt.successes += play_card(state, rules, chance, action.hero, action.item)
        if has_listeners(rules, Trigger.CARD_PLAYED):
            _interrupt_fight(state, rules, action.hero)
    elif action.kind == Kind.CONVERT_BLOCK:
        attempt.convertible -= 1
        attempt.blocks -= 1
        attempt.successes += 1
        note(chance.log, Event.CONVERT_BLOCK, attempt.hero, 0, 0)
    else:
        pop(state)
        for_ghouls = attempt.successes - action.item * rules.abomination_health
        removed = slay(state, rules, chance, attempt.space, for_ghouls, action.item)
        end_with_damage(state, rules, chance, enemies_on(state, attempt.space), removed)
