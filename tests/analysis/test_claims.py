"""The rules for making a claim, and that each kind of answer obeys them."""

import functools
import html
import itertools
import re
import shlex

import numpy as np
import pytest
from scipy.stats import binomtest
from statsmodels.stats.multitest import multipletests

import lichsim
from benchmarks.claims import EFFECT, FAMILIES, share_of_runs
from lichsim.analysis.display import columns_of
from lichsim.analysis.statistics.claims import Evidence, holm, judge
from lichsim.analysis.statistics.estimates import Estimate
from lichsim.analysis.words import interval_in_words, percent, points
from lichsim.text import for_shell
from lichsim.workflows.studies.pairs import paired
from tests.analysis.duels import CAPPED, duels, round_robin, table
from tests.analysis.planted import HEROES, REWARDS, cell, games_sharing_luck, planted
from tests.analysis.test_caveats import sentence, words_in

DUO = {"heroes": "jaina,thrall", "policy": "heuristic", "jobs": 1}
GIANT = """
heroes.jaina.health = 20
heroes.jaina.abilities.giant = { when = "always", during = ["fight", "quest"], effects = [{ do = "add_successes", amount = 3 }] }
"""  # noqa: E501


def evidence(value, error=0.004, rate=0.5, games=1000, capped=0.0, unused=()):
    return Evidence(Estimate(value, value - capped, value + capped, error, error, games, games - 1), rate, rate, unused)


@pytest.mark.parametrize(
    ("measured", "verdict", "reason"),
    [
        (evidence(0.03), "easier", None),
        (evidence(-0.03), "harder", None),
        (evidence(0.011), "same", None),
        (evidence(0.01, error=0.01), "undecided", "may be chance"),
        (evidence(0.002, rate=0.97), "undecided", "nearly all won"),
        (evidence(0.002, rate=0.03), "undecided", "nearly all lost"),
        (evidence(0.011, rate=0.97), "easier", None),
        (evidence(0.5, games=29), "undecided", "too few games"),
        (evidence(0.03, capped=0.025), "undecided", "capped games"),
        (evidence(0.0, capped=0.015), "undecided", "capped games"),
        (evidence(0.3, capped=0.025), "easier", None),
        (evidence(-0.3, unused=["Calm"]), "undecided", "unused ability"),
    ],
)
def test_verdicts(measured, verdict, reason):
    (found,) = judge([measured])
    assert (found.in_words(), found.reason) == (verdict, reason)


def test_holm_agrees_with_statsmodels():
    for p_values in np.random.default_rng(0).random((6, 12)) ** 6:
        assert list(holm(p_values)) == list(multipletests(p_values, method="holm")[0])


def test_a_difference_that_is_clear_alone_need_not_be_clear_among_many():
    marginal = evidence(0.03, error=0.012)
    assert (judge([marginal])[0].direction, judge([marginal, *[evidence(0, 0.012)] * 20])[0].direction) == (1, 0)


@pytest.mark.parametrize(
    "family",
    [
        pytest.param(family, id=family.name, marks=pytest.mark.slow if family.name == "120 matchups" else ())
        for family in FAMILIES
        if family.planted in ("a hero", "a deck")
    ],
)
def test_equal_heroes_and_decks_are_seldom_told_apart_and_five_points_are_found(family):
    """This is a few runs of the benchmark. With no allowance for many rows, most would make a false claim."""
    assert share_of_runs(family, 0, 12) <= 2 / 12
    assert share_of_runs(family, EFFECT, 3) == 1


@pytest.mark.slow
@pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.name)
def test_every_family_of_the_benchmark_seldom_makes_a_false_claim(family):
    assert share_of_runs(family, 0, 12) <= 2 / 12


def test_a_sentence_names_only_what_its_table_marks_as_clear():
    results = duels(round_robin({"a": 1, "b": 0, "c": 0, "d": 0, "e": -1}, deals=100))
    clear = results.table("decks").query("clear")["entrant"]
    named = re.findall(r"\b[a-e]\b", sentence(results, "decks"))
    assert sorted(named) == sorted(clear) == ["a", "e"]


