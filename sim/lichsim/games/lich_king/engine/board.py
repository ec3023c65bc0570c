"""Handles the spaces, the figures on them, and despair."""

from lichsim.compiler.jit import jit, jit_rarely_run
from lichsim.constants import Outcome
from lichsim.engine.log import note
from lichsim.engine.masks import where_equal
from lichsim.engine.primitives import count_bits, has
from lichsim.games.lich_king.engine.codes import CAUSES, MAX_HEROES, Cause, Event, Feature, Place
from lichsim.games.lich_king.engine.rules import Rules
from lichsim.games.lich_king.engine.state import Chance, State


@jit
def area(state: State, rules: Rules, place: int, origin: int) -> int:
    """Return a mask of the open spaces that a `Place` covers, measured from `origin`."""
    return rules.places[state.citadel_open, place, origin]


@jit
def heroes_in(state: State, rules: Rules, spaces: int) -> int:
    """Return a mask of the heroes who stand on any space of the mask `spaces`."""
    heroes = 0
    # A loop of fixed length is unrolled, which is quicker than one that stops at the number of heroes.
    for hero in range(MAX_HEROES):
        heroes |= (spaces >> state.position[hero] & 1) << hero
    return heroes & (1 << rules.hero_count) - 1


@jit
def heroes_on(state: State, rules: Rules, space: int) -> int:
    """Return a mask of the heroes who stand on one space."""
    return where_equal(state.position, space) & (1 << rules.hero_count) - 1


@jit
def enemies_on(state: State, space: int) -> int:
    """Return the number of ghouls and abominations on a space."""
    return state.ghouls[space] + state.abominations[space]


@jit_rarely_run
def spaces_having(state: State, rules: Rules, feature: int) -> int:
    """Return a mask of the spaces that have a `Feature`. The Lich King counts as on every space of his region."""
    if feature == Feature.STRONGHOLD:
        return state.strongholds
    if feature == Feature.QUEST:
        return state.quest_spaces
    spaces = 0
    if feature == Feature.HERO:
        for hero in range(rules.hero_count):
            spaces |= 1 << state.position[hero]
    elif feature == Feature.LICH_KING:
        for space in range(rules.space_count):
            spaces |= int(rules.region[space] == state.lich_king) << space
    else:
        spaces |= 0 if feature == Feature.ABOMINATION else state.ghoul_spaces
        spaces |= 0 if feature == Feature.GHOUL else state.abomination_spaces
    return spaces


@jit
def lich_king_damage(state: State, rules: Rules, space: int) -> int:
    """Return the extra damage that the Lich King deals on a space, which is 0 outside his region."""
    return rules.lich_king_damage if rules.region[space] == state.lich_king else 0


@jit
def stronghold_sites(state: State, rules: Rules) -> int:
    """Return a mask of the spaces that can take a stronghold, which is empty once the supply is."""
    if count_bits(state.strongholds) >= rules.strongholds:
        return 0
    return area(state, rules, Place.ANY_REGION, 0) & ~state.quest_spaces & ~state.strongholds


@jit
def build_stronghold(state: State, chance: Chance, space: int) -> None:
    state.strongholds |= 1 << space
    note(chance.log, Event.STRONGHOLD, space, 0, 0)


@jit
def add_ghouls(state: State, rules: Rules, space: int, ghouls: int) -> None:
    """Move ghouls from the supply to a space or, for a negative number, back to the supply."""
    state.ghouls[space] += ghouls
    state.ghoul_supply -= ghouls
    others = ~(1 << space)
    state.ghoul_spaces = state.ghoul_spaces & others | int(state.ghouls[space] > 0) << space
    state.stacked_spaces = state.stacked_spaces & others | int(state.ghouls[space] > 1) << space
    state.full_spaces = state.full_spaces & others | int(state.ghouls[space] == rules.ghouls_per_space) << space


@jit
def add_abominations(state: State, space: int, abominations: int) -> None:
    """Move abominations from the supply to a space or, for a negative number, back to the supply."""
    state.abominations[space] += abominations
    state.abomination_supply -= abominations
    others = state.abomination_spaces & ~(1 << space)
    state.abomination_spaces = others | int(state.abominations[space] > 0) << space


@jit
def slay(state: State, rules: Rules, chance: Chance, space: int, ghouls: int, abominations: int) -> int:
    """Remove up to `ghouls` ghouls and exactly `abominations` abominations, and return how many that makes."""
    ghouls = min(ghouls, state.ghouls[space])
    add_ghouls(state, rules, space, -ghouls)
    add_abominations(state, space, -abominations)
    note(chance.log, Event.SLAY, space, ghouls, abominations)
    return ghouls + abominations


@jit
def raise_despair(state: State, rules: Rules, chance: Chance, cause: int, amount: int) -> None:
    """Raise despair by `amount`, and end the game in a loss if it reaches the limit."""
    if state.outcome != Outcome.PLAYING or amount == 0:
        return
    amount = min(amount, rules.despair_limit - state.despair)
    state.despair += amount
    chance.tally.despair_from[cause] += amount
    note(chance.log, Event.DESPAIR, cause, amount, state.despair)
    if state.despair == rules.despair_limit:
        state.outcome = Outcome.LOSS


@jit_rarely_run
def lower_despair(state: State, chance: Chance, amount: int) -> None:
    """Lower despair by `amount`. Each point comes off the largest cause, so that the causes still add up to it."""
    amount, causes = min(amount, state.despair), chance.tally.despair_from
    state.despair -= amount
    note(chance.log, Event.DESPAIR_FALLS, amount, state.despair, 0)
    for _ in range(amount):
        largest = 0
        for cause in range(CAUSES):
            largest = cause if causes[cause] > causes[largest] else largest
        causes[largest] -= 1


@jit
def spawn_abomination(state: State, rules: Rules, chance: Chance, space: int) -> None:
    """Place an abomination, or raise despair if the supply has none."""
    if state.abomination_supply == 0:
        raise_despair(state, rules, chance, Cause.NO_ABOMINATION, 1)
    elif state.outcome == Outcome.PLAYING:
        add_abominations(state, space, 1)
        note(chance.log, Event.ABOMINATION, space, 0, 0)


@jit
def spawn_ghoul(state: State, rules: Rules, chance: Chance, space: int) -> None:
    """Place a ghoul. A full space is overrun instead, and an empty supply raises despair."""
    if has(state.full_spaces, space):
        note(chance.log, Event.OVERRUN, space, 0, 0)
        chance.tally.overruns += 1
        raise_despair(state, rules, chance, Cause.OVERRUN, rules.overrun_despair)
        spawn_abomination(state, rules, chance, space)
    elif state.ghoul_supply == 0:
        raise_despair(state, rules, chance, Cause.NO_GHOUL, 1)
    else:
        add_ghouls(state, rules, space, 1)
        note(chance.log, Event.GHOUL, space, 1, state.ghouls[space])
