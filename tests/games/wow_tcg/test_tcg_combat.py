"""Combat and its keywords, damage and healing, tokens, totems and attachments."""

import pytest

from lichsim.constants import Outcome
from tests.games.wow_tcg.scene import FILLER, Scene, side

KOR, IGVAND, HELM, BLADE = "kor-cindervein", "crazy-igvand", "golem-skull-helm", "krol-blade"


def offered(scene, kind):
    return sorted(move.card for move in scene.moves if move.kind == kind)


def test_only_ready_characters_that_began_the_turn_in_the_party_attack():
    scene = Scene(side(play=f"{KOR} {IGVAND} earthbind-totem {BLADE}", hand="bloodclaw")).play("bloodclaw")
    assert offered(scene.exhaust(IGVAND), "attack") == [KOR, "warrax"]


def test_any_opposing_character_or_totem_can_be_attacked_unless_it_is_elusive():
    scene = Scene(side(play=KOR), side("tazo", play=f"{IGVAND} latro-abiectus earthbind-totem {BLADE}")).exhaust(IGVAND)
    assert offered(scene.do("attack", KOR), "pick") == [IGVAND, "earthbind-totem", "tazo"]


def test_an_elusive_ally_attacks_takes_damage_back_and_can_be_targeted():
    scene = Scene(side(play="braxiss-the-sleeper", hand="flash-heal"), side(play=KOR)).fight("braxiss-the-sleeper", KOR)
    assert scene["braxiss-the-sleeper"].damage == 3
    assert scene.play("flash-heal", "braxiss-the-sleeper")["braxiss-the-sleeper"].damage == 0


def test_a_defender_is_not_exhausted_by_defending_and_hits_back_even_if_it_is():
    scene = Scene(side(play=f"{KOR} bloodclaw"), side(play=FILLER)).fight("bloodclaw", FILLER)
    assert "exhausted" not in scene[FILLER].marks
    scene.exhaust(FILLER).fight(KOR, FILLER)
    assert (scene.graveyard(0), scene.graveyard(1)) == (["bloodclaw", KOR], [FILLER])


def test_ferocity_allows_an_attack_but_no_activated_power():
    scene = Scene(side(play="lust-for-battle", hand="freya-lightsworn")).play("freya-lightsworn")
    assert scene.can("attack", "freya-lightsworn")
    assert not scene.can("use", "freya-lightsworn")


def test_a_protector_may_stand_aside_and_then_stays_ready():
    scene = Scene(side(play=KOR), side(play=IGVAND)).fight(KOR, 1, None)
    assert (scene[1].damage, scene[IGVAND].damage, "exhausted" in scene[IGVAND].marks) == (3, 0, False)


def test_a_protector_that_has_protected_is_too_exhausted_to_do_so_again():
    scene = Scene(side(play=f"{KOR} bloodclaw"), side(play=IGVAND)).fight(KOR, 1, IGVAND).fight("bloodclaw", 1)
    assert (scene[1].damage, scene[IGVAND].damage) == (3, 3)


def test_an_ally_protects_in_the_turn_it_arrives_even_in_the_middle_of_the_attack():
    scene = Scene(side(play="bloodclaw"), side(hand="tristan-rapidstrike")).do("attack", "bloodclaw", 1)
    scene.to_stage("attack", seat=1).play("tristan-rapidstrike").to_stage("action", "tristan-rapidstrike")
    assert (scene[1].damage, scene.graveyard(0)) == (0, ["bloodclaw"])


def test_an_elusive_protector_can_protect():
    scene = Scene(side(play=KOR), side(play="warden-tonarin")).fight(KOR, 1, "warden-tonarin")
    assert (scene[1].damage, scene[KOR].damage, scene.graveyard(1)) == (0, 1, ["warden-tonarin"])


def test_a_bear_protects_and_remains_the_defender_once_a_strike_has_ended_its_form():
    scene = Scene(side(play=KOR), side("thangal", play=f"bash latro-abiectus bloodclaw {BLADE}"))
    scene.do("attack", KOR, "bloodclaw").to_stage("defense", 1, seat=1).do("strike", BLADE).to_stage("action")
    assert (scene[1].damage, scene.graveyard(0), scene.graveyard(1)) == (3, [KOR], ["bash"])


