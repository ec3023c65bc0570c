"""The questions that results can answer. Commands, notebooks and the report all ask here."""

from __future__ import annotations

import functools
import logging
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import pandas as pd

from lichsim.analysis import compare, matching
from lichsim.analysis.answer import BOTH_SIDES, LAID_OUT, Answer
from lichsim.analysis.cards import card_worth, has_cards, without_blanks
from lichsim.analysis.causes import causes_of
from lichsim.analysis.caveats import Caveats
from lichsim.analysis.claims import Reason
from lichsim.analysis.course import Course, curves_of_both_sides
from lichsim.analysis.limits import with_limits
from lichsim.analysis.lineups import even_field, hero_effects, pair_synergy, rank_lineups
from lichsim.analysis.race import Race
from lichsim.analysis.selection import cell_columns_named, plain_columns
from lichsim.analysis.setup_effects import laid_out_effects
from lichsim.analysis.sides import (
    ENTRANT,
    first_entrants,
    is_competitive,
    mixes_entrants,
    viewpoints,
    whose_wins,
    without_mirror_images,
)
from lichsim.analysis.skills import SKILL_COLUMNS, disagreement, disagreement_in_words
from lichsim.analysis.source import PLAYER_COLUMNS, Source, UnanswerableError
from lichsim.analysis.standings import Winners, entrant_rates, matchups, seat_rates
from lichsim.analysis.summary import summarise
from lichsim.analysis.sweeps import responses, swept_keys
from lichsim.analysis.words import group_in_words, some_of
from lichsim.core.errors import InputError
from lichsim.core.guide import Track
from lichsim.core.inputs import share, split_list
from lichsim.core.names import fold, match

logger = logging.getLogger("lichsim")


