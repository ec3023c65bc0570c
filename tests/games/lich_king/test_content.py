"""The boxed content is whole and sourced, bad content is refused, and a run's columns agree with each other."""

import pandas as pd
import pytest

from lichsim.api.diagnostics import Severity
from lichsim.api.queries import assumptions_behind
from lichsim.content.provenance import standings
from lichsim.content.validation import validate
from lichsim.errors import InputError
from lichsim.games.lich_king.content.schema import Content
from lichsim.games.lich_king.game import GAME
from tests.games.lich_king.scene import load_content
from tests.support import first_scenario, play

CONTENT = GAME.boxed_content


def test_the_box_holds_what_the_rulebook_lists():
    assert (len(CONTENT.heroes), len(CONTENT.quests), len(CONTENT.rewards), len(CONTENT.spaces)) == (
        7,
        10,
        9,
        31,
    )
    assert all(len(hero.abilities) == 2 for hero in CONTENT.heroes.values())
    assert sum(card.count for card in CONTENT.cards.values()) + 8 + 3 == 63
    assert [sum(space.region == region for space in CONTENT.spaces.values()) for region in CONTENT.regions] == [
        10,
        10,
        10,
    ]


def test_the_box_has_no_error_and_nothing_else_to_remark_on():
    assert list(GAME.checker.diagnose(CONTENT, ())) == []


def test_the_board_has_55_connections_listed_at_both_ends():
    connections = set(CONTENT.connections(citadel_open=True))
    assert connections == {(other, one) for one, other in connections}
    assert (len(connections), len(CONTENT.connections(citadel_open=False))) == (2 * 55, 2 * 51)


def test_every_value_has_a_standing_and_every_assumed_one_an_alternative():
    found = dict(standings(CONTENT))
    assert {standing.split()[0] for standing in found.values()} == {
        "rulebook",
        "transcribed",
        "inferred",
        "assumed",
    }
    assert {path for path, standing in found.items() if standing == "assumed"} <= CONTENT.doubts.keys() <= found.keys()


@pytest.mark.parametrize("path", CONTENT.doubts)
def test_each_alternative_changes_some_game(path):
    table, key = path.split(".")[:2]
    options = {
        "heroes": ["tirion", "jaina", key if table == "heroes" else "sylvanas"],
        "difficulty": "beginner",
    }
    changed = load_content(CONTENT.doubts[path].changes)
    options |= {"mistakes": 0.1}  # So that rewards are also held, and not only played at once.
    assert not play(GAME, "heuristic", 300, changed, **options).equals(play(GAME, "heuristic", 300, **options))


def test_content_survives_the_trip_through_a_manifest():
    stored = validate(Content, CONTENT.model_dump(mode="json"))
    scenario = first_scenario(GAME, players=5)
    assert GAME.build_rules(stored, scenario).raw.tobytes() == GAME.build_rules(CONTENT, scenario).raw.tobytes()


def test_a_run_names_only_the_assumed_values_in_play():
    reference = assumptions_behind(
        GAME, CONTENT, [first_scenario(GAME, heroes="tirion,jaina,sylvanas", setup="first-game")]
    )
    assert reference == ["no effect on The Nexus, Icecrown Citadel", "the length of quest tracks"]
    wider = "; ".join(assumptions_behind(GAME, CONTENT, [first_scenario(GAME, heroes="muradin,jaina")]))
    assert all(name in wider for name in ("Storm Bolt", "New Allies", "Gundrak"))
    assert "Whirlwind" not in wider


@pytest.fixture(scope="module", params=["heuristic", "expert"])
def batch(request):
    lineups = ["tirion,jaina,sylvanas,muradin", "thrall,liadrin,varian"]
    return pd.concat([play(GAME, request.param, 400, heroes=heroes, difficulty="beginner") for heroes in lineups])


def test_each_policy_uses_every_ability_reward_and_action_and_every_quest_effect_fires(batch):
    counts = batch.filter(regex="^(uses_|moves|flight_paths|fights|quest_actions|rests|cards_played)").sum()
    assert len(counts) == 14 + 10 + 3 + 6
    assert list(counts[counts < 10].index) == []


def test_a_rows_columns_agree_with_each_other(batch):
    curves, causes = batch["despair_by_turn"], batch.filter(regex="^despair_(?!by_turn)")
    assert all(list(curve) == sorted(curve) for curve in curves)
    assert list(curves.str[-1]) == list(batch["despair"]) == list(causes.sum(axis=1))
    assert ((batch["despair"] == 7) == (batch["outcome"] == "loss")).all()
    assert ((batch["quests_done"] == 4) == batch["won"]).all()
    wins = batch[batch["won"]]
    assert all(turns[3] == last == max(turns) for turns, last in zip(wins["quest_turns"], wins["turns"], strict=True))
    assert (wins["despair_hero_defeat"] == 2 * wins["defeats"]).all()


def ability(**fields):
    return {"heroes": {"jaina": {"abilities": {"new": {"when": "action", "effects": [{"do": "heal"}]} | fields}}}}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"heroes": {"jaina": {"helth": 7}}}, "heroes.jaina: unknown key 'helth'. Did you mean 'health'"),
        ({"heroes": {"jaina": {"health": 300}}}, "heroes.jaina.health: 300 is too large"),
        ({"heroes": {"jaina": {"starts_at": "dalran"}}}, "heroes.jaina.starts_at: .* Did you mean 'dalaran'"),
        ({"spaces": {"island": {"name": "Island", "region": "red"}}}, "spaces.island: no path leads here"),
        ({"spaces": {"dalaran": {"name": "Ulduar"}}}, "spaces.*name: another space is called 'Ulduar'"),
        ({"rewards": {"a+b": {"name": "Both"}}}, r"rewards.a\+b: a key cannot hold"),
        ({"difficulties": {"mythic": {"stronghold_piles": [9]}}}, "difficulties.mythic.stronghold_piles"),
        (ability(effects=[{"do": "hael"}]), "Did you mean 'heal'"),
        (ability(effects=[{"do": "heal", "spaces": 2}]), "'heal' takes no 'spaces'"),
        (ability(effects=[{"do": "add_blocks"}]), "needs when = 'always', or a 'duration'"),
        (ability(effects=[{"do": "prevent"}]), "'prevent' needs when = 'would_spawn' or 'would_be_defeated' or"),
        (ability(effects=[{"do": "heal", "per": "success"}]), "or a 'roll' effect before it"),
        (ability(only_if={"cards_played": 1}), "needs when = 'after_action'"),
        (ability(when="any_time"), "only a reward can have 'any_time'"),
    ],
)
def test_bad_content_is_refused_by_key(changes, message):
    with pytest.raises(InputError, match=message):
        load_content(changes)


def test_an_error_that_would_crash_later_checks_is_the_only_diagnostic():
    data = CONTENT.model_dump(mode="json")
    data["quests"]["ulduar"]["space"] = "uldaur"
    (error,) = GAME.checker.diagnose(validate(Content, data), ())
    assert (error.severity, error.key, error.message) == (
        Severity.ERROR,
        "quests.ulduar.space",
        "unknown name 'uldaur'.",
    )
    assert "Did you mean 'ulduar'" in error.fix


def test_only_the_defaults_of_a_users_abilities_are_said():
    found = {default.key: default.message for default in GAME.diagnostics(load_content(ability()), Severity.DEFAULT)}
    assert list(found) == ["heroes.jaina.abilities.new", "heroes.jaina.abilities.new.effects.0"]
    assert 'who = "self", where = "anywhere"' in found["heroes.jaina.abilities.new.effects.0"]
