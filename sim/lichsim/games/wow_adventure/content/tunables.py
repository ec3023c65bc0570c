"""Says which values a study may change. This module is the game's `Tunables`."""

from collections.abc import Iterable, Iterator, Sequence

from lichsim.api.protocols import Alternative
from lichsim.api.scenarios import Scenario
from lichsim.content.knobs import Knob, every_number
from lichsim.games.wow_adventure.content.schema import Content
from lichsim.games.wow_adventure.engine.codes import LEVELS


def knobs(content: Content, scenarios: Sequence[Scenario]) -> Iterator[Knob]:
    """Yield the numbers that matter in these scenarios. A character's numbers move one level at a time."""
    playing = {key for scenario in scenarios for key in scenario.lineup}
    for knob in every_number(content):
        table = knob.path[0]
        if table == "characters" and knob.path[1] in playing:
            is_main = knob.path[2] in ("health", "attack", "defense")
            yield from (Knob((*knob.path, str(level)), knob.value[level], is_main) for level in range(LEVELS))
        elif table == "abilities" and content.abilities[knob.path[1]].character in playing:
            yield Knob(knob.path, knob.value, False)
        elif table not in ("format", "characters", "abilities", "spaces"):
            yield Knob(knob.path, knob.value, table == "numbers")


def alternatives(content: Content, scenarios: Sequence[Scenario]) -> Iterable[Alternative]:
    """Return no alternatives. A stand-in is made up, so there is no second way to read it."""
    return ()