def test_bear_form_outlasts_all_but_its_players_own_abilities_that_are_not_feral():
    scene = Scene(
        side("thangal", play="bash", hand=f"natural-defenses {KOR} {BLADE} fire-blast"), side(hand="fire-blast")
    )
    scene.play("natural-defenses").play(KOR).do("play", BLADE).do("pass").play("fire-blast", 0).fight(0, 1)
    assert "bear-form" in scene[0].marks
    scene.do("play", "fire-blast", 1)
    assert scene.graveyard() == ["bash"]


def test_nobody_protects_against_a_stealthy_hero_and_its_damage_ends_the_stealth():
    scene = Scene(side(play=f"veil-of-night {BLADE}"), side(play=IGVAND)).fight(0, 1, weapon=BLADE)
    assert (scene[1].damage, scene.graveyard()) == (3, ["veil-of-night"])
    assert "stealth" not in scene[0].marks


def test_stealth_neither_covers_an_ally_nor_ends_with_its_damage():
    scene = Scene(side(play=f"veil-of-night {KOR}"), side(play=IGVAND)).fight(KOR, 1, IGVAND)
    assert (scene[IGVAND].damage, "stealth" in scene[0].marks) == (3, True)


def test_stealth_outlasts_prevented_damage_and_all_its_cards_go_with_an_abilitys_damage():
    scene = Scene(side(play=f"veil-of-night veil-of-night {BLADE}", hand="fire-blast"), side(play=HELM))
    assert "stealth" in scene.fight(0, 1, HELM, weapon=BLADE)[0].marks
    assert scene.play("fire-blast", 1).in_play(0) == [BLADE]


def test_long_range_spares_an_attacker_but_not_a_defender():
    scene = Scene(side(play="ancient-bone-bow"), side(play=f"{FILLER} ancient-bone-bow"))
    scene.fight(0, FILLER, weapon="ancient-bone-bow")
    assert (scene[0].damage, scene[FILLER].damage) == (0, 2)
    scene = Scene(side(play=FILLER), side(play="ancient-bone-bow")).do("attack", FILLER, 1)
    scene.to_stage("defense", seat=1).do("strike", "ancient-bone-bow").to_stage("action")
    assert (scene[1].damage, scene[FILLER].damage) == (5, 2)


def test_a_new_weapon_strikes_only_once_the_defender_defends_and_for_that_combat_alone():
    scene = Scene(side(hand=BLADE), side(play=KOR)).play(BLADE)
    assert not scene.can("strike")
    assert not scene.do("attack", 0, 1).can("strike")
    assert not scene.to_stage("attack").can("strike")
    scene.to_stage("defense").do("strike", BLADE).to_stage("action")
    assert (scene[1].damage, scene.ready()) == (3, 6)
    assert scene.next_turn().fight(KOR, 0)[KOR].damage == 0


def test_a_strike_needs_its_cost_and_the_hero_in_the_combat():
    scene = Scene(side(play=f"{KOR} scarlet-kris"), side(play=BLADE, resources=0)).do("attack", KOR, 1)
    assert not scene.to_stage("defense").can("strike")
    assert not scene.to_stage("defense", seat=1).can("strike")


def test_a_readied_weapon_strikes_again_and_adds_its_attack_again():
    scene = Scene(side(play=f"{BLADE} galway-steamwhistle")).do("attack", 0, 1).to_stage("defense").do("strike", BLADE)
    assert not scene.can("strike")
    scene.use("galway-steamwhistle", BLADE).do("strike", BLADE).to_stage("action")
    assert scene[1].damage == 6


def test_a_strike_still_counts_after_the_weapon_has_left_play():
    scene = Scene(side(play=BLADE), side(play="moira-darkheart")).do("attack", 0, 1).to_stage("defense")
    scene.do("strike", BLADE).do("pass").use("moira-darkheart", BLADE).to_stage("action")
    assert (scene.graveyard(0), scene[1].damage) == ([BLADE], 3)


