"""Class abilities with a shape of their own, class by class. The rest are in test_simple_abilities.py."""

import pytest

from lichsim.games.wow_tcg.engine.codes import Zone
from tests.games.wow_tcg.cards.helpers import damage, until_asked
from tests.games.wow_tcg.scene import FILLER, Scene, side

ANIKA, KOR, VAERIK, IGVAND = "anika-berlyn", "kor-cindervein", "vaerik-proudhoof", "crazy-igvand"
BLADE, BOW, HELM = "krol-blade", "ancient-bone-bow", "golem-skull-helm"


def picks(scene):
    return {move.card or move.number for move in scene.moves if move.kind == "pick"}


def is_exhausted(scene, piece):
    return "exhausted" in scene[piece].marks


def next_round(scene):
    return scene.next_turn().next_turn()


# Druid.


def test_circle_of_life_replaces_any_players_dead_ally_from_the_deck():
    scene = Scene(side(play="circle-of-life", hand="vanquish"), side(play=KOR, top=f"fury {KOR}"))
    until_asked(scene.do("play", "vanquish", KOR))
    assert (scene.state.seat, scene.can("pass")) == (1, True)
    assert picks(scene.answer(True)) == {KOR}
    scene.resolve(KOR)
    assert (scene.in_play(1), scene.graveyard(1), is_exhausted(scene, KOR)) == ([KOR], [KOR], True)


def test_entangling_roots_hold_an_ally_until_they_are_gone():
    scene = Scene(side(hand="entangling-roots burn-away"), side(play=KOR)).play("entangling-roots", KOR)
    assert is_exhausted(next_round(next_round(scene)), KOR)
    assert not is_exhausted(scene.play("burn-away", "entangling-roots").next_turn(), KOR)


def test_feral_rage_turns_combat_damage_in_bear_form_into_cards():
    scene = Scene(side(play=f"{KOR} {VAERIK}", hand="fire-blast"), side(play="feral-rage", hand="maul"))
    scene.fight(KOR, 1).do("attack", VAERIK, 1).to_stage("attack", seat=1).play("maul").to_stage("action", True)
    assert (scene.play("fire-blast", 1).hand(1), scene.ready(1)) == ([FILLER], 10 - 2 - 1)


def test_innervate_has_a_chosen_player_draw_three():
    scene = Scene(side(hand="innervate")).play("innervate", 1)
    assert (scene.hand(), scene.hand(1), scene.ready()) == ([], [FILLER] * 3, 6)


def test_maul_adds_atk_for_the_turn_only():
    scene = Scene(side(hand="maul")).play("maul").fight(0, 1)
    assert (scene[1].damage, scene.next_turn()[0].atk, scene.in_play(0)) == (1, 0, ["maul"])


@pytest.mark.parametrize(("form", "taken"), [("maul", 1), ("", 2)])
def test_natural_defenses_harden_armor_in_bear_form(form, taken):
    scene = Scene(side(play=ANIKA), side(play=f"natural-defenses {HELM} {form}"))
    assert scene.fight(ANIKA, 1, HELM)[1].damage == taken


def test_natural_selection_either_damages_or_heals():
    scene = Scene(side(hand="natural-selection natural-selection")).hurt(1, 5)
    assert scene.play("natural-selection", 1, power=0)[1].damage == 8
    assert (scene.play("natural-selection", 1, power=1)[1].damage, scene.ready()) == (5, 4)


def test_natures_swiftness_discounts_one_card_this_turn():
    scene = Scene(side(hand=f"natures-swiftness natures-swiftness {ANIKA} {KOR} {KOR}"))
    assert scene.play("natures-swiftness").play(ANIKA).ready() == 10 - 3 - 1
    assert scene.play(KOR).ready() == 3
    assert next_round(scene.play("natures-swiftness")).play(KOR).ready() == 7


def test_predatory_strikes_count_only_in_an_attack_in_bear_form():
    scene = Scene(side(play="predatory-strikes", hand="bear-form"), side(play=KOR))
    assert scene.fight(0, 1)[1].damage == 0
    assert scene.play("bear-form").next_turn().fight(KOR, 0)[KOR].damage == 0
    assert scene.next_turn().fight(0, 1)[1].damage == 2


def test_primal_mending_heals_at_once_and_as_each_turn_ends():
    scene = Scene(side(hand="primal-mending", play=ANIKA)).hurt(ANIKA, 5).play("primal-mending", ANIKA)
    assert [scene[ANIKA].damage, scene.next_turn()[ANIKA].damage, scene.next_turn()[ANIKA].damage] == [3, 2, 1]


