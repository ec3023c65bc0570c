"""The powers of Alliance allies. Their numbers, keywords and powers' prices are in test_other_allies.py."""

import pytest

from tests.games.wow_tcg.cards.helpers import damage, exhausted, offered
from tests.games.wow_tcg.scene import FILLER, Scene, side

KOR, IGVAND, BENETHOR = "kor-cindervein", "crazy-igvand", "benethor-draigo"


@pytest.mark.parametrize(
    ("card", "amount"), [("acolyte-demia", 1), ("lt-commander-dudefella", 1), ("melgwy-pingzot", 5)]
)
@pytest.mark.parametrize("target", [1, IGVAND])
def test_damages_a_hero_or_an_ally(card, amount, target):
    assert Scene(side(play=card), side(play=IGVAND)).use(card, target)[target].damage == amount


def test_demia_wounds_herself_at_each_use():
    scene = Scene(side(play="acolyte-demia")).use("acolyte-demia", 1).use("acolyte-demia", 1)
    assert damage(scene, "acolyte-demia", 1) == [2, 2]


def test_breton_damages_only_the_opposing_party():
    scene = Scene(side(play=f"adept-breton {KOR}"), side(play=IGVAND)).use("adept-breton")
    assert damage(scene, 0, KOR, "adept-breton", 1, IGVAND) == [0, 0, 0, 1, 1]


def test_augustus_exiles_three_dead_allies_to_destroy_one():
    card = "augustus-corpsemonger"
    scene = Scene(side(play=card, graveyard=f"{KOR} {KOR} {BENETHOR} fire-blast"), side(play=IGVAND))
    scene.use(card, IGVAND, KOR, KOR, BENETHOR)
    assert scene.pile(0, "exile") == [BENETHOR, KOR, KOR]
    assert (scene.graveyard(), scene.graveyard(1)) == (["fire-blast"], [IGVAND])


def test_augustus_needs_three_allies_in_his_own_graveyard():
    card = "augustus-corpsemonger"
    scene = Scene(side(play=card, graveyard=f"{KOR} {KOR} fire-blast"), side(play=IGVAND, graveyard=KOR))
    assert not scene.can("use", card)


def test_bizzik_trades_an_own_ally_for_a_card():
    scene = Scene(side(play=f"bizzik-sparkcog {KOR}"), side(play=IGVAND)).do("use", "bizzik-sparkcog")
    assert offered(scene) == {"bizzik-sparkcog", KOR}
    scene.resolve(KOR)
    assert (scene.graveyard(), scene.hand()) == ([KOR], [FILLER])


def test_donna_readies_to_protect_against_each_attack():
    scene = Scene(side(play=KOR), side(play="donna-calister"))
    scene.fight(KOR, 1, "donna-calister").fight(0, 1, "donna-calister")
    assert damage(scene, 1, "donna-calister") == [0, 3]


def test_donna_does_not_ready_for_her_own_sides_attack():
    scene = Scene(side(play=f"donna-calister {KOR}")).exhaust("donna-calister").fight(KOR, 1)
    assert exhausted(scene, "donna-calister") == [True]


def test_dorric_heals_an_ally_in_full():
    scene = Scene(side(play=f"dorric-the-martyr {IGVAND}")).hurt(IGVAND, 5).do("use", "dorric-the-martyr")
    assert "warrax" not in offered(scene)
    assert scene.resolve(IGVAND)[IGVAND].damage == 0


@pytest.mark.parametrize(("card", "x", "left"), [("freya-lightsworn", (), 2), ("seva-shadowdancer", (4,), 1)])
@pytest.mark.parametrize("target", [0, IGVAND])
def test_heals_a_hero_or_an_ally(card, x, left, target):
    assert Scene(side(play=f"{card} {IGVAND}")).hurt(target, 5).use(card, *x, target)[target].damage == left


