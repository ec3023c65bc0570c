import html

import numpy as np
import pytest

import lichsim
from tests.analysis.duels import duels, played, round_robin, table
from tests.analysis.planted import cell, planted
from tests.analysis.test_figures import assert_fits, texts_in

EVIL = "$\\frac$ <script>alert(1)</script>"
TEAMS = [["a", "c"], ["b", "d"]]


def rates(found, *keys):
    return found.set_index(list(keys))["win_rate"].round(9).to_dict()


def three_decks():
    """The order given is not that of the sorted `lineup` column."""
    return duels(
        [
            table("ca", ["c"] * 6 + ["a"] * 2 + [None] * 2),
            table("cb", ["c"] * 9 + ["b"], left=2),
            table("ab", ["a"] * 10 + ["b"] * 10),
        ]
    )


def test_matchups_go_both_ways_round_and_a_draw_is_a_win_for_neither():
    results = three_decks()
    found = results.table("matchups")
    expected = {("c", "a"): 0.6, ("a", "c"): 0.2, ("c", "b"): 0.9, ("b", "c"): 0.1, ("a", "b"): 0.5, ("b", "a"): 0.5}
    assert rates(found, "entrant", "opponent") == expected
    numbers = ["games", "wins", "draws", "ci_low", "ci_high"]
    assert list(found.loc[0, numbers]) == list(results.summary().loc[0, numbers])
    assert found.loc[0, "even_share"] == 0.4


def test_a_decks_tables_weigh_equally_wherever_it_is_listed():
    results = three_decks()
    assert rates(results.table("decks"), "entrant") == {"c": 0.75, "a": 0.35, "b": 0.3}
    assert results.table("decks").equals(results.table("entrants"))


def test_free_for_all_has_its_own_even_share_and_no_matchups(caplog):
    three = table("abc", ["a", "b", "b", "b", "c", "c"])
    found = duels([table("ab", "aaab"), three]).table("decks")
    assert rates(found, "players", "entrant")[3, "b"] == 0.5
    assert list(found["even_share"]) == pytest.approx([1 / 2] * 2 + [1 / 3] * 3)
    assert len(duels([table("ab", "aaab"), three]).table("matchups")) == 2
    assert "more than two sides are left out" in caplog.text
    with pytest.raises(lichsim.InputError, match="needs games of two sides"):
        duels([three]).table("matchups")


def test_a_teams_win_counts_for_its_members_and_their_seats():
    results = duels([table("abcd", ["a+c", "b+d", "a+c", "a+c"], teams=TEAMS)])
    assert rates(results.table("decks"), "entrant") == {"a": 0.75, "c": 0.75, "b": 0.25, "d": 0.25}
    assert rates(results.table("matchups"), "entrant", "opponent") == {("a+c", "b+d"): 0.75, ("b+d", "a+c"): 0.25}
    assert rates(results.table("seats"), "seat") == {1: 0.75, 2: 0.25, 3: 0.75, 4: 0.25}
    assert set(results.table("seats")["even_share"]) == {0.5}


def test_games_that_nobody_won_have_answers_too(tmp_path):
    results = duels([table("ab", [None] * 60)])
    for kind in ("matchups", "decks", "seats"):
        assert list(results.table(kind).loc[0, ["win_rate", "even_share"]]) == [0, 0]
        assert results.table(kind).loc[0, "ci_high"] > 0.05
    assert "neither is clearly ahead" in results.report(tmp_path / "report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("tables", "kind", "caveat"),
    [
        ([table("ab", "aaab", seating="fixed")], "seats", "cannot be told from that of the deck"),
        ([table("ab", "aaab", policies="pq")], "matchups", "deck and its bot together"),
        ([table("ab", "aaab"), table("ac", "aaac")], "decks", "did not all meet equally often"),
        ([table("abc", "abc"), table("bcd", "bcd")], "health", "Only the deck listed first"),
        ([table("ba", "aaab")], "difficulty", "those of b."),
    ],
)
def test_what_a_rate_cannot_tell_is_said(caplog, tables, kind, caveat):
    duels(tables).table(kind)
    assert caveat in caplog.text


