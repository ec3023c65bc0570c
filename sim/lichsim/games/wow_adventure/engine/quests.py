"""Quests, trophies, valor and victory."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.log import note
from lichsim.engine.primitives import clear_record, copy_record, has
from lichsim.engine.records import NONE
from lichsim.engine.rng import random_member
from lichsim.games.wow_adventure.engine.cards import count_in_bag
from lichsim.games.wow_adventure.engine.codes import ENEMY, LEFT, MOST, SPAN, Event, Step, Task
from lichsim.games.wow_adventure.engine.powers import traits_of
from lichsim.games.wow_adventure.engine.rules import Quest, Rules
from lichsim.games.wow_adventure.engine.state import ActiveQuest, Chance, State, at_this_turn, push, push_for


@jit_out_of_line
def log_valor(state: State, chance: Chance, seat: int, valor: int) -> None:
    """Add a card that is worth this much valor to a character's quest log."""
    player = state.players[seat]
    player.valor, player.log_cards = min(MOST, player.valor + valor), min(MOST, player.log_cards + 1)
    state.has_scored = True
    note(chance.log, Event.VALOR, seat, valor, player.valor)


@jit
def can_win_trophy(state: State, rules: Rules, seat: int, trophy: int) -> bool:
    """Return whether a copy of the trophy is left, and the character may take it."""
    is_barred = rules.trophies[trophy].once and has(state.players[seat].trophies, trophy)
    return state.trophies_taken[trophy] < rules.trophies[trophy].copies and not is_barred


@jit
def win_trophy(state: State, rules: Rules, chance: Chance, seat: int, trophy: int) -> None:
    """Give a character a trophy and its valor, if the character can win it."""
    if can_win_trophy(state, rules, seat, trophy):
        state.trophies_taken[trophy] += 1
        state.players[seat].trophies |= 1 << trophy
        note(chance.log, Event.TROPHY, seat, trophy, 0)
        log_valor(state, chance, seat, rules.trophies[trophy].valor)


@jit_out_of_line
def take_quest(state: State, rules: Rules, chance: Chance, seat: int, quest: int) -> None:
    """Give a character a quest. If that makes too many, the player must give one up."""
    player = state.players[seat]
    clear_record(player.errands[player.errand_count])
    player.errands[player.errand_count].quest = quest
    player.errand_count += 1
    note(chance.log, Event.QUEST, seat, quest, 0)
    if player.errand_count > rules.most_quests:
        push(state, Step.DROP_QUEST, seat, NONE)


@jit_out_of_line
def draw_quest(state: State, rules: Rules, chance: Chance, seat: int) -> None:
    """Draw an elite quest. When the deck is empty, those that were given up make a new one."""
    if not state.elite_quests:
        state.elite_quests, state.dropped_quests = state.dropped_quests, 0
    if state.elite_quests:
        place = random_member(at_this_turn(state, chance.quests), state.elite_quests)
        state.elite_quests &= ~(1 << place)
        take_quest(state, rules, chance, seat, SPAN + place)


@jit
def _remove(state: State, seat: int, place: int) -> None:
    """Remove the active quest at `place`, keeping the others in order."""
    player = state.players[seat]
    player.errand_count -= 1
    for later in range(place, player.errand_count):
        copy_record(player.errands[later], player.errands[later + 1])


@jit
def drop_quest(state: State, chance: Chance, seat: int, place: int) -> None:
    """Give up the active quest at `place`. An elite one can come back later."""
    quest = state.players[seat].errands[place].quest + 0
    note(chance.log, Event.DROP_QUEST, seat, quest, 0)
    state.dropped_quests |= (quest >= SPAN) << quest % SPAN
    _remove(state, seat, place)


@jit
def task_left(rules: Rules, active: ActiveQuest) -> int:
    """Return how much of a quest's task is still to do. Nobody has to meet more rivals than there are."""
    quest = rules.quests[active.quest]
    needed = min(quest.count, rules.players - 1) if quest.task == Task.MEET else quest.count + 0
    return 0 if quest.task == Task.NONE else max(0, needed - active.done)


@jit
def has_all_tokens(rules: Rules, active: ActiveQuest) -> bool:
    """Return whether every token of a quest has been collected."""
    return active.collected == (1 << rules.quests[active.quest].stop_count) - 1


