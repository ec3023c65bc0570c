"""The rulebook's worked examples. Numbers that an example leaves out are chosen to fit it."""

from tests.games.wow_adventure.scene import Scene, ability, enemy, event, hero, item, quest

NEXT_QUEST = quest("next", collect=["pit"])


def test_a_power_that_rerolls_its_own_six_does_not_work_twice():
    scene = Scene(deck=[enemy("ghoul", powers="roll 6: damage +1, reroll")]).fight(1, 6, 6)
    assert (scene[0].health, scene.dice) == (2, [])


def test_a_token_is_collected_after_the_fight_and_carried_to_a_city():
    errand = quest("errand", collect=["field"], travel="keep")
    scene = Scene(hero("road", quests=[errand]), deck=[enemy()], elite=[NEXT_QUEST])
    scene.do("go field").fight(6, 1)
    assert (scene[0].bag, scene[0].valor) == (("boar-loot",), 0)
    scene.next_round().do("go keep", "pass")
    assert (scene[0].valor, scene[0].quests) == (1, ("next",))


def test_a_bounty_is_logged_and_replaced_beside_the_other_quest():
    held = [quest("bounty", valor=2, task="defeat", target="left"), quest("other", travel="pit")]
    scene = Scene(hero(quests=held), hero(wounds=3), elite=[NEXT_QUEST]).duel(6, 1)
    assert (scene[0].valor, scene[0].quests) == (2, ("other", "next"))


def test_three_tokens_and_a_city_give_three_valor():
    plague = quest("plague", valor=3, collect=["lair", "road", "field"], travel="town")
    scene = Scene(hero(quests=[plague])).next_round()
    for space in ("lair", "town", "road"):
        assert scene.do(f"go {space}").next_round()[0].valor == 0
    assert scene.do("go town").end_turn()[0].valor == 3


def test_the_auction_house_draws_past_a_card_with_no_item():
    deck = [event("storm", level="green"), item("new", level="green"), enemy("bear", level="green")]
    scene = Scene(hero("town", bag=[item("old", level="green")]), deck=deck)
    scene.do("pass", "resource auction", "item old")
    assert (scene[0].bag, scene.deck("green")) == (("new",), ["bear", "old", "storm"])


def test_a_new_weapon_sends_the_old_one_to_the_bag_and_replaces_the_attack():
    bow = item("bow", "weapon", attack=2, symbols=["bow"])
    gun = item("gun", "weapon", "green", attack=4, attack_type="ranged", symbols=["gun"])
    scene = Scene(hero("keep", "green", wear=[bow], bag=[gun], symbols=["bow", "gun"]), deck=[enemy()])
    scene.do("pass", "item gun")
    assert (scene[0].weapon, scene[0].bag) == ("gun", ("bow",))
    scene.next_round().do("go field").fight(1, 6)
    assert scene.blows == [(5, 5)]


def test_a_hammer_wounds_its_bearer_without_asking():
    hammer = item("hammer", "weapon", attack=3, powers="roll 1: wound 1")
    assert Scene(hero(wear=[hammer]), deck=[enemy()]).fight(1, 1)[0].health == 3


def test_what_is_left_of_three_energy_limits_the_next_card_and_is_then_lost():
    hand = [ability("first", cost=2), ability("second", cost=2), ability("cheap", cost=1)]
    scene = Scene(hero(hand=hand), die=[(2, 3)]).do("play first")
    assert (scene[0].energy, scene.options("play")) == (1, ["cheap"])
    assert scene.end_turn()[0].energy == 0
    assert scene.next_round()[0].energy == 3


def test_the_second_copy_waits_though_there_is_energy_for_it():
    scene = Scene(hero(hand=[ability("frostbolt", cost=1)] * 2), die=[(2, 2)]).do("play frostbolt")
    assert (scene[0].energy, scene.options("play")) == (1, [])


def test_a_ranged_ability_takes_the_place_of_a_melee_staff():
    ann = hero(wear=[item("staff", "weapon", attack=2)], hand=[ability("bolt", "before", attack=2)])
    scene = Scene(ann, deck=[enemy()]).fight(3, 6).do("play bolt")
    assert (scene.blows, scene[0].health) == ([(5, 5)], 4)


def test_the_enemy_rerolls_before_the_characters_power_works():
    axe = item("axe", "weapon", attack=1, powers="roll 6: reroll")
    scene = Scene(hero(wear=[axe]), deck=[enemy(powers="roll 1: reroll")]).fight(6, 1, 5, 2)
    assert scene.blows == [(3, 5), (6, 4)]


def test_a_ranged_attack_that_equals_the_defense_stops_the_boar():
    scene = Scene(hero(attack_type="ranged"), deck=[enemy(defense=4)]).fight(3, 5)
    assert (scene.blows, scene[0].health, scene[0].bag) == ([(4, 4)], 4, ("boar-loot",))


def test_a_ranged_enemy_deals_its_damage_first():
    scene = Scene(hero(defense=3), deck=[enemy(attack=2, damage=2, attack_type="ranged")]).fight(1, 5)
    assert (scene.blows[0], scene[0].health) == ((7, 3), 2)


def test_two_ranged_attacks_defeat_each_other():
    engineer = enemy("engineer", damage=2, attack_type="ranged")
    scene = Scene(hero(wounds=2, attack_type="ranged"), deck=[engineer]).fight(6, 6).do("go town")
    assert (scene[0].space, scene[0].health, scene[0].bag) == ("town", 4, ())
    assert (scene.deck(), scene.view.enemies) == (["engineer"], ())


def test_the_duel_that_ends_in_theft():
    armor = item("plate", "armor", defense=5, powers="roll 6: attack +1, draw 1")
    wand = item("wand", "weapon", attack=2, attack_type="ranged")
    scene = Scene(hero(attack=2, wear=[armor]), hero(wounds=3, wear=[wand], bag=[item("ring")])).duel(6, 1)
    assert (scene.blows, scene[0].hand_size, scene.options("item")) == ([(3, 5), (9, 4)], 1, ["ring"])
    scene.do("item ring", "go keep")
    assert (scene[0].bag, scene[1].bag, scene[1].space, scene[1].health) == (("ring",), (), "keep", 4)


def test_an_undefeated_fierce_ghoul_holds_the_character_for_another_fight():
    scene = Scene(deck=[enemy("ghoul", traits=["fierce"]), enemy()]).fight(1, 1)
    assert scene.view.enemies == (("field", "ghoul"),)
    assert (scene.next_round()[0].energy, scene.moves) == (3, ["pass"])
    assert scene.do("pass").moves == ["marker ghoul"]


def test_an_overlord_gives_its_trophy():
    boss = {"defense": 7, "reward": "trophy head"}
    scene = Scene(hero("lair"), boss=boss, trophies=[{"name": "head", "valor": 4}])
    assert scene.fight(6, 1, by="board-enemy boss")[0].valor == 4


def test_a_deck_of_two_events_ends_the_challenge_without_a_fight():
    deck = [event("first", powers="now: wound 1"), event("second", powers="now: draw 1")]
    scene = Scene(deck=deck).fight()
    assert (scene[0].health, scene[0].hand_size, scene.question) == (3, 1, (1, "movement"))
