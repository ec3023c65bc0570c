"""The powers of Horde allies. Their numbers, keywords and powers' prices are in test_other_allies.py."""

import pytest

from tests.games.wow_tcg.cards.helpers import damage, exhausted, offered
from tests.games.wow_tcg.scene import FILLER, Scene, side

KOR, IGVAND, VAERIK, HELM = "kor-cindervein", "crazy-igvand", "vaerik-proudhoof", "golem-skull-helm"


def numbers(scene, *pieces):
    return [(scene[piece].atk, scene[piece].health) for piece in pieces]


def test_arnold_burns_the_opposing_party_when_he_dies():
    scene = Scene(side(play=f"arnold-flem {KOR} {VAERIK}"), side(play=IGVAND))
    assert scene.hurt(VAERIK, 3).resolve()[1].damage == 0
    assert damage(scene.hurt("arnold-flem", 2).resolve(), 0, KOR, 1, IGVAND) == [0, 0, 1, 1]


def test_arnold_does_not_burn_when_returned_to_hand():
    assert Scene(side(play="arnold-flem", hand="withdraw")).play("withdraw", "arnold-flem")[1].damage == 0


@pytest.mark.parametrize(("tired", "amount"), [((1,), 4), ((KOR,), 1)])
def test_bala_hits_an_exhausted_defender_harder(tired, amount):
    scene = Scene(side(play="bala-silentblade"), side(play=KOR)).exhaust(*tired)
    assert scene.fight("bala-silentblade", 1)[1].damage == amount


def test_bala_has_no_bonus_when_defending():
    scene = Scene(side(), side(play="bala-silentblade")).exhaust("bala-silentblade")
    assert scene.fight(0, "bala-silentblade")[0].damage == 1


@pytest.mark.parametrize(
    ("card", "costs", "dead"), [("beshiah", (KOR,), KOR), ("confessor-mildred", (), "confessor-mildred")]
)
def test_a_sacrifice_destroys_an_ability(card, costs, dead):
    scene = Scene(side(play=f"{card} {KOR}"), side(play="battle-shout krol-blade")).do("use", card)
    assert offered(scene) == {"battle-shout"}
    scene.resolve("battle-shout", *costs)
    assert (scene.graveyard(), scene.graveyard(1)) == ([dead], ["battle-shout"])


@pytest.mark.parametrize(("card", "atk"), [("blood-guard-malwani", 1), ("yamon", 4)])
def test_gains_atk_for_its_own_damage(card, atk):
    scene = Scene(side(play=card)).hurt(0, 1).hurt(card, 3)
    assert scene.fight(card, 1)[1].damage == atk + 3
    assert scene.hurt(card, 0)[card].atk == atk


@pytest.mark.parametrize(("before", "dead"), [(0, []), (1, [IGVAND])])
def test_brigg_destroys_an_ally_that_was_already_damaged(before, dead):
    scene = Scene(side(play="brigg"), side(play=IGVAND)).hurt(IGVAND, before)
    assert scene.fight("brigg", IGVAND).graveyard(1) == dead


def test_brigg_does_not_destroy_a_damaged_hero():
    assert Scene(side(play="brigg")).hurt(1, 1).fight("brigg", 1)[1].damage == 2


def test_brigg_destroys_the_damaged_attacker_that_kills_him():
    scene = Scene(side(play=FILLER), side(play="brigg")).hurt(FILLER, 1).fight(FILLER, "brigg")
    assert (scene.graveyard(), scene.graveyard(1)) == ([FILLER], ["brigg"])


@pytest.mark.parametrize("accepts", [True, False])
def test_jocasta_may_return_an_own_dead_ally(accepts):
    scene = Scene(side(hand="dark-cleric-jocasta", graveyard=f"{KOR} fire-blast"), side(graveyard=IGVAND))
    assert offered(scene.do("play", "dark-cleric-jocasta").do("pass").do("pass")) == {KOR}
    assert scene.resolve(KOR, accepts).hand() == [KOR] * accepts


def test_johanna_heals_once_in_each_turn():
    scene = Scene(side(play=f"deacon-johanna {IGVAND}")).hurt(0, 5).hurt(IGVAND, 5).use("deacon-johanna", 0)
    assert not scene.can("use", "deacon-johanna")
    assert damage(scene.next_turn().to_stage("end", seat=0).use("deacon-johanna", IGVAND), 0, IGVAND) == [3, 3]


