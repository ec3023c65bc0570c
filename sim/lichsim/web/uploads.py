"""Takes the files that a browser sends. None of them is run, and none may point at another file."""

from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from flask import request

from lichsim.content.names import fold
from lichsim.content.reading import read_toml
from lichsim.errors import InputError
from lichsim.store.new_files import write_new
from lichsim.text import listed
from lichsim.web.workspace import Workspace, file_name

MOST_BYTES = 16 << 20


class Upload(NamedTuple):
    """A file that was sent, as it now lies in the workspace."""

    name: str
    path: Path

    def table(self) -> dict[str, Any]:
        """Return the values of a TOML file. Raises InputError if it cannot be read, or names a content file."""
        table = read_toml(self.path)
        if any(fold(key) == "content" and not isinstance(value, dict) for key, value in table.items()):
            raise InputError(
                f"{self.path.name} names another file as its content, and this page reads no other. Remove that line, "
                "and import the content in the Workshop."
            )
        return table


def has_upload() -> bool:
    """Return whether the request holds a file."""
    return bool(request.files.get("file"))


def take_upload(workspace: Workspace, suffixes: tuple[str, ...], *folders: str) -> Upload:
    """Keep the request's file, under a name of our making. Raises InputError if there is none of these kinds."""
    if not has_upload():
        raise InputError("no file was chosen. Choose one first.")
    sent = PurePosixPath(request.files["file"].filename or "")
    if sent.suffix.lower() not in suffixes:
        raise InputError(f"{sent.name} is not a kind of file that this takes. It takes {listed(suffixes)} files.")
    place = workspace.root.joinpath(*folders or ["uploads"], file_name(sent.stem) + sent.suffix.lower())
    return Upload(sent.stem, write_new(place, request.files["file"].read()))
