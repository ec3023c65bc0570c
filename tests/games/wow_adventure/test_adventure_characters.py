"""Defeat, levels, items, abilities, the power language, quests and victory."""

import pytest

from lichsim.constants import Outcome
from lichsim.content.validation import InputError
from tests.games.wow_adventure.scene import BLANK, Scene, ability, enemy, event, hero, item, quest
from tests.support import errors_in

AXE, MAIL = item("axe", "weapon", attack=3), item("mail", "armor", defense=6)
RING = item("ring")
COUNTER = ability("hush", "response", "counter")
BLESSING = ability("blessing", effects="attach", powers="always: attack +1")
WHETSTONE = ability("whetstone", effects="attach weapon", powers="always: attack +2")
BOLT = ability("bolt", "before", attack=2)


def casting(effects, *rivals, caster=None, **content):
    """Return a scene in which seat 0 has just played a card with these effects in its movement phase."""
    caster = caster or hero()
    return Scene(caster | {"hand": [*caster["hand"], ability("spell", effects=effects)]}, *rivals, **content).do(
        "play spell"
    )


def healths(scene):
    return [character.health for character in scene.view.characters]


# Defeat and theft.


@pytest.mark.parametrize(("space", "cities"), [("lair", ["town"]), ("ford", ["keep"]), ("pit", ["keep", "town"])])
def test_the_defeated_return_to_the_nearest_city_and_choose_in_a_tie(space, cities):
    assert casting("wound 9", caster=hero(space, "red")).options("go") == cities


def test_defeat_heals_turns_the_card_back_and_discards_only_what_is_attached_to_the_character():
    ann = hero(level="green", valor=3, hand=[BLESSING, WHETSTONE, BLANK], wear=[AXE], bag=[RING], back_health=6)
    ann["hand"] += [ability("stance", effects="shift")]
    scene = Scene(ann, deck=[enemy(damage=6), enemy("wolf")]).do("play blessing", "play whetstone", "play stance")
    assert scene[0].health == 6
    me = scene.fight(1, 6).do("go town", "pass")[0]
    assert (me.health, me.level, me.valor, me.weapon, me.hand_size) == (4, "green", 3, "axe", 1)
    assert ("ring" in me.bag, scene.pile(0, "discards")) == (True, ["blessing", "stance"])
    assert scene.next_round().do("go field").fight(1, 1).blows[-2] == (6, 5)


def test_a_character_felled_at_range_does_not_strike_back():
    scene = Scene(hero(wounds=3), deck=[enemy(attack_type="ranged")]).fight(6, 6).do("go town")
    assert (scene.blows, scene.view.enemies) == ([(7, 4)], (("field", "boar"),))


def test_a_defender_who_wins_may_steal_from_the_bag_but_nothing_worn():
    scene = Scene(hero(wounds=3, wear=[AXE], bag=[RING]), hero()).duel(1, 6)
    assert (scene.question, scene.moves) == ((1, "steal"), ["pass", "item ring"])


def test_when_both_fall_nobody_steals_and_the_defender_rises_first():
    scene = Scene(hero(wounds=3, bag=[RING]), hero(wounds=3, bag=[AXE])).duel(6, 6)
    assert scene.question == (1, "resurrect")
    assert scene.do("go keep").question == (0, "resurrect")
    assert (scene.do("go town")[0].bag, scene[1].bag) == (("ring",), ("axe",))


def test_a_duel_is_one_exchange_and_without_a_defeat_nothing_is_stolen():
    scene = Scene(hero(bag=[RING]), hero(bag=[item("rope")])).duel(6, 6)
    assert (healths(scene), scene.question) == ([3, 3], (1, "movement"))


def test_a_defeat_by_a_rivals_card_outside_a_combat_allows_theft():
    scene = casting("target wound 4", hero("lair", bag=[RING])).do("target bob", "item ring", "go town")
    assert (scene[0].bag, scene[1].space) == (("ring",), "town")


def test_a_defeat_by_an_event_allows_no_theft():
    scene = Scene(hero(), hero("lair", bag=[RING]), deck=[event("quake", powers="now: others wound 4")]).fight()
    assert scene.question == (1, "resurrect")


# Levels.


def test_a_level_heals_draws_three_and_keeps_the_side_that_is_up():
    ann = hero(wounds=3, health=[4, 5, 6, 7], back_health=[5, 8, 9, 9])
    scene = casting("shift, level green", caster=ann)
    assert (scene[0].level, scene[0].health, scene[0].hand_size) == ("green", 8, 3)
    assert "go wood" in scene.moves


