"""Content files and --set, as people write them."""

import json
import re
import tomllib
import unicodedata

import jsonschema
import pytest

import lichsim
from lichsim.api.queries import assumptions_behind, notice_on
from lichsim.api.registry import find_game, game_names
from lichsim.content.provenance import plays_as, standings
from lichsim.content.reading import read_toml
from lichsim.content.shapes import shape_of
from lichsim.errors import InputError
from lichsim.experiment.content_files import content_file, starting_file
from lichsim.experiment.content_schema import schema_of_content
from lichsim.experiment.layers import read_content
from lichsim.games.lich_king.game import GAME
from tests.support import ROOT, first_scenario

EXAMPLES = [*sorted((ROOT / "experiments" / "homebrew").glob("*.toml")), ROOT / "tests/games/lich_king/homebrew.toml"]
CLEAN = """\
[heroes."élise"]
name = "Élise 李"
health = 7
starts_at = "valiance-keep"

[heroes."élise".abilities.sweep]
when = "action"
limit = "once_a_turn"
effects = [{ do = "remove_ghouls", amount = "all", where = "connected", spaces = 1, optional = true }]

[quests.gundrak]
track = "HHDDFF"

[spaces.the-nexus]
region = "red"
connected_to = ["warsong-hold", "rivers-heart"]
"""
SLOPPY = """\
[ Heroes . Élise ]\t
Name\u00a0= " Élise 李 "
HEALTH = " 7 "
"Starts at" = "Valiance Keep"

[heroes.ELISE.Abilities.Sweep]
When = "Action"
Limit = "Once a turn"
Effects = { Do = "Remove Ghouls", Amount = "ALL", Where = "Connected", Spaces = 1.0, Optional = True }

[QUESTS.Gundrak]
track = "hh dd ff"

[spaces.Nexus]
region = "Red"
connected-to = "Warsong Hold, River's Heart"
"""


@pytest.fixture
def read(tmp_path):
    def read(*texts, values=()):
        files = [tmp_path / f"my file {number}.toml" for number in range(len(texts))]
        for file, text in zip(files, texts, strict=True):
            file.write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_content(GAME, files, values)

    return read


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        ("\ufeff" + CLEAN).encode("utf-16-be"),
        unicodedata.normalize("NFD", CLEAN),
        CLEAN.upper().replace("ÉLISE 李", "Élise 李"),
        SLOPPY,
    ],
)
def test_a_file_as_people_save_it_gives_the_same_content(read, saved):
    assert read(saved).model_dump_json() == read(CLEAN).model_dump_json()


def test_a_non_latin_hero_is_named_played_and_counted(tmp_path):
    file = tmp_path / "герой 1.toml"
    file.write_text('[heroes.Артас]\nname = "アーサス"\nhealth = 7\nstarts_at = "dalaran"', encoding="utf-16")
    games = lichsim.run(content=file, heroes="アーサス,jaina", policy="random", games=2).games
    assert set(games["lineup"]) == {"jaina+артас"}


@pytest.mark.parametrize(
    ("value", "path", "expected"),
    [
        ("heroes.jaina.health=7", "heroes.jaina.health", 7),
        (" Heroes.Syl.Health = 9 ", "heroes.sylvanas.health", 9),
        ("heroes.jaina.name=7", "heroes.jaina.name", "7"),
        ("difficulties.introductory.piles=4", "difficulties.beginner.piles", 4),
        ("numbers.scourge_rates=1,2", "numbers.scourge_rates", [1, 2]),
        ("numbers.starting_hands.1=1", "numbers.starting_hands", [4, 1, 3, 2, 2]),
        ("difficulties.mythic.stronghold_piles=[]", "difficulties.mythic.stronghold_piles", []),
        ("first_game.quests=[nexus, gundrak]", "first_game.quests", ["the-nexus", "gundrak"]),
        ("heroes.jaina.abilities.teleport.effects[0].amount=2", "heroes.jaina.abilities.teleport.effects.0.amount", 2),
        ("dice.faces.3={blocks = 2}", "dice.faces.3", {"successes": 2, "blocks": 2}),
        ("heroes.jaina.abilities.teleport.remove=true", "heroes.jaina.abilities.teleport", None),
        ("remove=quests.ulduar", "first_game.quests", ["the-nexus", "naxxramas"]),
        ("remove=spaces.kolramas", "spaces.gundrak.connected_to", ["thryms-end", "thunderfall"]),
    ],
)
def test_one_value_is_set(read, value, path, expected):
    found = read(values=[value]).model_dump(mode="json")
    for key in path.split("."):
        found = found[int(key)] if isinstance(found, list) else found.get(key)
    assert found == expected