def test_galahandra_exhausts_an_ally():
    card = "galahandra-keeper-of-the-silent-grove"
    scene = Scene(side(play=card), side(play=KOR)).do("use", card)
    assert offered(scene) == {card, KOR}
    assert exhausted(scene.resolve(KOR), KOR) == [True]


def test_galway_readies_the_hero_and_one_own_weapon():
    scene = Scene(side(play="galway-steamwhistle krol-blade ancient-bone-bow"), side(play="scarlet-kris"))
    scene.exhaust(0, "krol-blade", "ancient-bone-bow", "scarlet-kris").use("galway-steamwhistle", "krol-blade")
    assert exhausted(scene, 0, "krol-blade", "ancient-bone-bow", "scarlet-kris") == [False, False, True, True]


def test_galway_readies_an_unarmed_hero():
    assert exhausted(Scene(side(play="galway-steamwhistle")).exhaust(0).use("galway-steamwhistle"), 0) == [False]


def test_grint_stops_opposing_strikes_on_his_own_turn_only():
    scene = Scene(side(play="grint-sundershot scarlet-kris"), side(play="krol-blade"))
    assert scene.do("attack", 0, 1).to_stage("defense").can("strike")
    assert not scene.to_stage("defense", seat=1).can("strike")
    assert scene.next_turn().fight(1, 0, weapon="krol-blade")[0].damage == 3


def test_hannah_stops_only_opposing_protectors():
    scene = Scene(side(play="hannah-the-unstoppable parvink"), side(play=f"{IGVAND} draconian-deflector {KOR}"))
    assert scene.exhaust("draconian-deflector").fight("hannah-the-unstoppable", 1)[1].damage == 3
    assert scene.fight(0, KOR).next_turn().fight(KOR, 0, "parvink").graveyard() == ["parvink"]


@pytest.mark.parametrize("copies", [1, 3])
def test_ironforge_guards_gain_health_from_own_namesakes(copies):
    scene = Scene(side(play="ironforge-guards " * copies + KOR), side(play="ironforge-guards"))
    assert (scene["ironforge-guards", 0].atk, scene["ironforge-guards", 0].health) == (1, copies)


def test_kailis_grows_with_the_fourth_own_ally():
    scene = Scene(side(play=f"kailis-truearc {KOR} {KOR}", hand=KOR), side(play=KOR))
    assert (scene["kailis-truearc"].atk, scene["kailis-truearc"].health) == (1, 1)
    scene.play(KOR)
    assert (scene["kailis-truearc"].atk, scene["kailis-truearc"].health) == (3, 3)


def test_kena_wounds_herself_to_draw():
    scene = Scene(side(play="kena-shadowbrand")).use("kena-shadowbrand")
    assert (scene["kena-shadowbrand"].damage, scene.hand()) == (1, [FILLER])


def test_magni_musters_a_protecting_dwarf_at_the_end_of_each_turn():
    scene = Scene(side(play="king-magni-bronzebeard")).next_turn()
    token = scene["dwarf-warrior", 0]
    assert (token.atk, token.health, "protector" in token.marks) == (1, 1, True)
    assert scene.next_turn().in_play(0).count("dwarf-warrior") == 2


@pytest.mark.parametrize(("hero", "is_dwarf"), [("warrax", True), ("graccus", False)])
def test_magni_makes_own_dwarves_protectors(hero, is_dwarf):
    scene = Scene(side(hero, play=f"king-magni-bronzebeard {KOR} {FILLER}"), side(play=KOR))
    pieces = [0, "king-magni-bronzebeard", (KOR, 0), FILLER, 1, (KOR, 1)]
    assert ["protector" in scene[piece].marks for piece in pieces] == [is_dwarf, True, True, False, False, False]


def test_kryton_returns_an_ability_to_its_owners_hand():
    scene = Scene(side(play="kryton-barleybeard"), side(play=f"battle-shout {KOR}")).do("use", "kryton-barleybeard")
    assert offered(scene) == {"battle-shout"}
    assert (scene.resolve("battle-shout").hand(1), scene.in_play(1)) == (["battle-shout"], [KOR])


