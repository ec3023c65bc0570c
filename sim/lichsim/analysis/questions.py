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
from lichsim.analysis.dataset import PLAYER_COLUMNS, Dataset, UnanswerableError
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
from lichsim.analysis.standings import Winners, entrant_rates, matchups, seat_rates
from lichsim.analysis.summary import summarise
from lichsim.analysis.sweeps import responses, swept_keys
from lichsim.analysis.trajectories import Trajectories, curves_of_both_sides
from lichsim.analysis.words import group_in_words
from lichsim.api.metadata import Track
from lichsim.content.names import fold, match
from lichsim.content.validation import share, split_list
from lichsim.errors import InputError
from lichsim.text import some_of

logger = logging.getLogger("lichsim")


class Questions:
    def __init__(self, dataset: Dataset) -> None:
        self.whole, self.dataset = dataset, without_blanks(dataset)
        """With the games that blank a card, and without them."""
        self.levels = dataset.axes or ["players"]
        """What makes this game harder or easier."""
        self._races: dict[str, Race] = {}

    @functools.cached_property
    def _course(self) -> Trajectories:
        return Trajectories(self.dataset, self._views)

    @functools.cached_property
    def _views(self) -> pd.DataFrame | None:
        """None if every game's course is that of one and the same side."""
        dataset = self.dataset
        return viewpoints(dataset) if dataset.metadata.tension.rival_column or mixes_entrants(dataset, []) else None

    @functools.cached_property
    def _winners(self) -> Winners:
        return Winners(self.dataset)

    @functools.cached_property
    def kinds(self) -> dict[str, Callable[[list[str]], Answer]]:
        dataset, metadata = self.dataset, self.dataset.metadata
        contests = {
            "matchups": lambda by: self._of_winners("matchups", "lineup", matchups, by),
            f"{metadata.entrant}s": lambda by: self._of_winners("entrants", ENTRANT, entrant_rates, by),
            "seats": lambda by: self._of_winners("seats", "seat", seat_rates, by),
        }
        return {
            "difficulty": lambda by: self._rates("difficulty", self.levels, by),
            "players": lambda by: self._rates("players", ["players", *dataset.axes], by),
            "lineups": lambda by: self._of_lineups("lineups", rank_lineups, by),
            "heroes": lambda by: self._of_lineups("heroes", hero_effects, by),
            "synergy": lambda by: self._of_lineups("synergy", pair_synergy, by),
            metadata.tension.name: lambda by: self._tension(by),
            "finishes": lambda by: self._of_course("finishes", self._course.finish_shares, by),
            "endings": lambda by: self._of_course("endings", self._course.endings, by),
            "causes": lambda by: self._by_level("causes", functools.partial(causes_of, dataset), by),
            **{column: functools.partial(self._laid_out, column) for column in metadata.laid_out},
            **({"sweep": self._sweep} if swept_keys(dataset.manifest) else {}),
            **(contests if is_competitive(dataset) else {}),
            **{
                track.name: functools.partial(self._of_race, "progress", Race.progress, track)
                for track in metadata.race
            },
            **{
                kind: functools.partial(self._of_race, kind, table, track)
                for kind, table in (("length", Race.lengths), ("leaders", Race.leaders))
                for track in metadata.race[:1]
            },
            **({"cards": self._cards} if has_cards(dataset.manifest) else {}),
        }

    def name_of(self, kind: str, *more: str) -> str:
        if fold(str(kind)) == "board":
            raise InputError("a board belongs to one game. Draw it with: lichsim replay DIR --board board.png")
        if fold(str(kind)) == "sweep" and "sweep" not in self.kinds:
            raise InputError("these games sweep no value. Play some with: lichsim run --sweep KEY=A,B,C")
        metadata = self.dataset.metadata
        if fold(str(kind)) in ("matchups", "entrants", "seats") and not is_competitive(self.dataset):
            raise InputError(f"{metadata.title} is not competitive, so it has no {fold(kind)} to rank. Try lineups.")
        generic = {metadata.tension.name: ["tension"], f"{metadata.entrant}s": ["entrants"]}
        names = {name: generic.get(name, []) for name in (*self.kinds, *more)}
        return match(str(kind), names, "kind")

    def ask(self, kind: str, by: Any = None) -> Answer:
        return _logged(with_limits(self.kinds[self.name_of(kind)](cell_columns_named(self.dataset, by)), self.whole))

    def _rates(self, kind: str, columns: list[str], by: list[str]) -> Answer:
        groups = _groups([name for name in by if name not in columns], columns)
        if mixes_entrants(self.dataset, groups):
            raise self._not_for_rivals(f"one win rate would mix those of different {self.dataset.metadata.entrant}s")
        return Answer(kind, columns[-1], summarise(self.dataset, groups), groups, self.dataset, self._whose(groups))

    def _whose(self, groups: list[str]) -> Caveats:
        return Caveats(whose_wins(self.dataset, groups))

    def _not_for_rivals(self, reason: str) -> UnanswerableError:
        return UnanswerableError(f"{reason}. Ask for {self.dataset.metadata.entrant}s or matchups instead.")

    def _of_winners(
        self, kind: str, subject: str, table: Callable[[Winners, Sequence[str], Caveats], pd.DataFrame], by: list[str]
    ) -> Answer:
        groups, caveats = _groups(["players"], by), Caveats()
        return Answer(kind, subject, table(self._winners, groups, caveats), groups, self.dataset, caveats)

    def _of_race(
        self, kind: str, table: Callable[[Race, Sequence[str]], pd.DataFrame], track: Track, by: list[str]
    ) -> Answer:
        groups = _groups(["players"], by)
        if track.name not in self._races:
            self._races[track.name] = Race(self.dataset, track)
        return Answer(kind, track.name, table(self._races[track.name], groups), groups, self.dataset)

    def _cards(self, by: list[str]) -> Answer:
        groups, caveats = _groups(["players"], by), Caveats()
        table = card_worth(self.whole, groups, caveats)
        return Answer("cards", "card", table, groups, self.dataset, caveats)

    def _sweep(self, by: list[str]) -> Answer:
        groups = _groups(self.levels, by)
        caveats = Caveats([*self.dataset.manifest.cautions, *whose_wins(self.dataset, groups)])
        return Answer("sweep", "variant", responses(self.dataset, groups), groups, self.dataset, caveats)

    def _of_lineups(
        self, kind: str, table: Callable[[Dataset, Sequence[str], Caveats], pd.DataFrame], by: list[str]
    ) -> Answer:
        caveats = Caveats()
        if is_competitive(self.dataset):
            raise self._not_for_rivals(
                f"{kind} is about teams that play together, and {self.dataset.metadata.title} has rivals"
            )
        if whole := {"lineup", "cell"} & set(by):
            raise InputError(f"{kind} compares lineups, so it cannot be split by {whole.pop()}. Try --by difficulty.")
        groups = _groups(["players"], by)
        dataset = even_field(self.dataset, groups, caveats)
        return Answer(kind, "lineup", table(dataset, groups, caveats), groups, dataset, caveats)

    def _by_level(self, kind: str, table: Callable[[Sequence[str]], pd.DataFrame], by: list[str]) -> Answer:
        groups = _groups([name for name in by if name not in self.levels], self.levels)
        return Answer(kind, self.levels[0], table(groups), groups, self.dataset, self._whose(groups))

    def _tension(self, by: list[str]) -> Answer:
        if not self.dataset.metadata.tension.rival_column:
            return self._of_course("tension", self._course.curves, by)
        rivals = Trajectories(self.dataset, self._views, of_rivals=True)
        return self._of_course(BOTH_SIDES, functools.partial(curves_of_both_sides, self._course, rivals), by)

    def _of_course(self, kind: str, table: Callable[..., pd.DataFrame], by: list[str]) -> Answer:
        if self._views is None:
            return self._by_level(kind, table, by)
        groups, caveats, word = _groups(["players"], by, [ENTRANT]), Caveats(), self.dataset.metadata.entrant
        views = self._views if kind == "finishes" else without_mirror_images(self._views, groups)
        one_sided = self._views.drop_duplicates("cell", keep=False)
        if len(first_entrants(self.dataset, one_sided)) > 1:
            caveats.add(
                f"Only the {word} listed first at a table is followed: opponents differ, and some may be missing."
            )
        return Answer(kind, ENTRANT, table(groups, views), groups, self.dataset, caveats, views=views)

    def _laid_out(self, column: str, by: list[str]) -> Answer:
        groups = _groups(by)
        caveats = self._whose(groups)
        table = laid_out_effects(self.dataset, groups, column, caveats)
        return Answer(LAID_OUT, column, table, groups, self.dataset, caveats)

    def compare(
        self, by: Any, baseline: Any, within: Any, margin: Any, names: tuple[str, str], flipped: bool = False
    ) -> Answer:
        """`baseline` is a value of the column `by`, or another source. `names` are of this source and of that."""
        dataset, columns = self.whole, [] if by is None else list(map(str, split_list(by)))
        try:
            margin = share(margin, 0, 0.5)
        except InputError as error:
            raise InputError(f"margin: {error}") from None
        groups, caveats = cell_columns_named(dataset, within), Caveats()
        pairings: Iterator[matching.Matchup]
        if isinstance(baseline, Dataset):
            column, apart = matching.FOLDER, matching.players_apart([dataset.cells, baseline.cells])
            groups = list(dict.fromkeys([*apart, *cell_columns_named(dataset, columns), *groups]))
            groups += _by_table(dataset, groups)
            pairings = matching.across_folders(dataset, baseline, names, groups, caveats)
        elif len(columns) != 1:
            varying = [name for name in dataset.manifest.cell_columns[1:] if dataset.cells[name].nunique() > 1]
            raise InputError(
                "give one column to compare with --by, or a second folder; --within splits the rows. "
                f"These cells differ in: {', '.join(varying) or 'nothing'}."
            )
        else:
            column = match(columns[0], plain_columns(dataset.manifest), "column to compare")
            dataset = dataset if column in ("variant", "cell") or "variant" in groups else self.dataset
            if column in groups:
                raise InputError(f"{column} is both compared and split by. Take it out of --within.")
            is_of_cells = column in dataset.manifest.cell_columns
            sides = [cells for _, cells in dataset.groups([column] * is_of_cells)]
            groups = list(dict.fromkeys([*matching.players_apart(sides), *groups]))
            groups += _by_table(dataset, groups) * (column not in ("lineup", "cell", "players", "seats"))
            across = matching.across_cells if is_of_cells else matching.across_games
            pairings = across(dataset, column, baseline, groups, caveats)
        table = (
            compare.flipped_games(pairings, caveats)
            if flipped
            else compare.differences(pairings, column, margin, caveats)
        )
        if column in (matching.FOLDER, "variant"):
            runs = [dataset, *([baseline] if isinstance(baseline, Dataset) else [])]
            for sentence in (
                [own for run in runs for own in run.manifest.cautions]
                + _idle(table, column)
                + _disputes(table, column, groups)
            ):
                caveats.add(sentence)
        if is_competitive(dataset):
            keys = pd.concat(caveats.sides)["cell"]
            counted = Dataset(
                dataset.manifest, dataset.parts, dataset.cells.index[dataset.cells["cell"].isin(keys)].tolist()
            )
            # The seats name the lineup.
            caveats.sentences += whose_wins(counted, [*groups, "lineup" if column == "seats" else column])
        return _logged(Answer("compare", column, table, groups, dataset, caveats, margin))


def _by_table(dataset: Dataset, groups: list[str]) -> list[str]:
    """A competitive cell counts its first entrant's wins, so a row must not pool cells that list different ones."""
    return ["lineup"] * ("lineup" not in groups and mixes_entrants(dataset, groups))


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
