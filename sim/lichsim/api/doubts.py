"""Lists the values of a game's content that are assumed or in doubt, and the other ways to read them."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from lichsim.api.protocols import Alternative, Listing
from lichsim.content.memo import once_a_content
from lichsim.content.provenance import ASSUMED, standings

Label = Callable[[Any, str], str]
"""`label(content, path)` returns a short name for the value at a dotted path."""
InPlay = Mapping[str, Collection[str]]
"""Maps a table of the content to those of its entries that a run meets. A table that is left out is met whole."""


@once_a_content
def _standings(content: Any) -> dict[str, str]:
    return dict(standings(content))


def doubtful(content: Any, in_play: InPlay) -> dict[str, str]:
    """Return the standing of each value in play that is assumed or in doubt, by its dotted path."""
    found = {}
    every: dict[str, str] = dict.fromkeys(content.doubts, "") | _standings(content)
    for path, standing in every.items():
        table, key, *_ = [*path.split("."), ""]
        if (standing == ASSUMED or path in content.doubts) and (table not in in_play or key in in_play[table]):
            found[path] = standing
    return found


def assumed(content: Any, in_play: InPlay, label: Label) -> list[str]:
    """Return a short name for each value in play that has no source, in the content's order."""
    paths = {path for path, standing in doubtful(content, in_play).items() if standing == ASSUMED}
    return [label(content, path) for path in _standings(content) if path in paths]


def single_readings(content: Any, in_play: InPlay, label: Label) -> list[Alternative]:
    """Return an alternative for each doubtful value in play. It has no changes if no other reading is known."""
    alternatives = []
    for path in doubtful(content, in_play):
        doubt = content.doubts.get(path)
        otherwise, changes = (doubt.otherwise, [doubt.changes]) if doubt else ("", [])
        alternatives.append(Alternative(path, label(content, path), otherwise, changes))
    return alternatives


def listing_of_doubts(content: Any, label: Label) -> Listing:
    """Return the rows of `lichsim show assumptions`: one for each value that is assumed or in doubt."""
    return [
        {
            "value": label(content, path),
            "standing": standing,
            "note": content.doubts[path].note if path in content.doubts else "",
            "alternative": content.doubts[path].otherwise if path in content.doubts else "",
        }
        for path, standing in standings(content)
        if standing == ASSUMED or path in content.doubts
    ]
