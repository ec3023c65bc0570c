"""`lichsim check` on a file that holds no policies: TOML under any suffix, or a file of some game's own."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from lichsim.batch.content import assignments, layers_of
from lichsim.batch.content_check import check_toml
from lichsim.core.errors import InputError
from lichsim.core.game import Findings
from lichsim.core.reading import parse_toml, read_text
from lichsim.games import GAME_NAMES, find_game

_TOML_LINE = re.compile(r"""\[.*\]$|[\w"'. -]+=""")


def _is_toml(path: Path) -> bool:
    """Broken TOML counts too, since its author needs to hear what is wrong with it as TOML."""
    if path.suffix.lower() == ".toml":
        return True
    text = read_text(path)
    try:
        parse_toml(text, path)
    except InputError:
        lines = [line for line in map(str.strip, text.split("\n")) if line and not line.startswith("#")]
        return 2 * sum(bool(_TOML_LINE.match(line)) for line in lines) >= len(lines)
    return True


def findings_on(
    file: str, game_name: str | None, content_files: Sequence[str], values: Sequence[str], keys: Mapping[str, Any]
) -> Findings:
    path = Path(file).expanduser()
    if not _is_toml(path):
        layers = layers_of(content_files, {}), layers_of([], assignments(values))
        for name in [game_name] if game_name else GAME_NAMES:
            if findings := find_game(name).check_file(path, *layers, keys):
                return findings
    return check_toml(file, game_name, content_files, values, keys)
