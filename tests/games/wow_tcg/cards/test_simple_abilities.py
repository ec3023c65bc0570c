"""Abilities that share a shape with others, of all classes. The rest are in test_class_abilities.py."""

import pytest

from lichsim.games.wow_tcg.engine.codes import Harm
from tests.games.wow_tcg.scene import FILLER, Scene, side

ANIKA, KOR, VAERIK = "anika-berlyn", "kor-cindervein", "vaerik-proudhoof"
BLADE, HELM, RING = "krol-blade", "golem-skull-helm", "masons-fraternity-ring"


def picks(scene):
    return {move.card for move in scene.moves if move.kind == "pick"}


def last_damage_is(scene, harm):
    return scene.state.packets[0].harm >> Harm[harm.upper()] & 1


@pytest.mark.parametrize(
    ("card", "cost", "damage", "harm", "draws"),
    [
        ("starfire", 6, 5, "arcane", 1),
        ("arcane-shot", 2, 1, "arcane", 1),
        ("fire-blast", 1, 2, "fire", 0),
        ("lightning-bolt", 3, 4, "nature", 0),
        ("quick-strike", 3, 2, "melee", 0),
    ],
)
def test_ability_damages_a_character(card, cost, damage, harm, draws):
    scene = Scene(side(hand=card), side("tazo", play=f"{ANIKA} {BLADE}")).do("play", card)
    assert picks(scene) == {"warrax", "tazo", ANIKA}
    assert scene.resolve(ANIKA)[ANIKA].damage == damage
    assert last_damage_is(scene, harm)
    assert (scene.ready(), len(scene.hand()), scene.graveyard()) == (10 - cost, draws, [card])


@pytest.mark.parametrize(
    ("card", "cost", "healed", "draws"),
    [
        ("healing-touch", 3, 10, 0),
        ("holy-light", 3, 5, 1),
        ("touched-by-light", 1, 1, 1),
        ("flash-heal", 1, 4, 0),
        ("heal", 2, 7, 0),
        ("healing-wave", 3, 8, 0),
    ],
)
def test_ability_heals_a_character(card, cost, healed, draws):
    scene = Scene(side(hand=card), side("tazo", play=ANIKA)).hurt(0, 12).do("play", card)
    assert picks(scene) == {"warrax", "tazo", ANIKA}
    assert scene.resolve(0)[0].damage == 12 - healed
    assert (scene.ready(), len(scene.hand())) == (10 - cost, draws)


@pytest.mark.parametrize(("card", "cost", "damage"), [("chastise", 2, 2), ("smite", 5, 4)])
def test_holy_damage_ignores_armor_and_prevention(card, cost, damage):
    scene = Scene(side(hand=card), side(play=f"{HELM} devotion-aura")).play(card, 1)
    assert (scene[1].damage, scene.ready()) == (damage, 10 - cost)
    assert last_damage_is(scene, "holy")


@pytest.mark.parametrize(
    ("card", "cost", "targets", "zone"),
    [
        ("vanquish", 4, f"{ANIKA} {VAERIK} {KOR} fury searing-totem", "graveyard"),
        ("coup-de-grace", 2, ANIKA, "graveyard"),
        ("execute", 1, VAERIK, "graveyard"),
        ("dismantle", 2, f"{BLADE} {HELM} {RING}", "graveyard"),
        ("shattering-blow", 4, f"{RING} {BLADE} {HELM}", "graveyard"),
        ("sunder-armor", 1, HELM, "graveyard"),
        ("dispel-magic", 1, "battle-shout searing-totem", "graveyard"),
        ("burn-away", 3, "searing-totem battle-shout", "graveyard"),
        ("withdraw", 3, f"{ANIKA} {VAERIK} {KOR} fury searing-totem", "hand"),
        ("fear", 1, f"{ANIKA} {VAERIK} fury searing-totem", "hand"),
        ("fall-back", 2, KOR, "hand"),
    ],
)
def test_ability_removes_a_piece_of_its_kind(card, cost, targets, zone):
    foe = side(play=f"{ANIKA} {VAERIK} fury {BLADE} {HELM} {RING} battle-shout searing-totem")
    scene = Scene(side(hand=card, play=KOR), foe).exhaust(ANIKA, 1).hurt(VAERIK, 1).hurt(1, 1).do("play", card)
    assert picks(scene) == set(targets.split())
    target = targets.split()[0]
    scene.resolve(target)
    assert (scene.slot(target), scene.ready()) == (None, 10 - cost)
    assert target in scene.pile(0 if target == KOR else 1, zone)


