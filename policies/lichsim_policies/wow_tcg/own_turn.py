"""Scores the player's own action phase: first place a resource, then spend the resources well, then attack."""

from typing import Annotated

import numpy as np

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import has, lowest_bit, viewer
from lichsim.engine.records import NONE, Int32, Ints, Record
from lichsim.games.wow_tcg.engine.codes import SPAN, Harm, Kind, Mark, Verb, Zone
from lichsim.games.wow_tcg.engine.combat import open_to_attack
from lichsim.games.wow_tcg.engine.costs import price, strike_cost
from lichsim.games.wow_tcg.engine.masks import bit, count_of, members
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.selection import amount_of, opponents, plain_scope, select
from lichsim.games.wow_tcg.engine.state import Action, Legal, State
from lichsim_policies.wow_tcg.appraisal import Appraisal, appraisal_in, landing, memory_in
from lichsim_policies.wow_tcg.fights import NEVER, armed_atk, best_attack, best_weapon
from lichsim_policies.wow_tcg.plays import play_gain
from lichsim_policies.wow_tcg.prospects import worth_in_hand
from lichsim_policies.wow_tcg.worth import hand_worth

_MOST_RESOURCES = 15
_MOST_CANDIDATES = 30
STEP = 1 << 17
"""Each step of the turn has its own band of scores, this wide, so that it is done before the next step."""
_ANSWERS = 1 << Verb.INTERRUPT | 1 << Verb.SHIELD | 1 << Verb.LEAVE_COMBAT
_GO_FIRST = 1 << Verb.DRAW | 1 << Verb.TO_HAND | 1 << Verb.DISCOUNT | 1 << Verb.ADD_HEALING
"""Plays with these verbs come first, since they may change the plan or make the rest of it better."""


class SpendingPlan(Record):
    """A knapsack that finds the best set of candidate plays for each number of resources."""

    appraisal: Appraisal
    """This field keeps the plan clear of the appraisal, which lies at the start of the same workspace."""
    candidate_count: Int32
    gains: Annotated[Ints, np.int32, _MOST_RESOURCES + 1]
    chosen: Annotated[Ints, np.int32, _MOST_RESOURCES + 1]
    """Each number of resources has a mask of the candidates that reach its `gains`."""
    actions: Annotated[Ints, np.int32, _MOST_CANDIDATES]
    """Each candidate has its index among the legal actions, or NONE."""


plan_in = viewer(SpendingPlan)


@jit
def _add_candidate(plan: SpendingPlan, ready: int, gain: int, cost: int, index: int) -> None:
    """Add a candidate play to the knapsack. `index` is NONE for resources that are to stay ready."""
    if gain > 0 and plan.candidate_count < _MOST_CANDIDATES:
        for spent in range(ready, cost - 1, -1):
            if plan.gains[spent - cost] + gain > plan.gains[spent]:
                plan.gains[spent] = plan.gains[spent - cost] + gain
                plan.chosen[spent] = plan.chosen[spent - cost] | 1 << plan.candidate_count
        plan.actions[plan.candidate_count] = index
        plan.candidate_count += 1


@jit
def _direct_damage(state: State, rules: Rules, action: Action, victim: int, ready: int) -> tuple[int, int]:
    """Return the most damage that an action can deal to a hero, and the resources that it takes."""
    power, seat, total = rules.powers[action.power], state.seat + 0, 0
    source = action.item + 0 if action.kind == Kind.USE else NONE
    card = action.item + 0 if source == NONE else state.pieces[source].card + 0
    cost = price(state, rules, seat, card, power, 0, False)
    scope = plain_scope(seat, source, max(0, ready - cost) * power.pay_x)
    for row in range(power.first_effect, power.end):
        effect = rules.effects[row]
        if effect.verb == Verb.DAMAGE and has(select(state, rules, effect.on, scope), victim):
            total = max(total, landing(state, rules, seat, victim, amount_of(state, rules, effect, scope), effect.harm))
    return total, cost + scope.x