@pytest.mark.parametrize(
    ("kind", "card", "left"), [("use", "lady-courtney-noel", 3), ("play", "stylean-silversteel", 1)]
)
def test_heals_the_own_party(kind, card, left):
    scene = Scene(side(play=f"lady-courtney-noel {IGVAND}", hand="stylean-silversteel"), side(play=FILLER))
    scene.hurt(0, 4).hurt(IGVAND, 4).hurt(1, 4).hurt(FILLER, 4).do(kind, card).resolve()
    assert damage(scene, 0, IGVAND, 1, FILLER) == [left, left, 4, 4]


def test_jaina_stops_only_opposing_allies_attacking():
    scene = Scene(side(play=f"lady-jaina-proudmoore {KOR}"), side(play=BENETHOR))
    assert scene.can("attack", KOR)
    assert (scene.next_turn().can("attack", BENETHOR), scene.can("attack", 1)) == (False, True)


def test_lafiel_destroys_an_ability():
    scene = Scene(side(play="lafiel"), side(play="battle-shout krol-blade")).do("use", "lafiel")
    assert offered(scene) == {"battle-shout"}
    assert scene.resolve("battle-shout").graveyard(1) == ["battle-shout"]


def test_leeroy_exhausts_the_other_own_allies_through_one_ready_step():
    scene = Scene(side(play=f"{KOR} {FILLER}", hand="leeroy-jenkins"), side(play=BENETHOR)).exhaust(FILLER)
    assert exhausted(scene.play("leeroy-jenkins"), KOR, "leeroy-jenkins", 0, BENETHOR) == [True, False, False, False]
    assert exhausted(scene.next_turn().next_turn(), KOR, FILLER) == [True, True]
    assert exhausted(scene.next_turn().next_turn(), KOR, FILLER) == [False, False]


def test_leeroy_can_take_ferocity_for_the_turn():
    scene = Scene(side(hand="leeroy-jenkins")).play("leeroy-jenkins")
    assert not scene.can("attack", "leeroy-jenkins")
    assert scene.use("leeroy-jenkins").fight("leeroy-jenkins", 1)[1].damage == 6
    assert "ferocity" not in scene.next_turn()["leeroy-jenkins"].marks


def test_lhurg_destroys_only_an_exhausted_ally():
    scene = Scene(side(play="lhurg-venomblade"), side(play=f"{KOR} {IGVAND}")).exhaust(1)
    assert not scene.can("use", "lhurg-venomblade")
    assert offered(scene.exhaust(KOR).do("use", "lhurg-venomblade")) == {KOR}
    assert scene.resolve(KOR).graveyard(1) == [KOR]


@pytest.mark.parametrize("card", ["liba-wobblebonk", "parvink"])
def test_draws_on_entering_but_not_when_another_enters(card):
    assert Scene(side(hand=f"{card} {KOR}")).play(card).play(KOR).hand() == [FILLER]


def test_grayson_heals_when_he_is_exhausted_to_attack():
    card = "lord-grayson-shadowbreaker"
    scene = Scene(side(play=f"{card} {KOR}")).hurt(0, 5)
    assert scene.fight(KOR, 1)[0].damage == 5
    assert scene.fight(card, 1, 0)[0].damage == 3


def test_grayson_heals_when_he_is_exhausted_to_protect():
    card = "lord-grayson-shadowbreaker"
    assert Scene(side(), side(play=card)).hurt(card, 3).fight(0, 1, card, card)[card].damage == 1


@pytest.mark.parametrize("seat", [0, 1])
def test_darian_mills_the_top_of_a_deck(seat):
    top = f"{KOR} {IGVAND} {BENETHOR}"
    scene = Scene(side(play="lorekeeper-darian", top=top), side(top=top)).use("lorekeeper-darian", 2, seat)
    assert (scene.graveyard(seat), scene.graveyard(1 - seat)) == ([IGVAND, KOR], [])


