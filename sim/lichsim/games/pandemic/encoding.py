"""Encodes positions and actions for learning libraries. Players are counted from the one who decides."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np

from lichsim.api.encoder import ActionGroup, Encoder, as_byte, seats_after
from lichsim.compiler.jit import jit
from lichsim.engine.board import MAX_SPACES
from lichsim.engine.decks import MAX_PILES, pile_size
from lichsim.engine.primitives import copy_array, count_bits, has, lowest_bit, mark_members
from lichsim.engine.records import NONE, Int8, Ints, Record
from lichsim.games.pandemic.content.schema import Content
from lichsim.games.pandemic.engine import codes
from lichsim.games.pandemic.engine.codes import MAX_DISEASES, MAX_PLAYERS, MAX_STICKERS, TRAITS, Kind, Step, Trait
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.setup import EPIDEMIC_CARD
from lichsim.games.pandemic.engine.stack import top
from lichsim.games.pandemic.engine.state import Action, State

_DECISIONS = int(Step.START_CITY) + 1
Cities = Annotated[Ints, np.int8, MAX_SPACES]
Diseases = Annotated[Ints, np.int8, MAX_DISEASES]


class Player(Record):
    """What can be seen of one player. A card in the `hand` has 1, and a stored one 2."""

    role: Int8
    is_current: Int8
    next_player: Int8
    city: Int8
    scars: Int8
    scar_region: Int8
    traits: Annotated[Ints, np.int8, TRAITS]
    cards_by_disease: Diseases
    hand: Cities


class Observation(Record):
    """A position, in which everything is public. A number that can stand for nothing is 1 too large."""

    step: Annotated[Ints, np.int8, _DECISIONS]
    phase: Int8
    step_item: Int8
    step_amount: Int8
    infections_left: Int8
    actions_left: Int8
    has_flown_from_station: Int8
    has_treated_nearby: Int8
    quiet_night: Int8
    outbreaks: Int8
    epidemics: Int8
    cards_left: Int8
    top_pile: Int8
    top_pile_epidemics: Int8
    cubes_left: Diseases
    cured: Diseases
    """A cured disease has 1, and an eradicated one 2."""
    players: Annotated[Sequence[Player], MAX_PLAYERS]
    here: Cities
    cubes: Annotated[Ints, np.int8, MAX_DISEASES, MAX_SPACES]
    stations: Cities
    player_cards: Cities
    """A card in the deck has 1, and a discard -1."""
    infection_cards: Cities
    """Each card has its layer of the deck, from 1 at the top. A discard has -1."""
    choices: Cities
    month: Int8
    tries_used: Int8
    funding: Int8
    mutations: Diseases
    objectives_met: Annotated[Ints, np.int8, codes.MAX_OBJECTIVES]
    panic: Cities
    starting_stations: Cities
    events: Cities
    """The event that each card can be played as."""


@jit
def _observe_players(state: State, rules: Rules, seen: Observation) -> None:
    board = state.board
    for player in range(rules.player_count):
        own = seen.players[seats_after(player, state.seat, rules.player_count)]
        character = state.campaign.characters[player]
        own.role, own.scars, own.scar_region = character.role, character.scar_count, character.scar_region + 1
        own.is_current, own.city = player == board.current, board.position[player]
        own.next_player = seats_after(state.next_player[player], state.seat, rules.player_count)
        for trait in range(TRAITS):
            own.traits[trait] = state.traits[player, trait]
        for disease in range(rules.disease_count):
            own.cards_by_disease[disease] = count_bits(board.hands[player] & rules.cities_of[disease])
        mark_members(own.hand, board.hands[player], 1)
        mark_members(own.hand, board.stored[player], 2)


@jit
def _observe_board(state: State, rules: Rules, seen: Observation) -> None:
    board, piles, infections = state.board, state.board.piles, state.board.infections
    seen.here[board.position[state.seat]] = 1
    for disease in range(rules.disease_count):
        seen.cubes_left[disease] = board.supply[disease]
        seen.cured[disease] = int(has(board.cured, disease)) + int(has(board.eradicated, disease))
    copy_array(seen.cubes, board.cubes)
    mark_members(seen.stations, board.stations, 1)
    mark_members(seen.choices, board.choices, 1)
    mark_members(seen.player_cards, board.deck, 1)
    mark_members(seen.player_cards, board.discards, -1)
    mark_members(seen.infection_cards, board.infection_discards, -1)
    for layer in range(infections.layer_count):
        mark_members(seen.infection_cards, infections.layers[layer], infections.layer_count - layer)
    seen.cards_left = as_byte(piles.cards_left)
    if piles.top_pile < MAX_PILES:
        seen.top_pile = pile_size(piles, piles.top_pile)
        seen.top_pile_epidemics = piles.specials[piles.top_pile, EPIDEMIC_CARD]


@jit
def _observe_campaign(state: State, seen: Observation) -> None:
    campaign, cards = state.campaign, state.event_cards
    seen.month, seen.tries_used, seen.funding = campaign.month, campaign.tries_used, campaign.funding
    copy_array(seen.mutations, campaign.mutation)
    copy_array(seen.panic, campaign.panic)
    mark_members(seen.objectives_met, state.board.objectives_met, 1)
    mark_members(seen.starting_stations, campaign.starting_stations, 1)
    while cards:
        seen.events[lowest_bit(cards)] = state.event_of[lowest_bit(cards)] + 1
        cards &= cards - 1


@jit
def observe(state: State, rules: Rules, seen: Observation) -> None:
    """Fill in a zeroed observation."""
    board, frame, turn = state.board, top(state), state.stack[0]
    if frame.step < _DECISIONS:
        seen.step[frame.step] = 1
    if state.depth > 1:
        seen.step_item, seen.step_amount = frame.item + 1, frame.amount
    seen.phase, seen.infections_left = turn.step, turn.amount * (turn.step == Step.INFECT)
    seen.actions_left, seen.quiet_night = board.actions_left, board.quiet_night
    seen.has_flown_from_station, seen.has_treated_nearby = board.has_flown_from_station, board.has_treated_nearby
    seen.outbreaks, seen.epidemics = board.outbreaks, board.epidemics
    _observe_players(state, rules, seen)
    _observe_board(state, rules, seen)
    _observe_campaign(state, seen)


_REMOVE_CUBE, _CHOOSE_ITEM = len(Kind), len(Kind) + 1
_BY_PAWN_AND_ITEM = sum(1 << kind for kind in (Kind.GIVE, Kind.TAKE, Kind.CURE, Kind.ADD_UPGRADE))


def action_groups(content: Content, rules: Rules) -> list[ActionGroup]:
    """Return a group for each kind of action. One that only a campaign has is empty in a plain game."""
    pawns, cities, diseases, campaign = rules.player_count, rules.city_count, rules.disease_count, rules.is_campaign
    cards = cities + len(content.events)
    treats_nearby = campaign or any(
        rules.roles[rules.lineup[pawn]].traits[Trait.TREATS_NEARBY] for pawn in range(pawns)
    )
    moves = (Kind.DRIVE, Kind.DIRECT_FLIGHT, Kind.SHUTTLE_FLIGHT, Kind.DISPATCH, Kind.CHOOSE)
    shapes = {
        **dict.fromkeys((*moves, Kind.GIVE, Kind.TAKE), (pawns, cities)),
        **dict.fromkeys((Kind.CHARTER_FLIGHT, Kind.STATION_FLIGHT), (pawns, 1)),
        **dict.fromkeys((Kind.STORE_EVENT, Kind.PLAY_EVENT, Kind.DISCARD), (1, cards)),
        Kind.TREAT: (diseases, 1 + cities * treats_nearby),
        Kind.CURE: (pawns, diseases),
        Kind.ADD_EVENT: (campaign, codes.MAX_EVENTS),
        Kind.ADD_STATION: (campaign, cities),
        Kind.ADD_UPGRADE: (pawns * campaign, MAX_STICKERS),
        Kind.MUTATE: (campaign, diseases),
    }
    removes_cubes = any(event.op >= codes.Op.REMOVE_CUBES for _, event in content.numbered_events.values())
    return [
        *(ActionGroup(kind.name.lower(), *shapes.get(kind, (1, 1))) for kind in Kind),
        ActionGroup("remove_cube", diseases * removes_cubes, cities),
        ActionGroup("choose_item", campaign, codes.MAX_CARDS + 1),
    ]


@jit
def locate(state: State, rules: Rules, action: Action) -> tuple[int, int, int]:
    """Return an action's group, row and column."""
    kind, city, item = action.kind + 0, action.city + 0, action.item + 0
    pawn = 0 if action.pawn == NONE else seats_after(action.pawn, state.seat, rules.player_count)
    if kind == Kind.PASS or kind == Kind.BUILD:
        return kind, 0, 0
    if kind == Kind.CHARTER_FLIGHT or kind == Kind.STATION_FLIGHT:
        return kind, pawn, 0
    if kind == Kind.TREAT:
        return kind, item, 0 if city == state.board.position[state.board.current] else city + 1
    if kind == Kind.CHOOSE and city == NONE:
        return _CHOOSE_ITEM, 0, item + 1
    if kind == Kind.CHOOSE and item != NONE:
        return _REMOVE_CUBE, item, city
    if kind <= Kind.DISPATCH or kind == Kind.CHOOSE or kind == Kind.ADD_STATION:
        return kind, pawn, city
    return kind, pawn * has(_BY_PAWN_AND_ITEM, kind), item


ENCODER = Encoder(Observation, observe, action_groups, locate)
