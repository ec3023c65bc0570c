"""Handles the Scourge deck, the spawning of ghouls, and The Scourge Rises."""

from lichsim.compiler.jit import jit, jit_rarely_run
from lichsim.engine.decks import put_on_top
from lichsim.engine.log import note
from lichsim.engine.primitives import has
from lichsim.engine.records import NONE
from lichsim.games.lich_king.engine.abilities import fire, fire_later, has_listeners
from lichsim.games.lich_king.engine.board import spawn_ghoul
from lichsim.games.lich_king.engine.codes import Event, Step, Trigger
from lichsim.games.lich_king.engine.rewards import open_window
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.seen_cards import draw_from_scourge_deck
from lichsim.games.lich_king.engine.stack import pop, push, top
from lichsim.games.lich_king.engine.state import Chance, Frame, State


@jit
def recycle(state: State, chance: Chance) -> None:
    """Shuffle the discard pile and lay it on the deck."""
    put_on_top(state.scourge_deck, state.scourge_discards)
    state.scourge_discards = 0
    note(chance.log, Event.RESHUFFLE, 0, 0, 0)


@jit
def draw_scourge_card(state: State, chance: Chance, from_bottom: bool) -> int:
    """Draw a Scourge card and discard it. Return its space, or NONE if every card has left the game."""
    deck = state.scourge_deck
    if deck.layer_count == 0:
        recycle(state, chance)
        if deck.layer_count == 0:
            return NONE
    space = draw_from_scourge_deck(state, chance, from_bottom)
    state.scourge_discards |= 1 << space
    note(chance.log, Event.SCOURGE_CARD, space, int(from_bottom), 0)
    return space


@jit
def threaten_ghoul(state: State, rules: Rules, chance: Chance, space: int) -> None:
    """Spawn a ghoul, after any ability has had its chance to prevent it."""
    if has_listeners(rules, Trigger.WOULD_SPAWN):
        push(state, Step.GHOUL, state.current, space, 1)
        fire(state, rules, Trigger.WOULD_SPAWN, state.current, space, 0)
    else:
        spawn_ghoul(state, rules, chance, space)


@jit
def place_threatened_ghoul(state: State, rules: Rules, chance: Chance, space: int) -> None:
    """Spawn a ghoul that no ability has prevented. The Scourge Rises only fills its space, so it never overruns."""
    waiting = state.stack[state.depth - 1 - (top(state).step == Step.GHOULS)]
    if waiting.step != Step.NEW_ABOMINATION or not has(state.full_spaces, space):
        spawn_ghoul(state, rules, chance, space)


@jit
def next_ghoul(state: State, rules: Rules, chance: Chance) -> None:
    """Spawn the next of the ghouls that the top frame still has to place."""
    frame = top(state)
    space, remaining = frame.space, frame.amount
    frame.amount -= 1
    if remaining <= 1:
        pop(state)
    if remaining > 0:
        threaten_ghoul(state, rules, chance, space)


@jit
def reveal_scourge_card(state: State, rules: Rules, chance: Chance) -> None:
    """Reveal one card of the spawning step and spawn its ghoul, unless the step has been skipped."""
    space = NONE if state.skip_spawning else draw_scourge_card(state, chance, False)
    if space != NONE:
        threaten_ghoul(state, rules, chance, space)


@jit_rarely_run
def reveal_extra_card(state: State, rules: Rules, chance: Chance, frame: Frame) -> None:
    """Reveal the next of the Scourge cards that an effect calls for, and spawn its ghoul."""
    frame.amount -= 1
    if frame.amount == 0:
        pop(state)
    space = draw_scourge_card(state, chance, False)
    if space != NONE:
        threaten_ghoul(state, rules, chance, space)


@jit
def scourge_rises(state: State, rules: Rules, chance: Chance) -> None:
    """Resolve The Scourge Rises. The bottom card's space is filled with ghouls and gets an abomination."""
    state.rises += 1
    note(chance.log, Event.RISE, rules.scourge_rates[state.rises], 0, 0)
    space = draw_scourge_card(state, chance, True)
    if space == NONE:
        return
    if not state.citadel_open:
        state.lich_king = rules.region[space]
        note(chance.log, Event.LICH_KING, state.lich_king, 0, 0)
    fire_later(state, rules, Trigger.SCOURGE_RISES, state.current, state.current, space, 0)
    push(state, Step.RECYCLE, state.current, NONE, 0)
    open_window(state, rules, Trigger.MID_RISE)
    push(state, Step.NEW_ABOMINATION, state.current, space, 0)
    push(state, Step.GHOULS, state.current, space, rules.ghouls_per_space - state.ghouls[space])
