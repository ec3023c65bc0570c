"""The tables that `lichsim show` lists. This module is Pandemic's `Catalog`, and `LegacyCatalog` adds to it."""

import functools
from collections.abc import Callable

from lichsim.api import doubts
from lichsim.api.protocols import Listing
from lichsim.games.pandemic.content.assumptions import label
from lichsim.games.pandemic.content.schema import Content
from lichsim.games.pandemic.display.describe import describe_components

Topics = dict[str, Callable[[Content], Listing]]


def topics(as_csv: bool) -> Topics:
    """Return the function that lists each of Pandemic's topics. The listings are the same as CSV."""
    return _topics_with("roles", "events")


class LegacyCatalog:
    """The `Catalog` of Pandemic Legacy, which also lists the campaign's components."""

    def topics(self, as_csv: bool) -> Topics:
        """Return the function that lists each topic. The listings are the same as CSV."""
        stickers = ("unfunded_events", "upgrades", "scars", "mutations")
        return _topics_with("roles", "events", *stickers, "objectives", "months")


def _topics_with(*tables: str) -> Topics:
    """Return a topic for each of these tables of the content, followed by the topics that both games have."""
    return {
        **{table.replace("_", "-"): functools.partial(_components, table) for table in tables},
        "heroes": functools.partial(_components, "roles"),
        "cities": _cities,
        "difficulties": _difficulties,
        "assumptions": functools.partial(doubts.listing_of_doubts, label=label),
    }


def _components(table: str, content: Content) -> Listing:
    """List the entries of one table, each with its effect and with how well it is sourced."""
    effects = dict(describe_components(content))
    return [
        {
            table.removesuffix("s"): key,
            **({"name": entry.name} if hasattr(entry, "name") else {}),
            "effect": effects[f"{table}.{key}"],
            "standing": "; ".join(
                [entry.standing, *(f"{field}: {standing}" for field, standing in entry.standing_of.items())]
            ),
        }
        for key, entry in getattr(content, table).items()
    ]


def _cities(content: Content) -> Listing:
    """List the cities, each with all its connections, whichever end they were written at."""
    keys = list(content.cities)
    return [
        {
            "city": key,
            "name": city.name,
            "disease": city.disease,
            "region": city.region,
            "connected_to": ", ".join(
                keys[other if one == number else one] for one, other in content.connections if number in (one, other)
            ),
        }
        for number, (key, city) in enumerate(content.cities.items())
    ]


def _difficulties(content: Content) -> Listing:
    return [{"difficulty": key, "epidemics": difficulty.epidemics} for key, difficulty in content.difficulties.items()]
