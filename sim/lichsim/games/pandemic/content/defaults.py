"""Finds the keys that a user's entries leave out, so that no default is taken without being said."""

from collections.abc import Iterator
from typing import Any

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.content.defaults import Defaults, cautions_about_numbers, defaults_taken
from lichsim.content.writing import toml_value
from lichsim.games.pandemic.content.schema import Content, LegacyContent, boxed_content, boxed_legacy_content

_KEYS_THAT_ALWAYS_MATTER = {
    "roles": ("upgrade_slots", "scar_slots"),
    "unfunded_events": ("copies",),
    "upgrades": ("copies",),
    "scars": ("copies",),
    "objectives": ("count", "mandatory", "once"),
    "cities": ("population",),
}


def remarks_on_defaults(content: Content) -> Iterator[Diagnostic]:
    """Yield a caution for each number that entries leave out, and then each entry's defaults for `check` to list."""
    defaults = _defaults_in(content)
    for message in cautions_about_numbers(defaults):
        yield Diagnostic(Severity.CAUTION, "", message)
    for path, taken in defaults.items():
        values = ", ".join(f"{key} = {toml_value(value)}" for key, value in taken.items())
        yield Diagnostic(Severity.DEFAULT, ".".join(path), values)


def _keys_that_matter(table: str, entry: Any) -> Iterator[str]:
    """Yield the optional keys that affect how this entry of a table plays."""
    if table in ("events", "unfunded_events") and entry.has_amount:
        yield "amount"
    if table == "months" and len(set(entry.objectives)) > 1:
        yield "required"
    yield from _KEYS_THAT_ALWAYS_MATTER.get(table, ())


def _defaults_in(content: Content) -> Defaults:
    """Return the defaults that the user's entries are played with."""
    if not isinstance(content, LegacyContent):
        return defaults_taken(content, boxed_content(), ("events", "cities"), _keys_that_matter)
    tables = ("roles", "events", "unfunded_events", "upgrades", "scars", "objectives", "months")
    defaults = defaults_taken(content, boxed_legacy_content(), tables, _keys_that_matter)
    for (table, key), taken in defaults.items():
        if table == "objectives" and "count" in taken:
            taken["count"] = content.count_of(content.objectives[key])
    return defaults
