"""Mistakes in a card are named, and `check` does not call them valid."""

import pytest

from lichsim.api.diagnostics import Severity
from lichsim.content.overlay import Layer
from lichsim.errors import InputError
from lichsim.games.wow_tcg.game import GAME

BOLT = """[cards.zap]
name = "Zap"
type = "ability"
cost = 1
{keys}
[[cards.zap.powers]]
when = "play"
effects = [{{ {row} }}]
"""
ROW = 'do = "damage", on = "target ally", amount = 2'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (BOLT.format(keys='classes = ["shamen"]', row=ROW), "no hero is a shamen. Did you mean 'shaman'?"),
        (BOLT.format(keys='talent = "elemntal"', row=ROW), "Did you mean 'elemental'?"),
        (BOLT.format(keys="", row=ROW).replace('"Zap"', '"Parvink"'), "parvink has this name too"),
        (BOLT.format(keys="", row=ROW.replace("2", "-2")), "damage takes no negative amount"),
        (BOLT.format(keys="", row=ROW.replace("ally", "weapon")), "damage works only on a hero, an ally or a totem"),
        (BOLT.format(keys="", row=ROW.replace("2", '"x"')), 'write plus = "x"'),
        (BOLT.format(keys="", row=ROW.replace("amount = 2", 'plus = "x"')), "nothing sets x"),
    ],
)
def test_a_mistake_is_named(cli, tmp_path, text, message):
    (tmp_path / "mine.toml").write_text(text)
    code, _, err = cli("check", "mine.toml", "--game", "wow-tcg")
    assert code == 2
    assert message in err


def test_a_card_is_said_back_with_its_limits_and_an_illegal_deck_with_its_faults(cli, tmp_path):
    card = BOLT.format(keys='classes = ["mage"]\nlabels = ["fire"]', row=ROW.replace("target ally", "all enemy allies"))
    (tmp_path / "mine.toml").write_text(card + "[decks.grennan.cards]\nzap = 1\n")
    out = cli("check", "mine.toml", "--game", "wow-tcg")[1]
    assert "fire, for mage" in out
    assert "It is not legal" in out
    assert "--game" in cli("check", "mine.toml")[2]


def test_the_box_has_no_error_and_takes_no_default_that_a_user_must_know_of():
    assert list(GAME.checker.diagnose(GAME.boxed_content, ())) == []


def test_an_error_keeps_its_key_and_its_fix_apart():
    box = GAME.boxed_content
    cards = box.cards | {"parvink": box.cards["parvink"].model_copy(update={"defense": 1})}
    (error,) = GAME.diagnostics(box.model_copy(update={"cards": cards}), Severity.ERROR)
    assert (error.key, error.fix) == ("cards.parvink", "Remove defense.")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"decks": {"mage": {"cards": {"fire-blsat": 1}}}}, "decks.mage.cards.fire-blsat: there is no card"),
        ({"cards": {"parvink": {"labels": ["pet", "ring"]}}}, "cards.parvink.labels: pet and ring both have a limit"),
        ({"tokens": {f"t{number}": {"name": "T"} for number in range(65)}}, "tokens and gifts, and the most is 64"),
    ],
)
def test_content_that_cannot_be_worked_with_is_refused_before_any_deck_is_read(changes, message):
    with pytest.raises(InputError, match=message):
        GAME.content_with([Layer(changes)])
    with pytest.raises(InputError, match=message):
        GAME.entrants.imported(GAME.options_model(deck="mage"), [Layer(changes)], [], {}, 0)


def test_check_says_a_default_once_and_only_for_what_the_user_left_out(cli, tmp_path):
    (tmp_path / "mine.toml").write_text(BOLT.format(keys="", row=ROW) + "[cards.fire-blast]\ncost = 3\n")
    out = cli("check", "mine.toml", "--game", "wow-tcg")[1]
    assert (out.count('type = "melee", by = "me"'), out.count('faction = "neutral"')) == (1, 1)


def test_an_empty_list_is_no_valid_deck(cli, tmp_path):
    (tmp_path / "deck.txt").write_text("\n")
    assert cli("check", "deck.txt", "--game", "wow-tcg")[0] == 2