@pytest.mark.parametrize("level", ["green", "yellow"])
def test_a_level_that_was_reached_before_gives_nothing(level):
    me = casting("level green", caster=hero(level=level, wounds=1))[0]
    assert (me.level, me.health, me.hand_size) == (level, 3, 0)


def test_the_numbers_are_those_of_the_level():
    ann = hero(level="yellow", attack=[1, 2, 3, 4], defense=[3, 4, 5, 6], damage=[1, 1, 2, 3])
    scene = Scene(ann, hero()).duel(1, 1)
    assert (scene.blows, healths(scene)) == ([(4, 4), (2, 5)], [4, 2])


# Items.


def test_only_items_of_ones_level_with_all_their_symbols_can_be_equipped():
    bag = [
        item("plain", "weapon"),
        item("sword", "weapon", symbols=["blade"]),
        item("glaive", "weapon", symbols=["blade", "staff"]),
        item("relic", "weapon", "green"),
        RING,
    ]
    scene = Scene(hero("keep", bag=bag, symbols=["blade"]))
    assert scene.options("item") == []
    assert scene.do("pass").options("item") == ["plain", "sword"]


def test_one_weapon_and_one_armor_can_be_put_on_or_taken_off_in_a_turn():
    scene = Scene(hero("keep", bag=[AXE, MAIL])).do("pass", "item axe", "item mail")
    assert (scene[0].weapon, scene[0].armor, scene[0].bag) == ("axe", "mail", ())
    assert scene.next_round().do("pass", "remove axe", "pass")[0].bag == ("axe",)


def test_loot_can_be_equipped_in_the_turn_that_it_is_won():
    assert Scene(deck=[AXE]).fight(6, 1).do("item axe")[0].weapon == "axe"


def test_equipment_replaces_the_printed_numbers_even_for_the_worse():
    scene = Scene(hero(attack=5, defense=8, attack_type="ranged", wear=[AXE, MAIL]), deck=[enemy()]).fight(2, 5)
    assert (scene.blows, scene[0].health) == ([(5, 5), (6, 6)], 3)


def test_in_the_bag_only_trinkets_of_ones_level_work():
    bag = [
        item("charm", powers="always: attack +1"),
        item("relic", level="green", powers="always: attack +2"),
        item("maul", "weapon", attack=9, powers="always: attack +4"),
    ]
    assert Scene(hero(bag=bag), deck=[enemy()]).fight(1, 1).blows[0] == (3, 5)


def test_a_potion_gives_one_of_its_effects_and_is_discarded():
    scene = Scene(hero(wounds=2, bag=[item("vial", potions=["healing", "speed"])]))
    assert scene.options("drink") == ["healing", "speed"]
    scene.do("drink healing", "item vial")
    assert (scene[0].health, scene.view.movement_left, scene[0].bag, scene.deck()) == (3, 2, (), ["vial"])


def test_any_number_of_potions_can_be_drunk_and_a_worn_item_is_one_too():
    ann = hero(wear=[item("club", "weapon", potions=["speed"])], bag=[item("vial", potions=["speed"])])
    scene = Scene(ann).do("drink speed", "item vial", "drink speed", "item club")
    assert (scene.view.movement_left, scene[0].weapon) == (4, None)


def test_healing_potions_are_not_drunk_in_a_combat():
    ann = hero(wounds=1, hand=[ability("feint", "combat")], bag=[item("vial", potions=["healing"])])
    assert Scene(ann, deck=[enemy()]).fight().moves == ["pass", "play feint"]


def test_an_item_above_ones_level_is_no_potion():
    ann = hero(
        wounds=1, hand=[ability("costly", cost=4)], bag=[item("vial", level="green", potions=["healing", "energy"])]
    )
    assert (Scene(ann).options("drink"), Scene(ann).options("play")) == ([], [])


@pytest.mark.parametrize(("cost", "drunk"), [(3, 0), (4, 1), (5, 2)])
def test_energy_potions_make_up_what_a_cost_lacks(cost, drunk):
    ann = hero(hand=[ability("spell", cost=cost), ability("huge", cost=6)], bag=[item("vial", potions=["energy"])] * 2)
    scene = Scene(ann)
    assert scene.options("play") == ["spell"]
    scene.do("play spell", *["item vial"] * drunk)
    assert (scene.question, scene[0].energy, len(scene[0].bag)) == ((0, "movement"), 0, 2 - drunk)


