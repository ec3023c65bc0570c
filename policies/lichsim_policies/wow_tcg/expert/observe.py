"""Describes a duel to the network, from the side of one player, and runs its value head."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import CERTAIN_WIN, Context
from lichsim.engine.primitives import clear_record, copy_record, has
from lichsim.games.wow_tcg.engine.codes import MAX_PIECES, SPAN, Mark, Verb, When, Zone
from lichsim.games.wow_tcg.engine.masks import members
from lichsim.games.wow_tcg.engine.piles import deck_size
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.state import State
from lichsim.games.wow_tcg.engine.turn import health_left
from lichsim_policies.learned.memory import notes_in, score_of
from lichsim_policies.learned.network import run_value_head
from lichsim_policies.wow_tcg.expert.features import ALLIES_SEEN, Ally, Hand, Side, features_in
from lichsim_policies.wow_tcg.expert.memory import parameters_in, workspace_in
from lichsim_policies.wow_tcg.judge import worth_out_of_play
from lichsim_policies.wow_tcg.weights import Weights
from lichsim_policies.wow_tcg.worth import hand_worth, piece_worth

REMOVAL = 1 << Verb.DAMAGE | 1 << Verb.DESTROY | 1 << Verb.EXILE | 1 << Verb.CONTROL | 1 << Verb.ATTACH
_EQUIPMENT = 1 << Mark.WEAPON | 1 << Mark.ARMOR | 1 << Mark.ITEM
_ONCE_ONLY = 1 << When.PLAY | 1 << When.ENTER
_A_STEP = 200
"""Worths in play are told to the network in steps of this many points."""
_FULL_HEALTH = 30


@jit
def small(value: int) -> int:
    """Return a value cut to what a feature's byte holds."""
    return max(0, min(value, 127))


@jit
def _observe_ally(state: State, rules: Rules, seen: Ally, slot: int) -> None:
    marks, card = state.marks, rules.cards[state.pieces[slot].card]
    seen.atk, seen.health, seen.cost = small(state.pieces[slot].atk), small(health_left(state, slot)), card.cost
    seen.protects, seen.is_elusive = has(marks[Mark.PROTECTOR], slot), has(marks[Mark.ELUSIVE], slot)
    seen.is_exhausted = has(marks[Mark.EXHAUSTED], slot)
    seen.is_disabled = has(marks[Mark.SILENCED] | marks[Mark.CANNOT_ATTACK] | marks[Mark.CANNOT_READY], slot)
    seen.powers = (card.whens & ~_ONCE_ONLY != 0) + has(card.whens, When.USE)


