"""The expert sees what it should, makes the obvious moves, and loads only weights that fit."""

import io

import numpy as np
import pytest

import lichsim
from lichsim.api.policies import find_policy
from lichsim.api.training import pack_arrays, read_arrays
from lichsim.constants import Outcome
from lichsim.content.overlay import Layer, overlaid
from lichsim.engine.context import CERTAIN_WIN
from lichsim.engine.records import views_of
from lichsim.games.lich_king.game import GAME
from lichsim_policies.learned.weights import read_weights, write_weights
from lichsim_policies.lich_king.expert.action_worth import action_worth
from lichsim_policies.lich_king.expert.choose import imagine_luck
from lichsim_policies.lich_king.expert.evaluate import begin_looking, evaluate
from lichsim_policies.lich_king.expert.memory import ALL_ROLLS, cache_in, parameters_in
from lichsim_policies.lich_king.expert.parameters import INPUTS, SHIPPED
from lichsim_policies.lich_king.expert.static_features import static_features_for
from tests.games.lich_king.scene import BLOCK, Scene, load_content
from tests.support import ROOT, Stepper, first_scenario, play, simulator_for

EXPERT = find_policy("expert", GAME)
FORMAT_1 = ROOT / "tests/policies/weights/format-1.npz"
OLD_VALUE = 730_033
"""What the release that wrote FORMAT_1 made of the position in the test."""
REFERENCE = {"heroes": "tirion,jaina,sylvanas", "seating": "fixed", "setup": "first-game", "difficulty": "mythic"}


def move_in(scene):
    return scene.options()[scene.ask(EXPERT, scene.context_for(EXPERT))]


def look(game, context):
    """Return the network's value of a position, and its features by name."""
    cache = cache_in(context.scratch)
    begin_looking(game.state, cache)
    value = evaluate(game.state, game.rules, context)
    return value, dict(zip(INPUTS.position, cache.notes.activations.applied.values, strict=False))


def test_it_finishes_the_last_quest_with_its_last_action():
    scene = Scene()
    scene.open_citadel()
    scene.put("icecrown-citadel", "tirion")
    scene.set_progress("icecrown-citadel", -1)
    scene.state.actions_left = 1
    assert move_in(scene) == "quest"


def test_it_defends_against_a_blow_that_would_lose_the_game():
    scene = Scene()
    scene.put("the-nexus", "tirion")
    scene.set_health("tirion", 1)
    scene.give("tirion", "defend")
    scene.state.despair = 5
    scene.dice(BLOCK, BLOCK)
    scene.do("quest")
    assert move_in(scene) == "play defend tirion"


def test_an_update_by_differences_equals_a_fresh_evaluation():
    game = Stepper(GAME, first_scenario(GAME, heroes="thrall,jaina,liadrin,varian"))
    running, values = game.context_for(EXPERT), set()
    for step, _ in enumerate(game.steps(EXPERT)):
        seen = look(game, running)
        values.add(seen[0])
        if step % 5 == 0:
            assert seen == look(game, game.context_for(EXPERT))
    assert len(values) > 50
    assert 0 < min(values) < max(values) < CERTAIN_WIN


def test_an_update_between_unrelated_positions_equals_a_fresh_evaluation():
    simulator = simulator_for(GAME, "heuristic", heroes="thrall,jaina,liadrin", seating="fixed", setup="first-game")
    game = Stepper(GAME, simulator.scenario)
    running, game.state = game.context_for(EXPERT), simulator.state
    for step in range(40):
        simulator.pause(0, step % 3, steps=37 * step % 170)
        game.state.outcome = Outcome.PLAYING
        assert look(game, running) == look(game, game.context_for(EXPERT))


@pytest.mark.parametrize("policy", ["expert", pytest.param("search:60", marks=pytest.mark.slow)])
@pytest.mark.parametrize("lineup", ["sylvanas,liadrin", "tirion,jaina,thrall", "muradin,varian,jaina,liadrin"])
def test_trying_one_perfect_roll_for_all_changes_no_game(lineup, policy):
    simulator = simulator_for(GAME, policy, heroes=lineup, difficulty="mythic")
    quick = simulator.play(0, 0, 15)
    (context,) = views_of(GAME.engine.context, simulator.contexts)
    static = parameters_in(context.parameters).static
    assert not static.counts_symbols
    static.counts_symbols = True
    assert (simulator.play(0, 0, 15) == quick).all()


