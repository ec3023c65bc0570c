"""The small decisions that an action, an event, an outbreak or the end of a game leads to."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.records import NONE
from lichsim.games.pandemic.engine import board, campaign, cards, events, panic
from lichsim.games.pandemic.engine.codes import Event, Kind, Step
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.setup import place_pawns
from lichsim.games.pandemic.engine.stack import Legal, offer, offer_cities, offer_items, offer_pass, pop, push
from lichsim.games.pandemic.engine.state import Action, Chance, Frame, State
from lichsim.games.pandemic.engine.travel import flight_destinations


@jit
def _events_not_in_deck(state: State, rules: Rules) -> int:
    """Return the event cards that have not been put in this game's deck."""
    return rules.event_cards & ~state.board.deck


@jit_out_of_line
def is_open(state: State, rules: Rules, frame: Frame) -> bool:
    """Return whether a waiting step still has a choice to ask for. If not, it is dropped from the stack."""
    step = frame.step
    if step == Step.HAND_LIMIT:
        return cards.is_over_hand_limit(state, rules, frame.player)
    if step in (Step.PAY, Step.CARDS_FOR_ACTIONS, Step.CARDS_FOR_CUBES):
        return frame.amount > 0 and cards.city_cards(state, rules, frame.player, frame.item) != 0
    if step == Step.REMOVE_CUBE:
        return frame.amount > 0 and events.infected_cities(state, rules, frame.item) != 0
    if step == Step.FORECAST:
        return state.board.choices != 0
    if step == Step.FUND:
        return frame.amount > 0 and _events_not_in_deck(state, rules) != 0
    return frame.amount > 0 or not (step == Step.PANIC or step == Step.UPGRADE)


@jit
def _cities_to_choose(state: State, rules: Rules, frame: Frame) -> int:
    """Return the possible answers to a step that asks for one city."""
    step = frame.step
    if step == Step.DESTINATION:
        return flight_destinations(state, rules, frame.item)
    if step == Step.STATION_SITE:
        return board.station_sites(state, rules)
    if step == Step.STATION_TO_MOVE:
        return state.board.stations
    if step == Step.INFECTION_CARD:
        return state.board.infection_discards
    if step == Step.STICKER_CARD:
        return rules.cities & ~state.event_cards
    if step == Step.FORECAST or step == Step.PANIC:
        return state.board.choices
    return panic.home_cities(state, rules)


@jit_out_of_line
def list_choices(state: State, rules: Rules, legal: Legal, frame: Frame) -> int:
    """List the answers to any decision but the action step or an event window, and return their number."""
    step, player = frame.step, frame.player
    count = offer_pass(legal) if frame.may_stop or step == Step.FUND else 0
    if step == Step.HAND_LIMIT:
        count = offer_items(legal, 0, Kind.DISCARD, player, state.board.hands[player])
        return events.offer_free_plays(state, rules, legal, count, events.ANY_TIME)
    if step <= Step.CARDS_FOR_CUBES:
        return offer_items(legal, count, Kind.DISCARD, player, cards.city_cards(state, rules, player, frame.item))
    if step == Step.REMOVE_CUBE:
        return events.offer_cubes(state, rules, legal, count, frame.item)
    if step == Step.AIRLIFT:
        return events.offer_airlifts(state, rules, legal)
    if step == Step.UPGRADE:
        return campaign.list_upgrades(state, rules, legal)
    if step == Step.SCAR:
        count = offer_items(legal, 0, Kind.CHOOSE, player, panic.scars_to_choose(state, rules, player))
        return count if count else offer(legal, 0, Kind.CHOOSE, player, NONE, NONE)
    if step == Step.SCAR_REGION:
        return offer_items(legal, 0, Kind.CHOOSE, player, (1 << rules.region_count) - 1)
    if step == Step.UPGRADE_TO_COVER:
        return offer_items(
            legal, 0, Kind.CHOOSE, player, state.campaign.characters[player].upgrades & ~(1 << frame.item)
        )
    if step == Step.FUND:
        return offer_items(legal, count, Kind.CHOOSE, NONE, _events_not_in_deck(state, rules))
    if step == Step.RECRUIT:
        return offer_items(legal, offer_pass(legal), Kind.CHOOSE, player, panic.roles_to_choose(state, rules, player))
    pawn = frame.item if step == Step.DESTINATION else player if step == Step.CIVILIAN_CITY else NONE
    return offer_cities(legal, 0, Kind.CHOOSE, pawn, _cities_to_choose(state, rules, frame), NONE)


@jit
def _answer_repeated(state: State, rules: Rules, chance: Chance, frame: Frame, action: Action) -> None:
    """Apply one answer to a step that may ask several times. Its frame stays, and counts the answers left."""
    step, city, item = frame.step, action.city, action.item
    frame.amount -= step != Step.HAND_LIMIT
    if action.kind == Kind.DISCARD:
        cards.discard(state, chance, action.pawn, item)
        frame.may_stop = step == Step.CARDS_FOR_ACTIONS or step == Step.CARDS_FOR_CUBES
        if step == Step.CARDS_FOR_ACTIONS:
            events.gain_actions(state, 1)
        elif step == Step.CARDS_FOR_CUBES:
            push(state, Step.REMOVE_CUBE, action.pawn, rules.disease[item], 1)
    elif step == Step.REMOVE_CUBE:
        board.remove_cubes(state, rules, chance, item, city, 1)
    elif step == Step.FORECAST:
        events.put_back(state, chance, city)
    elif step == Step.PANIC:
        state.board.choices &= ~(1 << city)
        panic.raise_panic(state, rules, chance, city)
    elif step == Step.FUND:
        state.board.deck |= 1 << item
        note(chance.log, Event.FUND, item, 0, 0)
    else:
        campaign.take_upgrade(state, rules, chance, action)


@jit_out_of_line
def answer_choice(state: State, rules: Rules, chance: Chance, frame: Frame, action: Action) -> None:
    """Apply the answer to a decision that `list_choices` listed."""
    step, pawn, city, item = frame.step, action.pawn, action.city, action.item
    if step <= Step.FORECAST or step in (Step.PANIC, Step.FUND, Step.UPGRADE):
        _answer_repeated(state, rules, chance, frame, action)
        return
    subject, move_kind = frame.item, frame.amount + 0 if step == Step.DESTINATION else Kind.CHOOSE + 0
    pop(state)
    if step in (Step.DESTINATION, Step.AIRLIFT, Step.CIVILIAN_CITY):
        board.move_pawn(state, rules, chance, pawn, city, move_kind)
    elif step == Step.STATION_SITE:
        board.build_station(state, rules, chance, city)
    elif step == Step.STATION_TO_MOVE:
        board.remove_station(state, rules, chance, city)
        board.build_station(state, rules, chance, subject)
    elif step == Step.INFECTION_CARD:
        events.remove_infection_card(state, chance, city)
    elif step == Step.SCAR:
        panic.take_scar(state, rules, chance, pawn, item)
    elif step == Step.SCAR_REGION:
        state.campaign.characters[pawn].scar_region = item
        note(chance.log, Event.SCAR_REGION, pawn, item, 0)
    elif step == Step.STICKER_CARD:
        campaign.add_sticker(state, chance, city, subject)
    elif step == Step.UPGRADE_TO_COVER:
        campaign.cover_upgrade(state, rules, chance, pawn, item)
    elif step == Step.RECRUIT:
        panic.change_character(state, rules, chance, pawn, item)
    else:
        place_pawns(state, rules, chance, city)
