"""Says how a position is set up by clicking."""

from lichsim.api.forms import Field, Kind, Marker, PositionForm, group, named
from lichsim.games.pandemic.content.schema import Content

_MOST_CUBES = 3


def form(content: Content) -> PositionForm:
    """Return the markers, and the fields for all that does not stand on the board."""
    roles, events = named(content.roles), named(content.events)
    cards = dict(sorted(named(content.cities).items())) | events
    player = {
        "role": Field(Kind.CHOICE, options=roles, is_required=True),
        "hand": Field(Kind.BAG, options=cards),
        "stored": Field(Kind.CHOICE, "Stored event", options=events, is_usual=False),
    }
    rest = {
        "difficulty": Field(Kind.CHOICE, options={key: key for key in content.difficulties}, is_required=True),
        "outbreaks": Field(Kind.NUMBER, default=0),
        "epidemics": Field(Kind.NUMBER, "Epidemics so far", default="guess"),
        "cured": Field(Kind.CHOICES, options=named(content.diseases)),
        "players": Field(Kind.LIST, "Players, starting with the one to play", item=group(player, "Player")),
        "discards": Field(Kind.BAG, "Player discard pile", "Without it, the pile is guessed.", options=cards),
        "removed": Field(Kind.BAG, "Cards out of the game", options=cards, is_usual=False),
        "actions_left": Field(Kind.NUMBER, default="a whole turn", is_usual=False),
        "quiet_night": Field(Kind.FLAG, "The next infections are called off", is_usual=False),
        "turn": Field(Kind.NUMBER, default="from the cards drawn", is_usual=False),
    }
    start = {
        "difficulty": "standard" if "standard" in content.difficulties else next(iter(content.difficulties)),
        "players": [{"role": name} for name in list(roles)[:3]],
    }
    markers = [
        *(Marker(f"{disease} cube", "cubes", _MOST_CUBES, disease) for disease in content.diseases),
        Marker("research station", "stations"),
        Marker("in the infection discard pile", "infection_discards"),
        Marker("card back on top", "infections_on_top"),
    ]
    return PositionForm(start, markers, ("players", "role", "city"), group(rest))
