"""Writes figures and reports to files, without harming a result folder."""

from __future__ import annotations

import io
import os
import uuid
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lichsim.errors import InputError
from lichsim.store.manifest import MANIFEST_NAME
from lichsim.store.parts import GAMES_FOLDER

if TYPE_CHECKING:
    from matplotlib.figure import Figure

FIGURE_FORMATS = ("png", "svg", "pdf")


def check_file(file: str | os.PathLike[str], suffixes: Sequence[str]) -> Path:
    """Return the path to write to, or raise InputError. Call this before doing any work.

    Checking the suffix means that only a file of the kind being written is ever replaced.
    """
    path = Path(file).expanduser()
    if path.suffix.lower() not in suffixes or os.path.isdir(path):  # noqa: PTH112
        endings = " or ".join(filter(None, [", ".join(suffixes[:-1]), suffixes[-1]]))
        raise InputError(f"cannot write {str(file)!r}. Give the name of a file that ends in {endings}.")
    for folder in path.resolve().parents:
        if folder.name == GAMES_FOLDER and os.path.exists(folder.with_name(MANIFEST_NAME)):  # noqa: PTH110
            raise InputError(f"{folder} must hold games and nothing else. Write {path.name} to another folder.")
    return path


def check_figure_file(file: str | os.PathLike[str]) -> Path:
    """Return the path to write a figure to, or raise InputError."""
    return check_file(file, [f".{suffix}" for suffix in FIGURE_FORMATS])


def figure_bytes(figure: Figure, file_format: str) -> bytes:
    """Return a figure as a file's bytes. The date is left out, so that the same results give the same file."""
    buffer = io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(file_format)
    figure.savefig(buffer, format=file_format, metadata=undated)
    return buffer.getvalue()


def save_figure(figure: Figure, path: Path) -> None:
    """Write a figure in the format that the path's suffix names."""
    write_file(path, figure_bytes(figure, path.suffix[1:].lower()))


def write_file(path: Path, data: bytes) -> None:
    """Write a file whole, or else leave the old one as it was and raise InputError."""
    unfinished = path.with_name(f".{uuid.uuid4().hex}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            unfinished.write_bytes(data)
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}. Choose another file.") from None
