"""The tasks on one game or position."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from lichsim.analysis.overview import lead_cell
from lichsim.analysis.picks import pick_game, typical_game
from lichsim.analysis.players import who
from lichsim.analysis.report.exhibits import Turn, turns_in
from lichsim.api.picture import Picture
from lichsim.constants import Outcome
from lichsim.content.reading import read_toml
from lichsim.execution.results import load
from lichsim.execution.stored_games import StoredGame
from lichsim.experiment.settings import Settings
from lichsim.play.live_game import Bots, Decision, LiveGame
from lichsim.play.rollouts import Request, Rollouts
from lichsim.play.stepper import Stepper
from lichsim.text import call
from lichsim.web.jobs.records import COPY
from lichsim.web.jobs.work import Work
from lichsim.workflows import advise as advising
from lichsim.workflows.advice.estimates import Chance, priced
from lichsim.workflows.advice.figures import chances_chart, moves_chart
from lichsim.workflows.advice.review import chances_at
from lichsim.workflows.advice.review_words import lessons_in_words, skill_in_words
from lichsim.workflows.play import policies_of
from lichsim.workflows.saved_games import saved_game_in
from lichsim.workflows.sitting import Sitting


def _sitting_in(path: Path) -> Sitting:
    saved = saved_game_in(read_toml(path), path)
    return Sitting(saved, policies_of(saved, Settings()))


def open_game(work: Work) -> None:
    """Compile all that a saved game needs, so that the server finds it in the cache."""
    saved = saved_game_in(read_toml(path := Path(work.details["file"])), path)
    saved.people, saved.moves = [], []
    Sitting(saved, policies_of(saved, Settings()))
    work.publish([], [])


def advise(work: Work) -> None:
    """Advise on a position, or on the next move of a saved game."""
    path = work.folder / COPY
    advice = advising.advise(path, work.settings)
    table, outlook = pd.DataFrame(advice.rows()), advice.outlook()
    shown = table[["action", "win_rate", "ci_low", "ci_high"]].rename(columns={"action": "first move"})
    shown.insert(1, "=", ["=" * (is_tied and rank > 0) for rank, is_tied in enumerate(table["as_good_as_best"])])
    calls, plan = [call("advise", path.as_posix(), **work.settings)], advice.plan() or [table["action"][0]]
    work.publish(outlook, calls, table, moves_chart(table, outlook[0]), shown, plan=plan)


def _pictures(live: LiveGame, starts: Mapping[int, Decision]) -> dict[int, Picture]:
    """Return the board as each turn began, and under 0 as the game stands, if it has a board."""
    stepper, states = live.stepper, {turn: own.state for turn, own in starts.items()} | {0: live.state}
    draw = stepper.game.presenter.picture
    return {turn: draw(stepper.content, stepper.scenario, state) for turn, state in states.items()} if draw else {}


def _whose_chances(seat: str | None, players: str) -> str:
    chance = f"the chance that {seat} wins" if seat else "the chance of winning"
    return f"Each turn shows {chance}, if {players} played on."


def _publish_game(work: Work, sentences: list[str], command: str, curve: Mapping[int, Chance], **more: Any) -> None:
    table = pd.DataFrame([{"turn": turn, **chance._asdict()} for turn, chance in curve.items()])
    work.publish(sentences, [command], table, chances_chart(curve, sentences[0]), chances=curve, **more)


def review(work: Work) -> None:
    """Review a saved game, and lay it out turn by turn."""
    path = work.folder / COPY
    found = advising.review([path], work.settings)
    ((_, players, reviewed),) = found.games
    sitting, starts = _sitting_in(path), dict[int, Decision]()
    for decision, _, _ in sitting.decisions():
        starts.setdefault(decision.state.turn, decision)
    pictures, standing = _pictures(sitting.live, starts), f"The game is {reviewed.ending}."
    sentences = [f"{standing} {_whose_chances(reviewed.seat, players)}", *lessons_in_words(reviewed, players)]
    sentences += [skill_in_words(found.skill, found.named_skills)] if found.skill else []
    turns = turns_in(sitting.story(None), pictures, Turn("The end", [standing], pictures.get(0)))
    _publish_game(work, sentences, call("advise", path.as_posix(), review=True), reviewed.curve, turns=turns)


def _stored_game(folder: str, pick: str) -> StoredGame:
    dataset = load(folder)._dataset
    if pick == "closest":
        return StoredGame(dataset, *pick_game(dataset, pick))
    return StoredGame(dataset, *typical_game(lead_cell(dataset), Outcome[pick.upper()]))


def replay(work: Work) -> None:
    """Lay out a stored game turn by turn, with the chance of winning as each began."""
    folder = work.details["folder"]
    stored = _stored_game(folder, work.details["pick"])
    game, cell = stored.game, stored.cell
    live = LiveGame(Stepper(game, stored.content, cell.scenario))
    bots = Bots(game, stored.content, cell.scenario, cell.policies, cell.mistakes)
    live.start(stored.seed, stored.index)
    bots.begin(stored.seed, stored.index)
    starts, own_starts = dict[int, Decision](), dict[int, Decision]()
    while not live.is_over:
        decision = live.decision()
        starts.setdefault(decision.state.turn, decision)
        if not game.info.competitive or decision.state.seat == 0:
            own_starts.setdefault(max(1, decision.state.turn), decision)
        live.apply(bots.choose(decision))
    rollouts = Rollouts(game, stored.content, cell.scenario, cell.policies[0], seed=0, mistakes=cell.mistakes)
    decisions = list(own_starts.values())
    chances = chances_at(rollouts, decisions, *priced(rollouts, Request(decisions[len(decisions) // 2].state, 0, 0)))
    pictures, story = _pictures(live, starts), game.presenter.narrate(stored.content, cell.scenario, stored.log)
    turns = turns_in(story, pictures, Turn("The end", [f"Outcome: {stored.ending()}."], pictures.get(0)))
    seat = cell.scenario.lineup[0] if game.info.competitive else None
    whose = _whose_chances(seat, who(cell.policies[0].name, cell.mistakes))
    sentences = [f"Outcome: {stored.ending()}. {whose}", *stored.heading.splitlines()]
    command = call("replay", folder, cell=stored.stored["cell"], index=stored.index)
    curve = dict(zip(own_starts, chances, strict=True))
    _publish_game(work, sentences, command, curve, turns=turns, results=Path(folder).name)


TASKS: dict[str, Callable[[Work], None]] = {"open": open_game, "advise": advise, "review": review, "replay": replay}
