"""`lichsim check` on a file that holds no policies: TOML under any suffix, or a file of some game's own."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lichsim.batch.content import assignments, is_toml, layers_of
from lichsim.batch.content_check import check_toml
from lichsim.core.game import Findings
from lichsim.core.reading import read_text
from lichsim.games import GAME_NAMES, find_game


def findings_on(
    file: str, game_name: str | None, content_files: Sequence[str], values: Sequence[str], keys: Mapping[str, Any]
) -> Findings:
    path = Path(file).expanduser()
    is_blank = path.suffix.lower() != ".toml" and not re.sub("#.*", "", read_text(path)).strip()
    if is_blank or not is_toml(path):
        for game in map(find_game, [game_name] if game_name else GAME_NAMES):
            if game_name is None and game.is_sheet(path):
                return check_toml(file, game.name, content_files, values, keys)
        for game in map(find_game, [game_name] if game_name else GAME_NAMES):
            layers = layers_of(game, content_files, {}), layers_of(game, [], assignments(values))
            if findings := game.check_file(path, *layers, keys):
                return findings
    return check_toml(file, game_name, content_files, values, keys)
