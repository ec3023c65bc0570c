"""The rulebook's worked examples."""

from tests.games.lich_king.scene import DOUBLE, HIT, HIT_AND_BLOCK, Scene


def test_fight_thrall_against_three_ghouls_and_an_abomination():
    scene = Scene("thrall,jaina")
    scene.enemies("warsong-hold", ghouls=3, abominations=1)
    scene.dice(HIT, HIT_AND_BLOCK)
    scene.do("fight")
    assert scene.on("warsong-hold") == (1, 1)
    assert scene.health("thrall") == 7 - 1


def test_quest_tirion_and_sylvanas_at_naxxramas():
    scene = Scene("tirion,sylvanas")
    scene.put("naxxramas", "tirion", "sylvanas")
    scene.set_progress("naxxramas", 2)  # The third space, as the first is blank.
    scene.give("tirion", "fight-2")
    scene.give("sylvanas", "heal")
    scene.dice(HIT, HIT_AND_BLOCK)
    scene.do("quest")
    assert scene.progress("naxxramas") == 2 + 4
    assert (scene.health("tirion"), scene.health("sylvanas")) == (8 - 1, 6)
    assert scene.on("naxxramas") == (1, 0)
    assert (scene.hand("tirion"), scene.hand("sylvanas")) == (["fight-2"], ["heal"])


def test_fight_cards_thrall_and_jaina_clear_the_space():
    scene = Scene("thrall,jaina")
    scene.put("warsong-hold", "jaina")
    scene.enemies("warsong-hold", ghouls=1, abominations=1)
    scene.give("thrall", "fight-1")
    scene.give("jaina", "fight-1")
    scene.dice(HIT, HIT_AND_BLOCK)
    scene.do("fight", "play fight-1 thrall", "play fight-1 jaina")
    assert scene.on("warsong-hold") == (0, 0)
    assert scene.health("thrall") == 7
    assert scene.discards() == ["fight-1", "fight-1"]


def test_an_abomination_moves_onto_thrall_and_strikes():
    scene = Scene("thrall,sylvanas")
    scene.enemies("the-nexus", abominations=1)
    scene.end_turn()
    assert (scene.on("the-nexus"), scene.on("warsong-hold")) == ((0, 0), (0, 1))
    assert scene.health("thrall") == 7 - 1


def test_chain_lightning_reaches_both_groups_shown():
    for group in (["the-nexus", "valiance-keep"], ["temple-city-of-enkilah", "azjol-nerub"]):
        scene = Scene("thrall,sylvanas")
        for space in ["warsong-hold", *group]:
            scene.enemies(space, ghouls=2)
        scene.do("use chain-lightning", *(f"choose thrall {space}" for space in group))
        assert [scene.on(space) for space in ["warsong-hold", *group]] == [(1, 0)] * 3


def test_solo_a_travel_card_moves_tirion_or_liadrin():
    scene = Scene("tirion,liadrin,muradin", players=1)
    scene.put("ulduar", "tirion", "liadrin")
    scene.give("tirion", "travel-2")
    assert {name for name in scene.options() if "travel" in name} == {
        "play travel-2 tirion",
        "play travel-2 liadrin",
    }


def test_solo_liadrin_contributes_one_card_alone_and_three_in_company():
    for company, cards in (([], 1), (["tirion", "muradin"], 3)):
        scene = Scene("liadrin,tirion,muradin", players=1)
        scene.put("naxxramas", "liadrin", *company)
        scene.give("liadrin", *["fight-1"] * 4, "heal", "heal")
        scene.dice(HIT, DOUBLE)
        scene.do("quest")
        assert scene.progress("naxxramas") == 3 + cards
