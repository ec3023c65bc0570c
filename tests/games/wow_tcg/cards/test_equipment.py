"""Armor, items and weapons."""

import pytest

from tests.games.wow_tcg.cards.helpers import damage, exhausted, offered
from tests.games.wow_tcg.scene import FILLER, Scene, side

KOR, IGVAND, HELM, KROL, BOW = "kor-cindervein", "crazy-igvand", "golem-skull-helm", "krol-blade", "ancient-bone-bow"

# Cost, DEF and slot.
ARMOR = [
    ("bad-mojo-mask", 4, 0, "head"),
    ("chromatic-cloak", 4, 0, "back"),
    ("deathdealer-breastplate", 5, 1, "chest"),
    ("devilsaur-leggings", 3, 1, "legs"),
    ("draconian-deflector", 4, 4, "off-hand"),
    ("edgemasters-handguards", 3, 1, "hands"),
    ("eye-of-flame", 2, 0, "head"),
    ("eye-of-rend", 1, 0, "head"),
    ("girdle-of-uther", 4, 2, "waist"),
    ("golem-skull-helm", 3, 3, "head"),
    ("green-whelp-armor", 4, 1, "chest"),
    ("helm-of-fire", 3, 1, "head"),
    ("herods-shoulder", 3, 1, "shoulder"),
    ("hide-of-the-wild", 2, 0, "back"),
    ("horns-of-eranikus", 6, 1, "head"),
    ("invulnerable-mail", 7, 6, "chest"),
    ("lionheart-helm", 4, 2, "head"),
    ("mooncloth-robe", 4, 0, "chest"),
    ("skullflame-shield", 6, 2, "off-hand"),
    ("stronghold-gauntlets", 3, 1, "hands"),
    ("truesilver-breastplate", 6, 2, "chest"),
    ("wall-of-the-dead", 2, 0, "off-hand"),
    ("whitemanes-chapeau", 4, 1, "head"),
]
# Cost, ATK, strike cost and kind.
WEAPONS = [
    ("ancient-bone-bow", 3, 2, 2, "ranged"),
    ("annihilator", 2, 3, 2, "melee"),
    ("arcanite-reaper", 7, 5, 0, "two-handed"),
    ("argent-crusader", 3, 1, 5, "two-handed"),
    ("barman-shanker", 2, 2, 2, "melee"),
    ("brain-hacker", 4, 3, 2, "two-handed"),
    ("the-cruel-hand-of-timmy", 5, 2, 3, "melee"),
    ("destiny", 3, 1, 2, "two-handed"),
    ("dwarven-hand-cannon", 4, 1, 2, "ranged"),
    ("fang-of-the-crystal-spider", 2, 1, 2, "melee"),
    ("flame-wrath", 4, 2, 3, "two-handed"),
    ("gift-of-the-elven-magi", 1, 1, 4, "melee"),
    ("the-hammer-of-grace", 3, 1, 3, "melee"),
    ("hand-of-edward-the-odd", 6, 1, 3, "melee"),
    ("headmasters-charge", 5, 1, 4, "two-handed"),
    ("heartseeker", 2, 1, 1, "melee"),
    ("hypnotic-blade", 2, 1, 5, "melee"),
    ("iceblade-hacker", 2, 2, 2, "melee"),
    ("krol-blade", 3, 3, 1, "melee"),
    ("rod-of-the-ogre-magi", 4, 1, 4, "two-handed"),
    ("scarlet-kris", 2, 1, 0, "melee"),
    ("the-shatterer", 4, 3, 2, "melee"),
    ("teebus-blazing-longsword", 1, 0, 0, "melee"),
    ("thrash-blade", 4, 2, 2, "melee"),
    ("truesilver-champion", 5, 4, 3, "two-handed"),
    ("twig-of-the-world-tree", 3, 4, 3, "two-handed"),
    ("wraith-scythe", 4, 2, 2, "melee"),
]
# Cost, and how many of three copies can stay in play.
ITEMS = [
    ("barov-peasant-caller", 3, 2),
    ("lei-of-lilies", 4, 1),
    ("masons-fraternity-ring", 3, 2),
    ("myrmidons-signet", 3, 2),
    ("noggenfogger-elixir", 2, 3),
    ("piccolo-of-the-flaming-fire", 3, 2),
]
# The answers it takes, the resources it costs, and whether it exhausts the card and the hero.
PRICES = [
    ("eye-of-flame", (1,), 1, False, True),
    ("girdle-of-uther", (), 4, True, False),
    ("helm-of-fire", (1,), 5, False, True),
    ("mooncloth-robe", (), 2, True, True),
    ("wall-of-the-dead", (KOR,), 0, False, False),
    ("piccolo-of-the-flaming-fire", (), 1, True, False),
    ("dwarven-hand-cannon", (), 2, False, False),
    ("gift-of-the-elven-magi", (), 2, True, True),
    ("the-hammer-of-grace", (0,), 1, True, True),
    ("hypnotic-blade", (1,), 3, True, True),
    ("rod-of-the-ogre-magi", (1,), 2, True, True),
    ("teebus-blazing-longsword", (), 2, False, False),
]


