"""Every kind of table and figure that results can give.

To add a kind, write its table, figure and finding, and add one entry to `KINDS`. The commands `table` and `plot`,
their help, the methods of `Results` and the report all read that list.

An entry names its functions as text, so that the help can list the kinds without importing pandas, and a table can be
printed without importing matplotlib.
"""

from __future__ import annotations

import importlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from lichsim.constants import Outcome
from lichsim.text import call, listed, setting

if TYPE_CHECKING:
    from lichsim.analysis.dataset import Dataset


def _always(dataset: Dataset) -> bool:
    return True


@dataclass(frozen=True)
class Kind:
    """One question that results can answer, and how its table, figure and finding are made."""

    name: str
    question: str
    """The heading of its section in the report. It can hold `{name}` and `{entrant}`."""
    table: str
    """The function under `tables/` that turns a `Question` into an `Answer`, as "module.function"."""
    figure: str
    """The function under `figures/` that turns the `Answer` into a `Drawing`."""
    finding: str
    """The function under `findings/` that says some rows of the `Answer` in sentences."""

    brief: str | None = None
    """A shorter finding, for the end of a run and the top of the report, if the whole one is long."""
    opening_figure: str | None = None
    """A simpler figure of the same answer, with which the report opens the section in a team game."""
    method: str = ""
    """How its numbers are worked out, for the report's methods, if the figure's notes do not say enough."""
    is_offered: Callable[[Dataset], bool] = _always
    """Says whether users can ask these results for it."""
    if_not_offered: str = ""
    """The error for a user who asks anyway. It can hold `{title}` and `{name}`."""
    is_in_report: Callable[[Dataset], bool] = _always
    """Says whether the report asks it, given that it is offered."""
    game_names: Callable[[Dataset], Sequence[str]] | None = None
    """Returns the game's own names for it, if the game names it. Each of those gets a table of its own."""
    keeps_name: bool = True
    """If false, users can ask for it only by the game's own names."""
    game_names_help: str = ""
    """What the game's own names stand for, as the help of the commands says it."""

    is_comparison: bool = False
    """Each row is a difference from a baseline, with a verdict. Users get these from `compare`, and not by name."""
    uses_blanks: bool = False
    """It needs the variants in which a card is a blank or an upgrade is on trial, which other kinds leave out."""
    is_about_variants: bool = False
    """The report asks it of all variants however many there are, and never pools different entrants' wins in it."""
    is_about_differences: bool = False
    """It looks for differences, so it carries a warning where nearly every game is won or lost."""
    is_by_turn: bool = False
    """It follows games turn by turn, so a capped game counts only until it was stopped."""
    rests_on: Outcome | None = None
    """Set if it speaks only of the games with this outcome."""
    holds_for_few_games: bool = False
    """Its finding is true of any number of games, as a win rate with its interval is."""
    compares: str | None = None
    """A cell column whose values it compares. One finding covers all of them."""
    spans_subject: bool = False
    """One finding covers every value of the answer's subject, such as every difficulty."""

    @property
    def has_paired_rows(self) -> bool:
        """Whether each row compares two sets of games, so that games are counted by row and not by group."""
        return self.is_comparison or self.uses_blanks

    def names_in(self, dataset: Dataset) -> Sequence[str]:
        """Return the names under which these results offer this kind. There are none if they do not offer it."""
        if not self.is_offered(dataset):
            return []
        return self.game_names(dataset) if self.game_names else [self.name]


def function_named(package: str, name: str) -> Callable[..., Any]:
    """Import and return the function of a package that an entry names as "module.function"."""
    module, _, attribute = name.partition(".")
    function: Callable[..., Any] = getattr(importlib.import_module(f"{package}.{module}"), attribute)
    return function


def _is_competitive(dataset: Dataset) -> bool:
    return dataset.is_competitive


def _is_cooperative(dataset: Dataset) -> bool:
    return not dataset.is_competitive


def _is_race(dataset: Dataset) -> bool:
    return bool(dataset.metadata.race)


def _is_no_race(dataset: Dataset) -> bool:
    return not dataset.metadata.race


def _is_of_packs(dataset: Dataset) -> bool:
    """Return whether the decks were built from packs. There are hundreds of those, and nobody asks about any one."""
    return bool(dataset.metadata.opened)


def _is_against_a_field(dataset: Dataset) -> bool:
    return bool(dataset.manifest.cells[0].settings.get("is_against_a_field"))


def _all_meet(dataset: Dataset) -> bool:
    return not (_is_of_packs(dataset) or _is_against_a_field(dataset))


def _follows_each_side(dataset: Dataset) -> bool:
    return _is_no_race(dataset) and not _is_of_packs(dataset)


def _has_several_lineups(dataset: Dataset) -> bool:
    return dataset.varies("lineup") and bool(dataset.metadata.heroes) and not dataset.is_competitive


