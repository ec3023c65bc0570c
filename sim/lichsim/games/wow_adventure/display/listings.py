"""What `lichsim show` lists for this game, and what a study can move."""

import functools
from collections.abc import Callable, Iterator, Sequence

from lichsim.api.protocols import Listing
from lichsim.api.scenarios import Scenario
from lichsim.content.knobs import Knob, every_number
from lichsim.games.wow_adventure.content.schema import TABLES, Content
from lichsim.games.wow_adventure.content.sheets import rows_of
from lichsim.games.wow_adventure.content.stand_ins import is_stand_in, stand_ins
from lichsim.games.wow_adventure.display.describe import entry_in_words
from lichsim.games.wow_adventure.engine.codes import LEVELS


def _in_words(table: str, content: Content) -> Listing:
    return [
        {
            "key": key,
            "name": own.name,
            "effect": entry_in_words(content, own),
            "stand_in": "yes" if is_stand_in(own) else "no",
        }
        for key, own in getattr(content, table).items()
    ]


def _assumptions(content: Content) -> Listing:
    return [{"value": value, "standing": "assumed", "note": "A stand-in."} for value in stand_ins(content)]


TOPICS: dict[str, Callable[[Content], Listing]] = {
    **{table.replace("_", "-"): functools.partial(_in_words, table) for table in TABLES},
    "heroes": functools.partial(_in_words, "characters"),
    "assumptions": _assumptions,
}
SHEETS: dict[str, Callable[[Content], Listing]] = {
    table.replace("_", "-"): functools.partial(rows_of, table) for table in TABLES
}


def knobs_of(content: Content, scenarios: Sequence[Scenario]) -> Iterator[Knob]:
    """A character's numbers move one level at a time."""
    playing = {key for scenario in scenarios for key in scenario.lineup}
    for knob in every_number(content):
        scenario, key, field = [*knob.path, "", ""][:3]
        if scenario == "characters" and key in playing:
            is_main = field in ("health", "attack", "defense")
            yield from (Knob((*knob.path, str(level)), knob.value[level], is_main) for level in range(LEVELS))
        elif scenario == "abilities" and content.abilities[key].character in playing:
            yield Knob(knob.path, knob.value, False)
        elif scenario not in ("format", "characters", "abilities", "spaces"):
            yield Knob(knob.path, knob.value, scenario == "numbers")