def parry(scene, attacker, weapon, *answers):
    """Let seat 1's hero be attacked and strike back."""
    scene.do("attack", attacker, 1).to_stage("defense", seat=1)
    return scene.do("strike", weapon).to_stage("action", *answers)


@pytest.mark.parametrize(("card", "cost", "defense", "slot"), ARMOR)
def test_armor_is_played_for_its_cost_and_prevents_its_def_once(card, cost, defense, slot):
    scene = Scene(side(hand=card), side(play="melgwy-pingzot", top="aimed-shot", resources=20))
    assert scene.do("play", card).do("pass").do("pass").ready() == 10 - cost
    scene.resolve(*[False] * scene.state.chain_length).next_turn()
    assert scene.play("aimed-shot", 7, 0, *[card] * (defense > 0))[0].damage == 7 - defense
    assert scene.use("melgwy-pingzot", 0)[0].damage == 12 - defense


@pytest.mark.parametrize("slot", sorted({row[-1] for row in ARMOR}))
def test_armor_of_one_slot_displaces_the_piece_before(slot):
    cards = [row[0] for row in ARMOR if row[-1] == slot]
    scene = Scene(side(play=cards[-1], hand=" ".join(cards), resources=40))
    for old, new in zip([cards[-1], *cards], cards, strict=False):
        scene.do("play", new).do("pass").do("pass").answer(old)
        assert scene.resolve(*[False] * scene.state.chain_length).in_play(0) == [new]


@pytest.mark.parametrize(("card", "cost", "atk", "strike", "kind"), WEAPONS)
def test_a_weapon_is_played_and_strikes_for_its_costs(card, cost, atk, strike, kind):
    mine = side(play="aspect-of-the-hawk", hand=f"{card} wall-of-the-dead {KROL}", resources=20)
    scene = Scene(mine, side(play=IGVAND)).play(card)
    assert scene.ready() == 20 - cost
    scene.do("attack", 0, IGVAND).to_stage("defense").do("strike", card).to_stage("action")
    assert scene.ready() == 20 - cost - strike
    assert scene[IGVAND].damage == atk + (kind == "ranged") + (card == "flame-wrath")
    scene.play("wall-of-the-dead", *["wall-of-the-dead"] * (kind == "two-handed"))
    scene.play(KROL, *[card] * (kind != "ranged"))
    assert (card in scene.graveyard()) == (kind != "ranged")


@pytest.mark.parametrize(("card", "cost", "limit"), ITEMS)
def test_an_item_is_played_for_its_cost_up_to_its_limit(card, cost, limit):
    scene = Scene(side(hand=f"{card} " * 3, resources=20))
    for copies in range(3):
        scene.play(card, *[card] * (copies >= limit))
    assert (scene.ready(), scene.in_play(0)) == (20 - 3 * cost, [card] * limit)


@pytest.mark.parametrize(("card", "answers", "price", "exhausts", "exhausts_hero"), PRICES)
def test_a_power_has_its_price_and_its_timing(card, answers, price, exhausts, exhausts_hero):
    scene = Scene(side(play=card, graveyard=KOR), side(play=card, graveyard=KOR))
    scene.do("use", (card, 0), *answers)
    assert (scene.question, scene.ready()) == ("priority", 10 - price)
    assert exhausted(scene, (card, 0), 0) == [exhausts, exhausts_hero]
    assert scene.do("pass").can("use", (card, 1)) == (card not in ("piccolo-of-the-flaming-fire", "hypnotic-blade"))


def test_bad_mojo_mask_makes_each_player_discard_as_their_turn_starts():
    scene = Scene(side(play="bad-mojo-mask", hand=KOR), side(hand=IGVAND)).next_turn(IGVAND)
    assert (scene.graveyard(), scene.graveyard(1)) == ([], [IGVAND])
    assert (scene.next_turn(KOR).graveyard(), scene.hand(1)) == ([KOR], [FILLER])