def test_a_flags_values_join_a_files_and_win(tmp_path):
    from lichsim.experiment.experiment import read_experiment

    (tmp_path / "study.toml").write_text('[set]\nheroes.jaina.health = 9\n"heroes.thrall.health" = 9')
    heroes = read_experiment(tmp_path / "study.toml", {"set": ["Heroes.Jaina.Health=5"]}).content.heroes
    assert (heroes["jaina"].health, heroes["thrall"].health) == (5, 9)


HERO = '[heroes.{}]\nname = "{}"\nhealth = 5\nstarts_at = "dalaran"\n'
ISLAND = '[spaces.isle]\nname = "Isle"\nregion = "red"\nposition = [1, 50]\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("heroes.jaina.helth = 7", "heroes.jaina: unknown key 'helth'. Did you mean 'health'"),
        ("heros.jaina.health = 7", "unknown key 'heros'. Did you mean 'heroes'"),
        ("heroes.jania.health = 7", "heroes.jania: this is a new name. Did you mean 'jaina'"),
        ("heroes.var.health = 7", "heroes.var: this is a new name"),
        ("heroes.jaina.abilities.teleprt.limit = 'none'", "abilities.teleprt: .* Did you mean 'teleport'"),
        ("heroes.jaina.health = 300", "heroes.jaina.health: 300 .* nearest valid value is 98"),
        ("heroes.jaina.health = 18446744073709551623", "heroes.jaina.health: .* nearest valid value is 98"),
        ("heroes.jaina.health = 0", "heroes.jaina.health: 0 .* nearest valid value is 1"),
        ("heroes.jaina.health = 6.7", "heroes.jaina.health: 6.7 .* nearest valid value is 7"),
        ("heroes.jaina = 7", "heroes.jaina: 7 is not valid. It must be a table"),
        ("heroes.jaina.abilities.teleport.effects.0.amount = 200", r"effects.0.amount: 200 .* value is 98"),
        ("heroes.jaina.abilities.teleport.effects.0.amount = 20", r"effects.0: .* value is 12"),
        ("heroes.jaina.abilities.teleport.effects.amount = 2", "effects: this is a list, with no item 'amount'"),
        ("spaces.gundrak.connected_to.0 = 'Dalran'", "spaces.gundrak.connected_to: .* Did you mean 'dalaran'"),
        ("heroes.jaina.starts_at = 'Dalran'", "heroes.jaina.starts_at: .* Did you mean 'dalaran'"),
        ("heroes.jaina.health = 7\nheroes.Jaina.Health = 8", "heroes.jaina.health: it is given twice"),
        (HERO.format("a", "A") * 2, r"'\[heroes.a\]' repeats a name"),
        (HERO.format("a-b", "A") + HERO.format("A_B", "B"), "heroes.a-b.name: it is given twice"),
        (HERO.format("twin", "jaina proudmoore"), "heroes.twin: the name .* belongs to heroes.jaina"),
        ("rewards.ulduar = {name = 'U', abilities.a = {when = 'any_time', effects.do = 'heal'}}", "column uses_ulduar"),
        ("heroes.varian.abilities.w = {name = 'Whirlwind', when = 'action', effects.do = 'heal'}", "Use that key"),
        ("heroes.liadrin.abilities.indomitable.who = 'others'", 'indomitable.who: .* write:\n +who = "all"'),
        (
            "heroes.jaina.abilities.a = {when = 'action', cost.health = 6, effects.do = 'heal'}",
            "a.cost: .* can never pay it.* write:\n +cost = { health = 3 }",
        ),
        (
            "heroes.jaina.abilities.a = {when = 'turn_over', effects.do = 'heal'}",
            "The nearest word is 'turn_end'. Choose from: always",
        ),
        (
            "heroes.jaina.abilities.a = {when = 'action', effects.do = 'move_abomination'}",
            "Did you mean 'move_abominations'",
        ),
        ("[[heroes]]\nname = 'A'", r"Write \[heroes.KEY\]"),
        ("difficulties.all = {piles = 4, stronghold_piles = []}", "difficulties.all: that word already has a meaning"),
        (ISLAND, 'spaces.isle: no path leads here .* such as "the-nexus"'),
        (ISLAND + "connected_to = ['icecrown-citadel']", "spaces.isle: .* but through the citadel"),
        ("spaces.dalaran.region = 'yelow'", "spaces.dalaran.region: .* Did you mean 'yellow'"),
        ("remove = ['cards']\ncards.x = {name = 'X', icon = 'heal', value = 1, count = 12}", "8 piles .* 18 or more"),
        ("numbers.hand_limit = 2", "numbers.hand_limit: .* give 4 or more"),
        ("quests.gundrak.track = 'FFX'", "quests.gundrak.track: 'X' is no icon"),
        ("first_game.quests = ['ulduar', 'gundrak']", "first_game.quests: .* at most one"),
        ("remove = ['heroes.jania']", "heroes: unknown name 'jania'. Did you mean 'jaina'"),
        ("heroes.jania.remove = true", "heroes.jania: there is nothing to remove. Did you mean 'jaina'"),
        ("remove = ['spaces.dalaran']", "heroes.liadrin.starts_at: unknown name 'dalaran'"),
        ("heroes.jaina.standing = 'asumed'", "heroes.jaina.standing: .* Did you mean 'assumed'"),
        (f"heroes.jaina.name = '{'x' * 1001}'", "heroes.jaina.name: .* the most is 1,000"),
        ("".join(HERO.format(f"h{n}", n) for n in range(501)), "heroes: it has 501 entries, and the most is 500"),
        ("x = [" + "1," * 60_000 + "]", "more than 50,000 values"),
        ("x = " + "[" * 5000, "too deeply"),
        ("a." * 5000 + "a = 1", "too deeply"),
        ("x = " + "9" * 5000, "not valid TOML"),
        ("#" * (5 << 20), "larger than 4 MB"),
    ],
    ids=lambda value: value[:40],
)
def test_a_fault_names_the_file_the_key_and_the_fix(read, text, message):
    with pytest.raises(InputError, match=message) as refusal:
        read("heroes.thrall.health = 9", text)
    assert "my file 1.toml" in str(refusal.value)


