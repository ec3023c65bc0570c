"""The keys that every game's experiments have."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, field_validator

from lichsim.analysis.precision import games_needed
from lichsim.batch.content import assignments
from lichsim.batch.variants import named_variants, swept_values
from lichsim.core.inputs import Listed, Model, Whole, share
from lichsim.games import DEFAULT_GAME

DEFAULT_GAMES = 1000


def _chance(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"{str(value).lower()} is not a number. Write one from 0 to 1.")
    return value


def _tidy(chance: float) -> float:
    """A computed 0.30000000000000004 and a written 0.3 are one cell."""
    return abs(round(chance, 9))


class SharedSettings(Model):
    """What runs and trainings both take."""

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
            raise ValueError("0 will not do. Give 1 or more, or leave it out to use every core.")
        return None if jobs == -1 else jobs

    @field_validator("out", mode="before")
    @classmethod
    def _a_folder(cls, out: Any) -> Any:
        if isinstance(out, str) and not out.strip():
            raise ValueError("it is empty. Give a path.")
        return Path(out).expanduser() if isinstance(out, str) else out


class Settings(SharedSettings):
    scheduler: Annotated[str, Field(min_length=1)] | None = None
    variants: Annotated[dict[str, Any], BeforeValidator(named_variants)] = {}
    sweep: Annotated[dict[str, list[Any]], BeforeValidator(swept_values)] = {}
    policy: Any = []
    seat_policy: Any = []
    mistakes: Annotated[
        list[Annotated[float, BeforeValidator(_chance), Field(ge=0, le=1), AfterValidator(_tidy)]],
        Listed,
        Field(min_length=1),
    ] = [0.0]
    games: Annotated[Whole, Field(ge=1, le=10**11)] | None = None
    precision: Annotated[float, BeforeValidator(lambda value: share(value, 0.0001, 0.25))] | None = None
    seed: Annotated[Whole, Field(ge=0, lt=1 << 63)] = 0

    @property
    def most_games(self) -> int:
        return self.games or (games_needed(0.5, self.precision) if self.precision else DEFAULT_GAMES)