@pytest.mark.parametrize(
    ("card", "cost", "takes_heroes", "draws", "is_stalled"),
    [
        ("bash", 2, True, 0, False),
        ("charge", 1, True, 1, False),
        ("exhaustion", 2, False, 0, False),
        ("waylay", 2, False, 0, False),
        ("gouge", 1, True, 0, True),
        ("hammer-of-justice", 2, True, 1, True),
    ],
)
def test_ability_exhausts(card, cost, takes_heroes, draws, is_stalled):
    scene = Scene(side(hand=card), side(play=KOR)).do("play", card)
    assert scene.can("pick", 1) == takes_heroes
    assert "exhausted" in scene.resolve(KOR)[KOR].marks
    assert (scene[KOR].damage, scene.ready(), len(scene.hand())) == (0, 10 - cost, draws)
    assert ("exhausted" in scene.next_turn()[KOR].marks) == is_stalled
    assert "exhausted" not in scene.next_turn().next_turn()[KOR].marks


@pytest.mark.parametrize(
    ("card", "cost", "at_once", "ticks", "harm"),
    [
        ("fireball", 4, 4, (1, 1), "fire"),
        ("pyroblast", 8, 6, (2, 2), "fire"),
        ("shadow-word-pain", 3, 0, (1, 1), "shadow"),
        ("corruption", 2, 0, (1, 1), "shadow"),
        ("curse-of-agony", 5, 0, (1, 2, 3), "shadow"),
        ("rend", 1, 0, (1, 1), "melee"),
    ],
)
def test_attachment_burns_as_each_own_turn_starts(card, cost, at_once, ticks, harm):
    scene, damage = Scene(side(hand=card)).play(card, 1), at_once
    assert (scene[1].damage, scene.ready(), scene.in_play(0)) == (damage, 10 - cost, [card])
    for tick in ticks:
        assert scene.next_turn()[1].damage == damage
        damage += tick
        assert scene.next_turn()[1].damage == damage
    assert last_damage_is(scene, harm)


@pytest.mark.parametrize(
    ("card", "cost", "answers", "now", "later"),
    [
        ("mark-of-the-wild", 2, [KOR], [(5, 5), (5, 3), (5, 6)], None),
        ("power-word-fortitude", 3, [KOR], [(3, 8), (5, 3), (5, 6)], None),
        ("master-of-the-hunt", 3, [], [(3, 3), (7, 5), (5, 6)], None),
        ("battle-shout", 3, [], [(4, 3), (6, 3), (5, 6)], None),
        ("demoralizing-shout", 3, [], [(3, 3), (5, 3), (4, 6)], None),
        ("rally-the-troops", 3, [], [(4, 3), (6, 3), (5, 6)], "gone"),
        ("caught-off-guard", 1, [ANIKA], [(3, 3), (5, 3), (3, 6)], "gone"),
        ("lie-in-wait", 1, [KOR, ANIKA], [(4, 3), (5, 3), (4, 6)], "gone"),
        ("ravenous-bite", 2, [KOR, ANIKA], [(6, 3), (5, 3), (2, 6)], "gone"),
    ],
)
def test_ability_changes_the_numbers_of_allies(card, cost, answers, now, later):
    scene = Scene(side(hand=card, play=f"{KOR} fury"), side(play=f"{ANIKA} bloodclaw"))

    def numbers():
        return [(scene[key].atk, scene[key].health) for key in (KOR, "fury", ANIKA)]

    before = numbers()
    scene.play(card, *answers)
    assert (numbers(), scene.ready(), scene[0].atk, scene["bloodclaw"].health) == (now, 10 - cost, 0, 1)
    scene.next_turn()
    assert numbers() == (before if later == "gone" else now)