def test_of_two_files_the_one_at_fault_is_named(read):
    with pytest.raises(InputError, match=r"^[^ ]*my file 0.toml: heroes.thrall.health"):
        read("heroes.thrall.health = 900", "heroes.jaina.health = 9")


def test_a_whole_fan_collection_fits(read):
    ability = (
        "abilities.{} = {{when = 'action', limit = 'once_a_turn', effects = [{{do = 'heal'}}, {{do = 'move'}}]}}\n"
    )
    heroes = "".join(HERO.format(f"h{n}", f"H{n}") + ability.format("a") + ability.format("b") for n in range(150))
    content = read(heroes)
    rules = GAME.build_rules(content, first_scenario(GAME, content, heroes="h148,h149"))
    assert rules.first_activated[2] == 4
    with pytest.raises(InputError, match=r"632,710 cells or more, and the most is 100,000"):
        first_scenario(GAME, content)


def assumed(content):
    return {path for path, standing in standings(content) if standing == "assumed"}


@pytest.mark.parametrize(
    ("text", "settled"),
    [
        ("numbers.blank_first_space = false", "numbers.blank_first_space"),
        ("numbers.standing_of.blank_first_space = 'yours'", "numbers.blank_first_space"),
        ("heroes.varian.abilities.whirlwind.effects.0.amount = 2", "heroes.varian.abilities.whirlwind"),
        ("heroes.varian.abilities.whirlwind.standing = 'Yours'", "heroes.varian.abilities.whirlwind"),
        ("heroes.varian.abilities.whirlwind.remove = true", "heroes.varian.abilities.whirlwind"),
        ("quests.gundrak.abilities.e = {when = 'enter', effects.do = 'hurt'}", "quests.gundrak.abilities"),
        ("quests.gundrak.standing = 'yours'", "quests.gundrak.abilities"),
        ("rewards.new-allies.abilities.play.when = 'action_step'", "rewards.new-allies.abilities.play.when"),
    ],
)
def test_an_assumed_value_that_an_owner_corrects_or_confirms_is_theirs(read, text, settled):
    content, boxed = read(text), GAME.boxed_content
    assert assumed(boxed) - assumed(content) == {settled} == boxed.doubts.keys() - content.doubts.keys()
    tables = GAME.scenarios(content, GAME.options_model())
    assert assumptions_behind(GAME, content, tables) != assumptions_behind(GAME, boxed, tables)