def test_moorf_adds_atk_to_an_ally_once_and_for_the_turn():
    scene = Scene(side(play=f"elder-moorf {KOR}")).do("use", "elder-moorf")
    assert offered(scene) == {"elder-moorf", KOR}
    assert (scene.resolve(KOR)[KOR].atk, scene.can("use", "elder-moorf")) == (5, False)
    assert (scene.next_turn().next_turn()[KOR].atk, scene.can("use", "elder-moorf")) == (3, True)


def test_fatafi_heals_at_the_start_of_each_turn():
    scene = Scene(side(play="fatafi")).hurt("fatafi", 3)
    assert [scene.next_turn()["fatafi"].damage for _ in range(2)] == [2, 1]


def test_katali_heals_at_the_start_of_his_own_turn():
    scene = Scene(side(play="katali-stonetusk")).hurt("katali-stonetusk", 1)
    assert [scene.next_turn()["katali-stonetusk"].damage for _ in range(2)] == [1, 0]


def test_fianna_stops_all_draws_for_the_turn():
    scene = Scene(side(play="fianna-spellbinder", hand="parvink innervate")).use("fianna-spellbinder")
    scene.play("parvink").play("innervate", 1)
    assert (scene.hand(), scene.hand(1)) == ([], [])
    assert scene.next_turn().hand(1) == [FILLER]


@pytest.mark.parametrize(("answers", "amount"), [((True,), 2), ((False, HELM), 0)])
def test_gartok_may_exhaust_armor_as_he_attacks(answers, amount):
    scene = Scene(side(play="gartok-skullsplitter"), side(play=HELM))
    assert scene.fight("gartok-skullsplitter", 1, HELM, *answers)[1].damage == amount


def test_gellrin_has_a_player_turn_a_quest_of_their_choice_face_down():
    scene = Scene(side(play="gellrin-of-the-gallows"), side(quests="in-dreams zapped-giants"))
    scene.do("use", "gellrin-of-the-gallows", 1).do("pass").do("pass")
    assert scene.state.seat == 1
    assert (scene.resolve("in-dreams").pile(1, "quests"), scene.ready(1)) == (["zapped-giants"], 10)


def test_steelhorn_protects_but_cannot_attack():
    scene = Scene(side(play="guardian-steelhorn"), side(play=FILLER))
    assert not scene.can("attack", "guardian-steelhorn")
    assert damage(scene.next_turn().fight(FILLER, 0, "guardian-steelhorn"), 0, FILLER) == [0, 3]


def test_halnar_is_bigger_as_the_only_own_ally():
    scene = Scene(side(play="halnar-stands-alone", hand=KOR), side(play=IGVAND))
    assert numbers(scene, "halnar-stands-alone") == [(5, 5)]
    assert numbers(scene.play(KOR), "halnar-stands-alone") == [(2, 2)]


def test_caydiem_damages_one_and_heals_another():
    scene = Scene(side(play="hierophant-caydiem"), side(play=KOR)).hurt(0, 3).do("use", "hierophant-caydiem", KOR)
    assert not scene.can("pick", KOR)
    assert damage(scene.resolve(0), KOR, 0) == [1, 2]


@pytest.mark.parametrize("accepts", [True, False])
@pytest.mark.parametrize(
    ("card", "targets"), [("hur-shieldsmasher", [HELM]), ("zygore-bladebreaker", ["krol-blade", HELM])]
)
def test_may_destroy_equipment_on_entering(card, targets, accepts):
    scene = Scene(side(hand=card), side(play=f"{HELM} krol-blade myrmidons-signet"))
    assert offered(scene.do("play", card).do("pass").do("pass")) == set(targets)
    assert scene.resolve(targets[0], accepts).graveyard(1) == targets[:1] * accepts


def test_jinlak_stops_a_protector_for_the_turn():
    scene = Scene(side(play="jinlak-nightfang"), side(play=IGVAND)).use("jinlak-nightfang", IGVAND)
    assert scene.fight("jinlak-nightfang", 1)[1].damage == 3
    assert damage(scene.next_turn().next_turn().fight("jinlak-nightfang", 1, IGVAND), 1, IGVAND) == [3, 3]


