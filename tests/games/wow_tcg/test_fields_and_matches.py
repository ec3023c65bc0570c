"""One deck against a field, matches with side decks, and cards that the content lacks."""

from pathlib import Path

import pytest

import lichsim
from lichsim import InputError
from lichsim.games.wow_tcg.content.numbering import CardNumbers
from lichsim.games.wow_tcg.engine.codes import SPAN, Event
from lichsim.games.wow_tcg.game import GAME
from tests.games.wow_tcg.test_options import experiment

MAIN = "Hero: Ta'zo\n4 Fire Blast\n4 Skorn, Mistress of Shadow\n52 Orgrimmar Grunts\n"
SIDE = "Sideboard\n4 Fireball\n4 Vanquish\n2 Counterspell\n"
PLAN = '[burn.rogue]\nout = ["4 Fire Blast"]\nin = ["4x fireball"]\n[burn.others]\nout = "2 Skorn"\nin = "2 Vanquish"\n'
LATER = MAIN.replace("4 Fire Blast", "3 Water Elemental\n1 Stone Guard Rashun")


@pytest.fixture(autouse=True)
def _in_a_folder_with_lists(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in (("burn.txt", MAIN + SIDE), ("plan.toml", PLAN), ("later.txt", LATER)):
        Path(name).write_text(text)


def run(**settings):
    return lichsim.run(game="wow-tcg", jobs=1, **settings)


def test_a_field_meets_only_the_deck_and_weighs_its_members_alike():
    results = run(deck="burn.txt", against=["mage", "rogue", "burn.txt"], games=60)
    assert [key.split("/")[0] for key in results.summary()["cell"]] == ["burn+mage", "burn+rogue", "burn+burn-2"]
    whole, *matchups = results.table("field").to_dict("records")
    assert (whole["opponent"], whole["games"]) == ("the whole field", 180)
    assert whole["win_rate"] == pytest.approx(results.games["won"].mean())
    assert {row["opponent"]: row["games"] for row in matchups} == {"mage": 60, "rogue": 60, "burn-2": 60}


def test_all_is_every_other_deck():
    assert {cell.scenario.lineup[1] for cell in experiment(deck="mage", against="all").cells} == {
        *GAME.boxed_content.decks
    } - {"mage"}


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ({"against": "mage"}, "one deck meets the field, not 0"),
        ({"deck": ["mage", "rogue"], "against": "druid"}, "not 2"),
        ({"deck": "mage", "best_of": 2}, "odd number"),
        ({"deck": "mage", "best_of": 3, "players": 3}, "between two players"),
        ({"deck": "burn.txt", "best_of": 1, "plan": "plan.toml"}, "after a match's first game"),
        ({"deck": "mage", "plan": "plan.toml"}, "no plan for a match among these decks"),
        ({"deck": "mage", "packs": "draft"}, "Leave out deck"),
        ({"pods": 2}, "these open packs"),
    ],
)
def test_options_that_clash_are_refused(keys, words):
    with pytest.raises(InputError, match=words):
        experiment(**keys)


def test_a_match_ends_once_it_is_decided_and_every_answer_says_what_a_row_is():
    results = run(deck=["mage", "rogue"], best_of=3, games=200)
    games = results.games[results.games["outcome"] != "draw"]
    assert set(zip(games["games_won"], games["games_played"], strict=True)) >= {(2, 2), (2, 3), (1, 3), (0, 2)}
    assert (games["won"] == (games["games_won"] == 2)).mean() > 0.98
    assert "a whole match" in results.summary().attrs["notice"]


@pytest.mark.parametrize(("rival", "gone", "new"), [("rogue", "fire-blast", "fireball"), ("mage", None, "vanquish")])
def test_the_side_deck_comes_in_only_after_the_first_game(rival, gone, new):
    planned = experiment(deck="burn.txt", against=["rogue", "mage"], plan="plan.toml", policy="heuristic")
    cell = next(cell for cell in planned.cells if rival in cell.scenario.lineup)
    simulator, cards = cell.simulator(GAME, planned.content), CardNumbers(planned.content, cell.scenario)
    drawn = {False: set(), True: set()}
    for index in range(20):
        is_later = False
        for entry in simulator.record(0, index)[1]:
            is_later |= entry.event == Event.NEW_GAME
            if entry.event == Event.DRAW and entry.first < SPAN:
                drawn[is_later].add(cards.key(entry.first))
    assert drawn[False] == {"fire-blast", "skorn-mistress-of-shadow", "orgrimmar-grunts"}
    assert drawn[True] == drawn[False] - {gone} | {new}


@pytest.mark.parametrize(
    ("plan", "words"),
    [
        ('out = "2 Fire Blast"\nin = "1 Fireball"', "2 cards go out and 1 come in"),
        ('out = "3 Fire Blast"\nin = "3 Counterspell"', "the side deck has 2"),
        ('out = "1 Parvink"\nin = "1 Fireball"', "the deck has 0"),
        ('out = "Fire Blast"', "does not start with a count"),
        ('out = "1 Fier Blast"', "burn.others: unknown card"),
        ("swap = 3", "unknown key 'swap'"),
    ],
)
def test_a_plan_that_cannot_be_followed_is_refused(plan, words):
    Path("plan.toml").write_text(f"[burn.others]\n{plan}\n")
    with pytest.raises(InputError, match=words):
        experiment(deck="burn.txt", plan="plan.toml")


def test_a_plan_needs_a_side_deck_of_ten():
    Path("burn.txt").write_text(MAIN + SIDE.replace("2 Counterspell", ""))
    with pytest.raises(InputError, match="needs exactly 10"):
        experiment(deck="burn.txt", plan="plan.toml")


def test_unknown_cards_are_all_named_with_content_that_then_plays():
    Path("many.txt").write_text(MAIN + "".join(f"1 Qzx {number} Wug\n" for number in range(45)))
    with pytest.raises(InputError) as refusal:
        experiment(deck="many.txt")
    assert str(refusal.value).count("unknown card") == 45
    Path("one.txt").write_text(MAIN.replace("Fire Blast", 'Old "Quote" Wug'))
    with pytest.raises(InputError, match="unknown_as_blanks") as refusal:
        experiment(deck="one.txt")
    Path("card.toml").write_text(str(refusal.value).split("\n\n")[1])
    assert len(experiment(deck="one.txt", content="card.toml").cells) == 1


def test_with_the_flag_they_play_as_blanks_and_every_answer_counts_them(cli):
    notice = "Unknown cards play as blanks: 4 of the 60 in later."
    flags = ("--game", "wow-tcg", "--unknown-as-blanks")
    assert notice in cli("run", *flags, "--deck", "later.txt", "--against", "mage", "--games", "40", "--out", "r")[1]
    for command in (("table", "r", "seats"), ("summary", "r", "--format", "csv"), ("replay", "r")):
        assert notice in "".join(cli(*command)[1:])
    assert notice in lichsim.load("r").report("page.html").read_text(encoding="utf-8")
    assert "blank   4, unknown: 3 Water Elemental; 1 Stone Guard Rashun" in cli("check", "later.txt", *flags)[1]
