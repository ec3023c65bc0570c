"""An owner's box, typed into the workbook."""

import datetime
import io
from pathlib import Path

import openpyxl
import pytest

from lichsim.api.queries import explanations, notice_on
from lichsim.errors import InputError
from lichsim.experiment.layers import read_content
from lichsim.games.wow_adventure.content.schema import TABLES, Discoveries
from lichsim.games.wow_adventure.content.sheets import rows_of
from lichsim.games.wow_adventure.game import GAME

BOXED = GAME.boxed_content
BLANK = GAME.own_box.workbook()
RAT = {"name": "Rat", "level": "grey", "attack": 1, "defense": 4.0, "damage": "1", "copies": 3}


def filled(folder, **sheets):
    """Return a workbook with these rows typed under the examples."""
    book = openpyxl.load_workbook(io.BytesIO(BLANK))
    for name, rows in sheets.items():
        sheet = book[name.replace("_", " ")]
        headings = [cell.value for cell in sheet[2]]
        for line, row in enumerate(rows, 5):
            for heading, value in row.items():
                sheet.cell(line, headings.index(heading) + 1, value)
    book.save(path := folder / "box.xlsx")
    return path


def test_the_blank_workbook_changes_nothing_and_lacks_everything(cli):
    assert cli("show", "workbook", "--game", "wow-adventure")[0] == 0
    code, out, _ = cli("check", "my-box.xlsx")
    assert (code, "missing grey challenges: all 40." in out, "changes nothing" in out) == (0, True, True)
    assert "exists already" in cli("show", "workbook", "--game", "wow-adventure")[2]


def test_each_kind_of_card_has_a_sheet_whose_example_is_a_valid_row(tmp_path):
    book = openpyxl.load_workbook(io.BytesIO(BLANK))
    for table in TABLES:
        sheet = book[table.replace("_", " ")]
        row = {heading.value: cell.value for heading, cell in zip(sheet[2], sheet[4], strict=True)}
        (layer,) = GAME.own_box.read(filled(tmp_path, **{table: [row | {"name": row["name"][2:]}]}), "box")
        assert len(layer.changes[table]) == 1


def test_a_whole_box_typed_by_its_names_has_no_stand_ins_and_the_same_cards(tmp_path):
    names = {key: entry.name for table in TABLES for key, entry in getattr(BOXED, table).items()}

    def typed(field, value):
        is_named = field in ("neighbours", "collect", "enemy", "space", "item", "back", "character", "travel", "target")
        return "; ".join(names.get(key, key) for key in value.split("; ")) if is_named else value

    sheets = {
        table: [
            {field: typed(field, value) for field, value in row.items() if field not in ("key", "standing")}
            for row in rows_of(table, BOXED)
        ]
        for table in TABLES
    }
    die = [
        {"movement": move, "energy": energy} for move, energy in zip(BOXED.die.movement, BOXED.die.energy, strict=True)
    ]
    kinds = [name for name, field in Discoveries.model_fields.items() if field.is_required()]
    tokens = [{"token": kind, "copies": getattr(BOXED.discoveries, kind)} for kind in kinds]
    content = read_content(GAME, [filled(tmp_path, **sheets, die=die, discoveries=tokens)])
    assert (notice_on(GAME, content), list(GAME.own_box.missing(content))) == (None, [])
    assert len(explanations(GAME, content)) == len(explanations(GAME, BOXED))


def test_check_counts_what_is_left_of_a_deck(cli, tmp_path):
    out = cli("check", filled(tmp_path, challenges=[RAT | {"notes": datetime.date(2026, 4, 5)}]))[1]
    assert "missing grey challenges: 37 of the 40." in out
    assert "missing the item on the back of: Rat." in out


@pytest.mark.parametrize(
    ("sheets", "words"),
    [
        ({"challenges": [RAT | {"defense": None}]}, "sheet challenges, line 5: defense"),
        ({"challenges": [RAT | {"attack": datetime.date(2026, 4, 5)}]}, "line 5: attack.*made a date"),
        ({"challenges": [RAT | {"item": "Nothing Like It"}]}, "sheet challenges"),
        ({"die": [{"movement": 2}]}, "sheet die, line 5: it needs both"),
        ({"discoveries": [{"token": "gold", "copies": 1}] * 2}, "line 6: gold has a row already"),
    ],
)
def test_a_fault_is_named_with_its_sheet(tmp_path, sheets, words):
    with pytest.raises(InputError, match=words):
        read_content(GAME, [filled(tmp_path, **sheets)])


def test_a_file_that_is_no_workbook_or_is_for_another_game_is_refused(cli):
    Path("box.xlsx").write_text("name,level")
    assert "is no workbook" in cli("check", "box.xlsx")[2]
    assert "lich-king reads none" in cli("run", "--content", "box.xlsx")[2]


def test_the_board_shows_every_space_path_and_resource(cli):
    board = GAME.own_box.board(BOXED)
    assert [sum(spot.figures.values()) for spot in board.spots] == [len(own.resources) for own in BOXED.spaces.values()]
    assert cli("show", "board", "--game", "wow-adventure")[0] == 0
    assert Path("board.png").read_bytes().startswith(b"\x89PNG")
