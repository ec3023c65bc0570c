"""Both abilities of each hero, with the rulebook's clarifications."""

import pytest

from lichsim.games.lich_king.engine.codes import Step
from tests.games.lich_king.scene import BLOCK, DOUBLE, HIT, HIT_AND_BLOCK, Scene


@pytest.mark.parametrize(("conversions", "left"), [(0, (0, 1)), (1, (0, 1)), (2, (0, 0))])
def test_ashbringer_turns_any_rolled_blocks_into_successes(conversions, left):
    scene = Scene()
    scene.enemies("the-breach", 1, 1)
    scene.dice(HIT_AND_BLOCK, HIT_AND_BLOCK)
    scene.do("fight", *["convert_block"] * conversions, *["strike 0"] * (conversions < 2))
    assert (scene.on("the-breach"), scene.health("tirion")) == (left, 8)


def test_ashbringer_spends_the_block_and_does_nothing_in_quests():
    scene = Scene()
    scene.put("the-nexus", "tirion")
    scene.enemies("the-nexus", abominations=1)
    scene.dice(HIT, BLOCK, BLOCK, BLOCK)
    scene.do("fight", "convert_block", "quest")
    assert (scene.health("tirion"), scene.progress("the-nexus")) == (6, 0)


def test_press_forward_moves_any_other_hero_as_often_as_there_are_actions():
    scene = Scene("tirion,jaina,sylvanas")
    scene.do("use press-forward")
    assert {name.split()[1] for name in scene.options()} == {"jaina", "sylvanas"}
    assert "choose jaina dalaran" not in scene.options()
    scene.do("choose jaina the-wrathgate")
    for space in ("frosthold", "ulduar", "frosthold"):
        scene.do("use press-forward", f"choose jaina {space}")
    assert (scene.where("jaina"), scene.options()) == ("frosthold", ["pass"])


def test_teleport_moves_up_to_four_spaces_once_a_turn():
    scene = Scene("jaina,tirion")
    scene.do("use teleport")
    assert {"azjol-nerub", "frosthold"} <= scene.choices()
    assert "thryms-end" not in scene.choices()
    scene.do("choose jaina frosthold")
    assert scene.state.actions_left == 3
    assert "use teleport" not in scene.options()
    scene.end_turn()
    scene.end_turn()
    assert "use teleport" in scene.options()


@pytest.mark.parametrize("citadel_open", [False, True])
def test_teleport_passes_through_the_citadel_only_once_it_is_open(citadel_open):
    scene = Scene("jaina,tirion")
    if citadel_open:
        scene.open_citadel()
    scene.put("the-avalanche", "jaina")
    scene.do("use teleport")
    assert ("icecrown-citadel" in scene.choices()) == ("ulduar" in scene.choices()) == citadel_open


def test_frost_armor_blocks_one_in_fights_only():
    scene = Scene("jaina,tirion")
    scene.put("the-nexus", "jaina")
    scene.enemies("the-nexus", 3, 1)
    scene.dice(HIT, HIT, HIT, HIT)
    scene.do("fight")
    assert scene.health("jaina") == 5
    scene.do("quest")
    assert scene.health("jaina") == 2


def test_wailing_arrow_takes_fight_cards_from_her_space_and_not_the_target():
    scene = Scene("sylvanas,tirion,jaina")
    scene.put("vengeance-landing", "tirion")
    scene.put("valgarde", "jaina")
    scene.enemies("valgarde", 3)
    scene.enemies("vengeance-landing", 1)
    scene.give("tirion", "fight-1")
    scene.give("jaina", "fight-1")
    scene.dice(HIT, BLOCK)
    scene.do("use wailing-arrow")
    assert scene.options() == ["strike 0", "play fight-1 tirion"]
    scene.do("play fight-1 tirion")
    assert (scene.on("valgarde"), scene.where("sylvanas"), scene.health("jaina")) == (
        (1, 0),
        "vengeance-landing",
        6,
    )
    assert "use wailing-arrow" not in scene.options()


def test_ruling_14_wailing_arrow_takes_no_damage_even_from_the_lich_king():
    scene = Scene("sylvanas,tirion")
    scene.lich_king("purple")
    scene.enemies("valgarde", 3, 1)
    scene.dice(HIT, HIT)
    scene.do("use wailing-arrow")
    assert (scene.health("sylvanas"), scene.state.actions_left) == (6, 3)


def test_ruling_15_sylvanas_heals_for_her_own_cards_after_the_damage():
    scene = Scene("sylvanas,tirion")
    scene.put("vengeance-landing", "tirion")
    scene.enemies("vengeance-landing", 3, 3)
    scene.give("sylvanas", "fight-1", "defend")
    scene.give("tirion", "fight-1")
    scene.dice(BLOCK, HIT)
    scene.lich_king("purple")
    scene.set_health("sylvanas", 3)
    scene.do("fight", "play fight-1 sylvanas", "play fight-1 tirion", "strike 0", "play defend sylvanas")
    assert scene.health("sylvanas") == 3 - 1 + 2


