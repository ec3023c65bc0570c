"""Set-up, movement, exploration and challenges."""

import pytest

from lichsim.games.wow_adventure.display.view import AdventureViewer
from lichsim.games.wow_adventure.engine.codes import Discovery, Event
from lichsim.games.wow_adventure.game import GAME
from tests.games.wow_adventure.scene import (
    BLANK,
    Scene,
    ability,
    content_for,
    enemy,
    event,
    hero,
    item,
    quest,
    scenario_for,
)
from tests.support import Stepper

GHOUL = enemy("ghoul", traits=["fierce"])
HEAD = {"name": "head", "valor": 2}


def errands(*names):
    return [quest(name, travel="pit") for name in names]


# Set-up and the order of play.


@pytest.mark.parametrize("index", range(3))
def test_cities_are_chosen_in_turn_order_after_the_quests_and_before_the_hands(index):
    content, scenario = content_for([hero()] * 3, starting=errands(*"abcdefg")), scenario_for(3, "random")
    game, viewer, asked = Stepper(GAME, scenario, content, index=index), AdventureViewer(content, scenario), []
    for _ in range(3):
        view = viewer.view(game.state, 0, {})
        assert [move.name for move in viewer.actions(game.state, game.legal_array[: len(game.actions())])] == [
            "town",
            "keep",
        ]
        assert (len(view.me.quests), view.me.hand_size) == (2, 0)
        asked.append(game.state.seat)
        game.apply(game.legal[1])
    characters = viewer.view(game.state, 0, {}).characters
    assert (sorted(asked), game.state.turn_seat) == ([0, 1, 2], asked[0])
    assert [game.state.players[seat].left for seat in asked] == [*asked[1:], asked[0]]
    assert {(character.space, character.level, character.hand_size) for character in characters} == {
        ("keep", "grey", 3)
    }
    assert len({name for character in characters for name in character.quests}) == 6


def test_the_turn_passes_to_the_left_and_draws_no_card():
    scene = Scene(hero(), hero("keep"), hero("keep"))
    assert [scene.end_turn().state.turn_seat for _ in range(4)] == [1, 2, 0, 1]
    assert [character.hand_size for character in scene.view.characters] == [0, 0, 0]


# Movement.


@pytest.mark.parametrize(
    ("face", "energy", "spaces"), [(0, 3, "road"), (1, 2, "field lair road"), (2, 1, "field ford keep lair road")]
)
def test_one_face_gives_both_the_reach_and_the_energy(face, energy, spaces):
    scene = Scene(hero("town"), die=[(1, 3), (2, 2), (4, 1)], faces=[face])
    assert (scene[0].energy, scene.options("go"), scene.moves[0]) == (energy, spaces.split(), "pass")


@pytest.mark.parametrize(
    ("level", "spaces"),
    [("grey", []), ("green", ["wood"]), ("yellow", ["peak", "wood"]), ("red", ["peak", "pit", "wood"])],
)
def test_spaces_above_the_characters_level_are_closed(level, spaces):
    scene = Scene(hero(level=level), die=[(4, 0)])
    assert [space for space in scene.options("go") if space in ("wood", "peak", "pit")] == spaces


def test_a_move_can_be_split_around_a_card_and_goes_no_further_for_it():
    scene = Scene(hero(hand=[ability("rest")])).do("go road", "play rest")
    assert scene.options("go") == ["field", "lair", "town"]
    assert scene.do("go lair").moves == ["pass"]


def test_rivals_plain_enemies_and_tokens_do_not_stop_a_move():
    scene = Scene(hero(), hero("road"), markers=[("road", enemy())], tokens=[("road", "disease")]).do("go lair")
    assert scene.end_turn().view.discoveries == (("road", None),)


def test_a_fierce_enemy_ends_a_move_that_enters_its_space():
    scene = Scene(markers=[("road", GHOUL)], die=[(4, 0)])
    assert scene.options("go") == ["ford", "keep", "road"]
    assert scene.do("go road").moves == ["pass"]


def test_a_fierce_enemy_bars_the_hearthstone_the_teleport_and_the_flight():
    ann = hero("ford", tokens="hearthstone", hand=[ability("portal", effects="teleport")])
    scene = Scene(ann, markers=[("ford", GHOUL)])
    assert scene.options("spend") == []
    scene.do("play portal", "pass", "resource flight")
    assert (scene[0].space, scene.moves) == ("ford", ["marker ghoul"])


