import copy
import tomllib
from pathlib import Path

import pytest

from lichsim.api.registry import find_game, game_names
from lichsim.content.overlay import Layer
from lichsim.experiment.layers import read_content
from lichsim.web import design_tests
from lichsim.web.designs import Design, parts_of
from lichsim.web.workspace import Workspace
from tests.analysis.awkward import NAME

GAME = find_game("lich-king")


def begun(visitor, name, kind="heroes", source="", game="lich-king"):
    return visitor.go(f"/workshop?game={game}&kind={kind}").press("begin", name=name, source=source)


def stored(visitor, name):
    return tomllib.loads((visitor.root / f"designs/lich-king/{name}.toml").read_text(encoding="utf-8"))


def test_a_hero_built_from_menus_is_an_ordinary_content_file(visitor, cli):
    begun(visitor, "Warden").edit({"health": "9", "starts_at": "dalaran"}).press("add:abilities")
    visitor.edit({"abilities:ability-1:effects:0:amount": "2", "add:abilities:ability-1": "cost"})
    visitor.edit({"abilities:ability-1:cost:health": "1", "abilities:ability-1:name": "Nova"})
    card = "Nova. Action: Pay 1 health to remove 2 ghouls from your space and each connected space."
    assert card in visitor.text
    assert card in cli("check", visitor.root / "designs/lich-king/warden.toml")[1]
    with visitor.client.get("/workshop/lich-king/designs/warden/file") as download:
        assert tomllib.loads(download.text)["heroes"]["warden"]["starts_at"] == "dalaran"
    visitor.edit({"abilities:ability-1:effects:0:do": "draw"})
    assert (visitor.errors(), "draw 2 " in visitor.text) == ({}, True)
    visitor.edit({"remove": "abilities:ability-1"})
    assert "This hero has no abilities." in visitor.text


def test_an_error_stands_beside_its_field_and_survives_a_reload_without_spoiling_the_file(visitor):
    begun(visitor, "Giant", source="thrall").edit({"health": "200", "name": "Giant II"})
    for page in (visitor, copy.copy(visitor).go(visitor.address)):
        assert page.errors() == {"health": "200 is too large. The nearest valid value is 98."}
        assert 'value="Giant II"' in page.page
    assert stored(visitor, "giant")["heroes"]["giant"]["health"] == 7
    assert "/answers" not in visitor.press("test").address
    visitor.edit({"health": "8", "abilities:chain-lightning:effects:0:do": "prevent"})
    assert list(visitor.errors()) == ["abilities:chain-lightning:effects:0"]


def test_a_second_tab_loses_nothing(visitor):
    other = copy.copy(begun(visitor, "Twin"))
    visitor.edit({"health": "11"})
    assert "Another tab" in other.edit({"health": "12"}).text
    assert stored(visitor, "twin")["heroes"]["twin"]["health"] == 12
    other.press("restore-1")
    assert stored(visitor, "twin")["heroes"]["twin"]["health"] == 11
    assert "has 12 health" in other.text


def test_a_house_rule_that_is_changed_back_changes_nothing(visitor):
    begun(visitor, "Brisk", "rules").edit({"actions": "5", "starting_hands": "4, 3, 3, 3, 3"})
    assert stored(visitor, "brisk") == {"numbers": {"actions": 5, "starting_hands": [4, 3, 3, 3, 3]}}
    visitor.edit({"actions": "4", "starting_hands": "4,3,3,2,2"})
    assert stored(visitor, "brisk") == {}
    visitor.go("/workshop/lich-king/designs/brisk?part=heroes.jaina").edit({"remove": "abilities:teleport"})
    assert stored(visitor, "brisk") == {"remove": ["heroes.jaina.abilities.teleport"]}
    visitor.press("reset")
    assert stored(visitor, "brisk") == {}


