"""Every ally's numbers, keywords and prices, and the powers of pets and neutral allies."""

import pytest

from tests.games.wow_tcg.cards.helpers import damage, offered
from tests.games.wow_tcg.scene import FILLER, Scene, side

KOR, IGVAND, HELM = "kor-cindervein", "crazy-igvand", "golem-skull-helm"

# Cost, ATK, health and keywords.
PLAIN = [
    ("bloodclaw", 1, 3, 1, "pet"),
    ("fury", 5, 5, 3, "ferocity pet"),
    ("anika-berlyn", 6, 5, 6, ""),
    ("apprentice-teep", 1, 2, 1, "elusive"),
    ("braxiss-the-sleeper", 6, 6, 4, "elusive"),
    ("crazy-igvand", 2, 0, 6, "protector"),
    ("kor-cindervein", 3, 3, 3, ""),
    ("latro-abiectus", 2, 3, 2, "elusive"),
    ("shalin-nightwind", 3, 4, 1, "elusive"),
    ("tristan-rapidstrike", 4, 3, 3, "instant protector"),
    ("warden-tonarin", 1, 1, 1, "elusive protector"),
    ("benethor-draigo", 3, 4, 2, ""),
    ("kagra-of-the-crossroads", 1, 1, 2, "ferocity"),
    ("moko-hunts-at-dawn", 6, 5, 4, "ferocity"),
    ("vaerik-proudhoof", 4, 5, 3, ""),
    ("veshral", 3, 3, 1, "ferocity"),
]
WITH_POWERS = [
    ("old-bones", 4, 4, 4, "pet"),
    ("rayder", 2, 2, 2, "pet"),
    ("grimdron", 1, 0, 1, "elusive pet"),
    ("helwen", 4, 2, 2, "pet"),
    ("infernal", 6, 6, 6, "pet"),
    ("sarmoth", 3, 1, 5, "pet"),
    ("acolyte-demia", 6, 3, 6, ""),
    ("adept-breton", 2, 1, 1, ""),
    ("augustus-corpsemonger", 5, 3, 4, ""),
    ("bizzik-sparkcog", 4, 2, 4, ""),
    ("donna-calister", 5, 1, 7, "protector"),
    ("dorric-the-martyr", 1, 1, 2, ""),
    ("freya-lightsworn", 2, 2, 2, ""),
    ("galahandra-keeper-of-the-silent-grove", 2, 0, 1, "elusive"),
    ("galway-steamwhistle", 1, 1, 1, ""),
    ("grint-sundershot", 3, 3, 2, ""),
    ("hannah-the-unstoppable", 5, 3, 3, ""),
    ("ironforge-guards", 2, 1, 1, ""),
    ("kailis-truearc", 1, 1, 1, ""),
    ("kena-shadowbrand", 3, 1, 3, ""),
    ("king-magni-bronzebeard", 9, 6, 8, "unique"),
    ("kryton-barleybeard", 1, 2, 1, ""),
    ("lady-courtney-noel", 3, 1, 4, ""),
    ("lady-jaina-proudmoore", 8, 7, 4, "unique"),
    ("lafiel", 6, 4, 5, ""),
    ("leeroy-jenkins", 4, 6, 1, ""),
    ("lhurg-venomblade", 4, 2, 2, ""),
    ("liba-wobblebonk", 5, 3, 4, ""),
    ("lord-grayson-shadowbreaker", 7, 4, 7, "protector unique"),
    ("lorekeeper-darian", 6, 2, 6, ""),
    ("lt-commander-dudefella", 3, 1, 3, ""),
    ("maxum-ironbrew", 4, 2, 4, ""),
    ("medoc-spiritwarden", 5, 1, 5, ""),
    ("melgwy-pingzot", 2, 1, 3, ""),
    ("mezzik-darkspark", 1, 1, 1, ""),
    ("milo-the-unmerciful", 2, 3, 2, ""),
    ("moira-darkheart", 4, 3, 4, ""),
    ("nerra-lifeboon", 5, 4, 4, ""),
    ("nightbloom", 2, 1, 1, ""),
    ("parvink", 3, 2, 2, "protector"),
    ("randipan", 3, 2, 2, ""),
    ("ryn-dreamstrider", 4, 2, 2, "elusive"),
    ("sentry-gwynn", 5, 3, 4, ""),
    ("seva-shadowdancer", 3, 2, 1, "elusive"),
    ("stylean-silversteel", 6, 4, 5, ""),
    ("tracker-gallen", 2, 0, 2, ""),
    ("treesong", 5, 4, 4, ""),
    ("wilba", 4, 2, 4, ""),
    ("wyneth-harridan", 4, 2, 4, "protector"),
    ("arnold-flem", 4, 4, 2, ""),
    ("bala-silentblade", 3, 1, 4, ""),
    ("beshiah", 6, 4, 4, ""),
    ("blood-guard-malwani", 4, 1, 5, ""),
    ("brigg", 1, 1, 2, ""),
    ("confessor-mildred", 2, 2, 2, ""),
    ("dark-cleric-jocasta", 6, 3, 5, ""),
    ("deacon-johanna", 2, 2, 2, ""),
    ("elder-moorf", 1, 1, 1, ""),
    ("fatafi", 6, 3, 6, "protector"),
    ("fianna-spellbinder", 3, 3, 2, ""),
    ("gartok-skullsplitter", 1, 2, 1, ""),
    ("gellrin-of-the-gallows", 2, 3, 2, ""),
    ("guardian-steelhorn", 2, 3, 3, "protector"),
    ("halnar-stands-alone", 4, 2, 2, ""),
    ("hierophant-caydiem", 4, 2, 4, ""),
    ("hur-shieldsmasher", 3, 2, 2, ""),
    ("jinlak-nightfang", 2, 3, 1, ""),
    ("kaal-soulreaper", 7, 5, 6, "unique"),
    ("karkas-deathhowl", 4, 2, 3, ""),
    ("katali-stonetusk", 1, 1, 2, "protector"),
    ("kulan-earthguard", 5, 3, 5, "protector"),
    ("masten-everspirit", 5, 4, 2, ""),
    ("mias-the-putrid", 2, 1, 1, ""),
    ("ophelia-barrows", 4, 1, 5, "protector"),
    ("orgrimmar-grunts", 2, 1, 1, ""),
    ("panax-the-unstable", 5, 3, 5, ""),
    ("pugg", 1, 2, 2, ""),
    ("rak-skyfury", 1, 1, 1, ""),
    ("samuel-grey", 3, 2, 2, ""),
    ("skorn-mistress-of-shadow", 5, 3, 2, ""),
    ("tazdingo", 3, 2, 2, ""),
    ("tewa-wildmane", 6, 0, 0, ""),
    ("valthak-spiritdrinker", 4, 3, 4, ""),
    ("vexra-darkfall", 5, 5, 2, ""),
    ("voss-treebender", 1, 2, 1, ""),
    ("warchief-thrall", 9, 7, 8, "unique"),
    ("warlord-goretooth", 5, 3, 4, "unique"),
    ("watcher-malwi", 4, 3, 3, ""),
    ("wazzuli-wildmender", 5, 3, 5, ""),
    ("windseer-tarus", 4, 3, 3, ""),
    ("wormwood", 2, 1, 1, ""),
    ("yamon", 6, 4, 6, ""),
    ("zorm-stonefury", 2, 1, 1, ""),
    ("zygore-bladebreaker", 6, 4, 3, ""),
    ("zylah-manslayer", 7, 5, 6, "protector"),
    ("chromie", 6, 2, 4, "unique"),
    ("landro-longshot", 2, 1, 3, "unique"),
    ("saltwater-snapjaw", 3, 2, 3, ""),
    ("thunderhead-hippogryph", 4, 3, 3, ""),
]
# What a power adds for an ally alone with ten face-down resources, under a dwarf hero of the Alliance.
GROWTH = {"tracker-gallen": (1, 0), "halnar-stands-alone": (3, 3), "tewa-wildmane": (10, 10)}
GAINED = {"king-magni-bronzebeard": "protector", "warlord-goretooth": "ferocity", "thunderhead-hippogryph": "elusive"}