# Hunter.


def test_aimed_shot_deals_what_is_paid_beyond_one():
    scene = Scene(side(hand="aimed-shot")).do("play", "aimed-shot")
    assert max(picks(scene)) == 9
    assert (scene.resolve(6, 1)[1].damage, scene.ready()) == (6, 3)


def test_bestial_wrath_makes_a_pet_strong_and_unhurtable_for_the_turn():
    scene = Scene(side(hand="bestial-wrath", play=f"bloodclaw {KOR}"), side(play=ANIKA, hand="fire-blast"))
    assert picks(scene.do("play", "bestial-wrath")) == {"bloodclaw"}
    scene.resolve("bloodclaw").fight("bloodclaw", ANIKA)
    assert (scene.graveyard(1), scene["bloodclaw"].damage, scene.next_turn()["bloodclaw"].atk) == ([ANIKA], 0, 3)
    assert "bloodclaw" in scene.play("fire-blast", "bloodclaw").graveyard()


def test_eagle_eye_keeps_one_of_four():
    scene = until_asked(Scene(side(hand="eagle-eye", top=f"bash maul {BLADE} in-dreams fury")).do("play"))
    assert (picks(scene), scene.can("pass")) == ({"bash", "maul", BLADE, "in-dreams"}, False)
    assert (scene.resolve("maul").hand(), scene.pile(0, Zone.BOTTOM)) == (["maul"], ["bash", "in-dreams", BLADE])


def test_marked_for_death_helps_allies_against_the_marked_foe_only():
    scene = Scene(side(hand="marked-for-death", play=f"{KOR} {VAERIK}"), side("tazo", play=ANIKA))
    assert picks(scene.do("play", "marked-for-death")) == {"tazo", ANIKA}
    scene.resolve(1).fight(0, 1).fight(VAERIK, 1).fight(KOR, ANIKA)
    assert damage(scene, 1, ANIKA) == [6, 3]


def test_rapid_fire_readies_after_each_ranged_strike_this_turn():
    scene = Scene(side(hand="rapid-fire", play=f"{BOW} {BLADE}")).play("rapid-fire")
    scene.fight(0, 1, True, weapon=BOW).fight(0, 1, True, weapon=BOW).fight(0, 1, weapon=BLADE)
    assert (scene[1].damage, scene.ready(), is_exhausted(scene, 0)) == (2 + 2 + 3, 10 - 2 - 3 - 3 - 1, True)
    assert is_exhausted(next_round(scene).fight(0, 1, weapon=BOW), 0)


@pytest.mark.parametrize(("kept", "drawn"), [("maul", "maul"), (None, "bash")])
def test_track_humanoids_can_bury_the_card_about_to_be_drawn(kept, drawn):
    scene = Scene(side(play="track-humanoids", top="maul bash")).next_turn()
    assert scene.next_turn(kept).hand() == [drawn]


# Mage.


def test_arcane_intellect_draws_and_raises_the_hand_limit_of_its_host():
    scene = Scene(side(hand="arcane-intellect"), side(hand=f"{FILLER} " * 9)).play("arcane-intellect", 1)
    assert (scene.hand(), len(scene.hand(1))) == ([], 10)
    assert len(scene.next_turn().next_turn(FILLER).hand(1)) == 10


@pytest.mark.parametrize(("defender", "taken"), [(1, 0), (ANIKA, 3)])
def test_blink_draws_and_dodges_an_attack_on_the_hero(defender, taken):
    scene = Scene(side(play=KOR), side(hand="blink", play=ANIKA)).do("attack", KOR, defender)
    scene.to_stage("defense", seat=1).play("blink").to_stage("action")
    assert (scene[defender].damage, scene.hand(1), scene.ready(1)) == (taken, [FILLER], 8)


def test_brain_freeze_stops_all_draws_for_the_turn():
    scene = Scene(side(hand="brain-freeze innervate arcane-shot")).play("brain-freeze")
    scene.play("innervate", 1).play("arcane-shot", 1)
    assert (scene.hand(), scene.hand(1)) == ([], [])
    assert scene.next_turn().hand(1) == [FILLER]


def test_cold_snap_takes_back_frost_abilities_of_different_names():
    scene = Scene(side(hand="cold-snap", graveyard="frostbolt frostbolt frost-nova brain-freeze fire-blast"))
    until_asked(scene.do("play", "cold-snap", 2)).answer("frostbolt")
    assert (picks(scene), scene.can("pass")) == ({"frost-nova", "brain-freeze"}, True)
    scene.resolve("frost-nova")
    assert (scene.hand(), scene.pile(0, "exile"), scene.ready()) == (["frost-nova", "frostbolt"], ["cold-snap"], 6)