def test_every_roll_is_tried_if_an_ability_counts_its_symbols():
    drain = {"when": "after_action", "during": ["fight"], "effects": [{"do": "heal", "per": "success"}]}
    content = hero_with(drain=drain)
    assert static_features_for(content, first_scenario(GAME, content, heroes="new,jaina")).counts_symbols


def test_the_features_of_a_staged_position():
    scene = Scene("jaina,tirion")
    scene.put("the-nexus", "tirion")
    scene.give("tirion", "heal", "fight-2")
    scene.set_health("jaina", 4)
    scene.enemies("warsong-hold", ghouls=3)
    scene.scourge_deck("warsong-hold", "gundrak", "ulduar", "dalaran")
    features = look(scene, scene.context_for(EXPERT))[1]
    expected = {
        **{"despair_left": 7, "actions": 4, "threats[0].full": 1, "overruns_next": 6, "clock.rise_next_draw": 0},
        **{"quests[0].left": 15, "quests[0].damage": 3, "quests[0].heroes_on_it": 1},
        **{"heroes[0].health": 4, "heroes[0].near_quest[0]": 5, "heroes[0].near_urgent": 3},
        **{"heroes[0].traits.own_move": 4, "heroes[1].next_match[0]": 2, "heroes[1].fight_points": 2},
        "heroes[2].health": 0,
    }
    assert {name: features[name] for name in expected} == expected


def test_a_hero_is_known_only_by_what_the_hero_can_do():
    twin = GAME.boxed_content.heroes["jaina"].model_dump(mode="json", exclude_unset=True) | {"name": "Kael"}
    content, options = load_content({"heroes": {"kael": twin}}), {"seating": "fixed", "difficulty": "heroic"}
    original, copy = (
        play(GAME, "expert", 60, content, heroes=f"{hero},tirion", **options) for hero in ("jaina", "kael")
    )
    assert copy[["won", "turns", "decisions"]].equals(original[["won", "turns", "decisions"]])


def hero_with(**abilities):
    hero = {"name": "New", "health": 7, "starts_at": "dalaran", "abilities": abilities}
    return load_content({"heroes": {"new": hero}})


def test_it_makes_good_use_of_an_ability_that_it_never_trained_on():
    purge = {"when": "action", "effects": [{"do": "remove_ghouls", "amount": "all", "where": "region", "spaces": 1}]}
    options = {"heroes": "new,tirion,muradin", "difficulty": "mythic"}
    blank, gifted = (play(GAME, "expert", 300, content, **options) for content in (hero_with(), hero_with(purge=purge)))
    assert gifted["uses_new_purge"].mean() > 2
    assert gifted["won"].mean() > blank["won"].mean() + 0.1


@pytest.mark.parametrize("effect", [{"do": "move", "amount": 1}, {"do": "place"}, {"do": "heal"}, {"do": "roll"}])
@pytest.mark.parametrize("policy", ["expert", pytest.param("search:50", marks=pytest.mark.slow)])
def test_a_free_action_with_no_limit_is_not_repeated_for_ever(effect, policy):
    endless = {"when": "free_action", "effects": [effect]}
    # The checker refuses a roll that nothing counts, so it is left out here. The policy must cope all the same.
    content = overlaid(hero_with(), [Layer({"heroes": {"new": {"abilities": {"endless": endless}}}})])
    assert "capped" not in set(play(GAME, policy, 8, content, heroes="new,jaina")["outcome"])


def test_the_rolls_that_it_tries_have_the_dices_chances():
    content = GAME.boxed_content
    rolls = static_features_for(content, first_scenario(GAME)).rolls[0]
    results = {}
    for roll in rolls.each[: rolls.count]:
        faces = [content.dice.faces[face] for face in roll.faces[:2]]
        results[sum(face.successes for face in faces), sum(face.blocks for face in faces)] = round(
            36 * roll.chance / ALL_ROLLS
        )
    assert results == {
        (0, 2): 1,
        (1, 1): 6,
        (1, 2): 2,
        (2, 0): 9,
        (2, 1): 8,
        (2, 2): 1,
        (3, 0): 6,
        (3, 1): 2,
        (4, 0): 1,
    }


