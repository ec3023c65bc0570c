"""What a study may change in either game. This module is their `Tunables`."""

from collections.abc import Iterator, Sequence

from lichsim.api import doubts
from lichsim.api.protocols import Alternative
from lichsim.api.scenarios import Scenario
from lichsim.content.knobs import Knob, is_numeric
from lichsim.content.paths import value_at
from lichsim.games.pandemic.content.assumptions import in_play, label
from lichsim.games.pandemic.content.schema import Content


def knobs(content: Content, scenarios: Sequence[Scenario]) -> Iterator[Knob]:
    """Yield the numbers that matter in these scenarios. Those of single components move only when a study asks."""
    every_value, written = content.model_dump(mode="json"), content.model_dump(mode="json", exclude_unset=True)
    for table in ("numbers", "campaign"):
        yield from (Knob((table, key), value) for key, value in every_value.get(table, {}).items() if is_numeric(value))
    for key in dict.fromkeys(scenario.axes["difficulty"] for scenario in scenarios):
        yield Knob(("difficulties", key, "epidemics"), content.difficulties[key].epidemics)
    playing = in_play(content, scenarios)
    for table in ("roles", "events", "unfunded_events", "upgrades", "scars", "mutations"):
        for key in playing.get(table, written.get(table, ())):
            for name, value in value_at(written, [table, key]).items():
                if is_numeric(value):
                    yield Knob((table, key, name), value, is_main=False)


def alternatives(content: Content, scenarios: Sequence[Scenario]) -> list[Alternative]:
    """Return the other readings of the doubtful values that these scenarios rest on."""
    return doubts.single_readings(content, in_play(content, scenarios), label)
