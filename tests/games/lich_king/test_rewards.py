"""Each reward, and when rewards can be played."""

import pytest

from lichsim.games.lich_king.engine.codes import Event, Step
from tests.games.lich_king.scene import BLOCK, FAR_NORTH, HIT, Scene


def test_borrowed_time_gives_the_current_player_three_actions_that_need_not_be_used():
    scene = Scene()
    scene.give("jaina", "borrowed-time")
    scene.do(*["move dalaran", "move the-breach"] * 2, "use borrowed-time")
    assert (scene.state.actions_left, scene.hand("jaina"), scene.discards()) == (3, [], [])
    scene.do("move dalaran", "pass")
    assert (scene.decider, scene.state.actions_left) == ("jaina", 4)


def test_ruling_18_borrowed_time_cannot_follow_a_defeat():
    scene = Scene()
    scene.give("jaina", "borrowed-time", "blessing-of-the-light")
    scene.put("the-nexus", "tirion")
    scene.set_health("tirion", 1)
    scene.dice(HIT, HIT)
    scene.do("quest")
    assert scene.options() == ["pass", "use everyone", "use one-hero"]


def test_new_allies_gives_the_current_player_up_to_two_ordinary_discards():
    scene = Scene()
    scene.give("tirion", "heal", "heal", "travel-2", "blessing-of-the-light")
    scene.do(
        "play heal tirion",
        "play heal tirion",
        "play travel-2 tirion",
        "choose tirion dalaran",
        "use everyone",
    )
    scene.hero_deck(rises=1, strongholds=1)
    scene.end_turn()
    scene.give("tirion", "new-allies")
    scene.do("use new-allies")
    assert scene.choices() == {"heal", "travel-2"}
    scene.do("choose jaina heal")
    assert "pass" in scene.options()
    scene.do("choose jaina travel-2")
    assert (scene.hand("jaina"), scene.discards(), scene.step) == (
        ["travel-2", "heal"],
        ["heal"],
        Step.ACTIONS,
    )


def test_new_allies_can_bring_on_the_hand_limit():
    scene = Scene()
    scene.give("tirion", "heal")
    scene.do("play heal tirion")
    scene.give("tirion", *["defend"] * 7)
    scene.give("jaina", "new-allies")
    scene.do("use new-allies", "choose tirion heal")
    assert scene.options() == ["discard defend tirion", "discard heal tirion"]


def test_one_quiet_night_skips_the_ghouls_and_abominations_of_one_turn():
    scene = Scene()
    scene.enemies("dalaran", abominations=1)
    scene.give("jaina", "one-quiet-night")
    scene.do("use one-quiet-night", "pass")
    assert (scene.state.ghoul_spaces, scene.on("dalaran"), len(scene.hand("tirion"))) == (0, (0, 1), 2)
    scene.end_turn()
    assert (scene.state.ghoul_supply, scene.on("the-breach")) == (34, (0, 1))


@pytest.mark.parametrize(("heroes", "left", "health"), [("tirion,jaina", 2, 6), ("tirion,varian", 1, 7)])
def test_ruling_14_gunship_support_moves_any_hero_and_fight_abilities_apply(heroes, left, health):
    scene, ally = Scene(heroes), heroes.split(",")[1]
    scene.enemies("gundrak", 3)
    scene.give("tirion", "gunship-support")
    scene.dice(HIT, BLOCK)
    scene.do("use gunship-support")
    assert scene.choices() == set(scene.space_keys) - {"icecrown-citadel"}
    scene.do(f"choose {ally} gundrak", f"choose {ally} gundrak")
    assert (scene.on("gundrak"), scene.health(ally), scene.state.actions_left) == ((left, 0), health, 4)


def test_the_fight_of_gunship_support_is_optional():
    scene = Scene()
    scene.enemies("gundrak", 3)
    scene.give("tirion", "gunship-support")
    scene.do("use gunship-support", "choose jaina gundrak", "pass")
    assert (scene.where("jaina"), scene.on("gundrak"), scene.step) == ("gundrak", (3, 0), Step.ACTIONS)


def test_argent_crusaders_split_five_damage_around_one_hero():
    scene = Scene()
    scene.put("azjol-nerub", "tirion")
    scene.enemies("valiance-keep", 2)
    scene.enemies("warsong-hold", 1, 2)
    scene.enemies("the-wrathgate", 3)
    scene.give("tirion", "argent-crusaders")
    scene.do("use argent-crusaders", "choose jaina valiance-keep")
    assert scene.choices() == {"valiance-keep", "warsong-hold"}
    scene.do("hit_abomination warsong-hold")
    assert "hit_abomination warsong-hold" not in scene.options()
    scene.do("choose tirion valiance-keep", "choose tirion warsong-hold")
    assert (scene.on("valiance-keep"), scene.on("warsong-hold"), scene.step) == ((1, 0), (0, 1), Step.ACTIONS)
    assert scene.health("jaina") == 6


def test_knights_of_the_ebon_blade_split_three_damage_in_one_region():
    scene = Scene()
    for space in ("gundrak", "dalaran", "ulduar", "valgarde"):
        scene.enemies(space, 2)
    scene.enemies("frosthold", abominations=1)
    scene.give("jaina", "knights-of-the-ebon-blade")
    scene.do("use knights-of-the-ebon-blade")
    assert {"hit_abomination frosthold", "choose jaina valgarde"} <= set(scene.options())
    scene.do("choose jaina gundrak")
    assert scene.choices() == {"gundrak", "dalaran", "ulduar"}
    scene.do("choose jaina dalaran", "choose jaina gundrak")
    assert (scene.on("gundrak"), scene.on("dalaran"), scene.step) == ((0, 0), (1, 0), Step.ACTIONS)


