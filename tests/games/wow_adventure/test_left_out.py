"""Nothing that a sheet or a content file leaves out is filled in without a word."""

from pathlib import Path

import pytest

from lichsim.api.diagnostics import Severity
from lichsim.content.overlay import Layer
from lichsim.content.validation import validate
from lichsim.errors import InputError
from lichsim.experiment.layers import read_content
from lichsim.games.wow_adventure.content.schema import TABLES, Content
from lichsim.games.wow_adventure.game import GAME
from tests.games.fixes import fix_in
from tests.support import cautions_in, errors_in

ENEMY = {"attack": 1, "defense": 4, "damage": 1}
CARDS = [
    # A table, the words of a card in it, and every number that the card plays with.
    ("characters", {"faction": "horde"}, {"health": 4, **ENEMY}),
    ("abilities", {"character": "mage", "timing": "before", "effects": "attack +1"}, {"copies": 2, "cost": 1}),
    ("items", {"slot": "weapon"}, {"attack": 2}),
    ("items", {"slot": "armor"}, {"defense": 5}),
    ("challenges", {"level": "grey"}, {"copies": 2, **ENEMY}),
    ("challenges", {"level": "grey", "kind": "special", "powers": "now: heal 1"}, {"copies": 2}),
    ("board_enemies", {"reward": "level green"}, ENEMY),
    ("quests", {"deck": "elite", "task": "defeat"}, {"copies": 2, "valor": 2, "count": 2}),
    ("trophies", {"once": "yes"}, {"valor": 2, "copies": 2}),
]
NUMBERS = [(table, words | numbers, key) for table, words, numbers in CARDS for key in numbers]
HAVE_A_DEFAULT = {"copies": 1, "cost": 0, "count": 1}


def sheet(folder, card):
    path = folder / "mine.csv"
    path.write_text(f"My cards\nname,{','.join(card)}\nThing,{','.join(map(str, card.values()))}\n")
    return read_content(GAME, [path])


def without(card, key):
    return {field: value for field, value in card.items() if field != key}


def defaults_of_the_thing(content):
    defaults = GAME.diagnostics(content, Severity.DEFAULT)
    return "; ".join(default.message for default in defaults if ".thing" in default.key)


def test_every_number_that_has_a_default_is_tried():
    defaults = {
        (table, key)
        for table, model in TABLES.items()
        for key, info in model.model_fields.items()
        if type(info.default) is int
    }
    assert defaults <= {(table, key) for table, _, key in NUMBERS}


@pytest.mark.parametrize(("table", "card", "key"), NUMBERS)
def test_an_empty_number_is_named_with_its_file_line_and_column(tmp_path, table, card, key):
    with pytest.raises(
        InputError, match=rf"mine.csv, line 3: ({key}: .* this cell has no number|this row has no {key})"
    ):
        sheet(tmp_path, card | {key: ""})


@pytest.mark.parametrize(("table", "card", "key"), NUMBERS)
def test_a_missing_column_or_key_is_refused_or_said_back(tmp_path, table, card, key):
    def from_toml(values):
        return GAME.content_with([Layer({table: {"thing": {"name": "Thing"} | values}}, "mine.toml")])

    rest = without(card, key)
    if key in HAVE_A_DEFAULT:
        for content in (sheet(tmp_path, rest), from_toml(rest)):
            assert f"{key} = {HAVE_A_DEFAULT[key]}" in defaults_of_the_thing(content)
            (caution,) = cautions_in(GAME, content)
            assert caution.startswith(f"No number is given for {key} in these {table}")
        return
    with pytest.raises(InputError, match=rf"mine.csv.*{key}"):
        sheet(tmp_path, rest)
    with pytest.raises(InputError, match=rf"^mine.toml: {table}.thing.*{key}") as refusal:
        from_toml(rest)
    if not TABLES[table].model_fields[key].is_required():
        assert cautions_in(GAME, from_toml(rest | fix_in(refusal.value))) == []


def test_a_dash_is_none_where_none_is_a_number(tmp_path):
    card = {"level": "grey", "copies": 2, **ENEMY}
    assert sheet(tmp_path, card | {"damage": "-"}).challenges["thing (grey)"].damage == 0
    with pytest.raises(InputError, match="copies: this card needs one, and this cell has no number"):
        sheet(tmp_path, card | {"copies": "-"})


def test_a_number_that_the_card_does_not_need_may_be_empty(tmp_path):
    event = {"level": "grey", "kind": "special", "copies": 1, "powers": "now: heal 1"} | dict.fromkeys(ENEMY, "")
    assert defaults_of_the_thing(sheet(tmp_path, event)) == ""


def test_check_says_back_the_words_that_it_took(cli):
    Path("rats.csv").write_text("name,level,copies,attack,attack type,defense,damage\nRat,grey,8,1,,4,1\n")
    Path("isle.toml").write_text('[spaces.isle]\nname = "Isle"\nneighbours = ["brill"]\n')
    output = cli("check", "rats.csv")[1]
    assert 'default challenges.rat (grey): kind = "enemy", attack_type = "melee"' in output
    assert output.count('kind = "enemy"') == 1
    assert 'spaces.isle: level = "grey", city = false' in cli("check", "isle.toml", "--game", GAME.info.name)[1]


def test_what_the_box_leaves_out_is_not_held_against_a_user():
    content = GAME.content_with([Layer({"abilities": {"war-cry": {"effects": "draw 2"}}})])
    assert cautions_in(GAME, content) == []
    assert GAME.diagnostics(content, Severity.DEFAULT) == []


def test_stored_content_that_would_be_refused_today_still_loads():
    stored = GAME.boxed_content.model_dump(mode="json")
    stored["items"]["yew-bow"] |= {"powers": "hit: damage +1; win: move +1", "attack": 0}
    stored["items"]["lucky-pebble"]["symbols"] = ["staff"]
    content = validate(Content, stored)
    assert len(errors_in(GAME, content)) == 3
    assert "stand-in" in GAME.metadata(content).notice