def test_a_much_stronger_hero_is_not_the_same_at_the_ceiling_and_the_advice_shows_it(cli, tmp_path):
    (tmp_path / "giant.toml").write_text(GIANT)
    flags = [
        "--heroes",
        "jaina,thrall",
        "--policy",
        "heuristic",
        "--difficulty",
        "beginner",
        "--set",
        "numbers.actions=5",
    ]
    assert "Nearly every game is won" in cli("run", *flags, "--variants", "giant.toml", "--out", "easy")[2]
    _, out, err = cli("compare", "easy", "--by", "variant")
    assert "same" not in out
    command = shlex.split(re.search("To see it, run: lichsim (.*)", err)[1])
    assert (cli(*command, "--out", "hard")[0], "mythic" in command) == (0, True)
    row = lichsim.load("hard").compare("variant").iloc[0]
    assert (row["verdict"], row["difference"] > 0.15) == ("easier", True)


@pytest.mark.parametrize(
    ("won", "played", "advice"),
    [
        (1, {}, "difficulty='hard'"),
        (1, {"difficulty": "hard"}, "mistakes=0.2"),
        (0, {"difficulty": "hard"}, "difficulty='easy'"),
    ],
)
def test_every_answer_about_differences_says_where_they_would_show(caplog, won, played, advice):
    rewards = list(itertools.islice(itertools.cycle(REWARDS), 60))
    duos = ["".join(pair) for pair in itertools.combinations(HEROES, 2)]
    results = planted([cell([won] * 59 + [1 - won], duo, rewards=rewards, **played) for duo in duos])
    tables = [functools.partial(results.table, kind) for kind in ("lineups", "heroes", "synergy", "rewards")]
    for ask in (*tables, results.summary, functools.partial(results.compare, "lineup")):
        caplog.clear()
        ask()
        assert f"To see it, run: `lichsim.run({advice})`" in caplog.text, ask
    assert "can hide a large effect" in sentence(results, "heroes")


def test_the_advice_points_to_games_that_were_already_played(caplog):
    rates = {"easy": [1] * 60, "normal": [1, 0] * 30}
    results = planted([cell(won, difficulty=level, variant=name) for level, won in rates.items() for name in "xy"])
    assert list(results.where(difficulty="easy").compare("variant")["reason"]) == ["nearly all won"]
    assert "more even games with `where(difficulty='normal')`." in caplog.text


def test_a_lopsided_pool_names_only_the_difficulties_that_are(caplog):
    rates = {"easy": [1] * 60, "normal": [1] * 60, "hard": [1] * 48 + [0] * 12}
    planted([cell(won, duo, level) for level, won in rates.items() for duo in ("ab", "ac")]).table("lineups")
    assert "won with the p bot on easy and normal, so" in caplog.text
    assert "--where difficulty=hard" in for_shell(caplog.text)


def test_a_change_to_one_hero_is_not_called_the_same_for_being_diluted(caplog):
    luck, duos = np.random.default_rng(0).random(4000), ["".join(pair) for pair in itertools.combinations(HEROES, 2)]
    gains = {"base": 0, "tough": 0.035, "idle": 0}
    cells = [cell(luck < 0.5 + gain * ("a" in duo), duo, variant=name) for name, gain in gains.items() for duo in duos]
    found = planted(cells).compare("variant")
    assert found[["verdict", "reason"]].to_numpy().tolist() == [["undecided", "differs by table"], ["same", ""]]
    assert re.search(r"with a the difference is \+3\.\d points", caplog.text)


@pytest.mark.parametrize("rates", [(0.995, 0.995, 0.007, 0.007), (0.7, 0.6, 0.3, 0.4)])
def test_difficulties_that_cancel_out_are_not_called_the_same(rates):
    luck, names = np.random.default_rng(0).random(5000), itertools.product(("easy", "hard"), "xy")
    cells = [cell(luck < rate, "ab", level, variant=name) for (level, name), rate in zip(names, rates, strict=True)]
    assert planted(cells).compare("variant")["reason"].item() == "differs by table"


def test_a_comparison_never_pools_the_wins_of_different_decks():
    winners = {("ab", "base"): "ab", ("ab", "x"): "abb", ("bc", "base"): "bc", ("bc", "x"): "bbc"}
    found = duels([table(lineup, (pattern * 150)[:300], name) for (lineup, name), pattern in winners.items()]).compare(
        "variant"
    )
    assert found[["lineup", "verdict"]].to_numpy().tolist() == [["a+b", "harder"], ["b+c", "easier"]]