def test_kaal_revives_every_players_allies():
    scene = Scene(side(play="kaal-soulreaper", graveyard=f"{KOR} {KOR} krol-blade"), side(graveyard=IGVAND))
    scene.use("kaal-soulreaper")
    assert (scene.in_play(0), scene.in_play(1)) == ([KOR, KOR], [IGVAND])
    assert (scene.graveyard(), scene.graveyard(1)) == (["krol-blade"], [])


@pytest.mark.parametrize("accepts", [True, False])
def test_karkas_may_return_an_ally_to_hand(accepts):
    scene = Scene(side(hand="karkas-deathhowl"), side(play=KOR)).play("karkas-deathhowl", KOR, accepts)
    assert (scene.hand(1), scene.in_play(1)) == (([KOR], []) if accepts else ([], [KOR]))


def test_kulan_readies_at_the_end_of_his_own_turn_only():
    scene = Scene(side(play="kulan-earthguard")).fight("kulan-earthguard", 1).next_turn()
    assert exhausted(scene.fight(1, 0, "kulan-earthguard").to_stage("end"), "kulan-earthguard") == [True]


@pytest.mark.parametrize("accepts", [True, False])
def test_masten_may_return_to_hand_when_he_dies(accepts):
    card = "masten-everspirit"
    scene = Scene(side(play=card, graveyard=card)).hurt(card, 2).do("pass").do("pass").answer(accepts)
    scene.resolve(*[card] * (scene.question == "choice"))
    assert (scene.hand(), scene.graveyard()) == ([card] * accepts, [card] * (2 - accepts))


def test_mias_makes_a_player_discard_a_card_of_their_choice():
    scene = Scene(side(hand="mias-the-putrid"), side(hand=f"{KOR} {IGVAND}")).play("mias-the-putrid", 1, (KOR, 1))
    assert (scene.hand(1), scene.graveyard(1)) == ([IGVAND], [KOR])


@pytest.mark.parametrize("seat", [0, 1])
def test_ophelia_exiles_any_dead_ally_to_heal(seat):
    scene = Scene(side(play="ophelia-barrows", graveyard=f"{KOR} fire-blast"), side(graveyard=KOR))
    assert offered(scene.hurt("ophelia-barrows", 3).do("use", "ophelia-barrows")) == {KOR}
    assert (scene.resolve((KOR, seat)).pile(seat, "exile"), scene["ophelia-barrows"].damage) == ([KOR], 2)


def test_ophelia_heals_nothing_for_an_ally_already_gone():
    scene = Scene(side(play="ophelia-barrows", graveyard=KOR)).hurt("ophelia-barrows", 3)
    assert scene.do("use", "ophelia-barrows", KOR).use("ophelia-barrows", KOR)["ophelia-barrows"].damage == 2


@pytest.mark.parametrize("copies", [1, 3])
def test_orgrimmar_grunts_gain_atk_from_own_namesakes(copies):
    scene = Scene(side(play="orgrimmar-grunts " * copies + KOR), side(play="orgrimmar-grunts"))
    assert numbers(scene, ("orgrimmar-grunts", 0)) == [(copies, 1)]


def test_panax_damages_every_ally_and_no_hero():
    scene = Scene(side(play=f"panax-the-unstable {KOR}"), side(play=IGVAND)).use("panax-the-unstable", 2)
    assert damage(scene, KOR, IGVAND, 0, 1) == [2, 2, 0, 0]


def test_pugg_takes_health_from_other_own_allies():
    scene = Scene(side(play=f"{KOR} elder-moorf", hand="pugg"), side(play=IGVAND)).play("pugg")
    assert numbers(scene, KOR, "pugg", IGVAND, 0) == [(3, 2), (2, 2), (0, 6), (0, 30)]
    assert scene.graveyard() == ["elder-moorf"]


def test_rak_lets_the_hero_attack_and_strike_again():
    scene = Scene(side(play="krol-blade", hand="rak-skyfury")).fight(0, 1, weapon="krol-blade")
    assert scene.play("rak-skyfury", "krol-blade").fight(0, 1, weapon="krol-blade")[1].damage == 6


def test_samuel_forces_a_discard_from_a_defending_hero():
    scene = Scene(side(play="samuel-grey"), side(hand=f"{KOR} {IGVAND}")).fight("samuel-grey", 1, KOR)
    assert (scene.hand(1), scene.graveyard(1)) == ([IGVAND], [KOR])