def test_ruling_15_sylvanas_does_not_heal_out_of_a_defeat():
    scene = Scene("sylvanas,tirion")
    scene.put("the-nexus", "sylvanas")
    scene.set_health("sylvanas", 1)
    scene.give("sylvanas", "defend")
    scene.dice(HIT, HIT)
    scene.do("quest", "play defend sylvanas")
    assert scene.despair == {"hero_defeat": 2}


def test_sylvanas_does_not_heal_outside_her_own_actions():
    scene = Scene("thrall,sylvanas")
    scene.put("warsong-hold", "sylvanas")
    scene.set_health("sylvanas", 3)
    scene.enemies("warsong-hold", 1, 1)
    scene.give("sylvanas", "fight-1", "defend")
    scene.dice(BLOCK, BLOCK)
    scene.do("fight", "play fight-1 sylvanas", "pass", "choose sylvanas warsong-hold", "play defend sylvanas")
    assert scene.health("sylvanas") == 3


@pytest.mark.parametrize(("heroes", "advance"), [("muradin,jaina", 2), ("jaina,muradin", 1)])
def test_muradin_contributes_a_second_card_only_to_his_own_actions(heroes, advance):
    scene = Scene(heroes)
    scene.put("the-nexus", "muradin", "jaina")
    scene.give("muradin", *["travel-2"] * 3)
    scene.dice(BLOCK, BLOCK)
    scene.do("quest")
    assert scene.progress("the-nexus") == advance


def test_storm_bolt_removes_one_nearby_ghoul_for_free_once_a_turn():
    scene = Scene("muradin,jaina")
    assert "use storm-bolt" not in scene.options()
    for space in ("frosthold", "dalaran", "the-breach"):
        scene.enemies(space, 2)
    scene.do("use storm-bolt")
    assert scene.choices() == {"frosthold", "dalaran"}
    scene.do("choose muradin dalaran")
    assert (scene.on("dalaran"), scene.on("frosthold"), scene.state.actions_left) == ((1, 0), (2, 0), 4)
    assert "use storm-bolt" not in scene.options()


@pytest.mark.parametrize(("space", "advance"), [("the-wrathgate", 1), ("the-nexus", 1), ("dalaran", 0)])
def test_thrall_contributes_one_card_anywhere_in_his_region(space, advance):
    scene = Scene("jaina,thrall")
    scene.put("the-nexus", "jaina")
    scene.put(space, "thrall")
    scene.give("thrall", "travel-2", "travel-2")
    scene.dice(BLOCK, BLOCK)
    scene.do("quest")
    assert scene.progress("the-nexus") == advance


def test_chain_lightning_is_no_fight():
    scene = Scene("thrall,jaina")
    scene.lich_king("red")
    scene.enemies("warsong-hold", 3, 1)
    scene.give("thrall", "fight-2")
    scene.do("use chain-lightning")
    assert (scene.on("warsong-hold"), scene.health("thrall"), scene.step) == ((2, 1), 7, Step.ACTIONS)
    assert scene.state.actions_left == 3
    assert "use chain-lightning" not in scene.options()


def test_chain_lightning_can_cross_an_empty_space_but_reaches_only_three():
    scene = Scene("thrall,jaina")
    scene.enemies("the-wrathgate", 1)
    assert "use chain-lightning" not in scene.options()
    scene.enemies("azjol-nerub", 1)
    scene.do("use chain-lightning")
    assert scene.choices() == {"temple-city-of-enkilah", "valiance-keep"}
    scene.do("choose thrall valiance-keep", "choose thrall azjol-nerub")
    assert (scene.on("azjol-nerub"), scene.on("the-wrathgate"), scene.step) == ((0, 0), (1, 0), Step.ACTIONS)


@pytest.mark.parametrize(
    ("heroes", "space", "health"),
    [("liadrin,jaina", "dalaran", 4), ("jaina,liadrin", "dalaran", 4), ("jaina,liadrin", "frosthold", 3)],
)
def test_lay_on_hands_helps_whoever_rests_on_her_space(heroes, space, health):
    scene, resting = Scene(heroes), heroes.split(",")[0]
    scene.put(space, resting)
    scene.set_health(resting, 1)
    scene.dice(HIT, HIT)
    scene.do("rest")
    assert scene.health(resting) == health


