"""Each hero's flip power."""

import pytest

from tests.games.wow_tcg.scene import FILLER, Scene, side

ANIKA, KOR = "anika-berlyn", "kor-cindervein"


def flip(scene, cost, *answers):
    """Use the hero power of the player with priority, and check that it costs resources and works once a game."""
    seat = scene.state.seat
    left = scene.ready(seat) - cost
    scene.use(seat, *answers)
    assert scene.ready(seat) == left
    assert "flipped" in scene[seat].marks
    assert not scene.can("use", seat)
    return scene


def picks(scene):
    return sorted(move.card or move.number for move in scene.moves if move.kind == "pick")


@pytest.mark.parametrize(
    "hero",
    ["boris-brightbeard", "dizdemona", "timmo-shadestep", "grennan-stormspeaker", "radak-doombringer", "tazo"],
)
def test_power_is_for_its_own_turn_only(hero):
    scene = Scene(side(hero, play="bloodclaw")).exhaust("bloodclaw")
    assert scene.can("use", 0)
    assert not scene.next_turn().to_stage("end", seat=0).exhaust("bloodclaw").can("use", 0)


def test_boris_heals_as_much_as_is_paid_and_stays_flipped():
    scene = Scene(side("boris-brightbeard", play=ANIKA)).hurt(ANIKA, 5)
    assert flip(scene, 4, 4, ANIKA)[ANIKA].damage == 1
    assert not scene.next_turn().next_turn().can("use", 0)


def test_dizdemona_takes_the_damage_that_she_deals_to_an_ally():
    scene = Scene(side("dizdemona"), side(play=ANIKA)).do("use", 0, 5)
    assert picks(scene) == [ANIKA]
    scene.resolve(ANIKA)
    assert (scene[0].damage, scene[ANIKA].damage, scene.ready()) == (5, 5, 7)


def test_elendril_sharpens_his_own_ranged_weapons_for_the_turn():
    scene = Scene(side("elendril", play="ancient-bone-bow krol-blade"), side(play="dwarven-hand-cannon"))
    flip(scene, 1)
    assert [scene[key].atk for key in ("ancient-bone-bow", "krol-blade", "dwarven-hand-cannon")] == [5, 3, 1]
    assert scene.next_turn()["ancient-bone-bow"].atk == 2


def test_graccus_prevents_the_next_three_damage():
    scene = Scene(side("graccus", play=ANIKA, hand="fire-blast fire-blast"))
    assert flip(scene, 3, ANIKA).play("fire-blast", ANIKA)[ANIKA].damage == 0
    assert scene.play("fire-blast", ANIKA)[ANIKA].damage == 1


def test_the_shield_of_graccus_lapses_with_the_turn():
    scene = Scene(side("graccus"), side(play=KOR))
    assert flip(scene, 3, 0).next_turn().fight(KOR, 0)[0].damage == 3


def test_litori_calls_off_a_proposed_attack_for_the_turn():
    scene = Scene(side(play=KOR), side("litori-frostburn")).do("attack", KOR, 1).to_stage("proposal", seat=1)
    flip(scene, 2, KOR).to_stage("action")
    assert scene[1].damage == 0
    assert "exhausted" not in scene[KOR].marks
    assert not scene.can("attack", KOR)
    assert scene.next_turn().next_turn().can("attack", KOR)


def test_moonshadow_trades_her_hand_for_as_many_cards():
    scene = flip(Scene(side("moonshadow", hand="maul bash innervate", deck=100)), 3)
    assert len(scene.hand()) == 3
    assert FILLER in scene.hand()
    assert scene.graveyard() == []
    assert scene.viewer.view(scene.state, 0, {}).me.deck_size == 100


def test_timmo_destroys_an_exhausted_ally():
    scene = Scene(side("timmo-shadestep"), side(play=f"{ANIKA} {KOR}"))
    assert not scene.can("use", 0)
    assert flip(scene.exhaust(ANIKA), 5, ANIKA).in_play(1) == [KOR]