@pytest.mark.parametrize(("card", "target"), [("frost-shock", KOR), ("sneak", "bloodclaw")])
def test_a_proposal_made_illegal_is_called_off_and_the_attacker_stays_ready(card, target):
    scene = Scene(side(play=KOR), side(play="bloodclaw", hand=card)).do("attack", KOR, "bloodclaw").do("pass")
    scene.play(card, target).to_stage("action")
    assert (scene["bloodclaw"].damage, "exhausted" in scene[KOR].marks) == (0, False)


@pytest.mark.parametrize("stage", ["attack", "defense"])
def test_an_attacker_whose_defender_is_gone_stays_exhausted_and_deals_nothing(stage):
    scene = Scene(side(play=KOR), side(play="bloodclaw", hand="fall-back")).do("attack", KOR, "bloodclaw")
    scene.to_stage(stage, seat=1).play("fall-back", "bloodclaw").to_stage("action")
    assert (scene[KOR].damage, scene[1].damage, "exhausted" in scene[KOR].marks) == (0, 0, True)


def test_a_protector_stays_exhausted_and_deals_nothing_if_the_attacker_is_removed_from_combat():
    scene = Scene(side(play=KOR), side(play=f"stalwart-protector bloodclaw {BLADE}", hand="blink"))
    scene.do("attack", KOR, "bloodclaw").to_stage("defense", 1, seat=1).do("strike", BLADE).play("blink")
    scene.to_stage("action")
    assert (scene[KOR].damage, scene[1].damage, "exhausted" in scene[1].marks) == (0, 0, True)


def test_heroes_that_strike_each_other_down_draw():
    scene = Scene(side(play=BLADE), side(play=BLADE)).hurt(0, 27).hurt(1, 27).do("attack", 0, 1).to_stage("defense")
    scene.do("strike").do("pass").do("strike").to_stage("action")
    assert scene.state.outcome == Outcome.DRAW


def test_armor_is_optional_and_several_pieces_add_up():
    scene = Scene(side(play=f"{KOR} {FILLER}"), side(play=f"{HELM} edgemasters-handguards")).fight(KOR, 1, None)
    assert scene[1].damage == 3
    assert scene.fight(FILLER, 1, HELM, "edgemasters-handguards")[1].damage == 4


def test_armor_does_nothing_for_allies_or_against_damage_that_is_put_on_or_unpreventable():
    scene = Scene(side(play=f"{HELM} {KOR}", hand="fire-blast life-tap chastise")).play("fire-blast", KOR)
    scene.play("life-tap").play("chastise", 0)
    assert (scene[KOR].damage, scene[0].damage) == (2, 4)


def test_a_shield_ignores_damage_that_is_put_on_and_ends_with_the_turn():
    scene = Scene(side("graccus", hand="life-tap"), side(play=KOR)).use(0, 0).play("life-tap")
    assert scene[0].damage == 2
    assert scene.next_turn().fight(KOR, 0)[0].damage == 5


def test_a_shield_is_used_before_armor_is_offered():
    scene = Scene(side(play=FILLER, hand="fire-blast"), side("graccus", play=HELM))
    scene.do("play", "fire-blast", 1).do("pass").use(1, 1)
    assert (scene[1].damage, "exhausted" in scene[HELM].marks) == (0, False)
    assert scene.fight(FILLER, 1, HELM)[1].damage == 1


def test_damage_is_doubled_before_any_is_prevented():
    scene = Scene(side(play="world-in-flames", hand="fire-blast"), side(play="devotion-aura"))
    assert scene.play("fire-blast", 1)[1].damage == 3


def test_prevented_damage_triggers_nothing():
    scene = Scene(side(play="randipan"), side(play=HELM)).fight("randipan", 1, HELM)
    assert scene.hand() == []


def test_damage_stays_from_turn_to_turn_and_healing_stops_at_full_health():
    scene = Scene(side(play=KOR, hand="flash-heal fire-blast")).hurt(KOR, 2).next_turn().next_turn()
    assert scene[KOR].damage == 2
    scene.play("flash-heal", KOR).play("fire-blast", KOR)
    assert (scene[KOR].health, scene[KOR].damage) == (3, 2)