def test_wins_of_different_decks_are_never_pooled_in_silence(caplog):
    results = three_decks()
    for kind in ("difficulty", "players", "lineups", "heroes", "synergy"):
        with pytest.raises(lichsim.InputError, match="Ask for decks or matchups"):
            results.table(kind)
    results.summary()
    assert caplog.text == ""
    results.summary("lineup")
    assert ("lists first" in caplog.text, "mixed" in caplog.text) == (True, False)
    results.summary("players")
    assert "Different decks are mixed" in caplog.text
    with pytest.raises(lichsim.InputError, match="not competitive"):
        planted([cell([0, 1])]).table("seats")


def test_health_is_each_decks_own_wherever_it_is_listed():
    results = three_decks()
    ends = results.table("health").query("turn == 10").set_index(["entrant", "whose", "outcome"])["mean"]
    assert ends["b", "b", "all"] == pytest.approx((0.1 * 2 + 0.5 * 10) / 2)
    assert ends["b", "opponent", "all"] == pytest.approx((0.9 * 2 + 0.5 * 10) / 2)
    assert (ends["a", "a", "win"], ends["a", "a", "loss"], ends["a", "opponent", "loss"]) == pytest.approx((10, 0, 10))
    one = results.where(lineup="a+c").table("health")
    assert (list(one["entrant"].unique()), list(one["whose"].unique())) == (["c"], ["c", "a"])


def test_endings_and_finishes_are_each_decks_own():
    results = three_decks()
    ends = results.table("endings").query("turn == 10").set_index("entrant")["share_won"]
    assert ends.to_dict() == pytest.approx(rates(results.table("decks"), "entrant"))
    narrow = results.table("finishes").query("finish == 'narrow'").set_index("entrant")["share"]
    assert narrow.to_dict() == pytest.approx({"c": 0.9 / 1.5, "a": 0, "b": 0.1 / 0.6})


@pytest.mark.parametrize("players", [2, 3])
def test_seat_intervals_cover_although_a_deals_games_are_alike(players, effort):
    """In a mirror one seat wins every game of a deal. Each policy stands for a run of its own."""
    rng, lineup, truth = np.random.default_rng(1), "abc"[:players], 1.5 / (players + 0.5)
    luck = rng.gumbel(size=(len(effort.runs(400)), 80, players)) + np.log(1.5) * (np.arange(players) == 0)
    results = duels([table(lineup, played(lineup, deals, {}), policies=[f"p{n}"]) for n, deals in enumerate(luck)])
    assert set(results.summary()["win_rate"]) == {1 / players}
    assert effort.covers(results.table("seats").query("seat == 1"), truth, 0.93, 0.98)
    if players == 2:
        assert effort.covers(results.compare("seats"), 1 - 2 * truth, 0.93, 0.98)


def test_pooled_intervals_cover_although_tables_share_their_deals(effort):
    strengths = {"a": 0.5, "b": 0, "c": 0}
    tables = [
        (entry.model_copy(update={"policies": [f"p{seed}"]}), games)
        for seed in effort.runs(200)
        for entry, games in round_robin(strengths, deals=60, seed=seed)
    ]
    results = duels(tables)
    assert effort.covers(results.table("seats"), 0.5, 0.92, 0.99)
    assert effort.covers(results.table("decks").query("entrant == 'a'"), 1 / (1 + np.exp(-0.5)), 0.92, 0.99)


def with_blanks(**more):
    tables = [
        *(table("ab", "aaab"), table("ca", "aacc"), table("bc", "bbbb")),
        *(table("ab", "abbb", "blank-bolt"), table("ca", "accc", "blank-bolt")),
        *(table("ab", "aaab", "blank-dud"), table("ca", "aacc", "blank-dud")),
    ]
    return duels(tables, {"blank-bolt": ("a", "Bolt", 3), "blank-dud": ("a", "Dud", 1)}, **more)


def test_a_cards_worth_is_what_its_deck_loses_without_it():
    results = with_blanks()
    bolt, dud = results.table("cards").to_dict("records")
    assert (bolt["name"], bolt["copies"], bolt["games"], bolt["rate_with"]) == ("Bolt", 3, 8, 0.625)
    assert (bolt["worth"], bolt["worth_per_copy"]) == (0.375, 0.125)
    assert (dud["worth"], dud["ci_low"] < 0 < dud["ci_high"]) == (0, True)
    assert list(results.table("cards", "lineup").query("card == 'bolt'")["worth"]) == [0.5, 0.25]


