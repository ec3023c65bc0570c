"""`tune` with the target "best", which suggests cards to swap."""

from pathlib import Path

import pytest

import lichsim
from lichsim.games.wow_tcg.game import GAME
from tests.games.wow_tcg.test_options import experiment

BOX = GAME.boxed_content
DUEL = {"game": "wow-tcg", "deck": "mine.txt", "against": "rogue", "jobs": 1}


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
