"""Mistakes in a card are named, and `check` does not call them valid."""

import pytest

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


def test_an_empty_list_is_no_valid_deck(cli, tmp_path):
    (tmp_path / "deck.txt").write_text("\n")
    assert cli("check", "deck.txt", "--game", "wow-tcg")[0] == 2