def test_an_energy_potion_pays_for_a_characters_power():
    scene = Scene(hero(powers="movement pay 4: draw 1", bag=[item("vial", potions=["energy"])]))
    assert scene.do("use ann", "item vial")[0].hand_size == 1


def test_an_item_is_not_discarded_both_as_a_potion_and_for_its_power():
    scene = Scene(hero(bag=[item("orb", potions=["energy"], powers="movement pay 4: spend, draw 2")]))
    assert scene.options("use") == []


# Abilities.


def test_each_timing_has_its_own_moment():
    hand = [ability(timing, timing) for timing in ("movement", "before", "after", "combat", "response")]
    scene = Scene(hero(hand=hand), deck=[enemy()])
    assert scene.options("play") == ["movement"]
    assert (scene.fight(2, 3).options("play"), scene.view.dice) == (["before", "combat"], (0, 0))
    assert (scene.do("pass").options("play"), scene.view.dice) == (["after", "combat"], (2, 3))


def test_the_defender_plays_first_with_one_energy_and_bystanders_not_at_all():
    hand = [ability("one", "combat", cost=1), ability("other", "combat", cost=1), ability("two", "combat", cost=2)]
    scene = Scene(hero(hand=hand), hero(hand=hand), hero(hand=[ability("free", "combat")])).duel(1, 1)
    assert (scene.question, scene.options("play")) == ((1, "before-roll"), ["one", "other"])
    assert scene.do("pass").question == (0, "before-roll")
    assert scene.do("pass").question == (1, "after-roll")
    assert scene.do("play one").question == (0, "after-roll")
    assert scene.do("pass").question == (1, "movement")


def test_the_defenders_triggered_power_works_first():
    ann = hero(wounds=3, powers="roll 6: foe wound 1")
    scene = Scene(ann, ann).duel(6, 6)
    assert (scene.question, healths(scene)[1]) == ((0, "resurrect"), 1)


def test_another_copy_can_be_played_in_the_very_next_turn():
    scene = Scene(hero(hand=[ability("brace", "combat")] * 2), hero()).duel(1, 1).do("play brace")
    assert scene.fight(by="attack ann").options("play") == ["brace"]


def test_a_played_card_is_discarded_and_comes_back_when_the_deck_is_used_up():
    scene = Scene(hero("road", hand=[ability("once")], deck=[])).do("play once")
    assert scene.pile(0, "discards") == ["once"]
    assert scene.do("pass", "resource book").pile(0, "hand") == ["once"]


def test_a_card_played_after_the_deck_ran_out_misses_that_shuffle():
    scene = Scene(hero(hand=[ability("early"), ability("study", effects="draw 1"), ability("late")], deck=[BLANK]))
    scene.do("play early", "play study", "play late")
    assert "early" in scene.pile(0, "deck")
    assert "late" in scene.pile(0, "discards")


def test_a_hand_over_ten_is_cut_down_at_once_by_choice():
    scene = casting("draw 3", caster=hero(hand=[ability("old", cost=9)] * 9))
    assert scene.moves == ["discard old", "discard blank"]
    assert (scene.do("discard old", "discard blank")[0].hand_size, scene.question) == (10, (0, "movement"))


@pytest.mark.parametrize(("level", "movement"), [("grey", 3), ("green", 5), ("yellow", 5), ("red", 9)])
def test_upgrades_add_up_from_their_levels_on(level, movement):
    dash = ability("dash", effects="move +1", green="move +2", red="move +4")
    assert Scene(hero(level=level, hand=[dash])).do("play dash").view.movement_left == movement


def test_a_bonus_lasts_for_one_combat_and_an_attached_card_for_more():
    scene = Scene(hero(hand=[BLESSING, ability("rage", "after", "attack +2")]), deck=[enemy(defense=9)])
    scene.do("play blessing").fight(1, 1).do("play rage").next_round().fight(1, 1, by="marker boar")
    assert (scene.blows[::2], scene.pile(0, "discards")) == ([(5, 9), (3, 9)], ["rage"])


def test_a_card_attached_to_an_item_is_discarded_with_it():
    scene = Scene(hero(hand=[WHETSTONE], wear=[item("club", "weapon", potions=["speed"])])).do("play whetstone")
    assert scene.pile(0, "discards") == []
    assert scene.do("drink speed", "item club").pile(0, "discards") == ["whetstone"]


