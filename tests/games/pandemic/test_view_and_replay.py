"""What a plain policy is shown, what a replay tells, and what a row says of a campaign that was stopped."""

import bisect

import pytest

import lichsim
from lichsim.experiment.cells import table_of
from lichsim.games.pandemic.engine.codes import Ending, Step
from lichsim.games.pandemic.game import GAME, LEGACY
from tests.games.pandemic.scene import FILLER, Scene
from tests.support import cell_for, first_scenario, play, simulator_for


def story(scene):
    """Return the lines of the scene's narration so far."""
    log = scene.log
    return [
        line.strip() for line in scene.game.presenter.narrate(scene.content, scene.scenario, log.entries[: log.length])
    ]


def test_the_view_shows_discards_a_quiet_night_and_the_supplies():
    scene = Scene()
    scene.give("scientist", "Paris", "One Quiet Night")
    scene.cubes("Lima", 2)
    assert (scene.view.quiet_night, scene.view.infections_left) == (False, 2)
    scene.do("fly Scientist direct to Paris", "Scientist plays One Quiet Night")
    view = scene.view
    assert (view.player_discards, view.quiet_night, view.infections_left) == (("Paris", "One Quiet Night"), True, 0)
    assert (view.cubes_left["yellow"], view.stations_left, set(view.player_deck)) == (22, 5, set(FILLER))
    assert view.neighbours("Santiago") == ("Lima",)


def test_the_view_counts_an_epidemic_from_when_it_is_drawn():
    scene = Scene()
    scene.player_deck(*FILLER, epidemics=2)
    scene.give("scientist", "Airlift")
    assert (scene.view.epidemics, scene.view.epidemics_left, scene.view.piles) == (0, 5, ((1, 1), (1, 1), (8, 0)))
    scene.do("end the actions")
    assert (scene.view.epidemics, scene.view.epidemics_left, scene.view.piles) == (2, 3, ((8, 0),))


def test_the_view_shows_what_lasts_in_a_campaign():
    scene = Scene(game="pandemic-legacy")
    scene.board.eradicated = scene.board.cured = 1
    scene.end_game(Ending.CARDS)
    scene.do("mutate blue", "add the event Grassroots Program", "stick it on Lima")
    view = scene.view
    assert (view.games_played, view.tries_used, view.starting_stations) == (1, 1, ("Atlanta",))
    assert (view.mutations["blue"], view.mutations["red"]) == (("Common Structure",), ())
    assert view.event_stickers == {"Lima": "Grassroots Program"}
    assert (view.stickers_left["Grassroots Program"], view.stickers_left["Pilot"]) == (1, 2)


def test_actions_print_differently_even_when_components_share_a_name():
    changes = {"events": {"airlift": {"name": "Paris"}}, "upgrades": {"forecaster": {"name": "Pilot"}}}
    scene = Scene(changes=changes, game=LEGACY.info.name)
    scene.end_game(Ending.CARDS)
    assert scene.offers("upgrade Scientist with Pilot") == [f"upgrade Scientist with Pilot ({n})" for n in (1, 2)]
    scene.do("upgrade Scientist with Pilot (1)", "upgrade Researcher with Pilot (2)")
    assert scene.offers("fund Paris") == ["fund Paris (2)"]


def test_a_scar_with_no_sticker_left_says_so():
    scene = Scene(changes={"scars": {key: {"copies": 0} for key in LEGACY.boxed_content.scars}}, game=LEGACY.info.name)
    scene.put("Lima", "researcher")
    scene.panic("Lima", 1)
    assert scene.options() == ["scar Researcher, with no sticker left"]


def test_the_picture_shows_cubes_pawns_panic_and_stickers():
    scene = Scene(game=LEGACY.info.name)
    scene.cubes("Lima", 2)
    scene.panic("Lima", 1)
    scene.sticker("scientist", "pilot")
    scene.give("scientist", "Paris")
    picture = LEGACY.presenter.picture(scene.content, scene.scenario, scene.state)
    spots = {spot.name: spot for spot in picture.spots}
    assert picture.headline.startswith("January, funding 4. Scientist to play. Outbreaks 0 of 8")
    assert (spots["Lima"].figures["yellow cube"], spots["Lima"].goal, spots["Paris"].goal) == (2, "panic 1", "")
    assert list(spots["Atlanta"].pawns) == ["Scientist", "Researcher"]
    assert list(picture.notes) == ["Scientist (Pilot): Paris", "Researcher: no cards"]


