"""The functions that `KINDS` names for its tables. Each chooses how to split the games, and returns an `Answer`."""

import functools
from collections.abc import Callable, Sequence

import pandas as pd

from lichsim.analysis.caveats.notes import Caveats
from lichsim.analysis.dataset import Dataset, UnanswerableError
from lichsim.analysis.sides import (
    ENTRANT,
    first_entrants,
    mixes_entrants,
    viewpoints,
    whose_wins,
    without_mirror_images,
)
from lichsim.analysis.tables.answer import Answer, Question
from lichsim.analysis.tables.campaigns import story, upgrade_worth
from lichsim.analysis.tables.cards import card_worth
from lichsim.analysis.tables.causes import causes_of
from lichsim.analysis.tables.lineups import complete_lineups, hero_effects, pair_synergy, rank_lineups
from lichsim.analysis.tables.packs import opened_card_rates
from lichsim.analysis.tables.race import Race
from lichsim.analysis.tables.setup_effects import laid_out_effects
from lichsim.analysis.tables.standings import Winners, entrant_rates, field_rates, matchup_rates, seat_rates
from lichsim.analysis.tables.summary import summarise
from lichsim.analysis.tables.sweeps import responses
from lichsim.analysis.tables.trajectories import Trajectories, curves_of_both_sides
from lichsim.errors import InputError
from lichsim.text import setting


def difficulty(question: Question) -> Answer:
    """Return the win rate at each difficulty, or at each player count if the game has no difficulties."""
    return _win_rates(question, question.levels)


def players(question: Question) -> Answer:
    """Return the win rate at each player count and difficulty."""
    return _win_rates(question, ["players", *question.dataset.axes])


def _win_rates(question: Question, columns: list[str]) -> Answer:
    dataset, groups = question.dataset, question.groups(after=columns)
    if mixes_entrants(dataset, groups):
        raise _not_for_rivals(dataset, f"one win rate would mix those of different {dataset.metadata.entrant}s")
    caveats = Caveats(whose_wins(dataset, groups))
    return Answer(question.kind, columns[-1], summarise(dataset, groups), groups, dataset, caveats)


def _not_for_rivals(dataset: Dataset, reason: str) -> UnanswerableError:
    return UnanswerableError(f"{reason}. Ask for {dataset.metadata.entrant}s or matchups instead.")


def sweep(question: Question) -> Answer:
    """Return the win rate at each point of a sweep."""
    dataset, groups = question.dataset, question.groups(question.levels)
    caveats = Caveats([*dataset.manifest.cautions, *whose_wins(dataset, groups)])
    return Answer(question.kind, "variant", responses(dataset, groups), groups, dataset, caveats)


def lineups(question: Question) -> Answer:
    """Return the lineups, ranked by win rate."""
    return _of_lineups(question, rank_lineups)


def heroes(question: Question) -> Answer:
    """Return each hero's effect on the win rate."""
    return _of_lineups(question, hero_effects)


def synergy(question: Question) -> Answer:
    """Return what each pair of heroes adds beyond the two heroes' separate effects."""
    return _of_lineups(question, pair_synergy)


def _of_lineups(question: Question, tabulate: Callable[[Dataset, Sequence[str], Caveats], pd.DataFrame]) -> Answer:
    dataset, name = question.dataset, question.name
    if dataset.is_competitive:
        reason = f"{name} is about teams that play together, and {dataset.metadata.title} has rivals"
        raise _not_for_rivals(dataset, reason)
    if clashing := {"lineup", "cell"} & set(question.by):
        raise InputError(
            f"{name} compares lineups, so it cannot be split by {clashing.pop()}. "
            f"Try {setting('by', question.levels[0])}."
        )
    groups, caveats = question.groups(["players"]), Caveats()
    dataset = complete_lineups(dataset, groups, caveats)
    return Answer(question.kind, "lineup", tabulate(dataset, groups, caveats), groups, dataset, caveats)


def components(question: Question) -> Answer:
    """Return the effect on the win rate of each component that set-up can draw for the column `question.name`."""
    dataset, groups = question.dataset, question.groups()
    caveats = Caveats(whose_wins(dataset, groups))
    table = laid_out_effects(dataset, groups, question.name, caveats)
    return Answer(question.kind, question.name, table, groups, dataset, caveats)


def entrants(question: Question) -> Answer:
    """Return each entrant's win rate over all its opponents."""
    return _of_winners(question, ENTRANT, entrant_rates)


def matchups(question: Question) -> Answer:
    """Return each side's win rate against each other side."""
    return _of_winners(question, "lineup", matchup_rates)


def field(question: Question) -> Answer:
    """Return the first entrant's win rate against the whole field, and against each part of it."""
    return _of_winners(question, "opponent", field_rates)


def packs(question: Question) -> Answer:
    """Return the win rate of the decks from packs that play each card."""
    return _of_winners(question, "card", opened_card_rates)


def seats(question: Question) -> Answer:
    """Return the win rate of each place in the order of play."""
    return _of_winners(question, "seat", seat_rates)