def test_a_card_with_nothing_to_attach_to_is_discarded():
    assert Scene(hero(hand=[WHETSTONE])).do("play whetstone").pile(0, "discards") == ["whetstone"]


def test_a_card_attached_to_armor_rests_while_the_armor_is_in_the_bag():
    lining = ability("lining", effects="attach armor", powers="always: health +2")
    scene = Scene(hero("keep", hand=[lining], wear=[MAIL])).do("play lining")
    assert scene[0].health == 6
    assert (scene.do("pass", "remove mail")[0].health, scene.pile(0, "discards")) == (4, [])


def test_a_curse_works_on_its_bearer_and_returns_to_its_owners_discards():
    curse = ability("curse", effects="target attach", powers="turn: wound 1, spend")
    scene = Scene(hero(hand=[curse])).do("play curse", "target bob").end_turn(3)
    assert (healths(scene), scene.pile(0, "discards"), scene.pile(1, "discards")) == ([4, 3], ["curse"], [])


def test_a_countered_card_is_paid_for_and_discarded_without_effect():
    scene = Scene(hero(hand=[ability("study", effects="draw 1", cost=2)]), hero("keep", hand=[COUNTER]))
    scene.do("play study", "play hush")
    assert (scene[0].hand_size, scene[0].energy) == (0, 1)
    assert (scene.pile(0, "discards"), scene.pile(1, "discards")) == (["study"], ["hush"])


def test_a_counter_can_be_countered():
    scene = casting("draw 2", hero("keep", hand=[COUNTER]), caster=hero(hand=[COUNTER])).do("play hush", "play hush")
    assert scene[0].hand_size == 2


def test_a_countered_ability_does_not_replace_the_weapon():
    scene = Scene(hero(hand=[BOLT], wear=[AXE]), hero("keep", hand=[COUNTER]), deck=[enemy()])
    assert scene.fight(1, 1).do("play bolt", "play hush").blows[0] == (4, 5)


@pytest.mark.parametrize(("timing", "dice"), [("before", ()), ("after", (6, 6))])
def test_a_negated_combat_hurts_nobody_and_leaves_the_enemy(timing, dice):
    scene = Scene(hero(hand=[ability("vanish", timing, "negate")]), deck=[enemy()]).fight(*dice).do("play vanish")
    assert (scene.blows, scene[0].health, scene.view.enemies) == ([], 4, (("field", "boar"),))
    assert scene.next_round().fight(6, 1, by="marker boar")[0].bag == ("boar-loot",)


def test_an_enemy_that_negates_the_combat_forestalls_the_characters_powers():
    scene = Scene(hero(powers="roll 6: draw 1"), deck=[enemy(powers="roll 1: negate")]).fight(6, 1)
    assert (scene.blows, scene[0].hand_size) == ([], 0)


@pytest.mark.parametrize(("aids_abilities", "total"), [(False, 3), (True, 6)])
def test_a_replaced_weapons_powers_count_only_if_it_says_so(aids_abilities, total):
    staff = item(
        "staff", "weapon", attack=9, powers="always: attack +1; roll 1: attack +2", aids_abilities=aids_abilities
    )
    scene = Scene(hero(hand=[BOLT], wear=[staff]), deck=[enemy(defense=20)]).fight(1, 1).do("play bolt", "pass")
    assert scene.blows[0] == (total, 20)
    assert scene.next_round().fight(1, 1, by="marker boar").blows[2] == (13, 20)


@pytest.mark.parametrize(("when", "moves"), [("fight", []), ("before", ["use staff"])])
def test_a_replaced_weapon_leaves_no_bonus_behind(when, moves):
    staff = item("staff", "weapon", attack=2, powers=f"{when}: attack +3")
    scene = Scene(hero(hand=[BOLT], wear=[staff]), deck=[enemy()]).fight(1, 1).do(*moves)
    assert "play bolt" not in scene.moves or scene.do("play bolt").blows[0] == (3, 5)


def test_only_one_ability_takes_the_weapons_place():
    scene = Scene(hero(hand=[BOLT, BOLT | {"name": "spark"}]), deck=[enemy()]).fight(1, 1)
    assert scene.do("play bolt").question == (1, "movement")


# The power language.


