"""How often does an answer make a false claim, and how often does it find a true effect of 5 points?

Most rows draw results with known truths instead of playing, at the commands' default sizes, and pass them to the
code that the commands use. The last rows play real games among components that are equal by construction.
"""

import functools
import itertools
import logging
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import lichsim
from lichsim.analysis.dataset import Dataset
from lichsim.api.metadata import Blank, GameMetadata, Piece, Tension
from lichsim.api.protocols import Alternative, DesignKind
from lichsim.constants import Outcome
from lichsim.execution.results import Results
from lichsim.experiment.experiment import read_experiment
from lichsim.store.manifest import BASE_VARIANT, CellEntry, Manifest, VariantEntry
from lichsim.store.parts import Span
from lichsim.workflows import sensitivity
from lichsim.workflows.balancing.rounds import UntilClear
from lichsim.workflows.balancing.trial import Contender, PlayedBy, Team, Trial
from lichsim.workflows.balancing.verdicts import judge_designs
from lichsim.workflows.studies import assumptions
from lichsim.workflows.studies.knob_effects import judge_steps
from lichsim.workflows.studies.request import Skill

EFFECT, GAMES = 0.05, 1000
RUNS, SLOW_RUNS, PLANTED_RUNS = 1000, 300, 100
SHARED = 0.6
"""The chance that a game is decided by luck common to all cells. That saves 36% of a difference's variance, which is
about what changing one hero saves in real games (see pairing.py).
"""
HEROES, REWARDS = list("abcdefg"), list("rstuvwxyz")
TRIOS = list(itertools.combinations(HEROES, 3))
SKILLS = [Skill("expert", 0), Skill("regular", 0), Skill("novice", 0)]
METADATA = GameMetadata(
    title="Made up",
    tension=Tension(column="track", name="despair", low=0, high=7, toward_defeat=1, narrow=6, behind=4),
    heroes={key: Piece(name=key) for key in [*HEROES, "mine"]},
    laid_out={"rewards": {key: Piece(name=key) for key in REWARDS}},
)


class MadeUp(Dataset):
    """A dataset whose results are handed over as arrays, since writing them to parquet would take most of the time."""

    def __init__(self, cells: Sequence[CellEntry], won: Sequence[Any], kinds: Any = None, **more: Any) -> None:
        columns = list(cells[0].columns())
        described = {"lichsim_version": "", "game": "", "rules_version": 1, "engine_hash": "", "policy_hashes": {}}
        planned = {"seed": 0, "games": len(won[0]), "precision": None, "experiment": {}, "assumptions": []}
        stored = {
            "cell_columns": columns,
            "guide": METADATA,
            "columns": dict.fromkeys(columns, "string"),
            "content": {},
        }
        super().__init__(Manifest(**described | planned | stored | more, cells=list(cells)), [])
        self.spans = [Span(number, 0, len(wins)) for number, wins in enumerate(won)]
        self.outcomes = {
            number: np.where(wins, Outcome.WIN, Outcome.LOSS).astype(np.int8) for number, wins in enumerate(won)
        }
        self.outcome_counts = np.array([np.bincount(codes, minlength=len(Outcome)) for codes in self.outcomes.values()])
        self._kinds = kinds

    def kinds(self, columns: Sequence[str]) -> Any:
        return self._kinds


def entry(lineup: Sequence[str], policy: str = "expert", variant: str = BASE_VARIANT, luck: int = 0) -> CellEntry:
    """Return a cell of a made-up run."""
    key, setting = "/".join([*lineup, policy, variant]), {"axes": {}, "settings": {}, "mistakes": 0, "luck": luck}
    return CellEntry(key=key, lineup=list(lineup), players=len(lineup), policies=[policy], variant=variant, **setting)


def drawn(rng: np.random.Generator, cells: Sequence[CellEntry], rates: Any, games: int) -> Any:
    """Return who won, by cell and game index. Cells with the same `luck` share some of it."""
    common = rng.random((1 + max(cell.luck for cell in cells), games))[[cell.luck for cell in cells]]
    luck = np.where(rng.random(common.shape) < SHARED, common, rng.random(common.shape))
    return luck < np.reshape(rates, (len(cells), -1))


