"""The calendar, funding, upgrades and objectives."""

import functools
import itertools

import pytest

import lichsim
from lichsim.constants import Outcome
from lichsim.content.overlay import Layer
from lichsim.engine import interface
from lichsim.games.pandemic.engine.codes import Ending, Step
from lichsim.games.pandemic.game import LEGACY
from tests.games.pandemic import scene as staging
from tests.support import ROOT, Stepper, first_scenario, play

Scene = functools.partial(staging.Scene, game="pandemic-legacy")
BLUE = ["Paris", "Essen", "Milan", "Madrid"]


@pytest.mark.parametrize("policy", ["heuristic", "random"])
def test_every_row_keeps_the_calendar_and_the_funding_rule(policy):
    for row in play(LEGACY, policy, 40, heroes="generalist,medic").itertuples():
        month, tries, funding = 1, 0, 4
        for game in zip(row.month_by_game, row.funding_by_game, row.won_by_game, strict=True):
            assert game[:2] == (month, funding)
            funding = max(0, funding - 2) if game[2] else min(10, funding + 2)
            month, tries = (month + 1, 0) if game[2] or tries else (month, 1)
        assert (month, row.won, row.games_won) == (13, row.won_by_game[-1], sum(row.won_by_game))
        assert 12 <= row.games_played == len(row.month_by_game) <= 24
        last_turns = list(itertools.accumulate(row.turns_by_game))
        assert [row.outbreaks_by_turn[turn - 1] for turn in last_turns] == list(row.outbreaks_by_game.cumsum())
        assert (row.turns, row.outbreaks) == (last_turns[-1], row.outbreaks_by_turn[-1])
        rises = [after - before for before, after in itertools.pairwise([0, *row.panic_by_game])]
        assert all(0 <= rise <= outbreaks <= 8 for rise, outbreaks in zip(rises, row.outbreaks_by_game, strict=True))
        upgrades = row.unfunded_events + row.starting_stations + row.character_upgrades + row.mutations
        assert 12 <= upgrades <= 2 * (row.games_played - 1)


@pytest.mark.parametrize(("funding", "events"), [(0, 0), (4, 4), (10, 8)])
def test_funding_buys_that_many_events_of_the_teams_choice(funding, events):
    content = LEGACY.content_with([Layer({"campaign": {"first_funding": funding}})])
    game = Stepper(LEGACY, first_scenario(LEGACY, content), content)
    while game.state.turn == 0:
        game.apply(game.actions()[-1])
    board = game.state.board
    assert (board.deck | sum(board.hands)) >> 48 == (1 << 8) - (1 << 8 - events)


KEEP = "keep this character"


def test_a_deal_after_sampling_new_chance_gives_everyone_a_hand():
    game = Stepper(LEGACY, first_scenario(LEGACY, players=4))
    interface.sample_chance(game.state, game.rules, game.chance, 5)
    game.apply(game.actions()[0])
    assert [hand.bit_count() for hand in game.state.board.hands] == [2] * 4


def test_a_starting_station_is_there_next_game_and_the_team_may_start_at_it():
    scene = Scene()
    scene.stations("Atlanta", "Cairo")
    scene.end_game(Ending.CARDS)
    assert scene.offers("add a starting") == ["add a starting station in Cairo"]
    assert scene.offers("mutate") + scene.offers("decline") == []
    scene.do(
        "add a starting station in Cairo", "upgrade Scientist with Pilot", "decline", *[KEEP] * 2, "start in Cairo"
    )
    assert (scene.view.stations, scene.view.funding, scene.view.month) == (("Atlanta", "Cairo"), 6, "January")
    assert [(player.city, player.upgrades) for player in scene.view.players] == [("Cairo", ("Pilot",)), ("Cairo", ())]


def test_a_third_upgrade_covers_one_but_not_on_the_generalist():
    scene = Scene("scientist,generalist")
    for role, upgrade in itertools.product(scene.scenario.lineup, ("pilot", "forecaster")):
        scene.sticker(role, upgrade)
    scene.end_game(Ending.OBJECTIVES)
    scene.do("upgrade Generalist with Archive Access", "upgrade Scientist with Archive Access", "cover Pilot")
    assert [len(scene.player(role).upgrades) for role in scene.scenario.lineup] == [2, 3]


