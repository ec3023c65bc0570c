"""Position files: what people type, what no game can reach, and the round trip from a real game."""

import random
from collections.abc import Mapping
from pathlib import Path

import pytest

import lichsim
from lichsim.api.registry import find_game
from lichsim.content.overlay import Layer
from lichsim.content.reading import parse_toml, read_toml
from lichsim.experiment.layers import read_content
from lichsim.experiment.settings import Settings
from lichsim.play.live_game import Decision, LiveGame
from lichsim.play.stepper import Stepper
from lichsim.play.view_text import _fields_of
from lichsim.workflows.positions import Position, position_in, position_text
from tests.games.lich_king.test_any_content import Designer
from tests.games.pandemic.test_any_content import changes_to
from tests.support import ROOT, first_scenario

STORED = Path(__file__).with_name("stored")
LICH_KING, PANDEMIC = (read_toml(STORED / f"position-{name}.toml") for name in ("lich-king", "pandemic"))
OF_THE_LAST_ROLL = ("roll", "faces")


def read(table, **flags):
    return position_in(table, Path("mine.toml"), Settings(**flags))


def view_of(position):
    return position.game.presenter.viewer(position.content, position.scenario).view(position.state, 0, {})


def public_facts(position):
    facts = {name: value for name, value in _fields_of(view_of(position), False) if name not in OF_THE_LAST_ROLL}
    return facts | {"turn": position.state.turn}


def future_of(stepper, state, seed):
    """Return the moves on offer in the next decisions, under fixed luck and random choices."""
    live, rng, offered = LiveGame(stepper), random.Random(seed), []
    live.imagine(state, Decision.at(stepper, state).legal, seed)
    while not live.is_over and len(offered) < 40:
        offered.append(live.decision().moves)
        live.apply(rng.randrange(len(offered[-1])))
    return offered, live.status[2]


def check_round_trips(game, content, seed, **options):
    """Play a game at random, and write and read back positions on the way. Return how many."""
    scenario = first_scenario(game, content, seating="fixed", **options)
    stepper, rng, checked = Stepper(game, content, scenario), random.Random(seed), 0
    live = LiveGame(stepper)
    live.start(seed)
    for _ in range(400):
        if live.is_over or checked == 8:
            break
        if game.positions.is_writable(live.state) and rng.random() < 0.12:
            real = Position(game, content, scenario, live.decision().state)
            copy = read(parse_toml(position_text(real, []), "text"))
            assert public_facts(copy) == public_facts(real)
            copys_stepper = Stepper(game, copy.content, copy.scenario)
            assert sorted(Decision.at(copys_stepper, copy.state).moves) == sorted(live.decision().moves)
            if copy.scenario.lineup == scenario.lineup:
                assert future_of(copys_stepper, copy.state, seed) == future_of(stepper, real.state, seed)
            checked += 1
        moves = live.decision().moves
        useful = [place for place, move in enumerate(moves) if "quest on" in move or " uses " in move]
        live.apply(rng.choice(useful) if useful and rng.random() < 0.7 else rng.randrange(len(moves)))
    return checked


def seeds(quick, total):
    return [*range(quick), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(quick, total))]


@pytest.mark.parametrize("seed", seeds(5, 30))
def test_a_round_trip_keeps_every_public_fact_of_lich_king(seed):
    game = find_game("lich-king")
    short_quests = {"quests": {key: {"track": "FD", "damage": 0} for key in game.boxed_content.quests}}
    content = game.content_with([Layer(short_quests), Layer({"numbers": {"despair_limit": 30}})] * (seed % 2))
    assert check_round_trips(game, content, seed, **game.sample_options(content)[seed % 5])


@pytest.mark.parametrize("seed", seeds(2, 10))
def test_a_round_trip_keeps_the_showcase_of_homebrew(seed):
    game = find_game("lich-king")
    content = read_content(game, [ROOT / "experiments/homebrew/showcase.toml"], {"numbers.despair_limit": 20})
    heroes = random.Random(seed).sample([key for key in content.heroes if key not in game.boxed_content.heroes], 3)
    assert check_round_trips(game, content, seed, heroes=heroes)


