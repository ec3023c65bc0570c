"""Deck lists, in every layout and as people save them."""

import pytest

from lichsim import InputError
from lichsim.games.wow_tcg.content.deck_lists.reader import read_deck
from lichsim.games.wow_tcg.content.schema import boxed_content
from tests.support import ROOT

CARDS = {"chasing-a-me-01": 1, "fall-back": 2, "fire-blast": 4, "skorn-mistress-of-shadow": 3}
ROWS = [("Fire Blast", 4), ("Skorn, Mistress of Shadow", 3), ("Fall Back", 2), ("Chasing A-Me 01", 1)]


def rows(form):
    return "".join(form.format(name=name, n=copies) + "\n" for name, copies in ROWS)


XML = (
    '<?xml version="1.0" encoding="utf-8"?>\n<deck game="x">\n<section name="Hero">\n'
    '<card qty="1" id="a">Ta&apos;zo</card>\n<card qty="1">Ta\'zo Back</card>\n</section>\n<section name="Main">\n'
    + rows('<card qty="{n}">{name}</card>')
    + "</section>\n</deck>\n"
)
LAYOUTS = {
    "article": "Hero: Ta'zo\n\nAbilities: 4\n4x Fire Blast\nAllies (3)\n3 x Skorn, Mistress of Shadow\n"
    "== 3 Other ==\n2 Fall Back\n1 Chasing A-Me 01\nTotal: 10 cards\n",
    "flat": "# Burn\n" + rows("{n} {name}") + "1 Ta'zo\n",
    "deck": "# HERO  Ta'zo\n# Hero powers win games\n# ABILITIES\n" + rows("{n} {name}"),
    "workstation": "// Deck file\n" + rows("    {n} [1] {name} {{1}}") + "// Sideboard\nSB:  1 [1] Ta'zo {1}\n"
    "SB:  1 [1] Ta'zo Back {1}\n",
    "octgn": XML,
    "cockatrice": '<?xml version="1.0" encoding="UTF-8"?>\n<cockatrice_deck version="1">\n<deckname>Side</deckname>\n'
    '<bannerCard providerId="">Fireball</bannerCard>\n<comments>4 Fireball</comments>\n<zone name="main">\n'
    + rows('<card number="{n}" price="0" name="{name}" setShortName="HOA" collectorNumber="12"/>')
    + '</zone>\n<zone name="side"><card number="1" name="Ta\'zo"/></zone>\n</cockatrice_deck>\n',
    "lackey": '<?xml version="1.0" encoding="ISO-8859-1"?>\n<!DOCTYPE deck SYSTEM "deck.dtd">\n<deck version="0.8">\n'
    '<meta><title>Br\xfbl\xe9</title></meta>\n<superzone name="Deck">\n'
    + "".join(f'<card><name id="1">{name}</name><set>HoA</set></card>\n' * copies for name, copies in ROWS)
    + '</superzone>\n<superzone name="Hero"><card><name>Ta\'zo</name><set>HoA</set></card></superzone>\n</deck>\n',
    "lackey text": rows("{n}\t{name}") + "Hero:\n1\tTa'zo\nSideboard:\n",
    "forge": "[metadata]\nName=Burn, 2007\nDeck Type=constructed\n[Avatar]\n\n[Commander]\n1 Ta'zo|HOA|1\n[Main]\n"
    + rows("{n} {name}|HOA|1")
    + "[Sideboard]\n\n[Planes]\n\n[Schemes]\n\n[Conspiracy]\n\n[Dungeon]\n",
    "arena": "About\nName Burn 2\n\nCommander\n1 Ta'zo (HOA) 15\n\nDeck\n" + rows("{n} {name} (HOA) 12"),
    "arena with foils and tags": "Hero: Ta'zo (HOA) 15\n" + rows("{n}x {name} (hoa) HOA-12a *F* [Burn,Top] #good"),
    "a set and then a count": "Ta'zo (HOA)\n" + rows("{name} [HOA] x{n}"),
    "csv": "Fury\n\n" + rows('"{name}",{n},HoA,Ability,1') + '"Ta\'zo",1,HoA,Hero,\n',
    "csv titled as its hero": "Ta'zo,,\n,,\n" + rows('"{name}",{n},HoA') + "Ta'zo,1,HoA\n",
    "csv with a year in its title": "Worlds, 2007\n\n" + rows('"{name}",{n},HoA') + "Ta'zo,1,HoA\n",
    "csv with no quotes": rows("{name},{n},HoA") + "Ta'zo,1,HoA\n",
    "csv with a header": "sep=;\nNumber;Set;Card name;Qty\n" + rows("7;HoA;{name};{n}.0") + "15;HoA;Ta'zo;\n",
    "csv in scientific notation": "name,count\n" + rows('"{name}",{n}.00E+00') + "Ta'zo,1E+00\n",
    "tabs, count first": "Hero\tTa'zo\n" + rows("{n}\t{name}"),
    "one column of a spreadsheet": "Hero: Ta'zo,,\n" + rows('"{n} {name}",,'),
    "count last": "Deck: Burn\nHero\nTa'zo\n" + rows("{name} x{n}"),
    "bullets": "**Hero:** Ta'zo (Horde Mage)\n" + rows("- {n}\N{MULTIPLICATION SIGN} {name}  # good"),
    "a line a copy": "Ta'zo\n" + "".join(f"{name}\n" * copies for name, copies in ROWS),
    "loose names": "My list\nhero: TA\N{RIGHT SINGLE QUOTATION MARK}ZO\n3 fire-blast\n3 skorn\n2 F\xe2ll  Back\n"
    "chasing a me 01\n1 Fire\xa0Blast\n0 Fireball\n",
}