def test_chromatic_cloak_adds_only_to_damage_from_abilities():
    scene = Scene(side(play=f"chromatic-cloak {KROL} helm-of-fire", hand="fire-blast"))
    assert scene.play("fire-blast", 1)[1].damage == 3
    assert scene.fight(0, 1, weapon=KROL)[1].damage == 6
    assert scene.next_turn().next_turn().use("helm-of-fire", 1)[1].damage == 9


@pytest.mark.parametrize(
    ("card", "bonus"), [("deathdealer-breastplate", 2), ("eye-of-rend", 1), ("stronghold-gauntlets", 1)]
)
def test_armor_adds_atk_to_own_weapons(card, bonus):
    scene = Scene(side(play=f"{card} {KROL} {BOW}"), side(play="scarlet-kris"))
    assert [scene[piece].atk for piece in (BOW, "scarlet-kris", 0)] == [2 + bonus, 1, 0]
    assert scene.fight(0, 1, weapon=KROL)[1].damage == 3 + bonus


def test_stronghold_gauntlets_hide_weapons_from_opponents_only():
    scene = Scene(side(hand="shattering-blow"), side(play=f"stronghold-gauntlets {KROL}", hand="shattering-blow"))
    assert offered(scene.do("play", "shattering-blow")) == {"stronghold-gauntlets"}
    scene = Scene(side(play=f"stronghold-gauntlets {KROL}", hand="shattering-blow"))
    assert scene.play("shattering-blow", KROL).in_play(0) == ["stronghold-gauntlets"]


def test_devilsaur_leggings_destroy_only_an_ally_that_the_hero_hits_in_combat():
    mine = side(play=f"devilsaur-leggings scarlet-kris {KOR}", hand="fire-blast")
    scene = Scene(mine, side(play=IGVAND)).play("fire-blast", IGVAND).fight(KOR, IGVAND).hurt(IGVAND, 0)
    assert scene.fight(0, IGVAND, weapon="scarlet-kris").graveyard(1) == [IGVAND]
    assert scene.next_turn().next_turn().fight(0, 1, weapon="scarlet-kris")[1].damage == 1


def test_draconian_deflector_lets_the_hero_protect():
    scene = Scene(side(play=FILLER), side(play=f"draconian-deflector {KOR}"))
    assert damage(scene.fight(FILLER, KOR, 1, "draconian-deflector"), 1, KOR) == [1, 0]


@pytest.mark.parametrize(("weapon", "price"), [(BOW, 1), (KROL, 0), ("scarlet-kris", 0)])
def test_edgemasters_handguards_cheapen_every_strike(weapon, price):
    scene = Scene(side(play=f"edgemasters-handguards {weapon}", hand="rak-skyfury")).fight(0, 1, weapon=weapon)
    assert scene.play("rak-skyfury", weapon).fight(0, 1, weapon=weapon).ready() == 9 - 2 * price


def test_eye_of_flame_burns_only_after_the_hero_dealt_fire_that_turn():
    scene = Scene(side(play="eye-of-flame grimdron", hand="fire-blast quick-strike"))
    assert scene.play("fire-blast", 1).use("eye-of-flame", 1)[1].damage == 3
    scene.next_turn().next_turn().play("quick-strike", 1).use("grimdron", 1).hurt(1, 0)
    assert scene.use("eye-of-flame", 1)[1].damage == 0


def test_girdle_of_uther_readies_the_hero_and_a_melee_weapon():
    scene = Scene(side(play=f"girdle-of-uther {KROL} {BOW}")).exhaust(0, KROL, BOW)
    assert offered(scene.do("use", "girdle-of-uther").do("pass").do("pass")) == {KROL}
    assert exhausted(scene.resolve(KROL), 0, KROL, BOW) == [False, False, True]


@pytest.mark.parametrize("pays", [True, False])
def test_green_whelp_armor_may_send_back_an_attacker_that_hurt_the_hero(pays):
    scene = Scene(side(play=KOR), side(play="green-whelp-armor")).fight(KOR, 1, None, pays)
    assert (scene.hand(), scene.ready(1)) == ([KOR] * pays, 10 - 2 * pays)


def test_green_whelp_armor_ignores_defenders_heroes_and_prevented_blows():
    scene = Scene(side(play=f"{KOR} brigg {KROL}"), side(play="green-whelp-armor"))
    scene.fight("brigg", 1, "green-whelp-armor").fight(0, 1, weapon=KROL).next_turn().fight(1, KOR, None)
    assert (scene[1].damage, scene.hand()) == (6, [])


