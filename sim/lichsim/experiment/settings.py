"""The settings that the experiments of every game have."""

import logging
import re
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, field_validator

from lichsim.analysis.precision import games_needed
from lichsim.constants import DEFAULT_GAME
from lichsim.content.numerals import shown
from lichsim.content.validation import Model, Whole, share, split_list
from lichsim.experiment.layers import assignments
from lichsim.experiment.variants import named_variants, swept_values

DEFAULT_GAMES = 1000
logger = logging.getLogger("lichsim")


def _chance(value: Any) -> float:
    # Rounding makes one cell of a computed 0.30000000000000004 and a written 0.3.
    return abs(round(share(value, 0, 1), 9))


def _check_commas(text: str) -> None:
    """Commas separate chances, so catch one that may be meant as a decimal comma, as in 0,05 or 2,5%."""
    pair = re.fullmatch(r"(\d{1,3}),(\d{1,9})( ?%)?", text.strip())
    if not pair or pair[2] == "0":
        return
    first, second, percent = pair[1], pair[2], "%" * bool(pair[3])
    one, is_padded = f"{first}.{second}{percent}", second != str(int(second))
    if first == "0" and not is_padded and (percent or second == "1"):
        logger.warning("mistakes: %s is read as two chances, 0 and %s. For one, write %s.", text, second + percent, one)
    elif first == "0" or percent:
        two = f"{first}%,{int(second)}%"
        raise ValueError(f"{shown(text)} could be one chance or two. Write {one} for one, or {two} for two.")


def _chances(asked: Any) -> Any:
    """Return the rates of mistakes as a list, and refuse any that could be read in two ways."""
    for item in asked if isinstance(asked, list | tuple) else [asked]:
        if isinstance(item, str):
            _check_commas(item)
    chances = split_list(asked)
    if any("%" in str(own) for own in chances) and any(str(own) == "1" for own in chances):
        raise ValueError("beside a percentage, a bare 1 could mean 1% or 100%. Write the one that you mean.")
    return chances


class SharedSettings(Model):
    """The settings that both a run and a training take."""

    game: str = DEFAULT_GAME
    content: Annotated[
        list[Path], BeforeValidator(lambda files: files if isinstance(files, list | tuple) else [files])
    ] = []
    set: Annotated[dict[str, Any], BeforeValidator(assignments)] = {}
    jobs: Annotated[Whole, Field(ge=-1, le=1024)] | None = None
    out: Path | None = None

    @field_validator("jobs")
    @classmethod
    def _some_jobs(cls, jobs: int | None) -> int | None:
        if jobs == 0:
            raise ValueError("0 is too small. Give 1 or more, or leave it out to use every core.")
        return None if jobs == -1 else jobs

    @field_validator("out", mode="before")
    @classmethod
    def _a_folder(cls, out: Any) -> Any:
        if isinstance(out, str) and not out.strip():
            raise ValueError("it is empty. Give a path.")
        return Path(out).expanduser() if isinstance(out, str) else out


class Settings(SharedSettings):
    """The settings of a run, other than the game's own options."""

    scheduler: Annotated[str, Field(min_length=1)] | None = None
    variants: Annotated[dict[str, Any], BeforeValidator(named_variants)] = {}
    sweep: Annotated[dict[str, list[Any]], BeforeValidator(swept_values)] = {}
    policy: Any = []
    seat_policy: Any = []
    mistakes: Annotated[
        list[Annotated[float, BeforeValidator(_chance)]], BeforeValidator(_chances), Field(min_length=1)
    ] = [0.0]
    games: Annotated[Whole, Field(ge=1, le=10**11)] | None = None
    precision: Annotated[float, BeforeValidator(lambda value: share(value, 0.0001, 0.25))] | None = None
    seed: Annotated[Whole, Field(ge=0, lt=1 << 63)] = 0

    @property
    def most_games(self) -> int:
        """The number of games for each cell or, with a precision, the most that a cell may need."""
        return self.games or (games_needed(0.5, self.precision) if self.precision else DEFAULT_GAMES)
