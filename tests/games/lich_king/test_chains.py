"""The order in which triggered abilities resolve, how their chains end, and how long lasting effects hold."""

import pytest

from lichsim.games.lich_king.engine.codes import Event
from tests.games.lich_king.scene import BLOCK, FAR_NORTH, HIT, Scene


def hero(**abilities):
    return {"abilities": {"remove": True, **abilities}}


def on(when, *effects, **more):
    return {"when": when, "effects": list(effects), **more}


def test_answers_to_one_event_go_in_the_order_of_the_content_and_each_ends_before_the_next():
    changes = {
        "heroes": {
            "jaina": hero(
                first=on("turn_end", {"do": "hurt", "amount": 3}),
                second=on("turn_end", {"do": "spawn", "per": "missing_health"}),
                inner=on("damage_taken", {"do": "heal", "amount": 2}),
            )
        },
        "quests": {
            "ulduar": hero(last=on("turn_end", {"do": "spawn_abomination", "per": "ghoul", "where": "dalaran"}))
        },
    }
    scene = Scene("jaina,tirion", changes)
    scene.put("dalaran", "jaina")
    scene.end_turn()
    assert (scene.health("jaina"), scene.on("dalaran")) == (5, (1, 1))


def test_two_abilities_that_answer_each_others_damage_stop_after_one_answer_each():
    thorns = hero(thorns=on("damage_taken", {"do": "hurt", "who": "others"}), prick=on("action", {"do": "hurt"}))
    scene = Scene("jaina,tirion", {"heroes": {"jaina": thorns, "tirion": thorns}})
    scene.do("use prick")
    assert (scene.health("jaina"), scene.health("tirion"), scene.state.actions_left) == (4, 7, 3)


@pytest.mark.parametrize(
    ("duration", "removed"),
    [
        ("next_action", [2, 0, 0]),
        ("until_used", [2, 0, 0]),
        ("turn", [2, 2, 0]),
        ("until_next_turn", [2, 2, 0]),
        ("game", [2, 2, 2]),
    ],
)
def test_a_bonus_lasts_as_long_as_its_duration_says(duration, removed):
    bonus = on(
        "free_action", {"do": "add_successes", "amount": 2}, during="fight", duration=duration, limit="once_a_game"
    )
    scene, found = Scene("jaina,tirion", {"heroes": {"jaina": hero(it=bonus)}}), []
    scene.put("dalaran", "jaina")
    scene.do("use it")
    assert scene.view().heroes[0].lasting_effects
    for fight in range(3):
        for _ in range(2 * (fight == 2)):
            scene.end_turn()
        scene.enemies("dalaran", 3)
        scene.dice(BLOCK, BLOCK)
        scene.do("fight")
        while "fight" not in scene.options():
            scene.do(scene.options()[0])
        found.append(3 - scene.on("dalaran")[0])
    assert found == removed


def test_a_marker_that_an_effect_moves_to_the_end_completes_the_quest():
    push = on("action", {"do": "advance_quest", "where": "anywhere", "amount": 2})
    scene = Scene(
        "jaina,tirion", {"heroes": {"jaina": hero(it=push)}}, rewards="new-allies,borrowed-time,gunship-support"
    )
    scene.set_progress("ulduar", -2)
    scene.do("use it", "choose jaina ulduar")
    assert (len(scene.hand("jaina")), len(scene.view().quests)) == (1, 2)


def play_on_to(scene, option):
    while option not in scene.options():
        scene.do(scene.options()[0])


def test_each_heros_share_of_an_effect_ends_with_that_heros_next_turn():
    curse = on("turn_end", {"do": "add_damage", "who": "all"}, during="fight", duration="until_next_turn")
    scene, amounts = Scene("jaina,tirion,thrall", {"quests": {"ulduar": hero(it=curse)}}), []
    for _ in range(5):
        scene.scourge_deck(*FAR_NORTH)
        scene.end_turn()
        amounts.append(scene.state.lasting[0, 0])
    assert amounts == [1, 2, 2, 2, 2]


def test_a_rest_that_heals_averts_a_defeat():
    abilities = hero(fall=on("action", {"do": "hurt", "amount": 9}), it=on("would_be_defeated", {"do": "rest"}))
    scene = Scene("jaina,tirion", {"heroes": {"jaina": abilities}})
    scene.dice(HIT, HIT)
    scene.do("use fall")
    assert (scene.health("jaina"), scene.despair) == (2, {})


