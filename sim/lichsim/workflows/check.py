"""Checks a file that holds no policies: TOML under any suffix, or a file of some game's own, such as a deck list."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lichsim.api.diagnostics import Diagnostic
from lichsim.api.registry import find_game, usable_games
from lichsim.content.reading import read_text
from lichsim.content.workbooks import is_workbook
from lichsim.experiment.layers import assignments, is_toml, layers_of
from lichsim.workflows.checks.content import check_toml


def findings_on(
    file: str, game_name: str | None, content_files: Sequence[str], values: Sequence[str], keys: Mapping[str, Any]
) -> list[Diagnostic]:
    """Return what there is to say about a file, under these content files, single values and options.

    With no `game_name`, the game is told from the file where that can be done. Raises InputError if it is refused.
    """
    path = Path(file).expanduser()
    if is_workbook(path):
        readers = (game.info.name for game in usable_games() if game.own_box)
        return check_toml(file, game_name or next(readers, None), content_files, values, keys)
    is_blank = path.suffix.lower() != ".toml" and not re.sub("#.*", "", read_text(path)).strip()
    if is_blank or not is_toml(path):
        games = [find_game(game_name)] if game_name else list(usable_games())
        for game in games:
            if game_name is None and game.importer and game.importer.recognizes(path):
                return check_toml(file, game.info.name, content_files, values, keys)
        for game in games:
            if game.entrants:
                layers = layers_of(game, content_files, {}), layers_of(game, [], assignments(values))
                return game.entrants.check(path, *layers, keys)
    return check_toml(file, game_name, content_files, values, keys)
