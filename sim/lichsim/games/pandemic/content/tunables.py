"""What a study may change in either game. This module is their `Tunables`."""

from collections.abc import Iterator, Sequence

from lichsim.api import doubts
from lichsim.api.protocols import Alternative
from lichsim.api.scenarios import Scenario
from lichsim.content.knobs import Knob, each_changed, is_numeric, worded
from lichsim.content.paths import value_at
from lichsim.games.pandemic.content.assumptions import in_play, label
from lichsim.games.pandemic.content.schema import Content

_HOUSE_RULES = {
    "actions": worded("Each player takes {} a turn", "action"),
    "draws": worded("Draw {} each turn", "player card"),
    "hand_limit": worded("The hand limit is {}", "card"),
    "starting_hands": each_changed("Deal each player {} at set-up.", "card"),
    "cure_cards": worded("A cure takes {} of its colour", "card"),
    "cubes": worded("Play with {} of each disease", "cube"),
    "cubes_per_city": worded(
        "A city holds {} of a disease before it has an outbreak", "cube", "An epidemic places as many."
    ),
    "stations": worded("Play with {}", "research station"),
    "outbreak_limit": worded("You lose at {}", "outbreak"),
    "infection_rates": each_changed("Each turn, draw {} than the infection rate shows.", "infection card"),
    "starting_cubes": each_changed("At set-up, draw the usual infection cards, but put {} on each city.", "cube"),
    "epidemics": worded("Shuffle {} into the player deck", "Epidemic card"),
    "tries": worded("You get {} at each month", "attempt"),
    "first_funding": worded("The campaign starts with a funding of {}"),
    "funding_step": worded("Funding falls after a win, and rises after a loss, by {}"),
    "most_funding": worded("Funding never rises above {}"),
    "upgrades": worded("Choose {} after each game", "upgrade"),
    "riot_level": worded("A city riots from panic level {}"),
    "collapse_level": worded("A city collapses from panic level {}"),
    "fall_level": worded("A city falls at panic level {}"),
}
"""How a change to each of the rulebook's numbers is read out at the table."""


def knobs(content: Content, scenarios: Sequence[Scenario]) -> Iterator[Knob]:
    """Yield the numbers that matter in these scenarios. Those of single components move only when a study asks."""
    every_value, written = content.model_dump(mode="json"), content.model_dump(mode="json", exclude_unset=True)
    for table in ("numbers", "campaign"):
        for key, value in every_value.get(table, {}).items():
            if is_numeric(value):
                yield Knob((table, key), value, wording=_HOUSE_RULES[key])
    for key in dict.fromkeys(scenario.axes["difficulty"] for scenario in scenarios):
        yield Knob(
            ("difficulties", key, "epidemics"), content.difficulties[key].epidemics, wording=_HOUSE_RULES["epidemics"]
        )
    playing = in_play(content, scenarios)
    for table in ("roles", "events", "unfunded_events", "upgrades", "scars", "mutations"):
        for key in playing.get(table, written.get(table, ())):
            for name, value in value_at(written, [table, key]).items():
                if is_numeric(value):
                    yield Knob((table, key, name), value, is_main=False)


def alternatives(content: Content, scenarios: Sequence[Scenario]) -> list[Alternative]:
    """Return the other readings of the doubtful values that these scenarios rest on."""
    return doubts.single_readings(content, in_play(content, scenarios), label)