@jit_out_of_line
def _can_finish(state: State, rules: Rules, appraisal: Appraisal, legal: Legal, count: int, victim: int) -> bool:
    """Return whether attacks and plays can finish a hero this turn.

    Each ready protector is assumed to stop the strongest attacker.
    """
    seat, total, strongest = appraisal.seat, 0, 0
    ready, weapon = state.players[seat].ready + 0, best_weapon(state, rules, seat)
    attackers = appraisal.attackers * has(open_to_attack(state, rules, seat), victim)
    ready -= strike_cost(state, rules, seat, weapon, False) if weapon != NONE and has(attackers, seat) else 0
    for attacker in members(attackers):
        atk = armed_atk(state, rules, attacker)
        total, strongest = total + atk, max(strongest, atk)
    for index in range(count):
        action = legal[index]
        if action.kind == Kind.PLAY and has(rules.cards[action.item].marks, Mark.FEROCITY):
            card = rules.cards[action.item]
            total, ready = (total + card.atk, ready - card.cost) if card.cost <= ready else (total, ready)
    protectors = state.players[victim].pieces & state.marks[Mark.PROTECTOR] & ~state.marks[Mark.EXHAUSTED]
    total -= strongest * count_of(protectors & ~bit(victim))
    total = landing(state, rules, seat, victim, total, 1 << Harm.COMBAT)
    for index in range(count):
        if legal[index].power != NONE and has(rules.powers[legal[index].power].verbs, Verb.DAMAGE):
            damage, cost = _direct_damage(state, rules, legal[index], victim, ready)
            total, ready = (total + damage, ready - cost) if damage and cost <= ready else (total, ready)
    return total >= state.pieces[victim].health - state.pieces[victim].damage


@jit
def _find_prey(state: State, rules: Rules, appraisal: Appraisal, legal: Legal, count: int) -> int:
    """Return a mask of the first opposing hero in turn order that can be finished this turn, or 0."""
    heroes, seat = opponents(state, rules, appraisal.seat), state.players[appraisal.seat].next_seat + 0
    while seat != appraisal.seat:
        if has(heroes, seat) and _can_finish(state, rules, appraisal, legal, count, seat):
            return 1 << seat
        seat = state.players[seat].next_seat + 0
    return 0


@jit
def _wants_a_resource(state: State, rules: Rules, appraisal: Appraisal) -> bool:
    """Return whether another resource is worth giving up a card for."""
    player, dearest, total = state.players[appraisal.seat], 0, 0
    kinds = player.piles[Zone.HAND].kinds
    while kinds:
        number = appraisal.seat * SPAN + lowest_bit(kinds)
        cost = rules.cards[number].cost * (hand_worth(state, rules, appraisal.weights, appraisal.seat, number) > 0)
        dearest, total = max(dearest, cost), total + cost * player.piles[Zone.HAND].copies[lowest_bit(kinds)]
        kinds &= kinds - 1
    for kind in members(player.piles[Zone.RESOURCES].kinds):
        pay = rules.powers[rules.cards[appraisal.seat * SPAN + kind].first_power].pay
        dearest, total = max(dearest, pay), total + pay * player.piles[Zone.RESOURCES].copies[kind]
    for weapon in members(player.pieces & state.marks[Mark.WEAPON]):
        total += rules.cards[state.pieces[weapon].card].strike_cost
    held = player.piles[Zone.HAND].total
    is_short = 10 * player.resources < appraisal.weights.enough_resources and total > player.resources
    return held > rules.hand_limit or (held > 1 and (is_short or dearest > player.resources))


