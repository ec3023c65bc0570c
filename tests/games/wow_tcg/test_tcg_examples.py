"""The rulebook's worked examples. Where one speaks of a card that the set lacks, the card is made up here."""

import pytest

from lichsim.games.wow_tcg.content.legality import deck_errors
from lichsim.games.wow_tcg.content.schema import Deck
from lichsim.games.wow_tcg.engine.codes import Event, Zone
from lichsim.games.wow_tcg.game import GAME
from tests.games.wow_tcg.scene import FILLER, Scene, side


def instant(*effects):
    powers = [{"when": "play", "effects": list(effects)}]
    return {"name": "Example", "type": "ability", "keywords": ["instant"], "cost": 1, "powers": powers}


def made_up(**cards):
    return {"cards": {key: card | {"name": key.title()} for key, card in cards.items()}}


WARD = instant({"do": "shield", "on": "me", "amount": 2})


def errors_of(hero, cards):
    return list(deck_errors(GAME.boxed_content, Deck(name="Example", hero=hero, cards=cards), sealed=False))


def test_an_ability_exhausts_the_one_ally_that_it_targets():
    scene = Scene(side(hand="exhaustion"), side(play="kor-cindervein parvink")).play("exhaustion", "kor-cindervein")
    assert "exhausted" in scene["kor-cindervein"].marks
    assert "exhausted" not in scene["parvink"].marks


def test_a_second_fire_totem_sends_one_of_them_to_the_graveyard():
    scene = Scene(side(play="searing-totem", hand="searing-totem"))
    old = scene.slot("searing-totem")
    scene.play("searing-totem", old)
    assert scene.in_play(0) == scene.graveyard() == ["searing-totem"]
    assert scene.slot("searing-totem") != old


def test_two_copies_of_an_ally_that_is_not_unique_both_stay():
    scene = Scene(side(play="grint-sundershot", hand="grint-sundershot")).play("grint-sundershot")
    assert scene.in_play(0) == ["grint-sundershot"] * 2


def test_a_quest_helps_to_pay_for_itself_and_is_then_only_a_resource():
    quest = "your-fortune-awaits-you"
    scene = Scene(side(quests=quest, resources=3)).complete(quest)
    assert (scene.hand(), scene.ready()) == ([FILLER], 0)
    scene.next_turn().next_turn()
    assert scene.ready() == 3
    assert not scene.can("complete")


def test_a_hand_of_dear_abilities_is_shuffled_back_for_seven_new_cards():
    scene = Scene(side(hand="starfire " * 7, resources=0, deck=53))
    scene.rules.opening_hand = 7
    scene.restart(0, 0)
    first = scene.hand()
    scene.answer(True)
    assert len(scene.hand()) == 7
    assert len(scene.pile(0, Zone.DECK)) == 53
    assert (scene.hand() + scene.pile(0, Zone.DECK)).count("starfire") == 7
    assert len(scene.events(Event.DRAW)) == len(first) + 7 + 7


def test_an_ally_destroys_a_weaker_one_and_keeps_the_damage_that_it_took():
    scene = Scene(side(play="saltwater-snapjaw"), side(play="kagra-of-the-crossroads"))
    scene.fight("saltwater-snapjaw", "kagra-of-the-crossroads")
    assert scene.graveyard(1) == ["kagra-of-the-crossroads"]
    assert scene["saltwater-snapjaw"].damage == 1
    assert "exhausted" in scene["saltwater-snapjaw"].marks


def test_a_wounded_hero_strikes_an_ally_down_and_ends_with_seven_damage():
    scene = Scene(side("litori-frostburn", play="barman-shanker"), side(play="kagra-of-the-crossroads")).hurt(0, 6)
    scene.fight(0, "kagra-of-the-crossroads", weapon="barman-shanker")
    assert scene.graveyard(1) == ["kagra-of-the-crossroads"]
    assert (scene[0].health, scene[0].damage, scene.ready()) == (25, 7, 8)
    assert "exhausted" in scene[0].marks & scene["barman-shanker"].marks


def test_steelhorn_takes_the_attack_that_kor_meant_for_voss():
    scene = Scene(side(play="kor-cindervein"), side(play="voss-treebender guardian-steelhorn"))
    scene.do("attack", "kor-cindervein", "voss-treebender").to_stage("defense", "guardian-steelhorn")
    assert {"exhausted", "defending"} <= scene["guardian-steelhorn"].marks
    scene.to_stage("action")
    assert (scene.in_play(1), scene["voss-treebender"].damage) == (["voss-treebender"], 0)
    assert (scene.graveyard(0), scene.graveyard(1)) == (["kor-cindervein"], ["guardian-steelhorn"])


def test_bash_stays_until_the_moment_the_hero_strikes_with_the_twig():
    scene = Scene(side("thangal", play="twig-of-the-world-tree", hand="bash")).play("bash", 1)
    assert {"bear-form", "protector"} <= scene[0].marks
    scene.do("attack", 0, 1).to_stage("defense")
    assert "bash" in scene.in_play(0)
    scene.do("strike", "twig-of-the-world-tree")
    assert scene.graveyard() == ["bash"]
    assert not {"bear-form", "protector"} & scene[0].marks


