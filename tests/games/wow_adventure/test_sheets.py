"""An owner's box, typed into spreadsheets."""

import csv
import io
import random
from pathlib import Path

import pytest

import lichsim
from lichsim.api.queries import explanations, notice_on
from lichsim.content.provenance import plays_as
from lichsim.errors import InputError
from lichsim.experiment.layers import read_content
from lichsim.games.wow_adventure.content.schema import TABLES
from lichsim.games.wow_adventure.game import GAME
from tests.support import hazards_in

BOXED = GAME.boxed_content
EXAMPLE = Path(__file__).parents[3] / "experiments" / "adventure" / "grey-deck.csv"
BOX = {
    "characters": """Name,Faction,Symbols,Health,Attack,Defence,Damage
Grumm,Horde,blade,5/6/7/8,1 2 3 4,4,1
Lady Ysolde,Alliance,"staff, cloth",4,2/3/4/5,3,1""",
    "abilities": """Name,Character,Copies,Timing,Effects
Mend,Grumm,4,movement,heal 1
Mend,Lady Ysolde,4,movement,heal 2""",
    "board": """Name,Colour,City,Neighbours,Enemy
Home,grey,x,"Field; Den, the Lower",
Field,grey,,Wood,
"Den, the Lower",grey,,,Mr. Fang
Wood,green,,Peak,
Peak,green,,,Wyrm""",
    "bosses": """Name,Traits,Attack,Defense,Damage,Reward
Mr. Fang,Tier,1,5,1,level green
Wyrm,Drache,3,8,2,"level red, trophy wyrm's tooth\"""",
    "trophies": "Name,Valor,Copies\nWyrm's Tooth,4,2",
    "items": "Name,Slot,Symbols,Attack\nClub,weapon,,2\nCharm,trinket,,",
    "grey": """Name,Level,Kind,Traits,Defense,Powers,Item,Space,Attack,Damage
Wolf,grey,,Tier,4,,Club,,1,1
Well,grey,location,,,visit: flip,Charm,Field""",
    "others": """Name,Level,Attack,Defense,Damage,Item
Wolf,green,2,6,1,Club
Wolf,yellow,3,8,1,Club
Wolf,red,4,9,1,Club""",
    "quests": """Name,Deck,Copies,Valor,Collect,Task,Target,Travel
Errand,starting,8,1,Field,,,Home
Hunt,elite,8,2,,defeat,Mr. Fang,""",
}
RAT = "name,level,defense,traits,powers,notes,attack,damage\nRat,grey,4,,,,1,1\n"


@pytest.fixture
def read(tmp_path):
    def read(*texts, values=()):
        files = [tmp_path / f"sheet{number}.csv" for number in range(len(texts))]
        for file, text in zip(files, texts, strict=True):
            file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_content(GAME, files, values)

    return read


def printed(cli, table, *flags):
    return cli("show", table.replace("_", "-"), "--game", GAME.info.name, "--format", "csv", *flags)[1]


def saved(text, separator, encoding, quoting=csv.QUOTE_MINIMAL):
    """Return a sheet as a spreadsheet program might save it, with a title, blank rows and blank columns."""
    rows, out = list(csv.reader(io.StringIO(text))), io.StringIO()
    blank = [""] * (len(rows[0]) + 2)
    padded = [[*row, "", ""] for row in rows]
    csv.writer(out, delimiter=separator, quoting=quoting).writerows([["My box", *blank[1:]], blank, *padded, blank])
    return out.getvalue().encode(encoding)


@pytest.mark.parametrize("table", TABLES)
def test_a_printed_sheet_reads_back_as_stand_ins(cli, read, table):
    content = read(printed(cli, table))
    assert content == BOXED
    assert list(getattr(content, table)) == list(getattr(BOXED, table))


def test_an_owners_box_prints_and_reads_back(cli, read):
    content = read(*BOX.values())
    flags = [part for number in range(len(BOX)) for part in ("--content", f"sheet{number}.csv")]
    assert read(*[printed(cli, table, *flags) for table in TABLES]) == content


def test_a_whole_box_reads_alike_in_any_order_and_ends_the_notice(read):
    content = read(*BOX.values())
    assert notice_on(GAME, content).endswith(": the movement die and the mix of discoveries.")
    assert notice_on(GAME, read(*BOX.values(), values=["die.standing=yours", "discoveries.standing=yours"])) is None
    assert hazards_in(GAME, content) == []
    assert [card.defense for card in content.challenges.values() if card.name == "Wolf"] == [4, 6, 8, 9]
    for seed in range(12):
        assert read(*random.Random(seed).sample(list(BOX.values()), len(BOX))) == content