@pytest.mark.parametrize(
    ("card", "cost", "answers", "keyword", "bearers", "lasts"),
    [
        ("stalwart-protector", 1, [], "protector", [0], True),
        ("guard-duty", 2, [KOR], "protector", [KOR], True),
        ("from-the-shadows", 5, [], "elusive", [KOR, ANIKA], True),
        ("sneak", 1, [ANIKA], "elusive", [ANIKA], False),
        ("lust-for-battle", 4, [], "ferocity", [KOR, ANIKA], True),
    ],
)
def test_ability_grants_a_keyword(card, cost, answers, keyword, bearers, lasts):
    scene = Scene(side(hand=card, play=KOR), side(play=ANIKA)).play(card, *answers)
    assert [piece for piece in (0, 1, KOR, ANIKA) if keyword in scene[piece].marks] == bearers
    assert scene.ready() == 10 - cost
    assert (keyword in scene.next_turn()[bearers[0]].marks) == lasts


@pytest.mark.parametrize(("card", "answers"), [("bash", [1]), ("bear-form", []), ("maul", [])])
@pytest.mark.parametrize("ending", ["strike", "ability"])
def test_bear_form_protects_until_a_strike_or_an_ability_that_is_not_feral(card, answers, ending):
    scene = Scene(side(hand=f"{card} natural-defenses fire-blast", play=BLADE)).play(card, *answers)
    assert "protector" in scene.play("natural-defenses")[0].marks
    declines = [False] * (card == "bear-form")
    if ending == "strike":
        scene.fight(0, 1, *declines, weapon=BLADE)
    else:
        scene.play("fire-blast", 1, *declines)
    assert "protector" not in scene[0].marks
    assert card in scene.next_turn().graveyard()


@pytest.mark.parametrize("card", ["stealth", "veil-of-night"])
def test_stealth_slips_past_protectors_until_the_hero_deals_damage(card):
    scene = Scene(side(hand=card, play=BLADE), side(play="crazy-igvand")).play(card)
    assert card in scene.fight(0, 1).next_turn().next_turn().in_play(0)
    scene.fight(0, 1, *[False] * (card == "stealth"), weapon=BLADE)
    assert (scene[1].damage, scene.next_turn().graveyard()) == (3, [card])


@pytest.mark.parametrize("card", ["bear-form", "stealth"])
def test_form_can_be_bought_back_for_the_end_of_the_turn(card):
    scene = Scene(side(play=card, hand="vanquish burn-away")).play("burn-away", card, True)
    assert (scene.ready(), scene.hand()) == (10 - 3 - 2, ["vanquish"])
    assert scene.next_turn(card).hand() == [card, "vanquish"]


@pytest.mark.parametrize(
    ("card", "cost", "answers", "damage", "can_protect"),
    [("frostbolt", 3, [ANIKA], 3, True), ("frost-nova", 4, [], 1, True), ("frost-shock", 2, [ANIKA], 2, False)],
)
def test_frost_keeps_whom_it_damages_from_attacking_this_turn(card, cost, answers, damage, can_protect):
    scene = Scene(side(play=ANIKA), side(hand=card, play=KOR)).do("attack", ANIKA, 1).to_stage("proposal", seat=1)
    scene.play(card, *answers).to_stage("action")
    assert (scene[ANIKA].damage, scene[KOR].damage, scene[1].damage, scene.ready(1)) == (damage, 0, 0, 10 - cost)
    assert (scene[0].damage, scene.can("attack", 0)) == ((1, False) if card == "frost-nova" else (0, True))
    assert not scene.can("attack", ANIKA)
    assert ("cannot-protect" not in scene[ANIKA].marks) == can_protect
    assert scene.next_turn().next_turn().can("attack", ANIKA)


@pytest.mark.parametrize("card", ["frostbolt", "frost-shock"])
def test_frost_that_is_prevented_freezes_nobody(card):
    scene = Scene(side(hand=card, play=HELM)).play(card, 0, HELM)
    assert (scene[0].damage, scene.can("attack", 0)) == (0, True)