# Resources.


def at_the_road(*heroes, **content):
    return Scene(*heroes or [hero("road")], **content).do("pass")


def test_exactly_one_resource_must_be_used_even_if_it_does_nothing():
    scene = at_the_road()
    assert scene.moves == [f"resource {name}" for name in ("scroll", "book", "potion", "large-potion", "discovery")]
    assert scene.do("resource potion").question == (0, "challenge")


def test_a_scroll_draws_one_card():
    assert [character.hand_size for character in at_the_road().do("resource scroll").view.characters] == [1, 0]


def test_a_book_draws_two_and_has_each_rival_draw_one_and_discard_one():
    rival = hero("keep", hand=[ability("old")])
    scene = at_the_road(hero("road"), rival, rival).do("resource book")
    assert (scene.question, scene.options("discard")) == ((1, "discard"), ["blank", "old"])
    scene.do("discard old", "discard blank")
    assert [scene.pile(seat, "hand") for seat in range(3)] == [["blank"] * 2, ["blank"], ["old"]]


@pytest.mark.parametrize(
    ("potion", "wounds", "health"), [("potion", 3, 2), ("large-potion", 3, 3), ("large-potion", 1, 4)]
)
def test_potions_heal_one_or_two_and_never_beyond_full(potion, wounds, health):
    assert at_the_road(hero("road", wounds=wounds)).do(f"resource {potion}")[0].health == health


def test_a_discovery_goes_anywhere_but_here_or_a_city_even_on_another():
    scene = at_the_road(pile="gold", tokens=[("pit", "ambush")]).do("resource discovery")
    assert scene.options("go") == ["field", "ford", "lair", "peak", "pit", "wood"]
    assert scene.do("go pit").view.discoveries == (("pit", None), ("pit", "gold"))


def test_no_discovery_is_placed_when_pile_and_box_are_empty():
    scene = at_the_road().do("resource discovery")
    assert (scene.question, scene.view.discoveries) == ((0, "challenge"), ())


def test_used_discoveries_make_a_new_pile():
    scene = Scene(tokens=[("field", "ambush")]).next_round().do("go road", "pass", "resource discovery", "go pit")
    assert scene.view.discoveries == (("pit", "ambush"),)


@pytest.mark.parametrize(("level", "spaces"), [("grey", ["ford"]), ("green", ["ford", "wood"])])
def test_a_flight_must_go_to_another_open_flight_path(level, spaces):
    assert Scene(hero("town", level)).do("pass", "resource flight").moves == [f"go {space}" for space in spaces]


def test_a_flight_to_the_wild_explores_there_but_does_not_fly_on():
    scene = Scene(hero("town")).do("pass", "resource flight", "go ford")
    assert scene.moves == ["resource potion"]
    assert scene.do("resource potion").moves == ["draw"]


def test_a_flight_lands_on_the_tokens_that_lie_there():
    scene = Scene(hero("town"), tokens=[("ford", "gold")]).do("pass", "resource flight", "go ford")
    assert (scene[0].tokens, scene.moves) == (("gold",), ["draw"])


def test_a_flight_to_a_city_brings_no_resource_and_no_challenge():
    assert Scene(hero("ford")).do("pass", "resource flight", "go town").question == (1, "movement")


def test_the_auction_house_takes_a_worn_item_and_puts_the_new_one_in_the_bag():
    scene = Scene(hero("town", wear=[item("axe", "weapon")]), deck=[item("club", "weapon")])
    scene.do("pass", "resource auction", "item axe")
    assert (scene[0].weapon, scene[0].bag) == (None, ("club",))


def test_the_auction_house_gives_nothing_for_nothing():
    assert Scene(hero("town"), deck=[item("club")]).do("pass", "resource auction")[0].bag == ()


def test_a_third_quest_forces_any_one_of_the_three_out():
    scene = Scene(hero("town", quests=errands("a", "b")), elite=errands("c")).do("pass", "resource quest-giver")
    assert scene.moves == ["quest a", "quest b", "quest c"]
    assert scene.do("quest a")[0].quests == ("b", "c")


# Discoveries.