def test_with_fixed_seats_a_deck_is_ahead_only_if_it_had_each_seat():
    one_way, other_way = (table(lineup, "aaab" * 50, seating="fixed") for lineup in ("ab", "ba"))
    for kind in ("decks", "matchups"):
        assert set(duels([one_way]).table(kind)["reason"]) == {"fixed seats"}
        assert duels([one_way, other_way]).table(kind)["clear"].all()


def test_a_hero_whose_ability_was_never_used_is_not_ranked_low(caplog):
    never = {"when": "action", "only_if": {"enemies": 6}, "effects": [{"do": "heal"}], "name": "Siege"}
    dud = {"name": "Dud", "health": 2, "starts_at": "dalaran", "abilities": {"siege": never}}
    duos = list(map(list, itertools.combinations(["dud", "jaina", "thrall", "muradin"], 2)))
    results = lichsim.run(**DUO | {"heroes": duos}, set={"heroes": {"dud": dud}}, games=100)
    row = results.heroes().set_index("hero").loc["dud"]
    assert (row["ci_high"] < 0, row["clear"], row["reason"]) == (True, False, "unused ability")
    assert set(results.table("lineups").query("lineup.str.contains('dud')")["rank"]) == {1}
    assert "used Siege" in caplog.text


def test_advice_keeps_a_difficulty_that_the_variant_is_about(caplog):
    settings = {"difficulty": "beginner", "set": "numbers.actions=5", "sweep": "difficulties.beginner.piles=4,5"}
    lichsim.run(**DUO, **settings, games=100).compare("variant")
    assert re.search("To see it, run: .*--mistakes 0.2 .*--difficulty beginner", for_shell(caplog.text))


def test_a_precision_ends_though_games_are_capped_and_says_what_it_covers(caplog):
    ping = {"heroes": {"jaina": {"abilities": {"ping": {"when": "enter", "effects": [{"do": "place"}]}}}}}
    row = lichsim.run(**DUO, set=ping, precision=0.15).summary().iloc[0]
    assert (row["ci_high"] - row["ci_low"] > 0.3, "The precision covers luck alone" in caplog.text) == (True, True)


def test_capped_games_are_left_out_of_a_rate_and_the_interval_allows_for_any_result(caplog):
    row = planted([cell([1] * 30 + [0] * 10 + [2] * 60)]).summary().iloc[0]
    low, high = (binomtest(wins, 100).proportion_ci(method="wilson") for wins in (30, 90))
    assert list(row[["capped", "win_rate", "ci_low", "ci_high"]]) == pytest.approx([60, 0.75, low.low, high.high])
    assert "60 of 100 games were capped" in caplog.text


def test_a_cell_of_nothing_but_capped_games_has_no_win_rate():
    results = planted([cell([2] * 40, variant="endless"), cell([1, 0] * 20)])
    row = results.summary().iloc[0]
    assert (np.isnan(row["win_rate"]), row["ci_low"], row["ci_high"]) == (True, 0, 1)
    assert results.compare("variant")["reason"].item() == "capped games"


def test_no_verdict_on_a_variant_that_capped_games_could_overturn():
    base = np.arange(200) % 10 > 1
    results = planted([cell(base), cell(np.where(np.arange(200) < 122, 2, base), variant="endless")])
    row = results.compare("variant").iloc[0]
    assert list(row[["verdict", "reason", "capped", "flipped_to_loss"]]) == ["undecided", "capped games", 122, 0]
    assert row["ci_low"] < -0.48 < 0.12 < row["ci_high"]
    assert "122 of 400 games were capped" in words_in(results.plot("compare", by="variant"))


def test_a_verdict_survives_capped_games_only_if_it_survives_every_way_that_they_could_end():
    rng, decided = np.random.default_rng(0), 0
    for _ in range(15):
        won = games_sharing_luck(rng, [0.5, 0.5 + rng.uniform(0, 0.3)], 200).astype(int)
        won[rng.random(won.shape) < rng.uniform(0, 0.15)] = 2

        def verdict(games):
            return planted([cell(games[0]), cell(games[1], variant="x")]).compare("variant")["verdict"].item()

        if (found := verdict(won)) != "undecided":
            decided += 1
            assert verdict(np.where(won == 2, [[1], [0]], won)) == found
    assert 0 < decided < 15