@pytest.mark.parametrize("name", game_names())
def test_opening_a_boxed_card_and_saving_it_changes_nothing(visitor, name):
    game = find_game(name)
    visitor.post(f"/workshop/{name}/import", {}, ("Untouched.toml", b""))
    design = Design(Workspace(visitor.root), game, "untouched")
    parts = list(parts_of(game, game.boxed_content))
    for part in parts[:: max(1, len(parts) // 6)]:
        visitor.go(f"/workshop/{name}/designs/untouched?part={'.'.join(part)}").edit({})
        assert (part, visitor.status, visitor.errors()) == (part, 200, {})
    assert design.changed_parts() == []


@pytest.mark.parametrize(
    ("game", "kind"),
    [("lich-king", "quests"), ("lich-king", "rewards"), ("pandemic", "roles"), ("wow-adventure", "characters")],
)
def test_every_kind_of_card_can_be_begun_blank(visitor, game, kind):
    begun(visitor, "Fresh one", kind, game=game)
    assert (visitor.status, visitor.errors(), "✓ Saved" in visitor.text) == (200, {}, True)


def test_an_imported_file_keeps_its_comments_as_a_version(visitor):
    text = "# My notes\r\n[Heroes.Jaina]\r\nHealth = 8\r\n"
    visitor.post("/workshop/lich-king/import", {}, ("Tough Jaina.TOML", text.encode("utf-16"))).edit({"health": "9"})
    assert stored(visitor, "tough-jaina") == {"heroes": {"jaina": {"health": 9}}}
    assert "# My notes" in (visitor.root / "versions/lich-king/tough-jaina/1.toml").read_text()


def test_a_name_stays_text_on_every_page(visitor):
    begun(visitor, NAME)
    address = visitor.address
    name = address.partition("?")[0].rpartition("/")[2]
    pages = [visitor.go(own).page for own in (address, "/workshop", f"/?design={name}", f"/table?design={name}")]
    assert [("<script>alert" in page, "&lt;script&gt;alert" in page) for page in pages] == [(False, True)] * 4


def test_later_answers_play_the_box_that_was_typed_in_and_say_so(visitor):
    assert "From your box" not in visitor.go("/workshop/lich-king/box").text
    visitor.go("/workshop/lich-king/designs/my-box?part=heroes.thrall")
    visitor.edit({"abilities:chain-lightning:effects:0:spaces": "2"})
    visitor.go("/workshop/lich-king/designs/my-box?part=quests.gundrak").press("confirm")
    assert visitor.text.count("From your box") == 2
    visitor.go("/").press("ask", heroes=["thrall", "jaina"], games="20").wait()
    assert "Played with the cards of your own box: Thrall and Gundrak." in visitor.text
    assert not any("Chain Lightning" in note or "Gundrak" in note for note in visitor.ticket.answer.notes)
    played = read_content(GAME, visitor.ticket.job.settings["content"], folder=visitor.root)
    assert played.heroes["thrall"].abilities["chain-lightning"].effects[0].spaces == 2


def test_a_design_lies_over_the_users_box_which_can_be_imported(visitor):
    visitor.post("/workshop/pandemic/import", {"what": "box"}, ("ours.toml", b"numbers.actions = 5"))
    begun(visitor, "Back to four", "rules", game="pandemic")
    assert 'name="actions" type="number" value="5"' in visitor.page
    visitor.edit({"actions": "4"})
    assert "Actions: 4, where the box has 5." in visitor.text
    assert "actions = 4" in (visitor.root / "designs/pandemic/back-to-four.toml").read_text()


@pytest.mark.parametrize(
    ("text", "task", "options"),
    [
        ("difficulties.heroic.piles = 4", "compare", {"difficulty": "heroic"}),
        ("heroes.jaina.health = 9", "compare", {"heroes": ["jaina"]}),
        ("quests.gundrak.damage = 4", "compare", {"quests": ["gundrak"]}),
        ('first_game.quests = ["the-nexus", "gundrak", "naxxramas"]', "compare", {"setup": "first-game"}),
        ("difficulties.easy = { piles = 4, stronghold_piles = [1] }", "run", {"difficulty": "easy"}),
    ],
)
def test_a_test_plays_the_part_that_was_changed(tmp_path, text, task, options):
    design = Design(Workspace(tmp_path), GAME, "rules")
    design.write(GAME.content_with([Layer(tomllib.loads(text))]))
    job = design_tests.test_of(design, ("numbers",))
    assert (job.task, {key: job.settings[key] for key in options}) == (task, options)


def test_a_file_that_was_spoilt_by_hand_can_be_restored_and_blocks_no_page(visitor):
    visitor.post("/workshop/pandemic-legacy/import", {"what": "box"}, ("ours.toml", b"numbers.actions = 5"))
    visitor.post("/workshop/pandemic-legacy/import", {"what": "box"}, ("ours.toml", b"numbers.actions = 3"))
    (visitor.root / "designs/pandemic-legacy/my-box.toml").write_text("[numbers")
    assert "my-box.toml is not valid TOML" in visitor.go("/?game=pandemic-legacy").errors()["all"]
    visitor.go("/workshop/pandemic-legacy/box").press("restore-1")
    assert (visitor.root / "designs/pandemic-legacy/my-box.toml").read_text() == "numbers.actions = 5"


def test_two_designs_of_one_name_are_not_merged(visitor):
    begun(begun(visitor, "Double"), "Double")
    assert "both add double" in visitor.post("/", {"design": ["double", "double-2"]}).text


def test_a_deck_list_with_homebrew_cards_is_imported_played_and_removed(visitor):
    decks = Path(__file__).parents[2] / "experiments/decks"
    text = (decks / "elendril.txt").read_text() + "\n"
    visitor.post("/workshop/wow-tcg/import", {"what": "entrant"}, ("Mine.txt", text.encode("utf-16")))
    assert "You can now tick mine" in visitor.text
    assert 'value="decks/mine.txt"' in copy.copy(visitor).go("/?game=wow-tcg").page
    assert "mine.txt" not in visitor.press("remove-mine.txt").text
    visitor.post("/workshop/wow-tcg/import", {}, ("cards.toml", (decks / "homebrew.toml").read_bytes()))
    visitor.post("/workshop/wow-tcg/import", {"what": "entrant"}, ("a.txt", b"Hero: Elendril\n4 Ember Sprite"))
    assert "Tick the design" in visitor.text


@pytest.mark.slow
def test_a_strong_hero_is_fixed_and_compared_with_its_first_version(visitor):
    begun(visitor, "Titan", source="muradin").edit({"abilities:storm-bolt:effects:0:amount": "3", "health": "12"})
    assert "Titan is too strong" in visitor.press("test").wait().text
    copy.copy(visitor).go("/workshop/lich-king/designs/titan").edit({"starts_at": "dalaran"})
    assert "Titan is too strong" in visitor.press("apply").text
    assert stored(visitor, "titan")["heroes"]["titan"]["starts_at"] == "dalaran"
    assert list(stored(visitor, "titan")) == ["heroes"]
    assert list(stored(visitor, "titan")["heroes"]) == ["titan"]
    assert "With version 3, fewer games are won than with version 1" in visitor.press("compare-1").wait().text


@pytest.mark.slow
def test_house_rules_are_tested_and_evened_out(visitor):
    begun(visitor, "Five", "rules").edit({"actions": "5"})
    assert "more games are won than with the box" in visitor.press("test").wait().text
    visitor.press("even").wait().press("apply")
    assert stored(visitor, "five") != {"numbers": {"actions": 5}}