@pytest.mark.parametrize("kind", ["gold", "hearthstone", "far-sight", "rocket-boots", "merchant"])
def test_a_helpful_token_is_kept_and_takes_the_place_of_the_resource(kind):
    scene = at_the_road(tokens=[("road", kind)])
    assert (scene[0].tokens, scene.view.discoveries, scene.question) == ((kind,), (), (0, "challenge"))


def test_all_the_tokens_of_a_space_are_resolved_in_the_order_chosen():
    scene = Scene(tokens=[("field", "gold"), ("field", "disease"), ("field", "ambush")]).do("pass")
    assert scene.moves == ["discovery ambush", "discovery disease"]
    assert scene.do("discovery disease", "discovery ambush")[0].tokens == ("gold", "disease")


def test_gold_buys_an_item_up_to_ones_level_and_only_in_a_city():
    scene = Scene(hero(level="green", tokens="gold"), deck=[item("ring", level="green")])
    assert scene.options("spend") == []
    assert scene.do("go keep", "spend gold").options("level") == ["green", "grey"]
    assert (scene.do("level green")[0].bag, scene[0].tokens) == (("ring",), ())


def test_gold_can_be_spent_after_a_flight_to_a_city_in_time_to_equip():
    scene = Scene(hero("ford", tokens="gold"), deck=[item("axe", "weapon")])
    assert scene.do("pass", "resource flight", "go town", "spend gold", "level grey", "item axe")[0].weapon == "axe"


def test_a_hearthstone_goes_to_any_city_in_place_of_the_move():
    assert Scene(hero(tokens="hearthstone")).do("go road").options("spend") == []
    scene = Scene(hero(tokens="hearthstone")).do("spend hearthstone")
    assert scene.moves == ["go town", "go keep"]
    assert (scene.do("go town").moves, scene[0].tokens) == (["pass"], ())


@pytest.mark.parametrize(("move", "left"), [("pass", (("pit", "ambush"),)), ("remove pit", ())])
def test_far_sight_shows_a_token_which_then_stays_or_goes(move, left):
    scene = Scene(hero(tokens="far-sight"), tokens=[("pit", "ambush")]).do("spend far-sight", "token pit")
    assert scene.view.discoveries == (("pit", "ambush"),)
    assert scene.do(move).view.discoveries == left


def test_far_sight_can_exchange_a_token_for_a_new_one():
    scene = Scene(hero(tokens="far-sight"), tokens=[("pit", "ambush")], pile="gold")
    assert scene.do("spend far-sight", "token pit", "swap pit").view.discoveries == (("pit", "gold"),)


def test_rocket_boots_roll_the_movement_die_again_for_both_its_numbers():
    scene = Scene(hero(tokens="rocket-boots"), die=[(1, 3), (4, 1)], faces=[0, 1]).do("spend rocket-boots")
    assert (scene.view.movement_left, scene[0].energy, scene[0].tokens) == (4, 1, ())


def test_rocket_boots_roll_a_combat_die_again_before_its_powers_work():
    scene = Scene(hero(tokens="rocket-boots", powers="roll 1: wound 1"), deck=[enemy()]).do("pass")
    scene.fight(1, 2, 6).do("spend rocket-boots")
    assert (scene.blows, scene[0].health) == ([(7, 5), (3, 4)], 4)


def test_the_merchant_takes_from_any_bag_and_its_owner_may_take_another_item_back():
    rival = hero("keep", bag=[item("ring")], wear=[item("axe", "weapon")])
    scene = Scene(hero(tokens="merchant", bag=[item("rope")]), rival).do("spend merchant")
    assert scene.moves == ["item ring"]
    assert (scene.do("item ring").question, scene.moves) == ((1, "trade-back"), ["pass", "item rope"])
    assert (scene.do("item rope")[0].bag, scene[1].bag) == (("ring",), ("rope",))


def test_an_ambush_makes_the_enemy_ranged_and_stronger():
    scene = Scene(deck=[enemy()], tokens=[("field", "ambush")]).fight(6, 3, by="discovery ambush").do("draw")
    assert (scene.blows, scene[0].health) == ([(4, 4), (7, 5)], 2)