def test_a_card_with_a_sticker_is_a_city_or_an_event_but_not_both():
    scene = Scene()
    scene.end_game(Ending.OBJECTIVES)
    scene.do("add the event Grassroots Program", "stick it on Paris", "add the event Experimental Program")
    assert "stick it on Paris" not in scene.options()
    scene.do("stick it on Cairo")
    scene.start_game()
    scene.give("scientist", "Paris", "Cairo", "Tokyo")
    scene.cubes("Osaka", 2)
    scene.cubes("Essen", 1)
    assert "fly Scientist direct to Paris" in scene.options()
    scene.do("Scientist plays Grassroots Program from Paris")
    assert scene.options() == ["Scientist discards Cairo", "Scientist discards Tokyo"]
    scene.do("Scientist discards Tokyo", "remove red from Osaka", "decline")
    scene.do("Scientist plays Experimental Program from Cairo", "remove blue from Essen")
    assert (scene.view.player.hand, scene.view.cubes["red"], scene.view.cubes["blue"]) == ((), {"Osaka": 1}, {})


def mutated(levels):
    """Return the start of a second game in which blue has this many mutations, with both pawns in Lagos."""
    scene = Scene(changes={"campaign": {"upgrades": levels}})
    scene.board.cured = scene.board.eradicated = 1
    scene.end_game(Ending.CARDS)
    assert scene.offers("mutate") == ["mutate blue"]
    scene.do(*["mutate blue"] * levels)
    scene.start_game()
    scene.put("Lagos", "scientist", "researcher")
    scene.cubes("Lagos", 3, "blue")
    return scene


@pytest.mark.parametrize(("levels", "cards", "actions"), [(1, 4, 3), (2, 4, 4), (3, 3, 4)])
def test_mutations_add_up(levels, cards, actions):
    scene = mutated(levels)
    scene.give("scientist", *BLUE[: cards - 1])
    assert scene.offers("Scientist cures") == []
    scene.give("scientist", *BLUE[:cards])
    scene.do("treat blue in Lagos")
    scene.board.actions_left = 4
    scene.do("Scientist cures blue")
    assert (scene.view.actions_left, scene.view.cubes["blue"]) == (actions, {"Lagos": 2})


def test_the_top_mutation_treats_all_and_a_free_cure_needs_no_turn():
    scene = mutated(4)
    scene.give("researcher", *BLUE)
    scene.do("treat blue in Lagos", "end the actions", "Researcher cures blue")
    assert scene.view.eradicated == ("blue",)


OBJECTIVES = {
    "one-cure": {"name": "One cure", "do": "cure", "count": 1},
    "no-blue": {"name": "No blue", "do": "eradicate", "diseases": ["blue"]},
    "labs": {"name": "Labs", "do": "build_in_regions", "count": 2},
    "asia": {"name": "Asia", "do": "build", "regions": ["Asia"]},
}


def with_objectives(*keys, required=1, **changed):
    """Return a scene whose first two months have these objectives. `changed` alters some of them by key."""
    objectives = {key: objective | changed.get(key.replace("-", "_"), {}) for key, objective in OBJECTIVES.items()}
    months = {month: {"objectives": list(keys), "required": required} for month in ("january", "february")}
    scene = Scene(changes={"objectives": objectives, "months": months, "campaign": {"upgrades": 0}})
    scene.cubes("Atlanta", 1)
    scene.give("scientist", *BLUE, "Miami", "Bogota")
    return scene


def test_a_month_is_won_by_enough_objectives_of_any_kind():
    scene = with_objectives(*OBJECTIVES, required=3)
    scene.put("Bogota", "scientist")
    scene.do("build in Bogota", "Scientist cures blue", "shuttle Scientist to Atlanta")
    assert scene.view.objectives == ("No blue", "Asia")
    scene.do("treat blue in Atlanta")
    assert (scene.step, scene.view.month, scene.view.funding) == (Step.FUND, "February", 2)


def test_a_mandatory_objective_cannot_be_made_up_for():
    scene = with_objectives("one-cure", "no-blue", no_blue={"mandatory": True})
    scene.do("Scientist cures blue")
    assert scene.view.month == "January"
    scene.do("treat blue in Atlanta")
    assert scene.view.month == "February"