@pytest.fixture
def read(tmp_path):
    def run(text, encoding="utf-8"):
        (tmp_path / "deck.txt").write_bytes(text.encode(encoding))
        return read_deck(tmp_path / "deck.txt", boxed_content())

    return run


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize(("encoding", "ending"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n")])
def test_every_layout_gives_the_same_deck(read, layout, encoding, ending):
    deck = read(LAYOUTS[layout].replace("\n", ending), encoding)
    assert (deck.hero, deck.side, deck.spare_heroes) == ("tazo", {}, [])
    assert list(deck.cards.items()) == list(CARDS.items())


@pytest.mark.parametrize("form", ["1 {}", "{}", "{} x1", '"{}",1,HoA', "{},1,HoA", "1;{}"])
def test_no_name_is_taken_for_a_heading_or_a_count(read, form):
    cards = boxed_content().cards
    deck = read("Hero: Ta'zo\n" + "\n".join(form.format(card.name) for card in cards.values()))
    assert (deck.cards, deck.notes) == (dict.fromkeys(cards, 1), [])


@pytest.mark.parametrize(
    "text",
    [
        "Hero: Ta'zo\n4 Fire Blast\n\nSide Deck (2 cards):\nAbilities\n2 Fireball",
        "Hero: Ta'zo\nSB: 2 Fireball\n4 Fire Blast",
        "Hero: Ta'zo\n# Sideboard\n2 Fireball\n[Main]\n4 Fire Blast",
        "name,count,section\nTa'zo,1,hero\nFireball,2,side\nFire Blast,4,main",
        "Ta'zo,1\nFire Blast,4\nSideboard,\nFireball,2",
        '<deck><section name="Main"><card>Ta\'zo</card><card qty="4">Fire Blast</card></section>'
        '<section name="Side Deck"><card qty="2">Fireball</card></section></deck>',
    ],
)
def test_a_side_deck_is_kept_apart(read, text):
    deck = read(text)
    assert (deck.hero, deck.cards, deck.side) == ("tazo", {"fire-blast": 4}, {"fireball": 2})


def test_guesses_are_noted(read):
    assert read("Fire Blsat\nHero: Ta'zo\n3 Skorn").notes == [
        "line 1: 'Fire Blsat' is read as a title. If it is a card, give it a count.",
        "line 3: 'Skorn' is read as Skorn, Mistress of Shadow.",
    ]


@pytest.mark.parametrize(
    ("text", "spare"),
    [("Hero: Ta'zo\n1 Ta'zo", []), ("Hero: Ta'zo\n1 Warrax", ["warrax"]), ("4 Ta'zo", ["tazo"])],
)
def test_heroes_beyond_the_first_are_kept_for_the_rules_to_refuse(read, text, spare):
    deck = read(text)
    assert (deck.hero, deck.spare_heroes) == ("tazo", spare)


def test_every_unknown_name_is_reported_at_once(read):
    with pytest.raises(InputError) as refusal:
        read("Hero: Tazzo\n4 Fire Blsat\n4 Fireball\n2 Fro\nqqqq")
    first, *lines = str(refusal.value).partition("\nlichsim has")[0].split("\n  ")
    assert "deck.txt has 4 lines" in first
    assert lines == [
        "line 1: unknown hero 'Tazzo'. Did you mean \"Ta'zo\"?",
        "line 2: unknown card 'Fire Blsat'. Did you mean 'Fire Blast'?",
        "line 4: 'Fro' could be Frost Nova or Frostbolt or Frost Shock or From the Shadows. Write more of the name.",
        "line 5: unknown card 'qqqq'.",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing", "lists no cards"),
        ("4 Fire Blast", "names no hero. Add a line"),
        ("# HERO Tazzo\n4 Fire Blast", "line 1: unknown hero 'Tazzo'"),
        ("1 Ta'zo\n1 Warrax", "two heroes: Ta'zo in line 1, and Warrax in line 2"),
        ("1 Ta'zo\n-4 Fire Blast", "line 2: unknown card '-4 Fire Blast'"),
        ("1 Ta'zo\n1.5 Fire Blast", "line 2: unknown card"),
        ("name,qty\nTa'zo,1\nFire Blast,four", "line 3: 'four' is no count of 'Fire Blast'"),
        ("Ta'zo,1\nFireball,4\nFire Blast,-4", "line 3: unknown card 'Fire Blast, -4'"),
        ("name,qty\nTa'zo,\nFire Blast,", "line 3: Fire Blast has no count"),
        ("Ta'zo,1,HoA\nFire Blast,,HoA,2", "line 2: Fire Blast has no count"),
        ("Ta'zo\nFire Blast\nqqqq", "line 3: unknown card 'qqqq'"),
        ("1,Ta'zo,1\n2,Fire Blast,4", "line 1: either 1 or 1 .* Add a header row"),
        ("name,qty,sideboard\nTa'zo,1,no", "line 1: the side deck has a column"),
        ("\n" + XML.replace('"4"', '"many"'), "line 9: 'many' is no count"),
        (XML.replace("</deck>", ""), "is not valid XML"),
        ('<!DOCTYPE deck [<!ENTITY a "Fire Blast">]><deck><card>&a;</card></deck>', "line 1: .* no DOCTYPE"),
        ("1 Ta'zo\nFire Blast (HOA) 4", "line 2: unknown card"),
        ("1 Ta'zo\n4 Fire Blast (HOA), 4 Fireball", "line 2: unknown card"),
        ("1 Ta'zo\n4 Fire Blast|HOA|1\n4 Fall Back | 4 Fireball", "line 3: unknown card"),
        ("1 Ta'zo\n999999999 Fire Blast", "line 2: 999,999,999 copies of Fire Blast are more than a deck holds"),
        ("1 Ta'zo\n" + "9" * 100_000 + " Fire Blast", "line 2: it is too long"),
        (XML.replace('"4"', f'"{"9" * 100_000}"'), r"line 8: '9+\.\.\.9+' is no count"),
        ("name,qty\nTa'zo,1\nFire Blast,inf", "line 3: 'inf' is no count"),
        ("PK\x03\x04\0\0", "is not a text file"),
        ("1 Fury\n" * 3000, "Is it the right file"),
    ],
    ids=lambda text: text[:20].encode("unicode_escape").decode(),
)
def test_what_cannot_be_read_is_refused(read, text, message):
    with pytest.raises(InputError, match=f"deck.txt.*{message}"):
        read(text)


@pytest.mark.parametrize("name", ["grennan", "elendril"])
def test_the_example_lists_are_the_shipped_decks(name):
    deck, shipped = read_deck(ROOT / f"experiments/decks/{name}.txt", boxed_content()), boxed_content().decks[name]
    assert (deck.hero, deck.cards, deck.notes) == (shipped.hero, shipped.cards, [])
