"""Looks for the cards to cut from a deck, and the cards to put in their place.

First each card is played as a blank, which ranks the cuts. Then every candidate takes the weakest cards' place, and the
better ones are played again. Last, the best are swapped in one at a time, and each must win more in fresh games.
"""

import dataclasses
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lichsim.analysis.caveats.notes import capped_notes
from lichsim.analysis.statistics.claims import is_clear_among
from lichsim.analysis.statistics.estimates import Estimate, Rate
from lichsim.analysis.words import percent, points, with_interval
from lichsim.errors import InputError
from lichsim.execution.dispatch import Dispatcher
from lichsim.text import counted, listed, setting
from lichsim.workflows.studies.request import Request, closing_words
from lichsim.workflows.studies.win_rate_sampler import WinRateSampler

USUAL_BUDGET, LEAST_BUDGET = 400_000, 2_000
_CUTS, _SCREENING = 0.2, 0.42
"""These shares of the budget rank the cuts and the candidates. The rest confirms."""
_KEPT = (36, 10)
"""This many candidates go on to the second round, and to the third."""
_MOST_TRIES = 6
_SPREAD_A_COPY = 0.005
"""The worths of two cards usually differ by about this for each copy. A noisier measure is trusted less."""
_PAIRED_VARIANCE = 0.15
"""On the same deals, each blanked copy adds about this share of a win rate's variance to a difference."""
Changes = Counter[str]


class Swap(NamedTuple):
    """One swap that was tried on top of the confirmed ones before it."""

    cut: Mapping[str, int]
    add: Mapping[str, int]
    rate: Rate
    gain: Estimate
    is_confirmed: bool


def _gain(after: Rate, before: Rate) -> Estimate:
    """Return the difference of two rates whose games share no luck."""
    error, games = (after.variance + before.variance) ** 0.5, min(after.games, before.games)
    least, most = after.least - before.most, after.most - before.least
    return Estimate(after.value - before.value, least, most, error, error, games, games - 1)


