import copy
import re
import shlex
import tomllib
from pathlib import Path

import pytest

from lichsim.api.registry import game_names
from lichsim.web.app import create_app
from lichsim.web.pages import table
from tests.web.visitor import Visitor

EXAMPLES = Path(__file__).parents[2] / "experiments/positions"


def dealt(visitor, game="lich-king", **values):
    return visitor.go(f"/table?game={game}").press("deal", seed="3", **values).wait()


def move(visitor, place=-1):
    return visitor.send("game", {"move": visitor.moves[place]})


def file_of(visitor):
    _, _, game, kind, name = visitor.address.partition("?")[0].split("/")
    return visitor.root / kind / game / f"{name}.toml"


def moves_in(visitor):
    return tomllib.loads(file_of(visitor).read_text(encoding="utf-8"))["moves"]


def test_each_move_is_saved_and_undo_does_not_roll_again(visitor):
    dealt(visitor, heroes=["thrall", "jaina"])
    assert len(re.findall('data-spot="', visitor.page)) == len(set(re.findall('data-at="(.*?)"', visitor.page))) > 1
    before, after = visitor.text, move(visitor, 0).text
    assert moves_in(visitor) == [["person", "end the action step"]]
    assert visitor.press("undo").text == before != after
    assert move(visitor, 0).text == after


def test_a_click_in_a_tab_that_is_behind_does_nothing(visitor):
    behind = copy.copy(dealt(visitor, heroes=["thrall", "jaina"]))
    move(visitor, 0)
    assert "had moved on" in move(behind, 0).text
    assert (len(moves_in(visitor)), behind.moves) == (1, visitor.moves)


def test_a_click_after_a_restart_counts(visitor, served):
    dealt(visitor, heroes=["thrall", "jaina"])
    table._sittings.clear()
    visitor.client = Visitor(create_app(*served).test_client(), *served).client
    assert len(moves_in(move(visitor, 0))) == 1


def test_bots_take_the_seats_that_are_left_to_them(visitor):
    dealt(visitor, heroes=["thrall", "jaina"], **{"seat:0": "bot"})
    for _ in range(3):
        assert "Jaina Proudmoore has" not in move(visitor, 0).text
    assert {who for who, _ in moves_in(visitor)} == {"person", "bot"}
    assert "The game is " in visitor.press("seats", **{"seat:1": "bot"}).text


def test_two_people_do_not_see_each_others_cards(visitor):
    dealt(visitor, "tricks", **{"seat:1": "person"})
    seat = re.search(r'href="\?seat=(\d)"', visitor.page)[1]
    assert ("Pass the screen" in visitor.text, visitor.moves) == (True, [])
    move(visitor.go(f"{visitor.address}seat={seat}"))
    assert ("Pass the screen" in visitor.text, visitor.moves) == (True, [])


def keys_of(visitor):
    return tomllib.loads(file_of(visitor).read_text(encoding="utf-8"))


def test_clicks_make_an_ordinary_position_file(visitor):
    visitor.go("/table").press("position")
    for tool, spot in (
        [("marker:0", "Dalaran")] * 2 + [("marker:0", "Gundrak")] * 4 + [("marker:2", "Ulduar"), ("pawn:1", "Dalaran")]
    ):
        visitor.edit({"tool": tool, "spot": spot})
    keys = keys_of(visitor.edit({"add:heroes:1:hand": "Heal", "despair": "2"}))
    assert (keys["ghouls"], keys["strongholds"], keys["despair"]) == ({"Dalaran": 2}, ["Ulduar"], 2)
    assert keys["heroes"][1] == {"name": "Jaina Proudmoore", "hand": ["Heal"], "space": "Dalaran"}
    assert "Dalaran, yellow region, 2 ghouls, Jaina Proudmoore" in visitor.text
    assert keys_of(visitor.edit({"up": "heroes:1"}))["heroes"][0]["name"] == "Jaina Proudmoore"
    assert keys_of(visitor.edit({"tool": "marker:0", "spot": "Dalaran", "removes": "1"}))["ghouls"] == {"Dalaran": 1}


def test_an_impossible_position_is_kept_with_its_cause_beside_the_field(visitor):
    visitor.go("/table").press("position").edit({"despair": "7"})
    assert "the game is lost at 7" in visitor.go(visitor.address).errors()["despair"].lower()
    assert "/positions/" in visitor.press("advise").address


@pytest.mark.parametrize("example", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.stem)
def test_an_imported_position_keeps_every_key_through_the_editor(visitor, example):
    before = keys_of(visitor.post("/table/import", {}, (example.name, example.read_bytes())))
    after = keys_of(visitor.edit({}))
    for keys in (before, after):
        for player in keys.get("heroes") or keys["players"]:
            player.setdefault("hand", [])
    assert after == before
    assert "✓ Saved" in visitor.text


def test_a_second_colour_of_cubes_joins_a_citys_own(visitor):
    visitor.go("/table?game=pandemic").press("position")
    for tool in ("marker:0", "marker:0", "marker:3"):
        visitor.edit({"tool": tool, "spot": "Paris"})
    assert keys_of(visitor)["cubes"] == {"Paris": {"blue": 2, "red": 1}}


@pytest.mark.slow
def test_advice_is_the_command_lines(visitor, cli, monkeypatch):
    example = EXAMPLES / "lich-king.toml"
    visitor.post("/table/import", {}, (example.name, example.read_bytes())).press("advise", policy="casual").wait()
    monkeypatch.chdir(visitor.root)
    command = shlex.split(visitor.ticket.answer.commands[0])[1:]
    assert visitor.download("csv").decode() == cli(*command, "--format", "csv")[1]
    assert visitor.download("csv").decode() == cli("advise", example, "--policy", "casual", "--format", "csv")[1]


@pytest.mark.slow
@pytest.mark.parametrize("game", game_names())
def test_every_game_gives_a_hint_and_a_review(visitor, game):
    dealt(visitor, game).press("hint").wait()
    visitor.press("follow")
    assert [who for who, _ in moves_in(visitor)].count("person") == 1
    seats = {f"seat:{seat}": "bot" for seat in range(visitor.page.count('<option value="person">'))}
    visitor.press("seats", **seats).press("review").wait()
    assert visitor.ticket.state == "done"
    assert "The chance of winning" in visitor.text


def test_a_position_that_was_written_by_hand_keeps_its_meaning_and_its_original(visitor):
    (folder := visitor.root / "positions/lich-king").mkdir(parents=True, exist_ok=True)
    original = (EXAMPLES / "lich-king.toml").read_text()
    (folder / "typed.toml").write_text(original)
    keys = keys_of(visitor.go("/table/lich-king/positions/typed").edit({"tool": "marker:0", "spot": "Gundrak"}))
    assert (keys["ghouls"]["Gundrak"], len(keys["hero_discards"]), "turn" in keys) == (3, 6, False)
    assert (visitor.root / "trash/positions/lich-king/typed.toml").read_text() == original
    (folder / "typed.toml").write_text(original.replace("naxxramas = 3", 'naxxramas = "three"'))
    assert "typed.toml cannot be shown here" in visitor.go("/table/lich-king/positions/typed").text
    assert "Typed" not in visitor.press("remove").text


def test_a_position_starts_with_what_was_ticked(visitor):
    keys = keys_of(visitor.go("/table?heroes=thrall&heroes=muradin&difficulty=heroic").press("position"))
    assert (keys["difficulty"], [own["name"] for own in keys["heroes"]]) == (
        "heroic",
        ["Thrall", "Muradin Bronzebeard"],
    )