@pytest.mark.parametrize("seed", seeds(4, 60))
def test_a_round_trip_keeps_any_content_of_lich_king(seed):
    game, designer = find_game("lich-king"), Designer(seed)
    content = designer.content()
    check_round_trips(game, content, seed, **designer.choice(game.sample_options(content)))


@pytest.mark.parametrize("seed", seeds(6, 40))
def test_a_round_trip_keeps_every_public_fact_of_pandemic(seed):
    game, rng = find_game("pandemic"), random.Random(seed)
    content = game.boxed_content if seed % 2 else None
    while content is None:
        try:
            content = game.content_with([Layer(changes_to(game, rng))])
        except lichsim.InputError:
            continue
    assert check_round_trips(game, content, seed, heroes=rng.sample(list(content.roles), 2 + seed % 3)) or seed % 2 == 0


def test_the_hidden_decks_of_lich_king_follow_from_the_discards():
    view = view_of(read(LICH_KING))
    assert (view.turn, view.hero.name, view.actions_left, view.heroes[1].health) == (6, "Tirion Fordring", 4, 6)
    assert dict(view.undrawn_cards) == {
        "Fight 1": 8,
        "Fight 2": 3,
        "Defend": 6,
        "Travel 2": 8,
        "Travel 4": 3,
        "Heal": 7,
    }
    piles = [(pile.cards, pile.scourge_rises, pile.strongholds) for pile in view.hero_deck]
    assert piles == [(9, 1, 1), (9, 1, 1), (8, 1, 0), (8, 1, 0), (8, 1, 0)]
    assert list(map(len, view.scourge_deck)) == [8, 16]
    assert (view.rewards_gone, view.supply["ghouls"]) == (("Borrowed Time",), 20)


def test_the_hidden_decks_of_pandemic_follow_from_the_discards():
    view = view_of(read(PANDEMIC))
    assert (view.turn, view.player.role, view.cured, view.eradicated) == (6, "Medic", ("red",), ())
    assert (view.piles, len(view.player_deck)) == (((10, 1), (10, 1), (10, 1), (9, 1)), 35)
    assert list(map(len, view.infection_deck)) == [9, 35]
    assert (view.cubes["black"]["Chennai"], view.cubes["red"]["Chennai"], view.cubes_left["red"]) == (2, 1, 17)


