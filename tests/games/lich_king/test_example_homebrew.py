"""Each piece of experiments/homebrew does what its card would say. test_homebrew.py has the finer points."""

import pytest

from lichsim.constants import Outcome
from lichsim.content.reading import read_toml
from lichsim.experiment.layers import read_content
from lichsim.games.lich_king.engine.codes import Special, Step
from lichsim.games.lich_king.game import GAME
from tests.games.lich_king.scene import BLOCK, DOUBLE, HIT, HIT_AND_BLOCK, Scene, load_content
from tests.support import ROOT, Stepper, first_scenario, play

FOLDER = ROOT / "experiments" / "homebrew"
HEROES, QUESTS, REWARDS, RULES = (
    read_toml(FOLDER / f"{name}.toml") for name in ("heroes", "quests", "rewards", "rules")
)


def with_hero(heroes):
    return Scene(heroes, HEROES)


def at_quest(quest, *heroes):
    scene = Scene(changes=QUESTS, quests=quest)
    scene.put(QUESTS["quests"][quest]["space"], *heroes)
    return scene


def test_once_a_turn_an_action_clears_one_connected_space():
    scene = with_hero("sweeper,jaina")
    for space in ("dalaran", "frosthold", "the-breach", "gundrak"):
        scene.enemies(space, 3)
    scene.do("use clean-sweep")
    assert scene.choices() == {"frosthold", "the-breach"}
    scene.do("choose sweeper frosthold")
    assert (scene.on("frosthold"), scene.on("the-breach"), scene.state.actions_left) == ((0, 0), (3, 0), 3)
    assert (scene.health("sweeper"), "use clean-sweep" in scene.options()) == (6, False)


def test_once_a_turn_a_free_move_deals_damage_where_it_ends():
    scene = with_hero("lancer,jaina")
    scene.enemies("dalaran", 2)
    scene.enemies("frosthold", 2)
    scene.do("use charge", "choose lancer frosthold")
    assert (scene.where("lancer"), scene.on("frosthold"), scene.on("dalaran")) == ("frosthold", (1, 0), (2, 0))
    assert (scene.state.actions_left, "use charge" in scene.options()) == (4, False)


@pytest.mark.parametrize(
    ("heroes", "beside", "lost"),
    [("tirion,shieldmaiden", True, 1), ("tirion,shieldmaiden", False, 2), ("shieldmaiden,tirion", True, 2)],
)
def test_other_heroes_on_her_space_get_a_block_in_quest_actions(heroes, beside, lost):
    scene, (actor, other) = with_hero(heroes), heroes.split(",")
    scene.put("ulduar", actor, *[other] * beside)
    before = scene.health(actor)
    scene.dice(HIT, HIT)
    scene.do("quest")
    assert before - scene.health(actor) == lost


def test_one_die_may_be_rerolled_in_a_fight():
    scene = with_hero("gambler,jaina")
    scene.enemies("dalaran", 3)
    scene.dice(HIT, BLOCK, DOUBLE)
    scene.do("fight", "reroll 1")
    assert (scene.on("dalaran"), scene.step) == ((0, 0), Step.ACTIONS)


@pytest.mark.parametrize(("company", "health"), [("gundrak", 4), ("dalaran", 3)])
def test_a_hero_heals_at_the_start_of_the_turn_if_alone(company, health):
    scene = with_hero("tirion,hermit")
    scene.put(company, "tirion")
    scene.set_health("hermit", 3)
    scene.end_turn()
    assert scene.health("hermit") == health


def test_an_action_trades_two_damage_for_the_top_discard_and_the_hand_holds_nine():
    scene = with_hero("warlock,jaina")
    scene.give("warlock", "heal", "travel-2")
    scene.do("play heal warlock", "play travel-2 warlock", "choose warlock frosthold")
    scene.give("warlock", *["fight-1"] * 8)
    scene.do("use life-tap")
    assert (scene.hand("warlock")[8:], scene.health("warlock"), scene.step) == (["travel-2"], 5, Step.ACTIONS)
    scene.do("use life-tap")
    assert (len(scene.hand("warlock")), scene.step) == (10, Step.HAND_LIMIT)