@pytest.mark.parametrize(
    ("effects", "blows", "left"),
    [
        ("attack +2", [(5, 4), (4, 4)], [3, 3]),
        ("defense +1", [(3, 4), (4, 5)], [4, 4]),
        ("attack +1, damage +2", [(4, 4), (4, 4)], [3, 1]),
        ("attack +1, damage +3, ranged", [(4, 4)], [4, 0]),
        ("foe attack -1, foe defense -1", [(3, 3), (3, 4)], [4, 3]),
        ("foe damage -2", [(3, 4), (4, 4)], [4, 4]),
        ("foe ranged", [(4, 4), (3, 4)], [3, 4]),
    ],
)
@pytest.mark.parametrize("when", ["always", "fight", "roll 2", "before", "after"])
def test_combat_numbers_change_at_any_moment_before_the_blows(when, effects, blows, left):
    scene = Scene(hero(powers=f"{when}: {effects}"), hero()).duel(2, 3).do(*["use ann"] * (when in ("before", "after")))
    assert scene.blows == blows
    assert healths(scene) == left or (left[1], scene.question) == (0, (1, "resurrect"))


@pytest.mark.parametrize("when", ["always", "turn"])
def test_move_and_energy_add_to_the_die_in_each_of_ones_own_turns(when):
    scene = Scene(hero(powers=f"{when}: move +1, energy -1"))
    seen = [(scene.view.movement_left, scene.view.me.energy, scene.end_turn()) for _ in range(3)]
    assert [numbers[:2] for numbers in seen] == [(3, 2), (2, 3), (3, 2)]


@pytest.mark.parametrize(
    ("when", "dice", "cards"),
    [
        ("roll 2-3", (3, 1), 1),
        ("roll 2-3", (4, 2), 0),
        ("hit", (4, 1), 1),
        ("hit", (3, 6), 0),
        ("hurt", (1, 3), 1),
        ("hurt", (6, 2), 0),
        ("win", (4, 6), 1),
        ("win", (3, 1), 0),
        ("fight vs beast", (1, 1), 1),
        ("fight vs character", (1, 1), 0),
        ("fight for horde", (1, 1), 1),
        ("fight for alliance", (1, 1), 0),
        ("green fight", (1, 1), 1),
        ("grey fight", (1, 1), 0),
        ("grey+ fight", (1, 1), 1),
        ("yellow+ fight", (1, 1), 0),
    ],
)
def test_a_power_works_only_when_its_condition_holds(when, dice, cards):
    scene = Scene(hero(level="green", powers=f"{when}: draw 1"), deck=[enemy(traits=["beast"])])
    assert scene.fight(*dice)[0].hand_size == cards


@pytest.mark.parametrize("damage", [1, 0])
def test_an_enemys_hit_sets_off_its_power(damage):
    scene = Scene(hero(bag=[RING]), deck=[enemy(damage=damage, powers="hit: foe lose 1")])
    assert scene.fight(1, 6)[0].bag == ()


def test_a_power_for_winning_reaches_the_foe_or_is_refused():
    try:
        scene = Scene(hero(powers="win: foe discard 1"), hero(wounds=3, hand=[BLANK]))
    except InputError:
        return
    assert list(errors_in(scene.game, scene.content)) or scene.duel(6, 1).do("go town")[1].hand_size == 0


def test_a_survivor_attacks_even_if_it_became_ranged_too_late():
    scene = Scene(hero(powers="hurt: ranged"), deck=[enemy(attack_type="ranged")]).fight(6, 6)
    assert scene[0].bag == ("boar-loot",)


def test_a_chosen_power_is_paid_for_and_works_once_a_turn():
    scene = Scene(hero(powers="movement pay 1: draw 1")).do("use ann")
    assert (scene[0].energy, scene[0].hand_size, scene.options("use")) == (2, 1, [])
    assert scene.next_round().options("use") == ["ann"]


def test_an_item_can_respond_and_spend_itself():
    scene = casting("draw 1", hero("keep", bag=[item("ward", powers="response: counter, spend")])).do("use ward")
    assert (scene[0].hand_size, scene[1].bag, scene.deck()) == (0, (), ["ward"])


def test_the_other_side_of_a_character_has_its_own_powers():
    scene = Scene(hero(powers="movement: shift", back_powers="always: health +1")).do("use ann")
    assert (scene[0].health, scene.next_round().options("use")) == (5, [])


