"""Options for decks, teams and blanks turn into scenarios and variants."""

import shlex
from pathlib import Path

import pytest

import lichsim
from lichsim import InputError
from lichsim.analysis.report.command import reproduction
from lichsim.experiment.experiment import read_experiment
from lichsim.experiment.manifests import manifest_of
from lichsim.games.wow_tcg.content.schema import boxed_content
from lichsim.games.wow_tcg.display.entrants import sides
from lichsim.games.wow_tcg.options import Options, sample_options, scenarios

BURN = "Hero: Ta'zo\n4 Fire Blast\n4 Skorn, Mistress of Shadow\n52 Orgrimmar Grunts\n"
FOUR = ["grennan", "elendril", "grennan", "elendril"]


def scenarios_with(**options):
    return scenarios(boxed_content(), Options(**options))


def lineups(**options):
    return ["+".join(scenario.lineup) for scenario in scenarios_with(**options)]


def experiment(file=None, **keys):
    return read_experiment(file, {"game": "wow-tcg", "policy": "random"} | keys)


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_deck(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("burn.txt").write_text(BURN)


def test_lineups():
    assert len(lineups()) == 36
    assert len(lineups(players=6)) == 84
    assert lineups(deck=["Rogue", "gren", "mage"]) == ["rogue+grennan", "rogue+mage", "grennan+mage"]
    assert lineups(deck=["rogue", "druid", "mage"], players=3) == ["rogue+druid+mage"]
    assert lineups(deck="mage") == ["mage+mage-2"]
    assert lineups(deck="mage", players="3,2") == ["mage+mage-2", "mage+mage-2+mage-3"]


def test_a_repeat_needs_no_content_of_its_own():
    (scenario,) = scenarios_with(deck=["mage", "mage"], seating="fixed")
    assert scenario.settings == {"seating": "fixed", "decks": {"mage": "mage", "mage-2": "mage"}, "teams": []}
    assert (scenario.players, sides(scenario)) == (2, ["mage", "mage-2"])


@pytest.mark.parametrize(
    "options",
    [
        {"deck": FOUR, "teams": "1+3,2+4"},
        {"deck": FOUR, "teams": [[1, "grennan-2"], ["Elendril", 4]], "players": 4},
        {"deck": sorted(FOUR, reverse=True), "teams": "2v2"},
        {"teams": ["grennan+grennan", "elendril + elendril"]},
    ],
)
def test_teams(options):
    (scenario,) = scenarios_with(**options)
    assert scenario.lineup == ("grennan", "grennan-2", "elendril", "elendril-2")
    assert sides(scenario) == ["grennan+grennan-2"] * 2 + ["elendril+elendril-2"] * 2
    assert experiment(**options).scenarios()[0].lineup == scenario.lineup


def test_each_sample_is_one_scenario():
    assert [len(scenarios_with(**options)) for options in sample_options(boxed_content())] == [1] * 4


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"deck": "maeg"}, "unknown deck 'maeg'. Did you mean 'mage'"),
        ({"deck": "mage.txt"}, "cannot read mage.txt"),
        ({"deck": "x" * 300 + ".txt"}, "cannot read"),
        ({"deck": ["mage", "rogue"], "players": 3}, "a table of 3 needs more than these 2 decks"),
        ({"players": 7}, "nearest valid value is 6"),
        ({"deck": FOUR, "teams": "2v2"}, "share a faction, but grennan is Horde, elendril is Alliance"),
        ({"deck": FOUR, "teams": "1+2+3,4+1"}, "of one size"),
        ({"deck": FOUR, "teams": "1,2,3,4"}, "two teams or more, of two decks or more"),
        ({"deck": FOUR, "teams": "3v3"}, "need 6 decks, not 4"),
        ({"deck": FOUR, "teams": "4v4"}, "the most is 6"),
        ({"deck": FOUR, "teams": "1+3,2+5"}, "no deck 5"),
        ({"deck": FOUR, "teams": "1+1,2+4"}, "'grennan' is named twice"),
        ({"deck": FOUR, "teams": "1+3,2+4", "players": 2}, "one table of 4"),
        ({"teams": "2v2"}, "deck: none is given"),
        ({"deck": "burn.txt", "set": "numbers.copies=3"}, "(?s)burn.txt cannot be played.*Fire Blast.*Skorn"),
        ({"deck": ["burn.txt", "elendril"], "blank": "parvink"}, "the first deck, burn, plays no Parvink"),
        ({"deck": "burn.txt", "blank": "fire blsat"}, "Did you mean 'fire-blast'"),
        ({"deck": "burn.txt", "blank": "all", "variants": {"blank-fire-blast": {}}}, "is taken"),
        ({"game": "pandemic", "deck": "mage"}, "unknown key 'deck'. It is for wow-tcg, and this is pandemic"),
    ],
)
def test_refusals(keys, message):
    with pytest.raises(InputError, match=message):
        experiment(**keys)