def test_once_a_game_a_hero_beside_the_guardian_stays_at_one_health():
    scene = with_hero("thrall,guardian")
    scene.put("dalaran", "thrall")
    scene.enemies("dalaran", abominations=3)
    scene.set_health("thrall", 2)
    for despair in ({}, {"hero_defeat": 2}):
        scene.dice(HIT, HIT)
        scene.do("fight")
        assert (scene.despair, scene.health("thrall")) == (despair, 7 if despair else 1)


def test_at_dalaran_rolled_blocks_do_not_count_in_quest_actions():
    scene = at_quest("violet-hold", "tirion")
    scene.dice(BLOCK, HIT_AND_BLOCK)
    scene.do("quest")
    assert (scene.where("tirion"), scene.health("tirion"), scene.progress("violet-hold")) == ("dalaran", 6, 1)


def test_a_hero_who_enters_the_space_takes_two_damage():
    scene = at_quest("thorn-gate", "tirion")
    scene.do("move warsong-hold")
    assert scene.health("tirion") == 8
    scene.do("move rivers-heart")
    assert scene.health("tirion") == 6


def test_contributed_cards_are_discarded():
    scene = at_quest("toll-gate", "tirion")
    scene.give("tirion", "fight-1")
    scene.dice(BLOCK, BLOCK)
    scene.do("quest", "contribute fight-1 tirion")
    assert (scene.progress("toll-gate"), scene.hand("tirion"), scene.discards()) == (1, [], ["fight-1"])


def test_after_a_quest_action_a_die_spawns_a_ghoul_for_each_success():
    scene = at_quest("plague-pit", "tirion")
    scene.dice(BLOCK, BLOCK, DOUBLE)
    scene.do("quest")
    assert scene.on("frosthold") == (2, 0)


def test_one_more_scourge_card_is_revealed_while_the_quest_stands():
    scene = at_quest("war-horn")
    scene.end_turn()
    assert scene.state.ghoul_supply == 36 - 3
    scene.finish_quest("war-horn", "borrowed-time")
    scene.end_turn()
    assert scene.state.ghoul_supply == 36 - 3 - 2


def test_completion_spawns_on_every_connected_space_and_advances_despair():
    scene = at_quest("cursed-lodge")
    scene.finish_quest("cursed-lodge")
    assert scene.spaces_in(scene.state.ghoul_spaces) == {"grizzlemaw", "naxxramas", "utgarde-keep"}
    assert scene.despair == {"effect": 1}


def test_a_second_quest_follows_and_the_reward_waits_for_it():
    scene = at_quest("outer-wall")
    scene.finish_quest("outer-wall", "borrowed-time")
    assert (scene.hand("tirion"), "kolramas" in scene.spaces_in(scene.state.quest_spaces)) == ([], True)
    scene.finish_quest("inner-keep")
    assert scene.hand("tirion") == ["borrowed-time"]


@pytest.mark.parametrize(("fighter", "left"), [("thrall", 0), ("jaina", 1)])
def test_a_permanent_reward_adds_a_success_to_its_holders_fights(fighter, left):
    scene = Scene("thrall,jaina", REWARDS)
    scene.finish_quest("ulduar", "runeblade")
    if fighter == "jaina":
        scene.end_turn()
    scene.enemies(scene.where(fighter), 3)
    scene.dice(HIT, HIT)
    scene.do("fight")
    assert (scene.on(scene.where(fighter)), "runeblade" in scene.hand("thrall")) == ((left, 0), False)


def test_a_reward_places_a_stronghold_on_anothers_turn():
    scene = Scene(changes=REWARDS)
    scene.give("jaina", "base-camp")
    scene.do("use base-camp", "choose jaina gundrak")
    assert (scene.spaces_in(scene.state.strongholds), scene.hand("jaina")) == ({"gundrak"}, [])


def test_a_reward_heals_every_hero_on_receipt():
    scene = Scene(changes=REWARDS)
    scene.set_health("tirion", 3)
    scene.set_health("jaina", 1)
    scene.finish_quest("ulduar", "feast")
    assert (scene.health("tirion"), scene.health("jaina"), scene.hand("tirion")) == (5, 3, [])