def test_alexstraszas_cleansing_works_inside_the_scourge_rises_and_spares_abominations():
    scene = Scene()
    scene.hero_deck(rises=1)
    scene.scourge_deck("kolramas", "gundrak", discards=["valgarde"])
    scene.give("jaina", "alexstraszas-cleansing", "blessing-of-the-light")
    scene.do("pass", "pass")
    assert (scene.options(), scene.on("gundrak")) == (["pass", "use alexstraszas-cleansing"], (3, 1))
    scene.do("use alexstraszas-cleansing")
    assert scene.choices() == {"gundrak", "valgarde"}
    scene.do("choose jaina gundrak")
    deck = scene.state.scourge_deck
    assert [scene.spaces_in(layer) for layer in deck.layers[: deck.layer_count]] == [
        {"kolramas"},
        {"valgarde"},
    ]
    assert scene.on("gundrak") == (0, 1)


@pytest.mark.parametrize(
    ("plays", "health"),
    [(["use everyone"], [3, 6, 7]), (["use one-hero", "choose tirion the-breach"], [8, 5, 7])],
)
def test_blessing_of_the_light_heals_all_by_two_or_one_fully(plays, health):
    scene = Scene("tirion,jaina,thrall")
    scene.set_health("tirion", 1)
    scene.set_health("jaina", 5)
    scene.give("thrall", "blessing-of-the-light")
    scene.do(*plays)
    assert (list(scene.state.health[:3]), scene.hand("thrall")) == (health, [])


def test_onward_to_victory_shares_five_single_moves_at_once():
    scene = Scene()
    scene.give("tirion", "onward-to-victory")
    scene.do("use onward-to-victory")
    assert "choose tirion frosthold" not in scene.options()
    scene.do(
        "choose tirion dalaran",
        "choose jaina azjol-nerub",
        "choose jaina the-wrathgate",
        "choose jaina dalaran",
    )
    assert all(name == "pass" or name.startswith("choose") for name in scene.options())
    scene.do("choose tirion frosthold")
    assert (scene.where("tirion"), scene.where("jaina"), scene.step, scene.state.actions_left) == (
        "frosthold",
        "dalaran",
        Step.ACTIONS,
        4,
    )


def test_ruling_12_the_windows_of_a_turn():
    scene = Scene()
    scene.give("jaina", "blessing-of-the-light")
    scene.hero_deck(rises=2)
    assert "use everyone" in scene.options()
    scene.do(*["move dalaran", "move the-breach"] * 2)
    windows = []
    while scene.state.turn == 1:
        if "use everyone" in scene.options():
            revealed = sum(not from_bottom for _, from_bottom, _ in scene.events(Event.SCOURGE_CARD)) - 9
            windows.append((scene.state.acting, scene.state.rises, revealed, len(scene.events(Event.ABOMINATION_MOVE))))
        scene.do(scene.options()[0])
    assert windows == [
        (True, 0, 0, 0),  # After the last action.
        (False, 0, 0, 0),  # Before the hero draw.
        (False, 1, 0, 0),  # Between two The Scourge Rises.
        (False, 2, 0, 0),  # Before each of three Scourge cards, and never once it is drawn.
        (False, 2, 1, 0),
        (False, 2, 2, 0),
        (False, 2, 3, 0),  # Before the abominations.
    ]


def test_ruling_12_one_quiet_night_played_mid_spawn_skips_what_remains():
    scene = Scene()
    scene.enemies("dalaran", abominations=1)
    scene.give("jaina", "one-quiet-night")
    scene.do("pass", "pass", "pass", "use one-quiet-night")
    assert (scene.spaces_in(scene.state.ghoul_spaces), scene.on("dalaran"), scene.state.turn) == (
        {FAR_NORTH[0]},
        (0, 1),
        2,
    )


def test_ruling_19_a_reward_brings_on_the_hand_limit_at_once_and_is_played_but_never_discarded():
    scene = Scene()
    scene.give("tirion", *["defend"] * 7)
    scene.give("jaina", "blessing-of-the-light")
    scene.finish_quest("ulduar", "borrowed-time")
    assert (scene.step, scene.options()) == (Step.HAND_LIMIT, ["discard defend tirion", "use borrowed-time"])
    scene.do("use borrowed-time")
    assert (scene.hand("tirion"), scene.state.actions_left) == (["defend"] * 7, 6)


@pytest.mark.parametrize(("tirion", "may_play"), [("gundrak", True), ("dalaran", False)])
def test_solo_fight_cards_reach_a_gunship_fight_only_on_the_current_heros_space(tirion, may_play):
    scene = Scene("tirion,jaina,thrall", players=1)
    scene.put(tirion, "tirion")
    scene.enemies("gundrak", 3)
    scene.give("tirion", "gunship-support", "fight-2")
    scene.do("use gunship-support", "choose jaina gundrak", "choose jaina gundrak")
    assert ("play fight-2 jaina" in scene.options()) == may_play


def test_a_gunship_fight_that_defeats_the_current_hero_ends_the_action_step():
    scene = Scene()
    scene.set_health("tirion", 1)
    scene.enemies("gundrak", 3)
    scene.give("jaina", "gunship-support")
    scene.dice(HIT, HIT)
    scene.do("use gunship-support", "choose tirion gundrak", "choose tirion gundrak")
    assert (scene.despair, scene.decider) == ({"hero_defeat": 2}, "jaina")


def test_onward_to_victory_can_be_played_for_no_move_to_meet_the_hand_limit():
    scene = Scene()
    scene.give("tirion", *["heal"] * 5, "onward-to-victory")
    scene.do("pass", "pass", "use onward-to-victory", "pass")
    assert (len(scene.hand("tirion")), scene.where("tirion"), scene.decider) == (7, "the-breach", "jaina")
