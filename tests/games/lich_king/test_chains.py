"""The order in which triggered abilities resolve, how their chains end, and how long lasting effects hold."""

import pytest

from tests.games.lich_king.scene import BLOCK, Scene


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