def test_counterspell_interrupts_an_ability_but_no_ally():
    scene = Scene(side(hand=f"fire-blast {KOR}"), side(hand="counterspell"))
    assert not scene.do("play", KOR).do("pass").can("play")
    scene.resolve().do("play", "fire-blast", 1).do("pass").play("counterspell", "fire-blast")
    assert (scene[1].damage, scene.graveyard(), scene.ready(1)) == (0, ["fire-blast"], 8)


def test_flamestrike_burns_every_foe():
    scene = Scene(side(hand="flamestrike", play=KOR), side(play=f"{ANIKA} {IGVAND} searing-totem")).play("flamestrike")
    assert (damage(scene, 0, KOR, 1, ANIKA, IGVAND, "searing-totem"), scene.ready()) == ([0, 0, 3, 3, 3, 0], 3)


def test_mana_agate_is_spent_for_two_cards():
    scene = Scene(side(hand="mana-agate")).play("mana-agate").use("mana-agate")
    assert (scene.hand(), scene.graveyard(), scene.ready()) == ([FILLER] * 2, ["mana-agate"], 7)


def test_polymorph_takes_away_attacks_protection_and_powers():
    foe = side(play="nerra-lifeboon freya-lightsworn")
    scene = Scene(side(hand="polymorph polymorph guard-duty"), foe).play("polymorph", "nerra-lifeboon")
    assert scene["freya-lightsworn"].health == 2
    scene.play("polymorph", "freya-lightsworn").play("guard-duty", "freya-lightsworn").fight(0, 1).next_turn()
    assert "protector" not in scene["freya-lightsworn"].marks
    assert not scene.can("attack", "nerra-lifeboon")
    assert not scene.can("use", "freya-lightsworn")


def test_winters_grasp_charges_opposing_allies_for_each_attack():
    scene = Scene(side(play=f"{KOR} {VAERIK}", resources=1), side(play="winters-grasp"))
    assert (scene.fight(KOR, 1).ready(), scene[1].damage) == (0, 3)
    assert (scene.can("attack", VAERIK), scene.can("attack", 0)) == (False, True)


# Paladin.


def test_blessing_of_might_counts_only_in_an_attack():
    scene = Scene(side(hand="blessing-of-might", play=KOR)).play("blessing-of-might", KOR)
    assert scene.fight(KOR, 1)[1].damage == 4
    assert scene.next_turn().fight(1, KOR)[1].damage == 4 + 3


def test_blessing_of_protection_stops_damage_both_ways_until_the_turn_ends():
    scene = Scene(side(hand="blessing-of-protection", play=KOR), side("tazo", play=ANIKA))
    assert picks(scene.do("play", "blessing-of-protection")) == {"warrax", KOR}
    assert damage(scene.resolve(KOR).fight(KOR, ANIKA), KOR, ANIKA) == [0, 0]
    assert scene.next_turn().graveyard() == ["blessing-of-protection"]


def test_blessing_of_wisdom_lets_its_host_exhaust_for_a_card():
    scene = Scene(side(hand="blessing-of-wisdom", play=KOR)).play("blessing-of-wisdom", KOR).use(KOR)
    assert (scene.hand(), scene.ready(), is_exhausted(scene, KOR), scene.can("use", KOR)) == ([FILLER], 5, True, False)


def test_cleanse_destroys_chosen_attachments_of_one_friend():
    scene = Scene(side(hand="cleanse rend rend corruption guard-duty", play=KOR), side("tazo", play=ANIKA))
    scene.play("rend", KOR).play("corruption", KOR).play("guard-duty", KOR).play("rend", 0)
    assert picks(scene.do("play", "cleanse")) == {"warrax", KOR}
    until_asked(scene.answer(KOR)).answer("rend")
    assert picks(scene) == {"corruption", "guard-duty"}
    assert scene.resolve("corruption", None).in_play(0) == ["guard-duty", KOR, "rend"]


def test_devotion_aura_takes_one_off_all_damage_to_its_party():
    scene = Scene(side(play=f"devotion-aura {ANIKA}", hand="fire-blast"), side(play="yamon"))
    scene.play("fire-blast", 0).fight(ANIKA, "yamon")
    assert damage(scene, 0, ANIKA, "yamon") == [1, 3, 5]