def trios(rng: np.random.Generator, favoured: str, effect: float, rate: float = 0.5) -> Results:
    """Return results for all trios, in which every lineup that has all the heroes in `favoured` gains the effect."""
    cells = [entry(trio) for trio in TRIOS]
    rates = [rate + effect * set(favoured).issubset(trio) for trio in TRIOS]
    return Results(MadeUp(cells, drawn(rng, cells, rates, GAMES)), None)


def round_robin(rng: np.random.Generator, decks: int, favoured: Sequence[str], effect: float) -> Results:
    """Return results for all pairs of decks, in which the first deck gains in the favoured matchups.

    Each game is a toss of its own, which is the hardest case.
    """
    pairs = list(itertools.combinations([f"deck{number:02}" for number in range(decks)], 2))
    won = [rng.random(GAMES) < 0.5 + effect * set(favoured).issubset(pair) for pair in pairs]
    return duels([entry(pair) for pair in pairs], won)


def duels(cells: Sequence[CellEntry], won: Sequence[Any], **more: Any) -> Results:
    """Return competitive results, given whether each cell's first entrant won each game."""
    kinds = [("+".join(cell.lineup[::way]), name) for cell in cells for way in (1, -1) for name in cell.lineup[::-1]]
    codes = {number: 4 * number + 2 * (np.arange(len(wins)) % 2) + wins for number, wins in enumerate(won)}
    metadata = METADATA.model_copy(update={"entrant": "deck", "shares_deals": True})
    return Results(MadeUp(cells, won, (kinds, codes), guide=metadata, columns={"winner": "string"}, **more), None)


def first_is_clear(table: Any, effect: float, **planted: str) -> bool:
    """With no effect, say whether any row is called clear. With one, say whether a planted row is."""
    for column, value in planted.items() if effect else ():
        table = table[table[column] == value]
    return bool(table["clear"].any())


def heroes(rng: np.random.Generator, effect: float, rate: float = 0.5) -> bool:
    return first_is_clear(trios(rng, "a", effect, rate).heroes(), effect, hero="a")


def lineups(rng: np.random.Generator, effect: float) -> bool:
    return not trios(rng, "a", effect).table("lineups")["tied_with_best"].all()


def synergy(rng: np.random.Generator, effect: float) -> bool:
    return first_is_clear(trios(rng, "ab", effect).table("synergy"), effect, hero="a", partner="b")


def rewards(rng: np.random.Generator, effect: float) -> bool:
    cells, sets = [entry(trio) for trio in TRIOS], list(itertools.combinations(REWARDS, 3))
    laid_out = rng.integers(len(sets), size=GAMES)
    rates = np.tile(0.5 + effect * np.array(["r" in drawn_set for drawn_set in sets])[laid_out], (len(cells), 1))
    kinds = [("+".join(drawn_set),) for drawn_set in sets], dict.fromkeys(range(len(cells)), laid_out)
    results = Results(MadeUp(cells, drawn(rng, cells, rates, GAMES), kinds), None)
    return first_is_clear(results.table("rewards"), effect, component="r")


def has_a_verdict(table: Any, effect: float, column: str, planted: str) -> bool:
    """With no effect, say whether any row is easier or harder. With one, say whether the planted row is."""
    rows = table[table[column] == planted] if effect else table
    return bool(rows["verdict"].isin(["easier", "harder"]).any())


def variants(rng: np.random.Generator, effect: float, count: int = 9, tables: int = len(TRIOS)) -> bool:
    names = [BASE_VARIANT, *(f"rule{number}" for number in range(count))]
    cells = [entry(trio, variant=name) for name in names for trio in TRIOS[:tables]]
    rates = [0.5 + effect * (cell.variant == "rule0") for cell in cells]
    table = Results(MadeUp(cells, drawn(rng, cells, rates, GAMES)), None).compare("variant")
    return has_a_verdict(table, effect, "variant", "rule0")


def decks(rng: np.random.Generator, effect: float, kind: str, count: int, favoured: Sequence[str]) -> bool:
    return first_is_clear(round_robin(rng, count, favoured, effect).table(kind), effect, entrant="deck00")


