import contextlib
import shlex

import pytest

from lichsim.api.registry import game_names
from lichsim.web.app import create_app
from lichsim.web.jobs.queue import JobQueue
from lichsim.web.workspace import Workspace
from tests.web.visitor import Visitor

DUO = {"heroes": ["thrall", "jaina"]}


def same_in_a_terminal(visitor, cli, monkeypatch, *flags):
    """Run the answer's commands, and return what the last one prints."""
    monkeypatch.chdir(visitor.root)
    *first, last = (shlex.split(command)[1:] for command in visitor.ticket.answer.commands)
    assert [cli(*words)[0] for words in first] == [0] * len(first)
    code, out, _ = cli(*last, *flags)
    assert code == 0
    return out


@pytest.mark.parametrize("game", game_names())
@pytest.mark.parametrize("page", ["/", "/group", "/workshop", "/table"])
def test_every_game_has_every_form(visitor, game, page):
    assert visitor.go(f"{page}?game={game}").status == 200
    assert f'?game={game}" aria-current="true"' in visitor.page


def test_an_answer_is_the_command_lines(visitor, cli, monkeypatch):
    visitor.go("/").press("ask", **DUO, difficulty="heroic", policy="casual", games="1200", seed="7").wait()
    answer = visitor.ticket.answer
    assert (answer.games, visitor.ticket.state) == (1200, "done")
    assert answer.sentences[0] in visitor.text
    assert answer.sentences[0] in same_in_a_terminal(visitor, cli, monkeypatch)
    assert visitor.download("csv").decode() == same_in_a_terminal(visitor, cli, monkeypatch, "--format", "csv")
    assert visitor.download("png").startswith(b"\x89PNG")


def test_a_wrong_table_is_explained_beside_its_field_and_the_form_keeps_its_values(visitor):
    visitor.go("/").press("ask", heroes=["thrall", "jaina", "tirion"], players="2")
    assert "needs 2 heroes" in visitor.text
    assert 'value="tirion" checked' in visitor.page
    assert "has 2 to 5 heroes" in visitor.post("/table", {"heroes": "thrall"}).errors()["heroes"]


def test_a_stopped_answer_stands_and_jobs_wait_their_turn(visitor, cli, monkeypatch):
    visitor.go("/").press("ask", **DUO, games="5m").wait(lambda own: "Sharpening" in own.text)
    first = visitor.address
    visitor.go("/").press("ask", **DUO, games="10")
    assert "Waiting for 1 other job" in visitor.text
    second = visitor.address
    visitor.go(first).press("stop")
    assert (visitor.ticket.state, 0 < visitor.ticket.answer.games < 5_000_000) == ("stopped", True)
    assert visitor.ticket.answer.sentences[0] in same_in_a_terminal(visitor, cli, monkeypatch)
    assert visitor.go(second).wait().ticket.state == "done"


@pytest.mark.slow
def test_a_restart_keeps_a_run_which_then_goes_on_to_the_same_answer(tmp_path, cli, monkeypatch):
    @contextlib.contextmanager
    def started():
        with contextlib.closing(JobQueue(workspace := Workspace(tmp_path))) as queue:
            yield Visitor(create_app(workspace, queue).test_client(), workspace, queue)

    with started() as visitor:
        address = visitor.go("/").press("ask", **DUO, games="40000").wait(lambda own: own.ticket.answer.games).address
    with started() as visitor:
        assert "Stopped. This is the answer so far." in visitor.go(address).text
        assert visitor.press("stop").wait().ticket.answer.games == 40_000
        assert visitor.ticket.answer.sentences[0] in same_in_a_terminal(visitor, cli, monkeypatch)


def test_two_runs_are_compared_and_a_run_has_a_report(visitor):
    numbers = [
        visitor.go("/").press("ask", **DUO, policy=level, games="400").wait().ticket.number
        for level in ("novice", "regular")
    ]
    visitor.go("/results").press("compare", run=list(map(str, numbers))).wait()
    assert "With the later run, more games are won than with the earlier run" in visitor.text
    assert "exactly two" in visitor.go("/results").press("compare", run=[str(numbers[0])]).text
    visitor.go(f"/results/{numbers[0]}").press("report").wait()
    assert b"A typical win: game" in visitor.download("page")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("question", "words"),
    [("add", "to join Jaina Proudmoore and Thrall"), ("levels", "on mythic"), ("why", "overrun"), ("tune", "smallest")],
)
def test_a_further_question_is_about_the_same_table(visitor, cli, monkeypatch, question, words):
    visitor.go("/").press("ask", **DUO, policy="casual", games="100").wait().press(f"next-{question}").wait()
    assert words in visitor.text
    assert "--heroes thrall,jaina --difficulty" in visitor.text
    assert "--policy casual" in visitor.text
    if question in ("why", "tune"):
        assert visitor.download("csv").decode() == same_in_a_terminal(visitor, cli, monkeypatch, "--format", "csv")


@pytest.mark.slow
def test_a_groups_record_and_log_give_a_skill_that_later_questions_offer(visitor, cli, monkeypatch):
    assert (
        "cannot have won 5 of 2" in visitor.go("/group").press("ask", **{"won:normal": "5", "played:normal": "2"}).text
    )
    log = (
        "game,difficulty,result\r\nWrath of the Lich King,heroic,lost\r\nWrath of the Lich King,heroic,won\r\n".encode(
            "utf-16"
        )
    )
    visitor.post("/group", {"won:normal": "4", "played:normal": "9", "name": "Friday <club>"}, ("My plays.CSV", log))
    assert "normal 4 of 9, heroic 1 of 2" in visitor.wait().text
    assert visitor.download("csv").decode() == same_in_a_terminal(visitor, cli, monkeypatch, "--format", "csv")
    visitor.go("/").press("ask", **DUO, policy="skill:groups/lich-king/friday-club.toml", games="100").wait()
    assert "friday-club" in visitor.ticket.answer.sentences[0]


@pytest.mark.slow
@pytest.mark.parametrize("game", game_names())
def test_every_game_answers_its_default_form_and_has_a_game_to_step_through(visitor, cli, monkeypatch, game):
    visitor.go(f"/?game={game}").press("ask", games="2000").wait()
    assert visitor.ticket.answer.sentences[0] in same_in_a_terminal(visitor, cli, monkeypatch)
    visitor.go(f"/results/{visitor.ticket.number}").press("pick-win").wait()
    answer = visitor.ticket.answer
    assert "This matches the stored row" in (story := same_in_a_terminal(visitor, cli, monkeypatch))
    assert all(line in story for turn in answer.turns[:-1] for line in turn.lines)
    assert answer.chances
    assert max(answer.chances) <= len(answer.turns) - 2
    assert answer.turns[2].title in visitor.go(f"/answers/{visitor.ticket.number}?turn=2").text
