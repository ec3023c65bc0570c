"""Set-up, and the phases of a turn."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.decks import add_to_bag
from lichsim.engine.log import note
from lichsim.engine.primitives import clear_record
from lichsim.engine.records import NONE
from lichsim.engine.rng import open_stream, random_below, random_member
from lichsim.games.wow_adventure.engine.board import is_in_city
from lichsim.games.wow_adventure.engine.cards import EVERYONE, draw_to_limit
from lichsim.games.wow_adventure.engine.codes import (
    DISCOVERIES,
    LEVELS,
    MAX_PLAYERS,
    MAX_SPACES,
    MAX_TURNS,
    Discovery,
    Event,
    Phase,
    Slot,
    Step,
    Verb,
    When,
    Who,
)
from lichsim.games.wow_adventure.engine.powers import standing_bonus, trigger_powers
from lichsim.games.wow_adventure.engine.quests import maintain_quests, take_quest
from lichsim.games.wow_adventure.engine.rules import Rules
from lichsim.games.wow_adventure.engine.state import Chance, State, at_this_turn, push


@jit
def open_streams(chance: Chance, key: int) -> None:
    """Open every random stream for the game that `key` identifies."""
    open_stream(chance.seating, key, 0)
    open_stream(chance.movement_die, key, 1)
    open_stream(chance.quests, key, 2)
    open_stream(chance.tokens, key, 3)
    open_stream(chance.losses, key, 4)
    open_stream(chance.combat_dice[0], key, 5)
    open_stream(chance.combat_dice[1], key, 6)
    for level in range(LEVELS):
        open_stream(chance.challenges[level], key, 10 + level)
    for seat in range(MAX_PLAYERS):
        open_stream(chance.abilities[seat], key, 20 + seat)


@jit
def lay_out(state: State, rules: Rules, chance: Chance, key: int) -> None:
    """Fill the decks, seat the players, deal the starting quests, and ask each player for a starting city."""
    clear_record(state)
    clear_record(chance.tally)
    open_streams(chance, key)
    order, waiting, quests = chance.tally.order, (1 << rules.players) - 1, rules.quest_decks[0]
    chance.tally.winner = state.defender = state.global_event = state.enemy_card = NONE
    state.elite_quests, state.stale = rules.quest_decks[1], EVERYONE
    for level in range(LEVELS):
        state.decks[level].shuffled = rules.decks[level].cards
    for kind in range(DISCOVERIES):
        add_to_bag(state.pile, kind, rules.discoveries[kind])
    for space in range(MAX_SPACES):
        state.event_at[space] = NONE
    for place in range(rules.players):
        order[place] = random_member(chance.seating, waiting) if rules.random_seating else place
        waiting &= ~(1 << order[place])
    for place in range(rules.players):
        seat = order[place]
        player = state.players[seat]
        player.left, player.right = (
            order[(place + 1) % rules.players],
            order[(place + rules.players - 1) % rules.players],
        )
        player.deck, player.worn[Slot.WEAPON], player.worn[Slot.ARMOR] = rules.characters[seat].deck, NONE, NONE
        push(state, Step.START_CITY, order[rules.players - 1 - place], NONE)
        for _ in range(rules.starting_quests):
            if quests:
                quest = random_member(chance.quests, quests)
                quests &= ~(1 << quest)
                take_quest(state, rules, chance, seat, quest)
    state.turn_seat = order[0]


@jit_out_of_line
def roll_to_move(state: State, rules: Rules, chance: Chance) -> None:
    """Roll the movement die, which gives both movement and energy. Rocket boots can roll it again."""
    seat, face = state.turn_seat, random_below(at_this_turn(state, chance.movement_die), rules.die_faces)
    state.move_left, state.players[seat].energy = rules.die_moves[face], rules.die_energy[face]
    note(chance.log, Event.MOVEMENT_DIE, seat, state.move_left, state.players[seat].energy)
    if state.players[seat].tokens[Discovery.ROCKET_BOOTS]:
        push(state, Step.REROLL_MOVEMENT, seat, NONE)


@jit
def _begin_turn(state: State, rules: Rules, chance: Chance) -> None:
    """Clear what lasts for one turn, and roll the movement die."""
    state.turn += 1
    state.phase, state.spent_count, state.ambushes = Phase.ROLL, 0, 0
    state.has_moved = state.is_grounded = state.has_fought = False
    for seat in range(MAX_PLAYERS + 1):
        clear_record(state.fighters[seat])
    for seat in range(rules.players):
        state.players[seat].played = state.players[seat].energy = 0
    note(chance.log, Event.TURN, state.turn_seat, state.turn, 0)
    roll_to_move(state, rules, chance)


@jit_out_of_line
def record_turn(state: State, rules: Rules, chance: Chance) -> None:
    """Note the lead, and the active character's valor and level, at the end of a turn."""
    tally, player, rival = chance.tally, state.players[state.turn_seat], 0
    for seat in range(1, rules.players):
        rival = max(rival, state.players[seat].valor)
    tally.lead_by_turn[state.turn - 1] = min(state.players[0].valor, rules.valor_to_win) - min(
        rival, rules.valor_to_win
    )
    tally.valor_by_turn[state.turn - 1], tally.level_by_turn[state.turn - 1] = player.valor, player.level + 1


@jit
def _begin_movement(state: State, rules: Rules, chance: Chance, seat: int) -> None:
    """Add standing bonuses to the roll, and set off `turn` powers before the player is asked to move."""
    player = state.players[seat]
    state.move_left = max(0, state.move_left + standing_bonus(state, rules, seat, Who.SELF, Verb.MOVE))
    player.energy = max(0, player.energy + standing_bonus(state, rules, seat, Who.SELF, Verb.ENERGY))
    push(state, Step.MOVEMENT, seat, NONE)
    trigger_powers(state, rules, chance, seat, When.TURN)


@jit_out_of_line
def next_phase(state: State, rules: Rules, chance: Chance) -> None:
    """Begin the next phase, or the next turn. During set-up, deal the starting hands instead."""
    seat, phase = state.turn_seat + 0, state.phase + 1
    state.phase = phase
    if state.turn == 0 and phase == Phase.ROLL:
        for other in range(rules.players):
            draw_to_limit(state, chance, other, rules.starting_hand)
    elif state.turn == 0:
        _begin_turn(state, rules, chance)
    elif phase == Phase.MOVEMENT:
        _begin_movement(state, rules, chance, seat)
    elif phase == Phase.EXPLORATION:
        push(state, Step.EXPLORE, seat, False)
    elif phase == Phase.CHALLENGE:
        if not is_in_city(state, rules, seat):
            push(state, Step.CHALLENGE, seat, NONE)
    elif phase == Phase.QUESTS:
        maintain_quests(state, rules, chance, seat)
    elif phase == Phase.EQUIPMENT:
        push(state, Step.EQUIP, seat, Slot.ARMOR)
        push(state, Step.EQUIP, seat, Slot.WEAPON)
        if state.players[seat].tokens[Discovery.GOLD] and is_in_city(state, rules, seat):
            push(state, Step.SHOP, seat, NONE)
    elif state.turn == MAX_TURNS:
        state.outcome = Outcome.CAPPED
    else:
        record_turn(state, rules, chance)
        state.turn_seat = state.players[seat].left
        _begin_turn(state, rules, chance)
