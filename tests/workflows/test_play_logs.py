"""Reading people's logs: what counts, what is left out, and what is said back."""

import json
from pathlib import Path

import pytest

from lichsim.api.registry import find_game
from lichsim.errors import InputError
from lichsim.experiment.groups.record import Table, merged
from lichsim.workflows.play_logs.counting import PlayCollector

SAMPLES = Path(__file__).with_name("play_logs")


def tally_of(*paths, game="lich-king"):
    game = find_game(game)
    tally = PlayCollector(game, game.boxed_content, Table(3), game.options_model().difficulty[0])
    tally.add_logs(paths)
    return tally


def plays_of(tally):
    return [(own.difficulty, own.players, "+".join(own.heroes), own.won, own.played) for own in merged(tally.plays)]


@pytest.fixture
def sheet(tmp_path):
    def read(text, game="lich-king", encoding="utf-8"):
        (tmp_path / "log.csv").write_text(text, encoding=encoding)
        return tally_of(tmp_path / "log.csv", game=game)

    return read


@pytest.fixture
def bg_stats(tmp_path):
    """Return a function that reads some plays, after a won one that keeps the log from being refused."""

    def read(*plays, game="lich-king"):
        games = [{"id": 1, "name": "?", "bggId": find_game(game).info.bgg_id}, {"id": 2, "name": "Go", "bggId": 188}]
        players = [{"id": 7, "name": "The Lich King"}]
        plays = [{"gameRefId": 2, "playerScores": [{"winner": True}]}, *({"gameRefId": 1, **play} for play in plays)]
        (tmp_path / "log.json").write_text(json.dumps({"games": games, "players": players, "plays": plays}))
        return tally_of(tmp_path / "log.json", game=game)

    return read


def seated(*roles, winner=True, **play):
    return {"playerScores": [{"role": role, "winner": winner} for role in roles], **play}


def test_the_bg_stats_sample():
    tally = tally_of(SAMPLES / "bgstats.json")
    assert plays_of(tally) == [
        ("heroic", 3, "jaina+thrall+varian", 0, 1),
        ("normal", 1, "liadrin+muradin+thrall", 1, 1),
        ("normal", 2, "sylvanas+tirion", 0, 1),
        ("normal", 3, "jaina+thrall+varian", 1, 1),
    ]
    assert list(tally.explanations([])) == [
        "Left out: 1 play marked as ignored; 1 play with no players, and so no result; 1 play of another game.",
        "For 1 play, the difficulty was read from the comment.",
    ]


def test_the_bgg_sample():
    tally = tally_of(SAMPLES / "bgg.xml")
    assert plays_of(tally) == [("heroic", 2, "jaina+thrall", 0, 2), ("normal", 2, "jaina+thrall", 1, 1)]
    assert tally.left_out == {"marked as incomplete": 1}


def test_the_sheet_sample():
    tally = tally_of(SAMPLES / "sheet.csv")
    assert plays_of(tally) == [
        ("beginner", 2, "jaina+thrall", 1, 1),
        ("normal", 3, "", 1, 1),
        ("normal", 3, "jaina+thrall+varian", 0, 1),
    ]
    assert "Assumed for 1 play with no heroes given: any." in " ".join(tally.explanations([]))


