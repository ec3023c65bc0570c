"""A user's content files, laid over the boxed game."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from lichsim.core.errors import InputError
from lichsim.core.game import Game
from lichsim.core.inputs import read_toml
from lichsim.core.policies import locate


def read_content(game: Game[Any, Any], files: Sequence[str | Path], folder: Path = Path()) -> Any:
    if not files:
        return game.boxed_content
    changes = [read_toml(locate(str(file), folder)) for file in files]
    try:
        return game.content_with(changes)
    except InputError as error:
        raise InputError(f"{' with '.join(map(str, files))}: {error}") from None