class DeckAdvisor:
    """Searches for swaps in the first entrant's deck, against the opponents that it meets."""

    def __init__(self, request: Request[Any], dispatcher: Dispatcher, owned: Path | None) -> None:
        experiment, self.request, self.budget = request.experiment, request, request.study_settings.budget
        assert experiment.game.deck_builder
        self.builder, self.entrant = experiment.game.deck_builder, experiment.cells[0].scenario.lineup[0]
        self.cells = [cell for cell in request.cells_of(request.skills[0]) if cell.scenario.lineup[0] == self.entrant]
        self.choices = self.builder.swappable(experiment.content, experiment.options, self.cells[0].scenario, owned)
        if not self.choices.room or not self.choices.held:
            hint = f" The counts in {owned} include the copies that are in the deck." if owned else ""
            raise InputError(f"there is no card that {self.entrant} could take in for one of its own.{hint}")
        self.sampler = WinRateSampler(experiment, experiment.settings.seed, dispatcher)
        self.swaps: list[Swap] = []
        self.changes, self.weakest = Changes(), list[str]()
        """The confirmed changes, and the copies that are still to be cut, with the weakest first."""

    def _play(
        self, decks: Sequence[tuple[Mapping[str, int], str | None]], games: float, are_paired: bool = False
    ) -> list[Rate]:
        """Return the win rate with each of some changes and blanks. They share `games` evenly."""
        pools = [
            [dataclasses.replace(cell, scenario=self.builder.changed(cell.scenario, *deck)) for cell in self.cells]
            for deck in decks
        ]
        each = max(1, int(games) // len(pools))
        rates = self.sampler.play([(self.request.experiment.content, pool, each) for pool in pools], are_paired)
        self.request.progress(self.sampler.games, max(self.budget, self.sampler.games))
        return rates

    def _rank_cuts(self) -> None:
        held = self.choices.held
        whole, *blanked = self._play([({}, card) for card in (None, *held)], self.budget * _CUTS, are_paired=True)
        copies = np.array(list(held.values()))
        worths = np.array([whole.least - rate.least for rate in blanked]) / copies
        noise = np.array([rate.variance for rate in blanked]) * _PAIRED_VARIANCE / copies
        trust = _SPREAD_A_COPY**2 / (_SPREAD_A_COPY**2 + noise)
        ranked = np.argsort(trust * (worths - np.average(worths, weights=copies)), kind="stable")
        self.weakest = [list(held)[place] for place in ranked for _ in range(copies[place])]

    def _swap_for(self, card: str) -> tuple[Changes, Changes]:
        """Return the weakest copies, and as many of a card as there is room for."""
        cut = Changes([other for other in self.weakest if other != card][: self.choices.room[card]])
        return cut, Changes({card: cut.total()})

    def _with(self, cut: Changes, add: Changes) -> Changes:
        changes = self.changes.copy()
        changes.update(add)
        changes.subtract(cut)
        return changes

    def _rank_candidates(self) -> list[str]:
        cards, wins, games = list(self.choices.room), Counter[str](), Counter[str]()
        sizes = [size for size in _KEPT if size < len(cards)] + [_MOST_TRIES]
        for size in sizes:
            decks = [(self._with(*self._swap_for(card)), None) for card in cards]
            rates = self._play(decks, self.budget * _SCREENING / len(sizes), are_paired=True)
            for card, rate in zip(cards, rates, strict=True):
                wins[card] += round(rate.least * rate.games)
                games[card] += rate.games
            cards = sorted(cards, key=lambda card: -wins[card] / games[card])[:size]
        return cards

    def run(self) -> tuple[Rate, Rate]:
        """Do the search, and return the win rates before and after all the confirmed swaps, from fresh games."""
        self._rank_cuts()
        cards = self._rank_candidates()
        games = (self.budget - self.sampler.games) / (len(cards) + 1)
        for card in cards:
            cut, add = self._swap_for(card)
            if not cut or self.changes[card] < 0:
                continue
            before, after = self._play([(self.changes, None), (self._with(cut, add), None)], games)
            gain = _gain(after, before)
            self.swaps.append(Swap(cut, add, after, gain, gain.value > 0 and is_clear_among(gain, len(cards))))
            if self.swaps[-1].is_confirmed:
                self.changes = self._with(cut, add)
                left = Changes(self.weakest) - cut
                self.weakest = [other for other in left.elements() if other != card]
        before, after = self._play([({}, None), (self.changes, None)], games)
        return before, after

    def _in_words(self, cards: Mapping[str, int]) -> str:
        return listed([f"{copies} {self.choices.names[card]}" for card, copies in cards.items()])

    def table(self) -> pd.DataFrame:
        """Return a row for each swap that was tried, in that order."""
        rows = [
            {
                **self.request.skills[0]._asdict(),
                "cut": self._in_words(swap.cut),
                "add": self._in_words(swap.add),
                "games": swap.rate.games,
                "capped": swap.rate.capped,
                "win_rate": swap.rate.value,
                **swap.gain.columns("difference"),
                "confirmed": swap.is_confirmed,
            }
            for swap in self.swaps
        ]
        return pd.DataFrame(rows)

    def findings(self, before: Rate, after: Rate) -> Iterator[str]:
        """Yield the advice, and then what it rests on."""
        opponents = listed(list(dict.fromkeys(other for cell in self.cells for other in cell.scenario.lineup[1:])))
        confirmed = [swap for swap in self.swaps if swap.is_confirmed]
        old, new = (with_interval(rate.columns(), "win_rate", percent) for rate in (before, after))
        if confirmed:
            yield f"With {counted(len(confirmed), 'swap')}, {self.entrant} wins {new} against {opponents}, from {old}."
        else:
            yield f"No swap clearly helps {self.entrant}, which wins {old} against {opponents}."
            yield f"Run it again with {setting('budget', max(USUAL_BUDGET, 4 * self.budget))} to see a smaller gain."
        for swap in confirmed:
            gain = with_interval(swap.gain.columns("difference"), "difference", points, " points")
            yield f"Cut {self._in_words(swap.cut)} for {self._in_words(swap.add)}: {gain}."
        yield (
            f"This took {counted(self.sampler.games, 'game')} and tried {counted(len(self.choices.room), 'card')}. "
            "Each swap was measured on fresh games, on top of the confirmed ones before it. Cards were tried one at a "
            "time, so a pair that works only together is missed."
        )
        yield from capped_notes(self.sampler.capped, self.sampler.games, self.request.metric)
        yield from closing_words(self.request, [self.request.experiment.content])

    def as_list(self, comments: Sequence[str]) -> str | None:
        """Return the deck with its confirmed swaps, as the text of a deck list, or None if there are none."""
        scenario = self.builder.changed(self.cells[0].scenario, self.changes)
        return self.builder.as_list(self.request.experiment.content, scenario, comments) if self.changes else None
