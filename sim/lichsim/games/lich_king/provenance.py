"""How far each value of the content can be trusted."""

from collections.abc import Iterator
from typing import Annotated, Self

from pydantic import Field, model_validator

from lichsim.core.inputs import Model
from lichsim.core.names import advice

Standing = Annotated[str, Field(pattern=r"^(rulebook|transcribed( \w+)*|inferred|assumed|homebrew)$")]


class Sourced(Model):
    standing: Standing = "homebrew"
    standing_of: dict[str, Standing] = Field(default_factory=dict)
    """The keys of this table whose standing differs."""

    @model_validator(mode="after")
    def _check_keys(self) -> Self:
        for key in self.standing_of.keys() - type(self).model_fields.keys():
            raise ValueError(f"standing_of: unknown key {key!r}. {advice(key, list(type(self).model_fields))}")
        return self


def standings(model: Model, path: str = "") -> Iterator[tuple[str, str]]:
    """The dotted path and the standing of every table, and of every key whose standing is its own."""
    if isinstance(model, Sourced):
        yield path.rstrip("."), model.standing
        yield from ((path + key, standing) for key, standing in model.standing_of.items())
    for key, value in model:
        if isinstance(value, Model):
            yield from standings(value, f"{path}{key}.")
        elif isinstance(value, dict):
            for name, item in value.items():
                if isinstance(item, Model):
                    yield from standings(item, f"{path}{key}.{name}.")
