"""What `lichsim check` finds that nobody can reach, and what it must not find."""

from pathlib import Path

import pytest

from lichsim.content.overlay import Layer
from lichsim.content.reading import parse_toml
from lichsim.games.wow_adventure.content.schema import TABLES
from lichsim.games.wow_adventure.game import GAME
from tests.support import hazards_in

HARMLESS = "attack = 0, damage = 0"
BOX = f"""
remove = {list(TABLES)}
[characters]
ann = {{ name = "Ann", faction = "horde", health = 4, attack = 1, defense = 3, damage = 1 }}
bob = {{ name = "Bob", faction = "horde", health = 4, attack = 1, defense = 3, damage = 1 }}
[spaces]
home = {{ name = "Home", city = true, neighbours = ["field", "den", "wood"] }}
field = {{ name = "Field" }}
den = {{ name = "Den", enemy = "boss" }}
wood = {{ name = "Wood", level = "green" }}
[board_enemies]
boss = {{ name = "Boss", traits = ["ogre"], {HARMLESS}, defense = 7, reward = "level red" }}
[items]
charm = {{ name = "Charm", slot = "trinket" }}
[challenges]
rat = {{ name = "Rat", level = "grey", copies = 2, traits = ["beast"], {HARMLESS}, defense = 4, item = "charm" }}
[quests]
errand = {{ name = "Errand", deck = "starting", valor = 1, travel = "field" }}
walk = {{ name = "Walk", deck = "elite", copies = 4, valor = 2, travel = "home" }}
"""
HARD = "board_enemies.boss.defense = 9\n"
ABILITY = 'abilities.a = {{ name = "A", character = "{}", timing = "before", {} }}\n'
QUEST = 'quests.q = {{ name = "Q", deck = "elite", valor = 1, {} }}\n'
EVENT = 'challenges.e = {{ name = "E", level = "grey", {} }}\n'
GHOST = (
    'challenges.ghost = { name = "Ghost", level = "grey", copies = 0, traits = ["undead"], '
    "attack = 0, defense = 4, damage = 0 }\n"
)
ISLE = 'spaces.isle = {{ name = "Isle", {} }}\n'


def hazards(text):
    return hazards_in(GAME, GAME.content_with([Layer(parse_toml(layer, "it")) for layer in (BOX, text)]))


@pytest.mark.parametrize(
    "text",
    [
        "",
        ISLE.format('resources = ["flight"]') + 'spaces.field.resources = ["flight"]',
        ISLE.format('city = true, neighbours = ["wood"]'),
        HARD + ABILITY.format("ann", 'copies = 2, effects = "attack +1"'),
        HARD + 'items.charm.powers = "always: attack +1"',
        HARD + 'items.charm.powers = "before vs ogre: foe wound 1"',
        HARD + EVENT.format('kind = "global", powers = "always: attack +2"'),
        HARD + 'board_enemies.boss.powers = "roll 1: defense -2"',
        QUEST.format('task = "bring", target = "beast", count = 2'),
        QUEST.format('task = "defeat", target = "ogre"'),
        QUEST.format('task = "defeat", target = "undead"')
        + GHOST
        + EVENT.format('kind = "special", powers = "now: flip", back = "ghost"'),
        QUEST.format('task = "bring", target = "demon"')
        + 'challenges.imp = { name = "Imp", level = "red", traits = ["demon"], '
        + 'attack = 0, defense = 4, damage = 0, item = "charm" }',
        'numbers.starting_quests = 0\nspaces.home.resources = ["quest-giver"]',
    ],
)
def test_what_can_be_done_is_no_finding(text):
    assert hazards(text) == []


@pytest.mark.parametrize(
    ("text", "finding"),
    [
        (ISLE.format(""" resources = ["flight"]"""), "spaces.isle: Isle cannot be reached"),
        (ISLE.format("city = true"), "spaces.isle: Isle is cut off"),
        (ISLE.format('level = "red"') + QUEST.format('collect = ["isle"]'), "Q cannot be finished: Isle cannot"),
        ('board_enemies.boss.reward = "level yellow"', "the red level cannot be gained"),
        ('spaces.den.level = "green"', "2 green spaces cannot be reached"),
        (HARD, "the green level cannot be gained"),
        (HARD + 'items.charm.powers = "before vs undead: foe wound 1"', "the green level"),
        (HARD + ABILITY.format("ann", 'green = "attack +5"'), "the green level"),
        (HARD + ABILITY.format("ann", 'copies = 0, effects = "attack +5"'), "the green level"),
        (HARD + ABILITY.format("ann", 'effects = "attack +1"') + "characters.bob.attack = 2", "the green level"),
        (HARD + QUEST.format('task = "defeat", target = "boss"'), "Boss cannot be reached and defeated"),
        (QUEST.format('task = "bring", target = "beast", count = 3'), "hold only 2 such items"),
        (QUEST.format('task = "wound", target = "beast"'), "only characters are wounded"),
        (QUEST.format('task = "defeat", target = "alliance"'), "no alliance can be met"),
        (
            QUEST.format('task = "defeat", target = "undead"')
            + GHOST
            + EVENT.format('kind = "special", back = "ghost"'),
            "no undead can be met",
        ),
        ("quests.walk.copies = 3", "no more than 7 valor"),
        (HARD, "Boss would, but no attack reaches its defense of 9."),
        ('spaces.den.level = "green"', "Boss would, but is on Den, a green space that is out of reach."),
        ("numbers.starting_quests = 0", "no more than 0 valor"),
    ],
)
def test_what_cannot_be_done_is_found(text, finding):
    assert finding in "\n".join(hazards(text))


def test_check_passes_a_whole_box_in_toml_with_no_notice_and_fails_a_finding(cli):
    Path("box.toml").write_text(BOX + '[die]\nstanding = "yours"\n[discoveries]\nstanding = "yours"')
    code, out, err = cli("check", "box.toml", "--game", GAME.info.name)
    assert code == 0
    assert "stand-in" not in out + err
    code, out, err = cli("check", "box.toml", "--game", GAME.info.name, "--set", "board_enemies.boss.defense=70")
    assert code
    assert "the green level cannot be gained" in out + err