def test_a_die_that_is_rolled_again_can_set_off_a_power():
    scene = Scene(hero(hand=[ability("jinx", "after", "foe reroll")]), deck=[enemy(powers="roll 6: damage +1")])
    assert scene.fight(1, 2, 6).do("play jinx")[0].health == 2


def test_one_wound_from_a_card_defeats_an_enemy():
    scene = Scene(hero(hand=[ability("smite", "before", "foe wound 1")]), deck=[enemy()]).fight().do("play smite")
    assert (scene[0].bag, scene.blows) == (("boar-loot",), [])


@pytest.mark.parametrize(
    ("who", "offered", "left"),
    [
        ("self", [], [3, 4, 4]),
        ("foe", [], [4, 4, 4]),
        ("all", [], [3, 3, 3]),
        ("others", [], [4, 3, 3]),
        ("target", ["bob", "cat"], [4, 4, 3]),
        ("nearby", ["cat"], [4, 4, 3]),
    ],
)
def test_whom_an_effect_reaches(who, offered, left):
    scene = casting(f"{who} wound 1", hero("lair"), hero("road"))
    assert scene.options("target") == offered
    assert healths(scene.do(*["target cat"] * bool(offered))) == left


@pytest.mark.parametrize(
    ("effects", "field", "value"),
    [
        ("heal 1", "health", 3),
        ("heal 9", "health", 4),
        ("energy +2", "energy", 5),
        ("energy -9", "energy", 0),
        ("draw 2", "hand_size", 4),
        ("discard 1", "hand_size", 1),
        ("item", "bag", ("ring", "gem")),
        ("item grey", "bag", ("pebble", "ring")),
        ("lose 2", "weapon", None),
        ("spill 2", "weapon", "axe"),
        ("spill 2", "bag", ()),
        ("valor 2", "valor", 2),
        ("trophy head", "valor", 3),
        ("quest", "quests", ("errand",)),
    ],
)
def test_what_a_verb_does_to_a_character(effects, field, value):
    ann = hero(level="green", wounds=2, hand=[BLANK] * 2, wear=[AXE], bag=[RING])
    deck, trophies = [item("pebble"), item("gem", level="green")], [{"name": "head", "valor": 3}]
    scene = casting(effects, caster=ann, deck=deck, trophies=trophies, elite=[quest("errand", travel="pit")])
    assert getattr(scene[0], field) == value


def test_a_random_loss_can_take_what_is_worn_or_what_is_in_the_bag():
    ann = hero(level="green", wear=[AXE], bag=[item("gem", level="green")])
    assert {casting("lose 1", caster=ann, index=index)[0].weapon for index in range(8)} == {"axe", None}


def test_discover_places_a_token_and_teleport_goes_to_any_city():
    scene = casting("discover, teleport", pile="gold").do("go pit", "go keep")
    assert (scene.view.discoveries, scene[0].space) == ((("pit", "gold"),), "keep")


@pytest.mark.parametrize(
    ("pelts", "moves", "cards"), [(2, ["item pelt"] * 2, 1), (2, ["pass"], 0), (1, [], 0)], ids=["paid", "not", "short"]
)
def test_an_offer_buys_what_follows_it(pelts, moves, cards):
    scene = casting("offer 2 beast, draw 1", caster=hero(bag=[RING, *[item("pelt", traits=["beast"])] * pelts]))
    assert "item ring" not in scene.moves
    assert (scene.do(*moves).question, scene[0].hand_size) == ((0, "movement"), cards)
    assert len(scene[0].bag) == 1 + pelts - 2 * cards


# Quests.


@pytest.mark.parametrize("fields", [{"travel": "road"}, {"collect": ["road"]}])
def test_a_space_counts_only_for_one_who_stands_on_it_in_their_own_maintenance(fields):
    scene = Scene(hero(quests=[quest("errand", **fields)])).do("go road", "go lair").next_round()
    assert scene.do("go road", "pass", "resource potion")[0].valor == 0
    assert scene.do("draw")[0].valor == 1


def test_a_token_is_not_collected_by_one_who_is_defeated_on_it():
    scene = Scene(hero(wounds=3, quests=[quest("errand", collect=["field"])]), deck=[enemy()]).fight(1, 6)
    assert scene.do("go town")[0].valor == 0


def test_a_hunt_counts_only_its_own_prey():
    hunt = quest("hunt", task="defeat", target="beast", count=2)
    scene = Scene(hero(quests=[hunt]), deck=[enemy(traits=["beast"]), enemy("thug"), enemy("wolf", traits=["beast"])])
    assert [scene.fight(6, 1).next_round()[0].valor for _ in range(3)] == [0, 0, 1]


