"""The shipped policies, users' own, and the commands, on both games."""

import json

import pytest

import lichsim
from lichsim.api.policies import find_policy
from lichsim.api.queries import topics_of
from lichsim.api.registry import find_game
from lichsim.games.pandemic import Kind
from lichsim.workflows.train import train
from lichsim_policies import tuning
from tests.games.pandemic.scene import Scene
from tests.support import ROOT, play

both_games = pytest.mark.parametrize("game", ["pandemic", "pandemic-legacy"])


def turn_of(scene, policy):
    """Let a policy play the first turn, and return its moves in words."""
    policy, moves = find_policy(policy, scene.game), []
    context = scene.context_for(policy)
    while scene.state.turn == 1 and not scene.is_over:
        moves.append(scene.options()[scene.ask(policy, context)])
        scene.do(moves[-1])
    return moves


@pytest.mark.parametrize("policy", ["heuristic", "expert"])
def test_it_walks_to_a_full_city_and_treats_it(policy):
    scene = Scene("medic,scientist")
    scene.cubes("Madrid", 3)
    scene.infection_deck("Madrid", "Lima", "Lagos")
    assert turn_of(scene, policy)[-1] == "treat blue in Madrid"


def test_the_expert_finds_a_win_that_takes_all_four_actions():
    scene = Scene()
    scene.cure("red", "blue", "yellow")
    scene.cubes("Tehran", 1)
    scene.put("Manila", "scientist")
    scene.put("Chennai", "researcher")
    scene.stations("Atlanta", "Mumbai")
    scene.give("scientist", "Manila", "Delhi", "Moscow", "Riyadh")
    scene.give("researcher", "Cairo")
    assert turn_of(scene, "expert")[-1] == "Scientist cures black"


@pytest.mark.parametrize(("players", "least"), [("three", [0.6, 0.88]), ("four", [0.3, 0.65])])
def test_the_published_win_rates_are_beaten(players, least):
    experiment = ROOT / f"experiments/pandemic-{players}-players.toml"
    summary = lichsim.run(experiment, games=100).summary().set_index("policy")
    assert (summary.loc[["heuristic", "expert"], "win_rate"] > least).all()


@both_games
def test_training_starts_from_the_shipped_weights_and_gives_a_file_that_plays(game, tmp_path, monkeypatch):
    monkeypatch.setattr(tuning, "CANDIDATES", 4)
    monkeypatch.setattr(tuning, "TABLES_A_GENERATION", 1)
    flags = {"game": game, "policy": "heuristic", "games": 8, "start": "shipped", "jobs": 1, "out": tmp_path / "w.toml"}
    played_as, is_shipped = train(flags, lambda *_: None)
    assert not is_shipped
    assert play(find_game(game), played_as, 5)["cures"].sum() > 0


@both_games
def test_a_plain_policy_sees_every_position_and_move_in_words(game, own_registry):
    steps = set()

    def curious(view, actions):
        facts = [getattr(view, name) for name in dir(view) if not name.startswith("_")]
        assert len(facts) > 20
        assert len(set(map(str, actions))) == len(actions), (view, actions)
        steps.add(view.step)
        return view.random.choice(actions)

    lichsim.run(game=game, roles="dispatcher,researcher", policy=curious, games=20 if game == "pandemic" else 1, jobs=1)
    assert {"actions", "event_window", "hand_limit", "destination", "forecast"} <= steps


def test_a_jitted_policy_reads_the_public_fields(own_registry):
    @lichsim.policy(game="pandemic", jit=True)
    def healer(state, rules, legal, count, context):
        board = state.board
        for index in range(count):
            move = legal[index]
            if move.kind == Kind.TREAT and board.cubes[move.item, board.position[board.current]] > 0:
                return index
        return lichsim.random_below(context.stream, count)

    games = lichsim.run(game="pandemic", roles="medic,scientist", policy=[healer, "random"], games=100, jobs=1).games
    treats = games.groupby("policy", observed=True)["treats"].mean()
    assert treats["healer"] > 2 * treats["random"]


@both_games
def test_every_topic_can_be_listed(game):
    game = find_game(game)
    empty = {topic for topic, listing in topics_of(game).items() if not listing(game.boxed_content)}
    assert empty <= {"assumptions"}


@both_games
@pytest.mark.parametrize("is_whole", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_every_command_works(game, is_whole, cli, tmp_path):
    """The quick form plays one lineup and shows one topic, and draws no figure."""
    quick = ("--game", game, "--policy", "heuristic", "--jobs", 1)
    role = tmp_path / "role.toml"
    role.write_text('[roles.courier]\nname = "Courier"\nactions = 2\n', encoding="utf-8")
    lineups = ("--players", 4) if is_whole else ("--roles", "medic,scientist")
    commands = [
        ("run", *quick, *lineups, "--games", 4, "--sweep", "numbers.cubes=20,24", "--out", "r"),
        ("summary", "r", "--by", "ending"),
        ("compare", "r", "--by", "variant"),
        ("table", "r", "causes"),
        ("replay", "r", "--pick", "closest"),
        ("check", role, "--game", game),
        ("sensitivity", *quick, "--roles", "medic,scientist", "--knobs", "numbers.cubes", "--games", 5),
        ("show", "roles", "--game", game),
    ]
    if is_whole:
        topics = (*topics_of(find_game(game)), "knobs", "content", "policies")
        commands += [
            *(("show", topic, "--game", game) for topic in topics),
            *((name, "r") for name in ("summary", "heroes", "report")),
            ("plot", "r", "outbreaks", "--out", "outbreaks.png"),
            ("replay", "r", "--pick", "closest", "--board", "board.png", "--turn", 3),
            ("balance", role, *quick, "--players", 2, "--games", 3),
        ]
    for command in commands:
        code, _, errors = cli(*command)
        assert not code, (command, errors)
    assert "roles" in json.loads(cli("show", "schema", "--game", game)[1])["properties"]