def test_divine_shield_clears_and_covers_the_hero_for_the_turn():
    scene = Scene(side(play=KOR, hand="rend fire-blast"), side(hand="divine-shield")).play("rend", 1)
    scene.do("attack", KOR, 1).to_stage("defense", seat=1).play("divine-shield", "rend").to_stage("action")
    assert (scene[1].damage, scene.graveyard(), scene.do("play", "fire-blast").can("pick", 1)) == (0, ["rend"], False)
    assert next_round(scene.resolve(0)).fight(KOR, 1)[1].damage == 3


def test_holy_shield_returns_up_to_five_damage_from_one_character():
    scene = Scene(side(play=f"{KOR} warchief-thrall"), side(hand="holy-shield"))
    scene.do("attack", KOR, 1).to_stage("defense", seat=1).play("holy-shield", "warchief-thrall").to_stage("action")
    assert damage(scene, 1, KOR) == [3, 0]
    assert damage(scene.fight("warchief-thrall", 1), 1, "warchief-thrall") == [3 + 2, 5]


def test_retribution_aura_answers_combat_damage_only():
    scene = Scene(side(play=f"{KOR} {VAERIK}", hand="fire-blast"), side(play=f"retribution-aura {IGVAND}"))
    scene.play("fire-blast", 1).fight(KOR, 1, None).fight(VAERIK, IGVAND)
    assert damage(scene, 0, KOR, VAERIK) == [0, 1, 1]


def test_retribution_aura_answers_for_an_ally_that_dies_of_the_blow():
    scene = Scene(side(play=ANIKA), side(play=f"retribution-aura {KOR}")).fight(ANIKA, KOR)
    assert (scene[ANIKA].damage, scene.graveyard(1)) == (3 + 1, [KOR])


def test_sacred_duty_heals_the_hero_as_it_protects():
    scene = Scene(side(play=f"{KOR} {VAERIK}"), side(play=f"sacred-duty {ANIKA}"))
    assert scene.fight(VAERIK, 1)[1].damage == 5
    assert damage(scene.fight(KOR, ANIKA, 1), 1, ANIKA) == [5 - 1 + 3, 0]


@pytest.mark.parametrize(
    ("seal", "on_hit", "at_last"), [("seal-of-light", (8, 0), (4, 0)), ("seal-of-wisdom", (10, 1), (10, 2))]
)
def test_seal_rewards_a_weapon_hit_and_can_be_spent(seal, on_hit, at_last):
    scene = Scene(side(play=f"{seal} {BLADE} masons-fraternity-ring galway-steamwhistle")).hurt(0, 10).fight(0, 1)
    assert (scene[1].damage, scene[0].damage, scene.hand()) == (1, 10, [])
    scene.use("galway-steamwhistle", BLADE).fight(0, 1, weapon=BLADE)
    assert (scene[0].damage, len(scene.hand())) == on_hit
    assert (scene.use(seal)[0].damage, len(scene.hand())) == at_last
    assert (scene.graveyard(), scene.ready()) == ([seal], 8)


# Priest.


def test_mind_control_holds_an_ally_of_cost_x_until_the_next_card():
    scene = Scene(side(hand="mind-control fire-blast"), side(play=f"{KOR} {VAERIK}"))
    assert picks(scene.do("play", "mind-control", 3)) == {KOR}
    assert (scene.resolve(KOR).in_play(0), scene.ready()) == ([KOR, "mind-control"], 5)
    assert next_round(scene).fight(KOR, 1)[1].damage == 3
    assert (scene.play("fire-blast", 1).in_play(0), scene.in_play(1)) == ([], [KOR, VAERIK])


def test_prayer_of_healing_heals_its_own_party():
    scene = Scene(side(hand="prayer-of-healing", play=ANIKA)).hurt(0, 5).hurt(1, 5).hurt(ANIKA, 4)
    assert damage(scene.play("prayer-of-healing"), 0, ANIKA, 1) == [2, 1, 5]


def test_psychic_scream_has_the_opponent_take_back_three_allies():
    scene = Scene(side(hand="psychic-scream", play="fury"), side(play=f"{ANIKA} {KOR} {VAERIK} {IGVAND}"))
    until_asked(scene.do("play", "psychic-scream"))
    assert (scene.state.seat, picks(scene), scene.can("pass")) == (1, {ANIKA, KOR, VAERIK, IGVAND}, False)
    assert (scene.resolve(ANIKA, KOR, VAERIK).in_play(1), scene.hand(1)) == ([IGVAND], [ANIKA, KOR, VAERIK])


