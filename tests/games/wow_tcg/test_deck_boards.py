"""Side decks and maybe boards are never played, however a list marks them."""

import random
import re

import pytest

from lichsim import InputError
from lichsim.experiment.experiment import read_experiment
from lichsim.games.wow_tcg.content.deck_lists.reader import read_deck
from lichsim.games.wow_tcg.content.schema import boxed_content

CARDS = boxed_content().cards
MAIN = dict(boxed_content().decks["elendril"].cards)
SIDE = {"vanquish": 4, "multi-shot": 3, "burn-away": 3}
HERO = "Hero: Elendril\n"


def lines(cards, form="{n} {name}"):
    return "".join(form.format(n=copies, name=CARDS[key].name) + "\n" for key, copies in cards.items())


def by_type(cards, heading="", form="{n} {name}", order=("ally", "ability", "weapon", "quest")):
    groups = {kind: {key: n for key, n in cards.items() if CARDS[key].type == kind} for kind in order}
    return "\n".join(
        heading.format(sum(group.values()), kind) + lines(group, form) for kind, group in groups.items() if group
    )


def zones(tag, card, **boards):
    """Return an XML deck with a zone for each board."""
    parts = [f'<{tag} name="{name}">\n{lines(cards, card)}</{tag}>\n' for name, cards in boards.items()]
    return f'<deck>\n<{tag} name="Hero"><card>Elendril</card></{tag}>\n{"".join(parts)}</deck>'


COD, O8D = '<card number="{n}" name="{name}"/>', '<card qty="{n}">{name}</card>'


@pytest.fixture
def read(tmp_path):
    def run(text, sealed=False):
        (tmp_path / "deck.txt").write_text(text, encoding="utf-8")
        return read_deck(tmp_path / "deck.txt", boxed_content(), sealed)

    return run


@pytest.mark.parametrize("word", ["Sideboard", "side deck", "SIDE", "SB", "Maybeboard", "Maybe", "Considering"])
def test_a_heading_keeps_its_cards_out_wherever_it_stands(read, word):
    forms = ["{}", "{}:", "# {}", "//{}", "[{}]", "{} (10)", "// 10 {}", "{}: 10 cards", "== {} ==", "**{}**"]
    for heading in (form.format(word) + "\n" for form in forms):
        for text in (
            HERO + lines(MAIN) + heading + lines(SIDE),
            lines(MAIN) + "\n" + heading + "\n" + lines(SIDE) + "\n1 Elendril",
            heading + lines(SIDE) + "Main deck\n" + HERO + lines(MAIN),
            HERO + heading + lines(SIDE) + "\n" + lines(MAIN),
            heading + lines(SIDE) + HERO + by_type(MAIN, "{1} ({0})\n"),
        ):
            deck = read(text)
            assert (deck.hero, deck.cards, deck.side | deck.maybe) == ("elendril", MAIN, SIDE), text


