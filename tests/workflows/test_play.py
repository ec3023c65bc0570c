"""Playing in the terminal, and the saved games that keep it."""

import io
import json
import re
import shutil
from pathlib import Path

import pytest

import lichsim
from lichsim.api.registry import find_game, game_names
from lichsim.content.reading import read_toml
from lichsim.workflows.advice import ranking
from lichsim.workflows.play import sit_down
from lichsim.workflows.saved_games import saved_game_in
from lichsim.workflows.sitting import Sitting
from tests.support import ROOT

STORED = Path(__file__).with_name("stored")
DUO = ("--heroes", "thrall,jaina", "--seed", 4, "--save", "game.toml")
GAMES = [pytest.param(name, marks=[pytest.mark.slow] * (name not in ("tricks", "lich-king"))) for name in game_names()]


@pytest.fixture
def play(cli, monkeypatch):
    """Run `lichsim play` with these typed lines."""

    def run(lines, *arguments):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return cli("play", *arguments)

    return run


def moves_in(file="game.toml"):
    return [words for _, words in read_toml(Path(file))["moves"]]


def sample_of(name):
    game = find_game(name)
    return {"game": name, **game.sample_options(game.boxed_content)[-1]}


def to_the_end(sitting):
    while sitting.seat is not None:
        sitting.move()
    return sitting


@pytest.mark.parametrize("name", GAMES)
def test_bots_play_the_very_game_that_a_run_does(name, tmp_path):
    keys = sample_of(name) | {"seed": 11, "mistakes": 0.1}
    sitting, kept, _ = sit_down(None, keys | {"people": "none", "save": tmp_path / "game.toml"})
    kept.write(to_the_end(sitting).saved)
    results = lichsim.run(games=1, **keys)
    story = sitting.story(None)
    assert story == [line for line in lichsim.replay(results).splitlines() if line in story]
    row = results.games.iloc[0]
    assert (sitting.outcome(), len(sitting.saved.moves)) == (row["outcome"], row["decisions"])
    assert Sitting(saved_game_in(read_toml(kept.path), kept.path)).story(None) == sitting.story(None)


@pytest.mark.parametrize("name", GAMES)
def test_a_game_saved_by_the_first_release_opens_whole(name):
    path = STORED / f"saved-{name}.toml"
    sitting = Sitting(saved_game_in(read_toml(path), path))
    ending = re.search(r"^# It was (.+)\.$", path.read_text("utf-8"), re.MULTILINE)[1]
    assert (sitting.is_whole, sitting.ending()) == (True, ending)


@pytest.mark.parametrize("name", GAMES)
def test_a_person_can_play_any_game_to_its_end(play, name):
    flags = [
        f"--{key}={','.join(value) if isinstance(value, list) else value}" for key, value in sample_of(name).items()
    ]
    flags = ["--game", name] if name == "wow-tcg" else flags
    status, out, error = play(["1", "2"] * 4000, *flags, "--seed", 1, "--people", 1, "--format", "json")
    (row,) = json.loads(out)
    assert (status, row["file"], row["outcome"] in ("win", "loss", "draw")) == (0, f"{name}-game.toml", True)
    assert "Review it with: lichsim advise" in error


def test_the_board_the_moves_and_the_dice_are_shown(play):
    status, out, error = play(["temple", "fight"], *DUO)
    assert (status, moves_in()[:2]) == (0, ["move to Temple City of En'kilah", "fight on Temple City of En'kilah"])
    for words in (
        "Despair 0 of 7",
        "Thrall, on Warsong Hold, 7 of 7 health",
        "3 ghouls: Temple",
        "  2. move to",
        "Dice: [",
    ):
        assert words in out
    assert "Go on with: lichsim play game.toml" in error


def test_a_typo_changes_nothing(play):
    typos = ["", "0", "99", "-1", "1.5", "1 2", "x", "move", "undo it", "\u0663" * 5000, "\x1b[2J", "undo"]
    status, out, _ = play(["2", "undo", *typos, "3"], *DUO)
    assert (status, moves_in(), "\x1b" in out) == (0, ["move to Temple City of En'kilah"], False)
    assert "There is no move to take back." in out


def test_undo_does_not_roll_again_and_takes_back_the_bots_moves_too(play):
    turn = ["temple", "fight", "1", "1", "1", "1"]
    play(turn, *DUO, "--people", "thrall")
    straight = moves_in()
    play([*turn, *["undo"] * 6, "2", "rest", "undo", "undo", *turn], *DUO[:-1], "again.toml", "--people", "thrall")
    assert moves_in("again.toml") == straight
    assert "bot" in [who for who, _ in read_toml(Path("game.toml"))["moves"]]


def test_a_resumed_game_goes_as_if_it_had_not_stopped(play):
    lines, flags = ["temple", "fight", *["1"] * 12], ("--people", "thrall", "--policy", "expert")
    play(lines, *DUO[:-1], "whole.toml", *flags)
    play([*lines[:4], "quit"], *DUO, *flags)
    play(lines[4:9], "game.toml")
    play(lines[9:], *DUO, *flags)
    assert Path("game.toml").read_text() == Path("whole.toml").read_text()


def test_ctrl_c_loses_nothing(cli, monkeypatch):
    typed = iter(["2"])

    def interrupted(prompt):
        for line in typed:
            return line
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupted)
    status, _, error = cli("play", *DUO)
    assert (status, moves_in(), "saved in game.toml" in error) == (130, ["move to River's Heart"], True)


