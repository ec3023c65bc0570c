"""The stand-in set, the schema and the power language."""

from collections import Counter
from statistics import mean

import pytest

from lichsim.api.diagnostics import Severity
from lichsim.api.queries import explanations, notice_on
from lichsim.content.overlay import Layer
from lichsim.content.reading import parse_toml
from lichsim.errors import InputError
from lichsim.games.wow_adventure.content import phrases
from lichsim.games.wow_adventure.content.phrases import Effect, Power, words_for
from lichsim.games.wow_adventure.content.schema import TABLES
from lichsim.games.wow_adventure.content.texts import COMMON_TRAITS, texts_of
from lichsim.games.wow_adventure.engine.codes import Discovery, Face, Resource, Task, Verb, When, Who
from lichsim.games.wow_adventure.game import GAME
from tests.support import errors_in, hazards_in

BOXED = GAME.boxed_content


def changed(text):
    return GAME.content_with([Layer(parse_toml(text, "mine.toml"), "mine.toml")])


def copies(table, field):
    return Counter(getattr(entry, field) for entry in table.values() for _ in range(entry.copies))


def test_the_stand_ins_have_the_boxed_counts():
    assert copies(BOXED.abilities, "character") == dict.fromkeys(["warrior", "warlock", "mage", "hunter"], 23)
    assert len(BOXED.characters) == 4
    assert copies(BOXED.challenges, "level") == dict.fromkeys(["grey", "green", "yellow", "red"], 40)
    assert copies(BOXED.quests, "deck") == {"starting": 18, "elite": 30}
    assert sum(entry.copies for entry in BOXED.trophies.values()) == 16
    assert sum(getattr(BOXED.discoveries, kind.name.lower()) for kind in Discovery) == 20
    assert (BOXED.numbers.enemy_markers, BOXED.numbers.valor_to_win) == (10, 8)


def test_the_board_and_the_die_fit_the_known_facts():
    cities = {key: entry.name for key, entry in BOXED.spaces.items() if entry.city and entry.level == "grey"}
    assert sorted(cities.values()) == ["Ironforge", "Stormwind", "Undercity"]
    assert any(
        (len(entry.collect), entry.valor) == (3, 3) and entry.travel in cities for entry in BOXED.quests.values()
    )
    faces = sorted(zip(BOXED.die.movement, BOXED.die.energy, strict=True), key=lambda face: (face[0], -face[1]))
    assert (faces[0], faces[-1]) == ((1, 3), (4, 1))
    assert (2, 3) in faces
    assert [energy for _, energy in faces] == sorted(BOXED.die.energy, reverse=True)


def test_the_fighters_fit_the_known_facts():
    grey = [entry for entry in BOXED.challenges.values() if (entry.level, entry.kind) == ("grey", "enemy")]
    grey = [entry for entry in grey for _ in range(entry.copies)]
    assert 1 <= mean(entry.attack for entry in grey) <= 2
    assert [round(mean(getattr(entry, field) for entry in grey)) for field in ("defense", "damage")] == [5, 1]
    assert mean(entry.attack_type == "melee" for entry in grey) > 0.8
    warrior, warlock, mage, hunter = (BOXED.characters[key] for key in ("warrior", "warlock", "mage", "hunter"))
    assert (warrior.back_attack[0], warrior.back_damage[0]) == (3, 2)
    assert (warrior.back_attack_type or warrior.attack_type) == "melee"
    assert [entry.attack[0] for entry in (warlock, mage, hunter)] == [1, 1, 1]
    assert 4 in warlock.health
    assert warlock.attack_type == "ranged"
    assert 3 in hunter.defense


def test_the_stand_ins_are_sound_and_say_what_they_are():
    assert hazards_in(GAME, BOXED) == []
    assert list(errors_in(GAME, BOXED)) == []
    assert notice_on(GAME, BOXED).startswith("This is stand-in content")
    assert len(explanations(GAME, BOXED)) == sum(len(getattr(BOXED, table)) for table in TABLES)


def test_the_stand_ins_use_every_word():
    powers = [text.power for text in texts_of(BOXED)]
    assert {power.when for power in powers} == set(When)
    assert {effect.verb for power in powers for effect in power.effects} == set(Verb)
    assert {effect.who for power in powers for effect in power.effects} == set(Who)
    assert {word for entry in BOXED.spaces.values() for word in entry.resources} == set(words_for(Resource))
    assert {entry.task or "none" for entry in BOXED.quests.values()} == set(words_for(Task))
    assert {entry.kind for entry in BOXED.challenges.values()} == set(words_for(Face))


def test_the_stand_ins_need_no_trait_that_an_owners_decks_could_lack():
    traits = {trait for entry in (*BOXED.challenges.values(), *BOXED.board_enemies.values()) for trait in entry.traits}
    assert traits <= {*COMMON_TRAITS, "fierce"}