@pytest.mark.parametrize(("card", "amount"), [("helm-of-fire", 3), ("rod-of-the-ogre-magi", 1)])
@pytest.mark.parametrize(("target", "extra", "factor"), [(1, "", 1), (1, "world-in-flames", 2), (IGVAND, "", 1)])
def test_a_ready_hero_deals_fire_with_it(card, amount, target, extra, factor):
    scene = Scene(side(play=f"{card} {extra}"), side(play=IGVAND)).use(card, target)
    assert (scene[target].damage, scene.can("use", card)) == (amount * factor, False)


def test_herods_shoulder_puts_a_weapon_on_top_of_the_deck():
    scene = Scene(side(hand="herods-shoulder", top=f"{KOR} {HELM} {KROL}"))
    assert offered(scene.do("play", "herods-shoulder").do("pass").do("pass").do("pass").do("pass").answer(True)) == {
        KROL
    }
    assert scene.resolve(KROL).hand() == []
    assert scene.next_turn().next_turn().hand() == [KROL]


def test_herods_shoulder_declined_leaves_the_deck_alone():
    scene = Scene(side(hand="herods-shoulder", top=f"{KOR} {KROL}")).play("herods-shoulder", False)
    assert scene.next_turn().next_turn().hand() == [KOR]


def test_hide_of_the_wild_adds_only_to_the_heros_healing():
    scene = Scene(side(play="hide-of-the-wild freya-lightsworn", hand="flash-heal")).hurt(0, 10)
    assert [scene.play("flash-heal", 0)[0].damage, scene.use("freya-lightsworn", 0)[0].damage] == [5, 2]


@pytest.mark.parametrize("pays", [True, False])
def test_horns_of_eranikus_sell_a_card_at_the_start_of_the_own_turn(pays):
    scene = Scene(side(play="horns-of-eranikus")).next_turn().next_turn(pays)
    assert (len(scene.hand()), scene.ready()) == (1 + pays, 10 - pays)


def test_invulnerable_mail_readies_for_two_resources():
    card = "invulnerable-mail"
    scene = Scene(side(play=card, resources=3)).exhaust(card).use(card, "face-down", "face-down")
    assert (exhausted(scene, card), scene.graveyard(), scene.can("use", card)) == ([False], [FILLER] * 2, False)
    assert scene.next_turn().next_turn().ready() == 1


@pytest.mark.parametrize(("card", "after_blast"), [(f"lionheart-helm {KROL}", 5), ("annihilator", 3)])
def test_the_heros_damage_gets_past_armor_but_not_an_allys(card, after_blast):
    scene = Scene(side(play=f"{card} {KOR}", hand="fire-blast"), side(play=f"{HELM} invulnerable-mail"))
    assert scene.fight(0, 1, weapon=card.split()[-1])[1].damage == 3
    scene.play("fire-blast", 1, *[HELM] * (card == "annihilator"))
    assert scene.fight(KOR, 1, "invulnerable-mail")[1].damage == after_blast


def test_annihilator_does_nothing_for_another_weapon():
    assert Scene(side(play=f"annihilator {BOW}"), side(play=HELM)).fight(0, 1, HELM, weapon=BOW)[1].damage == 0


def test_mooncloth_robe_draws():
    assert Scene(side(play="mooncloth-robe")).use("mooncloth-robe").hand() == [FILLER]


def test_skullflame_shield_burns_the_opposing_party_when_the_hero_defends():
    scene = Scene(side(play=f"{KOR} brigg"), side(play=f"skullflame-shield {FILLER}"))
    assert scene.fight(0, FILLER).hurt(0, 0)[KOR].damage == 0
    assert damage(scene.fight(KOR, 1, None), 0, KOR, "brigg", FILLER) == [1, 1, 1, 0]
    assert scene.next_turn().fight(1, 0)[0].damage == 1


def test_truesilver_breastplate_heals_the_hero_only_when_it_defends():
    scene = Scene(side(), side(play=f"truesilver-breastplate {IGVAND}")).hurt(1, 5).fight(0, 1, None)
    assert scene[1].damage == 4
    assert scene.next_turn().fight(1, 0).next_turn().fight(0, 1, IGVAND)[1].damage == 4


def test_wall_of_the_dead_gains_def_for_each_exiled_ally():
    card = "wall-of-the-dead"
    scene = Scene(side(play=card, graveyard=f"{KOR} {KOR} {KROL}"), side(play=FILLER, graveyard=KOR))
    scene.use(card, KOR).use(card, KOR)
    assert (scene.pile(0, "exile"), scene.can("use", card)) == ([KOR, KOR], False)
    assert scene.next_turn().fight(FILLER, 0, card)[0].damage == 3


