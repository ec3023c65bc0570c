"""Quest actions, each quest's effect, completion and the citadel."""

import random

import pytest

from lichsim.constants import Outcome
from lichsim.engine.records import fill
from lichsim.games.lich_king.engine.codes import Step
from lichsim.games.lich_king.engine.contributions import furthest_advance
from lichsim.games.lich_king.game import GAME
from tests.games.lich_king.scene import BLOCK, DOUBLE, HIT, HIT_AND_BLOCK, Scene


def brute_force(track, successes, hands, allowances):
    """Try every order of spending successes and showing cards."""
    if not track:
        return 0
    best = 1 + brute_force(track[1:], successes - 1, hands, allowances) if successes else 0
    for hero, hand in enumerate(hands):
        if allowances[hero] and track[0] in hand:
            fewer_cards = [*hands[:hero], hand.replace(track[0], "", 1), *hands[hero + 1 :]]
            fewer_turns = [allowance - (other == hero) for other, allowance in enumerate(allowances)]
            best = max(best, 1 + brute_force(track[1:], successes, fewer_cards, fewer_turns))
    return best


def test_the_advance_equals_brute_force():
    rng = random.Random(7)
    scene = Scene("tirion,jaina,sylvanas,thrall,varian")
    state, quest = scene.state, scene.rules.quests[scene.state.quest[0]]
    boxed_tracks = [quest.track for quest in GAME.boxed_content.quests.values()]
    for case in range(2500):
        track = rng.choice(boxed_tracks) if case % 2 else "".join(rng.choices("FDTH", k=rng.randint(2, 12)))
        hands = ["".join(rng.choices("FDTH", k=rng.randint(0, 4))) for _ in range(5)]
        allowances, successes = rng.choices([0, 1, 2, 3], [4, 5, 1, 0.3], k=5), rng.randint(0, 4)
        quest.length, state.progress[0] = len(track), rng.randrange(len(track))
        fill(quest, "track", ["FDTH".index(letter) for letter in track])
        for icon, letter in enumerate("FDTH"):
            quest.icons[icon] = sum(1 << place for place, shown in enumerate(track) if shown == letter)
            for hero, hand in enumerate(hands):
                state.icons[hero, icon], state.hand_size[hero] = hand.count(letter), len(hand)
        packed = sum(allowance << 8 * hero for hero, allowance in enumerate(allowances))
        expected = brute_force(track[state.progress[0] :], successes, hands, allowances)
        assert furthest_advance(state, scene.rules, 0, successes, packed) == expected, (
            track,
            hands,
            allowances,
            successes,
        )


def test_cards_are_matched_and_not_taken_greedily():
    """Tirion's Fight card must leave the Travel icon to Jaina, who has nothing else."""
    scene = Scene()
    scene.put("the-nexus", "tirion", "jaina")
    scene.set_progress("the-nexus", 2)
    scene.give("tirion", "travel-2", "fight-1")
    scene.give("jaina", "travel-2")
    scene.dice(BLOCK, BLOCK)
    scene.do("quest")
    assert scene.progress("the-nexus") == 4


def test_each_hero_on_the_space_shows_one_card_and_its_value_does_not_matter():
    scene = Scene("tirion,jaina,sylvanas")
    scene.put("the-nexus", "tirion", "jaina")
    for hero in ("tirion", "jaina", "sylvanas"):
        scene.give(hero, "travel-4", "travel-4")
    scene.dice(BLOCK, BLOCK)
    scene.do("quest")
    assert (scene.progress("the-nexus"), scene.hand("tirion"), scene.discards()) == (2, ["travel-4"] * 2, [])


@pytest.mark.parametrize(
    ("quest", "damage", "length"),
    [
        ("the-nexus", 3, 15),
        ("azjol-nerub", 3, 14),
        ("vault-of-archavon", 3, 13),
        ("ulduar", 2, 13),
        ("argent-tournament", 2, 14),
        ("gundrak", 2, 14),
        ("naxxramas", 2, 15),
        ("utgarde-keep", 2, 16),
        ("wyrmrest-temple", 2, 17),
    ],
)
def test_each_quest_deals_its_damage_and_falls_at_the_end_of_its_track(quest, damage, length):
    scene = Scene(quests=quest)
    scene.put(quest, "tirion")
    scene.enemies(quest, 1, 1)  # Enemies do not matter.
    scene.set_progress(quest, length - 5)
    scene.dice(DOUBLE, DOUBLE)
    scene.do("quest")
    assert (scene.health("tirion"), scene.hand("tirion")) == (8 - damage, [])
    scene.dice(DOUBLE, HIT)
    scene.do("quest")
    assert quest not in scene.spaces_in(scene.state.quest_spaces)
    assert (scene.health("tirion"), len(scene.hand("tirion"))) == (8 - 2 * damage, 1)