# The answers it takes, the resources it costs, and what becomes of the ally.
PRICES = [
    ("rayder", (), 0, "exhausted"),
    ("grimdron", (1,), 1, "exhausted"),
    ("helwen", (IGVAND,), 0, "exhausted"),
    ("acolyte-demia", (1,), 1, "ready"),
    ("adept-breton", (), 3, "exhausted"),
    ("augustus-corpsemonger", (IGVAND, KOR, KOR, KOR), 0, "exhausted"),
    ("bizzik-sparkcog", (FILLER,), 0, "exhausted"),
    ("dorric-the-martyr", (IGVAND,), 1, "graveyard"),
    ("freya-lightsworn", (0,), 0, "exhausted"),
    ("galahandra-keeper-of-the-silent-grove", (IGVAND,), 1, "exhausted"),
    ("galway-steamwhistle", (), 0, "exhausted"),
    ("kena-shadowbrand", (), 0, "exhausted"),
    ("kryton-barleybeard", ("battle-shout",), 2, "graveyard"),
    ("lady-courtney-noel", (), 0, "exhausted"),
    ("lafiel", ("battle-shout",), 2, "exhausted"),
    ("leeroy-jenkins", (), 0, "ready"),
    ("lhurg-venomblade", (IGVAND,), 0, "exhausted"),
    ("lorekeeper-darian", (3, 1), 3, "exhausted"),
    ("lt-commander-dudefella", (1,), 1, "exhausted"),
    ("medoc-spiritwarden", (KOR,), 0, "exhausted"),
    ("melgwy-pingzot", (1,), 5, "exhausted"),
    ("mezzik-darkspark", (1, FILLER), 0, "exhausted"),
    ("milo-the-unmerciful", (HELM,), 0, "exhausted"),
    ("moira-darkheart", (HELM,), 1, "graveyard"),
    ("nightbloom", (), 1, "exhausted"),
    ("ryn-dreamstrider", (0,), 0, "exhausted"),
    ("seva-shadowdancer", (4, 0), 4, "exhausted"),
    ("wilba", (), 3, "ready"),
    ("wyneth-harridan", ("benethor-draigo",), 3, "exhausted"),
    ("beshiah", ("battle-shout", FILLER), 0, "ready"),
    ("confessor-mildred", ("battle-shout",), 2, "graveyard"),
    ("deacon-johanna", (0,), 2, "ready"),
    ("elder-moorf", (IGVAND,), 1, "ready"),
    ("fianna-spellbinder", (), 1, "exile"),
    ("gellrin-of-the-gallows", (1,), 0, "exile"),
    ("hierophant-caydiem", (1, 0), 3, "ready"),
    ("jinlak-nightfang", (1,), 3, "ready"),
    ("kaal-soulreaper", (), 7, "exile"),
    ("ophelia-barrows", (KOR,), 1, "ready"),
    ("panax-the-unstable", (2,), 2, "graveyard"),
    ("wormwood", (IGVAND,), 1, "graveyard"),
    ("chromie", (), 0, "exile"),
    ("landro-longshot", ("fire-blast",), 1, "exhausted"),
    ("saltwater-snapjaw", (), 3, "ready"),
]


