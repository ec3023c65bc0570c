"""Text and TOML files, as people save them."""

import codecs
import re
import tomllib
from pathlib import Path
from typing import Any

from lichsim.core.errors import InputError

MAX_FILE_BYTES = 4 << 20
MAX_VALUES = 50_000
MAX_DEPTH = 30
_QUOTED = re.compile(
    r'''("""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\\n])*+"?|'[^'\n]*'?|#[^\n]*)''', re.DOTALL
)
"""Strings and comments."""
_BARE_WORD = re.compile(r"""[^\s=.,\[\]{}“”‘’„]+""")  # noqa: RUF001


def read_text(path: Path) -> str:
    """A text file as editors save it: UTF-8 or UTF-16, with or without a mark, or Windows-1252."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Check the path.") from None
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than {MAX_FILE_BYTES >> 20} MB. Is it the right file?")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    else:
        encodings = ["utf-8-sig", "cp1252"]
    for encoding in encodings:
        try:
            return data.decode(encoding).replace("\r\n", "\n").replace("\r", "\n")
        except UnicodeDecodeError:
            continue
    raise InputError(f"{path} is not a text file. Save it as UTF-8.")


def _mended_word(found: re.Match[str]) -> str:
    word = found[0]
    if word.lower() in ("true", "false"):
        return word.lower()
    return word if word.isascii() else f'"{word}"'


def _mended(code: str) -> str:
    """What TOML forbids, though it can mean only one thing: True, a bare accented key, an unusual space."""
    return _BARE_WORD.sub(_mended_word, re.sub(r"[^\S\n]|[\u200b\ufeff]", " ", code))


def parse_toml(text: str, source: object) -> dict[str, Any]:
    pieces = _QUOTED.split(text, 10 * MAX_VALUES)
    code = "".join(pieces[::2])
    # Parsing is slow, so size is judged before it.
    if len(re.findall(r"[=,]|^ *\[", code, re.MULTILINE)) > MAX_VALUES or code.count(".") > 5 * MAX_VALUES:
        raise InputError(f"{source} holds more than {MAX_VALUES:,} values. Is it the right file?")
    try:
        if any(key.count(".") > MAX_DEPTH for key in re.split(r"[=,\n]", code)):
            raise RecursionError
        pieces[::2] = map(_mended, pieces[::2])
        return tomllib.loads("".join(pieces))
    except RecursionError:
        raise InputError(f"{source} nests tables or lists too deeply. Is it the right file?") from None
    except ValueError as error:
        hint = 'Lines look like: key = "text", key = 7 or key = ["a", "b"], with straight quotes.'
        if re.search("twice|overwrite|Duplicate", str(error)):
            line = re.search(r"line (\d+)", str(error))
            repeated = text.split("\n")[int(line[1]) - 1 if line else -1].strip()
            hint = f"{repeated[:80]!r} repeats a name. Rename one, or keep one."
        raise InputError(f"{source} is not valid TOML: {error}. {hint}") from None


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(read_text(path), path)