def _has_several_matchups(dataset: Dataset) -> bool:
    """Return whether the matchups would say more than the entrants' win rates do. A single matchup would not."""
    from lichsim.analysis.sides import duels_in

    groups = dataset.groups(["policy", "mistakes", "variant", "players"], duels_in(dataset))
    return _all_meet(dataset) and any(len(cells) > 1 for _, cells in groups)


_NOT_COMPETITIVE = "{title} is not competitive, so it has no {name} to rank. Try lineups."

COMPARE = Kind(
    "compare",
    "Does it matter?",
    table="compare.for_report",
    figure="sweeps.comparison",
    finding="rates.comparison",
    is_comparison=True,
    holds_for_few_games=True,
)
_TENSION = Kind(
    "tension",
    "Is it tense to the end?",
    table="builders.tension",
    figure="turns.tension",
    finding="turns.tension",
    opening_figure="turns.tension_at_a_glance",
    is_offered=lambda dataset: not dataset.metadata.tension.rival_column,
    is_in_report=_follows_each_side,
    game_names=lambda dataset: [dataset.metadata.tension.name],
    game_names_help="the track that shows how near defeat is",
    is_by_turn=True,
)


def _comparison_by(column: str, question: str) -> Kind:
    """Return the report's comparison of the values of one cell column."""
    return replace(
        COMPARE,
        name=column,
        question=question,
        is_offered=lambda dataset: dataset.varies(column),
        is_about_variants=column == "variant",
    )