def test_whitemanes_chapeau_may_return_an_own_ability():
    mine = side(hand="whitemanes-chapeau", graveyard=f"fire-blast {KOR}")
    scene = Scene(mine, side(graveyard="rend")).do("play", "whitemanes-chapeau")
    assert offered(scene.do("pass").do("pass").do("pass").do("pass").answer(True)) == {"fire-blast"}
    assert scene.resolve("fire-blast").hand() == ["fire-blast"]


def test_barov_peasant_caller_makes_three_attackers_for_one_turn():
    scene = Scene(side(play="barov-peasant-caller")).use("barov-peasant-caller")
    assert (scene.in_play(0), scene.graveyard(), scene.ready()) == (["peasant"] * 3, ["barov-peasant-caller"], 8)
    assert scene["peasant"].health == 1
    assert scene.fight("peasant", 1).fight("peasant", 1).fight("peasant", 1)[1].damage == 3
    assert scene.next_turn().in_play(0) == []


def test_barov_peasant_caller_must_be_ready():
    card = "barov-peasant-caller"
    assert not Scene(side(play=card)).exhaust(card).can("use", card)


@pytest.mark.parametrize(("cards", "left"), [(3, 5), (4, 4)])
def test_lei_of_lilies_heals_as_the_own_turn_starts_with_four_cards_in_hand(cards, left):
    scene = Scene(side(play="lei-of-lilies", hand=f"{KOR} " * cards)).hurt(0, 5)
    assert [scene.next_turn()[0].damage for _ in range(2)] == [5, left]


def test_lei_of_lilies_is_spent_to_heal_for_each_card_in_hand():
    scene = Scene(side(play="lei-of-lilies", hand=f"{KOR} " * 3)).hurt(0, 5).use("lei-of-lilies")
    assert (scene[0].damage, scene.ready(), scene.graveyard()) == (2, 9, ["lei-of-lilies"])


def test_masons_fraternity_ring_adds_atk_only_when_the_hero_attacks():
    scene = Scene(side(play="masons-fraternity-ring"))
    assert [scene.fight(0, 1)[1].damage, scene.next_turn().fight(1, 0)[1].damage] == [1, 1]


def test_myrmidons_signet_adds_health_while_in_play():
    scene = Scene(side(hand="shattering-blow"), side(play="myrmidons-signet")).hurt(1, 32)
    assert (scene[0].health, scene[1].health, scene.is_over) == (30, 35, False)
    assert scene.play("shattering-blow", "myrmidons-signet").is_over


def test_noggenfogger_elixir_gives_an_own_ally_one_of_three_boons_for_the_turn():
    card, seen = "noggenfogger-elixir", set()
    for index in range(10):
        scene = Scene(side(play=f"{KOR} {card}"), side(play=FILLER), index=index).exhaust(KOR).next_turn()
        scene.do("attack", FILLER, KOR).to_stage("proposal", seat=0).use(card, KOR)
        is_ready = exhausted(scene, KOR) == [False]
        scene.to_stage("action")
        boon = "ready" if scene.slot(KOR) is None else "undying" if scene[KOR].damage else "unattackable"
        assert (is_ready, card in scene.graveyard(), scene.ready()) == (boon == "ready", True, 10)
        assert (KOR in scene.next_turn().in_play(0)) == (boon == "unattackable")
        if boon == "unattackable":
            assert scene.next_turn().do("attack", FILLER).can("pick", KOR)
        seen.add(boon)
    assert seen == {"ready", "undying", "unattackable"}


def test_piccolo_exhausts_every_hero_and_ally():
    card = "piccolo-of-the-flaming-fire"
    scene = Scene(side(play=f"{card} {KOR}"), side(play=f"{IGVAND} {KROL}")).use(card)
    assert exhausted(scene, 0, 1, KOR, IGVAND, KROL) == [True, True, True, True, False]


@pytest.mark.parametrize("card", [BOW, "dwarven-hand-cannon"])
def test_a_long_range_strike_draws_no_blow_from_the_defender(card):
    scene = Scene(side(play=f"{card} {KROL}", hand="rak-skyfury"), side(play=FILLER))
    assert scene.fight(0, FILLER, weapon=card)[0].damage == 0
    assert scene.play("rak-skyfury", card).fight(0, FILLER, weapon=KROL)[0].damage == 5


def test_long_range_does_not_stop_an_attackers_blow():
    assert damage(parry(Scene(side(play=KOR), side(play=BOW)), KOR, BOW), 1, KOR) == [3, 2]


