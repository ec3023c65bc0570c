"""The keys that a user's roles, events, stickers, objectives, months and cities may leave out."""

from collections.abc import Iterator
from typing import Any

from lichsim.content.defaults import Defaults, defaults_taken
from lichsim.games.pandemic.content.schema import Content, LegacyContent, boxed_legacy, boxed_pandemic


def _keys_used(table: str, entry: Any) -> Iterator[str]:
    if table in ("events", "unfunded_events") and entry.has_amount:
        yield "amount"
    if table == "months" and len(set(entry.objectives)) > 1:
        yield "required"
    yield from {
        **dict.fromkeys(("unfunded_events", "upgrades", "scars"), ("copies",)),
        "roles": ("upgrade_slots", "scar_slots"),
        "objectives": ("count", "mandatory", "once"),
        "cities": ("population",),
    }.get(table, ())


def defaults_in(content: Content) -> Defaults:
    """Return the defaults that the user's entries are played with."""
    if not isinstance(content, LegacyContent):
        return defaults_taken(content, boxed_pandemic(), ("events", "cities"), _keys_used)
    tables = ("roles", "events", "unfunded_events", "upgrades", "scars", "objectives", "months")
    defaults = defaults_taken(content, boxed_legacy(), tables, _keys_used)
    for (table, key), taken in defaults.items():
        if table == "objectives" and "count" in taken:
            taken["count"] = content.count_of(content.objectives[key])
    return defaults