@pytest.mark.parametrize(
    "text",
    [
        "numbers.blank_first_space = true",
        "quests.gundrak.track = 'FF'",
        "heroes.varian = {health = 9, abilities.whirlwind.name = 'Spin'}",
        "heroes.varian.abilities.whirlwind = {standing = 'assumed', effects.0.amount = 2}",
        "rewards.new-allies.abilities.play.effects.0.amount = 3",
    ],
)
def test_other_changes_leave_it_assumed(read, text):
    assert assumed(read(text)) == assumed(GAME.boxed_content)


@pytest.mark.parametrize("name", game_names())
def test_the_starting_file_changes_nothing_and_fits_the_schema(name, cli, tmp_path):
    game, file = find_game(name), tmp_path / "start.toml"
    file.write_text(cli("show", "content", "--game", name)[1], encoding="utf-8")
    assert read_content(game, [file]).model_dump_json() == game.boxed_content.model_dump_json()
    note = f"note    {notice}\n" if (notice := notice_on(game, game.boxed_content)) else ""
    assert cli("check", file, "--game", name)[:2] == (0, f"{note}{file} is valid, and changes nothing.\n")
    jsonschema.validate(read_toml(file), json.loads(cli("show", "schema", "--game", name)[1]))


@pytest.mark.parametrize("file", EXAMPLES, ids=lambda file: file.stem)
def test_content_is_written_as_it_is_read_and_fits_the_schema(read, file):
    content = read_content(GAME, [file], ["heroes.varian.abilities.whirlwind.standing=yours", "remove=heroes.jaina"])
    for text in (starting_file(GAME, content), content_file(GAME, content, ["a\nb = 1"])):
        again = read(text)
        assert (repr(plays_as(again)), assumed(again)) == (repr(plays_as(content)), assumed(content))
    jsonschema.validate(read_toml(file), schema_of_content(GAME))


@pytest.mark.parametrize(
    "jaina", [{"helth": 7}, {"health": 99}, {"abilities": {"a": {"when": "never"}}}, {"starts_at": 3}], ids=str
)
def test_the_schema_refuses_what_an_editor_should_mark(jaina):
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"heroes": {"jaina": jaina}}, schema_of_content(GAME))


def test_the_published_schema_is_current():
    published = json.loads((ROOT / "docs" / "lich-king.schema.json").read_text(encoding="utf-8"))
    assert published == schema_of_content(GAME), "Run `make docs`."


def test_the_reference_page_has_every_key_and_every_word():
    def keys_in(shape):
        inner = [*shape.fields.values(), *filter(None, [shape.entry, shape.item])]
        return {*shape.fields, *(shape.names.words if shape.names else ())}.union(*map(keys_in, inner))

    words = {
        word
        for enum in re.findall(r'"enum": (\[.*?\])', json.dumps(schema_of_content(GAME)))
        for word in json.loads(enum)
    }
    page = (ROOT / "docs" / "effects.md").read_text(encoding="utf-8")
    quoted = {word for code in re.findall(r"`([^`\n]+)`", page) for word in re.findall(r"\w+", code)}
    assert len(words) > 60
    assert (words | keys_in(shape_of(GAME.content_model))) - quoted == set()


def test_check_says_each_change_back(cli, tmp_path):
    (tmp_path / "my.toml").write_text(CLEAN + "[numbers]\nblank_first_space = false", encoding="utf-8")
    code, out, _ = cli("check", "my.toml", "--set", "remove=heroes.varian")
    assert code == 0
    for line in (
        "new     heroes.élise: Élise 李 has 7 health and starts at Valiance Keep.",
        "Action: You may remove all ghouls from a connected space. Limit once per turn.",
        "changed numbers.blank_first_space: from true to false",
        "yours   numbers.blank_first_space: no longer counts as assumed.",
        "removed heroes: varian",
    ):
        assert line in out