@pytest.mark.parametrize("name", ["bgstats.json", "bgg.xml", "sheet.csv"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_reads_the_same_however_it_was_saved_or_named(name, encoding, tmp_path):
    text = "\n" + (SAMPLES / name).read_text("utf-8")
    (tmp_path / "log.txt").write_text(text, encoding=encoding, newline="\r\n")
    assert plays_of(tally_of(tmp_path / "log.txt")) == plays_of(tally_of(SAMPLES / name))


def test_a_play_that_two_files_hold_counts_once(tmp_path):
    (tmp_path / "again.xml").write_bytes((SAMPLES / "bgg.xml").read_bytes())
    tally = tally_of(SAMPLES / "bgg.xml", tmp_path / "again.xml")
    assert (sum(own.played for own in tally.plays), tally.left_out["already in an earlier file"]) == (3, 4)


@pytest.mark.parametrize(
    ("game", "play", "difficulty"),
    [
        ("lich-king", {"board": "Introductory"}, "beginner"),
        ("lich-king", {"board": "Northrend", "comments": "MYTHIC!"}, "mythic"),
        ("lich-king", {"board": "Heroic", "comments": "harder than normal"}, "heroic"),
        ("lich-king", {"comments": "7 Scourge Rises cards"}, "heroic"),
        ("lich-king", {"comments": "abnormally long, heroically fought"}, "normal"),
        ("lich-king", {"comments": "Next time we try heroic"}, "normal"),
        ("lich-king", {"comments": "Heroic effort by Jaina. Taught a beginner."}, "normal"),
        ("lich-king", {"comments": "First try at heroic, next time mythic"}, "heroic"),
        *(
            ("lich-king", {"comments": comment}, "heroic")
            for comment in ("almost won on heroic", "did not win on heroic", "first heroic attempt", "A heroic game")
        ),
        ("lich-king", {"comments": "Taught Sam on beginner"}, "beginner"),
        ("lich-king", {"comments": "Not heroic yet"}, "normal"),
        ("lich-king", {"board": "Heroc"}, "heroic"),
        ("lich-king", {"board": "7"}, "heroic"),
        ("pandemic", {"comments": "6 epidemics, standard rules"}, "heroic"),
        ("pandemic", {"comments": "lost after just 4 epidemics"}, "standard"),
        ("pandemic", {"comments": "4 epidemics"}, "introductory"),
        ("pandemic", {"board": "Six Epidemic cards"}, "heroic"),
        ("pandemic", {"board": "Epidemics: 6"}, "heroic"),
        ("pandemic", {"comments": "Normal"}, "standard"),
        ("pandemic", {"comments": "won after 4 epidemics"}, "standard"),
        ("pandemic", {"comments": "6 epidemics, with 2 epidemics in a row"}, "heroic"),
    ],
)
def test_the_difficulty_is_found_in_free_text(bg_stats, game, play, difficulty):
    assert [own.difficulty for own in bg_stats(seated("", "", **play), game=game).plays] == [difficulty]


@pytest.mark.parametrize(
    ("game", "roles", "table"),
    [
        ("lich-king", ["Sylvannas", "lady liadrin"], (2, "liadrin+sylvanas")),
        ("lich-king", ["Thrall", "", ""], (3, "thrall")),
        ("lich-king", ["Red/Thrall", "Blue/Jaina"], (2, "jaina+thrall")),
        ("lich-king", ["Red", "Blue"], (2, "")),
        ("lich-king", [""], (1, "")),
        ("lich-king", ["Thrall"], (3, "thrall")),
        ("lich-king", ["Thrall (first game, ever), Jaina, n/a"], (2, "jaina+thrall")),
        ("lich-king", ["Thrall\uff0fJaina"], (2, "jaina+thrall")),
        ("lich-king", ["Thrall\uff0fJaina", "Varian\uff0fTirion"], (4, "jaina+thrall+tirion+varian")),
        ("pandemic", ["Medic\uff0fScientist\uff0fQuarantine"], (3, "medic+quarantine-specialist+scientist")),
        ("pandemic", ["Medic"], (3, "medic")),
        ("pandemic", ["Containment Specialist", "Operations"], (2, "operations-expert")),
    ],
)
def test_the_table_is_found_in_the_roles(bg_stats, game, roles, table):
    assert plays_of(bg_stats(seated(*roles), game=game))[0][1:3] == table


def test_a_player_who_stands_for_the_game_is_no_member_of_the_team(bg_stats):
    scores = [{"role": "Thrall"}, {"role": "Jaina"}, {"playerRefId": 7, "winner": True}]
    assert plays_of(bg_stats({"playerScores": scores})) == [("normal", 2, "jaina+thrall", 0, 1)]


@pytest.mark.parametrize(
    ("play", "reason"),
    [
        (seated("", "", expansionPlays=[{"gameRefId": 3}]), "with an expansion"),
        (seated("", "", comments="7 epidemics"), "at a difficulty that the game lacks ('7 cards')"),
        (seated("", "", comments="normal or heroic?"), "whose difficulty could be heroic or standard"),
        ({"playerScores": [{"role": "Medic"}, {"role": "Scientist"}, {"winner": True}]}, "with no clear result"),
        (seated(*[""] * 5), "with more players or heroes than the game seats"),
    ],
)
def test_a_play_that_cannot_be_placed_is_left_out_with_its_reason(bg_stats, play, reason):
    tally = bg_stats(play, seated("", ""), game="pandemic")
    assert (tally.left_out, len(tally.plays)) == ({reason: 1, "of another game": 1}, 1)


@pytest.mark.parametrize(
    "text",
    [
        "Result\nWon\nlost\nW",
        "Date\tWon?\n1\tyes\n2\tno\n3\tTRUE",
        "date,won\n1,x\n2,\n3,x",
        "Date;Win/Loss\n1;Victory!\n2;Lost on turn 9\n3;win\n4;abandoned",
        "date,won,lost\n1,x,\n2,,x\n3,x,",
        "Game,Outcome\nWotLK,won\nLich King,lost\nWrath of the Lich King,won\nPandemic,won",
        "difficulty,played,won\nnormal,3,2\nTotal,3,2",
        "[My log]\ndate,mode,difficulty,result\n1,coop,-,Narrow win\n2,coop,?,Defeated\n3,coop,normal,We won",
        "games,when,won\n7 Wonders,1,yes\nWotLK,2,yes\nWotLK,3,no\nWotLK,4,yes",
        "difficulty,wins,losses\nnormal,2,\nnormal,,1",
        "date,won\n1,x\n2,\n3,x\nGreat fun,",
        "Game,Result\n1st,won\n2,lost\n3,won",
    ],
)
def test_sheets_as_people_type_them(sheet, text):
    assert plays_of(sheet(text)) == [("normal", 3, "", 2, 3)]


def test_a_sheet_gives_players_roles_and_epidemics_in_any_columns(sheet):
    text = "Players,Role 1,Role 2,Epidemics,Result\nAda & Bo,Medic,Dispatcher,6,won\n4,Medic,,4,lost\n2,,,Legendary,won"
    tally = sheet(text, "pandemic")
    assert plays_of(tally) == [("heroic", 2, "dispatcher+medic", 1, 1), ("introductory", 4, "medic", 0, 1)]
    assert tally.left_out == {"at a difficulty that the game lacks ('Legendary')": 1}


@pytest.mark.parametrize(
    ("name", "old", "new"), [("bgstats.json", ": true}", ": false}"), ("bgg.xml", 'win="1"', 'win="0"')]
)
def test_a_log_with_no_winner_is_refused(name, old, new, tmp_path):
    (tmp_path / name).write_text((SAMPLES / name).read_text("utf-8").replace(old, new), encoding="utf-8")
    with pytest.raises(InputError, match=r"no play in .* is marked as won.* just like a run of losses.*record="):
        tally_of(tmp_path / name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        ('{"plays": [', "not valid JSON"),
        ('{"a": 1}', "not an export of BG Stats"),
        ('{"games": [], "plays": [{"gameRefId": []}]}', r"plays\.0\.gameRefId"),
        pytest.param('{"a":' * 100_000, "not valid JSON", id="deep"),
        ("<plays><play>", "not valid XML"),
        ("<items/>", "not BoardGameGeek's XML of plays"),
        ('<!DOCTYPE plays [<!ENTITY a "b">]><plays/>', "other XML"),
        ('<plays><play id="4" quantity="1000000"><item objectid="1"/></play></plays>', "the play 4: quantity"),
        ("date,heroes\n1,Thrall", "nor a sheet with a column called result"),
        ('<plays><play><item objectid="30549"/></play></plays>', "no play of Wrath.*game='pandemic'"),
    ],
)
def test_a_file_that_is_no_log_is_refused_by_name(text, message, tmp_path):
    (tmp_path / "my.log").write_text(text)
    with pytest.raises(InputError, match=message) as refusal:
        tally_of(tmp_path / "my.log")
    assert "my.log" in str(refusal.value)


@pytest.mark.parametrize(
    "result", ["Lich King won", "no win", "Defeated the Lich King", "Defeated Arthas", "outbreaks", "x", "5"]
)
def test_an_unclear_result_is_refused_with_its_line_and_never_guessed(sheet, result):
    with pytest.raises(InputError, match=r"line 3: .* is neither a win nor a loss"):
        sheet(f"date,result\n1,won\n2,{result} ")


def test_heroes_are_found_under_their_players_names(sheet):
    assert plays_of(sheet("Ada,Bo,Result\nThrall,Jaina,won")) == [("normal", 2, "jaina+thrall", 1, 1)]


def test_what_may_have_been_misread_is_said(bg_stats):
    collector = bg_stats(seated("Thrall", "Jaina", winner=False, board="Difficile"))
    assert plays_of(collector) == [("normal", 2, "jaina+thrall", 0, 1)]
    said = " ".join(collector.explanations([]))
    assert "Only plays of other games are marked as won" in said
    assert "name no known difficulty: 'Difficile'" in said