def _of_winners(
    question: Question, subject: str, tabulate: Callable[[Winners, Sequence[str], Caveats], pd.DataFrame]
) -> Answer:
    groups, caveats = question.groups(["players"]), Caveats()
    winners = question.shared("winners", lambda: Winners(question.dataset))
    return Answer(question.kind, subject, tabulate(winners, groups, caveats), groups, question.dataset, caveats)


def cards(question: Question) -> Answer:
    """Return what each blanked card is worth to its entrant."""
    groups, caveats = question.groups(["players"]), Caveats()
    table = card_worth(question.with_blanks, groups, caveats)
    return Answer(question.kind, "card", table, groups, question.dataset, caveats)


def months(question: Question) -> Answer:
    """Return a campaign's story, month by month."""
    dataset, groups = question.dataset, question.groups(question.levels)
    campaign = dataset.metadata.campaign
    caveats = Caveats([campaign.left_out] if campaign and campaign.left_out else [])
    return Answer(question.kind, "month", story(dataset, groups), groups, dataset, caveats)


def upgrades(question: Question) -> Answer:
    """Return what each upgrade is worth after each of some months."""
    groups = question.groups(question.levels)
    return Answer(question.kind, "upgrade", upgrade_worth(question.with_blanks, groups), groups, question.dataset)


def length(question: Question) -> Answer:
    """Return how many rounds a race lasts."""
    return _of_race(question, question.dataset.metadata.race[0].name, Race.lengths)


def leaders(question: Question) -> Answer:
    """Return how often the entrant who leads a race after each round goes on to win."""
    return _of_race(question, question.dataset.metadata.race[0].name, Race.leaders)


def progress(question: Question) -> Answer:
    """Return how far each entrant has come after each round, on the track called `question.name`."""
    return _of_race(question, question.name, Race.progress)


def _of_race(question: Question, track_name: str, tabulate: Callable[[Race, Sequence[str]], pd.DataFrame]) -> Answer:
    dataset, groups = question.dataset, question.groups(["players"])
    track = next(track for track in dataset.metadata.race if track.name == track_name)
    race = question.shared(f"race for {track_name}", lambda: Race(dataset, track))
    return Answer(question.kind, track_name, tabulate(race, groups), groups, dataset)


def tension(question: Question) -> Answer:
    """Return how near defeat the games are after each turn."""
    return _of_trajectories(question, _trajectories(question).curves)


def tension_of_both_sides(question: Question) -> Answer:
    """Return how near defeat each entrant and its opponents are after each turn."""
    rivals = Trajectories(question.dataset, _views(question), of_rivals=True)
    return _of_trajectories(question, functools.partial(curves_of_both_sides, _trajectories(question), rivals))


def finishes(question: Question) -> Answer:
    """Return the shares of wins that were narrow, and that were comebacks."""
    return _of_trajectories(question, _trajectories(question).finish_shares, keeps_mirror_images=True)


def endings(question: Question) -> Answer:
    """Return the shares of games that have been won and lost by each turn."""
    return _of_trajectories(question, _trajectories(question).endings)


def causes(question: Question) -> Answer:
    """Return how much each cause adds to the final tension."""
    return _by_level(question, functools.partial(causes_of, question.dataset))


def _views(question: Question) -> pd.DataFrame | None:
    """Return the cells as each entrant sees them, or None if all the games record one and the same side."""
    dataset = question.dataset
    if dataset.metadata.tension.rival_column or mixes_entrants(dataset, []):
        return question.shared("views", lambda: viewpoints(dataset))
    return None


def _trajectories(question: Question) -> Trajectories:
    return question.shared("trajectories", lambda: Trajectories(question.dataset, _views(question)))


def _by_level(question: Question, tabulate: Callable[[Sequence[str]], pd.DataFrame]) -> Answer:
    dataset, groups = question.dataset, question.groups(after=question.levels)
    caveats = Caveats(whose_wins(dataset, groups))
    return Answer(question.kind, question.levels[0], tabulate(groups), groups, dataset, caveats)


def _of_trajectories(
    question: Question, tabulate: Callable[..., pd.DataFrame], keeps_mirror_images: bool = False
) -> Answer:
    """Split a table by entrant if the games follow several entrants, and otherwise by difficulty."""
    dataset, all_views = question.dataset, _views(question)
    if all_views is None:
        return _by_level(question, tabulate)
    groups, caveats = question.groups(["players"], [ENTRANT]), Caveats()
    views = all_views if keeps_mirror_images else without_mirror_images(all_views, groups)
    one_sided = all_views.drop_duplicates("cell", keep=False)
    if len(first_entrants(dataset, one_sided)) > 1:
        word = dataset.metadata.entrant
        caveats.add(
            f"Only the {word} listed first in each lineup is followed. "
            f"So the {word}s shown met different opponents, and some may be missing."
        )
    return Answer(question.kind, ENTRANT, tabulate(groups, views), groups, dataset, caveats, views=views)