@pytest.mark.parametrize(
    ("ability", "said"),
    [
        ("only_if.alone = false, effects.do = 'heal'", "Action: Heal 1."),
        ("effects = {do = 'heal', who = 'that_hero'}", "Action: Heal 1."),
        ("effects = {do = 'spawn', around = 'there'}", "Action: Spawn 1 ghoul on your space."),
        ("cost.health = 5, effects = {do = 'despair', amount = 'all'}", "Pay 5 health to advance despair by 99."),
        ("effects = [{do = 'move'}, {do = 'spawn', around = 'there'}]", "then spawn 1 ghoul on that space."),
        ("effects = {do = 'heal', who = 'all', around = 'that_hero'}", "Action: Each hero on your space heals 1."),
        ("effects = [{do = 'heal', only_if.alone = true}, {do = 'spawn'}]", "heal 1. Then spawn 1 ghoul"),
        ("effects.do = 'heal'", "this is added beside teleport"),
    ],
)
def test_check_says_what_the_engine_will_really_do(cli, tmp_path, ability, said):
    (tmp_path / "my.toml").write_text(f"heroes.jaina.abilities.teleprot = {{when = 'action', {ability}}}")
    assert said in cli("check", "my.toml")[1]


def test_check_says_that_a_weakened_hero_cannot_pay_for_a_boxed_ability(cli, tmp_path):
    (tmp_path / "my.toml").write_text("heroes.liadrin.health = 1")
    assert "This hero can never pay that." in cli("check", "my.toml")[1]


def defaults_in(out):
    """Return the values on each `default` line of what check printed, by dotted path."""
    lines = re.findall(r"^default (\S+): (.*)", out, re.MULTILINE)
    return {path: tomllib.loads(f"values = {{ {values} }}")["values"] for path, values in lines}


def test_check_says_back_each_default_that_it_took(cli, tmp_path):
    (tmp_path / "my.toml").write_text("quests.gundrak.abilities.a = {when = 'enter', effects.do = 'hurt'}")
    ability = {"who": "all", "where": "here", "only_if": {}, "cost": {"health": 0}, "limit": "none", "optional": False}
    assert defaults_in(cli("check", "my.toml")[1]) == {
        "quests.gundrak.abilities.a": ability,
        "quests.gundrak.abilities.a.effects.0": {
            "who": "self",
            "where": "anywhere",
            "around": "self",
            "amount": 1,
            "per": "once",
        },
    }


@pytest.mark.parametrize("file", EXAMPLES[1:4], ids=lambda file: file.stem)
def test_writing_out_the_defaults_that_check_names_changes_no_rule(cli, file):
    content, defaults = read_content(GAME, [file]), defaults_in(cli("check", file)[1])
    values = {f"{path}.{key}": value for path, table in defaults.items() for key, value in table.items()}
    written_out = read_content(GAME, [file], values)
    table = first_scenario(GAME, content, heroes=list(content.heroes)[-5:])
    assert len(values) > 10
    assert GAME.build_rules(written_out, table).raw.tobytes() == GAME.build_rules(content, table).raw.tobytes()


@pytest.mark.parametrize(
    ("path", "changes", "code", "said"),
    [
        ("numbers.actions", "numbers.actions", 0, "doubt   numbers.actions: A. Otherwise: B."),
        ("numbers.actons", "numbers.actions", 2, 'my.toml: doubts."numbers.actons": numbers: unknown key'),
        ("numbers.actions", "numbers.actons", 2, "Did you mean 'actions'"),
    ],
)
def test_check_tries_a_users_doubts(cli, tmp_path, path, changes, code, said):
    (tmp_path / "my.toml").write_text(f'[doubts."{path}"]\nnote = "A."\notherwise = "B."\nchanges.{changes} = 5')
    found, out, err = cli("check", "my.toml")
    assert (found, said in out + err) == (code, True)


def test_a_loop_fails_check_and_is_named_by_a_run(cli, tmp_path):
    (tmp_path / "my.toml").write_text("heroes.jaina.abilities.a = {when = 'would_spawn', effects.do = 'spawn'}")
    code, out, _ = cli("check", "my.toml")
    assert (code, "FAIL    heroes.jaina.abilities.a: it may trigger itself" in out, "is valid" in out) == (
        1,
        True,
        False,
    )
    code, out, err = cli("run", "--content", "my.toml", "--heroes", "jaina,thrall", "--policy", "idle", "--games", 3)
    assert (code, "capped" in out, "may trigger itself" in err) == (0, True, True)


def test_content_given_as_an_experiment_is_recognised(cli):
    code, _, err = cli("run", EXAMPLES[1])
    assert (code, "Give it as --content" in err) == (2, True)