def test_other_questions_leave_out_the_blanks_unless_they_are_chosen():
    results = with_blanks()
    for kind in ("matchups", "decks", "seats", "health", "endings"):
        assert set(results.table(kind)["variant"]) == {"base"}
    assert set(results.where(variant="blank-bolt").table("decks")["variant"]) == {"blank-bolt"}
    assert len(results.compare("variant")) == 4
    with pytest.raises(lichsim.InputError, match="in the variant base"):
        results.where(variant="blank-bolt").table("cards")
    with pytest.raises(lichsim.InputError, match="`blank='all'`"):
        three_decks().table("cards")


def test_in_a_sweep_a_blank_is_held_against_its_own_point():
    games = {"base": "aabb", "n=2": "aaaa", "blank-x": "abbb", "blank-x+n=2": "aabb"}
    swept = {name: ("blank-x" if "x" in name else "base", {"n": 1 + ("2" in name)}) for name in games}
    blanks = dict.fromkeys(["blank-x", "blank-x+n=2"], ("a", "X", 1))
    found = duels([table("ab", winners, name) for name, winners in games.items()], blanks, swept).table("cards")
    assert dict(zip(found["variant"], found["worth"], strict=True)) == {"base": 0.25, "n=2": 0.5}


def test_card_intervals_cover_and_a_card_with_no_effect_measures_as_none(effort):
    """Blanking a card changes the luck of the deals in which it is drawn, against both opponents alike."""
    rng, tables = np.random.default_rng(2), []
    for run in effort.runs(200):
        luck = rng.gumbel(size=(80, 2))
        for variant, strength in (("base", 0), ("blank-bolt", -0.5), ("blank-dud", 0)):
            mixed = np.where(rng.random((80, 1)) < 0.5, luck, rng.gumbel(size=(80, 2)))
            for lineup, edge in (("ab", 0.5), ("ac", 0.5)):
                tables.append(table(lineup, played(lineup, mixed, {"a": edge + strength}), variant, [f"p{run}"]))
    found = duels(tables, {"blank-bolt": ("a", "Bolt", 4), "blank-dud": ("a", "Dud", 4)}).table("cards")
    for card, truth in (("bolt", 1 / (1 + np.exp(-0.5)) - 0.5), ("dud", 0)):
        rows = found[found["card"] == card]
        assert effort.covers(rows, truth, 0.92, 0.99)
        assert rows["worth"].mean() == pytest.approx(truth, abs=0.006 * effort.divisor**0.5)


@pytest.fixture(scope="module")
def awkward():
    strengths = {EVIL: 1, "b": 0, "c": -1}
    blanked = round_robin(strengths | {EVIL: 0}, deals=300, first_seat=0.6)[:2]
    tables = round_robin(strengths, deals=300, first_seat=0.6)
    tables += [
        (entry.model_copy(update={"variant": "blank-x", "key": f"{entry.key}x"}), games) for entry, games in blanked
    ]
    return duels(tables, {"blank-x": (EVIL, "<i>Bolt", 4)})


@pytest.mark.parametrize(
    ("kind", "by"),
    [(kind, None) for kind in ("matchups", "decks", "cards", "health", "finishes", "endings")] + [("seats", "lineup")],
)
def test_each_figure_names_the_decks_and_fits(awkward, kind, by):
    figure = awkward.plot(kind, by=by)
    assert "$\\frac$" in texts_in(figure)
    assert_fits(figure)


def test_the_report_asks_a_competitive_games_questions_and_names_stay_text(awkward, tmp_path):
    page = awkward.report(tmp_path / "report.html").read_text(encoding="utf-8")
    assert (page.count("<script"), "<i>" in page) == (1, False)
    text = html.unescape(page)
    for expected in (
        f"even share of the wins goes to {EVIL}.",
        "Who beats whom?",
        "is an advantage",
        "<i>Bolt does clearly better",
    ):
        assert expected in text
    for unexpected in ("How hard is it?", "Does the variant matter?", "Not answered"):
        assert unexpected not in text


def test_a_report_claims_nothing_of_fixed_seats(tmp_path):
    page = duels([table("ab", "a" * 50, seating="fixed")]).report(tmp_path / "report.html").read_text(encoding="utf-8")
    assert ("advantage" in page, "Seating is fixed" in page, "<code>--seating fixed" in page) == (False, True, True)


def test_the_commands_answer_for_a_real_game(cli):
    assert cli("run", "--game", "tricks", "--players", "2,3", "--games", 50, "--out", "run")[0] == 0
    for kind in ("matchups", "entrants", "seats"):
        code, out, _ = cli("table", "run", kind)
        assert (code, "even share" in out) == (0, True)