class Questions:
    def __init__(self, source: Source) -> None:
        self.whole, self.source = source, without_blanks(source)
        """With the games that blank a card, and without them."""
        self.levels = source.axes or ["players"]
        """What makes this game harder or easier."""
        self._races: dict[str, Race] = {}

    @functools.cached_property
    def _course(self) -> Course:
        return Course(self.source, self._views)

    @functools.cached_property
    def _views(self) -> pd.DataFrame | None:
        """None if every game's course is that of one and the same side."""
        source = self.source
        return viewpoints(source) if source.guide.tension.rival_column or mixes_entrants(source, []) else None

    @functools.cached_property
    def _winners(self) -> Winners:
        return Winners(self.source)

    @functools.cached_property
    def kinds(self) -> dict[str, Callable[[list[str]], Answer]]:
        source, guide = self.source, self.source.guide
        contests = {
            "matchups": lambda by: self._of_winners("matchups", "lineup", matchups, by),
            f"{guide.entrant}s": lambda by: self._of_winners("entrants", ENTRANT, entrant_rates, by),
            "seats": lambda by: self._of_winners("seats", "seat", seat_rates, by),
        }
        return {
            "difficulty": lambda by: self._rates("difficulty", self.levels, by),
            "players": lambda by: self._rates("players", ["players", *source.axes], by),
            "lineups": lambda by: self._of_lineups("lineups", rank_lineups, by),
            "heroes": lambda by: self._of_lineups("heroes", hero_effects, by),
            "synergy": lambda by: self._of_lineups("synergy", pair_synergy, by),
            guide.tension.name: lambda by: self._tension(by),
            "finishes": lambda by: self._of_course("finishes", self._course.finish_shares, by),
            "endings": lambda by: self._of_course("endings", self._course.endings, by),
            "causes": lambda by: self._by_level("causes", functools.partial(causes_of, source), by),
            **{column: functools.partial(self._laid_out, column) for column in guide.laid_out},
            **({"sweep": self._sweep} if swept_keys(source.manifest) else {}),
            **(contests if is_competitive(source) else {}),
            **{track.name: functools.partial(self._of_race, "progress", Race.progress, track) for track in guide.race},
            **{
                kind: functools.partial(self._of_race, kind, table, track)
                for kind, table in (("length", Race.lengths), ("leaders", Race.leaders))
                for track in guide.race[:1]
            },
            **({"cards": self._cards} if has_cards(source.manifest) else {}),
        }

    def name_of(self, kind: str, *more: str) -> str:
        if fold(str(kind)) == "board":
            raise InputError("a board belongs to one game. Draw it with: lichsim replay DIR --board board.png")
        if fold(str(kind)) == "sweep" and "sweep" not in self.kinds:
            raise InputError("these games sweep no value. Play some with: lichsim run --sweep KEY=A,B,C")
        guide = self.source.guide
        if fold(str(kind)) in ("matchups", "entrants", "seats") and not is_competitive(self.source):
            raise InputError(f"{guide.title} is not competitive, so it has no {fold(kind)} to rank. Try lineups.")
        generic = {guide.tension.name: ["tension"], f"{guide.entrant}s": ["entrants"]}
        names = {name: generic.get(name, []) for name in (*self.kinds, *more)}
        return match(str(kind), names, "kind")

    def ask(self, kind: str, by: Any = None) -> Answer:
        return _logged(with_limits(self.kinds[self.name_of(kind)](cell_columns_named(self.source, by)), self.whole))

    def _rates(self, kind: str, columns: list[str], by: list[str]) -> Answer:
        groups = _groups([name for name in by if name not in columns], columns)
        if mixes_entrants(self.source, groups):
            raise self._not_for_rivals(f"one win rate would mix those of different {self.source.guide.entrant}s")
        return Answer(kind, columns[-1], summarise(self.source, groups), groups, self.source, self._whose(groups))

    def _whose(self, groups: list[str]) -> Caveats:
        return Caveats(whose_wins(self.source, groups))

    def _not_for_rivals(self, reason: str) -> UnanswerableError:
        return UnanswerableError(f"{reason}. Ask for {self.source.guide.entrant}s or matchups instead.")

    def _of_winners(
        self, kind: str, subject: str, table: Callable[[Winners, Sequence[str], Caveats], pd.DataFrame], by: list[str]
    ) -> Answer:
        groups, caveats = _groups(["players"], by), Caveats()
        return Answer(kind, subject, table(self._winners, groups, caveats), groups, self.source, caveats)

    def _of_race(
        self, kind: str, table: Callable[[Race, Sequence[str]], pd.DataFrame], track: Track, by: list[str]
    ) -> Answer:
        groups = _groups(["players"], by)
        if track.name not in self._races:
            self._races[track.name] = Race(self.source, track)
        return Answer(kind, track.name, table(self._races[track.name], groups), groups, self.source)

    def _cards(self, by: list[str]) -> Answer:
        groups, caveats = _groups(["players"], by), Caveats()
        table = card_worth(self.whole, groups, caveats)
        return Answer("cards", "card", table, groups, self.source, caveats)

    def _sweep(self, by: list[str]) -> Answer:
        groups = _groups(self.levels, by)
        caveats = Caveats([*self.source.manifest.cautions, *whose_wins(self.source, groups)])
        return Answer("sweep", "variant", responses(self.source, groups), groups, self.source, caveats)

    def _of_lineups(
        self, kind: str, table: Callable[[Source, Sequence[str], Caveats], pd.DataFrame], by: list[str]
    ) -> Answer:
        caveats = Caveats()
        if is_competitive(self.source):
            raise self._not_for_rivals(
                f"{kind} is about teams that play together, and {self.source.guide.title} has rivals"
            )
        if whole := {"lineup", "cell"} & set(by):
            raise InputError(f"{kind} compares lineups, so it cannot be split by {whole.pop()}. Try --by difficulty.")
        groups = _groups(["players"], by)
        source = even_field(self.source, groups, caveats)
        return Answer(kind, "lineup", table(source, groups, caveats), groups, source, caveats)

    def _by_level(self, kind: str, table: Callable[[Sequence[str]], pd.DataFrame], by: list[str]) -> Answer:
        groups = _groups([name for name in by if name not in self.levels], self.levels)
        return Answer(kind, self.levels[0], table(groups), groups, self.source, self._whose(groups))

    def _tension(self, by: list[str]) -> Answer:
        if not self.source.guide.tension.rival_column:
            return self._of_course("tension", self._course.curves, by)
        rivals = Course(self.source, self._views, of_rivals=True)
        return self._of_course(BOTH_SIDES, functools.partial(curves_of_both_sides, self._course, rivals), by)

    def _of_course(self, kind: str, table: Callable[..., pd.DataFrame], by: list[str]) -> Answer:
        if self._views is None:
            return self._by_level(kind, table, by)
        groups, caveats, word = _groups(["players"], by, [ENTRANT]), Caveats(), self.source.guide.entrant
        views = self._views if kind == "finishes" else without_mirror_images(self._views, groups)
        one_sided = self._views.drop_duplicates("cell", keep=False)
        if len(first_entrants(self.source, one_sided)) > 1:
            caveats.add(
                f"Only the {word} listed first at a table is followed: opponents differ, and some may be missing."
            )
        return Answer(kind, ENTRANT, table(groups, views), groups, self.source, caveats, views=views)

    def _laid_out(self, column: str, by: list[str]) -> Answer:
        groups = _groups(by)
        caveats = self._whose(groups)
        table = laid_out_effects(self.source, groups, column, caveats)
        return Answer(LAID_OUT, column, table, groups, self.source, caveats)

    def compare(
        self, by: Any, baseline: Any, within: Any, margin: Any, names: tuple[str, str], flipped: bool = False
    ) -> Answer:
        """`baseline` is a value of the column `by`, or another source. `names` are of this source and of that."""
        source, columns = self.whole, [] if by is None else list(map(str, split_list(by)))
        try:
            margin = share(margin, 0, 0.5)
        except InputError as error:
            raise InputError(f"margin: {error}") from None
        groups, caveats = cell_columns_named(source, within), Caveats()
        pairings: Iterator[matching.Matchup]
        if isinstance(baseline, Source):
            column, apart = matching.FOLDER, matching.players_apart([source.cells, baseline.cells])
            groups = list(dict.fromkeys([*apart, *cell_columns_named(source, columns), *groups]))
            groups += _by_table(source, groups)
            pairings = matching.across_folders(source, baseline, names, groups, caveats)
        elif len(columns) != 1:
            varying = [name for name in source.manifest.cell_columns[1:] if source.cells[name].nunique() > 1]
            raise InputError(
                "give one column to compare with --by, or a second folder; --within splits the rows. "
                f"These cells differ in: {', '.join(varying) or 'nothing'}."
            )
        else:
            column = match(columns[0], plain_columns(source.manifest), "column to compare")
            source = source if column in ("variant", "cell") or "variant" in groups else self.source
            if column in groups:
                raise InputError(f"{column} is both compared and split by. Take it out of --within.")
            is_of_cells = column in source.manifest.cell_columns
            sides = [cells for _, cells in source.groups([column] * is_of_cells)]
            groups = list(dict.fromkeys([*matching.players_apart(sides), *groups]))
            groups += _by_table(source, groups) * (column not in ("lineup", "cell", "players", "seats"))
            across = matching.across_cells if is_of_cells else matching.across_games
            pairings = across(source, column, baseline, groups, caveats)
        table = (
            compare.flipped_games(pairings, caveats)
            if flipped
            else compare.differences(pairings, column, margin, caveats)
        )
        if column in (matching.FOLDER, "variant"):
            runs = [source, *([baseline] if isinstance(baseline, Source) else [])]
            for sentence in (
                [own for run in runs for own in run.manifest.cautions]
                + _idle(table, column)
                + _disputes(table, column, groups)
            ):
                caveats.add(sentence)
        if is_competitive(source):
            keys = pd.concat(caveats.sides)["cell"]
            counted = Source(
                source.manifest, source.parts, source.cells.index[source.cells["cell"].isin(keys)].tolist()
            )
            # The seats name the lineup.
            caveats.sentences += whose_wins(counted, [*groups, "lineup" if column == "seats" else column])
        return _logged(Answer("compare", column, table, groups, source, caveats, margin))