@pytest.mark.parametrize(("card", "cost", "damage"), [("mind-spike", 2, 1), ("mind-blast", 5, 2)])
def test_mind_attack_costs_a_card_for_each_damage_dealt(card, cost, damage):
    scene = Scene(side(hand=f"{card} {card}"), side(play=f"{ANIKA} {HELM}", hand=f"{KOR} " * 3))
    scene.hurt(ANIKA, 6 - damage).play(card, ANIKA, *[KOR] * damage)
    assert (scene.graveyard(1), scene.ready()) == ([ANIKA, *[KOR] * damage], 10 - cost)
    assert len(scene.play(card, 1, HELM).hand(1)) == 3 - damage


@pytest.mark.parametrize(
    ("card", "cost", "weapon", "damage"),
    [
        ("sinister-strike", 2, BLADE, 4),
        ("sinister-strike", 2, "ancient-bone-bow", 1),
        ("mortal-strike", 2, BLADE, 4),
        ("mortal-strike", 2, "ancient-bone-bow", 1),
        ("backstab", 3, "barman-shanker", 5),
        ("backstab", 3, BLADE, 3),
    ],
)
def test_blow_adds_the_atk_of_an_own_weapon_that_fits(card, cost, weapon, damage):
    scene = Scene(side(hand=card, play=weapon), side(play="annihilator")).exhaust(1).do("play", card)
    assert scene.can("pick", 0) == (card != "backstab")
    assert (scene.resolve(1)[1].damage, scene.ready()) == (damage, 10 - cost)


@pytest.mark.parametrize(
    ("card", "cost", "same", "answers", "damage"),
    [
        ("aspect-of-the-hawk", 3, "aimed-shot", [2, 1], 2 + 1),
        ("world-in-flames", 8, "fire-blast", [1], 2 * 2),
        ("shadowform", 3, "shadow-bolt", [1], 3 + 1),
    ],
)
def test_ongoing_raises_one_type_of_damage_from_the_hero(card, cost, same, answers, damage):
    mine = side(hand=f"{card} {same} quick-strike", play="kagra-of-the-crossroads veshral sarmoth", resources=20)
    scene = Scene(mine).play(card)
    assert scene.ready() == 20 - cost
    assert scene.play(same, *answers)[1].damage == damage
    scene.play("quick-strike", 1).fight("kagra-of-the-crossroads", 1).fight("veshral", 1).fight("sarmoth", 1)
    assert scene[1].damage == damage + 2 + 1 + 3 + 1


@pytest.mark.parametrize(
    ("card", "cost", "targets", "damage"),
    [
        ("multi-shot", 5, [1, ANIKA, "crazy-igvand"], [2, 2, 2]),
        ("multi-shot", 5, [ANIKA, None], [0, 2, 0]),
        ("chain-lightning", 5, [1, ANIKA, "crazy-igvand"], [3, 2, 1]),
        ("chain-lightning", 5, [ANIKA, None], [0, 3, 0]),
        ("cleave", 4, [ANIKA, "crazy-igvand"], [0, 4, 4]),
        ("cleave", 4, [ANIKA, None], [0, 4, 0]),
    ],
)
def test_ability_spreads_damage_over_different_targets(card, cost, targets, damage):
    scene = Scene(side(hand=card, play=BLADE), side(play=f"{ANIKA} crazy-igvand")).do("play", card, targets[0])
    assert not scene.can("pick", targets[0])
    assert scene.can("pick", 0) == (card != "cleave")
    scene.resolve(*targets[1:])
    assert ([scene[piece].damage for piece in (1, ANIKA, "crazy-igvand")], scene.ready()) == (damage, 10 - cost)


def test_form_lost_in_the_end_phase_comes_back_as_the_next_turn_ends():
    scene = Scene(side(play="bear-form", hand="dispel-magic")).to_stage("end").play("dispel-magic", "bear-form", True)
    assert scene.next_turn().hand() == []
    assert "bear-form" in scene.next_turn("bear-form").hand()