def test_a_file_replaces_the_deck_of_its_name():
    Path("mage").write_text(BURN)
    deck = experiment(deck=["mage", "rogue"]).content.decks["mage"]
    assert (len(deck.cards), deck.standing, deck.ours) == (3, "yours", False)


def test_a_file_leaves_the_shipped_deck_of_its_name_to_be_played_too():
    Path("mage.txt").write_text(BURN)
    decks = experiment(deck="mage.txt,mage").content.decks
    assert (len(decks["mage"].cards), decks["mage-2"].cards) == (3, boxed_content().decks["mage"].cards)


def test_entrants_are_named_apart():
    names = ["A+b, v1.2.txt", "burn-2.txt", "burn.csv"]
    for name in names:
        Path(name).write_text(BURN)
    (scenario,) = experiment(deck=[Path("burn.txt"), *names[::-1]], players=4).scenarios()
    assert scenario.lineup == ("burn", "burn-3", "burn-2", "a-b-v1-2")


def test_values_are_set_after_the_decks_and_leave_a_mirror_image_alone():
    values = ["numbers.deck_size=40", "decks.burn.cards.fire-blast=3"]
    planned = experiment(deck="burn.txt", set=values, sweep="decks.burn.cards.orgrimmar-grunts=40,52")
    assert [planned.content.decks[key].cards["fire-blast"] for key in ("burn", "burn-2")] == [3, 4]
    assert [variant.content.decks["burn"].cards["orgrimmar-grunts"] for variant in planned.variants] == [52, 40]


def test_a_list_can_hold_cards_from_a_content_file():
    Path("new.toml").write_text('[cards.mark-2]\nname = "Mark 2"\ntype = "ally"\ncost = 1\natk = 1\nhealth = 1')
    Path("burn.txt").write_text(BURN + "Mark 2")
    assert experiment(deck="burn.txt", content="new.toml").content.decks["burn"].cards["mark-2"] == 1


def test_blanks_are_played_where_the_first_deck_sits():
    planned = experiment(deck=["burn.txt", "mage", "rogue"], blank="Skorn, Mistress of Shadow,fire")
    assert [(cell.variant, *cell.scenario.lineup) for cell in planned.cells[3:]] == [
        (f"blank-{card}", "burn", rival)
        for card in ("fire-blast", "skorn-mistress-of-shadow")
        for rival in ("mage", "rogue")
    ]
    assert len(experiment(deck="burn.txt", blank="all").variants) == 4


def test_a_blank_leaves_a_mirror_image_alone():
    decks = experiment(deck="grennan", blank="vanquish").variants[1].content.decks
    assert (decks["grennan"].blank, decks["grennan-2"].blank) == (("vanquish",), ())


def test_a_study_takes_no_blanks():
    with pytest.raises(InputError, match="blank: sensitivity does not take this"):
        lichsim.sensitivity(game="wow-tcg", blank="all")


@pytest.mark.parametrize(
    "keys",
    [
        'deck = ["a, b.txt", "mage"]\nblank = ["fire-blast", "skorn"]',
        'teams = "a.txt+grennan,elendril+elendril"\nsealed = true',
    ],
)
def test_the_reports_command_asks_for_the_same_run(cli, monkeypatch, keys):
    Path("study").mkdir()
    for name in ("a, b.txt", "a.txt"):
        Path("study", name).write_text(BURN)
    Path("study/x.toml").write_text(keys)
    planned = experiment("study/x.toml")

    def compare(again, *_):
        assert (manifest_of(again).run_id(), again.options) == (manifest_of(planned).run_id(), planned.options)
        raise SystemExit(0)

    monkeypatch.setattr("lichsim.execution.runner.run_experiment", compare)
    assert cli(*shlex.split(reproduction(manifest_of(planned))[0])[1:])[0] == 0


def test_a_team_wins_together_and_a_replay_needs_no_file():
    teams = "burn.txt+grennan,elendril+elendril"
    results = lichsim.run(game="wow-tcg", teams=teams, policy="random", games=120, jobs=1)
    Path("burn.txt").unlink()
    games = results.games
    assert set(games["winner"].dropna()) <= {"burn+grennan", "elendril+elendril-2"}
    assert list(games["won"]) == [winner == "burn+grennan" for winner in games["winner"].fillna("")]
    assert "Team mates share their wins" in results.report("r.html").read_text(encoding="utf-8")
    assert "This matches the stored row" in lichsim.replay(results)