def cards(rng: np.random.Generator, effect: float) -> bool:
    blanks = {f"card{number}": Blank(entrant="a", card=f"card{number}", name="", copies=4) for number in range(17)}
    by_variant = {BASE_VARIANT: METADATA} | {
        key: METADATA.model_copy(update={"blank": blank}) for key, blank in blanks.items()
    }
    entries = {
        key: VariantEntry(family=key, values={}, guide=metadata, content={}) for key, metadata in by_variant.items()
    }
    cells = [entry("ab", variant=key) for key in by_variant]
    won = drawn(rng, cells, [0.5 - effect * (key == "card0") for key in by_variant], GAMES)
    return first_is_clear(duels(cells, won, variants=entries).table("cards"), effect, card="card0")


def balance(rng: np.random.Generator, effect: float) -> bool:
    teams, cells, numbers = list(itertools.combinations(HEROES, 2)), [], {}
    for policy, hero, (luck, team) in itertools.product(
        ["regular", "novice", "expert"], ["mine", *HEROES], enumerate(teams)
    ):
        if hero not in team:
            numbers.setdefault(PlayedBy(Skill(policy, 0), ()), {}).setdefault(Contender(hero), {})[Team(team)] = len(
                cells
            )
            cells.append(entry([hero, *team], policy, luck=luck))
    trial = Trial(DesignKind("hero", "heroes", True), [Contender("mine")], HEROES, [], METADATA.heroes, numbers, True)
    rounds = UntilClear(read_experiment(None, {"heroes": "jaina,thrall"}), trial)
    won = drawn(rng, cells, [0.5 + effect * (cell.lineup[0] == "mine") for cell in cells], 20 * max(rounds.first()))
    plan, more = None, rounds.first()
    while more != plan:
        plan = more
        dataset = MadeUp(cells, [wins[:games] for wins, games in zip(won, plan, strict=True)], games_by_cell=plan)
        more = rounds.after(dataset)
    judgement = judge_designs(dataset, trial)
    if effect:
        return judgement.verdicts[Contender("mine")][trial.lead].word == "too strong"
    return bool(judgement.table["verdict"].isin(["stronger", "weaker"]).any())


