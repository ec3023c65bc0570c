"""One play as a log has it, before any of its words are interpreted."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Entry:
    """One play, or several that were logged together."""

    is_this_game: bool
    won: bool | None
    """None means that the log gives no result."""
    bgg_id: int | None = None
    """The game's number on BoardGameGeek, if the log has it."""
    players: int | None = None
    roles: Sequence[str] = ()
    """What was written for the heroes. One text may name several."""
    other_texts: Sequence[str] = ()
    """Texts that are not meant for the heroes, but are searched for their names if there are no `roles`."""
    difficulty: str = ""
    """The text of a field that is meant for the difficulty."""
    board: str = ""
    """The text of a field that often holds the difficulty, but may hold something else."""
    comment: str = ""
    times: int = 1
    left_out: str = ""
    """Why the play does not count, if the log itself says so."""
    identity: str = ""
    """The play's own id, by which it is counted once though two files hold it."""