def test_primal_mending_in_response_to_shield_bash_leaves_the_ally_with_one_damage():
    scene = Scene(side(hand="shield-bash"), side(play="kor-cindervein", hand="primal-mending"))
    scene.hurt("kor-cindervein", 2).do("play", "shield-bash", "kor-cindervein").do("pass")
    scene.do("play", "primal-mending", "kor-cindervein").do("pass").do("pass")
    assert (scene["kor-cindervein"].damage, scene.state.chain_length) == (0, 1)
    assert scene.resolve()["kor-cindervein"].damage == 1


def test_an_ability_whose_target_is_destroyed_in_response_draws_no_card():
    cards = made_up(
        shot=instant({"do": "damage", "on": "target ally", "amount": 2}, {"do": "draw", "amount": 1}),
        doom=instant({"do": "destroy", "on": "target ally"}),
    )
    scene = Scene(side(hand="shot"), side(play="kor-cindervein", hand="doom"), content=cards)
    scene.do("play", "shot", "kor-cindervein").do("pass").play("doom", "kor-cindervein")
    assert (scene.hand(), scene.graveyard()) == ([], ["shot"])


def test_what_is_left_of_a_shield_counts_against_a_later_attack():
    cards = made_up(ward=WARD, jab=instant({"do": "damage", "on": "target character", "amount": 1}))
    scene = Scene(side(play="saltwater-snapjaw", hand="jab"), side(hand="ward"), content=cards)
    scene.do("play", "jab", 1).do("pass").play("ward")
    assert scene[1].damage == 0
    assert scene.fight("saltwater-snapjaw", 1)[1].damage == 1


def test_damage_is_raised_before_it_is_prevented():
    scene = Scene(side(play="berserker-stance barman-shanker"), side(hand="ward"), content=made_up(ward=WARD))
    scene.do("attack", 0, 1).to_stage("defense").do("strike", "barman-shanker").do("pass").play("ward")
    assert scene.to_stage("action")[1].damage == 1


def test_armor_wastes_the_defense_that_it_does_not_need():
    scene = Scene(side(hand="fire-blast fire-blast"), side(play="golem-skull-helm"))
    assert scene.play("fire-blast", 1, "golem-skull-helm")[1].damage == 0
    assert scene.play("fire-blast", 1)[1].damage == 2


def test_armor_cannot_be_used_in_response_to_its_destruction():
    scene = Scene(side(hand="sunder-armor"), side(play="golem-skull-helm", resources=0))
    scene.do("play", "sunder-armor", "golem-skull-helm").do("pass")
    assert [move.kind for move in scene.moves] == ["pass"]


def test_healing_an_unhurt_ally_in_response_does_not_save_it():
    scene = Scene(side(hand="fire-blast"), side(play="latro-abiectus", hand="flash-heal"))
    scene.do("play", "fire-blast", "latro-abiectus").do("pass").play("flash-heal", "latro-abiectus")
    assert scene.graveyard(1) == ["flash-heal", "latro-abiectus"]


def test_fire_blast_during_a_combat_is_not_combat_damage():
    scene = Scene(side(play="wraith-scythe", hand="fire-blast")).hurt(0, 5)
    scene.do("attack", 0, 1).to_stage("defense").play("fire-blast", 1)
    assert (scene[0].damage, scene[1].damage) == (5, 2)
    scene.do("strike", "wraith-scythe").to_stage("action")
    assert (scene[0].damage, scene[1].damage) == (3, 4)


def test_a_hero_attacks_with_one_weapon_and_later_defends_with_the_other():
    scene = Scene(side(play="krol-blade ancient-bone-bow"), side(play=FILLER))
    scene.do("attack", 0, 1).to_stage("defense").do("strike", "krol-blade")
    assert not scene.can("strike")
    scene.next_turn().do("attack", FILLER, 0).to_stage("defense", seat=0)
    assert not scene.can("strike", "krol-blade")
    assert scene.do("strike", "ancient-bone-bow").to_stage("action")[FILLER].damage == 2


def test_several_marks_of_the_wild_share_one_ally():
    scene = Scene(side(play="kor-cindervein", hand="mark-of-the-wild mark-of-the-wild"))
    scene.play("mark-of-the-wild", "kor-cindervein").play("mark-of-the-wild", "kor-cindervein")
    assert (scene["kor-cindervein"].atk, scene["kor-cindervein"].health) == (7, 7)


def test_a_totem_can_be_exhausted_and_returned_to_hand_like_an_ally():
    scene = Scene(side(hand="exhaustion withdraw"), side(play="earthbind-totem"))
    assert "exhausted" in scene.play("exhaustion", "earthbind-totem")["earthbind-totem"].marks
    assert scene.play("withdraw", "earthbind-totem").hand(1) == ["earthbind-totem"]


def test_resurrection_cannot_reach_an_ally_that_was_removed_from_the_game():
    scene = Scene(side(play="ophelia-barrows", hand="resurrection", graveyard="parvink"))
    assert scene.can("play", "resurrection")
    scene.use("ophelia-barrows", "parvink")
    assert scene.pile(0, "exile") == ["parvink"]
    assert not scene.can("play", "resurrection")


def test_sixty_orgrimmar_grunts_are_a_deck():
    assert not errors_of("gorebelly", {"orgrimmar-grunts": 60})


@pytest.mark.parametrize(
    ("hero", "card"), [("gorebelly", "mooncloth-robe"), ("tazo", "krol-blade"), ("tazo", "heartseeker")]
)
def test_equipment_of_another_class_is_refused(hero, card):
    assert len(errors_of(hero, {"orgrimmar-grunts": 59, card: 1})) == 1
