"""Files that operating systems and sync tools leave in folders. They are no one's data, so they are ignored."""

import re
from pathlib import Path

_CLUTTER = re.compile(
    "|".join(
        [
            r"\..*",  # Hidden files, such as .DS_Store and ._name, and our own lock.
            r"(eh)?thumbs(_vista)?\.db|desktop\.ini|\$RECYCLE\.BIN|System Volume Information|~\$.*",  # Windows
            r".*[:\uf03a](Zone\.Identifier|encryptable|com\.dropbox\.attrs)",  # Windows' streams, seen from Linux
            r"Icon[\r\uf00d]|__MACOSX",  # macOS
            r"lost\+found|@eaDir",  # Linux, and Synology's servers
        ]
    ),
    re.IGNORECASE | re.DOTALL,
)


def files_in(folder: Path) -> list[Path]:
    """Return what is in a folder, in order and without the clutter. A missing folder counts as empty."""
    return sorted(path for path in folder.glob("*") if not _CLUTTER.fullmatch(path.name))