def test_resurrection_raises_an_own_ally_that_costs_no_more_than_the_resources():
    mine = side(hand="resurrection resurrection", graveyard=f"{VAERIK} fury", resources=4)
    scene = Scene(mine, side(graveyard=KOR)).do("play", "resurrection")
    assert not scene.can("pick", KOR)
    assert next_round(scene.resolve(VAERIK)).in_play(0) == [VAERIK]
    assert not scene.can("play", "resurrection")


def test_shadow_word_pain_costs_the_controller_of_its_host_a_card():
    scene = Scene(side(hand="shadow-word-pain"), side(play=ANIKA, hand="bash maul"))
    assert scene.play("shadow-word-pain", ANIKA, "maul").hand(1) == ["bash"]


def test_shadowform_ends_with_a_holy_ability():
    scene = Scene(side(play="shadowform", hand="flash-heal fire-blast"))
    assert scene.play("fire-blast", 1).in_play(0) == ["shadowform"]
    assert scene.play("flash-heal", 0).in_play(0) == []


def test_spiritual_healing_adds_healing_to_holy_abilities():
    scene = Scene(side(play="spiritual-healing", hand="chastise fire-blast")).hurt(0, 5)
    assert scene.play("fire-blast", 1).play("chastise", 1, 0)[0].damage == 3


# Rogue.


def test_cold_blood_makes_damage_from_the_hero_deadly_for_the_turn():
    scene = Scene(side(hand="cold-blood fire-blast fire-blast", play=KOR), side(play=f"{ANIKA} {IGVAND}"))
    assert FILLER in scene.play("cold-blood").hand()
    assert scene.fight(KOR, IGVAND).play("fire-blast", ANIKA).in_play(1) == [IGVAND]
    assert next_round(scene).play("fire-blast", IGVAND).in_play(1) == [IGVAND]


def poisoned(poison):
    scene = Scene(side(hand=f"{poison} fire-blast", play=BLADE), side(play=ANIKA))
    assert not scene.play("fire-blast", 1).can("play", poison)
    assert picks(scene.fight(0, ANIKA, weapon=BLADE).do("play", poison)) == {ANIKA}
    return scene.resolve(ANIKA)


def test_crippling_poison_exhausts_each_turn_unless_three_is_paid():
    scene = poisoned("crippling-poison").next_turn(True)
    assert (is_exhausted(scene, ANIKA), scene.ready(1)) == (False, 7)
    assert is_exhausted(scene.next_turn(False), ANIKA)


def test_deadly_poison_deals_two_as_each_own_turn_starts():
    scene = poisoned("deadly-poison")
    assert [scene.next_turn()[ANIKA].damage, scene.next_turn()[ANIKA].damage] == [3, 5]


def test_eviscerate_grows_with_up_to_five_exiled_combos():
    scene = Scene(side(hand="eviscerate", graveyard="gouge " * 6 + "maul")).do("play", "eviscerate")
    assert picks(scene) == set(range(6))
    scene.resolve(3, 1, "gouge", "gouge", "gouge")
    assert (scene[1].damage, scene.pile(0, "exile"), scene.ready()) == (5, ["gouge"] * 3, 8)


def test_expose_armor_destroys_an_armor_for_each_exiled_combo():
    foe = side(play=f"{HELM} hide-of-the-wild mooncloth-robe")
    scene = Scene(side(hand="expose-armor", graveyard="gouge waylay maul"), foe).do("play", "expose-armor")
    assert max(picks(scene)) == 2
    scene.resolve(2, HELM, "mooncloth-robe", "gouge", "waylay")
    assert (scene.in_play(1), scene.pile(0, "exile"), scene.ready()) == (["hide-of-the-wild"], ["gouge", "waylay"], 8)


@pytest.mark.parametrize(("form", "resources"), [("stealth", 11), ("", 10)])
def test_lobotomize_destroys_a_resource_and_in_stealth_gains_one(form, resources):
    scene = Scene(side(hand="lobotomize", play=form, top="maul"), side(quests="in-dreams"))
    scene.play("lobotomize", "in-dreams")
    assert (scene.graveyard(1), scene.state.players[1].resources) == (["in-dreams"], 9)
    assert (scene.state.players[0].resources, scene.ready()) == (resources, 5)
    assert ("maul" in scene.pile(0, Zone.FACE_DOWN)) == bool(form)