def test_into_the_fray_lets_a_new_own_ally_attack():
    scene = Scene(side(hand=f"into-the-fray {KOR}"), side(play=ANIKA)).play(KOR)
    assert not scene.can("attack", KOR)
    assert picks(scene.do("play", "into-the-fray")) == {KOR}
    assert scene.resolve(KOR).fight(KOR, 1)[1].damage == 3
    assert "ferocity" not in scene.next_turn()[KOR].marks


def test_face_smash_lets_an_ally_exhaust_to_destroy_another_this_turn():
    scene = Scene(side(hand="face-smash", play=KOR), side(play=f"{ANIKA} {VAERIK}")).play("face-smash", KOR)
    assert (scene.use(KOR, ANIKA).graveyard(1), scene.ready()) == ([ANIKA], 6)
    assert "exhausted" in scene[KOR].marks
    assert not scene.next_turn().next_turn().can("use", KOR)


def test_skewer_has_an_own_ally_deal_its_atk():
    # The stance would add to damage from the hero.
    scene = Scene(side(hand="skewer", play=f"{KOR} fury berserker-stance"), side(play=ANIKA)).play("skewer", ANIKA, KOR)
    assert (scene[ANIKA].damage, scene[KOR].damage, scene.ready()) == (3, 0, 6)


def test_call_the_spirit_takes_back_an_own_ally():
    scene = Scene(side(hand="call-the-spirit", graveyard=f"{KOR} {BLADE}"), side(graveyard=VAERIK))
    assert picks(scene.do("play", "call-the-spirit")) == {KOR}
    assert (scene.resolve(KOR).hand(), scene.ready()) == ([KOR], 8)


def test_interest_you_in_a_pint_keeps_an_ally_from_attacking_but_not_from_protecting():
    scene = Scene(side(hand="interest-you-in-a-pint"), side(play="crazy-igvand"))
    scene.play("interest-you-in-a-pint", "crazy-igvand").fight(0, 1, "crazy-igvand")
    assert not scene.next_turn().can("attack", "crazy-igvand")


def test_on_your_feet_raises_a_protector_on_the_opposing_turn():
    scene = Scene(side(hand="on-your-feet", play=KOR), side(hand="on-your-feet", play=ANIKA)).exhaust(ANIKA)
    assert not scene.can("play")
    assert picks(scene.do("attack", KOR, 1).to_stage("attack", seat=1).do("play", "on-your-feet")) == {ANIKA}
    scene.resolve(ANIKA).to_stage("action", ANIKA)
    assert (scene[1].damage, scene[ANIKA].damage, scene.ready(1)) == (0, 3, 7)
    assert "protector" not in scene.next_turn()[ANIKA].marks


def test_rise_to_the_challenge_restores_the_hero_and_fills_the_hand():
    scene = Scene(side(hand=f"rise-to-the-challenge {FILLER}", resources=15)).hurt(0, 25).play("rise-to-the-challenge")
    assert (scene[0].damage, scene[0].health, len(scene.hand()), scene.ready()) == (0, 40, 7, 0)


def test_spirit_healer_lets_each_turn_player_raise_an_ally_with_one_health_left():
    scene = Scene(side(play="spirit-healer", graveyard=f"{KOR} fury"), side(graveyard=ANIKA))
    scene.next_turn(KOR)
    assert (scene.in_play(0), scene[KOR].damage, scene.in_play(1)) == ([KOR, "spirit-healer"], 2, [])
    scene.next_turn(ANIKA)
    assert (scene.in_play(1), scene[ANIKA].damage) == ([ANIKA], 5)
    assert scene.next_turn(False).graveyard() == ["fury"]


def test_sudden_reversal_counts_only_in_defense_this_turn():
    scene = Scene(side(hand="sudden-reversal"), side(play=KOR)).play("sudden-reversal", KOR)
    assert scene[KOR].atk == 3
    assert scene.fight(0, KOR)[0].damage == 7
    assert scene.next_turn().next_turn().fight(0, KOR)[0].damage == 7 + 3
