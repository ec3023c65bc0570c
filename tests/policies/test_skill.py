"""The skill dial: its ends, its named levels, and what its lapses may and may not do."""

import itertools

import numpy as np
import pandas as pd
import pytest

import lichsim
from lichsim.api.policies import find_policy, policies_for
from lichsim.api.registry import find_game
from lichsim.constants import NAMED_LEVELS
from lichsim.content.overlay import Layer
from lichsim.engine.records import NONE, allocate
from lichsim.experiment.content_files import as_data
from lichsim.experiment.groups.curves import play_every_trio, wins_and_games
from lichsim.games.lich_king.engine.codes import Kind
from lichsim_policies.learned.memory import A_GLANCE, USUAL
from lichsim_policies.skill.lapses import ALWAYS, Lapses, care_taken
from tests.support import Stepper, first_scenario, play

TEAM_GAMES = ["lich-king", "pandemic", "pandemic-legacy"]
LICH_KING = find_game("lich-king")
slow = pytest.mark.slow


def win_rate(name, policy, games, **options):
    game = find_game(name)
    rows = play_every_trio(game, find_policy(policy, game), games, 3, **options)
    return np.divide(*wins_and_games(game, game.boxed_content, rows))


@pytest.mark.parametrize("name", TEAM_GAMES)
def test_regular_is_the_default_and_the_top_of_the_dial_is_the_expert(name):
    game = find_game(name)
    assert (game.info.default_policy, game.info.strongest) == ("regular", "expert")
    top, expert = (play(game, policy, 2).drop(columns=["cell", "policy"]) for policy in ("skill:100", "expert"))
    pd.testing.assert_frame_equal(top, expert)


@pytest.mark.parametrize("name", ["tricks", "wow-tcg", "wow-adventure"])
def test_competitive_games_keep_their_default_and_have_no_dial(name):
    game = find_game(name)
    assert game.info.default_policy == "heuristic"
    assert not {"skill", *NAMED_LEVELS} & policies_for(game).keys()


@pytest.mark.parametrize("level", NAMED_LEVELS)
@pytest.mark.parametrize("name", ["lich-king", *(pytest.param(name, marks=slow) for name in TEAM_GAMES[1:])])
def test_a_named_level_wins_its_share_on_normal(name, level):
    is_at_the_top = find_policy(level, find_game(name)).skill == 100
    miss = win_rate(name, level, 2100 if is_at_the_top else 7000) - NAMED_LEVELS[level]
    assert (miss if is_at_the_top else abs(miss)) < 0.03, "Run `make levels`."


# A campaign's games go alike, so Legacy needs far more of them.
@pytest.mark.parametrize(
    ("name", "games"), [("lich-king", 2800), ("pandemic", 2800), pytest.param("pandemic-legacy", 56_000, marks=slow)]
)
def test_skill_0_wins_under_a_tenth_but_is_not_hopeless(name, games):
    assert 0.02 < win_rate(name, "skill:0", games) < 0.1


@pytest.mark.parametrize(
    ("name", "difficulty", "skills"),
    [
        ("lich-king", "normal", [0, 15, 30, 45, 60]),
        ("lich-king", "mythic", [20, 40, 60, 80]),
        ("pandemic", "introductory", [0, 25, 50]),
        pytest.param("lich-king", "heroic", range(0, 101, 10), marks=slow),
        pytest.param("pandemic", "heroic", [0, 30, 80, 90, 100], marks=slow),
    ],
)
def test_the_win_rate_rises_with_skill(name, difficulty, skills):
    rates = [
        win_rate(name, f"skill:{skill}", 1050 if len(skills) < 6 else 2800, difficulty=difficulty) for skill in skills
    ]
    assert all(0 < later - earlier < 0.35 for earlier, later in itertools.pairwise(rates)), rates


def test_no_lapse_makes_a_card_look_worth_spending():
    weakest, spent = find_policy("skill:0", LICH_KING), 0
    for index in range(4):
        stepper = Stepper(LICH_KING, first_scenario(LICH_KING), index=index)
        context, sober = stepper.context_for(weakest), stepper.context_for(weakest)
        sober.parameters.values[1] = sober.parameters.values[2] = 0  # No forgetting and no misjudging.
        while not stepper.state.outcome:
            choice, _ = (stepper.ask(weakest, own) if len(stepper.actions()) > 1 else 0 for own in (context, sober))
            if len(stepper.actions()) > 1 and stepper.legal_array[choice]["kind"] == Kind.PLAY_CARD:
                assert context.scores[choice] == sober.scores[choice] > 0
                spent += 1
            stepper.apply(stepper.actions()[choice])
    assert spent > 10


@pytest.mark.parametrize("policy", ["skill:0", "regular"])
def test_a_homebrew_copy_of_a_hero_uses_its_ability_as_often(policy):
    twin = as_data(LICH_KING.boxed_content)["heroes"]["jaina"] | {"name": "Twin"}
    content = LICH_KING.content_with([Layer({"heroes": {"twin": twin}})])
    uses = [
        play(LICH_KING, policy, 1500, content, heroes=[hero, "tirion"], seating="fixed")[f"uses_{hero}_teleport"].mean()
        for hero in ("jaina", "twin")
    ]
    assert uses[0] > 2
    assert uses[1] == pytest.approx(uses[0], rel=0.06)


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ("skill:101", "101 is out of range. Give a whole number from 0 to 100"),
        ("skill:-1", "out of range"),
        ("skill:40.5", "is no skill"),
        ("skill:high", "'high' is no skill"),
        ("skill:absent.toml", "cannot read absent.toml"),
        ("regular:40", "For another skill, write skill:N"),
    ],
)
def test_a_wrong_skill_is_refused(written, message):
    with pytest.raises(lichsim.InputError, match=message):
        lichsim.run(policy=written)


def test_levels_are_listed_from_weak_to_strong_and_their_skills_are_stored(tmp_path):
    results = lichsim.run(heroes="jaina,thrall", policy="heuristic,regular,skill:5,novice", games=2, out=tmp_path)
    assert results.summary()["policy"].tolist() == ["skill:5", "novice", "regular", "heuristic"]
    skills = lichsim.load(tmp_path)._dataset.manifest.skills
    assert skills == {name: find_policy(name, LICH_KING).skill for name in ("skill:5", "novice", "regular")}
    assert f"Played by a novice team (bots at skill {skills['novice']} of 100)" in lichsim.replay(results, "novice")


@pytest.mark.parametrize(
    ("glancing_percent", "expertise", "shares"),
    [(0, 0.5, (0.5, 0, 0.5)), (80, 0.4, (0.5, 0.5, 0)), (80, 0.9, (0, 0.5, 0.5)), (60, 0, (1, 0, 0))],
)
def test_turns_are_shared_among_the_rules_of_thumb_glances_and_plans(glancing_percent, expertise, shares):
    context, lapses = allocate(LICH_KING.engine.context), allocate(Lapses)
    lapses.looks_ahead = round(ALWAYS * expertise)
    cares = [care_taken(lapses, context, turn, glancing_percent) for turn in range(1000)]
    assert [cares.count(care) / 1000 for care in (NONE, A_GLANCE, USUAL)] == pytest.approx(shares, abs=0.05)