def test_an_objective_that_is_met_once_stays_for_the_second_try_and_then_goes():
    scene = with_objectives("one-cure", "asia", required=2, one_cure={"once": True})
    scene.do("Scientist cures blue")
    for objectives in (("One cure", "Asia"), ("Asia",)):
        scene.end_game(Ending.CARDS)
        scene.start_game()
        assert scene.view.objectives == objectives


@pytest.mark.parametrize(("ending", "outcome"), [(Ending.OBJECTIVES, Outcome.WIN), (Ending.CUBES, Outcome.LOSS)])
def test_the_second_try_at_december_settles_the_campaign(ending, outcome):
    scene = Scene()
    scene.campaign.month, scene.campaign.tries_used = 11, 1
    scene.end_game(ending)
    assert scene.state.outcome == outcome


@pytest.mark.parametrize("objective", ["no-blue", "labs", "asia"])
def test_the_policies_pursue_an_owners_objectives(objective):
    months = {key: {"objectives": [objective]} for key in LEGACY.boxed_content.months}
    content = LEGACY.content_with([Layer({"objectives": OBJECTIVES, "months": months})])
    games = play(LEGACY, "expert", 3, content, heroes="medic,scientist,researcher")
    assert games["games_won"].sum() > 0.5 * games["games_played"].sum()


@pytest.mark.parametrize(
    ("objective", "message"),
    [
        (
            {"do": "build", "count": 6, "regions": ["south america"]},
            "count: it can never be met, because the most is 5",
        ),
        ({"do": "cure", "count": 2, "diseases": ["red"]}, "count: it can never be met, because the most is 1"),
        ({"do": "cure", "regions": ["asia"]}, "does not look at regions"),
        ({"do": "build", "regions": ["azia"]}, "Did you mean 'asia'"),
    ],
)
def test_an_objective_that_makes_no_sense_is_refused(objective, message):
    with pytest.raises(lichsim.InputError, match=message):
        LEGACY.content_with([Layer({"objectives": {"mine": {"name": "Mine", **objective}}})])


def test_the_output_says_that_the_story_is_left_out(cli):
    asked = ("run", "--game", "pandemic-legacy", "--roles", "medic,scientist", "--policy", "idle", "--games", 2)
    assert "the story is sealed" in " ".join(cli(*asked)[2].split())
    assert "the story is sealed" in " ".join(
        cli(*asked, "--content", ROOT / "experiments/pandemic-legacy/objectives.toml")[2].split()
    )


def test_a_month_that_is_written_afresh_keeps_its_place():
    content = LEGACY.content_with([Layer({"months": {"march": {"remove": True, "objectives": ["cure-all"]}}})])
    assert list(content.calendar) == list(LEGACY.boxed_content.calendar)


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ('diseases.purple.name = "purple"\ncities.lima.disease = "purple"', "No role can cure purple"),
        ("numbers.hand_limit = 4\nroles.scientist.cure_cards = 0", "No role can hold enough cards"),
        ('cities.lima.region = "south amerca"', "'south amerca' has one city"),
        ('objectives.lab = { name = "Lab", do = "build" }', "Atlanta meets the objective 'Lab' by itself"),
        ("objectives.cure-all.mandatory = true", "1 of: cure-all. Mandatory: cure-all."),
    ],
)
def test_check_points_out_what_is_probably_a_slip(cli, tmp_path, text, note):
    (tmp_path / "mine.toml").write_text(text, encoding="utf-8")
    assert note in cli("check", "mine.toml", "--game", "pandemic-legacy")[1]


def test_check_asks_for_the_game_of_a_file_that_is_not_for_the_default_one(cli):
    assert "give --game" in " ".join(cli("check", ROOT / "experiments/pandemic-legacy/objectives.toml")[2].split())


def test_the_report_says_what_a_row_is_and_how_games_are_lost(cli, tmp_path):
    asked = {"roles": "medic,scientist", "policy": "idle,random", "games": 30, "out": tmp_path / "r"}
    games = lichsim.run(game="pandemic-legacy", **asked).games
    cli("report", "r")
    page = (tmp_path / "r" / "report.html").read_text(encoding="utf-8")
    assert "is a whole campaign" in page
    for share in (games["ending"] == "cubes").groupby(games["policy"], observed=True).mean():
        assert f"{share:.0%} end on cubes" in page
