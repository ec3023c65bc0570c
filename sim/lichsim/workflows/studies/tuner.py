"""What both kinds of tuning share: the games that they may play, and the words on what those games cannot show."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from lichsim.analysis.caveats import capped_notes
from lichsim.analysis.claims import Reason, doubt_about_target
from lichsim.analysis.estimates import Rate
from lichsim.execution.dispatch import Dispatcher
from lichsim.text import counted
from lichsim.workflows.studies.design import Request, closing_words
from lichsim.workflows.studies.edits import Edits
from lichsim.workflows.studies.knobs import meanings_of
from lichsim.workflows.studies.tuning_search import Edit
from lichsim.workflows.studies.win_rate_sampler import WinRateSampler

_CONFIRMATIONS = 6
"""One confirmation takes at most this part of the budget, and so do all the other skill levels together."""


class Tuner:
    def __init__(self, request: Request[Any], dispatcher: Dispatcher, wanted: int, rows: int) -> None:
        """`wanted` games would confirm an edit precisely. The table has at most `rows` edits for each skill level."""
        self.request, self.keys, experiment = request, request.own, request.experiment
        self.edits, seed = Edits(experiment, self.keys.knobs, self.keys.steps), experiment.settings.seed
        self.searching, self.confirming = (
            WinRateSampler(experiment, own, dispatcher) for own in (seed, (seed + 1) % (1 << 63))
        )
        self.full_budget, share = _CONFIRMATIONS * wanted, self.keys.budget // _CONFIRMATIONS
        self.enough = min(wanted, share)
        """The games that confirm an edit, and that measure the unchanged game."""
        self.search_budget = self.keys.budget - min(share, (len(request.skills) - 1) * rows * (self.enough // 4))
        """What is left once the other skill levels' games are set aside."""

    @property
    def games(self) -> int:
        return self.searching.games + self.confirming.games

    def games_for_other_skills(self, rows: int) -> int:
        """Return the games for each of that many edits, at each skill level but the first. It can be 0."""
        return min(self.enough // 4, (self.keys.budget - self.games) // max(1, rows * (len(self.request.skills) - 1)))

    def more_games(self) -> str:
        if self.keys.budget < self.full_budget:
            return f"Run it again with --budget {self.full_budget}, or a wider --tolerance."
        return "Raise --budget."

    def is_confirmed(self, rates: Sequence[Rate], target: float) -> bool:
        """Say whether rates that measured on target were measured well enough to say that they reach it."""
        return doubt_about_target(rates, target, self.keys.tolerance) in (None, Reason.CHANCE)

    def doubts(self, rates: Sequence[Rate], target: float) -> list[str]:
        """Say why rates that measured on target may truly be off it, if they may."""
        sentences = {
            Reason.FEW_GAMES: f"With so few games, luck alone can exceed the tolerance. {self.more_games()}",
            Reason.CAPPED: "The capped games could move a rate past the tolerance.",
            Reason.CHANCE: "An interval reaches past the tolerance, so the true rate may lie just outside.",
        }
        doubt = doubt_about_target(rates, target, self.keys.tolerance)
        return [sentences[doubt]] if doubt else []

    def closing_words(self, tried: int, confirmed: Iterable[Edit]) -> Iterator[str]:
        edits = list(confirmed)
        yield from meanings_of(
            knob for edit in edits for knob, steps in zip(self.edits.knobs, edit, strict=True) if steps
        )
        yield f"This took {counted(self.games, 'game')}, over {counted(tried, 'edit')}."
        yield from capped_notes(self.searching.capped + self.confirming.capped, self.games)
        yield from closing_words(self.request, map(self.edits.content_of, edits))
