"""The questions of Legacy, the card game and the adventure game, in the browser app."""

import pytest

from tests.games.wow_adventure.test_workbook import RAT, filled
from tests.games.wow_tcg.test_fields_and_matches import LATER, MAIN, PLAN, SIDE


def import_list(visitor, name, text):
    return visitor.post("/workshop/wow-tcg/import", {"what": "entrant"}, (name, text.encode()))


def test_a_deck_meets_a_field_in_matches_with_a_plan(visitor):
    import_list(visitor, "burn.txt", MAIN + SIDE)
    form = {"game": "wow-tcg", "deck": "decks/burn.txt", "against": ["rogue", "mage"], "games": "200"}
    visitor.post("/", form, ("plan.toml", PLAN.encode())).wait()
    assert "Against the whole field, burn wins" in visitor.text
    assert "a whole match" in visitor.text
    assert "--plan uploads/plan.toml" in visitor.ticket.answer.commands[0]


def test_a_list_with_unknown_cards_is_kept_with_the_way_to_play_it(visitor):
    assert "tick Unknown as blanks" in import_list(visitor, "later.txt", LATER).text
    visitor.go("/?game=wow-tcg").press("ask", deck="decks/later.txt", unknown_as_blanks="true", games="20").wait()
    assert "4 of the 60 in later" in visitor.text


def test_packs_are_opened_from_the_form(visitor):
    visitor.go("/?game=wow-tcg").press("ask", packs="draft", pods="2", games="96").wait()
    assert ("Decks from packs" in visitor.text, "rarity" in visitor.ticket.answer.table.headings) == (True, True)


@pytest.mark.slow
def test_advice_on_a_deck_can_be_kept_as_a_new_list(visitor):
    import_list(visitor, "grunts.txt", MAIN)
    visitor.go("/?game=wow-tcg").press("ask", deck="decks/grunts.txt", against="decks/grunts.txt", games="20").wait()
    visitor.post(f"/answers/{visitor.ticket.number}/next", {"question": "tune"}, ("owned.txt", b"4 Taz'dingo")).wait()
    assert "for 4 Taz'dingo" in visitor.text
    assert "grunts-improved" in visitor.press("apply").text


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "form", "question", "words"),
    [
        ("pandemic-legacy", {"heroes": ["medic", "scientist"], "policy": "novice"}, "months", "sealed story"),
        ("wow-adventure", {"heroes": ["warrior", "mage"]}, "rounds", "average number of rounds"),
    ],
)
def test_a_games_own_question_can_follow(visitor, game, form, question, words):
    visitor.go(f"/?game={game}").press("ask", **form, games="20").wait()
    assert words in visitor.press(f"next-{question}").wait().text


def test_the_box_page_gives_a_workbook_and_says_what_is_missing_from_it(visitor, tmp_path):
    assert "Grey challenges: all 40." in visitor.go("/workshop/wow-adventure/box").text
    upload = "box.xlsx", filled(tmp_path, challenges=[RAT]).read_bytes()
    assert (
        "Grey challenges: 37 of the 40." in visitor.post("/workshop/wow-adventure/import", {"what": "box"}, upload).text
    )
    files = [visitor.client.get(f"/workshop/wow-adventure/box/{what}").data[:2] for what in ("workbook", "board")]
    assert files == [b"PK", b"\x89P"]