def test_samuel_forces_no_discard_from_an_ally_or_an_attacking_hero():
    scene = Scene(side(play="samuel-grey"), side(play=IGVAND, hand=KOR)).fight("samuel-grey", IGVAND)
    scene.next_turn().fight(1, "samuel-grey")
    assert (damage(scene, IGVAND, 1), scene.graveyard(1)) == ([2, 2], [])


@pytest.mark.parametrize(("answers", "expected"), [((KOR, 0), [2, 0]), ((IGVAND, 1), [0, 2]), ((1,), [0, 2])])
def test_skorn_passes_an_allys_damage_on_to_its_hero(answers, expected):
    scene = Scene(side(play=f"skorn-mistress-of-shadow {KOR}", hand="fire-blast"), side(play=IGVAND))
    assert damage(scene.play("fire-blast", *answers), 0, 1) == expected


def test_skorn_passes_on_fatal_damage_in_full():
    scene = Scene(side(play="skorn-mistress-of-shadow", hand="lightning-bolt"), side(play="elder-moorf"))
    assert damage(scene.play("lightning-bolt", "elder-moorf", 1), 0, 1) == [0, 4]


def test_skorn_passes_on_both_blows_of_the_combat_that_kills_her():
    scene = Scene(side(play="skorn-mistress-of-shadow"), side(play=FILLER))
    assert damage(scene.fight("skorn-mistress-of-shadow", FILLER, 1, 0), 0, 1) == [5, 3]


@pytest.mark.parametrize("target", [1, KOR])
def test_tazdingo_deals_damage_on_entering(target):
    assert Scene(side(hand="tazdingo"), side(play=KOR)).play("tazdingo", target)[target].damage == 1


def test_tewa_counts_own_face_down_resources():
    scene = Scene(side(play="tewa-wildmane", quests="your-fortune-awaits-you in-dreams", resources=5))
    assert numbers(scene, "tewa-wildmane") == [(3, 3)]
    assert numbers(scene.complete("your-fortune-awaits-you"), "tewa-wildmane") == [(4, 4)]


def test_tewa_dies_without_a_face_down_resource():
    scene = Scene(side(hand="tewa-wildmane", quests="in-dreams " * 6, resources=6))
    assert scene.play("tewa-wildmane").graveyard() == ["tewa-wildmane"]


def test_valthak_keeps_his_hero_alive_until_he_dies():
    scene = Scene(side(play=KOR), side(play="valthak-spiritdrinker")).hurt(1, 29).fight(KOR, 1)
    assert (scene[1].damage, scene.is_over) == (32, False)
    assert scene.hurt("valthak-spiritdrinker", 4).is_over


def test_valthak_does_not_save_the_opposing_hero():
    assert Scene(side(play="valthak-spiritdrinker")).hurt(1, 30).is_over


@pytest.mark.parametrize(("hero", "expected"), [(0, [1, 0]), (1, [0, 3])])
def test_vexra_punishes_a_hero_for_its_players_hand(hero, expected):
    scene = Scene(side(play="vexra-darkfall", hand=KOR), side(play=IGVAND, hand=f"{KOR} " * 3))
    assert offered(scene.hurt("vexra-darkfall", 2)) == {"warrax"}
    assert damage(scene.resolve(hero), 0, 1) == expected


@pytest.mark.parametrize(("answers", "expected"), [((True,), [2, 0]), ((False, IGVAND), [0, 2])])
def test_voss_may_exhaust_a_protector_as_he_attacks(answers, expected):
    scene = Scene(side(play="voss-treebender"), side(play=IGVAND)).fight("voss-treebender", 1, IGVAND, *answers)
    assert damage(scene, 1, IGVAND) == expected


def test_thrall_strengthens_other_own_horde_allies():
    scene = Scene(side("gorebelly", play=f"warchief-thrall {VAERIK} bloodclaw"), side(play=VAERIK))
    pieces = [(VAERIK, 0), "warchief-thrall", "bloodclaw", 0, (VAERIK, 1)]
    assert numbers(scene, *pieces) == [(8, 6), (7, 8), (3, 1), (0, 30), (5, 3)]


def test_goretooth_lets_own_orcs_attack_at_once():
    cards = ["warlord-goretooth", "brigg", VAERIK]
    scene = Scene(side(hand=" ".join(cards)), side(play="pugg"))
    assert [scene.play(card).can("attack", card) for card in cards] == [True, True, False]
    assert "ferocity" not in scene["pugg"].marks