MARKED = {
    "a blank line": HERO + lines(MAIN) + "\n" + lines(SIDE),
    "a blank line, with the hero on its own": "1 Elendril\n\n" + lines(MAIN) + "\n" + lines(SIDE),
    "a blank line, with the hero last": lines(MAIN) + "\n" + lines(SIDE) + "\n1 Elendril",
    "a blank line, with the hero in the side deck": lines(MAIN) + "\n1 Elendril\n" + lines(SIDE),
    "a blank line, first": lines(SIDE) + "\n" + HERO + lines(MAIN),
    "a blank line after Deck": "Deck\n1 Elendril\n" + lines(MAIN) + "\n" + lines(SIDE),
    "a blank line after a total": HERO + lines(MAIN) + "Total: 60\n\n" + lines(SIDE),
    "a blank line after groups": HERO + by_type(MAIN) + "\n" + lines(SIDE),
    "a blank line after headed groups": HERO + by_type(MAIN, "{1}\n") + "\n" + lines(SIDE),
    "a blank line before each side card": HERO + lines(MAIN) + "\n" + lines(SIDE, "{n} {name}\n"),
    "a rule": HERO + lines(MAIN) + "-----\n" + lines(SIDE),
    "an empty row": "name,count\nElendril,1\n" + lines(MAIN, "{name},{n}") + ",\n" + lines(SIDE, "{name},{n}"),
    "a heading with a purpose": HERO + lines(MAIN) + "# Sideboard (against aggro)\n" + lines(SIDE),
    "a prefix": HERO + lines(SIDE, "SB: {n} {name}") + lines(MAIN),
    "a prefix under a heading, first": "// Sideboard\n" + lines(SIDE, "SB: {n} {name}") + HERO + lines(MAIN),
    "a prefix in words": HERO + lines(MAIN) + lines(SIDE, "Maybe: {n} {name}"),
    "a remark": HERO + lines(MAIN) + lines(SIDE, "{n} {name} (sideboard)"),
    "a comment on the line": HERO + lines(MAIN) + lines(SIDE, "{n} {name} // SB"),
    "a tag": HERO + lines(MAIN) + lines(SIDE, "{n}x {name} (hoa) 7 [Maybeboard{{noDeck}},Removal]"),
    "a cell": "Elendril,1,main\n" + lines(MAIN, "{name},{n},main") + lines(SIDE, "{name},{n},maybeboard"),
    "cockatrice": zones("zone", COD, side=SIDE, main=MAIN),
    "cockatrice tokens": zones("zone", COD, main=MAIN, tokens=SIDE),
    "cockatrice text": "// Hunter\n\n// Sideboard is for aggro\n\n// 61 Maindeck\n// 1 Hero\n1 Elendril\n\n"
    + by_type(MAIN, "// {0} {1}\n")
    + "\n\n// 10 Sideboard\n"
    + by_type(SIDE, "// {0} {1}\n", "SB: {n} {name}"),
    "octgn": zones("section", O8D, Sideboard=SIDE, Main=MAIN),
    "lackey text": lines(MAIN, "{n}\t{name}") + "Sideboard:\n" + lines(SIDE, "{n}\t{name}") + "Hero:\n1\tElendril",
    "forge": "[metadata]\nName=Hunter\n[Sideboard]\n"
    + lines(SIDE, "{n} {name}|HOA")
    + "[Main]\n1 Elendril|HOA\n"
    + lines(MAIN, "{n} {name}+|HOA|1"),
}


@pytest.mark.parametrize("mark", MARKED)
def test_every_other_mark_keeps_its_cards_out(read, mark):
    deck = read(MARKED[mark])
    assert (deck.hero, deck.cards, deck.side | deck.maybe, deck.spare_heroes) == ("elendril", MAIN, SIDE, [])


GROUPED = {
    "by type": HERO + by_type(MAIN | SIDE),
    "under headings": HERO + by_type(MAIN | SIDE, "{1}: {0}\n\n"),
    "under comments": "// 71 Maindeck\n1 Elendril\n" + by_type(MAIN | SIDE, "// {0} unknown\n"),
    "not at all": "1 Elendril\n\n" + lines(MAIN | SIDE),
    "around its hero": lines(MAIN) + "SB: 1 Elendril\n" + lines(SIDE),
    "around a card that is commented out": HERO + lines(MAIN) + "# 4 Fireball\n" + lines(SIDE),
    "in one zone of any name": zones("superzone", O8D, Pile=MAIN | SIDE),
}


@pytest.mark.parametrize("grouping", GROUPED)
def test_seventy_cards_in_groups_are_one_deck(read, grouping):
    deck = read(GROUPED[grouping])
    assert (deck.cards, deck.side, deck.maybe) == (MAIN | SIDE, {}, {})


def test_sixty_cards_are_one_deck_wherever_the_blank_lines_fall(read):
    draw = random.Random(1)
    for _ in range(30):
        listed = draw.sample(lines(MAIN).splitlines(), len(MAIN))
        text = "".join(line + draw.choice(["\n"] * 4 + ["\n\n", "\n# good\n"]) for line in listed)
        assert read(HERO + text).cards == MAIN


FEW = {"vanquish": 4, "multi-shot": 1}
SHORT = MAIN | {"fury": 3}
THIRTY = {"parvink": 20, "aimed-shot": 10}
ARMOR = {"devilsaur-leggings": 4, "hide-of-the-wild": 4, "golem-skull-helm": 2}
UNCLEAR = {
    "too few for a side deck": (MAIN, lines(MAIN) + "\n", FEW),
    "too many for a side deck": (MAIN, lines(MAIN) + "\n", SIDE | {"fireball": 4}),
    "after a short deck": (SHORT, lines(SHORT) + "\n", SIDE),
    "under a comment": (MAIN, lines(MAIN) + "\n# For the finals\n", SIDE),
    "under Other": (MAIN, lines(MAIN) + "\nOther\n", SIDE),
    "under a comment on the side deck": (MAIN, lines(MAIN) + "# These go in my side deck\n", SIDE),
    "under a heading that came before": (MAIN, by_type(MAIN, "{1}\n") + "Ability\n", SIDE),
    "of a type of their own": (MAIN, by_type(MAIN) + "\n", ARMOR),
    "after groups in no order": (MAIN, lines(MAIN, "{n} {name}\n"), SIDE),
    "in sealed play": (THIRTY, lines(THIRTY) + "\n", SIDE),
}