def test_the_notice_stays_until_the_last_sheet(read):
    order = ["items", "characters", "trophies", "bosses", "board", "grey", "abilities", "quests", "others"]
    for count in range(1, len(order)):
        assert "Some of this is stand-in" in notice_on(GAME, read(*(BOX[name] for name in order[:count])))


def test_stand_in_items_stay_while_a_card_has_them(read):
    content = read(BOX["items"], RAT)
    assert {"club", "horn-bow"} <= content.items.keys()
    assert "yew-bow" not in content.items
    assert content == read(RAT, BOX["items"])


def test_stand_ins_go_with_the_places_and_characters_that_they_name(read):
    content = read("name,city,neighbours\nUndercity,yes,Brill\nBrill,,", BOX["characters"])
    assert not content.abilities
    assert "It has no ability cards." in explanations(GAME, content)["characters.grumm"]
    assert "quiet-graves" in content.quests
    assert not {"sealed-letter", "harvest-tithe"} & content.quests.keys()
    assert not any(card.space for card in content.challenges.values())


def test_abilities_may_name_a_character_before_it_is_renamed(cli, read):
    sheets = printed(cli, "characters").replace("Warrior", "Grumm"), "name,character,timing\nRoar,Grumm,before"
    for content in read(*sheets), read(*sheets[::-1]):
        assert [entry.name for entry in content.abilities.values() if entry.character == "warrior"] == ["Roar"]


def test_a_row_that_is_typed_over_is_no_stand_in(cli, read):
    content = read(printed(cli, "items").replace("Yew Bow,weapon,bow,", "Elm Bow,weapon,bow,1"))
    assert [entry.name for entry in content.items.values() if entry.standing == "yours"] == ["Elm Bow"]


def test_a_sheet_keeps_a_stand_in_that_the_owner_changed(tmp_path):
    (tmp_path / "a.toml").write_text("challenges.ridge-boar.attack = 9")
    (tmp_path / "b.csv").write_text(RAT)
    assert read_content(GAME, ["a.toml", "b.csv"], folder=tmp_path).challenges["ridge-boar"].attack == 9


def test_a_card_given_in_two_files_is_told(read, caplog):
    content = read(RAT, RAT.replace("4", "5"), values=["challenges.rat.attack=3"])
    assert (content.challenges["rat (grey)"].defense, content.challenges["rat (grey)"].attack) == (5, 3)
    assert "sheet1.csv, line 2: Rat replaces the one of an earlier file." in caplog.text


def test_a_row_with_no_key_is_the_card_of_its_name_and_deck(read):
    keyed = "key,name,level,attack,defense,damage\nr1,Rat,grey,1,4,1\nr2,Rat,green,1,6,1"
    plain = "name,level,attack,defense,damage\nRat,grey,1,5,1"
    for sheets, defenses in (((keyed, plain), [5, 6]), ((plain, keyed), [4, 6])):
        assert sorted(card.defense for card in read(*sheets).challenges.values() if card.name == "Rat") == defenses


def test_a_character_with_a_plus_in_its_name_keeps_its_wins(cli, read):
    read(BOX["characters"].replace("Grumm", "Grumm+1"))
    results = lichsim.run(game=GAME.info.name, content="sheet0.csv", games=20, jobs=1)
    assert results.table("characters")["wins"].sum() == results.games["winner"].count() > 10
    with pytest.raises(InputError, match="joins the keys of a lineup"):
        read("key," + BOX["characters"].replace("\nGrumm", "\na+b,Grumm").replace("\nLady", "\nc,Lady"))


def test_a_back_is_of_its_own_deck(read):
    rows = [f"Bush,{deck},special,,now: flip,Stag,1\nStag,{deck},,5,,,0,1,1\n" for deck in ("grey", "green")]
    content = read("name,level,kind,defense,powers,back,copies,attack,damage\n" + "".join(rows))
    assert content.challenges["bush (green)"].back == "stag (green)"


@pytest.mark.parametrize(
    ("separator", "encoding", "yes", "no", "name"),
    [
        (",", "utf-8-sig", "TRUE", "FALSE", "Mad Œil's Niño"),
        (",", "cp1252", "Yes", "-", "Café Señor"),
        ("\t", "utf-16", "WAHR", "FALSCH", "Großer Bär"),
        (";", "cp1252", "ja", "nein", "Großer Bär"),
        (";", "cp1252", "TRUE", "FALSE", "Træ"),
        (";", "utf-16", "tak", "nie", "Pierścień"),
        (",", "utf-8", "PRAWDA", "FAŁSZ", "Źdźbło"),
    ],
)
def test_a_sheet_reads_as_it_is_saved(read, separator, encoding, yes, no, name):
    text = (
        'name,slot,attack,aids abilities,powers\n{},weapon,{},{},"roll 6: heal 1, reroll; hit: draw 1"\nB,trinket,,{},'
    )
    clean = read(text.format(name, "2", "true", "false"))
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL):
        assert plays_as(read(saved(text.format(name, '"2,00"', yes, no), separator, encoding, quoting))) == plays_as(
            clean
        )