def test_indomitable_is_decided_ghoul_by_ghoul():
    scene = Scene("tirion,liadrin")
    scene.hero_deck(rises=1)
    scene.scourge_deck("frosthold")
    scene.state.skip_spawning = scene.state.skip_abominations = True
    scene.do("pass")
    assert (scene.options(), scene.decider) == (["pass", "use indomitable"], "liadrin")
    scene.do("use indomitable", "pass", "use indomitable")
    assert (scene.on("frosthold"), scene.health("liadrin")) == ((1, 1), 5)


def test_ruling_17_indomitable_stops_an_overrun_and_no_defend_card_pays_for_it():
    scene = Scene("tirion,liadrin")
    scene.enemies("dalaran", 3)
    scene.give("liadrin", "defend")
    scene.scourge_deck("dalaran", "gundrak")
    scene.do("pass", "use indomitable")
    assert (scene.despair, scene.health("liadrin"), scene.on("gundrak"), scene.state.turn) == (
        {},
        6,
        (1, 0),
        2,
    )


def test_ruling_17_liadrin_cannot_pay_her_last_health():
    scene = Scene("tirion,liadrin")
    scene.set_health("liadrin", 1)
    scene.scourge_deck("dalaran", "gundrak")
    scene.do("pass")
    assert (scene.on("dalaran"), scene.state.turn) == ((1, 0), 2)


@pytest.mark.parametrize(("present", "pulls"), [(0, 2), (2, 1)])
def test_for_the_alliance_pulls_up_to_two_ghouls_and_never_above_three(present, pulls):
    scene = Scene("varian,jaina")
    scene.enemies("valgarde", present)
    scene.enemies("utgarde-keep", 3)
    scene.enemies("grizzlemaw", 3)
    scene.do("use for-the-alliance", *["choose varian utgarde-keep"] * (pulls - 1))
    assert (scene.on("valgarde"), scene.on("utgarde-keep")) == ((present + pulls, 0), (3 - pulls, 0))
    assert (scene.step, scene.state.actions_left) == (Step.ACTIONS, 4)
    assert "use for-the-alliance" not in scene.options()


def test_for_the_alliance_pulls_ghouls_onto_the_open_citadel():
    scene = Scene("varian,jaina")
    scene.open_citadel()
    scene.put("icecrown-citadel", "varian")
    scene.enemies("the-breach", 2)
    scene.do("use for-the-alliance", "pass")
    assert (scene.on("icecrown-citadel"), scene.on("the-breach")) == ((1, 0), (1, 0))


def test_whirlwind_adds_a_success_in_fights_only():
    scene = Scene("varian,jaina")
    scene.put("the-nexus", "varian")
    scene.enemies("the-nexus", abominations=1)
    scene.dice(DOUBLE, BLOCK, DOUBLE, BLOCK)
    scene.do("fight", "quest")
    assert (scene.on("the-nexus"), scene.progress("the-nexus")) == ((0, 0), 2)


def test_sylvanas_heals_for_cards_in_a_quest_action_and_in_wailing_arrow():
    scene = Scene("sylvanas,tirion")
    scene.put("ulduar", "sylvanas")
    scene.set_health("sylvanas", 2)
    scene.enemies("temple-of-storms", 3)
    scene.give("sylvanas", "defend", "fight-1")
    scene.dice(HIT, HIT, HIT, HIT)
    scene.do("quest", "play defend sylvanas", "use wailing-arrow", "play fight-1 sylvanas")
    assert scene.health("sylvanas") == 4


def test_ruling_22_indomitable_stops_the_ghoul_of_naxxramas_though_the_supply_is_empty():
    scene = Scene("liadrin,tirion")
    scene.put("naxxramas", "liadrin")
    scene.state.ghoul_supply = 0
    scene.dice(BLOCK, BLOCK)
    scene.do("quest", "use indomitable")
    assert (scene.despair, scene.health("liadrin")) == ({}, 6)


@pytest.mark.parametrize(
    ("hero", "plays"),
    [
        ("thrall", ["use chain-lightning", "choose thrall frosthold"]),
        ("muradin", ["use storm-bolt", "choose muradin frosthold"]),
        ("sylvanas", ["use wailing-arrow"]),
        ("varian", ["use for-the-alliance", "choose varian frosthold"]),
    ],
)
def test_a_heros_effects_never_damage_another_hero(hero, plays):
    scene = Scene(f"{hero},jaina,tirion")
    scene.put("dalaran", hero, "jaina")
    scene.put("frosthold", "tirion")
    scene.enemies("dalaran", 1)
    scene.enemies("frosthold", 3, 1)
    scene.dice(HIT, HIT)
    scene.do(*plays)
    assert scene.on("frosthold")[0] < 3
    assert (scene.health("jaina"), scene.health("tirion")) == (6, 8)