@jit
def _score_resources(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> bool:
    """Score each way to place a resource, and return whether to place one. The cheapest quest goes first."""
    appraisal, is_placing = appraisal_in(context.workspace), False
    is_wanted = _wants_a_resource(state, rules, appraisal)
    for index in range(count):
        action = legal[index]
        if action.kind == Kind.PLACE_QUEST:
            card = rules.cards[action.item]
            pay = rules.powers[card.first_power].pay if card.end_power > card.first_power else 0
            context.scores[index], is_placing = 4 * STEP - pay, True
        elif action.kind == Kind.PLACE and not has(rules.cards[action.item].marks, Mark.QUEST):
            worth = worth_in_hand(state, rules, appraisal, action.item)
            is_on_curve = rules.cards[action.item].cost == state.players[appraisal.seat].resources + 1
            # A card that is worth this little would only sit in the hand, where a resource may yet be of use.
            is_poor = 2 * worth < appraisal.weights.resource
            worth += appraisal.weights.card * (is_on_curve and not is_poor)
            is_given_up = is_wanted or is_poor
            context.scores[index], is_placing = 3 * STEP * is_given_up - worth - 1, is_placing or is_given_up
    return is_placing


@jit
def _score_plays(state: State, rules: Rules, legal: Legal, count: int, context: Context) -> bool:
    """Score the cards and powers by the best way to spend the resources, and return whether to play one."""
    plan, appraisal, seat = plan_in(context.workspace), appraisal_in(context.workspace), state.seat + 0
    player, weights, is_playing = state.players[seat], appraisal.weights, False
    ready, plan.candidate_count = min(player.ready, _MOST_RESOURCES), 0
    for spent in range(ready + 1):
        plan.gains[spent] = plan.chosen[spent] = 0
    for index in range(count):
        action = legal[index]
        if action.power != NONE:
            gain, cost = play_gain(state, rules, appraisal, action)
            context.scores[index] = max(-STEP, min(gain, STEP - 1)) - 2 * STEP * (gain > 0)
            has_twin = action.kind == Kind.PLAY and player.piles[Zone.HAND].copies[action.item % SPAN] > 1
            for _ in range(1 + (has_twin and has(rules.cards[action.item].marks, Mark.ALLY))):
                _add_candidate(plan, ready, gain, cost, index)
    weapon = best_weapon(state, rules, seat) if player.pieces & state.marks[Mark.WEAPON] else NONE
    if weapon != NONE:
        attack = best_attack(state, rules, appraisal, seat) if has(appraisal.attackers, seat) else 0
        _add_candidate(
            plan, ready, max(attack, weights.holding_a_strike), strike_cost(state, rules, seat, weapon, False), NONE
        )
    answers = player.piles[Zone.HAND].kinds & rules.decks[seat].instants
    while answers:
        card = rules.cards[seat * SPAN + lowest_bit(answers)]
        answers &= answers - 1
        _add_candidate(
            plan, ready, weights.holding_up * (rules.powers[card.first_power].verbs & _ANSWERS != 0), card.cost, NONE
        )
    chosen = plan.chosen[ready] + 0
    while chosen:
        index = plan.actions[lowest_bit(chosen)]
        chosen &= chosen - 1
        if index != NONE and context.scores[index] < 0:
            context.scores[index] += (3 + (rules.powers[legal[index].power].verbs & _GO_FIRST != 0)) * STEP
            is_playing = True
    return is_playing


@jit_out_of_line
def score_own_turn(state: State, rules: Rules, legal: Legal, count: int, context: Context, scores_all: bool) -> None:
    """Score the legal actions. Without `scores_all`, only those of the turn's next step are scored."""
    appraisal, memory = appraisal_in(context.workspace), memory_in(context.scratch)
    for index in range(count):
        context.scores[index] = NEVER * (legal[index].kind != Kind.PASS)
    is_placing = state.placed < rules.resources_a_turn and _score_resources(state, rules, legal, count, context)
    if is_placing and not scores_all:
        for index in range(count):
            context.scores[index] = NEVER if legal[index].kind == Kind.PASS else context.scores[index]
        return
    appraisal.prey = 0
    appraisal.prey = memory.prey[state.seat] = _find_prey(state, rules, appraisal, legal, count)
    if _score_plays(state, rules, legal, count, context) and not scores_all:
        return
    for index in range(count):
        if legal[index].kind == Kind.ATTACK and not has(appraisal.spare, legal[index].item):
            context.scores[index] = max(-STEP, min(best_attack(state, rules, appraisal, legal[index].item), STEP - 1))
