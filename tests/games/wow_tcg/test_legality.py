"""The deck rules, and `lichsim check` on a deck list."""

import pytest

from lichsim.games.wow_tcg.content.legality import deck_errors, side_deck_errors
from lichsim.games.wow_tcg.content.schema import Deck, boxed_content

GRUNTS = "orgrimmar-grunts"
LEGAL = "Hero: Ta'zo\n4 Fire Blast\n56 Orgrimmar Grunts\n"


def errors(cards, sealed=False, content=None):
    return list(map(str, deck_errors(content or boxed_content(), Deck(name="x", hero="tazo", cards=cards), sealed)))


@pytest.mark.parametrize("key", boxed_content().decks)
def test_the_shipped_decks_are_legal(key):
    assert not list(deck_errors(boxed_content(), boxed_content().decks[key], sealed=False))


@pytest.mark.parametrize(
    ("cards", "message"),
    [
        ({GRUNTS: 59}, "The deck has 59 besides the hero, and needs at least 60 cards. Add 1."),
        ({GRUNTS: 30}, "Add 30, or give `sealed=True` for sealed play."),
        ({"fire-blast": 5}, "Fire Blast has 5 copies, and the most is 4. Remove 1."),
        ({"parvink": 1}, "Parvink is for the Alliance, and Ta'zo is of the Horde."),
        ({"frost-shock": 1}, "Frost Shock is for a shaman, and Ta'zo is a mage."),
        ({"cold-snap": 1}, "Cold Snap needs the frost talent, and Ta'zo has fire."),
        ({GRUNTS: 121}, "lichsim plays at most 120"),
    ],
)
def test_each_rule(cards, message):
    assert message in errors({GRUNTS: 60} | cards)[0]


def test_what_is_allowed():
    assert not errors({GRUNTS: 70, "fire-blast": 4, "pyroblast": 1, "vanquish": 1, "parvink": 0})


def test_sealed_play_has_a_smaller_deck_and_no_limit_on_copies():
    assert not errors({"fire-blast": 30}, sealed=True)
    assert len(errors({"fire-blast": 28, "parvink": 1}, sealed=True)) == 2


def test_the_engine_has_limits():
    messages = " ".join(errors(dict.fromkeys(list(boxed_content().cards)[:63], 4)))
    assert "252 cards, and lichsim plays at most 250" in messages
    assert "63 different cards, and lichsim plays at most 60" in messages


def test_an_unsupported_card_is_refused_by_name():
    content = boxed_content()
    card = content.cards["fire-blast"].model_copy(update={"unsupported": "it needs dice"})
    content = content.model_copy(update={"cards": content.cards | {"fire-blast": card}})
    assert errors({GRUNTS: 60, "fire-blast": 1}, content=content) == [
        "Fire Blast is not supported: it needs dice. Replace it."
    ]
    assert not list(side_deck_errors(content, "tazo", {GRUNTS: 9, "fire-blast": 1}, sealed=False))


@pytest.mark.parametrize(
    ("side", "sealed", "count"),
    [({}, False, 0), ({GRUNTS: 9}, False, 1), ({GRUNTS: 11}, False, 1), ({GRUNTS: 40}, True, 0)],
)
def test_a_side_deck_has_ten_cards_or_none(side, sealed, count):
    assert len(list(side_deck_errors(boxed_content(), "tazo", side, sealed))) == count


def test_check_tells_a_legal_deck(cli, tmp_path):
    (tmp_path / "burn.txt").write_text(LEGAL)
    assert cli("check", "burn.txt")[:2] == (
        0,
        "hero    Ta'zo: Horde mage, fire\ncards   60: ally 56, ability 4\nburn.txt is legal.\n",
    )


def test_check_lists_every_broken_rule(cli, tmp_path):
    (tmp_path / "burn").write_text("Hero: Ta'zo\n5 Fire Blast\n1 Warrax\nSB: 1 Parvink")
    code, out, _ = cli("check", "burn")
    assert (code, out.count("FAIL"), "is legal" in out) == (1, 5, False)


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        ([], 1),
        (["--sealed"], 0),
        (["--set", "numbers.deck_size=40"], 0),
        (["--set", "decks.burn.cards.orgrimmar-grunts=56"], 0),
        (["--content", "small.toml", "--game", "wow-t"], 0),
    ],
)
def test_check_follows_the_flags(cli, tmp_path, flags, code):
    (tmp_path / "burn.txt").write_text(LEGAL.replace("56", "36"))
    (tmp_path / "small.toml").write_text("numbers.deck_size = 40")
    assert cli("check", "burn.txt", *flags)[0] == code


@pytest.mark.parametrize(
    ("text", "flags", "code", "message"),
    [
        (LEGAL + "1 Fire Blsat", [], 2, "file.txt, line 4: unknown card 'Fire Blsat'"),
        ("[heroes.jaina]\nhealth = 7", [], 0, "file.txt is valid."),
        ("[heroes.jaina]\nhealth = seven", [], 2, "not valid TOML"),
        ("[heroes.jaina]\nhealth = 7", ["--sealed"], 2, "--sealed does not apply"),
        (LEGAL, ["--game", "pandemic"], 2, "not valid TOML"),
    ],
)
def test_check_tells_a_deck_list_from_content(cli, tmp_path, text, flags, code, message):
    (tmp_path / "file.txt").write_text(text)
    found, out, err = cli("check", "file.txt", *flags)
    assert (found, message in out + err) == (code, True)


def test_check_says_what_it_leaves_out(cli, tmp_path):
    (tmp_path / "burn.txt").write_text(LEGAL + "\n4 Fireball\n6 Orgrimmar Grunts\nMaybeboard\n9 Parvink\n1 Elsewhere")
    code, out, _ = cli("check", "burn.txt")
    assert code == 0
    assert (
        "side    10, played only by a plan: 4 Fireball; 6 Orgrimmar Grunts\nmaybe   10, not played: 9 Parvink; 1 Elsew"
        in out
    )
    assert "note    line 5: these 10 cards stand apart" in out


def test_check_names_an_unknown_card_of_the_side_deck(cli, tmp_path):
    (tmp_path / "burn.txt").write_text(LEGAL + "Sideboard\n4 Firebal1\n6 Orgrimmar Grunts")
    code, out, _ = cli("check", "burn.txt")
    assert (code, out.count("FAIL")) == (1, 1)
    assert "In the side deck, line 5: unknown card 'Firebal1'. Did you mean 'Fireball'?" in out


def test_check_takes_a_short_forge_deck_for_no_toml(cli, tmp_path):
    text = "[metadata]\nName=Burn\n[Commander]\n1 Ta'zo\n[Main]\n60 Orgrimmar Grunts|HOA|1\n[Sideboard]\n[Planes]\n"
    (tmp_path / "burn.dck").write_text(text)
    assert cli("check", "burn.dck")[1].endswith("burn.dck is legal.\n")