@pytest.mark.parametrize(("card", "atk"), [("dwarven-hand-cannon", 1), ("teebus-blazing-longsword", 0)])
def test_a_weapon_buys_atk_for_the_turn(card, atk):
    scene = Scene(side(play=card)).use(card).use(card).fight(0, 1, weapon=card)
    assert (scene[1].damage, scene.next_turn()[card].atk) == (atk + 2, atk)


def test_argent_crusader_draws_for_both_at_the_start_of_the_own_turn():
    scene = Scene(side(play="argent-crusader")).next_turn()
    assert (len(scene.hand()), len(scene.hand(1))) == (0, 1)
    assert (len(scene.next_turn(1).hand()), len(scene.hand(1))) == (2, 2)


@pytest.mark.parametrize(("tired", "amount"), [(1, 4), (KOR, 2)])
def test_barman_shanker_hits_an_exhausted_defender_harder(tired, amount):
    scene = Scene(side(play="barman-shanker"), side(play=KOR)).exhaust(tired)
    assert scene.fight(0, 1, weapon="barman-shanker")[1].damage == amount


@pytest.mark.parametrize(("card", "atk"), [("barman-shanker", 2), ("heartseeker", 1)])
def test_a_dagger_has_no_bonus_when_defending(card, atk):
    scene = Scene(side(hand="multi-shot"), side(play=card)).exhaust(1).play("multi-shot", 0, 1, None)
    assert parry(scene, 0, card)[0].damage == 2 + atk


def test_heartseeker_hits_harder_what_was_damaged_that_turn():
    scene = Scene(side(play="heartseeker", hand="fire-blast")).play("fire-blast", 1)
    assert scene.fight(0, 1, weapon="heartseeker")[1].damage == 5
    assert scene.next_turn().next_turn().fight(0, 1, weapon="heartseeker")[1].damage == 6


def test_brain_hacker_forces_a_discard():
    scene = Scene(side(play="brain-hacker"), side(hand=f"{KOR} {IGVAND}")).fight(0, 1, KOR, weapon="brain-hacker")
    assert (scene.hand(1), scene.graveyard(1)) == ([IGVAND], [KOR])


def test_cruel_hand_of_timmy_has_the_victim_destroy_a_resource():
    card = "the-cruel-hand-of-timmy"
    scene = Scene(side(play=card), side(quests="in-dreams")).do("attack", 0, 1).to_stage("defense").do("strike", card)
    scene.do("pass").do("pass").do("pass").do("pass")
    assert (scene.state.seat, offered(scene)) == (1, {"in-dreams", "face-down"})
    assert (scene.answer("in-dreams").graveyard(1), scene.next_turn().ready(1)) == (["in-dreams"], 9)


@pytest.mark.parametrize(
    ("resources", "answers", "dead", "left"),
    [(2, (True,), [], 0), (2, (False, KROL), [KROL], 2), (1, (KROL,), [KROL], 1)],
)
def test_the_shatterer_destroys_a_weapon_unless_its_player_pays(resources, answers, dead, left):
    scene = Scene(side(play="the-shatterer"), side(play=f"{KROL} {BOW}", resources=resources))
    scene.fight(0, 1, *answers, weapon="the-shatterer")
    assert (scene.graveyard(1), scene.ready(1)) == (dead, left)


@pytest.mark.parametrize("card", ["brain-hacker", "the-cruel-hand-of-timmy", "the-shatterer"])
def test_nothing_is_lost_to_a_hit_on_an_ally_or_with_another_weapon(card):
    scene = Scene(side(play=f"{card} {BOW}", hand="rak-skyfury"), side(play=f"{IGVAND} {KROL}", hand=KOR))
    scene.exhaust(IGVAND).fight(0, IGVAND, weapon=card).play("rak-skyfury", card).fight(0, 1, weapon=BOW)
    assert (scene.graveyard(1), scene.ready(1)) == ([], 10)


def test_destiny_grows_for_good_with_each_hit_that_deals_damage():
    scene = Scene(side(play="destiny"), side(play=HELM))
    for armor, atk in [(None, 2), (HELM, 2), (None, 3)]:
        assert scene.fight(0, 1, armor, weapon="destiny").next_turn().next_turn()["destiny"].atk == atk
    assert scene[1].damage == 3


@pytest.mark.parametrize("weapon", ["fang-of-the-crystal-spider", BOW])
def test_fang_stops_the_hit_heros_cards_and_strikes_for_the_turn(weapon):
    scene = Scene(side(play=f"fang-of-the-crystal-spider {BOW} {KOR}"), side(play=KROL, hand="fire-blast"))
    scene.fight(0, 1, weapon=weapon).do("attack", KOR, 1).to_stage("defense", seat=1)
    assert (scene.can("play"), scene.can("strike")) == (False, False)
    assert scene.next_turn().do("attack", 1, 0).to_stage("defense").can("strike")
    assert scene.can("play", "fire-blast")


