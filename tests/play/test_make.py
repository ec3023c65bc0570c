"""`lichsim.make` chooses one scenario from the same options as a run."""

import logging
import pickle

import pytest

import lichsim
from lichsim.api.registry import game_names
from lichsim.errors import InputError
from lichsim.experiment.experiment import read_experiment


@pytest.mark.parametrize("name", game_names())
def test_with_no_options_it_takes_the_first_scenario_and_says_which(name):
    game = lichsim.make(name)
    assert game.scenario == read_experiment(None, {"game": name, "policy": "random"}).cells[0].scenario
    assert all(word in repr(game) for word in (name, *game.seats, *game.scenario.axes.values()))
    assert repr(pickle.loads(pickle.dumps(game))) == repr(game)


def test_names_and_keys_are_spelt_as_loosely_as_for_a_run():
    game = lichsim.make("Lich King", Characters="Thrall, jai", DIFFICULTY="Heroic", quests=None)
    assert repr(game) == "<lich-king: jaina and thrall; 2 players; difficulty heroic>"
    assert (lichsim.make().name, lichsim.make(game="tricks").name) == ("lich-king", "tricks")


def test_content_files_and_single_values_change_the_game(tmp_path):
    (tmp_path / "short.toml").write_text("hand = 3\nranks = 16\n")
    from_file = lichsim.make("tricks", content=tmp_path / "short.toml")
    from_both = lichsim.make("tricks", content=tmp_path / "short.toml", set={"hand": 5})
    assert [len(game.new_game().view().hand) for game in (from_file, from_both)] == [3, 5]


@pytest.mark.parametrize(
    "options",
    [
        {"game": "chess"},
        {"heroes": "thrall,jainna"},
        {"dificulty": "heroic"},
        {"deck": "mage"},
        {"set": {"heroes.jaina.helth": 3}},
        {"content": "no-such-file.toml"},
    ],
    ids=str,
)
def test_a_mistake_gets_the_same_message_as_in_a_run(options):
    with pytest.raises(InputError) as from_run:
        lichsim.run(**options)
    with pytest.raises(InputError) as from_make:
        lichsim.make(**options)
    assert str(from_make.value) == str(from_run.value)


@pytest.mark.parametrize(
    ("name", "options", "key"),
    [
        ("lich-king", {"difficulty": "all"}, "difficulty"),
        ("lich-king", {"heroes": "thrall,jaina", "difficulty": "normal,heroic"}, "difficulty"),
        ("lich-king", {"heroes": ["thrall,jaina", "tirion,varian"], "difficulty": "heroic"}, "heroes"),
        ("pandemic", {"players": [2, 3]}, "players"),
        ("tricks", {"players": "2,4"}, "players"),
        ("wow-tcg", {"deck": ["mage", "rogue", "druid"]}, "deck"),
    ],
)
def test_options_that_ask_for_several_scenarios_are_refused(name, options, key):
    with pytest.raises(InputError, match=f"`{key}=` asks for several scenarios"):
        lichsim.make(name, **options)


@pytest.mark.parametrize(
    ("name", "options", "players"),
    [
        ("lich-king", {"players": 2, "difficulty": "mythic", "seating": "fixed"}, 2),
        ("lich-king", {"quests": "naxxramas,the nexus", "rewards": "borrowed-time,gunship-support,new-allies"}, 3),
        ("wow-tcg", {"deck": ["mage", "rogue", "druid"], "players": 3}, 3),
    ],
)
def test_options_that_leave_at_most_the_lineup_open_are_accepted(name, options, players):
    assert lichsim.make(name, **options).scenario.players == players


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("tricks", {"seed": 1}, r"Give it to new_game\(\)"),
        ("tricks", {"policy": "random"}, "`policy=` is only for"),
        ("tricks", {"sweep": {"hand": [2, 3]}}, "`sweep=` is only for"),
        ("wow-tcg", {"blank": "all"}, "`blank=` is only for"),
        ("tricks", {"game": "pandemic"}, "named twice"),
    ],
)
def test_settings_that_would_have_no_effect_are_refused(name, options, message):
    with pytest.raises(InputError, match=message):
        lichsim.make(name, **options)


def test_notices_and_assumptions_are_logged(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("lichsim"), "propagate", True)
    lichsim.make("tricks")
    assert not caplog.messages
    lichsim.make("lich-king")
    assert "rest on assumed values" in caplog.text
    lichsim.make("wow-adventure")
    experiment = read_experiment(None, {"game": "wow-adventure", "policy": "random"})
    assert experiment.game.metadata(experiment.content).notice in caplog.messages
