"""One job in a worker's hands: its settings, its folder, and the way to publish its answer."""

import math
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from lichsim.analysis.display import columns_of, csv_text, records
from lichsim.analysis.files import figure_bytes, write_file
from lichsim.analysis.words import NOTICE
from lichsim.execution.runner import Progress
from lichsim.text import for_shell
from lichsim.web.jobs.records import ANSWER_FILE, ANSWERS, JOB_FILE, Answer, Job, Table, read_answer

_MOST_ROWS = 200
_LABELS = ("lineup", "players", "difficulty", "policy", "mistakes", "variant")


def _as_shown(table: pd.DataFrame) -> Table:
    """Return a table in words, without the labels that are the same in every row, which the sentences give."""
    table = table.head(_MOST_ROWS)
    alike = [name for name in _LABELS if name in table and table[name].nunique() == 1]
    columns = columns_of(table.drop(columns=[*alike, "cell"], errors="ignore"))
    is_rate = {"win_rate", "ci_low"} <= set(table) and not {"difference", "effect", "worth"} & set(table)
    bars = table[["win_rate", "ci_low", "ci_high"]].to_numpy(float).tolist() if is_rate else []
    return Table(
        headings=[column.heading for column in columns],
        rows=list(map(list, zip(*(column.texts for column in columns), strict=True))),
        is_number=[column.numbers is not None for column in columns],
        bars=[None if any(map(math.isnan, bar)) else bar for bar in bars],
    )


class Work:
    """The job with this number. `notes` fills with what the library says, and `progress` reaches the page."""

    def __init__(self, number: int, notes: list[str], progress: Progress) -> None:
        self.number, self.notes, self.progress = number, notes, progress
        self.folder = Path(ANSWERS, str(number))
        self.job = Job.model_validate_json((self.folder / JOB_FILE).read_bytes())
        self.settings, self.details = self.job.settings, self.job.details

    def publish(
        self,
        sentences: Sequence[str],
        calls: Sequence[str],
        table: pd.DataFrame | None = None,
        figure: Figure | None = None,
        shown: pd.DataFrame | None = None,
        files: dict[str, Path | None] | None = None,
        **more: Any,
    ) -> None:
        """Replace the answer. `table` is for downloading, and `shown` for the page if that should differ."""
        paths = {kind: path.as_posix() for kind, path in (files or {}).items() if path}
        if table is not None:
            whole = table.assign(**{NOTICE: table.attrs[NOTICE]}) if table.attrs.get(NOTICE) else table
            paths["csv"] = self._keep("csv", csv_text(whole.columns, records(whole)).encode())
            more["table"] = _as_shown(table if shown is None else shown)
        if figure is not None:
            paths["png"] = self._keep("png", figure_bytes(figure, "png"))
        notes = [note for note in self.notes if note not in (*sentences, *more.get("details", ()))]
        said = {"sentences": sentences, "notes": notes, "commands": list(map(for_shell, calls)), "files": paths}
        self._write(Answer.model_validate({"is_final": True, **said, **more}))

    def _keep(self, suffix: str, data: bytes) -> str:
        """Write a file under a new name, so that an answer never comes with the table or the figure of another."""
        path = self.folder / f"answer-{uuid.uuid4().hex[:8]}.{suffix}"
        write_file(path, data)
        return path.as_posix()

    def _write(self, answer: Answer) -> None:
        write_file(self.folder / ANSWER_FILE, answer.model_dump_json().encode())
        for path in self.folder.glob("answer-*") if answer.is_final else ():
            if path.as_posix() not in answer.files.values():
                path.unlink()

    def fail(self, message: str) -> None:
        """Add an error to whatever has been answered so far."""
        self._write(read_answer(self.folder).model_copy(update={"error": message}))
