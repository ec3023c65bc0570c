"""Describes a position for drawing."""

from lichsim.api.picture import Picture, Spot
from lichsim.api.scenarios import Scenario
from lichsim.games.pandemic.content.schema import City, Content
from lichsim.games.pandemic.display.view import PandemicViewer, Player
from lichsim.games.pandemic.engine.state import State


def _player_line(player: Player) -> str:
    """Return one line with a player's character, stickers and cards."""
    stickers = ", ".join([*player.upgrades, *player.scars])
    character = f"{player.role} ({stickers})" if stickers else player.role
    return f"{character}: {', '.join(player.hand + player.stored) or 'no cards'}"


def _position(city: City) -> tuple[float, float] | None:
    """Return where to draw a city, with north at the top, or None if it has no coordinates."""
    return None if city.longitude is None or city.latitude is None else (city.longitude, -city.latitude)


def picture(content: Content, scenario: Scenario, state: State) -> Picture:
    """Return the board with its cubes, stations and pawns, a headline, and a line for each player."""
    view = PandemicViewer(content, scenario).view(state, 0, {})
    spots = [
        Spot(
            name=city.name,
            position=_position(city),
            region=view.colour(city.name),
            figures={f"{disease} cube": counts[city.name] for disease, counts in view.cubes.items()}
            | {"research station": int(city.name in view.stations)},
            pawns=[player.role for player in view.players if player.city == city.name],
            goal=f"panic {view.panic[city.name]}" if view.panic[city.name] else "",
            threatened=city.name in view.infection_discards,
        )
        for city in content.cities.values()
    ]
    month = f"{view.month}, funding {view.funding}. " if view.month else ""
    to_play = "" if state.board.ending else f"{view.players[0].role} to play. "
    return Picture(
        headline=(
            f"{month}{to_play}Outbreaks {view.outbreaks} of "
            f"{content.numbers.outbreak_limit}, infection rate {view.infection_rate}, {view.cards_left} player cards "
            f"left. Cured: {', '.join(view.cured) or 'none'}"
        ),
        spots=spots,
        links=content.connections,
        threat="in the infection discard pile",
        notes=[_player_line(player) for player in view.players],
        is_globe=True,
        region_word="city",
    )
