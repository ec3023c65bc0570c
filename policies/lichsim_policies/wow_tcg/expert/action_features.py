"""Describes the actions of a decision to the policy head, once the heuristic has scored them."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.context import Context
from lichsim.engine.primitives import clear_record, copy_record, has, lowest_bit
from lichsim.engine.records import NONE
from lichsim.games.wow_tcg.engine.codes import FACE_DOWN_KIND, SPAN, Ask, Kind, Mark, Verb, Zone
from lichsim.games.wow_tcg.engine.rules import Rules
from lichsim.games.wow_tcg.engine.selection import zone_asked_about
from lichsim.games.wow_tcg.engine.state import Action, Legal, State
from lichsim.games.wow_tcg.engine.turn import health_left
from lichsim_policies.wow_tcg.expert.features import ActionFeatures, action_features_in
from lichsim_policies.wow_tcg.expert.memory import workspace_in
from lichsim_policies.wow_tcg.expert.observe import REMOVAL, small
from lichsim_policies.wow_tcg.own_turn import STEP

_DRAWING = 1 << Verb.DRAW | 1 << Verb.LOOK | 1 << Verb.REVEAL | 1 << Verb.TO_HAND


@jit
def _magnitude(gain: int) -> int:
    """Return a number from 0 to 11 that grows by one each time that a gain grows by about half."""
    size, bound = 0, 1
    while size < 11 and gain >= bound:
        size, bound = size + 1, 3 * bound // 2 + 12
    return size


@jit
def _gain_in(score: int) -> int:
    """Return a score of the heuristic without its band."""
    return (score + STEP // 2) % STEP - STEP // 2


@jit
def _describe_subject(state: State, rules: Rules, action: Action, features: ActionFeatures) -> None:
    """Describe the piece or the card that an action is about, or its X."""
    kind, item, player = action.kind, action.item + 0, state.players[state.seat]
    zone = zone_asked_about(state, rules) if kind == Kind.PICK else Zone.HAND + 0
    if item == NONE or state.asking == Ask.X or zone == Zone.CHAIN:
        features.cost = small(item)
        return
    is_piece = zone == Zone.PLAY or kind == Kind.ATTACK or kind == Kind.USE
    if not is_piece and item % SPAN == FACE_DOWN_KIND:
        return
    card = rules.cards[state.pieces[item].card + 0 if is_piece else item]
    price = card.cost * (kind == Kind.PLAY) + (rules.powers[action.power].pay if action.power != NONE else 0)
    features.card_type = 1 + lowest_bit(card.marks >> Mark.HERO | 1 << Mark.QUEST - Mark.HERO)
    features.cost, features.resources_left = card.cost, small(player.ready - price)
    features.guards = has(card.marks, Mark.PROTECTOR)
    if is_piece:
        features.atk, features.health = small(state.pieces[item].atk), small(health_left(state, item))
        features.is_friendly = state.pieces[item].seat == state.seat
    else:
        features.atk, features.health, features.is_friendly = card.atk, card.health, item // SPAN == state.seat
        features.copies = player.piles[Zone.HAND].copies[item % SPAN] * features.is_friendly
    verbs = rules.powers[card.first_power + 0 if action.power == NONE else action.power + 0].verbs
    verbs *= action.power != NONE or card.end_power > card.first_power
    features.deed = (
        1 if verbs & REMOVAL else 2 if verbs & _DRAWING else 3 if has(verbs, Verb.HEAL) else 4 * (verbs != 0)
    )


@jit_out_of_line
def describe_actions(state: State, rules: Rules, legal: Legal, count: int, context: Context, best: int) -> None:
    """Keep each action and its features in the workspace. `best` is the heuristic's favourite."""
    workspace = workspace_in(context.workspace)
    workspace.count = count
    for index in range(count):
        features, score, rank = action_features_in(workspace.codes[index]), context.scores[index], 0
        copy_record(workspace.actions[index], legal[index])
        clear_record(features)
        for other in range(count):
            rank += context.scores[other] > score or (context.scores[other] == score and other < index)
        gain = _gain_in(score)
        features.question, features.kind, features.favourites_kind = state.asking, legal[index].kind, legal[best].kind
        features.rank, features.step = small(rank), small((score + STEP // 2) // STEP + 3)
        features.gain = 11 + _magnitude(gain) - _magnitude(-gain)
        features.shortfall = _magnitude(_gain_in(context.scores[best]) - gain)
        _describe_subject(state, rules, legal[index], features)
