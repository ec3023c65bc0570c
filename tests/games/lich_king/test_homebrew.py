"""Homebrew written as rows of the effect vocabulary."""

from pathlib import Path

import pytest

from lichsim.api.policies import Policy, find_policy
from lichsim.constants import Outcome
from lichsim.content.reading import read_toml
from lichsim.games.lich_king.display.describe import describe
from lichsim.games.lich_king.engine.codes import Kind, Step
from lichsim.games.lich_king.game import GAME
from tests.games.lich_king.profile import pieces
from tests.games.lich_king.scene import BLOCK, DOUBLE, HIT, Scene, load_content
from tests.support import Stepper, first_scenario, play, simulator_for

HOMEBREW = read_toml(Path(__file__).with_name("homebrew.toml"))
OPTIONS = {
    "heroes": "gambler,guardian,tirion",
    "quests": "toll-gate,plague-pit,outer-wall",
    "difficulty": "beginner",
}


def homebrew_scene(heroes="tirion,jaina", **options):
    return Scene(heroes, HOMEBREW, quests=OPTIONS["quests"], **options)


def with_ability(table, key, **ability):
    return {table: {key: {"abilities": {"extra": ability}}}}


@pytest.mark.parametrize(("choice", "ghouls"), [("pass", 2), ("reroll 1", 0)])
def test_a_hero_may_reroll_one_die_in_each_fight(choice, ghouls):
    scene = homebrew_scene("gambler,jaina")
    for _ in range(2):
        scene.enemies("dalaran", 3)
        scene.dice(HIT, BLOCK, DOUBLE)
        scene.do("fight")
        assert scene.options() == ["pass", "reroll 0", "reroll 1"]
        scene.do(choice)
        assert (scene.on("dalaran"), scene.step) == ((ghouls, 0), Step.ACTIONS)
    scene.do("rest")
    assert scene.step == Step.ACTIONS


def test_once_a_game_a_hero_on_the_guardians_space_stays_at_one_health():
    scene = homebrew_scene("thrall,guardian")
    scene.put("dalaran", "thrall")
    scene.set_health("thrall", 2)
    scene.give("thrall", "heal")
    scene.enemies("dalaran", abominations=3)
    scene.dice(HIT, HIT)
    scene.do("fight")
    assert (scene.health("thrall"), scene.despair, scene.hand("thrall"), scene.state.actions_left) == (
        1,
        {},
        ["heal"],
        3,
    )
    scene.enemies("dalaran")
    scene.end_turn()
    scene.enemies("dalaran", abominations=1)
    scene.do("pass", "choose thrall dalaran")
    assert scene.despair == {"hero_defeat": 2}


@pytest.mark.parametrize(
    ("hero", "space", "despair"), [("guardian", "gundrak", {}), ("thrall", "gundrak", {"hero_defeat": 2})]
)
def test_the_guardian_saves_himself_but_nobody_elsewhere(hero, space, despair):
    scene = homebrew_scene("guardian,thrall")
    scene.put(space, hero)
    scene.set_health(hero, 1)
    scene.enemies(space, abominations=1)
    scene.end_turn()
    assert scene.despair == despair


def test_contributions_that_are_discarded_become_decisions():
    scene = homebrew_scene()
    scene.put("the-wrathgate", "tirion", "jaina")
    scene.give("tirion", "fight-1", "fight-2")
    scene.give("jaina", "heal")
    scene.dice(HIT, BLOCK)
    scene.do("quest")
    assert scene.options() == ["spend_success", "contribute fight-1 tirion", "contribute fight-2 tirion"]
    scene.do("contribute fight-1 tirion")
    assert (scene.progress("toll-gate"), scene.options()) == (2, ["pass", "contribute heal jaina"])
    scene.do("pass")
    assert (scene.hand("tirion"), scene.hand("jaina"), scene.discards(), scene.health("tirion")) == (
        ["fight-2"],
        ["heal"],
        ["fight-1"],
        7,
    )


@pytest.mark.parametrize(("face", "ghouls"), [(BLOCK, 0), (HIT, 1), (DOUBLE, 2)])
def test_a_quest_rolls_a_die_and_spawns_a_ghoul_for_each_success(face, ghouls):
    scene = homebrew_scene()
    scene.put("frosthold", "tirion")
    scene.dice(DOUBLE, DOUBLE, face)
    scene.do("quest")
    assert (scene.on("frosthold"), scene.progress("plague-pit")) == ((ghouls, 0), 4)