def test_a_hero_or_a_deck_whose_games_are_capped_is_not_called_weak():
    luck = np.arange(400) % 2
    duos = ["".join(pair) for pair in itertools.combinations(HEROES, 2)]
    results = planted([cell(np.where((np.arange(400) < 200) & ("a" in duo), 2, luck), duo) for duo in duos])
    assert (results.heroes()["clear"].any(), results.table("synergy")["clear"].any()) == (False, False)
    assert results.table("lineups")["tied_with_best"].all()
    assert list(results.heroes().set_index("hero").loc["a", ["capped", "reason"]]) == [800, "capped games"]
    assert ("capped games" in sentence(results, "heroes"), "More games" in sentence(results, "lineups")) == (
        True,
        False,
    )
    decks = duels([table("ab", [*"aaab" * 25, *CAPPED * 100])]).table("decks")
    assert decks[["win_rate", "even_share", "clear"]].to_numpy().tolist() == [[0.75, 0.5, False], [0.25, 0.5, False]]


@pytest.fixture(scope="module")
def endless():
    ping = {"when": "enter", "effects": [{"do": "place"}]}
    variants = {"endless": {"heroes": {"jaina": {"abilities": {"ping": ping}}}}}
    return lichsim.run(**DUO, games=80, variants=variants)


@pytest.mark.parametrize("kind", ["difficulty", "lineups", "despair", "finishes", "endings", "causes", "quests"])
def test_every_table_and_figure_counts_the_capped_games(endless, kind):
    results = endless.where(variant="endless")
    capped = (results.games["outcome"] == "capped").sum()
    counts = results.table(kind)["capped"]
    # A game has three quests, and each quest's row counts the games that had it.
    assert ({counts.sum() / 3} if kind == "quests" else set(counts)) == {capped} != {0}
    assert f"{capped} of 80 games were capped" in words_in(results.plot(kind))


def test_the_report_counts_the_capped_games_and_gives_no_verdict(endless, tmp_path):
    page = html.unescape(endless.report(tmp_path / "report.html").read_text(encoding="utf-8"))
    assert "no verdict on endless, since the capped games could overturn it" in page
    captions = re.findall(r"<p>([^<]*)<span[^>]*>\(the heuristic bot, variant endless", page)
    assert captions
    assert all("of 80 games were capped" in caption for caption in captions)


def test_a_handful_of_games_gives_no_finding(tmp_path, caplog):
    results = lichsim.run(heroes="jaina,thrall", policy="random", games=3)
    page = html.unescape(results.report(tmp_path / "report.html").read_text(encoding="utf-8"))
    assert re.findall(r'<dt><a href="#q\d+">(.*?)</a>', page) == ["How hard is it?"]
    assert "too few for a finding" in caplog.text


def test_a_few_losses_among_many_games_do_not_say_why_games_are_lost():
    results = lichsim.run(**DUO, difficulty="beginner", set="numbers.actions=5", games=200)
    assert 0 < (~results.games["won"]).sum() < 30
    assert "too few to say why games are lost" in sentence(results, "causes")


def test_a_studys_interval_allows_for_a_deal_being_played_from_each_seat():
    """Both games of a deal flip together here, so they are worth one game. An odd cell must not shift the deals."""
    rng = np.random.default_rng(0)
    winners = [np.repeat(rng.choice(list("ab"), 101), 2)[:201] for _ in range(4)]
    dataset = duels([table("ab", names, variant) for names, variant in zip(winners, "wwxx", strict=True)])._dataset
    found = paired(dataset, {}, [2, 3], [0, 1]).evidence.difference
    assert found.least_error == pytest.approx((0.5 / 202) ** 0.5, rel=0.1)


def test_an_interval_has_enough_digits_to_show_its_bound():
    texts = {column.heading: column.texts for column in columns_of(planted([cell([0] * 10_000)]).summary())}
    assert texts["95% interval"] == ["0.0% to 0.04%"]
    assert (percent(0.99996), percent(1), points(-0.0002), points(1e-17)) == ("99.996%", "100.0%", "-0.02", "0.0")
    assert interval_in_words(0.49990, 0.50021, percent) == "49.99% to 50.02%"
