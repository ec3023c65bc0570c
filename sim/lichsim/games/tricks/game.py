"""Tricks, as the rest of lichsim sees it."""

from collections.abc import Iterable, Iterator
from typing import Annotated, Any, Self

import numpy as np
import pyarrow as pa
from pydantic import Field, model_validator

from lichsim.core.columns import list_column
from lichsim.core.decks import MAX_CARD_TYPES
from lichsim.core.game import Game, Table
from lichsim.core.guide import Guide, Tension
from lichsim.core.inputs import Listed, Model, Whole, Word
from lichsim.core.log import Entry
from lichsim.core.records import allocate
from lichsim.games.tricks.engine import MACHINE, MAX_HAND, Event, Rules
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
    players: Annotated[list[Annotated[Whole, Field(ge=2, le=len(ENTRANTS))]], Listed, Field(min_length=1)] = [2]
    seating: Annotated[str, Word("random", "fixed")] = "random"


class Tricks(Game[Content, Options]):
    name = "tricks"
    title = "Tricks"
    rules_version = 1
    competitive = True
    content_model = Content
    options_model = Options
    machine = MACHINE

    @property
    def boxed_content(self) -> Content:
        return Content(ranks=10, copies=3, hand=6)

    def tables(self, content: Content, options: Options) -> list[Table]:
        settings = {"seating": options.seating}
        return [Table(ENTRANTS[:players], players, settings=settings) for players in sorted(set(options.players))]

    def compile_rules(self, content: Content, table: Table) -> Rules:
        rules = allocate(Rules)
        rules.players, rules.random_seating = table.players, table.settings["seating"] == "random"
        rules.ranks, rules.copies, rules.hand = content.ranks, content.copies, content.hand
        return rules

    def columns(self, content: Content, rows: np.ndarray[Any, Any]) -> dict[str, pa.Array]:
        return {"lead_by_turn": list_column(rows["tally"]["lead_by_turn"], rows["turns"])}

    def guide(self, content: Content) -> Guide:
        lead = Tension(
            column="lead_by_turn",
            name="lead",
            low=-content.hand,
            high=content.hand,
            toward_defeat=-1,
            narrow=2,  # One trick the other way would have undone it.
            behind=-1,
        )
        return Guide(title=self.title, tension=lead)

    def viewer(self, content: Content, table: Table) -> TricksViewer:
        return TricksViewer()

    def sample_options(self, content: Content) -> list[dict[str, Any]]:
        return [{"players": players} for players in range(2, len(ENTRANTS) + 1)]

    def narrate(self, content: Content, table: Table, log: Iterable[Entry]) -> Iterator[str]:
        yield "Set-up"
        for entry in log:
            if entry.event == Event.LEAD:
                yield f"Turn {entry.first}"
                continue
            player, rank = table.lineup[entry.first].upper(), entry.second + 1
            if entry.event == Event.DEAL:
                yield f"  {player} is dealt {rank}{'' if entry.third else ', face up'}."
            elif entry.event == Event.PLAY:
                yield f"  {player} plays {rank}."
            else:
                yield f"  {player} takes the trick, and has {entry.second}."


GAME = Tricks()