def test_premeditation_finds_up_to_two_combos():
    scene = until_asked(Scene(side(hand="premeditation", top="maul gouge gouge waylay")).do("play"))
    assert (picks(scene), scene.can("pass")) == ({"gouge", "waylay"}, True)
    assert (scene.resolve("gouge", "waylay").hand(), scene.ready()) == (["gouge", "waylay"], 6)


def test_veil_of_night_foils_targeting_for_the_turn():
    scene = Scene(side(hand="fire-blast fire-blast"), side(hand="veil-of-night"))
    assert scene.do("play", "fire-blast", 1).do("pass").play("veil-of-night")[1].damage == 0
    assert next_round(scene).play("fire-blast", 1)[1].damage == 2


def test_waylay_from_stealth_deals_the_allys_health():
    scene = Scene(side(hand="waylay", play="veil-of-night"), side(play=ANIKA)).play("waylay", ANIKA)
    assert (scene.graveyard(1), scene.in_play(0)) == ([ANIKA], [])


# Shaman.


def test_earthbind_totem_keeps_opposing_allies_exhausted_until_it_is_knocked_over():
    scene = Scene(side(play=f"earthbind-totem {KOR}"), side(play=f"{ANIKA} {VAERIK}")).exhaust(KOR, ANIKA, 1)
    assert [is_exhausted(scene.next_turn(), ANIKA), is_exhausted(scene, 1)] == [True, False]
    assert not is_exhausted(scene.next_turn(), KOR)
    assert not is_exhausted(next_round(scene.next_turn().fight(VAERIK, "earthbind-totem")), ANIKA)


def test_elemental_focus_discounts_elemental_abilities_but_not_below_one():
    scene = Scene(side(play="elemental-focus maul", hand="lightning-bolt purge healing-wave"))
    assert scene.play("lightning-bolt", 1).ready() == 8
    assert scene.play("healing-wave", 0).ready() == 5
    assert scene.play("purge", "elemental-focus").ready() == 4


@pytest.mark.parametrize(("attacker", "defender", "taken"), [(KOR, 1, 0), (0, 1, 1), (KOR, ANIKA, 3)])
def test_ghost_wolf_dodges_an_ally_that_attacks_the_hero(attacker, defender, taken):
    scene = Scene(side(play=f"{KOR} masons-fraternity-ring"), side(play=f"ghost-wolf {ANIKA}"))
    scene.do("attack", attacker, defender).to_stage("defense", seat=1).use("ghost-wolf").to_stage("action")
    assert (scene[defender].damage, is_exhausted(scene, 1)) == (taken, True)


def test_healing_stream_totem_itself_heals_its_party_as_each_turn_starts():
    # The hide would add to healing from the hero.
    scene = Scene(side(play=f"healing-stream-totem hide-of-the-wild {ANIKA}")).hurt(0, 5).hurt(1, 5).hurt(ANIKA, 4)
    assert damage(next_round(scene), 0, ANIKA, 1) == [3, 2, 5]


def test_purge_spares_what_is_attached_to_a_friend():
    scene = Scene(side(hand="purge rend guard-duty"), side(play=f"{KOR} battle-shout"))
    scene.play("rend", 0).play("guard-duty", KOR).do("play", "purge")
    assert picks(scene) == {"guard-duty", "battle-shout"}
    assert scene.resolve("battle-shout").graveyard(1) == ["battle-shout"]


def test_rockbiter_weapon_sharpens_an_own_melee_weapon_and_makes_a_protector():
    scene = Scene(side(hand="rockbiter-weapon", play=f"{BLADE} {BOW}"), side(play="annihilator"))
    assert picks(until_asked(scene.do("play", "rockbiter-weapon"))) == {BLADE}
    assert scene.resolve(BLADE).fight(0, 1, weapon=BLADE)[1].damage == 5
    assert "protector" in scene[0].marks


def test_searing_totem_itself_burns_a_target_as_each_turn_starts():
    scene = Scene(side(play="searing-totem world-in-flames"), side(play=ANIKA))
    assert damage(scene.next_turn(1).next_turn(ANIKA), 1, ANIKA) == [1, 1]


@pytest.mark.parametrize(
    ("totem", "answers", "outcome"),
    [
        ("windfury-totem", [None, BLADE], (False, False, 3, 0, 0)),
        ("earthbind-totem", [None], (True, True, 4, 0, 0)),
        ("searing-totem", [1], (True, True, 3, 2, 0)),
        ("healing-stream-totem", [None, True], (True, True, 3, 0, 2)),
    ],
)
def test_totemic_call_does_one_thing_for_each_element(totem, answers, outcome):
    scene = Scene(side(hand="totemic-call", play=f"{totem} {KOR} {BLADE}")).exhaust(0, BLADE)
    scene.play("totemic-call", *answers)
    exhausted = is_exhausted(scene, 0), is_exhausted(scene, BLADE)
    assert (*exhausted, scene[KOR].atk, scene[1].damage, len(scene.hand())) == outcome


