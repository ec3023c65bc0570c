"""Small helpers for the sentences that users read.

A message never spells a command-line flag, because its reader may be calling from Python. It names a setting with
`setting`, which writes it as a keyword argument. A front end for the shell rewrites those with `for_shell`.
"""

import ast
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

_UNSET: Any = object()
_QUOTED_CODE = re.compile(r"`((?:lichsim\.[a-z]+|where)\([^`\n]*\)|[a-z_]+=[^`\n]*)`")


def counted(number: int, thing: str) -> str:
    """Return a number with its noun, such as "1 game" or "2,000 games"."""
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def listed(names: Sequence[str]) -> str:
    """Return names as a sentence lists them, such as "a, b and c"."""
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def some_of(names: Sequence[str], most: int) -> str:
    """List the first few names, and count the rest."""
    return listed(names if len(names) <= most + 1 else [*names[:most], f"{len(names) - most} more"])


def capitalized(text: str) -> str:
    """Return a text with a capital first letter. Unlike `str.capitalize`, this leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def without_controls(text: str) -> str:
    """Spell out the characters that a terminal would obey, or that XML forbids. Line breaks stay."""
    return re.sub(
        "[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", lambda found: f"\\x{ord(found[0]):02x}", text
    )


def setting(key: str, value: Any = _UNSET) -> str:
    """Return how a message names a setting: `out=` alone, or with a value, `games=5000`.

    The value is a text, a number, True, or a list or dictionary of those.
    """
    return f"`{key}=`" if value is _UNSET else f"`{key}={_literal(value)}`"


def call(command: str, *arguments: Any, **settings: Any) -> str:
    """Return how a message names a whole command, such as `lichsim.run(difficulty='mythic')`."""
    written = [*map(_literal, arguments), *(f"{key}={_literal(value)}" for key, value in settings.items())]
    return f"`lichsim.{command}({', '.join(written)})`"


def selection(**conditions: Any) -> str:
    """Return how a message names a choice of cells, such as `where(difficulty='mythic')`."""
    return f"`where({', '.join(f'{column}={_literal(value)}' for column, value in conditions.items())})`"


def _literal(value: Any) -> str:
    # A backtick in the value would end the quoted code early.
    return repr(value).replace("`", r"\x60")


def for_shell(message: str) -> str:
    """Rewrite each `setting`, `selection` and `call` in a message as it is typed in a shell, such as --games 5000."""
    return _QUOTED_CODE.sub(_as_typed, message)


def _as_typed(found: re.Match[str]) -> str:
    code = found[1]
    if re.fullmatch(r"[a-z_]+=", code):
        return _flag(code[:-1])
    is_command, is_selection = code.startswith("lichsim."), code.startswith("where(")
    try:
        node = ast.parse(code if is_command or is_selection else f"settings({code})", mode="eval").body
        if not isinstance(node, ast.Call):
            return found[0]
        arguments = [str(ast.literal_eval(argument)) for argument in node.args]
        settings = {str(keyword.arg): ast.literal_eval(keyword.value) for keyword in node.keywords}
    except (SyntaxError, ValueError, TypeError):
        return found[0]  # It only looked like one, perhaps because a user wrote it.
    if is_selection:
        settings = {"where": settings}
    command = ast.unparse(node.func).split(".") if is_command else []
    return shlex.join([*command, *arguments, *(word for pair in settings.items() for word in _words(*pair))])


def _flag(key: str) -> str:
    return "--" + key.replace("_", "-")


def _words(key: str, value: Any) -> Iterator[str]:
    """Yield the words that give one setting in a shell. The flag is repeated where commas could be misread."""
    if isinstance(value, bool):
        if value:
            yield _flag(key)
        return
    if isinstance(value, Mapping):
        texts = [f"{name}={_with_commas(inner)}" for name, inner in value.items()]
    # A file's name can hold a comma, so the flag for content files never splits its value.
    elif isinstance(value, list) and (key == "content" or not all(map(_is_one_word, value))):
        texts = [_with_commas(item) for item in value]
    else:
        texts = [_with_commas(value)]
    for text in texts:
        yield from (_flag(key), text)


def _is_one_word(value: Any) -> bool:
    return bool(re.fullmatch(r"[\w:-]+|[\d.]+", str(value)))


def _with_commas(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)
