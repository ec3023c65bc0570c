"""Fixed rules for the choices that only a campaign has.

They judge a sticker by its traits, so homebrew stickers are covered too.
"""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.primitives import count_bits, has
from lichsim.engine.records import NONE, Ints
from lichsim.games.pandemic.engine.codes import MAX_STICKERS, TRAITS, Kind, Step, Trait
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import top
from lichsim.games.pandemic.engine.state import Action, Character, State
from lichsim_policies.pandemic.cures import keep_worth
from lichsim_policies.pandemic.pawns import WINNING
from lichsim_policies.pandemic.weights import Weights

_WORTH = {
    Trait.ACTIONS: 100,
    Trait.HAND_LIMIT: 25,
    Trait.CURE_CARDS: -110,
    Trait.TREATS_ALL: 80,
    Trait.CLEARS_CURED: 40,
    Trait.GIVES_ANY_CARD: 120,
    Trait.BUILDS_FREE: 40,
    Trait.FLIES_FROM_STATIONS: 30,
    Trait.QUARANTINES: 90,
    Trait.DISPATCHES: 90,
    Trait.STORES_EVENT: 30,
    Trait.TREATS_NEARBY: 50,
    Trait.KEEPS_FLIGHT_CARD: 70,
    Trait.SEES_INFECTIONS: 10,
    Trait.ACTIONS_IN_REGION: 10,
    Trait.TREAT_ACTIONS: -70,
    Trait.STATION_EXIT_ACTIONS: -50,
    Trait.FULL_CITY_EXIT_CARDS: -15,
}
TRAIT_WORTH = tuple(_WORTH[trait] for trait in Trait)
"""The worth of one point of each trait, in hundredths of an action a turn."""
MUTATION_WORTH = 80
EVENT_WORTH = 30
LOYALTY = 65
"""A character of the lineup is rested once its scars cost this much more than its upgrades give."""
STEP_SAVED_WORTH = 12
"""A new starting station is worth this much for each drive between it and the nearest old one."""


@jit_out_of_line
def _traits_worth(traits: Ints) -> int:
    """Return the total worth of the traits of a role or a sticker."""
    worth = 0
    for trait in range(TRAITS):
        worth += TRAIT_WORTH[trait] * traits[trait]
    return worth


@jit
def _upgrade_worth(state: State, rules: Rules, action: Action) -> int:
    """Return the worth of an end-of-game upgrade. One that would cover another is worth almost nothing."""
    campaign = state.campaign
    if action.kind == Kind.MUTATE:
        return MUTATION_WORTH + campaign.mutation[action.item]
    if action.kind == Kind.ADD_EVENT:
        return EVENT_WORTH + rules.events[action.item].amount
    if action.kind == Kind.ADD_STATION:
        steps = 6
        for city in range(rules.city_count):
            steps = min(steps, rules.distance[action.city, city]) if has(campaign.starting_stations, city) else steps
        return STEP_SAVED_WORTH * steps + count_bits(rules.neighbours[action.city]) - 20 * campaign.panic[action.city]
    character, traits = campaign.characters[action.pawn], rules.upgrades[action.item].traits
    worth = _traits_worth(traits) - 5 * character.scar_count
    worth += 20 * traits[Trait.TREATS_NEARBY] * state.traits[action.pawn, Trait.TREATS_ALL]
    worth += 10 * traits[Trait.KEEPS_FLIGHT_CARD] * state.traits[action.pawn, Trait.DISPATCHES]
    worth += 10 * traits[Trait.HAND_LIMIT] * (state.traits[action.pawn, Trait.CURE_CARDS] < 0)
    return worth if count_bits(character.upgrades) < rules.roles[character.role].upgrade_slots else worth // 100


@jit
def _stickers_worth(rules: Rules, character: Character) -> int:
    """Return what a character's upgrades and scars add to its role."""
    worth = 0
    for sticker in range(MAX_STICKERS):
        worth += _traits_worth(rules.upgrades[sticker].traits) * has(character.upgrades, sticker)
        worth += _traits_worth(rules.scars[sticker].traits) * has(character.scars, sticker)
    return worth


@jit_out_of_line
def _character_worth(state: State, rules: Rules, player: int, role: int) -> int:
    """Return the worth of changing to a role or, with NONE, of keeping the character.

    The lineup is the team's own choice, so its roles count as the best that there are, and only stickers outweigh that.
    """
    campaign, best = state.campaign, 0
    character = campaign.characters[player] if role == NONE else campaign.resting[role]
    for other in range(rules.player_count):
        if campaign.characters[other].role == role:
            return -WINNING
    own, worth = character.role if role == NONE else role, _stickers_worth(rules, character) + (role == NONE)
    if own == rules.role_count:
        return 1 - WINNING
    for other in range(rules.role_count):
        best = max(best, _traits_worth(rules.roles[other].traits))
    for other in range(rules.player_count):
        if rules.lineup[other] == own:
            return worth + best + LOYALTY
    return worth + _traits_worth(rules.roles[own].traits)


@jit
def _panic_harm(state: State, rules: Rules, city: int) -> int:
    """Return how bad it is to raise a city's panic, given its level, its starting station and the pawns in it."""
    harm = state.campaign.panic[city] + 4 * has(state.campaign.starting_stations, city)
    for player in range(rules.player_count):
        harm += 10 * (state.board.position[player] == city)
    return harm


@jit
def _start_worth(state: State, rules: Rules, city: int) -> int:
    """Return how good a city is to start in, which grows with the cubes near it."""
    worth = 0
    for other in range(rules.city_count):
        cubes = state.board.cubes[rules.disease[other], other]
        worth += cubes * cubes * max(0, 4 - rules.distance[city, other])
    return worth


@jit_out_of_line
def campaign_score(state: State, rules: Rules, weights: Weights, action: Action) -> int:
    """Return the score of one answer to a campaign's choice, such as funding, a scar or an upgrade."""
    step, item = top(state).step, action.item
    if step == Step.RECRUIT:
        return _character_worth(state, rules, top(state).player, NONE if action.kind == Kind.PASS else item)
    if action.kind == Kind.PASS:
        return -1
    if step == Step.UPGRADE:
        return _upgrade_worth(state, rules, action)
    if step == Step.FUND:
        return keep_worth(rules, weights, state.event_of[item])
    if step == Step.SCAR:
        return _traits_worth(rules.scars[item].traits)
    if step == Step.UPGRADE_TO_COVER:
        return -_traits_worth(rules.upgrades[item].traits)
    if step == Step.SCAR_REGION:
        return -count_bits(rules.cities_in[item]) - 3 * count_bits(rules.cities_in[item] & state.board.stations)
    if step == Step.PANIC:
        return -_panic_harm(state, rules, action.city)
    if step == Step.STICKER_CARD:
        # A rioting city's card cannot pay for a flight to or from it, so it has the least other use.
        return 8 * has(state.campaign.rioting, action.city) - count_bits(rules.neighbours[action.city])
    return _start_worth(state, rules, action.city)
