"""A position, described for drawing."""

from lichsim.api.picture import Picture, Spot
from lichsim.api.scenarios import Scenario
from lichsim.games.pandemic.content.schema import City, Content
from lichsim.games.pandemic.display.view import PandemicViewer, Player
from lichsim.games.pandemic.engine.state import State


def _player_line(player: Player) -> str:
    stickers = ", ".join([*player.upgrades, *player.scars])
    return f"{player.role}{f' ({stickers})' * bool(stickers)}: {', '.join(player.hand + player.stored) or 'no cards'}"


def _position(city: City) -> tuple[float, float] | None:
    return None if city.longitude is None or city.latitude is None else (city.longitude, -city.latitude)


def picture_of(content: Content, scenario: Scenario, state: State) -> Picture:
    view = PandemicViewer(content, scenario).view(state, 0, {})
    spots = [
        Spot(
            name=city.name,
            position=_position(city),
            region=view.colour(city.name),
            figures={f"{disease} cube": counts[city.name] for disease, counts in view.cubes.items()}
            | {"research station": int(city.name in view.stations)},
            pawns=[player.role for player in view.players if player.city == city.name],
            goal=f"panic {view.panic[city.name]}" * bool(view.panic[city.name]),
            threatened=city.name in view.infection_discards,
        )
        for city in content.cities.values()
    ]
    month = f"{view.month}, funding {view.funding}. " * bool(view.month)
    return Picture(
        headline=(
            f"{month}{f'{view.players[0].role} to play. ' * (not state.board.ending)}Outbreaks {view.outbreaks} of "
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