def test_windfury_totem_competes_for_room_with_air_totems_only():
    scene = until_asked(Scene(side(hand="windfury-totem", play=KOR)).do("play", "windfury-totem"))
    assert (scene.question, scene.in_play(0), scene.ready()) == ("priority", [KOR, "windfury-totem"], 6)


def test_windfury_totem_readies_each_attacker_once_a_turn():
    scene = Scene(side(play=f"windfury-totem {KOR}"), side(play=VAERIK))
    scene.fight(KOR, 1, True).fight(KOR, 1).fight(0, 1, True)
    assert (scene[1].damage, scene.ready(), is_exhausted(scene, KOR), is_exhausted(scene, 0)) == (6, 8, True, False)
    assert not is_exhausted(scene.next_turn().fight(VAERIK, 0).next_turn().fight(KOR, 1, True), KOR)


def test_windfury_weapon_gives_a_second_strike_each_turn():
    scene = Scene(side(hand="windfury-weapon", play=f"{BLADE} {BOW}")).play("windfury-weapon", BLADE)
    scene.fight(0, 1, True, weapon=BLADE).fight(0, 1, weapon=BLADE)
    assert (scene[1].damage, scene.ready(), is_exhausted(scene, 0)) == (6, 10 - 2 - 3, True)
    assert is_exhausted(next_round(scene).fight(0, 1, True, weapon=BLADE).fight(0, 1, weapon=BOW), 0)


# Warlock.


def test_corruption_costs_a_card_when_its_host_dies():
    scene = Scene(side(hand="corruption vanquish vanquish"), side(play=f"{KOR} {ANIKA}", hand="maul"))
    assert scene.play("corruption", KOR).play("vanquish", ANIKA).hand(1) == ["maul"]
    assert scene.play("vanquish", KOR, "maul").hand(1) == []


def test_corruption_costs_a_card_when_it_kills_its_host():
    scene = Scene(side(hand="corruption"), side(play="bloodclaw")).play("corruption", "bloodclaw")
    assert scene.next_turn().next_turn(FILLER).graveyard(1) == [FILLER, "bloodclaw"]


def test_dark_pact_trades_a_pet_for_its_cost_in_cards():
    scene = Scene(side(hand="dark-pact sarmoth", play=KOR))
    assert not scene.can("play", "dark-pact")
    scene.play("sarmoth").play("dark-pact", "sarmoth")
    assert (scene.hand(), scene.in_play(0), scene.ready()) == ([FILLER] * 3, [KOR], 5)


def test_life_tap_trades_health_past_any_armor_for_two_cards():
    scene = Scene(side(hand="life-tap", play=f"{HELM} devotion-aura")).play("life-tap")
    assert (scene[0].damage, scene.hand(), scene.ready()) == (2, [FILLER] * 2, 8)


def test_rain_of_fire_burns_every_foe_as_each_own_turn_ends_while_it_is_paid_for():
    scene = Scene(side(play=f"rain-of-fire {KOR}"), side(play=ANIKA)).next_turn().next_turn(True)
    assert (damage(scene, 0, KOR, 1, ANIKA), scene.ready()) == ([0, 0, 1, 1], 6)
    assert (scene.next_turn().next_turn(False).graveyard(), scene[1].damage) == (["rain-of-fire"], 2)


def test_sever_the_cord_trades_an_own_ally_for_another():
    scene = Scene(side(hand=f"sever-the-cord {KOR}"), side(play=ANIKA))
    assert not scene.can("play", "sever-the-cord")
    scene.play(KOR).play("sever-the-cord", ANIKA, KOR)
    assert (scene.graveyard(), scene.graveyard(1)) == ([KOR, "sever-the-cord"], [ANIKA])


def test_shadow_bolt_costs_a_card_if_its_target_dies_this_turn():
    foe = side(play=f"{KOR} {ANIKA} {IGVAND}", hand="maul maul maul")
    scene = Scene(side(hand="shadow-bolt " * 3 + "execute execute"), foe).play("shadow-bolt", KOR, "maul")
    assert scene.play("shadow-bolt", ANIKA)[ANIKA].damage == 3
    next_round(scene.play("execute", ANIKA, "maul").play("shadow-bolt", IGVAND)).play("execute", IGVAND)
    assert (scene.in_play(1), scene.hand(1).count("maul")) == ([], 1)


