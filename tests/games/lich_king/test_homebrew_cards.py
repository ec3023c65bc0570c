"""Cards as their authors wrote them, each played through to what it should do at the table."""

import tomllib

import pytest

from lichsim.content.overlay import Layer
from lichsim.engine.log import Entry
from lichsim.engine.records import views_of
from lichsim.errors import InputError
from lichsim.games.lich_king.game import GAME
from tests.games.lich_king.scene import BLOCK, DOUBLE, HIT, Scene
from tests.support import hazards_in, play

SECOND_WIND = """
[heroes.jaina.abilities.second-wind]
name = "Second Wind"
when = "after_action_step"
limit = "once_a_turn"
effects = [{ do = "extra_actions", amount = 4 }]
"""
NEW_HERO = """
[heroes.new]
name = "New"
health = 7
starts_at = "Dalaran"
[heroes.new.abilities.it]
"""
BOMBER = f"""{NEW_HERO}
when = "action"
limit = "once_a_turn"
effects = [
    {{ do = "damage_enemies", amount = 3, where = "connected", spaces = 1 }},
    {{ do = "hurt", who = "all", amount = 2, where = "here", around = "there" }},
]
"""
MEDIC = NEW_HERO + 'when = "action"\neffects = [{ do = "heal", who = "one", where = "here", amount = 2 }]'
WARDEN = NEW_HERO + 'when = "free_action"\nlimit = "once_a_turn"\neffects = [{ do = "skip_spawning" }]'
NEW_QUEST = """
[quests.new]
name = "New"
space = "Dalaran"
damage = 2
track = "TTTTTTTTTTTTT"
[quests.new.abilities.effect]
"""
DICE_ONLY = NEW_QUEST + 'when = "always"\nduring = ["quest"]\neffects = [{ do = "add_quest_cards", amount = -5 }]'
PIT = NEW_QUEST + 'when = "quest_completed"\neffects = [{ do = "spawn_abomination" }]'


def checked(text):
    return GAME.content_with([Layer(tomllib.loads(text))])


def scene_with(text, heroes="new,jaina", **options):
    assert hazards_in(GAME, checked(text)) == []
    return Scene(heroes, tomllib.loads(text), **options)


def uses(scene, key):
    return scene.chance.tally.uses[[placed.key for placed in scene.content.abilities].index(key)]


def story(scene):
    log = scene.log
    entries = views_of(Entry, log.raw["entries"][0, : log.length].copy())
    return [line.strip() for line in GAME.presenter.narrate(scene.content, scene.table, entries)]


def test_a_second_wind_gives_its_actions_once_and_the_turn_then_goes_on():
    scene = scene_with(SECOND_WIND.replace("once_a_turn", "none"), "jaina,tirion")
    scene.state.actions_left = 0
    scene.do("pass", *["move warsong-hold", "move valiance-keep"] * 2)
    assert (scene.state.turn, scene.state.actions_left, uses(scene, "second-wind")) == (1, 0, 1)
    scene.do("pass")
    assert (scene.state.turn, len(scene.hand("jaina")), uses(scene, "second-wind")) == (2, 2, 1)
    assert "Jaina Proudmoore gets 4 more actions." in story(scene)


def test_a_second_wind_after_a_defeat_waits_for_the_next_turn():
    scene = scene_with(SECOND_WIND, "jaina,tirion")
    scene.set_health("jaina", 1)
    scene.enemies("valiance-keep", abominations=3)
    scene.dice(HIT, HIT)
    scene.do("fight")
    scene.enemies("valiance-keep")
    while scene.state.turn < 3:
        scene.end_turn()
    assert (scene.decider, scene.state.actions_left) == ("jaina", 8)


@pytest.mark.parametrize("policy", ["heuristic", "expert"])
def test_the_policies_spend_a_second_wind(policy):
    def actions_a_turn(content):
        games = play(GAME, policy, 30, content, heroes="jaina,tirion")
        actions = ["moves", "flight_paths", "fights", "quest_actions", "rests"]
        return games[[*actions, "uses_jaina_teleport", "uses_tirion_press_forward"]].sum().sum() / games["turns"].sum()

    # Four more actions in every other turn would make six a turn, if no game ended in the middle of one.
    assert actions_a_turn(GAME.boxed_content) < 4.3 < 5 < actions_a_turn(checked(SECOND_WIND))


def test_a_bomb_hurts_the_heroes_where_it_lands():
    scene = scene_with(BOMBER)
    scene.put("frosthold", "jaina")
    scene.enemies("frosthold", 1)
    scene.do("use it")
    assert (scene.on("frosthold"), scene.health("new"), scene.health("jaina")) == ((0, 0), 7, 4)


def test_a_medic_heals_one_chosen_hero_on_the_space():
    scene = scene_with(MEDIC, "new,jaina,tirion")
    scene.put("dalaran", "jaina")
    scene.set_health("jaina", 1)
    scene.do("use it")
    assert scene.options() == ["choose new dalaran", "choose jaina dalaran"]
    scene.do("choose jaina dalaran", "use it", "choose new dalaran")
    assert (scene.health("jaina"), uses(scene, "it")) == (3, 1)
    assert "New uses it." in story(scene)