@jit_out_of_line
def complete_quests(state: State, rules: Rules, chance: Chance, seat: int, has_travelled: bool) -> None:
    """Score and replace each quest that is done. One that ends with travel counts only if `has_travelled`."""
    player = state.players[seat]
    for place in range(player.errand_count - 1, -1, -1):
        active = player.errands[place]
        quest = rules.quests[active.quest]
        is_there = quest.travel == NONE or (has_travelled and player.space == quest.travel)
        if is_there and has_all_tokens(rules, active) and not task_left(rules, active):
            note(chance.log, Event.COMPLETE, seat, active.quest, 0)
            log_valor(state, chance, seat, quest.valor)
            _remove(state, seat, place)
            push(state, Step.DRAW_QUEST, seat, NONE)


@jit
def is_wanted(state: State, rules: Rules, seat: int, quest: Quest, victim: int) -> bool:
    """Return whether wounding or defeating `victim` counts for one of this character's quests."""
    if quest.side != NONE:
        return victim == ENEMY and state.enemy_side == quest.side
    if quest.trait == LEFT:
        return victim == state.players[seat].left
    return quest.trait == NONE or has(traits_of(state, rules, victim), quest.trait)


@jit_out_of_line
def credit_quests(state: State, rules: Rules, chance: Chance, seat: int, task: int, victim: int, amount: int) -> None:
    """Count wounds or a defeat that `seat` has dealt towards its quests, and complete those that are done."""
    if not 0 <= seat < rules.players or seat == victim:
        return
    player = state.players[seat]
    for place in range(player.errand_count):
        active = player.errands[place]
        if rules.quests[active.quest].task == task and is_wanted(
            state, rules, seat, rules.quests[active.quest], victim
        ):
            active.done = min(MOST, active.done + amount)
    complete_quests(state, rules, chance, seat, False)


@jit_out_of_line
def maintain_quests(state: State, rules: Rules, chance: Chance, seat: int) -> None:
    """Collect tokens, meet rivals, offer deliveries and complete quests, as the maintenance phase asks."""
    player = state.players[seat]
    for place in range(player.errand_count):
        active = player.errands[place]
        quest = rules.quests[active.quest]
        for stop in range(quest.stop_count):
            if quest.stops[stop] == player.space and not has(active.collected, stop):
                active.collected |= 1 << stop
                note(chance.log, Event.COLLECT, seat, active.quest, NONE)
        for other in range(rules.players * (quest.task == Task.MEET)):
            if other != seat and state.players[other].space == player.space and not has(active.met, other):
                active.met, active.done = active.met | 1 << other, active.done + 1
                note(chance.log, Event.COLLECT, seat, active.quest, other)
        is_there = quest.travel == NONE or quest.travel == player.space
        is_due = quest.task == Task.BRING and is_there and has_all_tokens(rules, active)
        if is_due and count_in_bag(state, rules, seat, quest.trait) >= quest.count:
            push_for(state, Step.OFFER, seat, seat, quest.count, quest.trait, active.quest)
    complete_quests(state, rules, chance, seat, True)


@jit
def deliver(state: State, rules: Rules, chance: Chance, seat: int, quest: int) -> None:
    """Mark the items of a `bring` quest as handed in, and complete the quest."""
    player = state.players[seat]
    for place in range(player.errand_count):
        if player.errands[place].quest == quest:
            player.errands[place].done = rules.quests[quest].count
    complete_quests(state, rules, chance, seat, True)


@jit_out_of_line
def look_for_a_winner(state: State, rules: Rules, chance: Chance) -> None:
    """End the game if anyone has enough valor.

    Ties go to valor, then to cards in the quest log, then to level. A win that is still shared counts as a draw.
    """
    best, winner = 0, NONE
    state.has_scored = False
    for seat in range(rules.players):
        player = state.players[seat]
        rank = (player.valor * 128 + player.log_cards) * 4 + player.level if player.valor >= rules.valor_to_win else 0
        winner = seat if rank > best else NONE if rank == best else winner
        best = max(best, rank)
    if best:
        chance.tally.winner = winner
        state.outcome = Outcome.DRAW if winner == NONE else Outcome.WIN if winner == 0 else Outcome.LOSS
