"""Reads text and TOML files as people save them."""

import re
import tomllib
from pathlib import Path
from typing import Any

import charset_normalizer

from lichsim.content.numerals import MAX_DIGITS, could_be_thousands
from lichsim.errors import InputError

MAX_FILE_BYTES = 4 << 20
MAX_VALUES = 50_000
MAX_DEPTH = 30
_QUOTED = re.compile(
    r'''("""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\\n])*+"?|'[^'\n]*'?|#[^\n]*)''', re.DOTALL
)
"""Matches TOML's strings and comments."""
CODE_FENCE = re.compile(r"^```\w*[ ]*$", re.MULTILINE)
"""Matches a line that comes along when a file is copied from Markdown."""
_BARE_WORD = re.compile(r"""[^\s=.,\[\]{}“”‘’„]+""")  # noqa: RUF001
_LONG_NUMBER = re.compile(rf"[=,\[]\s*+([+-]?\d\w{{{MAX_DIGITS},}})")
_TYPED_NUMBER = re.compile(
    r"""(?<==) [ ]*+ (?: \d[\d.]*+ [ ]?%? (?: ,?[ ]? \d[\d.]*+ (?:[ ]?%)?+ )++  # 1,000 or 1 000 or 5%, 10%
                     | \d{1,3} (?:\.\d{3}){2,}+                             # 1.000.000
                     | \d[\d.]*+ [ ]?[kKM]                                  # 10k
                    ) (?=[ ]*+$)
    | (?<![\w.-]) \d[\d.]*+ [ ]?%                                         # 10%, also in a list""",
    re.VERBOSE | re.MULTILINE,
)
"""Matches a value that TOML would refuse, but that people write for a number or a list of numbers."""


def read_text(path: Path, most_bytes: int = MAX_FILE_BYTES) -> str:
    """Return the text of a UTF-8, UTF-16 or Windows-1252 file, with Unix line ends."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}. Check the path.") from None
    if len(data) > most_bytes:
        raise InputError(f"{path} is larger than {most_bytes >> 20} MB. Is it the right file?")
    # With no sample to judge, the library takes the first encoding that fits. Given a sample, it rejects or misreads
    # valid files that are short or full of symbols.
    decoded = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=0, cp_isolation=["utf_8", "utf_16", "cp1252"], preemptive_behaviour=False
    ).best()
    if decoded is None or "\0" in str(decoded):
        raise InputError(
            f"{path} is not a text file: it holds zero bytes, or others that are no letters. "
            "Save it as plain text, in UTF-8."
        )
    return str(decoded).replace("\r\n", "\n").replace("\r", "\n")


def _mended_word(found: re.Match[str]) -> str:
    word = found[0]
    if word.lower() in ("true", "false"):
        return word.lower()
    return word if word.isascii() else f'"{word}"'


def _mended(code: str) -> str:
    """Mend what TOML forbids though its meaning is clear: True, a bare accented key, an odd space, 1,000 or 10%."""
    code = _BARE_WORD.sub(_mended_word, re.sub(r"[^\S\n]|[\u200b\ufeff]", " ", CODE_FENCE.sub("", code)))
    return _TYPED_NUMBER.sub(lambda found: f'"{found[0].strip()}"', code)


def _float(text: str) -> float | str:
    """Read a TOML float. One such as 2.500 stays text, for its key to judge, since it may mean thousands."""
    return text if could_be_thousands(text) and text.endswith("0") else float(text)


def _check_numbers(pieces: list[str], source: object) -> None:
    """Refuse a number that is too long for Python to convert or print. The odd pieces are strings and comments."""
    code = "".join("\n" * piece.count("\n") if place % 2 else piece for place, piece in enumerate(pieces))
    if found := _LONG_NUMBER.search(code):
        line = code.count("\n", 0, found.start(1)) + 1
        raise InputError(
            f"{source} is not valid TOML: the number in line {line} has more than {MAX_DIGITS} digits. "
            "Write a smaller one."
        )


def parse_toml(text: str, source: object) -> dict[str, Any]:
    """Return the values in a TOML text. Raises InputError, which calls the text `source`, if it cannot be read."""
    pieces = _QUOTED.split(text, 10 * MAX_VALUES)
    code = "".join(pieces[::2])
    # Parsing is slow, so size is judged before it.
    if len(re.findall(r"[=,]|^ *\[", code, re.MULTILINE)) > MAX_VALUES or code.count(".") > 5 * MAX_VALUES:
        raise InputError(f"{source} holds more than {MAX_VALUES:,} values. Is it the right file?")
    _check_numbers(pieces, source)
    try:
        if any(key.count(".") > MAX_DEPTH for key in re.split(r"[=,\n]", code)):
            raise RecursionError
        pieces[::2] = map(_mended, pieces[::2])
        return tomllib.loads("".join(pieces), parse_float=_float)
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
    """Return the values in a TOML file. Raises InputError if it cannot be read."""
    return parse_toml(read_text(path), path)