def test_a_replay_tells_a_treatment_from_the_medics_clearing_and_from_an_event():
    scene = Scene("dispatcher,medic", {"events": {"aid": {"name": "Aid", "do": "remove_cubes", "amount": 1}}})
    scene.cure("blue")
    scene.give("dispatcher", "Aid")
    for city in ("Atlanta", "Chicago", "Paris", "Lima"):
        scene.cubes(city, 2)
    scene.do("treat blue in Atlanta", "drive Medic to Chicago", "Dispatcher plays Aid", "remove yellow from Lima")
    assert story(scene)[-5:] == [
        "Dispatcher treats Atlanta: 2 blue off the board.",
        "Medic drives to Chicago, moved by Dispatcher.",
        "Medic clears 2 blue from Chicago with no action, because that disease is cured.",
        "Dispatcher plays Aid.",
        "The event takes 1 yellow off Lima.",
    ]


def test_a_replay_has_a_lost_character_discard_its_own_hand():
    scene = Scene(changes={"roles": {"scientist": {"scar_slots": 0}}}, game=LEGACY.info.name)
    scene.put("Lima", "scientist")
    scene.cubes("Lima", 3)
    scene.infection_deck("Lima", "Cairo")
    scene.player_deck("Osaka", "Tokyo")
    scene.do("end the actions", "place Civilian 1 in Atlanta")
    lines = story(scene)
    assert lines[lines.index("Scientist is lost.") + 1 :][:3] == [
        "Scientist discards Osaka.",
        "Scientist discards Tokyo.",
        "Civilian 1 is placed in Atlanta.",
    ]


@pytest.mark.parametrize("game", [GAME, LEGACY], ids=lambda game: game.info.name)
def test_a_replay_agrees_with_the_counts_of_its_row(game):
    results = lichsim.run(
        game=game.info.name, roles="medic,dispatcher", policy="heuristic", mistakes=0.3, games=4, jobs=1
    )
    words = {"treats": " treats ", "drives": " drives to ", "shares": " gives ", "cures": " cures the "}
    words |= {"outbreaks": "  Outbreak ", "epidemics": "Epidemic: ", "eradications": "disease is eradicated.\n"}
    for row in results.games.itertuples():
        narration = lichsim.replay(results, index=row.game_index).replace("That disease is eradicated", "")
        assert {key: narration.count(phrase) for key, phrase in words.items()} == {
            key: getattr(row, key) for key in words
        }


def test_a_roles_uses_are_its_own():
    games = play(GAME, "heuristic", 20, heroes="dispatcher,medic")
    counted = {ability.hero: ability.column for ability in GAME.metadata(GAME.boxed_content).abilities}
    assert (counted["dispatcher"], "medic" in counted) == ("uses_dispatcher_dispatches", False)
    assert games["uses_dispatcher_dispatches"].sum() > 0 == games["uses_researcher_gives_any_card"].sum()


@pytest.mark.parametrize("moment", ["in its third game", "between two games"])
def test_a_campaign_that_runs_away_is_capped_and_loses_no_game_by_it(moment):
    options = {"heroes": "medic,scientist"}
    simulator = simulator_for(LEGACY, "heuristic", **options)
    cell = cell_for(LEGACY, first_scenario(LEGACY, **options), "heuristic")

    def row():
        return table_of(LEGACY, LEGACY.boxed_content, cell, 0, simulator.play(0, 0, 1)).to_pylist()[0]

    def games_over_after(steps):
        simulator.pause(0, 0, steps)
        return simulator.state.campaign.games_played

    whole, steps = row(), bisect.bisect_left(range(4000), 2, key=games_over_after)
    simulator.job.max_steps = steps + 30 * (moment == "in its third game")
    stopped = row()
    assert (simulator.state.stack[0].step == Step.NEW_GAME) == (moment == "between two games")
    assert (stopped["outcome"], stopped["ending"], stopped["games_played"]) == ("capped", None, 2)
    assert stopped["won_by_game"] == whole["won_by_game"][:2]
    assert stopped["games_won"] == sum(whole["won_by_game"][:2])
    assert stopped["outbreaks"] == stopped["outbreaks_by_turn"][-1]