def test_malwi_shoots_only_opposing_allies_as_they_enter():
    scene = Scene(side(play="watcher-malwi", hand=KOR), side(hand=IGVAND)).play(KOR).next_turn().play(IGVAND)
    assert damage(scene, KOR, IGVAND) == [0, 1]


def test_wazzuli_heals_the_own_party_at_the_start_of_the_own_turn():
    card = "wazzuli-wildmender"
    scene = Scene(side(play=f"{card} {KOR}")).hurt(0, 2).hurt(KOR, 2).hurt(card, 2).hurt(1, 2)
    assert [damage(scene.next_turn(), 0, KOR, card, 1) for _ in range(2)] == [[2, 2, 2, 2], [1, 1, 1, 2]]


def test_tarus_may_pay_for_a_second_attack_each_turn():
    card = "windseer-tarus"
    scene = Scene(side(play=card)).fight(card, 1, True).fight(card, 1)
    assert (scene[1].damage, scene.ready(), exhausted(scene, card)) == (6, 9, [True])
    scene.next_turn().next_turn().fight(card, 1, False)
    assert (scene.ready(), exhausted(scene, card)) == (10, [True])


def test_wormwood_dies_of_his_wound_to_return_an_ally_to_hand():
    scene = Scene(side(play="wormwood"), side(play=KOR)).use("wormwood", KOR)
    assert (scene.graveyard(), scene.hand(1), scene.in_play(1)) == (["wormwood"], [KOR], [])


def test_zorm_adds_atk_to_own_attacking_allies():
    scene = Scene(side(play=f"zorm-stonefury {KOR}"), side(play=FILLER))
    assert [scene.fight(attacker, 1)[1].damage for attacker in (0, "zorm-stonefury", KOR)] == [0, 2, 6]
    assert damage(scene.next_turn().fight(1, KOR).fight(FILLER, 0), 1, 0) == [9, 5]


@pytest.mark.parametrize(("defender", "tired"), [(KOR, False), (1, True)])
def test_zylah_readies_after_hitting_an_ally(defender, tired):
    scene = Scene(side(play="zylah-manslayer"), side(play=KOR)).fight("zylah-manslayer", defender)
    assert exhausted(scene, "zylah-manslayer") == [tired]


def test_zylah_readies_after_protecting_against_an_ally():
    scene = Scene(side(play=KOR), side(play="zylah-manslayer")).fight(KOR, 1, "zylah-manslayer")
    assert exhausted(scene, "zylah-manslayer") == [False]


def test_malwi_shoots_each_token():
    scene = Scene(side(play="barov-peasant-caller"), side(play="watcher-malwi")).use("barov-peasant-caller")
    assert scene.in_play(0) == []


def test_allies_that_kaal_revives_use_their_entering_powers():
    scene = Scene(side(play="kaal-soulreaper", graveyard="parvink"), side(graveyard="liba-wobblebonk"))
    assert (scene.use("kaal-soulreaper").hand(), scene.hand(1)) == ([FILLER], [FILLER])


def test_a_stolen_masten_returns_to_his_owner():
    card = "masten-everspirit"
    scene = Scene(side(play="helwen"), side(play=card)).use("helwen", card).hurt(card, 2)
    scene.do("pass").do("pass").answer(True)
    scene.resolve(*[card] * (scene.question == "choice"))
    assert (scene.hand(), scene.hand(1)) == ([], [card])


def test_masten_does_not_return_once_exiled():
    card = "masten-everspirit"
    scene = Scene(side(play="ophelia-barrows"), side(play=card)).hurt(card, 2).do("pass")
    scene.use("ophelia-barrows", card, True)
    assert (scene.hand(1), scene.pile(1, "exile")) == ([], [card])


def test_vexra_deals_nothing_for_an_empty_hand():
    assert Scene(side(play="vexra-darkfall")).hurt("vexra-darkfall", 2).resolve(1)[1].damage == 0


def test_skorn_passes_on_damage_from_an_ally_that_has_left_play():
    scene = Scene(side(play="skorn-mistress-of-shadow arnold-flem"), side(play=IGVAND))
    assert damage(scene.hurt("arnold-flem", 2).resolve(1), 0, 1) == [0, 2]