def changed(table, **changes):
    """Return a position with other values. `first` changes its first hero or player, and None removes a key."""
    key = "heroes" if "heroes" in table else "players"
    table = table | {key: [table[key][0] | changes.pop("first", {}), *table[key][1:]]}
    merged = {
        name: table[name] | value if isinstance(value, Mapping) and isinstance(table.get(name), Mapping) else value
        for name, value in changes.items()
    }
    return {name: value for name, value in (table | merged).items() if value is not None}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"hero_discards": {"Travel 4": 4}}, "hold 5 copies of Travel 4, and the game has 4"),
        ({"first": {"hand": {"Fight 2": 900}}}, "the hands hold 902 copies of Fight 2"),
        ({"ghouls": {"dalaran": 4}}, "ghouls: Dalaran has 4, and a space holds at most 3"),
        (
            {"ghouls": dict.fromkeys(["dalaran", "ulduar", "kolramas", "valgarde", "frosthold", "nexus", "breach"], 3)},
            "37 ghouls, and the game has 36",
        ),
        ({"ghouls": {"Naxx": 1}}, "Naxxramas is listed twice"),
        ({"ghouls": {"icecrown": 1}}, "nothing can be on Icecrown Citadel until"),
        ({"ghouls": {"despair": 1}}, r"despair stands under \[ghouls\]"),
        ({"ghouls": {"Dalarn": 1}}, "Did you mean 'dalaran'"),
        ({"abominations": {"dalaran": 3}}, "4 abominations, and the game has 3"),
        ({"despair": 7}, "the game is lost at 7"),
        ({"despair": -1}, "despair: -1 is too small"),
        ({"first": {"health": 9}}, "Tirion Fordring: health is 9, and this hero has at most 8"),
        ({"first": {"name": "Jaina"}}, "'jaina' is named twice"),
        ({"first": {"hand": {"Heal": 8}}, "hero_discards": []}, "the hand has 8 cards, and the limit is 7"),
        ({"first": {"hand": ["Borrowed Time", "Defend"]}}, "Borrowed Time is listed twice"),
        ({"first": {"hand": ["New Allies", "Defend"]}}, "2 rewards, with 1 quest complete"),
        ({"quests": {"ulduar": 1}}, "Gundrak and Ulduar are in one region"),
        ({"quests": {"gundrak": 15}}, "has 14 icons, not 15"),
        ({"quests": {"icecrown": 2}}, "cannot advance until"),
        ({"quests": None}, "quests: this key is missing"),
        ({"strongholds": ["Gundrak"]}, "none can be built on Gundrak"),
        ({"strongholds": ["Dalaran", "Valgarde", "Kolramas"]}, "strongholds: 3 on the board"),
        ({"lich_king": "icecrown"}, "he is in the citadel once"),
        ({"scourge_rises": 4}, "has come 0 to 2 times, not 4"),
        ({"scourge_rises": 7}, "the deck has only 6"),
        ({"scourge_rises": 0}, "it has come 0 times, but this lists 1"),
        ({"scourge_removed": ["Thunderfall"]}, "Thunderfall is in scourge_removed too"),
        ({"scourge_discards": ["Icecrown"]}, "no card for Icecrown Citadel"),
        ({"used": ["Teleport", "Teleport"]}, "more often than its limit allows"),
        ({"hero_piles": [{"cards": 3}]}, "they hold 3 cards, but 35 are in no hand"),
        ({"players": 2}, r"needs 2 \[\[heroes\]\], not 3"),
        ({"game": "wow-tcg"}, "has no position files. Only lich-king and pandemic"),
        ({"dispair": 1}, "Did you mean 'despair'"),
    ],
)
def test_an_impossible_position_of_lich_king_is_refused_with_its_cause(changes, cause):
    with pytest.raises(lichsim.InputError, match=f"^mine.toml: .*{cause}"):
        read(changed(LICH_KING, **changes))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"first": {"hand": ["Paris"]}}, "Paris is in the hand of the Medic too, and there is one such card"),
        ({"discards": ["Lagos"]}, "discards: Lagos is in the hand of the Medic too"),
        ({"cubes": {"paris": 4}}, "Paris has 4 blue, and a city holds at most 3"),
        (
            {"cubes": dict.fromkeys(["paris", "milan", "london", "madrid", "chicago", "atlanta", "montreal"], 3)},
            "more blue cubes than the 24",
        ),
        ({"cubes": {"manila": 1}}, "red is cured, so this role has cleared its cubes from Manila"),
        ({"cured": ["red", "blue", "black", "yellow"]}, "the game is won"),
        ({"epidemics": 0}, "there can have been 0, but this lists 1"),
        ({"outbreaks": 8}, "the game is lost at 8"),
        ({"epidemics": 3}, "there have been 0 to 2 epidemics, not 3"),
        ({"stations": ["Paris", "Milan", "Lima", "Cairo", "Osaka", "Seoul", "Delhi"]}, "that is 7, and the game has 6"),
        ({"first": {"stored": "Forecast"}}, "this role cannot store an event"),
        ({"infections_removed": ["Manila"]}, "Manila is in infections_removed too"),
        ({"first": {"hand": "Lima, Osaka, Seoul, Delhi, Milan, Madrid, London, Tehran"}}, "the limit is 7"),
    ],
)
def test_an_impossible_position_of_pandemic_is_refused_with_its_cause(changes, cause):
    with pytest.raises(lichsim.InputError, match=f"^mine.toml: .*{cause}"):
        read(changed(PANDEMIC, **changes))


def test_what_a_short_position_leaves_out_is_guessed_and_said(caplog):
    heroes, ghouls = [{"name": "thrall"}, {"name": "jaina"}], {"ulduar": 3, "dalaran": 1}
    view = view_of(read({"heroes": heroes, "quests": {"nexus": 2}, "ghouls": ghouls, "scourge_rises": 1}))
    assert (view.hero.space, view.hero.health, len(view.hero_discards)) == ("Warsong Hold", 7, 6)
    assert (view.scourge_deck[0], view.region(view.lich_king[0])) == (("Dalaran", "Ulduar"), "yellow")
    assert [record.getMessage().split()[0] for record in caplog.records] == [
        "hero_discards",
        "scourge_discards",
        "scourge_on_top",
        "lich_king",
    ]


