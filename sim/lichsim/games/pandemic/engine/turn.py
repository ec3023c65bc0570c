"""The steps of a turn before and after the actions. The frame at the bottom of the stack holds the current one."""

from lichsim.compiler.jit import jit
from lichsim.engine.decks import reach_into_piles
from lichsim.engine.log import note
from lichsim.engine.records import NONE
from lichsim.engine.rng import random_member, seek_turn
from lichsim.games.pandemic.engine.cards import check_every_hand_later, check_hand_limit
from lichsim.games.pandemic.engine.codes import Ending, Event, Step, Trait
from lichsim.games.pandemic.engine.events import ANY_TIME, open_window
from lichsim.games.pandemic.engine.infection_deck import look_at_top_cards
from lichsim.games.pandemic.engine.infections import infect
from lichsim.games.pandemic.engine.objectives import check_objectives, end_game
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import push
from lichsim.games.pandemic.engine.state import Chance, State


@jit
def seek_streams(chance: Chance, turn: int) -> None:
    """Move the random streams to the start of a turn, so that its numbers do not depend on earlier turns."""
    for stream in (chance.infections, chance.bottom_infections, chance.epidemics, chance.player_cards):
        seek_turn(stream, turn)


@jit
def begin_turn(state: State, rules: Rules, chance: Chance) -> None:
    """Give the current player the turn's actions, and apply what happens as a turn starts."""
    board, frame = state.board, state.stack[0]
    player = board.current
    state.turn += 1
    board.turn += 1
    seek_streams(chance, board.turn)
    here = board.position[player]
    note(chance.log, Event.TURN, player, here, state.turn)
    is_in_scar_region = rules.region[here] == state.campaign.characters[player].scar_region
    extra = state.traits[player, Trait.ACTIONS] + state.traits[player, Trait.ACTIONS_IN_REGION] * is_in_scar_region
    board.actions_left = max(0, rules.actions + extra)
    board.has_flown_from_station = board.has_treated_nearby = False
    frame.step, frame.player = Step.ACTIONS, player
    if state.traits[player, Trait.SEES_INFECTIONS]:
        look_at_top_cards(state, chance, state.traits[player, Trait.SEES_INFECTIONS])
    for anyone in range(rules.player_count if board.turn == 1 else 0):
        check_hand_limit(state, rules, anyone)
    if rules.is_campaign and board.turn == 1:
        # Starting stations can meet an objective by themselves.
        check_objectives(state, rules, chance)


@jit
def draw_ordinary_card(state: State, chance: Chance, player: int) -> None:
    """Draw a city or an event from the player deck into a hand."""
    card = random_member(chance.player_cards, state.board.deck)
    state.board.deck &= ~(1 << card)
    state.board.hands[player] |= 1 << card
    note(chance.log, Event.DRAW, player, card, 0)


@jit
def draw_cards(state: State, rules: Rules, chance: Chance) -> None:
    """Draw the turn's player cards together, or lose the game if there are too few.

    Then come each epidemic, the hand limit, and an event window. They are pushed in the reverse of that order.
    """
    board, player, epidemics = state.board, state.board.current, 0
    board.actions_left = 0
    if board.piles.cards_left < rules.draws:
        end_game(state, Ending.CARDS)
        return
    state.stack[0].step = Step.BEGIN_INFECTIONS
    for _ in range(rules.draws):
        if reach_into_piles(board.piles, chance.epidemics) == NONE:
            draw_ordinary_card(state, chance, player)
        else:
            epidemics += 1
            note(chance.log, Event.DRAW, player, NONE, 0)
    open_window(state, rules, ANY_TIME)
    if rules.is_campaign and epidemics:
        check_every_hand_later(state, rules)
    else:
        check_hand_limit(state, rules, player)
    for later in range(epidemics):
        if later:
            open_window(state, rules, ANY_TIME)
        push(state, Step.EPIDEMIC, player, NONE, 0)


@jit
def begin_infections(state: State, rules: Rules, chance: Chance) -> None:
    """Start the infection step, with no cards to draw if One Quiet Night was played."""
    board, frame = state.board, state.stack[0]
    frame.step, frame.amount = Step.INFECT, rules.infection_rates[board.epidemics]
    if board.quiet_night:
        board.quiet_night, frame.amount = False, 0
        note(chance.log, Event.QUIET_NIGHT, 0, 0, 0)


@jit
def continue_infections(state: State, rules: Rules, chance: Chance) -> None:
    """Draw infection cards until something else has to resolve, or pass the turn on if none is left.

    The frame's `amount` counts the cards still to come. Events can be played between them.
    """
    board, frame = state.board, state.stack[0]
    while frame.amount:
        frame.amount -= 1
        # No window is needed after the last card, because an event can be played as the next turn starts. The exception
        # is a next player whose actions depend on the region where the turn starts, and who may want an airlift first.
        if frame.amount or state.traits[state.next_player[board.current], Trait.ACTIONS_IN_REGION]:
            open_window(state, rules, ANY_TIME)
        infect(state, rules, chance, False)
        if state.depth > 1 or frame.step != Step.INFECT:
            return
    chance.tally.outbreaks_by_turn[state.turn - 1] = board.outbreaks
    board.current = state.next_player[board.current]
    frame.step = Step.BEGIN_TURN