def test_a_hint_and_a_copy_leave_the_game_as_it_is(play, monkeypatch):
    monkeypatch.setattr(ranking, "WORK", 100_000)
    _, out, error = play(["hint", "2", "save copy", "2", "save copy"], *DUO)
    assert ("The best plan for this turn:" in out, "copy.toml already holds" in error) == (True, True)
    assert (len(moves_in("copy.toml")), len(moves_in())) == (1, 2)


def test_homebrew_is_played_and_saved_with_the_game(play):
    shutil.copy(ROOT / "experiments/homebrew/heroes.toml", "mine.toml")
    play(
        ["2"],
        "--content",
        "mine.toml",
        "--heroes",
        "sweeper,lancer",
        "--set",
        "numbers.actions=9",
        "--save",
        "game.toml",
    )
    Path("mine.toml").unlink()
    assert "has 8 actions left" in play([], "game.toml")[1]


def test_games_without_a_seed_or_a_file_get_new_ones(play):
    play([])
    play([])
    assert read_toml(Path("lich-king-game.toml"))["seed"] != read_toml(Path("lich-king-game-2.toml"))["seed"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--save", "mine.toml"], "mine.toml already holds something else"),
        (["game.toml", "--save", "mine.toml"], "mine.toml already holds something else"),
        (["--save", "game.toml", "--heroes", "thrall,tirion"], "holds a game with another set-up"),
        (["game.toml", "--seed", 5], "holds a game with another seed"),
        (["game.toml", "--game", "tricks"], "holds a game with another game"),
        ([*DUO, "--set", "numbers.actions=5"], "holds a game with another content"),
        (["game.toml", "--people", "tirion"], "people: unknown seat 'tirion'"),
        (["--difficulty", "all"], "asks for several scenarios"),
        (["--policy", "novice,expert"], "takes one policy"),
        (["--save", "game.txt"], "ends in .toml"),
        (["gone.toml"], "cannot read gone.toml"),
    ],
)
def test_a_wrong_request_changes_no_file(play, arguments, cause):
    play(["2"], *DUO)
    Path("mine.toml").write_text("games = 5")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    status, _, error = play(["2"], *arguments)
    assert (status, cause in error) == (2, True), error
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("move to River's Heart", "move to Ulduar", "move 1, 'move to Ulduar', does not fit"),
        ("saved_game = 1", "saved_game = 2", "from a later lichsim"),
        ('lineup = ["jaina"', 'lineup = ["tirion"', "lineup: the options do not give this one"),
        ('policies = ["regular"]', 'policies = ["evil.py"]', "'evil.py', which is not stored with it"),
        ("hand_limit = 7", "hand_limit = 700", "content: numbers.hand_limit: 700 is too large"),
    ],
)
def test_a_damaged_saved_game_is_refused_and_left_as_it_is(play, old, new, cause):
    play(["2"], *DUO)
    Path("evil.py").write_text("raise SystemExit('it ran')")
    Path("game.toml").write_text(text := Path("game.toml").read_text().replace(old, new))
    status, _, error = play([], "game.toml")
    assert (status, cause in error, Path("game.toml").read_text()) == (2, True, text), error


def test_a_game_under_other_rules_opens_as_far_as_it_fits_in_a_new_file(play):
    play(["2", "2"], *DUO)
    text = Path("game.toml").read_text().replace("move to Onslaught Harbor", "fly")
    Path("game.toml").write_text(text := re.sub(r"rules_version = \d+", "rules_version = 0", text))
    status, _, error = play([], "game.toml")
    assert (status, "It opens after 1 move." in error, Path("game.toml").read_text()) == (0, True, text)
    assert moves_in("game-2.toml") == ["move to River's Heart"]


def test_two_sittings_of_one_file_keep_both_games(tmp_path):
    flags = {"game": "tricks", "seed": 1, "people": "all", "save": tmp_path / "game.toml"}
    sittings = [sit_down(None, flags) for _ in range(2)]
    for place, (sitting, kept, _) in enumerate(sittings):
        sitting.move(place)
        kept.write(sitting.saved)
    assert moves_in(tmp_path / "game.toml") != moves_in(tmp_path / "game-2.toml")


def test_a_seat_of_tricks_hears_only_its_own_deal(play):
    out = play([], "--game", "tricks", "--people", "b", "--seed", 3)[1]
    assert (len(re.findall("B is dealt", out)), re.findall("A is dealt.*", out)) == (6, ["A is dealt 2, face up."])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "secrets"),
    [
        ("wow-tcg", r"^  (\S+) (draws(?! a card)|places(?! a card).* face down)"),
        ("wow-adventure", r"^  (\S+) (draws (Long|Sling|Distract)|hides a token,)"),
    ],
)
def test_a_seat_hears_and_sees_nothing_that_is_hidden_from_it(name, secrets, tmp_path):
    sitting, _, _ = sit_down(None, {"game": name, "seed": 2, "people": "none", "save": tmp_path / "game.toml"})
    for number in range(300):
        if number % 20 == 0:
            decision, board = sitting.live.decision(), sitting.board()
            other = Sitting(sitting.saved)
            other.live.imagine(decision.state, decision.legal, number)
            assert other.board() == board
        sitting.move()
        if sitting.seat is None:
            break
    heard = [set(re.findall(secrets, "\n".join(sitting.story(seat)), re.MULTILINE)) for seat in (1, None)]
    assert {who.lower() for who, *_ in heard[0]} <= {sitting.saved.scenario.lineup[1]}
    assert heard[1] - heard[0]
