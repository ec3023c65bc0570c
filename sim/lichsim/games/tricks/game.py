"""Tricks, as the rest of lichsim sees it."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Self

import numpy as np
import pyarrow as pa
from pydantic import Field, model_validator

from lichsim.api.columns import list_column
from lichsim.api.game import Game, GameInfo, Presenter, ResultSpec
from lichsim.api.lineups import PLAYERS, Seating
from lichsim.api.metadata import GameMetadata, Tension
from lichsim.api.scenarios import Scenario
from lichsim.content.validation import Listed, Model, Whole
from lichsim.engine.decks import MAX_CARD_TYPES
from lichsim.engine.log import Entry
from lichsim.engine.records import allocate
from lichsim.games.tricks.engine import ENGINE, MAX_HAND, Event, Rules
from lichsim.games.tricks.view import TricksViewer

ENTRANTS = ("a", "b", "c", "d")


class Content(Model):
    ranks: Annotated[Whole, Field(ge=1, le=MAX_CARD_TYPES)]
    copies: Annotated[Whole, Field(ge=1, le=50)]
    hand: Annotated[Whole, Field(ge=1, le=MAX_HAND)]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.hand * len(ENTRANTS) > self.ranks * self.copies:
            most = self.ranks * self.copies // len(ENTRANTS)
            raise ValueError(
                f"hand: the deck is too small for {len(ENTRANTS)} hands of {self.hand}. The most is {most}."
            )
        return self


class Options(Model):
    players: Annotated[list[Annotated[Whole, Field(ge=2, le=len(ENTRANTS))]], Listed, Field(min_length=1), PLAYERS] = [
        2
    ]
    seating: Seating = "random"


def scenarios_for(content: Content, options: Options) -> list[Scenario]:
    settings = {"seating": options.seating}
    return [Scenario(ENTRANTS[:players], players, settings=settings) for players in sorted(set(options.players))]


def build_rules(content: Content, scenario: Scenario) -> Rules:
    rules = allocate(Rules)
    rules.players, rules.random_seating = scenario.players, scenario.settings["seating"] == "random"
    rules.ranks, rules.copies, rules.hand = content.ranks, content.copies, content.hand
    return rules


def columns_of(content: Content, rows: np.ndarray[Any, Any]) -> dict[str, pa.Array]:
    return {"lead_by_turn": list_column(rows["tally"]["lead_by_turn"], rows["turns"])}


def metadata_of(content: Content) -> GameMetadata:
    lead = Tension(
        column="lead_by_turn",
        name="lead",
        low=-content.hand,
        high=content.hand,
        toward_defeat=-1,
        narrow=2,  # One trick the other way would have undone it.
        behind=-1,
    )
    return GameMetadata(tension=lead)


def sample_options(content: Content) -> list[dict[str, Any]]:
    return [{"players": players} for players in range(2, len(ENTRANTS) + 1)]


def narrate(content: Content, scenario: Scenario, log: Iterable[Entry]) -> Iterator[str]:
    yield "Set-up"
    for entry in log:
        if entry.event == Event.LEAD:
            yield f"Turn {entry.first}"
            continue
        player, rank = scenario.lineup[entry.first].upper(), entry.second + 1
        if entry.event == Event.DEAL:
            yield f"  {player} is dealt {rank}{'' if entry.third else ', face up'}."
        elif entry.event == Event.PLAY:
            yield f"  {player} plays {rank}."
        else:
            yield f"  {player} takes the trick, and has {entry.second}."


GAME = Game(
    info=GameInfo("tricks", "Tricks", rules_version=1, competitive=True, default_policy="heuristic"),
    engine=ENGINE,
    options_model=Options,
    default_content=lambda: Content(ranks=10, copies=3, hand=6),
    scenarios=scenarios_for,
    build_rules=build_rules,
    results=ResultSpec(columns_of, metadata_of),
    presenter=Presenter(narrate, lambda content, scenario: TricksViewer()),
    sample_options=sample_options,
)
