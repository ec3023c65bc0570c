"""Asks a game's optional parts their questions, and gives the default answer where the game lacks the part."""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.api.game import Game
from lichsim.api.protocols import Alternative, Listing
from lichsim.api.scenarios import Scenario
from lichsim.content.knobs import Knob, every_number

logger = logging.getLogger("lichsim")


def explanations(game: Game, content: Any) -> Mapping[str, str]:
    """Return each component in plain English, by its dotted path."""
    return game.checker.explain(content) if game.checker else {}


def notice_on(game: Game, content: Any) -> str | None:
    """Return what every output of this content must say, if anything."""
    return game.metadata(content).notice


def assumptions_behind(game: Game, content: Any, scenarios: Sequence[Scenario]) -> list[str]:
    """Return short names for the values with no source that these scenarios rest on."""
    return [diagnostic.text for diagnostic in game.diagnostics(content, Severity.ASSUMPTION, scenarios)]


def sides_in(game: Game, scenario: Scenario) -> Sequence[str]:
    """Return, for each entrant of a competitive game, what the winner is called if that entrant wins."""
    return game.entrants.sides(scenario) if game.entrants else scenario.lineup


def knobs_in(game: Game, content: Any, scenarios: Sequence[Scenario]) -> list[Knob]:
    """Return the values that a study can move in these scenarios."""
    return list(game.tunables.knobs(content, scenarios)) if game.tunables else every_number(content)


def alternatives_in(game: Game, content: Any, scenarios: Sequence[Scenario]) -> list[Alternative]:
    """Return the other readings of the doubtful values that these scenarios rest on."""
    return list(game.tunables.alternatives(content, scenarios)) if game.tunables else []


def topics_of(game: Game, as_csv: bool = False) -> Mapping[str, Callable[[Any], Listing]]:
    """Return the game's own topics for `show`."""
    return game.catalog.topics(as_csv) if game.catalog else {}


def say_doubts(assumptions: list[str], cautions: list[str], hazards: list[Diagnostic]) -> None:
    """Log what a reader of the results should know, before any game is played."""
    if assumptions:
        logger.warning(
            "These results rest on assumed values: %s. See `lichsim show assumptions`.", "; ".join(assumptions)
        )
    for sentence in (*cautions, *(f"Games may be stopped unfinished, as capped. {hazard}" for hazard in hazards)):
        logger.warning("%s", sentence)