def test_fang_stops_nothing_by_hitting_an_ally():
    card = "fang-of-the-crystal-spider"
    scene = Scene(side(play=card), side(play=IGVAND, hand="fire-blast")).fight(0, IGVAND, weapon=card)
    assert scene.to_stage("end", seat=1).can("play", "fire-blast")


@pytest.mark.parametrize(
    ("weapon", "extra", "expected"),
    [("flame-wrath", "", [3, 1, 0]), ("flame-wrath", "world-in-flames", [4, 2, 0]), (BOW, "", [2, 0, 0])],
)
def test_flame_wrath_burns_the_opposing_party_on_its_own_hit(weapon, extra, expected):
    scene = Scene(side(play=f"flame-wrath {BOW} {KOR} {extra}"), side(play=FILLER)).fight(0, 1, weapon=weapon)
    assert damage(scene, 1, FILLER, KOR) == expected


@pytest.mark.parametrize(
    ("top", "answers", "hand"),
    [("fire-blast", ("fire-blast",), ["fire-blast"]), ("fire-blast", (None,), []), (KOR, (), [])],
)
def test_gift_of_the_elven_magi_may_take_an_ability_or_leaves_the_card_on_top(top, answers, hand):
    scene = Scene(side(play="gift-of-the-elven-magi", top=f"{top} rend")).use("gift-of-the-elven-magi", *answers)
    assert scene.hand() == hand
    assert scene.next_turn().next_turn().hand() == [top, *["rend"] * len(hand)]


@pytest.mark.parametrize(("target", "extra", "left"), [(0, "", 3), (IGVAND, "hide-of-the-wild", 2)])
def test_hammer_of_grace_has_the_hero_heal(target, extra, left):
    scene = Scene(side(play=f"the-hammer-of-grace {IGVAND} {extra}")).hurt(target, 5)
    assert scene.use("the-hammer-of-grace", target)[target].damage == left


def test_hand_of_edward_makes_only_its_players_cards_instant():
    cards = [KOR, HELM, BOW, "myrmidons-signet", "vanquish"]
    hand = " ".join([*cards, "in-dreams"])
    scene = Scene(side(play=IGVAND, hand=hand), side(play="hand-of-edward-the-odd", hand=hand))
    assert not scene.to_stage("end").can("play")
    assert {move.card for move in scene.do("pass").moves if move.kind == "play"} == set(cards)
    assert KOR in scene.play(KOR).in_play(1)


@pytest.mark.parametrize("payer", [0, KOR])
def test_headmasters_charge_may_exhaust_a_character_to_draw_for_an_ability(payer):
    scene = Scene(side(play=f"headmasters-charge {KOR}", hand="fire-blast fire-blast"))
    assert scene.play("fire-blast", 1, False).hand() == ["fire-blast"]
    assert (scene.play("fire-blast", 1, True, payer).hand(), exhausted(scene, payer)) == ([FILLER], [True])


def test_headmasters_charge_ignores_allies_and_opposing_abilities():
    scene = Scene(side(play="headmasters-charge", hand=KOR), side(hand="fire-blast"))
    assert scene.play(KOR).next_turn().play("fire-blast", 0).hand() == []


def test_hypnotic_blade_forces_a_discard():
    scene = Scene(side(play="hypnotic-blade"), side(hand=f"{KOR} {IGVAND}")).use("hypnotic-blade", 1, KOR)
    assert (scene.hand(1), scene.graveyard(1)) == ([IGVAND], [KOR])


@pytest.mark.parametrize(
    ("weapon", "victim", "stays"),
    [("iceblade-hacker", FILLER, True), (BOW, FILLER, True), ("iceblade-hacker", 1, False)],
)
def test_iceblade_hacker_keeps_a_hit_ally_exhausted_through_one_ready_step(weapon, victim, stays):
    scene = Scene(side(play=f"iceblade-hacker {BOW}"), side(play=FILLER)).exhaust(victim)
    assert exhausted(scene.fight(0, victim, weapon=weapon).next_turn(), victim) == [stays]
    assert exhausted(scene.next_turn().next_turn(), victim) == [False]


def test_thrash_blade_gives_one_more_attack_in_each_own_turn():
    card = "thrash-blade"
    scene = Scene(side(play=card))
    for total in (4, 8):
        scene.fight(0, 1, weapon=card).fight(0, 1, weapon=card)
        assert (scene[1].damage, exhausted(scene, 0, card)) == (total, [True, True])
        scene.next_turn().next_turn()