@pytest.mark.parametrize(("card", "cost", "atk", "health", "keywords"), PLAIN)
def test_a_plain_ally_fights_with_its_numbers_and_keywords(card, cost, atk, health, keywords):
    scene = Scene(side(hand=f"{card} {card}"), side(play="brigg")).play(card)
    assert (scene.ready(), scene.can("attack", card)) == (10 - cost, "ferocity" in keywords)
    scene.next_turn().do("attack", "brigg")
    assert scene.can("pick", card) == ("elusive" not in keywords)
    scene.answer(0).to_stage("action", *[None] * ("protector" in keywords))
    assert scene.next_turn().to_stage("end").can("play", card) == ("instant" in keywords)
    assert scene.next_turn().next_turn().fight(card, 1)[1].damage == atk
    assert scene.hurt(card, health - 1).in_play(0) == [card]
    assert scene.hurt(card, health).graveyard() == [card]


@pytest.mark.parametrize(("card", "cost", "atk", "health", "keywords"), WITH_POWERS)
def test_an_ally_with_powers_has_its_numbers_and_keywords(card, cost, atk, health, keywords):
    scene = Scene(side(hand=card)).do("play", card).do("pass").do("pass")
    more_atk, more_health = GROWTH.get(card, (0, 0))
    assert (scene.ready(), scene[card].atk, scene[card].health) == (10 - cost, atk + more_atk, health + more_health)
    shown = {"protector", "elusive", "ferocity"}
    assert scene[card].marks & shown == {*keywords.split(), GAINED.get(card)} & shown


