"""`tune` with the target "best", which suggests cards to swap."""

import dataclasses
from collections import Counter
from pathlib import Path

import pytest

import lichsim
from lichsim.games.wow_tcg.content.deck_lists.reader import read_collection
from lichsim.games.wow_tcg.content.in_play import decks_in
from lichsim.games.wow_tcg.content.legality import deck_errors
from lichsim.games.wow_tcg.game import GAME
from tests.games.wow_tcg.test_options import experiment

BOX = GAME.boxed_content
DUEL = {"game": "wow-tcg", "deck": "mine.txt", "against": "hunter", "jobs": 1}


@pytest.fixture(autouse=True)
def _with_a_deck_that_has_hearthstones_for_its_best_ally(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mage = BOX.decks["mage"]
    lines = [f"{copies} {'hearthstone' if key == 'tazdingo' else key}" for key, copies in mage.cards.items()]
    Path("mine.txt").write_text("\n".join([f"Hero: {mage.hero}", *lines]))
    Path("owned.txt").write_text("9 Taz'dingo\n2 Illusionary Rod\n4 Parvink\n3 Water Elemental\n")


def test_only_legal_cards_that_are_owned_may_come_in(caplog):
    planned = experiment(deck="mine.txt", against="rogue")
    choices = GAME.deck_builder.swappable(planned.content, planned.options, planned.scenarios()[0], Path("owned.txt"))
    assert choices.room == {"tazdingo": 4, "illusionary-rod": 2}
    assert "Water Elemental" in caplog.text


def test_a_clear_gain_is_confirmed_and_the_list_plays():
    study = lichsim.tune(**DUEL, target="best", owned="owned.txt", budget=20_000, out="better.txt")
    assert study.table.set_index("add")["confirmed"].to_dict() == {"4 Taz'dingo": True, "2 Illusionary Rod": False}
    assert "4 Taz'dingo" in Path("better.txt").read_text(encoding="utf-8")
    deck = experiment(deck="better.txt").content.decks["better"]
    assert sum(deck.cards.values()) == 60
    assert study.plot().axes


def test_a_card_that_does_nothing_is_not_advised():
    Path("owned.txt").write_text("2 Illusionary Rod\n")
    study = lichsim.tune(**DUEL, target="best", owned="owned.txt", budget=5000, out="better.txt")
    assert study.findings[0].startswith("No swap clearly helps")
    assert (study.content, Path("better.txt").exists()) == (None, False)


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        (DUEL | {"target": "best", "knobs": "all"}, "does not take this"),
        (DUEL | {"target": "best", "out": "deck.toml"}, ".txt file"),
        (DUEL | {"target": "best", "sealed": True}, "List them with"),
        (DUEL | {"target": 0.6, "owned": "owned.txt"}, "limits the advice on a deck"),
        ({"target": "best"}, "has no decks to improve"),
    ],
)
def test_what_makes_no_sense_is_refused(keys, words):
    with pytest.raises(lichsim.InputError, match=words):
        lichsim.tune(**keys)


@pytest.mark.parametrize(
    "text",
    [
        "Name,Cost,Owned\nParvink,3,0\nFire Blast,1,2\n",
        "Number,Name,Have\n52,Fire Blast,2\n212,Parvink,\n",
        "2 Fire Blast\nMaybeboard\n4 Parvink\n",
    ],
)
def test_a_collection_counts_only_what_is_owned(text):
    Path("owned.csv").write_text(text)
    assert +Counter(read_collection(Path("owned.csv"), BOX)[0]) == {"fire-blast": 2}


def test_the_new_list_keeps_the_whole_side_deck():
    Path("mine.txt").write_text(Path("mine.txt").read_text() + "\nSideboard\n4 Water Elemental\n4 Vanquish\n2 Blink")
    planned = experiment(deck="mine.txt")
    text = GAME.deck_builder.as_list(planned.content, planned.scenarios()[0], [])
    assert text.endswith("Sideboard\n2 Blink\n4 Vanquish\n4 Water Elemental\n")


@pytest.mark.parametrize("card", ["apprentice-teep", "bloodclaw", "vanquish"])
def test_balance_keeps_the_deck_legal_whichever_card_has_the_slot(card):
    (scenario,) = experiment(deck=["elendril", "grennan"]).scenarios()
    field = GAME.dealer.field(BOX, [scenario], card)
    cards, scenario = [card, *field.rivals], dataclasses.replace(scenario, lineup=field.lineups[0])
    for key in cards:
        deck = decks_in(BOX, GAME.dealer.deal(BOX, scenario, "cards", key, [own for own in cards if own != key]))[0]
        assert (sum(deck.cards.values()), deck.cards[key], list(deck_errors(BOX, deck, False))) == (60, 4, [])
