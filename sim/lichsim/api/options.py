"""Describes a game's options, so that a front end such as the command line can offer them."""

from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from lichsim.content.names import fold


@dataclass(frozen=True)
class Option:
    """Describes one field of a game's options model, as in `Annotated[int, Option("N", "Cards in a hand.")]`.

    A field without one is still offered, with its pydantic `description` as the help.
    """

    placeholder: str
    """What stands for the value in the help, such as `NAME,...`. It is empty for a switch, which takes no value."""
    help: str
    """A sentence that says what the option does."""
    aliases: tuple[str, ...] = ()
    """Other names under which the option can be given."""
    adds_variants: bool = False
    """True means that the option asks for variants of the content, so only `run` takes it."""
    is_for_runs: bool = False
    """True means that only `run` takes the option, though it adds no variants."""
    affects_check: bool = False
    """True means that the option changes what `check` accepts, so `check` takes it too."""
    names_a_file: bool = False
    """True means that the value is the path of a TOML file, so the browser app asks for the file itself."""

    @property
    def is_for_one_table(self) -> bool:
        """Whether the studies and single games take the option too."""
        return not (self.adds_variants or self.is_for_runs)


def options_of(model: type[BaseModel]) -> dict[str, Option]:
    """Return the description of each field of an options model."""

    def described(field: Any) -> Option:
        given = (mark for mark in field.metadata if isinstance(mark, Option))
        is_switch = field.annotation is bool and field.default is False
        return next(given, Option("" if is_switch else "VALUE", field.description or ""))

    return {name: described(field) for name, field in model.model_fields.items()}


def option_names(model: type[BaseModel]) -> dict[str, str]:
    """Return the field that each name and alias stands for. The names are folded, as `names.fold` does."""
    return {fold(name): field for field, option in options_of(model).items() for name in (field, *option.aliases)}
