"""The one folder that the browser app reads and writes. The browser names things in it, and never a path."""

import contextlib
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout
from werkzeug.exceptions import NotFound

from lichsim.errors import InputError
from lichsim.store.new_files import numbered, write_new

_LONGEST_NAME = 40


def file_name(text: str) -> str:
    """Return a user's name for something as a file's name, with no suffix. Only letters, digits and dashes stay."""
    return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text.lower())))[:_LONGEST_NAME] or "untitled"


@dataclass(frozen=True)
class Shelf:
    """A folder of things of one kind, each known by its name."""

    folder: Path
    suffix: str = ".toml"
    """It is empty for a shelf of folders."""

    def paths(self) -> dict[str, Path]:
        """Return the path of each thing by its name, the newest first."""
        found = (path for path in self.folder.glob(f"[!.]*{self.suffix}") if path.is_dir() != bool(self.suffix))
        newest = sorted((path for path in found if path.exists()), key=lambda path: -path.stat().st_mtime)
        return {path.name.removesuffix(self.suffix): path for path in newest}

    def path(self, name: str) -> Path:
        """Return the path of a thing that is here. Raises NotFound for any other name."""
        if name not in (paths := self.paths()):
            raise NotFound(f"The workspace has nothing called {name}. It may have been removed.")
        return paths[name]

    def unused(self, name: str) -> Path:
        """Return a path for a new thing, as near to this name as is free."""
        return next(path for path in numbered(self.folder / f"{file_name(name)}{self.suffix}") if not path.exists())

    def add(self, name: str, text: str) -> str:
        """Write a new file, and return the name that it got."""
        return write_new(self.folder / f"{file_name(name)}{self.suffix}", text.encode()).stem


@dataclass(frozen=True)
class Workspace:
    """Says where each kind of thing is kept."""

    root: Path

    def shelf(self, *folders: str, suffix: str = ".toml") -> Shelf:
        """Return the shelf in these nested folders, none of which may come from the browser unchecked."""
        return Shelf(self.root.joinpath(*folders), suffix)

    def relative(self, path: Path) -> str:
        """Return a path as it is typed in a shell that stands in the workspace."""
        return path.relative_to(self.root).as_posix()

    def throw_away(self, path: Path) -> None:
        """Move a file or a folder to the trash, from which its owner can still fetch it."""
        place = next(own for own in numbered(self.root / "trash" / self.relative(path)) if not own.exists())
        place.parent.mkdir(parents=True, exist_ok=True)
        path.rename(place)

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        """Make the folder if need be, and keep other servers out. Raises InputError if that cannot be done."""
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.root / ".lock").acquire(blocking=False)
        except Timeout:
            raise InputError(f"lichsim is already serving {self.root}. Use that page, or stop it first.") from None
        except OSError as error:
            raise InputError(f"cannot write to {self.root}: {error.strerror}. Choose another folder.") from None
        with lock:
            yield
