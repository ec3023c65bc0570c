"""Puts questions to some results. Commands, notebooks and the report all ask here, so they get the same numbers."""

import functools
import logging
from typing import Any

from lichsim.analysis.dataset import Dataset
from lichsim.analysis.kinds import KINDS, Kind, function_named
from lichsim.analysis.selection import cell_columns_named
from lichsim.analysis.tables.answer import Answer, Question
from lichsim.analysis.tables.cards import without_blanks
from lichsim.analysis.tables.compare import compare
from lichsim.analysis.tables.limits import with_limits
from lichsim.content.names import fold, match
from lichsim.errors import InputError
from lichsim.text import call

logger = logging.getLogger("lichsim")


class Questions:
    """Answers the questions in `KINDS` about one set of games, and logs each answer's caveats."""

    def __init__(self, dataset: Dataset) -> None:
        self.with_blanks = dataset
        self.dataset = without_blanks(dataset)
        self._cache: dict[str, Any] = {}

    @functools.cached_property
    def offered(self) -> dict[str, Kind]:
        """The kinds that users can ask these results for, by name."""
        offered: dict[str, Kind] = {}
        for kind in KINDS:
            if not kind.is_comparison:
                for name in kind.names_in(self.dataset):
                    offered.setdefault(name, kind)
        return offered

    def name_of(self, asked: str, *other_names: str) -> str:
        """Return the name that a user means, among the kinds offered and `other_names`, or raise InputError."""
        wanted = fold(str(asked))
        if wanted == "board":
            raise InputError(f"a board belongs to one game. Draw it with {call('replay', 'DIR', board='board.png')}")
        synonyms: dict[str, list[str]] = {name: [] for name in (*self.offered, *other_names)}
        for kind in KINDS:
            names = kind.names_in(self.dataset)
            if not names and kind.if_not_offered and wanted == kind.name:
                raise InputError(kind.if_not_offered.format(title=self.dataset.metadata.title, name=kind.name))
            if kind.game_names and kind.keeps_name:
                for name in names:
                    synonyms[name].append(kind.name)
        return match(str(asked), synonyms, "kind")

    def ask(self, asked: str, by: Any = None) -> Answer:
        """Answer the kind that a user names, split further by the cell columns that the user names."""
        name = self.name_of(asked)
        return self.answer(self.offered[name], name, cell_columns_named(self.dataset, by))

    def answer(self, kind: Kind, name: str, by: list[str]) -> Answer:
        """Answer one kind under one of its names, split further by the cell columns `by`."""
        question = Question(kind, name, by, self.dataset, self.with_blanks, self._cache)
        answer: Answer = function_named(__package__, kind.table)(question)
        # A comparison finds its own limits, row by row.
        return _logged(answer if kind.is_comparison else with_limits(answer, self.with_blanks))

    def compare(self, by: Any, baseline: Any, within: Any, margin: Any, names: tuple[str, str], **more: Any) -> Answer:
        """Compare these games with a baseline. The arguments are those of `tables.compare.compare`."""
        return _logged(compare(self.with_blanks, by, baseline, within, margin, names, **more))


def _logged(answer: Answer) -> Answer:
    for sentence in answer.caveats.sentences:
        logger.warning("%s", sentence)
    return answer