def test_a_second_quest_takes_the_place_of_the_first_and_the_reward_waits():
    scene = homebrew_scene()
    scene.finish_quest("toll-gate", "borrowed-time")
    scene.finish_quest("plague-pit", "new-allies")
    scene.finish_quest("outer-wall", "gunship-support")
    assert (scene.spaces_in(scene.state.quest_spaces), scene.progress("inner-keep")) == ({"kolramas"}, 0)
    assert (len(scene.hand("tirion")), scene.state.citadel_open) == (2, 0)
    scene.finish_quest("inner-keep")
    assert ("gunship-support" in scene.hand("tirion"), scene.state.citadel_open) == (True, 1)


def test_a_second_quest_is_never_laid_out_at_set_up():
    quests = "+".join(play(GAME, "idle", 300, load_content(HOMEBREW))["quests"])
    assert "outer-wall" in quests
    assert "inner-keep" not in quests


@pytest.mark.parametrize("players", [1, 3])
@pytest.mark.parametrize("policy", ["heuristic", "expert"])
def test_the_policies_play_the_homebrew(policy, players):
    content = load_content(HOMEBREW)
    games = play(GAME, policy, 300, content, players=players, **OPTIONS)
    used = ["gambler_second_chance", "guardian_last_stand", "toll_gate", "plague_pit", "outer_wall"]
    assert all(games[f"uses_{name}"].sum() > 0 for name in used)
    assert set(games["outcome"]) == {"win", "loss"}
    simulator = simulator_for(GAME, policy, content, players=players, **OPTIONS)
    taken = simulator.play(0, 0, 100)["tally"]["actions"].sum(axis=0)
    assert min(taken[Kind.REROLL], taken[Kind.CONTRIBUTE]) > 0
    for index in range(10):
        story = list(
            GAME.presenter.narrate(
                content, first_scenario(GAME, content, players=players, **OPTIONS), simulator.record(0, index)[1]
            )
        )
        assert story[0] == "Set-up"


def test_homebrew_conserves_pieces():
    content = load_content(HOMEBREW)
    game = Stepper(GAME, first_scenario(GAME, content, **OPTIONS), content)
    at_start = pieces(game)
    assert all(pieces(game) == at_start for _ in game.steps(find_policy("heuristic", GAME)))


def use_an_ability_if_possible(state, rules, legal, count, context):
    return count - 1


def test_a_free_action_taken_forever_ends_as_capped_and_not_as_a_loss():
    content = load_content(with_ability("heroes", "jaina", when="free_action", effects=[{"do": "heal"}]))
    games = play(
        GAME,
        Policy("restless", use_an_ability_if_possible),
        5,
        content,
        heroes="jaina,tirion",
        seating="fixed",
    )
    assert set(games["outcome"]) == {"capped"}


def test_effects_that_trigger_each_other_end_as_capped():
    scene = Scene(changes=with_ability("heroes", "jaina", when="would_spawn", effects=[{"do": "spawn"}]))
    scene.do("pass")
    assert scene.state.outcome == Outcome.CAPPED


def test_a_move_then_damage_lands_where_the_move_ended():
    effects = [{"do": "move"}, {"do": "damage_enemies"}]
    scene = Scene(changes=with_ability("heroes", "tirion", when="free_action", limit="once_a_turn", effects=effects))
    scene.enemies("dalaran", 2)
    scene.enemies("the-breach", 2)
    scene.do("use extra", "choose tirion dalaran")
    assert (scene.on("dalaran"), scene.on("the-breach")) == ((1, 0), (2, 0))


def test_a_condition_on_the_start_of_a_turn():
    changes = with_ability("heroes", "jaina", when="turn_start", only_if={"alone": True}, effects=[{"do": "heal"}])
    for space, health in (("dalaran", 2), ("the-breach", 1)):
        scene = Scene(changes=changes)
        scene.put(space, "jaina")
        scene.set_health("jaina", 1)
        scene.end_turn()
        assert scene.health("jaina") == health


def test_a_cost_the_top_discard_and_a_larger_hand():
    changes = with_ability(
        "heroes",
        "tirion",
        when="action",
        cost={"health": 2},
        effects=[{"do": "take_discards", "from_top": True}],
    )
    changes["heroes"]["tirion"]["abilities"]["pockets"] = {
        "when": "always",
        "effects": [{"do": "add_hand_limit", "amount": 2}],
    }
    scene = Scene(changes=changes)
    scene.give("tirion", "heal", "travel-2")
    scene.do("play heal tirion", "play travel-2 tirion", "choose tirion dalaran")
    scene.give("tirion", *["defend"] * 8)
    scene.do("use extra")
    assert (scene.hand("tirion")[8:], scene.health("tirion"), scene.step) == (["travel-2"], 6, Step.ACTIONS)


