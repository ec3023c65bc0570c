"""The heuristic's weights file, which holds a set for each difficulty, and which set a table gets."""

import dataclasses
import functools
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, create_model

from lichsim.core.errors import InputError
from lichsim.core.game import Table
from lichsim.core.inputs import Model, Whole, validate
from lichsim.core.names import advice, fold, match
from lichsim.core.policies import Policy, Request
from lichsim.core.reading import read_toml
from lichsim.games.lich_king.content import Content
from lichsim.games.lich_king.game import GAME
from lichsim_policies.lich_king.heuristic.weights import WEIGHT_NAMES, parameters_from

SHIPPED = Path(__file__).with_name("weights.toml")
FORMAT = 1
MOST_POINTS = 4000
Sets = Mapping[str, Mapping[str, int]]

_fields: dict[str, Any] = dict.fromkeys(WEIGHT_NAMES, (Annotated[Whole, Field(ge=0, le=MOST_POINTS)], ...))
_WeightSet = create_model("WeightSet", __base__=Model, **_fields)


def read_sets(path: Path) -> Sets:
    tables = read_toml(path)
    written = [tables.pop(key) for key in list(tables) if fold(key) == "format"]
    if [str(value).strip() for value in written] != [str(FORMAT)]:
        raise InputError(f"{path} is not a weights file of the heuristic, which starts with: format = {FORMAT}.")
    if not tables or not all(isinstance(table, dict) for table in tables.values()):
        raise InputError(f"{path}: weights stand under the name of a difficulty, such as [normal].")
    sets = {}
    for name, table in tables.items():
        try:
            sets[name] = validate(_WeightSet, table).model_dump()
        except InputError as error:
            raise InputError(f"{path}: [{name}] {error}") from None
    return sets


def write_sets(sets: Sets) -> bytes:
    lines = ["# Weights of the Lich King heuristic, from `lichsim train`.", f"format = {FORMAT}"]
    for name, weights in sets.items():
        header = name if name.isascii() and name.replace("-", "").isalnum() else json.dumps(name, ensure_ascii=False)
        lines += ["", f"[{header}]", *(f"{key} = {value}" for key, value in weights.items())]
    return "\n".join([*lines, ""]).encode()


@functools.cache
def shipped_sets() -> Sets:
    return read_sets(SHIPPED)


def set_for(sets: Sets, content: Content, difficulty: str) -> Mapping[str, int]:
    """The set of that name or, if there is none, that of the difficulty with the nearest number of piles."""
    known = GAME.boxed_content.difficulties | content.difficulties
    keys = {fold(name): key for key, details in known.items() for name in (*details.also_called, key)}
    for name in sets:
        if fold(name) not in keys:
            raise InputError(f"the heuristic's weights name no difficulty in [{name}]. {advice(name, list(known))}")

    def distance(name: str) -> tuple[bool, int]:
        return keys[fold(name)] != difficulty, abs(known[keys[fold(name)]].piles - known[difficulty].piles)

    return sets[min(sets, key=distance)]


def _parameters(sets: Sets, content: Content, table: Table) -> list[int]:
    return parameters_from(set_for(sets, content, table.axes["difficulty"]), content)


def configure(policy: Policy, request: Request) -> Policy:
    """`heuristic`, `heuristic:mythic` or `heuristic:weights.toml`."""
    if not request.argument:
        return dataclasses.replace(policy, parameters=functools.partial(_parameters, shipped_sets()))
    if request.path.suffix or request.path.is_file():
        name, sets, origin = request.path.name, read_sets(request.path), request.path.resolve()
    else:
        names = {key: GAME.boxed_content.difficulties[key].also_called for key in shipped_sets()}
        name = match(request.argument, names, "weight set")
        sets, origin = {name: shipped_sets()[name]}, None
    return policy.with_argument(name, parameters=functools.partial(_parameters, sets), origin=origin)