def test_an_ambush_helps_an_attacked_character_too():
    scene = Scene(hero(), hero(), tokens=[("field", "ambush")]).fight(6, 3, by="discovery ambush").do("attack bob")
    assert (scene[0].health, scene[1].health) == (2, 3)


def test_an_ambush_is_over_with_the_turn():
    scene = Scene(hero(), hero(), tokens=[("field", "ambush")]).end_turn().fight(6, 6, by="attack ann")
    assert (scene[0].health, scene[1].health) == (3, 3)


def test_a_false_map_lets_the_player_on_the_right_move_the_finder_two_open_spaces():
    tokens = [("field", "false-map"), ("field", "disease"), ("road", "gold")]
    scene = Scene(hero(), hero("keep"), hero("keep", "red"), tokens=tokens).do("pass", "discovery false-map")
    assert (scene.question, scene.options("go")) == ((2, "false-map"), ["ford", "keep", "lair", "road", "town"])
    scene.do("go road", "discovery disease")
    assert (scene[0].space, scene[0].tokens, scene.question) == ("road", ("disease",), (0, "challenge"))


@pytest.mark.parametrize(("held", "left"), [(3, 1), (1, 0)])
def test_a_mana_drain_discards_two_cards_unasked(held, left):
    scene = Scene(hero(hand=[BLANK] * held), tokens=[("field", "mana-drain")]).do("pass", "discovery mana-drain")
    assert (scene[0].hand_size, len(scene.pile(0, "discards")), scene.moves) == (left, held - left, ["draw"])


@pytest.mark.parametrize(("potion", "health"), [("potion", 3), ("large-potion", 4)])
def test_a_disease_lowers_health_until_a_large_potion(potion, health):
    assert at_the_road(hero("road", tokens="disease")).do(f"resource {potion}")[0].health == health


def test_a_disease_can_defeat_and_the_defeat_cures_it():
    scene = Scene(hero(wounds=3), tokens=[("field", "disease")]).do("pass", "discovery disease", "go town")
    assert (scene[0].health, scene[0].tokens, scene.state.box.counts[Discovery.DISEASE]) == (4, (), 1)


# Challenges.


def test_a_city_has_neither_challenges_nor_duels():
    assert Scene(hero("keep"), hero("keep"), deck=[enemy()]).do("pass").question == (1, "movement")


def test_a_challenge_cannot_be_passed_but_a_rival_here_can_be_attacked_instead():
    assert Scene(hero(), hero("road"), hero()).do("pass").moves == ["draw", "attack cat"]


def test_a_duel_takes_the_place_of_the_challenge():
    scene = Scene(hero(), hero(), deck=[enemy()]).duel(1, 1)
    assert (scene.deck(), scene.question) == (["boar"], (1, "movement"))


def test_the_deck_is_that_of_the_space_whatever_the_characters_level():
    deck = [enemy(level) | {"level": level} for level in ("grey", "green", "yellow", "red")]
    assert Scene(hero("peak", "red"), deck=deck).fight(6, 1)[0].bag == ("yellow-loot",)


def test_events_are_drawn_through_up_to_one_enemy_and_come_back_last_in_their_order():
    deck = [event("first", powers="now: draw 1"), event("second", powers="now: draw 2"), enemy(), enemy("wolf")]
    scene = Scene(deck=deck).fight(6, 1)
    assert (scene[0].hand_size, scene[0].bag, scene.deck()) == (3, ("boar-loot",), ["wolf", "first", "second"])


def test_a_discard_waits_behind_the_cards_that_were_shuffled():
    scene = Scene(hero(bag=[item("vial", potions=["speed"])]), deck=[enemy()])
    deck = scene.state.decks[0]
    deck.shuffled, deck.queued = 1 << deck.queue[0], 0
    assert scene.do("drink speed", "item vial").fight(6, 1)[0].bag == ("boar-loot",)


def test_an_empty_deck_ends_the_challenge():
    assert Scene().fight().question == (1, "movement")


def test_an_event_that_empties_the_deck_is_not_resolved_twice():
    scene = Scene(deck=[event("chest", powers="now: item grey, wound 1"), item("ring")]).fight()
    assert (scene[0].bag, scene[0].health) == (("ring",), 3)


def test_an_event_that_defeats_the_character_ends_the_drawing():
    scene = Scene(deck=[event("slide", powers="now: wound 4"), enemy()]).fight().do("go town")
    assert (scene.deck(), scene.question) == (["boar", "slide"], (1, "movement"))


