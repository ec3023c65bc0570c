"""What whole games measure, and what every output says."""

import json

import numpy as np
import pytest

import lichsim
from lichsim.api.queries import notice_on
from lichsim.engine.log import start_recording
from lichsim.games.wow_adventure.content.numbering import numbering_of
from lichsim.games.wow_adventure.engine.codes import Event, When
from lichsim.games.wow_adventure.game import GAME
from tests.support import simulator_for

NOTICE = notice_on(GAME, GAME.boxed_content)


def run(**settings):
    return lichsim.run(game="wow-adventure", jobs=1, **settings)


@pytest.fixture(scope="module")
def race():
    return run(games=2000)


def test_the_heuristic_beats_random_play_as_any_character():
    for pair in ("warrior,mage", "mage,hunter", "hunter,warlock", "warlock,warrior"):
        summary = run(characters=pair, seating="fixed", seat_policy="heuristic,random", games=100).summary()
        assert summary["win_rate"].item() >= 0.85


def test_the_characters_are_within_five_points_of_even_and_no_game_stalls(race):
    characters = race.table("characters")
    assert (characters["win_rate"] - 0.25).abs().max() <= 0.05
    assert characters["capped"].sum() == 0


def test_twins_win_equally_wherever_they_are_listed(tmp_path):
    sheet = 'faction = "horde"\nhealth = 4\nattack = [3, 5, 7, 9]\ndefense = 4\ndamage = 2\n'
    twins = "".join(f'[characters.{name}]\nname = "{name}"\n{sheet}' for name in "abc")
    (tmp_path / "twins.toml").write_text(twins)
    table = run(content=tmp_path / "twins.toml", characters="a,b,c", games=2500).table("characters")
    assert (table["win_rate"] - table["even_share"]).abs().max() < 0.03


def test_every_card_is_played_and_every_power_goes_off():
    cards, seen = numbering_of(GAME.boxed_content), set()
    numbers = GAME.boxed_content.numbers.model_copy(update={"valor_to_win": 30})  # Long enough for red powers.
    marathon = GAME.boxed_content.model_copy(update={"numbers": numbers})
    for policy, games in (("heuristic", 200), ("random", 40)):
        simulator = simulator_for(GAME, policy, marathon)
        log = start_recording(simulator.chance.log)
        for index in range(games):
            log.length = 0
            simulator.play(0, index, 1)
            seen |= set(log.raw["entries"][0, : log.length][["event", "second"]].tolist())
        simulator.chance.log.address = 0
    powers = [number for number, (power, _) in enumerate(cards.powers) if power.when is not When.ALWAYS]
    assert [cards.power_owners[number] for number in powers if (Event.POWER, number) not in seen] == []
    abilities = cards.abilities(simulator.scenario.lineup)
    assert {key for number, key in abilities.items() if (Event.PLAY, number) in seen} == set(abilities.values())
    assert [key for number, key in cards.quests.items() if (Event.COMPLETE, number) not in seen] == []


def test_the_answers_of_a_race_agree_with_its_rows(race):
    games = race.games
    rounds = np.ceil(games["turns"] / 4)
    assert race.table("length")[["rounds", "median"]].to_numpy().tolist() == [
        [pytest.approx(rounds.mean()), rounds.median()]
    ]
    after_six = [
        (dict(zip(game.seats.split("+"), game.valor_by_turn[20:24], strict=True)), game.winner, game.turns)
        for game in games[games["turns"] >= 24].itertuples()
    ]
    assert len(after_six) == len(games)
    means = race.table("valor").query("round == 6").set_index("entrant")["mean"]
    assert means["mage"] == pytest.approx(np.mean([min(8, valor["mage"]) for valor, _, _ in after_six]))
    led = [
        max(valor, key=valor.get) == winner
        for valor, winner, turns in after_six
        if turns > 24 and sorted(valor.values())[-2] < max(valor.values())
    ]
    assert race.table("leaders").query("round == 6")[["games", "wins"]].to_numpy().tolist() == [[len(led), sum(led)]]
    levels = race.table("level").groupby("entrant")["mean"]
    assert levels.last()["hunter"] == pytest.approx(
        games["level"].astype(str).map(["", "grey", "green", "yellow", "red"].index).mean(), abs=0.01
    )