def test_a_short_position_of_pandemic_needs_not_even_its_game(caplog):
    view = view_of(read({"players": [{"role": "medic"}, {"role": "scientist"}], "cured": "red", "epidemics": 2}))
    assert (view.player.city, view.stations, view.eradicated) == ("Atlanta", ("Atlanta",), ("red",))
    assert (len(view.player_discards), view.epidemics_left) == (17, 3)
    assert "discards is not given" in caplog.text


@pytest.mark.parametrize(("table", "key"), [(LICH_KING, "scourge_rises"), (PANDEMIC, "epidemics")])
def test_the_cards_on_top_show_that_a_special_card_has_come(table, key):
    assert public_facts(read(changed(table, **{key: None}))) == public_facts(read(table))


@pytest.mark.parametrize("strongholds", [["Dalaran", "Kolramas"], ["Dalaran", "Kolramas", "Valgarde"]])
def test_strongholds_show_how_far_the_hero_deck_has_come(strongholds):
    table = {"heroes": [{"name": "thrall"}, {"name": "jaina"}], "quests": {"nexus": 2}, "strongholds": strongholds}
    view = view_of(read(table))
    assert (view.rises, sum(pile.strongholds for pile in view.hero_deck)) == (
        len(strongholds) - 1,
        3 - len(strongholds),
    )


@pytest.mark.parametrize("turn", range(1, 26))
def test_the_turn_alone_gives_the_length_of_the_deck_and_a_fair_mix(turn):
    view = view_of(read({"players": [{"role": "medic"}, {"role": "scientist"}], "turn": turn}))
    events = {"Airlift", "Forecast", "Government Grant", "One Quiet Night", "Resilient Population"}
    assert view.cards_left == 50 - 2 * (turn - 1)
    assert abs(len(events & set(view.player_deck)) - 5 / 53 * len(view.player_deck)) <= 1


def test_the_citadel_opens_once_the_other_quests_are_complete():
    view = view_of(read(changed(LICH_KING, quests={"gundrak": 14, "utgarde": 16}, lich_king=None)))
    assert ([quest.name for quest in view.quests], view.lich_king) == (["Icecrown Citadel"], ("Icecrown Citadel",))


def test_content_comes_from_the_file_and_then_from_the_flags(tmp_path):
    (tmp_path / "rules.toml").write_text("[numbers]\nactions = 5\nhand_limit = 9")
    table = LICH_KING | {"content": "rules.toml", "set": {"numbers.despair_limit": 9}}
    position = position_in(table, tmp_path / "mine.toml", Settings(set="numbers.actions=6"))
    numbers = position.content.numbers
    assert (position.state.actions_left, numbers.hand_limit, numbers.despair_limit) == (6, 9, 9)


def test_replay_writes_the_position_at_the_start_of_a_turn(cli):
    results = lichsim.run(heroes="thrall,jaina", policy="heuristic", games=1, set="numbers.actions=5", out="run")
    status, story, _ = cli("replay", "run", "--turn", 4, "--position", "at/four.toml")
    position = position_in(read_toml(Path("at/four.toml")), Path("at/four.toml"), Settings())
    view = view_of(position)
    assert (status, view.turn, view.actions_left) == (0, 4, 5)
    assert f"Turn 4: {view.hero.name}, on {view.hero.space}" in story
    assert view.despair == results.games["despair_by_turn"][0][2]
    assert len(Path("at/four.toml").read_text().partition("[content]")[2].strip().splitlines()) == 1
    assert cli("replay", "run", "--turn", 2, "--position", "at/four.toml")[0] == 0
    assert "no turn 99" in cli("replay", "run", "--turn", 99, "--position", "late.toml")[2]


def test_replay_does_not_write_a_position_over_another_file(cli):
    lichsim.run(heroes="thrall,jaina", policy="heuristic", games=1, out="run")
    Path("mine.toml").write_text(text := (STORED / "position-lich-king.toml").read_text())
    status, _, error = cli("replay", "run", "--position", "mine.toml")
    assert (status, Path("mine.toml").read_text()) == (2, text)
    assert "would be lost" in error