def test_fatal_damage_cannot_be_healed_even_by_the_card_that_dealt_it():
    scene = Scene(side(hand="steal-essence")).hurt(0, 28).play("steal-essence", 0)
    assert scene.state.outcome == Outcome.LOSS


def test_an_ally_that_comes_back_is_unhurt_ready_and_new():
    scene = Scene(side(play=KOR, hand="fall-back")).hurt(KOR, 2).exhaust(KOR).play("fall-back", KOR).play(KOR)
    assert (scene[KOR].damage, "exhausted" in scene[KOR].marks, scene.can("attack", KOR)) == (0, False, False)


def test_tokens_act_as_allies_and_reach_neither_hand_nor_graveyard():
    yeti = "mechanical-yeti"
    scene = Scene(side(quests="are-we-there-yeti", hand="withdraw fire-blast")).complete("are-we-there-yeti")
    assert not scene.can("attack", yeti)
    scene.play("withdraw", yeti).play("fire-blast", yeti)
    assert (scene.in_play(0), scene.hand(), scene.graveyard()) == ([yeti], [], ["fire-blast", "withdraw"])
    assert scene.next_turn().next_turn().fight(yeti, 1)[1].damage == 1


def test_a_token_costs_nothing():
    scene = Scene(side(quests="are-we-there-yeti", hand="mind-control")).complete("are-we-there-yeti")
    assert [move.number for move in scene.do("play", "mind-control").moves] == [0]


def test_a_totem_gains_neither_attack_nor_health():
    scene = Scene(side(play=KOR), side(play="earthbind-totem nerra-lifeboon battle-shout", hand="sudden-reversal"))
    assert (scene["earthbind-totem"].atk, scene["earthbind-totem"].health) == (0, 1)
    scene.do("attack", KOR, "earthbind-totem").to_stage("defense", seat=1).play("sudden-reversal", "earthbind-totem")
    assert scene.to_stage("action")[KOR].damage == 0
    assert "earthbind-totem" in scene.graveyard(1)


def test_a_totem_is_not_among_all_allies():
    scene = Scene(side(hand="flamestrike"), side(play="earthbind-totem tracker-gallen"))
    assert scene["tracker-gallen"].atk == 1
    assert scene.play("flamestrike").in_play(1) == ["earthbind-totem"]


def test_an_ability_attached_to_a_totem_goes_straight_to_the_graveyard():
    scene = Scene(side(play="earthbind-totem", hand="mark-of-the-wild")).play("mark-of-the-wild", "earthbind-totem")
    assert (scene.in_play(0), scene.graveyard()) == (["earthbind-totem"], ["mark-of-the-wild"])


@pytest.mark.parametrize("removal", ["vanquish", "withdraw"])
def test_an_attachment_is_its_players_and_goes_to_their_graveyard_with_its_host(removal):
    scene = Scene(side(hand=f"entangling-roots {removal}"), side(play=KOR)).play("entangling-roots", KOR)
    assert (scene.in_play(0), scene.in_play(1)) == (["entangling-roots"], [KOR])
    assert scene.play(removal, KOR).graveyard(0) == ["entangling-roots", removal]


def test_losing_an_attachments_health_can_make_old_damage_fatal():
    scene = Scene(side(play=KOR, hand="mark-of-the-wild dispel-magic")).play("mark-of-the-wild", KOR).hurt(KOR, 3)
    assert scene.play("dispel-magic", "mark-of-the-wild").in_play(0) == []


def test_a_borrowed_ally_cannot_attack_at_once_and_dies_into_its_owners_graveyard():
    scene = Scene(side("tazo", hand="mind-control"), side(play=KOR)).play("mind-control", 3, KOR)
    assert (scene[KOR].player, scene.can("attack", KOR)) == ("a", False)
    scene.use(0, KOR)
    assert (scene.graveyard(0), scene.graveyard(1)) == (["mind-control"], [KOR])


def test_a_totem_is_a_target_only_if_it_meets_the_other_conditions():
    scene = Scene(side(hand="mind-control"), side(play="earthbind-totem")).do("play", "mind-control")
    assert [move.number for move in scene.moves] == [2]