def test_every_output_says_that_the_content_is_a_stand_in(cli, tmp_path):
    on_stdout = [
        ("run", "--game", "wow-adventure", "--games", 30, "--jobs", 1, "--out", "race"),
        ("summary", "race"),
        ("summary", "race", "--format", "csv"),
        ("table", "race", "characters"),
        ("replay", "race"),
        ("show", "content", "--game", "wow-adventure"),
        (
            "sensitivity",
            "--game",
            "wow-adventure",
            "--knobs",
            "hand_limit",
            "--games",
            20,
            "--jobs",
            1,
            "--plot",
            "a.svg",
        ),
    ]
    for command in on_stdout:
        assert NOTICE in cli(*command)[1], command
    assert {row["notice"] for row in json.loads(cli("table", "race", "seats", "--format", "json")[1])} == {NOTICE}
    assert NOTICE in cli("show", "quests", "--game", "wow-adventure")[2]
    results = lichsim.load(tmp_path / "race")
    assert set(results.games["content"]) == {"stand-in"}
    assert "stand-in content, made up" in results.report().read_text(encoding="utf-8")
    winner = results.games["winner"].iloc[0]
    assert any(f"The end: won by {winner} in" in text.get_text() for text in lichsim.board(results).texts)
    study = lichsim.tune(game="wow-adventure", target="even", knobs="hand_limit", budget=200, jobs=1)
    for figure in (results.plot("valor"), results.plot("seats"), lichsim.board(results), study.plot()):
        assert NOTICE in " ".join(" ".join(text.get_text() for text in figure.texts).split())


@pytest.mark.slow
def test_tuning_for_even_shares_undoes_a_planted_edge():
    knobs = "abilities.shadow-steed.cost,characters.hunter.health.3,characters.warrior.defense.3"
    settings = {"game": "wow-adventure", "set": {"abilities.shadow-steed.cost": 0}, "knobs": knobs, "jobs": 1}
    study = lichsim.tune(target="even", tolerance=0.06, budget=8000, **settings)
    rates = study.table.set_index(["edits", "entrant"])["win_rate"]
    assert rates["no change", "warlock"] > 0.31
    assert (rates["edited"] - 0.25).abs().max() <= 0.06
    assert "abilities.shadow-steed.cost 0 to" in study.findings[1]


def test_even_is_refused_where_there_are_no_rivals():
    with pytest.raises(lichsim.InputError, match="not competitive"):
        lichsim.tune(target="even", policy="heuristic")


def test_draws_are_no_unevenness():
    study = lichsim.tune(game="tricks", target="even", budget=30_000, jobs=1)
    assert "Nothing needs to change" in study.findings[1]
    assert study.table["win_rate"].sum() == pytest.approx(1)


def test_a_tornado_says_whose_wins_it_shows():
    figure = lichsim.sensitivity(game="wow-adventure", knobs="hand_limit", games=20, jobs=1).plot()
    notes = " ".join(" ".join(text.get_text() for text in figure.texts).split())
    assert "Wins and losses are those of hunter." in notes
    assert "difficulty" not in notes


def test_a_character_with_a_hopeless_quest_soon_swaps_it(tmp_path):
    sheets = {
        "quests.csv": "name,deck,copies,valor,task,target\nHaunt,starting,4,8,defeat,ghost\nCull,elite,9,8,defeat,",
        "red.csv": "name,level,traits,attack,defense,damage\nGhost,red,ghost,0,60,0",
    }
    for name, text in sheets.items():
        (tmp_path / name).write_text(text)
    content = [tmp_path / name for name in sheets]
    games = run(content=content, characters="mage,warrior", set={"numbers.valor_to_win": 30}, games=40).games
    assert games["turns"].median() < 120
