"""The edits that `tune` may make: so many steps of each allowed knob."""

import itertools
from collections.abc import Sequence
from typing import Any

from lichsim.content.knobs import Knob
from lichsim.errors import InputError
from lichsim.experiment.experiment import Experiment
from lichsim.workflows.studies.knobs import allowed_knobs, moved, value_in_words
from lichsim.workflows.studies.tuning_search import Edit

MOST_KNOBS, MOST_STEPS = 200, 100
UNCHANGED = "no change"


class Edits:
    def __init__(self, experiment: Experiment, asked: Sequence[str], steps: int) -> None:
        self.experiment, self.steps = experiment, steps
        allowed = allowed_knobs(experiment, asked)
        if len(allowed) > MOST_KNOBS:
            raise InputError(f"knobs: that is {len(allowed):,}, and the most is {MOST_KNOBS}. Name fewer.")
        self.knobs = [knob for knob, _ in allowed.values()]
        self._contents: dict[Edit, Any] = {}
        self.reach = [self._reach(place, knob, values) for place, (knob, values) in enumerate(allowed.values())]
        if all(len(own) == 1 for own in self.reach):
            raise InputError("knobs: none of these can move a step and leave a playable game.")

    def _reach(self, place: int, knob: Knob, values: range | None) -> range:
        """As far each way as is allowed, and playable with nothing else changed."""
        if values is not None and max(knob.value - values[0], values[-1] - knob.value) > MOST_STEPS:
            raise InputError(
                f"knobs: {knob.name} is {knob.value}, and can move {MOST_STEPS} either way. Narrow its range."
            )
        ends = []
        for sign in (-1, 1):
            steps = range(sign, sign * (1 + (self.steps if values is None else MOST_STEPS)), sign)
            allowed = (step for step in steps if values is None or knob.at(step) in values)
            edits = ((0,) * place + (step,) + (0,) * (len(self.knobs) - place - 1) for step in allowed)
            ends.append(sign * len(list(itertools.takewhile(self.is_playable, edits))))
        return range(ends[0], ends[1] + 1)

    def content_of(self, edit: Edit) -> Any:
        """None if it is no playable game."""
        if edit not in self._contents:
            steps = {knob.name: (knob, own) for knob, own in zip(self.knobs, edit, strict=True) if own}
            try:
                self._contents[edit] = moved(self.experiment, steps)
            except InputError:
                self._contents[edit] = None
        return self._contents[edit]

    def is_playable(self, edit: Edit) -> bool:
        return self.content_of(edit) is not None

    def in_words(self, edit: Edit) -> str:
        moves = zip(self.knobs, edit, strict=True)
        told = [
            f"{knob.name} {value_in_words(knob.value)} to {value_in_words(knob.at(own))}" for knob, own in moves if own
        ]
        return "; ".join(told) or UNCHANGED