def test_a_global_event_holds_for_everyone_until_the_next_one():
    deck = [event("rain", "global", "always: move -1"), enemy(), event("sun", "global", "always: energy +1"), enemy()]
    scene = Scene(hero(), hero(), deck=deck).fight(6, 1)
    assert (scene.view.events, scene.view.movement_left) == (((None, "rain"),), 1)
    scene.fight(6, 1)
    assert (scene.view.events, scene.deck()) == (((None, "sun"),), ["rain"])
    assert (scene.view.movement_left, scene[0].energy) == (2, 4)


def shrine(name="shrine", powers="visit: draw 1", space="lair", **fields):
    return event(name, "location", powers, space=space, **fields)


def test_a_location_event_waits_at_its_space_and_replaces_the_draw_there():
    scene = Scene(deck=[shrine(), enemy(), enemy("wolf")]).fight(6, 1)
    assert (scene.view.events, scene[0].hand_size) == ((("lair", "shrine"),), 0)
    assert scene.next_round().do("go lair", "pass").moves == ["visit shrine"]
    assert (scene.do("visit shrine")[0].hand_size, scene.deck()) == (1, ["wolf"])


def test_a_location_event_discards_the_one_before_it():
    scene = Scene(deck=[shrine("old"), shrine("new"), enemy()]).fight(6, 1)
    assert (scene.view.events, scene.deck()) == ((("lair", "new"),), ["old"])


@pytest.mark.parametrize(
    ("foe", "moves"), [(enemy(), ["marker boar", "visit shrine", "attack ann"]), (GHOUL, ["marker ghoul"])]
)
def test_an_event_an_enemy_and_a_rival_are_a_choice_unless_the_enemy_is_fierce(foe, moves):
    scene = Scene(hero(), hero(), deck=[shrine(space="field"), foe]).fight(1, 1)
    assert scene.do("pass").moves == moves


def test_an_event_that_turns_into_an_item_goes_to_the_bag():
    satchel = shrine("satchel", "visit: flip", "field", item={"name": "map", "slot": "trinket"})
    scene = Scene(deck=[satchel]).fight().next_round().fight(by="visit satchel")
    assert (scene[0].bag, scene.view.events) == (("map",), ())


def test_an_event_that_turns_into_an_enemy_in_the_challenge_is_fought_and_discarded_front_up():
    tomb = shrine("tomb", "visit: flip", "field", back=enemy("mummy", reward="draw 2"))
    scene = Scene(deck=[tomb]).fight().next_round().fight(6, 1, by="visit tomb")
    assert (scene[0].hand_size, scene.view.events, scene.deck()) == (2, (), ["tomb"])
    assert scene.next_round().fight().view.events == (("field", "tomb"),)


def test_an_event_that_turns_into_an_enemy_is_the_turns_one_combat():
    scene = Scene(deck=[event("rustle", powers="now: flip", back=enemy("stag")), enemy()]).fight(1, 1)
    assert (scene.view.enemies, scene.deck()) == ((("field", "stag"),), ["boar"])


def test_an_event_that_turns_into_an_enemy_outside_the_challenge_goes_on_the_track():
    scene = Scene(hero(), hero("lair"), deck=[event("omen", "global", "turn: flip", back=enemy("wraith"))]).fight()
    assert (scene.view.enemies, scene.view.events, scene.blows) == ((("lair", "wraith"),), (), [])


def test_the_back_of_an_event_works_from_the_moment_that_it_is_turned():
    storm = event("storm", "global", "now: all wound 1; always: energy -1")
    scene = Scene(deck=[event("clouds", "global", "turn: flip", back=storm)]).fight()
    assert (scene.view.events, scene[0].health, scene[1].health) == (((None, "storm"),), 3, 3)
    assert scene.next_round()[0].energy == 2


def test_an_event_that_gives_valor_stays_in_the_log():
    scene = Scene(deck=[event("rescue", powers="now: valor 1")]).fight()
    assert (scene[0].valor, scene.state.players[0].log_cards, scene.deck()) == (1, 1, [])


# Board enemies and trophies.