def test_a_quest_that_hurts_whoever_enters():
    scene = Scene(
        "thrall,jaina",
        with_ability("quests", "the-nexus", when="enter", effects=[{"do": "hurt", "amount": 2}]),
    )
    scene.do("move the-nexus", "move warsong-hold")
    assert (scene.health("thrall"), scene.health("jaina")) == (5, 6)


def test_a_quest_that_reveals_one_more_scourge_card_while_it_stands():
    scene = Scene(changes=with_ability("quests", "ulduar", when="always", effects=[{"do": "add_scourge_cards"}]))
    scene.end_turn()
    assert scene.state.ghoul_supply == 36 - 3
    scene.finish_quest("ulduar")
    scene.end_turn()
    assert scene.state.ghoul_supply == 36 - 5


def test_a_quest_that_spawns_all_around_and_raises_despair_as_it_falls():
    effects = [{"do": "spawn", "where": "connected"}, {"do": "despair"}]
    scene = Scene(changes=with_ability("quests", "ulduar", when="quest_completed", effects=effects))
    scene.finish_quest("the-nexus")
    assert scene.despair == {}
    scene.finish_quest("ulduar")
    assert (scene.spaces_in(scene.state.ghoul_spaces), scene.despair) == (
        {"temple-of-storms", "terrace-of-the-makers"},
        {"effect": 1},
    )


def test_a_permanent_reward_that_also_heals_on_receipt():
    abilities = {
        "edge": {"when": "always", "during": "fight", "effects": [{"do": "add_successes"}]},
        "gift": {"when": "receipt", "effects": [{"do": "heal", "who": "all", "amount": 2}]},
    }
    scene = Scene("thrall,jaina", {"rewards": {"blade": {"name": "Blade", "abilities": abilities}}})
    scene.set_health("jaina", 1)
    scene.finish_quest("ulduar", "blade")
    scene.enemies("ulduar", 3)
    scene.dice(HIT, HIT)
    scene.do("fight")
    assert (scene.health("jaina"), scene.hand("thrall"), scene.on("ulduar")) == (3, [], (0, 0))


def test_a_reward_that_places_a_stronghold():
    abilities = {"play": {"when": "any_time", "effects": [{"do": "stronghold"}]}}
    scene = Scene(changes={"rewards": {"camp": {"name": "Camp", "abilities": abilities}}})
    scene.give("jaina", "camp")
    scene.do("use camp", "choose jaina gundrak", "flight_path gundrak")
    assert scene.where("tirion") == "gundrak"


def test_homebrew_is_said_back_in_plain_words():
    content = load_content(HOMEBREW)
    described = {placed.bearer_key: describe(content, placed) for placed in content.abilities}
    assert described["gambler"] == "You may reroll a die once when you fight."
    assert described["guardian"] == "When a hero would be defeated on your space, prevent it. Limit once per game."
    assert (
        described["outer-wall"]
        == "When a hero completes this quest, replace it with Inner Keep, which keeps its reward."
    )


def test_every_hero_who_takes_a_discard_meets_the_hand_limit():
    effects = [{"do": "take_discards", "who": "one", "amount": 2}]
    scene = Scene(changes=with_ability("heroes", "tirion", when="action", effects=effects))
    scene.give("tirion", "heal", "heal")
    scene.give("jaina", *["defend"] * 7)
    scene.do("play heal tirion", "play heal tirion", "use extra", "choose jaina heal", "choose tirion heal")
    assert (scene.step, scene.decider) == (Step.HAND_LIMIT, "jaina")


def test_successes_spent_one_by_one_still_count_for_a_later_effect():
    changes = with_ability(
        "heroes", "tirion", when="after_action", during="quest", effects=[{"do": "heal", "per": "success"}]
    )
    scene = Scene(changes=HOMEBREW | changes, quests="toll-gate")
    scene.put("the-wrathgate", "tirion")
    scene.set_health("tirion", 3)
    scene.dice(DOUBLE, HIT)
    scene.do("quest")
    assert scene.health("tirion") == 3 - 2 + 3