@pytest.mark.parametrize(("guard", "can_attack"), [("", False), ("devotion-aura", True)])
def test_dudefella_stops_what_he_damages_from_attacking_that_turn(guard, can_attack):
    scene = Scene(side(play=f"{KOR} {guard}"), side(play="lt-commander-dudefella"))
    scene.do("attack", KOR, 1).to_stage("proposal", seat=1).use("lt-commander-dudefella", KOR).to_stage("action")
    assert scene[1].damage == 3 * can_attack
    assert not scene.can("attack", KOR)
    assert scene.next_turn().next_turn().can("attack", KOR)


def test_maxum_heals_before_the_blow_when_defending_only():
    scene = Scene(side(play=KOR), side(play="maxum-ironbrew")).hurt("maxum-ironbrew", 2)
    assert scene.fight(KOR, "maxum-ironbrew")["maxum-ironbrew"].damage == 3
    assert scene.next_turn().fight("maxum-ironbrew", 0)["maxum-ironbrew"].damage == 3


def test_medoc_returns_an_own_dead_ally():
    scene = Scene(side(play="medoc-spiritwarden", graveyard=f"{KOR} fire-blast"), side(graveyard=IGVAND))
    assert offered(scene.do("use", "medoc-spiritwarden")) == {KOR}
    assert (scene.resolve(KOR).hand(), scene.graveyard()) == ([KOR], ["fire-blast"])


@pytest.mark.parametrize(
    ("victim", "extra", "amount"), [(KOR, "", 3), (KOR, "battle-shout", 4), ("mezzik-darkspark", "", 1)]
)
def test_mezzik_deals_the_atk_that_the_sacrifice_had(victim, extra, amount):
    scene = Scene(side(play=f"mezzik-darkspark {KOR} {extra}")).use("mezzik-darkspark", 1, victim)
    assert (scene[1].damage, scene.graveyard()) == (amount, [victim])


def test_milo_exhausts_armor():
    scene = Scene(side(play="milo-the-unmerciful"), side(play="golem-skull-helm krol-blade"))
    assert offered(scene.do("use", "milo-the-unmerciful")) == {"golem-skull-helm"}
    assert exhausted(scene.resolve("golem-skull-helm"), "golem-skull-helm") == [True]


@pytest.mark.parametrize("target", ["golem-skull-helm", "krol-blade"])
def test_moira_destroys_armor_or_a_weapon(target):
    scene = Scene(side(play="moira-darkheart"), side(play="golem-skull-helm krol-blade myrmidons-signet"))
    assert offered(scene.do("use", "moira-darkheart")) == {"golem-skull-helm", "krol-blade"}
    assert scene.resolve(target).graveyard(1) == [target]


def test_nerra_adds_health_to_other_own_allies_while_she_lives():
    scene = Scene(side(play=f"nerra-lifeboon {KOR}"), side(play=IGVAND))
    assert [scene[piece].health for piece in (KOR, "nerra-lifeboon", 0, IGVAND)] == [4, 4, 30, 6]
    assert scene.hurt(KOR, 3).hurt("nerra-lifeboon", 4).graveyard() == [KOR, "nerra-lifeboon"]


def test_nightbloom_adds_an_exhausted_face_down_resource():
    scene = Scene(side(play="nightbloom", hand="in-dreams")).use("nightbloom", "in-dreams")
    assert (scene.hand(), scene.pile(0, "quests"), scene.ready()) == ([], [], 9)
    assert scene.next_turn().next_turn().ready() == 11


def test_nightbloom_may_keep_the_card():
    assert Scene(side(play="nightbloom", hand=KOR)).use("nightbloom", None).hand() == [KOR]


@pytest.mark.parametrize(("defender", "hand"), [(1, [FILLER]), (IGVAND, [])])
def test_randipan_draws_for_hitting_a_defending_hero(defender, hand):
    scene = Scene(side(play="randipan"), side(play=IGVAND)).exhaust(IGVAND)
    assert scene.fight("randipan", defender).hand() == hand