@pytest.mark.parametrize("players", [1, 3])
def test_nobody_contributes_to_a_quest_that_takes_every_card_away(players):
    scene = scene_with(DICE_ONLY, "muradin,jaina,thrall", quests="new", players=players)
    for hero in scene.hero_keys:
        scene.put("dalaran", hero)
        scene.give(hero, "travel-2", "travel-2")
    scene.dice(HIT, BLOCK)
    scene.do("quest")
    assert scene.progress("new") == 1


def test_a_pit_leaves_an_abomination_behind():
    scene = scene_with(PIT, "tirion,jaina", quests="new")
    scene.finish_quest("new")
    assert scene.on("dalaran") == (0, 1)


def test_a_hero_contributes_from_afar_with_no_word_on_whose_quests():
    text = NEW_HERO + 'when = "always"\nduring = ["quest"]\neffects = [{ do = "contribute_from_afar" }]'
    scene = scene_with(text, "jaina,new")
    scene.put("ulduar", "jaina")
    scene.give("new", "travel-2")
    scene.dice(BLOCK, BLOCK)
    scene.do("quest")
    assert (scene.progress("ulduar"), uses(scene, "it")) == (1, 1)


@pytest.mark.parametrize("policy", ["heuristic", "expert", pytest.param("search:10", marks=pytest.mark.slow)])
def test_every_policy_has_a_warden_calm_nearly_every_turn_of_the_wardens(policy):
    games = play(GAME, policy, 10, checked(WARDEN), heroes="new,jaina")
    assert games["uses_new_it"].sum() > 0.4 * games["turns"].sum()


def test_a_forced_ability_that_would_change_nothing_keeps_its_one_use():
    text = NEW_HERO + 'when = "enter"\nlimit = "once_a_game"\neffects = [{ do = "heal", amount = 3 }]'
    scene = scene_with(text)
    scene.do("move frosthold")
    assert uses(scene, "it") == 0
    scene.set_health("new", 1)
    scene.do("move dalaran", "move frosthold")
    assert (scene.health("new"), uses(scene, "it")) == (4, 1)


def test_one_abilitys_roll_does_not_change_what_another_counts():
    text = f"""{NEW_HERO}
        when = "after_action"
        during = ["quest"]
        effects = [{{ do = "roll" }}, {{ do = "despair", per = "success" }}]
        [heroes.new.abilities.drain]
        when = "after_action"
        during = ["quest"]
        effects = [{{ do = "heal", per = "success" }}]
    """
    scene = scene_with(text)
    scene.put("ulduar", "new")
    scene.set_health("new", 3)
    scene.dice(DOUBLE, DOUBLE, BLOCK)
    scene.do("quest")
    # Ulduar deals 2 damage, and cancels one of the 4 successes.
    assert (scene.health("new"), scene.despair) == (3 - 2 + 3, {})


def test_an_effect_counts_its_own_fight_though_another_ability_rolls_after_it():
    text = f"""{NEW_HERO}
        when = "action"
        effects = [{{ do = "fight", unharmed = true }}, {{ do = "heal", per = "success" }}]
        [heroes.new.abilities.echo]
        when = "after_action"
        during = ["fight"]
        effects = [{{ do = "roll" }}, {{ do = "despair", per = "success" }}]
    """
    scene = scene_with(text)
    scene.enemies("dalaran", ghouls=1)
    scene.set_health("new", 1)
    scene.dice(DOUBLE, HIT, BLOCK)
    scene.do(next(option for option in scene.options() if option.endswith("it")))
    assert (scene.health("new"), scene.despair) == (1 + 3, {})


def test_a_second_wind_does_not_bring_back_the_actions_that_were_passed():
    scene = scene_with(SECOND_WIND, "jaina,tirion")
    scene.do("pass")
    assert (scene.state.turn, scene.state.actions_left) == (1, 4)


def test_a_bonus_for_fights_on_connected_spaces_needs_a_way_to_fight_there():
    text = """[heroes.{}.abilities.it]
        when = "always"
        during = ["fight"]
        where = "connected"
        effects.do = "add_successes"
    """
    with pytest.raises(InputError, match="can never take place"):
        checked(text.format("jaina"))
    scene = scene_with(text.format("sylvanas"), "sylvanas,jaina")
    scene.enemies("valgarde", 3)
    scene.dice(HIT, HIT)
    scene.do("use wailing-arrow")
    assert scene.on("valgarde") == (0, 0)


def test_a_replay_says_where_a_quest_lies_and_does_not_have_a_kept_reward_played():
    feast = '\n[rewards.feast]\nname = "Feast"\nabilities.it = { when = "receipt", effects.do = "heal" }'
    scene = scene_with(PIT + feast, "tirion,jaina", quests="new")
    scene.set_health("tirion", 4)
    scene.finish_quest("new", "feast")
    assert {"Quest: New on Dalaran, 2 damage, track TTTTTTTTTTTTT.", "Tirion Fordring uses Feast."} <= set(story(scene))
