"""Files of named weights, which hold a set for each difficulty or one for all, and which set a scenario gets."""

import dataclasses
import functools
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from numpy.typing import ArrayLike
from pydantic import Field, create_model

from lichsim.api.policies import Policy, PolicyRequest
from lichsim.api.registry import find_game
from lichsim.api.scenarios import Scenario
from lichsim.content.names import advice, fold, match
from lichsim.content.reading import read_toml
from lichsim.content.validation import Model, Whole, validate
from lichsim.content.writing import toml_key
from lichsim.errors import InputError

FORMAT = 1
MOST_POINTS = 4000
"""No weight may be larger than this."""
ONLY_SET = "all"
"""The name of the one set in the file of a game that has no difficulties."""
Sets = Mapping[str, Mapping[str, int]]
"""The weights by name, under the name of each set."""


@functools.cache
def _model_of(names: Sequence[str]) -> type[Model]:
    """Return the pydantic model that checks one set of these weights."""
    fields: dict[str, Any] = dict.fromkeys(names, (Annotated[Whole, Field(ge=0, le=MOST_POINTS)], ...))
    return create_model("WeightSet", __base__=Model, **fields)


@dataclasses.dataclass(frozen=True)
class WeightSets:
    """Describes the named weights of one policy in one game, and reads and writes their files."""

    game: str
    policy: str
    names: tuple[str, ...]
    """The names of the weights, all of which every set must give."""
    parameters_from: Callable[[Mapping[str, int], Any], ArrayLike]
    """`parameters_from(weights, content)` turns one set into the numbers that the compiled policy reads."""
    hardness: str | None
    """The field of a difficulty that says how hard it is, or None if the game has no difficulties."""
    shipped: Path
    """The file of the weights that come with lichsim."""

    def read(self, path: Path) -> Sets:
        """Return the sets in a weights file. Raises InputError, naming the set and the weight, if it is not valid."""
        tables = read_toml(path)
        written = [tables.pop(key) for key in list(tables) if fold(key) == "format"]
        if [str(value).strip() for value in written] != [str(FORMAT)]:
            raise InputError(
                f"{path} is not a weights file of the {self.policy}, which starts with: format = {FORMAT}."
            )
        if self.hardness is None and [(fold(key), type(table)) for key, table in tables.items()] != [(ONLY_SET, dict)]:
            raise InputError(f"{path}: {self.game} has one set of weights, which stands under [{ONLY_SET}].")
        if not tables or not all(isinstance(table, dict) for table in tables.values()):
            raise InputError(f"{path}: weights stand under the name of a difficulty, such as [normal].")
        sets = {}
        for name, table in tables.items():
            try:
                sets[name] = validate(_model_of(self.names), table).model_dump()
            except InputError as error:
                raise InputError(f"{path}: [{name}] {error}") from None
        return sets

    def write(self, sets: Sets) -> bytes:
        """Return the contents of a weights file that holds these sets."""
        lines = [f"# Weights of the {self.policy} for {self.game}, from `lichsim train`.", f"format = {FORMAT}"]
        for name, weights in sets.items():
            lines += ["", f"[{toml_key(name)}]", *(f"{key} = {value}" for key, value in weights.items())]
        return "\n".join([*lines, ""]).encode()

    def set_for(self, sets: Sets, content: Any, difficulty: str) -> Mapping[str, int]:
        """Return the set named after a difficulty or, if there is none, the one that is nearest in hardness."""
        hardness = self.hardness
        if hardness is None:
            return next(iter(sets.values()))
        known = find_game(self.game).boxed_content.difficulties | content.difficulties
        keys = {fold(name): key for key, details in known.items() for name in (*details.also_called, key)}
        for name in sets:
            if fold(name) not in keys:
                raise InputError(
                    f"the {self.policy}'s weights name no difficulty in [{name}]. {advice(name, list(known))}"
                )

        def distance(name: str) -> tuple[bool, int]:
            offered, wanted = (getattr(known[key], hardness) for key in (keys[fold(name)], difficulty))
            return keys[fold(name)] != difficulty, abs(offered - wanted)

        return sets[min(sets, key=distance)]

    def _parameters(self, sets: Sets, content: Any, scenario: Scenario) -> ArrayLike:
        return self.parameters_from(self.set_for(sets, content, scenario.axes.get("difficulty", ONLY_SET)), content)

    def configure(self, policy: Policy, request: PolicyRequest) -> Policy:
        """Return the policy with the weights that were asked for, as in `heuristic:mythic` or `heuristic:my.toml`."""
        if not request.argument:
            return dataclasses.replace(policy, parameters=functools.partial(self._parameters, shipped_sets(self)))
        if request.path.suffix or request.path.is_file() or self.hardness is None:
            name, sets, origin = request.path.name, self.read(request.path), request.path.resolve()
        else:
            difficulties = find_game(self.game).boxed_content.difficulties
            names = {key: difficulties[key].also_called for key in shipped_sets(self)}
            name = match(request.argument, names, "weight set")
            sets, origin = {name: shipped_sets(self)[name]}, None
        return policy.with_argument(name, parameters=functools.partial(self._parameters, sets), origin=origin)


@functools.cache
def shipped_sets(sets: WeightSets) -> Sets:
    """Return the weights that come with lichsim, which are read only once."""
    return sets.read(sets.shipped)