def test_thrash_blade_does_not_ready_on_the_opposing_turn():
    assert exhausted(parry(Scene(side(), side(play="thrash-blade")), 0, "thrash-blade"), "thrash-blade") == [True]


@pytest.mark.parametrize(("attacker", "taken"), [(FILLER, 2), ("brigg", 0)])
def test_truesilver_champion_prevents_three_damage_in_that_combat(attacker, taken):
    scene = Scene(side(play=attacker, hand="fire-blast"), side(play="truesilver-champion"))
    assert parry(scene, attacker, "truesilver-champion")[1].damage == taken
    assert scene.play("fire-blast", 1)[1].damage == taken + 2


def test_twig_trades_a_resource_for_its_own_next_strike():
    card = "twig-of-the-world-tree"
    scene = (
        Scene(side(play=f"{card} {BOW}", hand="rak-skyfury rak-skyfury"))
        .play("rak-skyfury", card)
        .use(card, "face-down")
    )
    assert (scene.graveyard(), scene.state.players[0].resources, scene.ready()) == ([FILLER], 9, 9)
    assert scene.fight(0, 1, weapon=card).ready() == 9
    assert scene.play("rak-skyfury", card).fight(0, 1, weapon=card).ready() == 5


def test_twigs_discount_is_not_for_another_weapon_or_turn():
    card = "twig-of-the-world-tree"
    scene = Scene(side(play=f"{card} {BOW}")).use(card, "face-down")
    assert scene.fight(0, 1, weapon=BOW).ready() == 7
    assert scene.next_turn().next_turn().fight(0, 1, weapon=card).ready() == 6


@pytest.mark.parametrize(
    ("weapon", "armor", "left"), [("wraith-scythe", None, 3), ("wraith-scythe", "herods-shoulder", 4), (BOW, None, 3)]
)
def test_wraith_scythe_heals_the_combat_damage_that_the_hero_deals(weapon, armor, left):
    scene = Scene(side(play=f"wraith-scythe {BOW}", hand="fire-blast"), side(play="herods-shoulder")).hurt(0, 5)
    assert scene.fight(0, 1, armor, weapon=weapon)[0].damage == left
    assert scene.play("fire-blast", 1, *[None] * (armor is None))[0].damage == left


def test_chromatic_cloak_adds_to_an_ongoing_ability():
    scene = Scene(side(play="chromatic-cloak", hand="rend")).play("rend", 1)
    assert scene.next_turn().next_turn()[1].damage == 2


def test_devilsaur_leggings_destroy_an_attacker_too():
    scene = Scene(side(play=FILLER), side(play="devilsaur-leggings scarlet-kris"))
    assert parry(scene, FILLER, "scarlet-kris", None).graveyard() == [FILLER]


def test_skullflame_shields_fire_stops_a_frail_attacker_and_lights_the_eye_of_flame():
    scene = Scene(side(play="bloodclaw"), side(play="skullflame-shield eye-of-flame")).fight("bloodclaw", 1)
    assert damage(scene.to_stage("end", seat=1).use("eye-of-flame", 0), 0, 1) == [2, 0]


def test_green_whelp_armor_does_not_return_a_dead_attacker():
    scene = parry(Scene(side(play=KOR), side(play=f"green-whelp-armor {KROL}")), KOR, KROL, None, True)
    assert (scene.hand(), scene.graveyard()) == ([], [KOR])


def test_a_hit_with_another_weapon_neither_triggers_nor_uses_up_thrash_blade():
    scene = Scene(side(play=f"thrash-blade {BOW}", hand="rak-skyfury")).fight(0, 1, weapon=BOW)
    assert exhausted(scene, 0) == [True]
    assert exhausted(scene.play("rak-skyfury", BOW).fight(0, 1, weapon="thrash-blade"), 0) == [False]


def test_wraith_scythe_heals_after_the_blow_that_the_hero_takes_at_the_same_time():
    scene = Scene(side(play="wraith-scythe"), side(play="bloodclaw"))
    assert scene.fight(0, "bloodclaw", weapon="wraith-scythe")[0].damage == 1


def test_whitemanes_chapeau_declined_returns_nothing():
    scene = Scene(side(hand="whitemanes-chapeau", graveyard="fire-blast"))
    assert scene.play("whitemanes-chapeau", False).hand() == []


def test_noggenfogger_elixir_is_wasted_without_an_own_ally():
    scene = Scene(side(play="noggenfogger-elixir"), side(play=KOR)).use("noggenfogger-elixir")
    assert scene.graveyard() == ["noggenfogger-elixir"]