def study(rng: np.random.Generator, names: Sequence[str], effect: float, games: int, lineups: Sequence[Any]) -> Dataset:
    """Return the games of a study of the variants `names`, of which the first gains the effect."""
    cells = [
        entry(lineup, skill.policy, name, luck)
        for skill in SKILLS
        for name in [BASE_VARIANT, *names]
        for luck, lineup in enumerate(lineups)
    ]
    rates = [0.5 + effect * (cell.variant == names[0]) for cell in cells]
    return MadeUp(cells, drawn(rng, cells, rates, -(-games // len(lineups))))


@functools.cache
def sensitivity_claims(seed: int, effect: float) -> dict[str, bool]:
    """Judge a made-up `sensitivity`, and say whether its verdicts, and its ranks, make a claim."""
    moves = itertools.product(range(45), (-1, 1))
    steps = {f"{knob}{step:+}": {"knob": str(knob), "step": step, "from": "", "to": ""} for knob, step in moves}
    # A study joins its lineups' games end to end, so one long cell stands for the 35 short ones.
    dataset = study(np.random.default_rng(seed), list(steps), effect, sensitivity.USUAL_GAMES, TRIOS[:1])
    table, _ = judge_steps(dataset, steps, SKILLS, True)
    rows = table[(table["policy"] == "expert") & (table["step"] == -1)] if effect else table
    return {"verdicts": has_a_verdict(rows, effect, "knob", "0"), "ranks": bool((table["rank"] > 1).any())}


@functools.cache
def assumption_claims(seed: int, effect: float) -> dict[str, bool]:
    """Judge a made-up study of assumptions, and say whether its verdicts, and its conclusions, make a claim."""
    others = [Alternative(str(number), str(number), "", [{}]) for number in range(17)]
    dataset = study(
        np.random.default_rng(seed), [other.key for other in others], effect, assumptions.USUAL_GAMES, TRIOS
    )
    table, _ = assumptions.judge_alternatives(dataset, others, SKILLS)
    return {
        "verdicts": has_a_verdict(table[table["policy"] == "expert"] if effect else table, effect, "variant", "0"),
        "ranks": bool((table[["best", "worst"]] != assumptions.UNCLEAR).any(axis=None)),
    }


def of_study(claims: Callable[[int, float], dict[str, bool]], kind: str) -> Callable[..., bool]:
    """Return one of a study's two families of claims. A study is slow to judge, so the two share their runs."""
    return lambda rng, effect: claims(int(rng.integers(1 << 60)), effect)[kind]


def blank_rewards(rng: np.random.Generator, effect: float) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "blanks.toml")
        file.write_text("".join(f'[rewards.{key}]\nname = "{key}"\n' for key in REWARDS), encoding="utf-8")
        settings = {"heroes": "jaina,thrall", "difficulty": "heroic", "policy": "heuristic", "rewards": REWARDS}
        results = lichsim.run(**settings, content=file, seed=int(rng.integers(1 << 40)), jobs=1)
    return first_is_clear(results.table("rewards"), effect)


def equal_players(rng: np.random.Generator, effect: float) -> bool:
    results = lichsim.run(game="tricks", players="2,3", seed=int(rng.integers(1 << 40)), jobs=1)
    return first_is_clear(results.table("entrants"), effect)


class Family(NamedTuple):
    """One kind of answer, whose claims are judged together."""

    name: str
    claims: Callable[[np.random.Generator, float], bool]
    """A function that makes one answer. It says whether the effect was found or, with none, whether any claim was made.
    """
    planted: str | None
    """What gains 5 points, or None if nothing is planted."""
    runs: int = RUNS


def with_settings(function: Callable[..., bool], **settings: Any) -> Callable[[np.random.Generator, float], bool]:
    return lambda rng, effect: function(rng, effect, **settings)


ONE_DECK, ONE_MATCHUP = ["deck00"], ["deck00", "deck01"]
FAMILIES = [
    Family("7 heroes in 35 trios", heroes, "a hero"),
    Family("The same, where 98% of games are won", with_settings(heroes, rate=0.98), None),
    Family("Ranks of 35 trios", lineups, "a hero"),
    Family("Synergy of 21 pairs", synergy, "a pair"),
    Family("9 rewards", rewards, "a reward"),
    Family("11 decks", with_settings(decks, kind="decks", count=11, favoured=ONE_DECK), "a deck"),
    Family("55 matchups", with_settings(decks, kind="matchups", count=11, favoured=ONE_DECK), "a deck"),
    Family("120 matchups", with_settings(decks, kind="matchups", count=16, favoured=ONE_DECK), "a deck"),
    Family("55 matchups", with_settings(decks, kind="matchups", count=11, favoured=ONE_MATCHUP), "one matchup"),
    Family("17 cards, against one deck", cards, "a card"),
    Family("`compare`: 9 variants at 35 trios", variants, "a variant", SLOW_RUNS),
    Family("`compare`: 1 variant at one table", with_settings(variants, count=1, tables=1), "the variant"),
    Family("`balance`: 7 rivals, 3 skills", balance, "the hero, called too strong", SLOW_RUNS),
    Family("`sensitivity`: 90 steps, 3 skills", of_study(sensitivity_claims, "verdicts"), "a step", SLOW_RUNS),
    Family("`sensitivity`: ranks of 45 knobs", of_study(sensitivity_claims, "ranks"), None, SLOW_RUNS),
    Family("`--assumptions`: 17 readings, 3 skills", of_study(assumption_claims, "verdicts"), "a reading", SLOW_RUNS),
    Family("`--assumptions`: best and worst hero", of_study(assumption_claims, "ranks"), None, SLOW_RUNS),
    Family("Real games: 9 blank rewards", blank_rewards, None, SLOW_RUNS),
    Family("Real games: equal players of `tricks`", equal_players, None, SLOW_RUNS),
]


def share_of_runs(family: Family, effect: float, runs: int) -> float:
    """Return the share of seeded runs in which a family makes its claim."""
    return sum(family.claims(np.random.default_rng([run, int(effect > 0)]), effect) for run in range(runs)) / runs


if __name__ == "__main__":
    logging.getLogger("lichsim").setLevel(logging.ERROR)
    print("| Family | Runs | With a false claim | 5 points are planted on | Found |\n|---|--:|--:|---|--:|")
    # Words on the command line choose the families whose names hold them.
    for family in (own for own in FAMILIES if all(word in own.name for word in sys.argv[1:])):
        false = share_of_runs(family, 0, family.runs)
        found = f"{share_of_runs(family, EFFECT, PLANTED_RUNS):.0%}" if family.planted else ""
        print(f"| {family.name} | {family.runs:,} | {false:.1%} | {family.planted or ''} | {found} |", flush=True)