def test_the_shipped_weights_are_small_whole_numbers_that_load_without_pickle():
    assert SHIPPED.stat().st_size < 400_000
    with np.load(SHIPPED, allow_pickle=False) as file:
        assert {file[name].dtype.kind for name in file} == {"i", "U"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": np.array(99)}, "is for another game, or for a later"),
        ({"features": np.array(["luck"])}, "is for another game, or for a later"),
        ({"action_features": np.array(["luck"])}, "is for another game, or for a later"),
        ({"third": np.zeros((2, 32))}, "'third' must be int32"),
        ({"rows": np.zeros((3, 3), np.int16)}, "'rows' must be int16 of shape"),
    ],
)
def test_weights_that_do_not_fit_are_refused(tmp_path, change, message):
    (tmp_path / "mine.npz").write_bytes(pack_arrays(read_arrays(SHIPPED, "") | change, compress=False))
    with pytest.raises(lichsim.InputError, match=message):
        find_policy(f"expert:{tmp_path / 'mine.npz'}", GAME)


def test_weights_of_the_first_format_give_the_values_that_they_did_and_play_better():
    policy = find_policy(f"expert:{FORMAT_1}", GAME)
    scene = Scene("jaina,tirion")
    assert look(scene, scene.context_for(policy))[0] == OLD_VALUE
    # They won 50% of these games when they were trained.
    assert play(GAME, f"expert:{FORMAT_1}", 150, **REFERENCE)["won"].mean() > 0.55


def test_weights_that_lack_a_feature_are_read_with_zeros_for_it(tmp_path):
    whole, top = read_weights(SHIPPED, INPUTS), INPUTS.position["despair_left"]
    fewer = INPUTS._replace(position=dict(list(INPUTS.position.items())[1:]))
    (tmp_path / "mine.npz").write_bytes(write_weights({**whole, "rows": whole["rows"][top:]}, fewer))
    rows = read_weights(tmp_path / "mine.npz", INPUTS)["rows"]
    assert (rows[:top].any(), np.array_equal(rows[top:], whole["rows"][top:])) == (False, True)


def test_a_pickle_in_a_weights_file_is_never_opened(tmp_path):
    np.savez(file := io.BytesIO(), **read_arrays(SHIPPED, "") | {"rows": np.array([{}], object)})
    (tmp_path / "mine.npz").write_bytes(file.getvalue())
    with pytest.raises(lichsim.InputError, match="is damaged, or is not a weights file"):
        find_policy(f"expert:{tmp_path / 'mine.npz'}", GAME)


def test_a_reroll_does_not_hide_the_fight_cards_from_its_look_ahead():
    reroll = {"when": "always", "during": ["fight"], "effects": [{"do": "reroll"}]}
    efforts = []
    for changes in ({}, {"heroes": {"jaina": {"abilities": {"lucky": reroll}}}}):
        scene = Scene("jaina,tirion", changes)
        scene.put("dalaran", "jaina")
        scene.enemies("dalaran", abominations=1)
        scene.give("jaina", "fight-2")
        context = scene.context_for(EXPERT)
        imagine_luck(scene.state, scene.rules, context)
        action_worth(scene.state, scene.rules, context, scene.legal[scene.options().index("fight")])
        efforts.append(context.effort)
    assert efforts[0] == efforts[1] > 9


def test_the_heuristic_does_not_bleed_for_a_card_that_it_cannot_choose():
    scavenge = {"when": "action", "cost": {"health": 2}, "effects": [{"do": "take_discards", "from_top": True}]}
    options = {"heroes": "new,tirion,muradin", "difficulty": "heroic"}
    blank, gifted = (
        play(GAME, "heuristic", 2000, content, **options) for content in (hero_with(), hero_with(dig=scavenge))
    )
    assert gifted["won"].mean() > blank["won"].mean() - 0.02
