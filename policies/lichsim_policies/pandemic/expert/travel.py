"""Works out where each player can get to, and by which turn."""

from lichsim.compiler.jit import jit
from lichsim.engine.primitives import has
from lichsim.games.pandemic.engine.codes import Step, Trait
from lichsim.games.pandemic.engine.rules import Rules
from lichsim.games.pandemic.engine.state import State
from lichsim_policies.pandemic.expert.memory import FAR, Cache, Static, Traveller


@jit
def actions_left(state: State) -> int:
    """Return the actions that the current player can still take, which is none after a pass."""
    return state.board.actions_left * (state.stack[0].step == Step.ACTIONS)


@jit
def steps_to(traveller: Traveller, cities: int) -> int:
    """Return the actions that it takes a player to reach any of some cities, at most FAR."""
    steps = FAR
    for actions in range(FAR):
        steps -= traveller.within[actions] & cities != 0
    return steps


@jit
def find_reach(state: State, rules: Rules, static: Static, cache: Cache, player: int) -> None:
    """Fill in how far a player can travel from where the pawn stands."""
    traveller, here = cache.travellers[player], state.board.position[player]
    to_station, to_anywhere = state.board.to_station[here], 1 if has(traveller.spare, here) else FAR
    if state.traits[player, Trait.FLIES_FROM_STATIONS] and traveller.unneeded:
        to_anywhere = min(to_anywhere, to_station + 1)
    for actions in range(FAR):
        by_shuttle = cache.by_station[max(0, actions - 1 - to_station)] * (actions > to_station)
        cities = static.within[here, actions] | by_shuttle | traveller.by_spare_card[actions]
        traveller.within[actions] = cities | rules.cities * (actions >= to_anywhere)
    to_site = 0 if state.traits[player, Trait.BUILDS_FREE] else steps_to(traveller, traveller.unneeded)
    traveller.to_curing = min(steps_to(traveller, state.board.stations), to_site + 1)


@jit
def turn_done(state: State, rules: Rules, traveller: Traveller, actions: int, earliest: int) -> int:
    """Return the turn, counting this one as 0, in which a player can have taken some actions. It is -1 for no actions.

    The last of them waits for the turn `earliest`.
    """
    turn, left = traveller.wait + 0, actions - (traveller.actions if traveller.wait else actions_left(state))
    while left > 0 or turn < earliest:
        turn, left = turn + rules.player_count, left - traveller.actions
    return turn if actions else -1
