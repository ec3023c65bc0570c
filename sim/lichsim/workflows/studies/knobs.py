"""Finds the knobs that a user allows a study to move, and moves them. A knob is a value of the content with a step."""

import dataclasses
import fnmatch
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from lichsim.api.diagnostics import Severity
from lichsim.api.queries import knobs_in
from lichsim.content.knobs import Knob, is_numeric
from lichsim.content.names import fold, nearest
from lichsim.content.overlay import Layer
from lichsim.content.paths import KeyPath, dotted, find, nested, split_path, value_at
from lichsim.content.provenance import ASSUMED, part_of, sourced_tables
from lichsim.content.shapes import shape_of
from lichsim.errors import InputError
from lichsim.experiment.experiment import Experiment
from lichsim.experiment.variants import number_range

_HINT = "`lichsim show knobs` lists them."


def _fits(knob: Knob, pattern: Sequence[str]) -> bool:
    """Return whether a pattern names this knob, or a table that holds it."""
    wanted = ["*".join(map(fold, part.split("*"))) for part in pattern]
    return len(wanted) <= len(knob.path) and all(map(fnmatch.fnmatchcase, map(fold, knob.path), wanted))


def _is_beside(knob: Knob, path: KeyPath) -> bool:
    """Return whether a number belongs to the same component as a knob that is in play, and so is in play too.

    A component is an entry of a table, such as one hero. A table that holds a knob directly counts as one component
    for the values nested in it, as a die's faces go with the number of dice.
    """
    return knob.path[:2] == path[:2] or (len(knob.path) == 2 < len(path) and knob.path[0] == path[0])


def _named(experiment: Experiment, playing: list[Knob], text: str) -> list[Knob]:
    """Return the knobs that a user's text names, or raise InputError. A number beside a knob in play counts too."""
    if fold(text) == "all":
        return playing
    pattern = split_path(text)
    if found := [knob for knob in playing if _fits(knob, pattern)] or [
        knob for knob in playing if len(pattern) == 1 and fold(knob.path[-1]) == fold(text)
    ]:
        return found
    data, guess = (
        experiment.content.model_dump(mode="json"),
        nearest(text, {knob.name: knob.path[-1:] for knob in playing}),
    )
    if "*" in text:
        raise InputError(f"knobs: no knob in these games fits {text!r}. {_HINT}")
    try:
        path = find(data, shape_of(experiment.game.content_model), pattern)
    except InputError as error:
        hint = f"unknown knob {text!r}. Did you mean '{guess}'? {_HINT}" if guess and len(pattern) == 1 else error
        raise InputError(f"knobs: {hint}") from None
    if found := [knob for knob in playing if _fits(knob, path)]:
        return found
    if not is_numeric(value_at(data, path)) or not any(_is_beside(knob, path) for knob in playing):
        raise InputError(f"knobs: {dotted(path)} holds no number that these games play with. {_HINT}")
    return [Knob(path, value_at(data, path))]


def allowed_knobs(experiment: Experiment, asked: Sequence[str]) -> dict[str, tuple[Knob, range | None]]:
    """Return the knobs that a user asked for, by name, or the usual ones if none were asked for.

    Each comes with the values that it may take, if the user gave a range, as in `numbers.actions=3..5`.
    """
    playing = knobs_in(experiment.game, experiment.content, experiment.scenarios())
    if not asked:
        return {knob.name: (knob, None) for knob in playing if knob.is_main}
    allowed = {}
    for text in asked:
        key, equals, bounds = text.partition("=")
        values = number_range(bounds)
        if equals and values is None:
            raise InputError(f"knobs: {text!r} has no range after its equals sign. Write one, as in {key}=3..5.")
        for knob in _named(experiment, playing, key):
            if values is not None and (type(knob.value) is not int or knob.value not in values):
                raise InputError(f"knobs: {knob.name} is {knob.value} now. Give a range that holds that, or none.")
            allowed[knob.name] = (knob if values is None else dataclasses.replace(knob, turn=int.__add__), values)
    for name, (knob, _) in allowed.items():
        for other, (inner, _) in allowed.items():
            if other != name and inner.path[: len(knob.path)] == knob.path:
                raise InputError(f"knobs: {other} is a part of {name}. Name one of them.")
    return allowed


def _changes(experiment: Experiment, moves: Iterable[tuple[Knob, int]]) -> dict[KeyPath, Any]:
    """Return the new values. Where several knobs change one whole number, their changes add up."""
    values: dict[KeyPath, Any] = {}
    for knob, steps in moves:
        for path, value in {knob.path: knob.at(steps), **knob.also(steps)}.items():
            if path in values and type(value) is int:
                value += values[path] - (value_at(part_of(experiment.content, path), path) or 0)
            values[path] = value
    return values


def moved(experiment: Experiment, steps: Mapping[str, tuple[Knob, int]]) -> Any:
    """Return the content with each knob moved by its steps. Raises InputError where that is no playable game."""
    game = experiment.game
    layers = [Layer(nested(path, value)) for path, value in _changes(experiment, steps.values()).items()]
    # A study's guess is no owner's correction, so an assumed table stays assumed.
    owners = {knob.path[:length] for knob, _ in steps.values() for length in range(1, len(knob.path))}
    assumed = [path for path, table in sourced_tables(experiment.content, within=owners) if table.standing == ASSUMED]
    layers += [Layer(nested((*path, "standing"), ASSUMED)) for path in assumed]
    content = game.content_with(layers, experiment.content)
    known_hazards = game.diagnostics(experiment.content, Severity.HAZARD)
    for hazard in game.diagnostics(content, Severity.HAZARD)[len(known_hazards) :]:
        raise InputError(str(hazard))
    if game.info.entrant_table in {knob.path[0] for knob, _ in steps.values()}:
        # What a player brings, such as a deck, is checked against the rules as the scenarios are listed.
        game.scenarios(content, experiment.options)
    return content


def meanings_of(knobs: Iterable[Knob]) -> list[str]:
    """Return what the findings must say about these knobs' steps, each sentence once."""
    return list(dict.fromkeys(knob.meaning for knob in knobs if knob.meaning))


def value_in_words(value: Any) -> str:
    """Write a knob's value. A list has no commas, so that it can be part of a variant's name."""
    return f"[{' '.join(map(str, value))}]" if isinstance(value, list) else str(value)


def knob_listing(experiment: Experiment) -> Iterator[dict[str, Any]]:
    """Yield a row for each knob, with its value and where a step each way takes it, for `show knobs`."""
    for knob in knobs_in(experiment.game, experiment.content, experiment.scenarios()):
        values = {"down": knob.at(-1), "value": knob.value, "up": knob.at(1)}
        for name, steps in (("down", -1), ("up", 1)):
            try:
                moved(experiment, {knob.name: (knob, steps)})
            except InputError:
                values[name] = "none"
        yield {
            "knob": knob.name,
            **{name: value_in_words(value) for name, value in values.items()},
            "by_default": knob.is_main,
        }