def test_quests_can_advance_side_by_side():
    scene = Scene()
    for quest in ("the-nexus", "naxxramas"):
        scene.put(quest, "tirion")
        scene.dice(HIT, HIT)
        scene.do("quest")
    assert (scene.progress("the-nexus"), scene.progress("naxxramas")) == (2, 2)


def test_the_lich_king_hurts_even_the_action_that_completes_a_quest():
    scene = Scene()
    scene.lich_king("yellow")
    scene.finish_quest("ulduar", "gunship-support")
    assert (scene.health("tirion"), scene.hand("tirion")) == (7, ["gunship-support"])
    assert "rest" in scene.options()
    assert "quest" not in scene.options()


def test_ulduar_loses_one_rolled_success_and_no_card():
    for faces, advance in (((DOUBLE, HIT), 3), ((BLOCK, BLOCK), 1)):
        scene = Scene()
        scene.put("ulduar", "tirion")
        scene.give("tirion", "travel-2")
        scene.dice(*faces)
        scene.do("quest")
        assert scene.progress("ulduar") == advance


def test_ulduar_leaves_fights_on_its_space_alone():
    scene = Scene("thrall,jaina")
    scene.put("ulduar", "thrall")
    scene.enemies("ulduar", 2)
    scene.dice(HIT, HIT)
    scene.do("fight")
    assert scene.on("ulduar") == (0, 0)


def test_naxxramas_spawns_a_ghoul_even_as_it_falls_and_none_for_a_fight():
    scene = Scene("thrall,jaina")
    scene.put("naxxramas", "thrall")
    scene.enemies("naxxramas", 1)
    scene.dice(HIT, HIT)
    scene.do("fight")
    assert scene.on("naxxramas") == (0, 0)
    scene.finish_quest("naxxramas")
    assert scene.on("naxxramas") == (1, 0)


def test_azjol_nerub_forbids_resting_next_to_it_but_not_heal_cards():
    scene = Scene("jaina,tirion", quests="azjol-nerub")
    scene.set_health("jaina", 1)
    scene.give("jaina", "heal")
    assert "rest" not in scene.options()
    scene.dice(HIT, HIT)
    scene.do("play heal jaina", "move warsong-hold")
    assert scene.health("jaina") == 4
    assert "rest" in scene.options()
    scene.finish_quest("azjol-nerub")
    scene.do("move valiance-keep")
    assert "rest" in scene.options()


@pytest.mark.parametrize(("heroes", "advance"), [("tirion,jaina", 1), ("muradin,jaina", 2), ("jaina,muradin", 1)])
def test_the_argent_tournament_takes_one_card_from_the_acting_hero_alone(heroes, advance):
    scene = Scene(heroes, quests="argent-tournament")
    for hero in heroes.split(","):
        scene.put("argent-tournament", hero)
        scene.give(hero, "fight-1", "fight-1")
    scene.dice(BLOCK, BLOCK)
    scene.do("quest")
    assert scene.progress("argent-tournament") == advance


def test_ruling_7_a_hero_defeated_by_the_completing_action_loses_the_hand_and_then_takes_the_reward():
    scene = Scene()
    scene.set_health("tirion", 1)
    scene.give("tirion", "heal", "new-allies")
    scene.finish_quest("the-nexus", "borrowed-time")
    assert (scene.where("tirion"), scene.despair, scene.discards()) == (
        "the-breach",
        {"hero_defeat": 2},
        ["heal"],
    )
    assert scene.hand("tirion") == ["fight-1", "fight-1", "borrowed-time"]


def test_the_citadel_is_closed_until_the_third_quest_falls():
    scene = Scene()
    scene.finish_quest("the-nexus")
    scene.finish_quest("ulduar")
    scene.put("the-breach", "tirion")
    assert "move icecrown-citadel" not in scene.options()
    scene.finish_quest("naxxramas")
    scene.put("the-breach", "tirion")
    scene.do("move icecrown-citadel")
    assert "rest" not in scene.options()