@pytest.mark.parametrize("card", [row[0] for row in WITH_POWERS if "unique" in row[-1]])
def test_a_unique_ally_does_not_stay_beside_its_twin(card):
    scene = Scene(side(play=card, hand=card)).play(card, card)
    assert (scene.in_play(0), scene.graveyard()) == ([card], [card])


@pytest.mark.parametrize("card", [row[0] for row in PLAIN + WITH_POWERS if "pet" in row[-1]])
def test_a_pet_does_not_stay_beside_another(card):
    scene = Scene(side(play=card, hand="bloodclaw")).play("bloodclaw", card)
    assert (scene.in_play(0), scene.graveyard()) == (["bloodclaw"], [card])


@pytest.mark.parametrize(("card", "answers", "price", "fate"), PRICES)
def test_a_power_has_its_price_even_on_the_opposing_turn(card, answers, price, fate):
    mine = side(play=f"{card} {FILLER}", graveyard=f"{KOR} " * 3, hand="fire-blast")
    scene = Scene(mine, side(play=f"{IGVAND} benethor-draigo {HELM} battle-shout"))
    if card == "acolyte-demia":
        assert not scene.next_turn().to_stage("end", seat=0).can("use", card)
        scene.next_turn()
    else:
        scene.next_turn().to_stage("end", seat=0)
    scene.exhaust(IGVAND).do("use", card, *answers)
    assert (scene.question, scene.ready()) == ("priority", 10 - price)
    if fate in ("graveyard", "exile"):
        assert (scene.slot(card), card in scene.pile(0, fate)) == (None, True)
    else:
        assert ("exhausted" in scene[card].marks) == (fate == "exhausted")


def test_old_bones_protects_only_the_hero():
    scene = Scene(side(play=f"{KOR} brigg"), side(play=f"old-bones {FILLER}"))
    assert damage(scene.fight("brigg", FILLER).fight(KOR, 1, "old-bones"), FILLER, 1, "old-bones") == [1, 0, 3]


def test_rayder_adds_atk_to_own_attacking_allies_that_turn():
    scene = Scene(side(play=f"rayder {KOR}")).use("rayder")
    assert scene[KOR].atk == 3
    assert [scene.fight(attacker, 1)[1].damage for attacker in (0, KOR)] == [0, 5]
    assert scene.next_turn().next_turn().fight(KOR, 1)[1].damage == 8


@pytest.mark.parametrize("target", [1, KOR])
def test_grimdron_damages_a_hero_or_an_ally(target):
    assert Scene(side(play="grimdron"), side(play=KOR)).use("grimdron", target)[target].damage == 1


def test_helwen_holds_an_ally_for_as_long_as_she_stays_exhausted():
    scene = Scene(side(play="helwen"), side(play=KOR)).use("helwen", KOR)
    assert (scene[KOR].player, scene.can("attack", KOR)) == ("a", False)
    assert scene.next_turn().next_turn(False).fight(KOR, 1)[1].damage == 3
    assert scene.next_turn().next_turn(True)[KOR].player == "b"
    assert scene.fight("helwen", 1)[KOR].player == "b"


def test_helwen_lets_go_when_she_dies():
    assert Scene(side(play="helwen"), side(play=KOR)).use("helwen", KOR).hurt("helwen", 2)[KOR].player == "b"


