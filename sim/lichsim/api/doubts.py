"""Which of a content's values are assumed or in doubt, and their other readings."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from lichsim.api.protocols import Alternative, Listing
from lichsim.content.provenance import ASSUMED, standings

Label = Callable[[Any, str], str]
"""The content and a dotted path give a short name."""
InPlay = Mapping[str, Collection[str]]
"""For the tables of which a run meets only some entries, those entries."""


def doubtful(content: Any, in_play: InPlay) -> dict[str, str]:
    """The standing of each value in play that is assumed or in doubt."""
    found = {}
    every: dict[str, str] = dict.fromkeys(content.doubts, "") | dict(standings(content))
    for path, standing in every.items():
        table, key, *_ = [*path.split("."), ""]
        if (standing == ASSUMED or path in content.doubts) and (table not in in_play or key in in_play[table]):
            found[path] = standing
    return found


def assumed(content: Any, in_play: InPlay, label: Label) -> list[str]:
    paths = {path for path, standing in doubtful(content, in_play).items() if standing == ASSUMED}
    return [label(content, path) for path, _ in standings(content) if path in paths]


def single_readings(content: Any, in_play: InPlay, label: Label) -> list[Alternative]:
    return [
        Alternative(path, label(content, path), *((doubt.otherwise, [doubt.changes]) if doubt else ("", [])))
        for path in doubtful(content, in_play)
        for doubt in [content.doubts.get(path)]
    ]


def listing_of_doubts(content: Any, label: Label) -> Listing:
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