def test_a_defeat_ends_a_fight_that_a_card_had_interrupted():
    scene = Scene("jaina,tirion", {"heroes": {"jaina": hero(it=on("card_played", {"do": "hurt", "amount": 9}))}})
    scene.put("gundrak", "jaina")
    scene.enemies("gundrak", 3)
    scene.give("jaina", "fight-1")
    scene.dice(HIT, HIT)
    scene.do("fight", "play fight-1 jaina")
    assert (scene.on("gundrak"), scene.health("jaina"), scene.despair) == ((3, 0), 6, {"hero_defeat": 2})


def test_the_scourge_rises_never_overruns_a_space_that_an_ability_fills_meanwhile():
    extra = on("would_spawn", {"do": "spawn", "around": "there"}, limit="once_a_game")
    scene = Scene(
        "jaina,tirion", {"heroes": {"jaina": hero(it=extra, calm=on("after_action_step", {"do": "skip_spawning"}))}}
    )
    scene.hero_deck(rises=1)
    scene.end_turn()
    assert (sum(scene.state.ghouls), sum(scene.state.abominations), scene.despair) == (3, 1, {})


def test_damage_that_an_answer_deals_does_not_bring_on_the_damage_that_was_answered():
    abilities = hero(
        blow=on("action", {"do": "hurt", "amount": 6}),
        it=on("would_take_damage", {"do": "hurt", "who": "others"}),
        ward=on("card_played", {"do": "hurt", "who": "others"}, {"do": "heal", "amount": 3}),
    )
    scene = Scene("jaina,tirion", {"heroes": {"jaina": abilities}})
    scene.set_health("jaina", 3)
    card = next(key for key, own in scene.content.cards.items() if own.icon == "defend")
    scene.give("jaina", card)
    scene.do("use blow", f"play {card} jaina")
    assert (scene.health("jaina"), scene.health("tirion"), scene.despair) == (scene.content.cards[card].value, 6, {})


def test_a_hand_limit_that_falls_makes_the_hero_discard():
    shrink = on("action", {"do": "add_hand_limit", "amount": -5}, duration="turn")
    scene = Scene("jaina,tirion", {"heroes": {"jaina": hero(it=shrink)}})
    scene.give("jaina", *["fight-1"] * 4)
    scene.do("use it")
    assert (scene.hand("jaina"), scene.state.actions_left) == (["fight-1"] * 2, 3)


def test_an_action_counts_its_own_cards_though_an_answer_to_its_damage_rests():
    abilities = hero(
        breath=on("damage_taken", {"do": "rest"}),
        count=on("after_action", {"do": "spawn_abomination", "per": "card_played", "where": "dalaran"}, during="fight"),
    )
    scene = Scene("jaina,tirion", {"heroes": {"jaina": abilities}})
    scene.put("gundrak", "jaina")
    scene.enemies("gundrak", 3, 1)
    scene.give("jaina", "fight-1", "fight-1")
    scene.dice(BLOCK, HIT, HIT, HIT)
    scene.lich_king(scene.content.spaces["gundrak"].region)
    scene.do("fight", "play fight-1 jaina", "play fight-1 jaina")
    play_on_to(scene, "fight")
    assert scene.on("dalaran") == (0, 2)


def test_no_ghoul_is_pulled_into_the_closed_citadel():
    pull = on("action", {"do": "pull_ghouls", "around": "icecrown-citadel", "where": "anywhere"})
    scene = Scene("jaina,tirion", {"heroes": {"jaina": hero(it=pull)}})
    scene.enemies("gundrak", 1)
    assert "use it" not in scene.options()


@pytest.mark.parametrize(("does", "event"), [("draw", Event.DRAW), ("discard", Event.DISCARD)])
def test_heroes_draw_and_discard_in_the_order_of_play(does, event):
    scene = Scene("jaina,tirion,thrall", {"heroes": {"tirion": hero(it=on("action", {"do": does, "who": "all"}))}})
    scene.end_turn()
    for name in scene.hero_keys:
        scene.give(name, "fight-1")
    before = len(scene.events(event))
    scene.do("use it")
    assert [number for number, _, _ in scene.events(event)[before:]] == [1, 2, 0]
