"""What happens between the games of a campaign: the calendar, funding and upgrades."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.constants import Outcome
from lichsim.engine.log import note
from lichsim.engine.primitives import copy_record, count_bits, has
from lichsim.engine.records import NONE
from lichsim.games.pandemic.engine.codes import MAX_EVENT_CARDS, MAX_STICKERS, Ending, Event, Kind, Step
from lichsim.games.pandemic.engine.panic import add_up_traits
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import Legal, offer_cities, offer_if, offer_items, offer_pass, push
from lichsim.games.pandemic.engine.state import Action, Chance, State


@jit
def tally_game(state: State, rules: Rules, chance: Chance) -> None:
    """Record the result and the final counts of the game on the board."""
    board, campaign = state.board, state.campaign
    game = chance.tally.games[campaign.games_played]
    chance.tally.games_played = campaign.games_played + 1
    game.month, game.funding, game.ending, game.turns = campaign.month, campaign.funding, board.ending, board.turn
    game.outbreaks, game.epidemics = board.outbreaks, board.epidemics
    game.cures, game.eradications = count_bits(board.cured), count_bits(board.eradicated)
    game.panic, game.scars, game.characters_lost = 0, chance.tally.scars, chance.tally.characters_lost
    for city in range(rules.city_count if rules.is_campaign else 0):
        game.panic += campaign.panic[city]
    if board.turn:
        chance.tally.outbreaks_by_turn[state.turn - 1] = board.outbreaks


@jit_out_of_line
def close_game(state: State, rules: Rules, chance: Chance) -> None:
    """Tally a finished game, then end the campaign or go on to the upgrades.

    A campaign is won if its last month is won.
    """
    campaign, is_won = state.campaign, state.board.ending == Ending.OBJECTIVES
    note(chance.log, Event.GAME_OVER, state.board.ending, 0, 0)
    tally_game(state, rules, chance)
    month_is_over = is_won or campaign.tries_used + 1 >= rules.tries
    if month_is_over and campaign.month + 1 == rules.month_count:
        state.outcome = Outcome.WIN if is_won else Outcome.LOSS
        return
    campaign.games_played += 1
    campaign.month += month_is_over
    campaign.tries_used = 0 if month_is_over else campaign.tries_used + 1
    funding = campaign.funding - rules.funding_step if is_won else campaign.funding + rules.funding_step
    campaign.funding = max(0, min(funding, rules.most_funding))
    campaign.objectives_ever_met |= state.board.objectives_met
    if month_is_over:
        campaign.objectives_retired = campaign.objectives_ever_met & rules.done_once
    state.stack[0].step = Step.NEW_GAME
    push(state, Step.UPGRADE, 0, NONE, rules.upgrades_a_game)


@jit
def _upgrades_for(state: State, rules: Rules, player: int) -> int:
    """Return the character upgrades that are still on the sticker sheet and that this player could take."""
    character, upgrades = state.campaign.characters[player], 0
    for upgrade in range(MAX_STICKERS if rules.roles[character.role].upgrade_slots else 0):
        upgrades |= int(state.campaign.upgrades_used[upgrade] < rules.upgrades[upgrade].copies) << upgrade
    return upgrades & ~character.upgrades


@jit
def _is_on_trial(rules: Rules, action: Action) -> bool:
    return action.kind == rules.trial_kind and (rules.trial_item == NONE or action.item == rules.trial_item)


@jit_out_of_line
def _on_trial(state: State, rules: Rules, legal: Legal, count: int) -> int:
    """Keep only the upgrade on trial if it is due and on offer, and otherwise only the others. Return their number."""
    is_due, kept = False, 0
    for index in range(count if state.campaign.month >= rules.trial_month and not state.campaign.trial_is_over else 0):
        is_due |= _is_on_trial(rules, legal[index])
    for index in range(count):
        if _is_on_trial(rules, legal[index]) == is_due:
            copy_record(legal[kept], legal[index])
            kept += 1
    return kept


@jit_out_of_line
def list_upgrades(state: State, rules: Rules, legal: Legal) -> int:
    """List the upgrades that the team may take after a game, and return their number.

    The team may pass only if there is none.
    """
    campaign, count = state.campaign, 0
    for disease in range(rules.disease_count):
        may_mutate = has(state.board.eradicated, disease) & (campaign.mutation[disease] < rules.mutation_count)
        count = offer_if(may_mutate, legal, count, Kind.MUTATE, NONE, NONE, disease)
    for player in range(rules.player_count):
        count = offer_items(legal, count, Kind.ADD_UPGRADE, player, _upgrades_for(state, rules, player))
    if count_bits(campaign.starting_stations) < rules.stations:
        cities = state.board.stations & ~campaign.starting_stations
        count = offer_cities(legal, count, Kind.ADD_STATION, NONE, cities, NONE)
    for sticker in range(MAX_STICKERS if rules.cities & ~state.event_cards else 0):
        is_left = campaign.events_used[sticker] < rules.events[MAX_EVENT_CARDS + sticker].copies
        count = offer_if(is_left, legal, count, Kind.ADD_EVENT, NONE, NONE, MAX_EVENT_CARDS + sticker)
    count = _on_trial(state, rules, legal, count) if rules.trial_kind else count
    return count if count else offer_pass(legal)


@jit_out_of_line
def take_upgrade(state: State, rules: Rules, chance: Chance, action: Action) -> None:
    """Apply an end-of-game upgrade, and ask for any further choice that it needs."""
    campaign, kind, item = state.campaign, action.kind, action.item
    campaign.trial_is_over |= _is_on_trial(rules, action)
    if kind == Kind.MUTATE:
        campaign.mutation[item] += 1
        campaign.free_cures |= int(rules.mutations[campaign.mutation[item]].cures_free) << item
        note(chance.log, Event.MUTATE, item, campaign.mutation[item], 0)
    elif kind == Kind.ADD_STATION:
        campaign.starting_stations |= 1 << action.city
        note(chance.log, Event.ADD_STATION, action.city, 0, 0)
    elif kind == Kind.ADD_EVENT:
        campaign.events_used[item - MAX_EVENT_CARDS] += 1
        push(state, Step.STICKER_CARD, 0, item, 0)
    else:
        character = campaign.characters[action.pawn]
        campaign.upgrades_used[item] += 1
        character.upgrades |= 1 << item
        add_up_traits(state, rules, action.pawn)
        note(chance.log, Event.ADD_UPGRADE, action.pawn, item, 0)
        if count_bits(character.upgrades) > rules.roles[character.role].upgrade_slots:
            push(state, Step.UPGRADE_TO_COVER, action.pawn, item, 0)


@jit
def cover_upgrade(state: State, rules: Rules, chance: Chance, player: int, upgrade: int) -> None:
    """Take an upgrade from a character who needs its slot for a new one."""
    state.campaign.characters[player].upgrades &= ~(1 << upgrade)
    add_up_traits(state, rules, player)
    note(chance.log, Event.COVER_UPGRADE, player, upgrade, 0)


@jit
def add_sticker(state: State, chance: Chance, card: int, event: int) -> None:
    """Make a city card also playable as an unfunded event, for the rest of the campaign."""
    state.event_cards |= 1 << card
    state.event_of[card] = event
    note(chance.log, Event.ADD_EVENT, card, event, 0)