def test_a_fifth_difficulty_has_eight_piles_and_no_stronghold():
    content = load_content(RULES)
    game = Stepper(GAME, first_scenario(GAME, content, difficulty="nightmare"), content)
    specials = game.state.hero_deck.raw["specials"][0]
    assert (specials[:, Special.SCOURGE_RISES].sum(), specials[:, Special.STRONGHOLD].sum()) == (8, 0)
    assert play(GAME, "heuristic", 50, content, difficulty="nightmare")["flight_paths"].sum() == 0


def test_four_abominations_five_actions_and_other_faces():
    scene = Scene("thrall,jaina", RULES)
    assert (scene.state.abomination_supply, scene.state.actions_left) == (4, 5)
    scene.enemies("warsong-hold", 3)
    scene.dice(0, 3)
    scene.do("fight")
    assert scene.on("warsong-hold") == (0, 0)


def test_a_new_connection_goes_both_ways():
    scene = Scene(changes=RULES)
    scene.put("rivers-heart", "tirion")
    scene.do("move the-nexus", "move rivers-heart")
    assert scene.state.actions_left == 3


def ring_of_62():
    spaces = {
        f"s{number}": {"name": f"S{number}", "region": f"r{number % 6}", "connected_to": [f"s{(number + 1) % 61}"]}
        for number in range(61)
    }
    spaces["keep"] = {"name": "Keep", "connected_to": list(spaces)[::5]}
    quests = {key: {"name": key, "space": key, "damage": 1, "track": "FDTH"} for key in [*list(spaces)[:6], "keep"]}
    heroes = {hero: {"starts_at": "s60"} for hero in GAME.boxed_content.heroes}
    return load_content({"remove": ["spaces", "quests"], "spaces": spaces, "quests": quests, "heroes": heroes})


@pytest.mark.parametrize("policy", ["heuristic", "expert"])
def test_whole_new_boards_of_up_to_62_spaces_are_played_and_won(policy):
    small = play(GAME, policy, 40, read_content(GAME, [FOLDER / "board.toml"]))
    assert (set(small["quests"]), small.loc[small["won"], "quests_done"].unique().tolist()) == ({"salvage+ascent"}, [3])
    large = play(GAME, policy, 20, content := ring_of_62(), difficulty="beginner")
    assert (len(content.spaces), large["quests_done"].max(), "capped" in set(large["outcome"])) == (62, 7, False)


@pytest.mark.parametrize("policy", ["heuristic", "expert"])
@pytest.mark.parametrize("heroes", ["sweeper,lancer,shieldmaiden,gambler", "hermit,warlock,guardian"])
def test_the_policies_use_every_new_ability_and_reward(policy, heroes):
    content = load_content(HEROES, REWARDS)
    games = play(
        GAME,
        policy,
        150 if policy == "expert" else 1000,
        content,
        heroes=heroes,
        rewards=list(REWARDS["rewards"]),
        difficulty="heroic",
    )
    new = [placed for placed in content.abilities if placed.bearer_key in (*heroes.split(","), *REWARDS["rewards"])]
    assert [placed.path for placed in new if placed.column and games[placed.column].sum() < 5] == []


def test_the_heuristic_moves_toward_the_ghouls_that_the_move_will_strike():
    def wins(effects):
        changes = {"heroes": {"lancer": {"abilities": {"charge": {"effects": effects}}}}}
        return play(
            GAME, "heuristic", 1500, load_content(HEROES, changes), heroes="lancer,tirion", difficulty="heroic"
        )["won"].mean()

    assert wins([{"do": "move"}, {"do": "damage_enemies", "amount": 3}]) > wins([{"do": "move"}]) + 0.15


def test_once_a_chain_stops_an_effect_from_answering_itself():
    echo = {"when": "would_spawn", "limit": "once_a_chain", "effects": [{"do": "spawn", "around": "there"}]}
    scene = Scene(changes={"heroes": {"jaina": {"abilities": {"echo": echo}}}})
    scene.end_turn()
    assert (scene.state.outcome, scene.on("onslaught-harbor"), scene.on("shadow-vault")) == (
        Outcome.PLAYING,
        (2, 0),
        (2, 0),
    )