def test_shadow_bolt_costs_a_card_even_if_its_target_has_no_powers():
    scene = Scene(side(hand="polymorph shadow-bolt"), side(play=KOR, hand="maul")).play("polymorph", KOR)
    assert scene.play("shadow-bolt", KOR, "maul").hand(1) == []


def test_soul_link_moves_damage_to_an_ally_for_the_turn():
    scene = Scene(side(play=f"soul-link {ANIKA}", hand="lightning-bolt"), side(play=KOR))
    scene.use("soul-link", ANIKA).use("soul-link", ANIKA).play("lightning-bolt", 0)
    assert (damage(scene, 0, ANIKA), scene.ready()) == ([2, 2], 7)
    assert scene.use("soul-link", ANIKA).next_turn().fight(KOR, 0)[0].damage == 2 + 3


@pytest.mark.parametrize(("aura", "dealt"), [("", 2), ("devotion-aura", 1)])
def test_steal_essence_heals_as_much_as_it_deals(aura, dealt):
    scene = Scene(side(hand="steal-essence"), side(play=aura)).hurt(0, 5).play("steal-essence", 1)
    assert damage(scene, 0, 1) == [5 - dealt, dealt]


# Warrior.


@pytest.mark.parametrize(("stance", "change"), [("berserker-stance", 1), ("defensive-stance", -1)])
def test_stance_changes_the_damage_that_the_hero_deals_and_takes(stance, change):
    scene = Scene(side(play=f"{stance} {BLADE} {KOR}"), side(play=ANIKA)).fight(0, ANIKA, weapon=BLADE).fight(KOR, 1)
    assert damage(scene, 0, ANIKA, 1) == [5 + change, 3 + change, 3]
    assert ("protector" in scene[0].marks) == (stance == "defensive-stance")


def test_heroic_strike_sharpens_own_weapons_for_the_turn():
    scene = Scene(side(hand="heroic-strike", play=f"{BLADE} {BOW}"), side(play="annihilator")).play("heroic-strike")
    assert [scene[key].atk for key in (BLADE, BOW, "annihilator")] == [6, 5, 3]
    assert scene.next_turn()[BLADE].atk == 3


def test_last_stand_adds_health_while_two_cards_a_turn_are_discarded():
    scene = Scene(side(hand="last-stand maul bash")).play("last-stand").next_turn().next_turn(True, "maul", "bash")
    assert (scene[0].health, scene.graveyard()) == (50, ["bash", "maul"])
    assert (next_round(scene)[0].health, len(scene.hand())) == (30, 2)


def test_mocking_blow_forces_an_attack_on_the_hero_this_turn():
    scene = Scene(side(hand="mocking-blow", play=KOR), side(play=ANIKA)).do("pass").to_stage("start", seat=0)
    scene.play("mocking-blow", ANIKA).to_stage("action")
    assert (scene[ANIKA].damage, scene.can("pass")) == (1, False)
    assert picks(scene.do("attack", ANIKA)) == {"warrax"}
    next_round(scene.answer(0).to_stage("action"))
    assert scene.can("pass")
    assert scene.do("attack", ANIKA).can("pick", KOR)


def test_mortal_strike_stops_healing_for_the_turn():
    scene = Scene(side(hand="mortal-strike heal heal")).play("mortal-strike", 1)
    assert scene.play("heal", 1)[1].damage == 1
    assert next_round(scene).play("heal", 1)[1].damage == 0


@pytest.mark.parametrize(("target", "answers", "taken"), [(0, ["fire-blast"], 0), (0, [None], 2), (KOR, [], 2)])
def test_shield_bash_at_a_hero_may_interrupt_its_ability(target, answers, taken):
    scene = Scene(side(hand="fire-blast", play=KOR), side(hand="shield-bash"))
    scene.do("play", "fire-blast", 1).do("pass").play("shield-bash", target, *answers)
    assert (damage(scene, target, 1), scene.ready(1)) == ([1, taken], 7)


def test_shield_bash_can_be_paid_for_with_a_ready_shield():
    scene = Scene(side(hand="shield-bash shield-bash", play=f"draconian-deflector {HELM}", resources=0))
    scene.play("shield-bash", 1, "draconian-deflector")
    assert (scene[1].damage, is_exhausted(scene, "draconian-deflector"), scene.can("play")) == (1, True, False)
