"""Turns a state into the keys of a position file."""

from typing import Any

from lichsim.api.positions import upper_layers, without_defaults
from lichsim.api.scenarios import Scenario
from lichsim.games.pandemic.content.schema import Content
from lichsim.games.pandemic.engine.state import State
from lichsim.games.pandemic.positions.keys import Components


def write(content: Content, scenario: Scenario, state: State) -> dict[str, Any]:
    """Return the keys that describe a state."""
    names, board = Components(content), state.board
    order = [board.current]
    while len(order) < scenario.players:
        order.append(state.next_player[order[-1]])
    rare = {
        "quiet_night": board.quiet_night,
        "used": ["station-flight"] * board.has_flown_from_station + ["nearby-treatment"] * board.has_treated_nearby,
        "removed": names.cards.names(board.removed),
        "infections_removed": names.cities.names(board.infections_removed),
    }
    return {
        "difficulty": scenario.axes["difficulty"],
        "turn": state.turn,
        "actions_left": board.actions_left,
        "epidemics": board.epidemics,
        "outbreaks": board.outbreaks,
        "cured": names.diseases.names(board.cured),
        "stations": names.cities.names(board.stations),
        "discards": names.cards.names(board.discards),
        "infection_discards": names.cities.names(board.infection_discards),
        "infections_on_top": upper_layers(board.infections, names.cities),
        **without_defaults(rare),
        "players": [
            {
                "role": names.roles.name(state.campaign.characters[player].role),
                "city": names.cities.name(board.position[player]),
                "hand": names.cards.names(board.hands[player]),
                **without_defaults({"stored": "".join(names.cards.names(board.stored[player]))}),
            }
            for player in order
        ],
        "cubes": without_defaults(
            {names.cities.name(city): _cubes_in(content, names, state, city) for city in range(len(content.cities))}
        ),
    }


def _cubes_in(content: Content, names: Components, state: State, city: int) -> int | dict[str, int]:
    """Return a city's cubes by disease, or as a plain number if all are of its own colour."""
    cubes = without_defaults({key: state.board.cubes[number, city] for number, key in enumerate(content.diseases)})
    own = content.cities[names.cities.keys[city]].disease
    return cubes[own] if list(cubes) == [own] else cubes