@pytest.mark.parametrize(
    "text",
    [
        "green+ roll 5-6 vs beast: foe defense -1",
        "Green+ Roll 5 \N{EN DASH} 6 vs. Beast : Foe Defence\N{MINUS SIGN}1.",
        "green yellow red roll 5-6 vs beast: foe defense - 1;\n",
    ],
)
def test_a_power_reads_however_it_is_typed(text):
    effects = (Effect(Verb.DEFENSE, Who.FOE, -1),)
    assert phrases.powers(text) == (Power(When.ROLL, effects, 5, 6, levels=0b1110, against="beast"),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("attack +1", "is no power"),
        ("allways: attack +1", "Did you mean 'always'"),
        ("always: atack +1", "Did you mean 'attack'"),
        ("always: attack", "needs a number"),
        ("hit: heal 0", "needs a number from 1"),
        ("roll 7: reroll", "needs faces from 1 to 6"),
        ("roll 6-5: reroll", "needs faces"),
        ("hit: heal 1 draw 1", "Put a comma"),
        ("hit: heal 1, win: draw 1", "a colon too many"),
        ("hit pay 1: heal 1", "cannot take 'pay'"),
        ("hit vs beast vs undead: heal 1", "has 'vs' twice"),
        ("hit vs night elf: heal 1", "has a hyphen"),
        ("win: level", "does not say which"),
        ("win: level blue", "unknown word 'blue'"),
        ("hit: foe spend", "cannot happen to another"),
        ("visit: heal 1", "no moment 'visit'"),
        ("always: heal 1", "cannot hold always"),
        ("hit: health +1", "can only hold always"),
        ("hit: flip", "only for an event"),
        ("win: trophy cup", "names no trophy"),
        ("hit vs baest: heal 1", "Did you mean 'beast'"),
        ("turn vs beast: heal 1", "there is no foe"),
    ],
)
def test_a_wrong_power_is_explained(text, message):
    with pytest.raises(InputError, match=f"^mine.toml: items.yew-bow.powers: .*{message}"):
        changed(f'items.yew-bow.powers = "{text}"')


@pytest.mark.parametrize(
    ("key", "value", "message"),
    [
        ("characters.mage.health", "[4, 5]", "it has 2 numbers"),
        ("characters.mage.health", "0", "nearest valid value is 1"),
        ("die.energy", "[1]", "a number for each"),
        ("numbers.starting_quests", "3", "most_quests"),
        ("spaces.undercity.level", '"red"', "a city is grey"),
        ("spaces.brill.neighbours", '["undercty"]', "Did you mean 'undercity'"),
        ("challenges.ridge-boar.copies", "60", "the grey deck has"),
        ("challenges.ridge-boar.defense", "0", "an enemy needs one"),
        ("challenges.ridge-boar.space", '"brill"', "only a location event"),
        ("challenges.ridge-boar.powers", '"hit for horde: foe spill 1"', "takes no level and no 'for'"),
        ("challenges.ridge-boar.reward", '"foe draw 1"', "no foe to happen to"),
        ("challenges.lost-satchel.space", '"undercity"', "is a city"),
        ("challenges.market-day.reward", '"draw 1"', "only an enemy gives one"),
        ("abilities.brace.powers", '"always: attack +1"', "only while the card is attached"),
        ("items.yew-bow.defense", "1", "only armor has one"),
        ("quests.vermin.target", '"beasts"', "Did you mean 'beast'"),
        ("quests.sealed-letter.count", "2", "only a task has one"),
    ],
)
def test_a_wrong_value_is_explained(key, value, message):
    with pytest.raises(InputError, match=f"^mine.toml: {key.split('.')[0]}.*{message}"):
        changed(f"{key} = {value}")


def test_content_that_cannot_be_played_gets_one_error_with_its_key_and_fix():
    data = BOXED.model_dump(mode="json")
    data["spaces"]["brill"]["neighbours"] = ["undercty", "nowhere"]
    (fault,) = GAME.checker.diagnose(type(BOXED).model_validate(data), ())
    assert (fault.severity, fault.key) == (Severity.ERROR, "spaces.brill.neighbours")
    assert fault.message == "unknown name 'undercty'."
    assert fault.fix.startswith("Did you mean 'undercity'")


def test_check_says_what_can_never_come_into_play():
    described = explanations(
        GAME,
        changed("""
        items.pike = { name = "Pike", slot = "weapon", symbols = "polearm", attack = 2 }
        trophies.cup = { name = "Cup", valor = 1 }
        board_enemies.ogre = { name = "Ogre", attack = 1, defense = 5, damage = 1 }
        challenges.ghost = { name = "Ghost", level = "red", copies = 0, attack = 1, defense = 5, damage = 1 }
        challenges.rustling-bushes.powers = ""
        """),
    )
    assert described["items.pike"].endswith("No challenge card has it on its back. No character can equip it.")
    assert described["trophies.cup"].endswith("Nothing gives it.")
    assert described["board_enemies.ogre"].endswith("It is on no space.")
    assert described["challenges.ghost"].endswith("No event has it on its back.")
    assert described["challenges.rustling-bushes"].endswith("Nothing turns it over. It has no power.")


def test_a_path_is_said_back_at_both_its_ends():
    described = explanations(GAME, changed('spaces.isle = { name = "Isle", neighbours = ["brill"] }'))
    assert "Next to Brill." in described["spaces.isle"]
    assert described["spaces.brill"].endswith("Isle.")
