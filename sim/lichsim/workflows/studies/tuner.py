"""What both kinds of tuning share: the games that they may play, and the sentences on what those cannot show."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from lichsim.analysis.caveats.notes import capped_notes
from lichsim.analysis.statistics.claims import Reason, doubt_about_target
from lichsim.analysis.statistics.estimates import Measured
from lichsim.execution.dispatch import Dispatcher
from lichsim.text import counted, setting
from lichsim.workflows.studies.edits import Edits
from lichsim.workflows.studies.knobs import meanings_of
from lichsim.workflows.studies.request import Request, closing_words
from lichsim.workflows.studies.tuning_search import Edit
from lichsim.workflows.studies.win_rate_sampler import WinRateSampler

_CONFIRMATIONS = 6
"""One confirmation takes at most 1 in this many of the budget's games. So do all other skill levels together."""


class Tuner:
    """The edits, samplers and budget of a search. `RateTuner` and `Equalizer` add the search itself."""

    def __init__(
        self, request: Request[Any], dispatcher: Dispatcher, wanted: int, rows: int, knobs: Sequence[str] = ()
    ) -> None:
        """Share out the budget. `wanted` games confirm an edit precisely, and the table shows at most `rows` edits.

        `knobs` stands in for the usual ones, if the user named none.
        """
        self.request, self.keys, experiment = request, request.study_settings, request.experiment
        self.edits, seed = Edits(experiment, self.keys.knobs or knobs, self.keys.steps), experiment.settings.seed
        self.searching, self.confirming = (
            WinRateSampler(experiment, stream_seed, dispatcher) for stream_seed in (seed, (seed + 1) % (1 << 63))
        )
        self.full_budget, share = _CONFIRMATIONS * wanted, self.keys.budget // _CONFIRMATIONS
        self.enough = min(wanted, share)
        """The number of games that confirm an edit, and that measure the unchanged game."""
        self.search_budget = self.keys.budget - min(share, (len(request.skills) - 1) * rows * (self.enough // 4))
        """The number of games that are left once those of the other skill levels are set aside."""

    @property
    def games(self) -> int:
        """The number of games played so far."""
        return self.searching.games + self.confirming.games

    def games_for_other_skills(self, rows: int) -> int:
        """Return the games for each of that many edits, at each skill level but the first. It can be 0."""
        return min(self.enough // 4, (self.keys.budget - self.games) // max(1, rows * (len(self.request.skills) - 1)))

    def more_games(self) -> str:
        """Return the advice for when the games were too few."""
        if self.keys.budget < self.full_budget:
            return f"Run it again with {setting('budget', self.full_budget)}, or with a wider {setting('tolerance')}."
        return f"Raise {setting('budget')}."

    def is_confirmed(self, rates: Sequence[Measured], target: float) -> bool:
        """Return whether rates that measured on target were measured well enough to say that they reach it."""
        return doubt_about_target(rates, target, self.keys.tolerance) in (None, Reason.CHANCE)

    def doubts(self, rates: Sequence[Measured], target: float) -> list[str]:
        """Say why rates that measured on target may truly be off it, if they may."""
        noun = self.request.metric.noun
        sentences = {
            Reason.FEW_GAMES: f"With so few games, luck alone can exceed the tolerance. {self.more_games()}",
            Reason.CAPPED: "The capped games could move a win rate by more than the tolerance.",
            Reason.CHANCE: f"The true {noun} may lie just outside the tolerance, since its interval reaches past it.",
        }
        doubt = doubt_about_target(rates, target, self.keys.tolerance)
        return [sentences[doubt]] if doubt else []

    def closing_words(self, tried: int, confirmed: Iterable[Edit]) -> Iterator[str]:
        """Yield the sentences that end the findings: what the steps mean, the games played, and any warnings."""
        edits = list(confirmed)
        yield from meanings_of(
            knob for edit in edits for knob, steps in zip(self.edits.knobs, edit, strict=True) if steps
        )
        row_word = "game" if self.request.experiment.game.info.games_a_row == 1 else "campaign"
        yield f"This took {counted(self.games, row_word)} and tried {counted(tried, 'edit')}."
        yield from capped_notes(self.searching.capped + self.confirming.capped, self.games, self.request.metric)
        yield from closing_words(self.request, map(self.edits.content_of, edits))