def test_the_lich_king_stays_on_the_open_citadel_and_hurts_only_there():
    scene = Scene("thrall,jaina")
    scene.open_citadel()
    scene.hero_deck(rises=1)
    scene.scourge_deck("gundrak", "kolramas", "valgarde")
    scene.end_turn()
    assert scene.state.lich_king == scene.rules.region[scene.rules.citadel]
    scene.put("icecrown-citadel", "jaina")
    scene.dice(HIT, HIT)
    scene.do("quest")
    assert (scene.health("jaina"), scene.progress("icecrown-citadel")) == (6 - 3, 2)
    scene.put("kolramas", "jaina")
    scene.enemies("kolramas", 3)
    scene.dice(HIT, HIT)
    scene.do("fight")
    assert scene.health("jaina") == 3


def test_completing_the_citadel_wins_at_once_with_enemies_left_and_no_damage():
    scene = Scene()
    scene.open_citadel()
    scene.enemies("dalaran", 3, 1)
    scene.state.despair = 6
    scene.set_health("tirion", 1)
    scene.put("icecrown-citadel", "tirion")
    scene.set_progress("icecrown-citadel", 20)
    scene.dice(HIT, HIT)
    scene.do("quest")
    assert (scene.state.outcome, scene.health("tirion")) == (Outcome.WIN, 1)


@pytest.mark.parametrize(
    ("heroes", "together", "cards"),
    [
        ("muradin,jaina,tirion", ["jaina"], 3),
        ("jaina,muradin,tirion", ["muradin"], 2),
        ("jaina,thrall,tirion", [], 2),
        ("jaina,thrall,tirion", ["thrall"], 2),
    ],
)
def test_ruling_10_solo_contributions(heroes, together, cards):
    scene = Scene(heroes, players=1)
    acting = heroes.split(",")[0]
    scene.put("the-nexus", acting, *together)
    scene.give(acting, *["travel-2"] * 3, "fight-1", "fight-1")
    scene.dice(BLOCK, BLOCK)
    scene.do("quest")
    assert scene.progress("the-nexus") == cards


def test_ruling_10_in_solo_play_cards_are_the_acting_heros_and_defend_protects_anyone():
    scene = Scene("sylvanas,jaina,tirion", players=1)
    scene.set_health("sylvanas", 3)
    scene.give("tirion", "fight-1", "defend")
    scene.enemies("vengeance-landing", 1)
    scene.enemies("the-breach", abominations=1)
    scene.dice(BLOCK, HIT_AND_BLOCK)
    scene.do("fight", "play fight-1 sylvanas")
    assert scene.health("sylvanas") == 4
    scene.do("pass")
    assert scene.step == Step.DEFEND
    scene.do("play defend tirion")
    assert scene.health("tirion") == 8


def test_ruling_5_blocks_and_defend_cards_reduce_the_lich_kings_damage_in_a_quest():
    scene = Scene()
    scene.lich_king("red")
    scene.put("the-nexus", "tirion")
    scene.give("tirion", "defend")
    scene.dice(BLOCK, BLOCK)
    scene.do("quest", "play defend tirion")
    assert scene.health("tirion") == 8


def test_naxxramas_spawns_its_ghoul_after_it_defeats_the_hero():
    scene = Scene()
    scene.put("naxxramas", "tirion")
    scene.set_health("tirion", 2)
    scene.dice(HIT, HIT)
    scene.do("quest")
    assert (scene.on("naxxramas"), scene.where("tirion")) == ((1, 0), "the-breach")


def test_the_argent_tournament_takes_one_card_in_solo_play():
    scene = Scene("tirion,jaina,sylvanas", quests="argent-tournament", players=1)
    scene.put("argent-tournament", "tirion", "jaina", "sylvanas")
    scene.give("tirion", *["fight-1"] * 3)
    scene.dice(BLOCK, BLOCK)
    scene.do("quest")
    assert scene.progress("argent-tournament") == 2


def test_the_citadel_is_open_by_the_time_the_third_reward_brings_on_the_hand_limit():
    scene = Scene()
    scene.finish_quest("the-nexus", "borrowed-time")
    scene.finish_quest("naxxramas", "new-allies")
    scene.give("tirion", *["heal"] * 5)
    scene.finish_quest("ulduar", "gunship-support")
    assert scene.step == Step.HAND_LIMIT
    scene.do("use gunship-support", "choose jaina icecrown-citadel")
    assert (scene.where("jaina"), scene.step) == ("icecrown-citadel", Step.ACTIONS)