@pytest.mark.parametrize("case", UNCLEAR)
def test_an_unclear_group_is_refused_with_two_fixes_that_work(read, case):
    main, before, extra = UNCLEAR[case]
    before, sealed = HERO + before, main is THIRTY
    line = before.count("\n") + 1
    with pytest.raises(InputError, match=f"deck.txt, line {line}: it is unclear .* Above line {line}, add") as refusal:
        read(before + lines(extra), sealed)
    to_play, to_leave = re.findall('"(.*?)"', str(refusal.value))
    assert read(f"{before}{to_play}\n{lines(extra)}", sealed).cards == main | extra
    assert read(f"{before}{to_leave}\n{lines(extra)}", sealed).cards == main


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HERO + "Sideboard\n" + lines(SIDE | MAIN), "line 2: .* unclear where the main deck starts"),
        (HERO + lines(MAIN) + "Sideboard: " + lines(SIDE), "line 20: it is unclear whether the 6 cards"),
        (HERO + lines(MAIN) + "\n" + lines(SIDE) + "SB: 4 Fireball", "line 20: it is unclear"),
        (HERO + lines(MAIN) + "SB: " + lines(SIDE), "line 20: it is unclear whether the 6 cards"),
        (HERO + lines(MAIN) + "\nSB: 1 Fireball\nSB: " + lines(SIDE), "line 22: it is unclear whether the 6 cards"),
        (HERO + lines(MAIN) + "\nBench:\n" + lines(SIDE), "line 20: unknown card 'Bench:'.* \"Sideboard\""),
        ("Sideboard\n" + lines(SIDE) + "Hauptdeck\n" + HERO + lines(MAIN), "line 5: unknown card 'Hauptdeck'"),
        (zones("zone", COD, main=MAIN, bench=SIDE), 'line 23: it is unclear .* Name the zone above it "Main"'),
        (zones("zone", COD, bench=SIDE, main=MAIN), "line 4: it is unclear"),
    ],
    ids=range(9),
)
def test_other_doubts_name_their_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        lines(MAIN) + lines(SIDE, "{n} {name} (sideboard only)"),
        lines(MAIN) + lines(SIDE, "{n} {name} # side deck, vs mage"),
        "name,count,in sideboard\n" + lines(MAIN, '"{name}",{n},no') + lines(SIDE, '"{name}",{n},yes'),
    ],
    ids=["in brackets", "in a comment", "as a column"],
)
def test_words_about_a_side_deck_are_never_passed_over(read, text):
    with pytest.raises(InputError, match=r"it is unclear whether .* marks cards that are not played"):
        read(HERO + text)


def test_a_reserve_column_is_left_out_and_tokens_end_at_the_next_type(read):
    table = "name,count,board\n" + lines(MAIN, '"{name}",{n},main') + lines(SIDE, '"{name}",{n},reserve')
    assert read(HERO + table).cards == MAIN
    assert read(HERO + "Tokens\n1 Peasant\nAllies\n" + lines(MAIN)).cards == MAIN


def test_what_is_not_played_cannot_stop_a_run(tmp_path, caplog):
    extras = "Sideboard\n4 A Card of Another Set\nMaybeboard\n1 Warrax\n9 Fireball\n2 Nonsense"
    (tmp_path / "mine.txt").write_text(HERO + lines(MAIN) + extras)
    experiment = read_experiment(None, {"game": "wow-tcg", "deck": [tmp_path / "mine.txt", "grennan"]})
    assert experiment.content.decks["mine"].cards == MAIN
    assert "has a side deck, which is not played" in caplog.text
    assert "has a maybe board" in caplog.text


def test_a_sealed_run_does_not_play_the_rest_of_the_pool(tmp_path):
    (tmp_path / "pool.txt").write_text(HERO + lines(THIRTY) + "\n" + lines(FEW))
    with pytest.raises(InputError, match="line 5: it is unclear"):
        read_experiment(None, {"game": "wow-tcg", "deck": tmp_path / "pool.txt", "sealed": True})