@pytest.mark.parametrize(
    "cell", ["Beast; Fierce", '"beast, fierce"', "beast/fierce", '"beast\nfierce"', '"beast,;fierce"']
)
def test_a_list_is_parted_by_any_mark(read, cell):
    assert read(f"{RAT}Boar,Gray,4,{cell},-,,1,1").challenges["boar (grey)"].traits == ("beast", "fierce")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RAT + "Bat,gren,4", ", line 3: level: unknown word 'gren'. Did you mean 'green'?"),
        (RAT + "Bat,grey,4.5", ", line 3: defense: 4.5 is not a whole number"),
        (RAT + "Bat,grey", ", line 3: defense: an enemy needs one"),
        (RAT + "Total,,4", ", line 3: this row has no level"),
        (RAT + "rat,grey,5,,,,1,1", ", line 3: rat is on line 2 too"),
        (RAT + "Bat,grey,4,firce,,,1,1", ", line 3: traits: 'firce' would not make it fierce"),
        (RAT + "Bat,grey,4,beast fierce,,,1,1", ", line 3: traits: 'beast-fierce' would not"),
        (RAT + "Bat,grey,4,#BEZUG!", ", line 3: traits: #BEZUG! is a formula that failed"),
        (
            RAT + "Bat,grey,4,,hit: discard 1,,1,1",
            ", line 3: powers: 'discard 1' is not something that an enemy can do",
        ),
        (RAT + "Bat,grey,4,,,,1,1,7", ", line 3: '7' has no heading"),
        (RAT + 'Bat,grey,4,,,"torn\nElk,grey,5', ", line 3: a quote is opened and not closed"),
        (RAT + 'Bat,grey,4,,,"\nOx,grey,5,,,,1,1\nElk,grey,5,,,"', ", line 3: a quote is opened and not closed"),
        (RAT + "name,slot\nClub,weapon", ", line 3: other headings start here"),
        ("Bat,grey,4,,,\n" + RAT, ", line 1: Bat stands above the headings"),
        ("key,name,slot\na,Ring,trinket\na,Gem,trinket", ", line 3: the key 'a' is on line 2 too"),
        ("name,copies,defense,reward\nRat,2,4,draw 1", ": challenges need a column for level"),
        ("name,attack,defense\nRat,2,4", ": its headings do not say what it lists"),
        ("name,level,defnse\nRat,grey,4", ": challenges have no column 'defnse'. Did you mean 'defense'?"),
        ("name,level,colour\nRat,grey,grey", ": the column level comes twice"),
        ("Nazwa;Poziom\nSzczur;szary", " is neither TOML nor a CSV with a row of headings"),
        ("name,character,timing,effects\nHush,mage,before,counter", ", line 2: effects: 'counter' answers another's"),
        ("name,level,defense", " has headings, and no rows"),
        (
            "name,level,attack,defense,damage,item\nRat,grey,1,4,1,Yew Bwo",
            ", line 2: challenges.rat (grey).item: unknown name 'Yew Bwo'",
        ),
    ],
)
def test_a_mistake_is_named(read, text, message):
    with pytest.raises(InputError) as error:
        read(text)
    assert f"sheet0.csv{message}" in str(error.value)


def test_check_knows_a_sheet_with_a_mistake_without_being_told_the_game(cli):
    Path("cards.csv").write_text(RAT + "Bat,grey,4,,,,1,1,7")
    code, _, err = cli("check", "cards.csv")
    assert code == 2
    assert "cards.csv, line 3" in err


def test_the_example_passes_check(cli):
    code, out, _ = cli("check", EXAMPLE, "--game", GAME.info.name)
    assert code == 0
    assert "Some of this is stand-in content" in out
    assert out.endswith("is valid.\n")


def test_a_name_with_a_dot_still_leads_to_its_file(read):
    with pytest.raises(
        InputError, match=r'^\S*sheet1.csv, line 2: board_enemies."mr. fang".reward: .* names no trophy'
    ):
        read(RAT, "name,attack,defense,damage,reward\nMr. Fang,1,5,1,trophy fang")