def test_helwen_takes_nothing_if_she_dies_in_response():
    scene = Scene(side(play="helwen"), side(play=KOR, hand="fire-blast")).do("use", "helwen", KOR)
    assert scene.do("pass").play("fire-blast", "helwen")[KOR].player == "b"


def test_infernal_burns_the_opposing_party_at_the_end_of_its_own_turn():
    scene = Scene(side(play=f"infernal {KOR}"), side(play=IGVAND)).next_turn().to_stage("end")
    assert damage(scene, 0, KOR, 1, IGVAND) == [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("hand", "answers", "player", "dead"), [(KOR, (True, KOR), "b", [KOR]), (KOR, (False,), "a", []), ("", (), "a", [])]
)
def test_infernal_changes_sides_unless_a_card_is_discarded(hand, answers, player, dead):
    scene = Scene(side(), side(play="infernal", hand=hand)).next_turn(0, *answers)
    assert (scene["infernal"].player, scene.graveyard(1)) == (player, dead)


@pytest.mark.parametrize("attacker", [0, KOR])
def test_sarmoth_draws_all_attacks(attacker):
    assert offered(Scene(side(play=KOR), side(play=f"sarmoth {IGVAND}")).do("attack", attacker)) == {"sarmoth"}


def test_an_elusive_sarmoth_draws_no_attacks():
    scene = Scene(side(play=KOR, hand="sneak"), side(play=f"sarmoth {IGVAND}")).play("sneak", "sarmoth")
    assert offered(scene.do("attack", KOR)) == {"warrax", IGVAND}


def test_chromie_gives_one_extra_turn():
    scene = Scene(side(play="chromie")).use("chromie")
    assert [scene.next_turn().state.turn_seat for _ in range(3)] == [0, 1, 0]


def test_chromie_must_be_ready():
    assert not Scene(side(play="chromie")).exhaust("chromie").can("use", "chromie")


def test_landro_needs_a_card_to_discard():
    assert not Scene(side(play="landro-longshot")).can("use", "landro-longshot")


@pytest.mark.parametrize("pays", [True, False])
def test_landro_draws_two_on_a_won_flip_and_may_pay_to_flip_again(pays):
    losses = []
    for index in range(8):
        scene = Scene(side(play="landro-longshot", hand=KOR, resources=30), index=index)
        scene.do("use", "landro-longshot", KOR).do("pass").do("pass")
        lost = 0
        while scene.question != "priority":
            lost += 1
            scene.answer(pays)
        assert (scene.graveyard(), scene.ready()) == ([KOR], 29 - 2 * lost * pays)
        assert scene.hand() == [FILLER] * 2 * (pays or not lost)
        losses.append(lost)
    assert min(losses) == 0 < max(losses)


def test_snapjaw_takes_no_damage_that_turn():
    card = "saltwater-snapjaw"
    scene = Scene(side(play=card, hand="fire-blast"), side(play=FILLER)).use(card)
    assert damage(scene.fight(card, FILLER).play("fire-blast", card), card, FILLER) == [0, 2]
    assert card in scene.next_turn().fight(FILLER, card).graveyard()


@pytest.mark.parametrize(("hero", "foe", "is_horde"), [("warrax", "tazo", False), ("tazo", "warrax", True)])
def test_hippogryph_is_elusive_for_the_alliance_and_ferocious_for_the_horde(hero, foe, is_horde):
    card = "thunderhead-hippogryph"
    scene = Scene(side(hero, hand=card), side(foe)).play(card)
    assert scene.can("attack", card) == is_horde
    assert scene.next_turn().do("attack", 1).can("pick", card) == is_horde


def test_helwen_lets_go_when_an_effect_readies_her():
    scene = Scene(side(play="helwen", hand="on-your-feet"), side(play=KOR)).use("helwen", KOR)
    assert scene.next_turn().to_stage("end", seat=0).play("on-your-feet", "helwen")[KOR].player == "b"


def test_infernal_burns_its_owner_once_it_has_changed_sides():
    scene = Scene(side(hand=KOR), side(play="infernal")).next_turn(0).next_turn(1, True, KOR).to_stage("end")
    assert damage(scene, 0, 1) == [0, 1]
