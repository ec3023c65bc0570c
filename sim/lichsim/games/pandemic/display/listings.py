"""What `lichsim show` lists for these games, what a study can move, and which assumed values a run rests on."""

import functools
from collections.abc import Callable, Iterator, Sequence

from lichsim.api import doubts
from lichsim.api.protocols import Listing
from lichsim.api.scenarios import Scenario
from lichsim.content.knobs import Knob, is_numeric
from lichsim.content.paths import value_at
from lichsim.games.pandemic.content.schema import Content, LegacyContent
from lichsim.games.pandemic.display.describe import explanations

_KINDS = {"unfunded_events": "unfunded events", "upgrades": "character upgrades", "scars": "scars"}
_NO_STORY = "the objectives (the story is sealed and left out, so a month asks for every cure unless you change it)"


def _listing(table: str, content: Content) -> Listing:
    said = dict(explanations(content))
    return [
        {
            table.removesuffix("s"): key,
            **({"name": item.name} if hasattr(item, "name") else {}),
            "effect": said[f"{table}.{key}"],
            "standing": "; ".join([item.standing, *(f"{name}: {own}" for name, own in item.standing_of.items())]),
        }
        for key, item in getattr(content, table).items()
    ]


def _cities(content: Content) -> Listing:
    keys = list(content.cities)
    return [
        {
            "city": key,
            "name": city.name,
            "disease": city.disease,
            "region": city.region,
            "connected_to": ", ".join(keys[sum(pair) - number] for pair in content.connections if number in pair),
        }
        for number, (key, city) in enumerate(content.cities.items())
    ]


def label(content: Content, path: str) -> str:
    table, *rest = path.split(".")
    if table == "months":
        return f"the sealed objectives of {rest[0].title()}"
    bearer = getattr(content, table)
    if isinstance(bearer, dict):
        bearer = bearer.get(rest.pop(0))
    name = getattr(bearer, "name", None)
    return path if name is None else f"{rest[0].replace('_', ' ')} of {name}" if rest else str(name)


def in_play(content: Content, scenarios: Sequence[Scenario]) -> dict[str, list[str]]:
    """In a campaign, any character can be recruited."""
    seated = {role for scenario in scenarios for role in scenario.lineup}
    return {
        "roles": [key for key in content.roles if key in seated or isinstance(content, LegacyContent)],
        "events": [key for key, event in content.events.items() if event.enabled],
    }


def assumptions_behind(content: Content, scenarios: Sequence[Scenario]) -> list[str]:
    """The sticker sheet is in doubt as a whole, so its entries are named by kind."""

    def by_kind(content: Content, path: str) -> str:
        table = path.partition(".")[0]
        if table == "months":
            return _NO_STORY
        return f"the stickers for {_KINDS[table]}" if table in _KINDS else label(content, path)

    labels = dict.fromkeys(doubts.assumed(content, in_play(content, scenarios), by_kind))
    return sorted(labels, key=lambda own: own != _NO_STORY)


def knobs_of(content: Content, scenarios: Sequence[Scenario]) -> Iterator[Knob]:
    whole, written = content.model_dump(mode="json"), content.model_dump(mode="json", exclude_unset=True)
    for scenario in ("numbers", "campaign"):
        yield from (Knob((scenario, key), value) for key, value in whole.get(scenario, {}).items() if is_numeric(value))
    for key in dict.fromkeys(scenario.axes["difficulty"] for scenario in scenarios):
        yield Knob(("difficulties", key, "epidemics"), content.difficulties[key].epidemics)
    playing = in_play(content, scenarios)
    for scenario in ("roles", "events", "unfunded_events", "upgrades", "scars", "mutations"):
        for key in playing.get(scenario, written.get(scenario, ())):
            for name, value in value_at(written, [scenario, key]).items():
                if is_numeric(value):
                    yield Knob((scenario, key, name), value, is_main=False)


def topics_of(*tables: str) -> dict[str, Callable[[Content], Listing]]:
    return {
        **{table.replace("_", "-"): functools.partial(_listing, table) for table in tables},
        "heroes": functools.partial(_listing, "roles"),
        "cities": _cities,
        "difficulties": lambda content: [
            {"difficulty": key, "epidemics": own.epidemics} for key, own in content.difficulties.items()
        ],
        "assumptions": functools.partial(doubts.listing_of_doubts, label=label),
    }