def _by_table(source: Source, groups: list[str]) -> list[str]:
    """A competitive cell counts its first entrant's wins, so a row must not pool cells that list different ones."""
    return ["lineup"] * ("lineup" not in groups and mixes_entrants(source, groups))


def _logged(answer: Answer) -> Answer:
    for sentence in answer.caveats.sentences:
        logger.warning("%s", sentence)
    return answer


def _idle(table: pd.DataFrame, column: str) -> list[str]:
    if column != "variant" or "flipped_to_win" not in table:
        return []
    flips = (table["flipped_to_win"] + table["flipped_to_loss"]).fillna(1).groupby(table[column], sort=False).sum()
    # With no flips, a lopsided game or a few games are explanation enough, and have notes of their own.
    explained = set(table.loc[~table["reason"].isin(["", Reason.CHANCE, Reason.UNUSED]), column])
    idle = [str(name) for name in flips.index[flips == 0] if name not in explained]
    advice = (
        "The change may touch nothing at the tables that both sides played. To judge a new hero, use `lichsim balance`."
    )
    return [f"No game's result changed with {some_of(idle, 5)}. {advice}"] * bool(idle)


def _disputes(table: pd.DataFrame, column: str, groups: list[str]) -> list[str]:
    subject = [column, *(name for name in groups if name not in SKILL_COLUMNS)]
    if "verdict" not in table or not set(SKILL_COLUMNS) & set(groups):
        return []
    disputed = table[disagreement(table, subject)].to_dict("records")
    return disagreement_in_words([group_in_words({name: row[name] for name in subject}) for row in disputed])


def _groups(*columns: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*PLAYER_COLUMNS, *(name for names in columns for name in names)]))