@jit
def _observe_cards(state: State, rules: Rules, side: Side, seat: int) -> None:
    player, cheapest = state.players[seat], 0
    side.cards_in_hand, side.quests = small(player.piles[Zone.HAND].total), small(player.piles[Zone.RESOURCES].total)
    side.resources, side.ready_resources = small(player.resources), small(player.ready)
    side.cards_in_deck = small((deck_size(player) + 1) // 2)
    for kind in members(player.piles[Zone.RESOURCES].kinds):
        price = 1 + rules.powers[rules.cards[seat * SPAN + kind].first_power].pay
        cheapest = min(cheapest, price) if cheapest else price
    side.cheapest_quest = small(cheapest)


@jit_out_of_line
def _observe_side(state: State, rules: Rules, context: Context, side: Side, seat: int) -> int:
    """Describe one player's side of the table, and return what the heuristic thinks it is worth."""
    weights, best = parameters_in(context.parameters).static.weights, workspace_in(context.workspace).best_allies
    marks, total = state.marks, worth_out_of_play(state, weights, seat)
    allies = atk = health = ally_worth = ability_worth = defense = ready_defense = protectors = totems = items = 0
    for place in range(ALLIES_SEEN):
        best[place] = 0
    for slot in members(state.players[seat].pieces):
        piece, worth = state.pieces[slot], piece_worth(state, rules, weights, slot)
        total, is_ready = total + worth, not has(marks[Mark.EXHAUSTED], slot)
        if has(marks[Mark.ALLY], slot):
            allies, health, ally_worth = allies + 1, health + health_left(state, slot), ally_worth + worth
            atk += piece.atk * (not has(marks[Mark.CANNOT_ATTACK] | marks[Mark.CANNOT_READY], slot))
            protectors += is_ready and has(marks[Mark.PROTECTOR], slot)
            entry = max(0, worth) * MAX_PIECES + slot
            for place in range(ALLIES_SEEN):
                best[place], entry = max(best[place], entry), min(best[place], entry)
        elif has(marks[Mark.WEAPON], slot):
            if piece.atk > side.weapon_atk:
                side.weapon_atk, side.strike_cost = small(piece.atk), rules.cards[piece.card].strike_cost
                side.can_strike = is_ready and side.strike_cost <= state.players[seat].ready
        elif slot != seat:
            defense, ready_defense = defense + piece.defense, ready_defense + piece.defense * is_ready
            ability_worth += worth * has(marks[Mark.ABILITY], slot)
            totems, items = totems + has(marks[Mark.TOTEM], slot), items + has(marks[Mark.ITEM], slot)
    for place in range(min(allies, ALLIES_SEEN)):
        _observe_ally(state, rules, side.allies[place], best[place] % MAX_PIECES)
    for slot in members(marks[Mark.ATTACHED] & state.players[1 - seat].pieces):
        side.curses += state.pieces[slot].host == seat
    _observe_cards(state, rules, side, seat)
    side.health, side.is_flipped = small(health_left(state, seat)), has(marks[Mark.FLIPPED], seat)
    side.is_hero_ready, side.hero_protects = not has(marks[Mark.EXHAUSTED], seat), has(marks[Mark.PROTECTOR], seat)
    side.ally_count, side.ally_atk, side.ally_health = small(allies), small(atk), small(health)
    side.ally_worth, side.ability_worth = small(ally_worth // _A_STEP), small(2 * ability_worth // _A_STEP)
    side.defense, side.ready_defense, side.ready_protectors = small(defense), small(ready_defense), small(protectors)
    side.totems, side.items = small(totems), small(items)
    force, to_deal = atk + side.weapon_atk, health_left(state, 1 - seat)
    side.turns_to_win, side.spare_atk = small((to_deal - 1) // max(1, force)), small(force - to_deal + 4)
    copy_record(side.style, parameters_in(context.parameters).static.styles[seat])
    return total


@jit
def _observe_hand(state: State, rules: Rules, weights: Weights, hand: Hand, seat: int) -> None:
    player, worth, total, atk = state.players[seat], 0, 0, 0
    for kind in members(player.piles[Zone.HAND].kinds):
        card, copies = rules.cards[seat * SPAN + kind], min(4, player.piles[Zone.HAND].copies[kind])
        held, verbs = hand_worth(state, rules, weights, seat, seat * SPAN + kind), rules.powers[card.first_power].verbs
        worth += held * copies
        if held == 0:
            hand.dead = small(hand.dead + copies)
        elif has(card.marks, Mark.QUEST):
            hand.quests = small(hand.quests + copies)
        else:
            total, atk = total + card.cost * copies, atk + card.atk * copies * has(card.marks, Mark.ALLY)
            hand.dearest = max(hand.dearest, card.cost)
            hand.cheapest = min(hand.cheapest, card.cost) if hand.cheapest else card.cost
            hand.affordable = small(hand.affordable + copies * (card.cost <= player.resources + 1))
            hand.allies = small(hand.allies + copies * has(card.marks, Mark.ALLY))
            hand.equipment = small(hand.equipment + copies * (card.marks & _EQUIPMENT != 0))
            hand.removal = small(hand.removal + copies * (has(card.marks, Mark.ABILITY) and verbs & REMOVAL != 0))
            hand.healing += has(verbs, Verb.HEAL)
            hand.ready_instants += has(rules.decks[seat].instants, kind) and card.cost <= player.ready
    hand.worth, hand.total_cost, hand.ally_atk = small(2 * worth // _A_STEP), small(total), small(atk)


@jit_out_of_line
def score_for(state: State, rules: Rules, context: Context, seat: int) -> int:
    """Return the score of a duel that is still on, for one seat, and leave its estimate in the notes."""
    parameters, notes = parameters_in(context.parameters), notes_in(context.scratch)
    features = features_in(notes.activations.observed)
    clear_record(features)
    lead = _observe_side(state, rules, context, features.mine, seat)
    lead -= _observe_side(state, rules, context, features.theirs, 1 - seat)
    _observe_hand(state, rules, parameters.static.weights, features.hand, seat)
    features.is_my_turn, features.has_placed = state.turn_seat == seat, state.placed > 0
    features.turn, features.lead = small(state.turn - state.turns_before), small(15 + lead // _A_STEP)
    run_value_head(parameters.player.network, notes.activations)
    copy_record(notes.estimate, notes.activations.outputs)
    return score_of(notes.estimate.win, notes.estimate.margin)


@jit
def margin_at_the_end(state: State, seat: int) -> int:
    """Return the margin of a finished duel for one seat, which goes by the winner's health."""
    lead = max(0, health_left(state, seat)) - max(0, health_left(state, 1 - seat))
    return CERTAIN_WIN * (_FULL_HEALTH + max(-_FULL_HEALTH, min(lead, _FULL_HEALTH))) // (2 * _FULL_HEALTH)
