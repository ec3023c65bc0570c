"""The two files of a job: what was asked, and the answer so far. Every later release must read them."""

import time
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field

from lichsim.analysis.report.exhibits import Turn

ANSWERS, JOB_FILE, ANSWER_FILE = "answers", "job.json", "answer.json"
COPY = "game.toml"
"""A job keeps the game or the position as it was asked about, under this name, so that its command stays true."""
Chance = tuple[float, float, float]
"""A win rate, and the two ends of its interval."""


class Job(BaseModel):
    """A question. Its paths start from the workspace."""

    task: str
    title: str
    game: str
    settings: dict[str, Any] = {}
    """The settings, as the command line's flags would give them."""
    details: dict[str, Any] = {}
    """What else its task or its page needs:

    - `table`, `form`: the settings that further questions start from, and the values that the form had.
    - `question`, `kinds`: which further question this is, and the kinds of table that answer it.
    - `logs`, `group`: the play logs to fit, and the name for the profile.
    - `folder`, `pick`: a result folder, and which of its games.
    - `folders`, `names`: two result folders to compare, and what to call them.
    - `sides`: instead, the content files of each of two runs to play first, by its name.
    - `part`, `tested`: the path of a design's card, and the version's file if this is its test.
    - `file`, `step`: a saved game, and a hash of its moves so far.
    """
    uses: list[str] = []
    """Sentences that say which of the user's own content was played."""
    subject: tuple[str, str] | None = None
    """The shelf and the name of the design, game or position that it is about."""
    asked_at: float = Field(default_factory=time.time)


class Table(BaseModel):
    """A table, as a page shows it."""

    headings: list[str]
    rows: list[list[str]]
    is_number: list[bool]
    bars: list[Chance | None] = []


class Answer(BaseModel):
    """All that a page shows of a job's result."""

    is_final: bool = False
    error: str = ""
    sentences: list[str] = []
    details: list[str] = []
    """Further findings, which a page folds away."""
    notes: list[str] = []
    commands: list[str] = []
    table: Table | None = None
    files: dict[str, str] = {}
    """The path of each file that goes with it, by its kind: csv, png, page or content."""
    results: str = ""
    """The name of its result folder."""
    games: int = 0
    baseline_rate: float | None = None
    """In a comparison of one table, the win rate of the side that the other is held against."""
    plan: list[str] = []
    turns: list[Turn] = []
    chances: dict[int, Chance] = {}
    """The chance of winning as each of `turns` began, by its place there."""


def read_answer(folder: Path) -> Answer:
    """Return the answer in a job's folder, which is empty until there is one."""
    path = folder / ANSWER_FILE
    return Answer.model_validate_json(path.read_bytes()) if path.exists() else Answer()