KINDS = (
    _comparison_by("variant", "Does the variant matter?"),
    Kind(
        "sweep",
        "How does the win rate respond?",
        table="builders.sweep",
        figure="sweeps.response",
        finding="rates.sweep",
        is_offered=lambda dataset: any(variant.values for variant in dataset.manifest.variants.values()),
        if_not_offered=f"these games sweep no value. Play some that do, with {call('run', sweep='KEY=A,B,C')}",
        is_in_report=lambda dataset: dataset.varies("variant"),
        is_about_variants=True,
        is_about_differences=True,
        compares="variant",
    ),
    Kind(
        "field",
        "How does the {entrant} do against the field?",
        table="builders.field",
        figure="contests.field",
        finding="contests.field",
        method="Against the whole field, each opponent weighs the same.",
        is_offered=_is_against_a_field,
        if_not_offered=f"these games had no field. Play some with {setting('against')}.",
    ),
    Kind(
        "packs",
        "Which cards win in decks from packs?",
        table="builders.packs",
        figure="contests.packs",
        finding="contests.packs",
        method=(
            "A card's win rate is the mean of those of the decks that play it, and each deck counts as one sample. It "
            "includes the worth of the cards that go with it, such as the rest of its class."
        ),
        is_offered=_is_of_packs,
        if_not_offered=f"these games opened no packs. Play some that do, with {setting('packs', 'sealed')}.",
    ),
    Kind(
        "entrants",
        "Which {entrant} wins most?",
        table="builders.entrants",
        figure="contests.entrants",
        finding="contests.entrants",
        is_offered=_is_competitive,
        if_not_offered=_NOT_COMPETITIVE,
        is_in_report=_all_meet,
        game_names=lambda dataset: [f"{dataset.metadata.entrant}s"],
        game_names_help="its entrants",
    ),
    Kind(
        "matchups",
        "Who beats whom?",
        table="builders.matchups",
        figure="contests.matchups",
        finding="contests.matchups",
        is_offered=_is_competitive,
        if_not_offered=_NOT_COMPETITIVE,
        is_in_report=_has_several_matchups,
    ),
    Kind(
        "seats",
        "Does going first matter?",
        table="builders.seats",
        figure="contests.seats",
        finding="contests.seats",
        is_offered=_is_competitive,
        if_not_offered=_NOT_COMPETITIVE,
    ),
    Kind(
        "cards",
        "What is each card worth?",
        table="builders.cards",
        figure="contests.cards",
        finding="contests.cards",
        method=(
            "A card's worth is how far its owner's win rate falls, on the same seeds, when every copy of it is a "
            "blank that does nothing. The worths of several cards do not add up."
        ),
        is_offered=_is_competitive,
        is_in_report=lambda dataset: any(variant.guide.blank for variant in dataset.manifest.variants.values()),
        uses_blanks=True,
    ),
    Kind(
        "difficulty",
        "How hard is it?",
        table="builders.difficulty",
        figure="rates.difficulty",
        finding="rates.difficulty",
        is_in_report=_is_cooperative,
        holds_for_few_games=True,
        spans_subject=True,
    ),
    Kind(
        "months",
        "How does the campaign go?",
        table="builders.months",
        figure="campaigns.months",
        finding="campaigns.months",
        is_offered=lambda dataset: bool(dataset.metadata.campaign and dataset.metadata.campaign.months),
        if_not_offered="these results of {title} hold no campaign by months.",
    ),
    Kind(
        "upgrades",
        "Which upgrades are worth most, and when?",
        table="builders.upgrades",
        figure="campaigns.upgrades",
        finding="campaigns.upgrades",
        method=(
            "An upgrade's worth is how many more games a team wins if it takes one copy, at the first chance after "
            "that month, than if it never takes it and picks the next best thing. Both campaigns have the same seed. "
            "After any game, the team takes as many copies as it likes, whenever it likes."
        ),
        is_offered=lambda dataset: bool(dataset.metadata.campaign),
        if_not_offered="{title} is no campaign, so it has no upgrades.",
        is_in_report=lambda dataset: any(
            own.guide.campaign and own.guide.campaign.trial for own in dataset.manifest.variants.values()
        ),
        uses_blanks=True,
    ),
    Kind(
        "players",
        "Does the player count matter?",
        table="builders.players",
        figure="rates.players",
        finding="rates.players",
        is_in_report=lambda dataset: _is_cooperative(dataset) and bool(dataset.axes) and dataset.varies("players"),
        is_about_differences=True,
        compares="players",
        spans_subject=True,
    ),
    _comparison_by("policy", "Does it matter which bot plays?"),
    _comparison_by("mistakes", "Does making mistakes matter?"),
    Kind(
        "lineups",
        "Which lineup is best?",
        table="builders.lineups",
        figure="forests.lineups",
        finding="lineups.ranking",
        is_in_report=_has_several_lineups,
        is_about_differences=True,
    ),
    Kind(
        "heroes",
        "Is a hero too strong or useless?",
        table="builders.heroes",
        figure="forests.heroes",
        finding="lineups.heroes",
        brief="lineups.strongest_and_weakest",
        method=(
            "A hero's effect is the win rate of the lineups with that hero, less that of the lineups without. "
            "The hero takes another's seat, so an effect of 0 means average, not useless."
        ),
        is_in_report=_has_several_lineups,
        is_about_differences=True,
    ),
    Kind(
        "synergy",
        "Which heroes work together?",
        table="builders.synergy",
        figure="forests.synergy",
        finding="lineups.synergy",
        method=(
            "A pair's synergy is what it adds to the log-odds of winning, beyond a term for each hero. It is shown in "
            "points: the win rate of the lineups with the pair, less what it would be without that synergy."
        ),
        is_in_report=_has_several_lineups,
        is_about_differences=True,
    ),
    Kind(
        "length",
        "How long is a game?",
        table="builders.length",
        figure="race.lengths",
        finding="race.length",
        is_offered=_is_race,
        is_by_turn=True,
    ),
    Kind(
        "progress",
        "How does {name} grow?",
        table="builders.progress",
        figure="race.progress",
        finding="race.progress",
        game_names=lambda dataset: [track.name for track in dataset.metadata.race],
        keeps_name=False,
        game_names_help="a track that its players race along",
        is_by_turn=True,
    ),
    Kind(
        "leaders",
        "Does the early leader win?",
        table="builders.leaders",
        figure="race.leaders",
        finding="race.leaders",
        is_offered=_is_race,
    ),
    _TENSION,
    replace(
        _TENSION,
        table="builders.tension_of_both_sides",
        figure="turns.both_sides",
        finding="turns.both_sides",
        opening_figure=None,
        is_offered=lambda dataset: bool(dataset.metadata.tension.rival_column),
    ),
    Kind(
        "finishes",
        "How close are the wins?",
        table="builders.finishes",
        figure="contests.finishes",
        finding="turns.finishes",
        is_in_report=_follows_each_side,
        rests_on=Outcome.WIN,
        spans_subject=True,
    ),
    Kind(
        "endings",
        "When do games end?",
        table="builders.endings",
        figure="turns.endings",
        finding="turns.endings",
        is_in_report=_follows_each_side,
        is_by_turn=True,
    ),
    Kind(
        "causes",
        "How do we lose?",
        table="builders.causes",
        figure="turns.causes",
        finding="turns.causes",
        brief="turns.main_causes",
        is_in_report=lambda dataset: bool(dataset.metadata.causes),
        rests_on=Outcome.LOSS,
        spans_subject=True,
    ),
    Kind(
        "components",
        "Which {name} matter?",
        table="builders.components",
        figure="forests.components",
        finding="lineups.components",
        game_names=lambda dataset: list(dataset.metadata.laid_out),
        keeps_name=False,
        game_names_help="components that its set-up draws",
        is_about_differences=True,
    ),
)
"""Every kind, in the order of the report's sections. If two have one name in some game, the first is meant."""


def kinds_in_words() -> str:
    """Return the help text that says which kinds users can ask for."""
    names = dict.fromkeys(kind.name for kind in KINDS if kind.keeps_name and not kind.is_comparison)
    named_by_games = dict.fromkeys(kind.game_names_help for kind in KINDS if kind.game_names_help)
    return (
        f"One of {', '.join(names)}, as far as the game has them. "
        f"A game also has its own names for {listed(list(named_by_games))}. An unknown kind lists them all."
    )