def test_randipan_does_not_draw_for_hitting_an_attacking_hero():
    scene = Scene(side(), side(play="randipan")).fight(0, "randipan")
    assert (scene[0].damage, scene.hand(1)) == (2, [])


@pytest.mark.parametrize(("target", "atk"), [(0, 0), (KOR, 3)])
def test_ryn_adds_atk_while_attacking_that_turn(target, atk):
    scene = Scene(side(play=f"ryn-dreamstrider {KOR}")).use("ryn-dreamstrider", target)
    assert scene[target].atk == atk
    assert scene.fight(target, 1)[1].damage == atk + 2
    assert scene.next_turn().next_turn().fight(target, 1)[1].damage == 2 * atk + 2


def test_gwynn_keeps_her_hero_from_being_attacked():
    scene = Scene(side("gorebelly", play=KOR), side(play="sentry-gwynn")).do("attack", KOR)
    assert offered(scene) == {"sentry-gwynn"}
    assert "elusive" not in scene[0].marks


def test_gallen_counts_own_allies_with_himself():
    scene = Scene(side(play="tracker-gallen", hand=KOR), side(play=IGVAND))
    assert [scene["tracker-gallen"].atk, scene.play(KOR)["tracker-gallen"].atk] == [1, 2]


def test_treesong_lets_her_hero_protect():
    scene = Scene(side(play=KOR), side(play="treesong")).fight(KOR, "treesong", 1)
    assert damage(scene, 1, "treesong") == [3, 0]
    assert "protector" not in scene[0].marks


def test_wilba_makes_one_unique_spider():
    scene = Scene(side(play="wilba")).use("wilba")
    assert (scene["charlotte"].atk, scene["charlotte"].health) == (1, 1)
    assert scene.use("wilba", "charlotte").in_play(0) == ["charlotte", "wilba"]


def test_wilbas_spider_destroys_the_ally_it_hits_but_no_hero():
    scene = Scene(side(play="wilba"), side(play=FILLER)).use("wilba").next_turn().next_turn()
    assert scene.fight("charlotte", 1)[1].damage == 1
    assert scene.next_turn().fight(FILLER, "charlotte").graveyard(1) == [FILLER]


def test_wilbas_own_blow_does_not_destroy():
    assert Scene(side(play="wilba"), side(play=IGVAND)).fight("wilba", IGVAND)[IGVAND].damage == 2


def test_wyneth_destroys_only_an_undead_ally():
    scene = Scene(side(play="wyneth-harridan"), side("kayleitha", play=f"{BENETHOR} {KOR}"))
    assert offered(scene.do("use", "wyneth-harridan")) == {BENETHOR}
    assert scene.resolve(BENETHOR).graveyard(1) == [BENETHOR]


def test_darian_mills_what_is_left_of_a_short_deck():
    scene = Scene(side(play="lorekeeper-darian"), side(deck=2)).use("lorekeeper-darian", 5, 1)
    assert (scene.graveyard(1), scene.is_over) == ([FILLER] * 2, False)


@pytest.mark.parametrize(("victim", "wounds", "amount"), [("tracker-gallen", 0, 2), ("yamon", 3, 7)])
def test_mezzik_counts_atk_from_the_sacrifices_own_power(victim, wounds, amount):
    scene = Scene(side(play=f"mezzik-darkspark {victim}")).hurt(victim, wounds)
    assert scene.use("mezzik-darkspark", 1, victim)[1].damage == amount


def test_grayson_heals_when_an_effect_exhausts_him_but_not_if_he_already_was():
    card = "lord-grayson-shadowbreaker"
    scene = Scene(side(hand="exhaustion exhaustion"), side(play=card)).hurt(1, 5)
    assert scene.play("exhaustion", card, 1).play("exhaustion", card)[1].damage == 3