def test_a_quest_for_a_board_enemy_is_handed_in_afterwards():
    scene = Scene(
        hero("lair", quests=[quest("raid", task="defeat", target="boss", travel="town")]), boss={"defense": 5}
    )
    assert scene.fight(6, 1, by="board-enemy boss")[0].valor == 0
    assert scene.next_round().do("go town").end_turn()[0].valor == 1


@pytest.mark.parametrize(
    ("target", "victim", "valor"),
    [("left", "bob", 1), ("left", "cat", 0), ("alliance", "cat", 1), ("alliance", "bob", 0), ("character", "cat", 1)],
)
def test_a_wound_by_ones_own_card_counts_against_the_right_rival(target, victim, valor):
    ann = hero(quests=[quest("grudge", task="wound", target=target)])
    scene = casting("target wound 1", hero("keep"), hero("keep", faction="alliance"), caster=ann)
    assert scene.do(f"target {victim}")[0].valor == valor


def test_wounds_add_up_and_count_for_a_defender_in_anothers_turn():
    scene = Scene(hero(), hero(quests=[quest("grudge", task="wound", target="character", count=2)])).duel(1, 6)
    assert scene[1].valor == 0
    assert scene.next_round().duel(1, 6)[1].valor == 1


def test_wounds_from_an_event_or_to_oneself_count_for_no_quest():
    ann = hero(quests=[quest("grudge", task="wound", target="character")])
    scene = casting("wound 1", caster=ann, deck=[event("quake", powers="now: all wound 1")]).fight()
    assert (healths(scene), scene[0].valor) == ([2, 3], 0)


def test_each_rival_is_met_once():
    scene = Scene(hero(quests=[quest("parley", task="meet", count=2)]), hero(), hero("keep"))
    assert scene.next_round().next_round()[0].valor == 0
    assert scene.do("go keep").end_turn()[0].valor == 1


def test_a_delivery_takes_from_the_bag_items_whose_other_side_fits():
    pelt, worn = item("pelt", traits=["beast"]), item("tusk", "weapon", traits=["beast"])
    errand = quest("furs", task="bring", target="beast", count=2, travel="keep")
    scene = Scene(hero(quests=[errand], wear=[worn], bag=[pelt, pelt, RING])).next_round().do("go keep", "pass")
    assert scene.moves == ["pass", "item pelt", "item pelt"]
    assert (scene.do("item pelt", "item pelt")[0].valor, scene[0].bag) == (1, ("ring",))


def test_two_quests_that_end_together_bring_two_new_ones():
    ann = hero("keep", quests=[quest("a", travel="keep"), quest("b", valor=2, travel="keep")])
    me = Scene(ann, elite=[quest("far", travel="pit")] * 3).do("pass")[0]
    assert (me.valor, me.quests) == (3, ("far", "far"))


# Victory.


@pytest.mark.parametrize(("valor", "outcome"), [(6, Outcome.PLAYING), (7, Outcome.WIN)])
def test_eight_valor_wins(valor, outcome):
    assert Scene(hero("keep", valor=valor, quests=[quest("last", travel="keep")])).do("pass").state.outcome == outcome


def test_a_defender_can_win_in_anothers_turn():
    scene = Scene(hero(), hero(valor=7, quests=[quest("grudge", task="wound", target="character")])).duel(1, 6)
    assert (scene.state.outcome, scene.chance.tally.winner, scene.state.turn) == (Outcome.LOSS, 1, 1)


@pytest.mark.parametrize(
    ("valor", "cards", "level", "outcome"),
    [
        (8, 0, "grey", Outcome.LOSS),
        (7, 3, "grey", Outcome.LOSS),
        (7, 1, "red", Outcome.WIN),
        (7, 2, "yellow", Outcome.LOSS),
        (7, 2, "grey", Outcome.WIN),
        (7, 2, "green", Outcome.DRAW),
    ],
)
def test_ties_go_to_valor_then_cards_then_level(valor, cards, level, outcome):
    grudge = [quest("grudge", task="wound", target="character")]
    scene = Scene(hero(level="green", valor=7, quests=grudge), hero(level=level, valor=valor, quests=grudge))
    scene.state.players[0].log_cards, scene.state.players[1].log_cards = 2, cards
    assert scene.duel(6, 6).state.outcome == outcome
