"""The adventure game, as the rest of lichsim sees it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from lichsim.core.columns import list_column, named
from lichsim.core.game import Game, Listing, Table
from lichsim.core.guide import Guide, Piece, Tension, Track
from lichsim.core.left_out import cautions_about_numbers
from lichsim.core.lineups import Sizes, TeamOptions, lineups_of
from lichsim.games.wow_adventure import listings, sheets, stand_ins
from lichsim.games.wow_adventure.codes import LEVELS, MAX_PLAYERS
from lichsim.games.wow_adventure.compiler import compile_rules
from lichsim.games.wow_adventure.content import Content, boxed_content
from lichsim.games.wow_adventure.describe import defaults_in, explanations
from lichsim.games.wow_adventure.engine.machine import MACHINE
from lichsim.games.wow_adventure.faults import misleading
from lichsim.games.wow_adventure.narrator import Narrator
from lichsim.games.wow_adventure.phrases import LEVEL_WORDS
from lichsim.games.wow_adventure.picture import picture_of
from lichsim.games.wow_adventure.reach import hazards
from lichsim.games.wow_adventure.view import AdventureViewer

if TYPE_CHECKING:
    from pathlib import Path

    from lichsim.core.knobs import Knob
    from lichsim.core.log import Entry
    from lichsim.core.overlay import Layer
    from lichsim.core.picture import Picture
    from lichsim.core.records import Record

_SIZES = Sizes({players: players for players in range(2, MAX_PLAYERS + 1)}, "character", "characters")


class WowAdventure(Game[Content, TeamOptions]):
    name = "wow-adventure"
    title = "World of Warcraft: The Adventure Game"
    rules_version = 1
    competitive = True
    content_model = Content
    options_model = TeamOptions
    machine = MACHINE
    hero_table = "characters"

    @property
    def boxed_content(self) -> Content:
        return boxed_content()

    def is_sheet(self, path: Path) -> bool:
        return sheets.is_sheet(path)

    def layer_from(self, path: Path, source: str) -> Layer:
        return sheets.layer_from(path, source)

    def faults(self, content: Content) -> Iterable[str]:
        return misleading(content)

    def hazards(self, content: Content) -> list[str]:
        return list(hazards(content))

    def cautions(self, content: Content) -> list[str]:
        return list(cautions_about_numbers(defaults_in(content)))

    def notice(self, content: Content) -> str | None:
        return stand_ins.notice(content)

    def assumptions(self, content: Content, tables: Sequence[Table]) -> list[str]:
        return stand_ins.stand_ins(content)

    def explain(self, content: Content) -> Mapping[str, str]:
        return dict(explanations(content))

    def knobs(self, content: Content, tables: Sequence[Table]) -> list[Knob]:
        return list(listings.knobs_of(content, tables))

    def tables(self, content: Content, options: TeamOptions) -> list[Table]:
        if not (options.heroes or options.players):
            options = options.model_copy(update={"players": [min(MAX_PLAYERS, len(content.characters))]})
        lineups = lineups_of(options, {key: [own.name] for key, own in content.characters.items()}, _SIZES, 1)
        return [Table(lineup, players, settings={"seating": options.seating}) for players, lineup in lineups]

    def compile_rules(self, content: Content, table: Table) -> Record:
        return compile_rules(content, table)

    def columns(self, content: Content, rows: np.ndarray[Any, Any]) -> dict[str, pa.Array]:
        tally = rows["tally"]
        return {
            "content": named(np.zeros(len(rows), np.int8), ["stand-in" if self.notice(content) else "yours"]),
            "level": named(tally["level"], list(LEVEL_WORDS)),
            **{name: pa.array(tally[name].astype(np.int16)) for name in ("valor", "defeats", "duels")},
            **{
                name: list_column(tally[name], rows["turns"])
                for name in ("lead_by_turn", "valor_by_turn", "level_by_turn")
            },
        }

    def guide(self, content: Content) -> Guide:
        goal = content.numbers.valor_to_win
        return Guide(
            title=self.title,
            # A lead of 2 is one quest.
            tension=Tension(
                column="lead_by_turn", name="lead", low=-goal, high=goal, toward_defeat=-1, narrow=2, behind=-2
            ),
            heroes={key: Piece(name=own.name) for key, own in content.characters.items()},
            entrant="character",
            race=[
                Track(column="valor_by_turn", name="valor", high=goal),
                Track(column="level_by_turn", name="level", high=LEVELS),
            ],
            notice=self.notice(content),
        )

    def picture(self, content: Content, table: Table, state: Any) -> Picture:
        return picture_of(content, table, state)

    def narrate(self, content: Content, table: Table, log: Iterable[Entry]) -> Iterator[str]:
        return Narrator(content, table).tell(log)

    def viewer(self, content: Content, table: Table) -> AdventureViewer:
        return AdventureViewer(content, table)

    def sample_options(self, content: Content) -> list[dict[str, Any]]:
        keys = list(content.characters)
        return [{"heroes": keys[-players:]} for players in range(2, min(MAX_PLAYERS, len(keys)) + 1)]

    def topics(self) -> Mapping[str, Callable[[Content], Listing]]:
        return listings.TOPICS

    def sheets(self) -> Mapping[str, Callable[[Content], Listing]]:
        return listings.SHEETS


GAME = WowAdventure()
