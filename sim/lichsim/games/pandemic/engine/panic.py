"""What an outbreak leaves behind in a campaign: panic, scars and lost characters."""

from lichsim.compiler.jit import jit, jit_out_of_line
from lichsim.engine.log import note
from lichsim.engine.masks import where_any
from lichsim.engine.primitives import clear_record, copy_record, has
from lichsim.engine.records import NONE
from lichsim.games.pandemic.engine.board import remove_station
from lichsim.games.pandemic.engine.cards import discard_all
from lichsim.games.pandemic.engine.codes import MAX_STICKERS, TRAITS, Ending, Event, Step, Trait
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.stack import push
from lichsim.games.pandemic.engine.state import Chance, State

_MOST_OF_A_TRAIT = 12
"""A sum of traits is kept within this bound, so that it always fits in a byte."""


@jit_out_of_line
def add_up_traits(state: State, rules: Rules, player: int) -> None:
    """Recompute a player's traits as the sum of the role's, the upgrades' and the scars'."""
    character = state.campaign.characters[player]
    role, mask = rules.roles[character.role], 0
    for trait in range(TRAITS):
        state.traits[player, trait] = role.traits[trait]
    state.trait_masks[player] = where_any(role.traits, -1)
    for trait in range(TRAITS if character.upgrades | character.scars else 0):
        total = state.traits[player, trait] + 0
        for sticker in range(MAX_STICKERS):
            total += rules.upgrades[sticker].traits[trait] * has(character.upgrades, sticker)
            total += rules.scars[sticker].traits[trait] * has(character.scars, sticker)
        state.traits[player, trait] = max(-_MOST_OF_A_TRAIT, min(total, _MOST_OF_A_TRAIT))
        state.trait_masks[player] = mask = mask | int(total != 0) << trait


@jit
def take_role(state: State, rules: Rules, player: int, role: int) -> None:
    """Give a player a character, with any stickers that it had when it was last played. A Civilian is always new."""
    character = state.campaign.characters[player]
    clear_record(character)
    character.scar_region = NONE
    if role < rules.role_count and state.campaign.resting[role].has_played:
        copy_record(character, state.campaign.resting[role])
    character.role, character.has_played = role, True
    add_up_traits(state, rules, player)


@jit
def roles_to_choose(state: State, rules: Rules, player: int) -> int:
    """Return the characters that a player can change to. Those who have chosen already keep theirs."""
    campaign = state.campaign
    roles = (1 << rules.role_count) - 1 & ~campaign.roles_lost
    for other in range(0 if rules.keeps_characters else player, rules.player_count):
        roles &= ~(1 << campaign.characters[other].role)
    return roles


@jit_out_of_line
def change_character(state: State, rules: Rules, chance: Chance, player: int, role: int) -> None:
    """Give a player another character. Whoever held it gets this player's, and chooses later."""
    campaign, holder = state.campaign, NONE + 0
    old = campaign.characters[player].role + 0
    for other in range(rules.player_count):
        own = campaign.characters[other]
        holder = other if own.role == role else holder
        if own.role < rules.role_count:
            copy_record(campaign.resting[own.role], own)
    take_role(state, rules, player, role)
    if holder != NONE:
        take_role(state, rules, holder, old)
    chance.tally.character_changes += holder == NONE and old < rules.role_count
    note(chance.log, Event.RECRUIT, player, role, holder)


@jit
def _lose_character(state: State, rules: Rules, chance: Chance, player: int) -> None:
    """Discard the player's cards, and replace the character with a Civilian."""
    board = state.board
    note(chance.log, Event.LOST, player, 0, 0)
    chance.tally.characters_lost += state.campaign.characters[player].role != rules.role_count
    state.campaign.roles_lost |= 1 << state.campaign.characters[player].role
    discard_all(state, chance, player, board.hands[player])
    board.removed |= board.stored[player]
    board.stored[player] = 0
    take_role(state, rules, player, rules.role_count)
    if board.ending == Ending.NOT_YET:
        push(state, Step.CIVILIAN_CITY, player, NONE, 0)


@jit
def home_cities(state: State, rules: Rules) -> int:
    """Return the cities where a game's pawns, or a new Civilian's pawn, can start."""
    return state.board.stations if state.board.stations else 1 << rules.start_city


@jit_out_of_line
def raise_panic(state: State, rules: Rules, chance: Chance, city: int) -> None:
    """Raise a city's panic after an outbreak. Its station may be destroyed, and anyone there is scarred or lost."""
    campaign, has_just_fallen = state.campaign, False
    if campaign.panic[city] < rules.fall_level:
        campaign.panic[city] += 1
        level = campaign.panic[city]
        has_just_fallen = level == rules.fall_level
        note(chance.log, Event.PANIC, city, level, 0)
        campaign.rioting |= int(level >= rules.riot_level) << city
        campaign.collapsing |= int(level >= rules.collapse_level) << city
        campaign.fallen |= int(has_just_fallen) << city
        chance.tally.cities_fallen += has_just_fallen
    campaign.starting_stations &= ~campaign.rioting
    if has(state.board.stations & campaign.rioting, city):
        remove_station(state, rules, chance, city)
    for player in range(rules.player_count):
        if state.board.position[player] == city:
            character = campaign.characters[player]
            if has_just_fallen or character.scar_count >= rules.roles[character.role].scar_slots:
                _lose_character(state, rules, chance, player)
            else:
                push(state, Step.SCAR, player, NONE, 0)


@jit
def scars_to_choose(state: State, rules: Rules, player: int) -> int:
    """Return the scars that are still on the sticker sheet and that this player does not have."""
    scars = 0
    for scar in range(MAX_STICKERS):
        scars |= int(state.campaign.scars_used[scar] < rules.scars[scar].copies) << scar
    return scars & ~state.campaign.characters[player].scars


@jit
def take_scar(state: State, rules: Rules, chance: Chance, player: int, scar: int) -> None:
    """Give a player a scar. If no sticker is left, `scar` is NONE, which fills a slot and has no other effect."""
    character = state.campaign.characters[player]
    character.scar_count += 1
    chance.tally.scars += 1
    note(chance.log, Event.SCAR, player, scar, 0)
    if scar == NONE:
        return
    character.scars |= 1 << scar
    state.campaign.scars_used[scar] += 1
    add_up_traits(state, rules, player)
    if rules.scars[scar].traits[Trait.ACTIONS_IN_REGION] and character.scar_region == NONE:
        push(state, Step.SCAR_REGION, player, NONE, 0)