def test_a_board_enemy_replaces_the_draw_and_is_there_again_whatever_happened():
    scene = Scene(hero("lair"), boss={"defense": 5, "reward": "draw 1"}, deck=[enemy()])
    for die, cards in ((1, 0), (6, 1), (6, 2)):
        assert scene.roll(die, 1).do("pass").moves == ["board-enemy boss"]
        scene.do("board-enemy boss").next_round()
        assert (scene[0].hand_size, scene[0].bag, scene.view.enemies) == (cards, (), ())


def test_a_character_who_falls_with_a_board_enemy_gets_no_reward():
    scene = Scene(hero("lair"), boss={"defense": 5, "damage": 4, "reward": "level green"})
    assert scene.fight(6, 6, by="board-enemy boss").do("go town")[0].level == "grey"


def test_a_board_space_may_ask_for_something_other_than_a_fight():
    scene = Scene(hero("lair", bag=[item("ring")]), boss={"powers": "visit: offer 1, trophy head"}, trophies=[HEAD])
    assert (scene.fight(by="board-enemy boss").do("item ring")[0].valor, scene[0].bag) == (2, ())


@pytest.mark.parametrize(
    ("trophy", "valor"), [({"copies": 1}, [2, 0]), ({"copies": 3}, [4, 2]), ({"copies": 4, "once": True}, [2, 2])]
)
def test_trophies_run_out_and_some_come_only_once_to_a_character(trophy, valor):
    scene = Scene(hero("lair"), hero("lair"), boss={"defense": 5, "reward": "trophy head"}, trophies=[HEAD | trophy])
    for _ in range(4):
        scene.fight(6, 1, by="board-enemy boss")
    assert [character.valor for character in scene.view.characters] == valor


# Undefeated enemies.


def test_an_undefeated_enemy_stays_on_its_space_for_anyone_and_is_not_marked_twice():
    scene = Scene(hero(), hero(), deck=[enemy(), enemy("wolf")]).fight(1, 1).fight(1, 1, by="marker boar")
    assert scene.view.enemies == (("field", "boar"),)
    scene.fight(6, 1, by="marker boar")
    assert (scene[0].bag, scene.view.enemies, scene.deck()) == (("boar-loot",), (), ["wolf"])


def test_an_enemy_that_wins_stays_where_the_fight_was():
    scene = Scene(hero(wounds=3), deck=[enemy()]).fight(1, 6).do("go keep")
    assert (scene[0].space, scene.view.enemies) == ("keep", (("field", "boar"),))


def test_an_enemy_that_the_character_teleports_from_stays_where_the_fight_was():
    scene = Scene(hero(hand=[ability("escape", "before", "negate, teleport")]), deck=[enemy()])
    assert scene.fight().do("play escape", "go town").view.enemies == (("field", "boar"),)


def test_a_fierce_enemy_comes_before_a_plain_one_and_frees_the_space_when_it_falls():
    scene = Scene(markers=[("field", enemy()), ("field", GHOUL)])
    assert scene.roll(6, 1).do("pass").moves == ["marker ghoul"]
    assert "go road" in scene.do("marker ghoul").next_round().moves


def test_defeat_frees_a_character_from_a_fierce_enemy():
    scene = Scene(hero(wounds=3), markers=[("field", GHOUL)]).fight(1, 6, by="marker ghoul").do("go town")
    assert scene.next_round().options("go") == ["field", "lair", "road"]


def test_a_full_track_loses_its_nearest_enemy_and_the_active_player_breaks_a_tie():
    markers = [("pit", enemy("far")), ("road", GHOUL), ("wood", enemy("near"))]
    scene = Scene(deck=[enemy()], markers=markers, enemy_markers=3).fight(1, 1)
    assert (scene.question, scene.options("marker")) == ((0, "marker"), ["ghoul", "near"])
    scene.do("marker ghoul")
    assert (sorted(scene.view.enemies), scene.deck()) == (
        [("field", "boar"), ("pit", "far"), ("wood", "near")],
        ["ghoul"],
    )
    assert "go town" in scene.next_round().moves


def test_an_enemy_already_on_a_full_track_pushes_nobody_off():
    scene = Scene(markers=[("field", enemy())], enemy_markers=1).fight(1, 1, by="marker boar")
    assert (scene.question, len(scene.events(Event.MARKER))) == ((1, "movement"), 1)
