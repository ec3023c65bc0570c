"""The edits that `tune` may make. An edit gives each allowed knob a number of steps, up or down."""

import itertools
from collections.abc import Sequence
from typing import Any

from lichsim.api.queries import explanations
from lichsim.content.knobs import Knob, is_numeric
from lichsim.content.paths import dotted, value_at
from lichsim.content.provenance import part_of
from lichsim.errors import InputError
from lichsim.experiment.experiment import Experiment
from lichsim.workflows.studies.knobs import allowed_knobs, moved, value_in_words
from lichsim.workflows.studies.tuning_search import Edit

MOST_KNOBS, MOST_STEPS = 200, 100
UNCHANGED = "no change"


def _whole_of(content: Any, knob: Knob) -> Knob:
    """Return the knob of the list that a knob is an item of, or else that knob."""
    values = value_at(part_of(content, knob.path[:-1]), knob.path[:-1])
    return Knob(knob.path[:-1], values) if is_numeric(values) else knob


class Edits:
    """The knobs that `tune` may move, how far each can go, and the content that each edit gives."""

    def __init__(self, experiment: Experiment, asked: Sequence[str], steps: int, whole_lists: bool = False) -> None:
        """With `whole_lists`, the items of a list move together, though the game makes a knob of each."""
        self.experiment, self.steps = experiment, steps
        allowed = allowed_knobs(experiment, asked)
        if whole_lists:
            wholes = (_whole_of(experiment.content, knob) for knob, _ in allowed.values())
            allowed = {knob.name: (knob, None) for knob in wholes}
        if len(allowed) > MOST_KNOBS:
            raise InputError(f"knobs: that names {len(allowed):,} knobs, and the most is {MOST_KNOBS}. Name fewer.")
        self.knobs = [knob for knob, _ in allowed.values()]
        self._contents: dict[Edit, Any] = {}
        self.reach = [self._reach(place, knob, values) for place, (knob, values) in enumerate(allowed.values())]
        if all(len(reach) == 1 for reach in self.reach):
            raise InputError("knobs: none of these can move a step and leave a playable game.")

    def _reach(self, place: int, knob: Knob, values: range | None) -> range:
        """Return the steps that a knob may take: as far each way as is allowed, and playable on its own."""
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
        """Return the content with an edit made, or None if that is not a playable game."""
        if edit not in self._contents:
            steps = {knob.name: (knob, step) for knob, step in zip(self.knobs, edit, strict=True) if step}
            try:
                self._contents[edit] = moved(self.experiment, steps)
            except InputError:
                self._contents[edit] = None
        return self._contents[edit]

    def is_playable(self, edit: Edit) -> bool:
        """Return whether an edit leaves a playable game."""
        return self.content_of(edit) is not None

    def in_words(self, edit: Edit, joint: str = "") -> str:
        """Write an edit, such as "numbers.actions 4 to 5". `joint` follows each knob's name."""
        moves = zip(self.knobs, edit, strict=True)
        changes = [
            f"{knob.name}{joint} {value_in_words(knob.value)} to {value_in_words(knob.at(step))}"
            for knob, step in moves
            if step
        ]
        return "; ".join(changes) or UNCHANGED

    def house_rules(self, edit: Edit) -> list[str]:
        """Return a sentence for each change in an edit, which could be read out at the table."""
        moves = [(knob, steps) for knob, steps in zip(self.knobs, edit, strict=True) if steps]
        return list(dict.fromkeys(self._house_rule(knob, steps, edit) for knob, steps in moves))

    def _house_rule(self, knob: Knob, steps: int, edit: Edit) -> str:
        """Word one change. For a number on a card, which has no wording of its own, say how the card now reads."""
        if knob.wording:
            return knob.wording(knob.value, knob.at(steps))
        game, content = self.experiment.game, self.experiment.content
        owner = value_at(content.model_dump(mode="json"), knob.path[:2])
        name = owner.get("name") if isinstance(owner, dict) else None
        before, after = explanations(game, content), explanations(game, self.content_of(edit))
        for length in range(len(knob.path) - 1, 1, -1):
            if before.get(path := dotted(knob.path[:length])) != after.get(path):
                return f"{name or knob.path[1]} now reads: {after[path]}"
        what = " ".join(knob.path[2:] if name else knob.path).replace("_", " ")
        values = f"{value_in_words(knob.at(steps))}, instead of {value_in_words(knob.value)}"
        return f"For {name}, the number of {what} is {values}." if name else f"Set {what} to {values}."