def test_warrax_protects_for_one_turn():
    scene = Scene(side(play="vaerik-proudhoof"), side("warrax", play=KOR))
    flip(scene.do("attack", "vaerik-proudhoof", KOR).to_stage("attack", seat=1), 1).to_stage("action", 1)
    assert (scene[1].damage, scene[KOR].damage) == (5, 0)
    assert "protector" not in scene.next_turn()[1].marks


def test_gorebelly_discounts_only_the_next_melee_strike():
    scene = flip(Scene(side("gorebelly", play="rod-of-the-ogre-magi galway-steamwhistle")), 1)
    assert scene.fight(0, 1, weapon="rod-of-the-ogre-magi").ready() == 8
    scene.use("galway-steamwhistle", "rod-of-the-ogre-magi")
    assert scene.fight(0, 1, weapon="rod-of-the-ogre-magi").ready() == 4


def test_gorebelly_discounts_no_ranged_strike_and_nothing_next_turn():
    scene = flip(Scene(side("gorebelly", play="ancient-bone-bow krol-blade")), 1)
    assert scene.fight(0, 1, weapon="ancient-bone-bow").ready() == 7
    assert scene.next_turn().next_turn().fight(0, 1, weapon="krol-blade").ready() == 9


def test_grennan_damages_one_character_and_heals_another():
    scene = Scene(side("grennan-stormspeaker")).hurt(0, 5).do("use", 0, 1)
    assert not scene.can("pick", 1)
    scene.resolve(0)
    assert (scene[0].damage, scene[1].damage, scene.ready()) == (2, 3, 5)


@pytest.mark.parametrize(("form", "damage"), [("stealth", 2), ("", 5)])
def test_kayleitha_in_stealth_takes_no_combat_damage_for_the_turn(form, damage):
    scene = Scene(side(play=KOR, hand="fire-blast"), side("kayleitha", play=form))
    flip(scene.do("attack", KOR, 1).to_stage("defense", seat=1), 2).to_stage("action")
    assert scene.play("fire-blast", 1)[1].damage == damage
    assert scene.next_turn().next_turn().fight(KOR, 1)[1].damage == damage + 3


def test_kayleitha_is_covered_only_while_her_stealth_lasts():
    scene = Scene(side("kayleitha", play="stealth", hand="dispel-magic"), side(play=KOR))
    flip(scene, 2).play("dispel-magic", "stealth", False)
    assert scene.fight(0, KOR)[0].damage == 3


@pytest.mark.parametrize(("cards", "damage"), [(2, 5), (8, 0)])
def test_omedus_punishes_a_small_hand(cards, damage):
    scene = Scene(side("omedus-the-punisher", hand=KOR), side(hand=f"{KOR} " * cards))
    assert flip(scene, 3, 1)[1].damage == damage


def test_radak_spends_a_pet_and_its_cost_for_as_much_damage():
    scene = Scene(side("radak-doombringer", play=f"sarmoth {ANIKA}")).do("use", 0)
    assert picks(scene) == [3]
    scene.resolve(3, 1, "sarmoth")
    assert (scene[1].damage, scene.graveyard(), scene.ready()) == (3, ["sarmoth"], 7)
    assert not scene.can("use", 0)


def test_senzir_takes_back_a_pet():
    scene = Scene(side("senzir-beastwalker", graveyard=f"fury {KOR}"), side(graveyard="bloodclaw"))
    scene.do("use", 0).do("pass").do("pass")
    assert picks(scene) == ["fury"]
    scene.resolve("fury")
    assert (scene.hand(), scene.graveyard(), scene.ready()) == (["fury"], [KOR], 7)


def test_tazo_deals_three_fire_damage():
    scene = Scene(side("tazo", hand="world-in-flames", resources=11))
    assert flip(scene.play("world-in-flames"), 3, 1)[1].damage == 3 * 2


def test_thangal_readies_himself_in_bear_form():
    scene = Scene(side("thangal", hand="bear-form")).exhaust(0)
    assert not scene.can("use", 0)
    assert "exhausted" not in flip(scene.play("bear-form"), 3)[0].marks
