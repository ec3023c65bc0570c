"""Says which keys an entry cannot be played without, and reports the defaults that are taken for the others."""

from collections.abc import Iterator
from typing import Any

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.content.defaults import cautions_about_numbers, defaults_taken
from lichsim.content.memo import once_a_content
from lichsim.content.paths import dotted
from lichsim.content.writing import toml_value
from lichsim.games.wow_adventure.content.schema import TABLES, Content, boxed_content


def is_a_fighter(table: str, entry: Any) -> bool:
    """Return whether the entry is an enemy. A board enemy with none of the numbers of a fight is a place to visit."""
    if table == "board_enemies":
        return bool(entry.defense or entry.attack or entry.damage or entry.reward)
    return table == "challenges" and entry.kind == "enemy"


def numbers_needed(table: str, entry: Any) -> dict[str, str]:
    """Return the numbers for which no default could be right, each with the kind of card that needs it."""
    if is_a_fighter(table, entry):
        return dict.fromkeys(("defense", "attack", "damage"), "an enemy")
    if table == "items":
        return {"weapon": {"attack": "a weapon"}, "armor": {"defense": "armor"}}.get(entry.slot, {})
    return {}


def keys_with_defaults(table: str, entry: Any) -> Iterator[str]:
    """Yield the keys that matter for this entry and may be left out. Texts and lists just stay empty."""
    yield from {
        "abilities": ("copies", "cost"),
        "challenges": ("kind", "copies"),
        "characters": ("attack_type",),
        "quests": ("copies",),
        "spaces": ("level", "city"),
        "trophies": ("copies", "once"),
    }.get(table, ())
    is_a_weapon = table == "items" and entry.slot == "weapon"
    if is_a_weapon or is_a_fighter(table, entry) or (table == "abilities" and entry.attack is not None):
        yield "attack_type"
    if is_a_weapon and entry.powers:
        yield "aids_abilities"
    if table == "quests" and entry.task:
        yield "count"


@once_a_content
def remarks_on_defaults(content: Content) -> list[Diagnostic]:
    """Return the defaults that each of the user's entries is played with, and a caution for each that is a number."""
    defaults = defaults_taken(content, boxed_content(), TABLES, keys_with_defaults)
    remarks = [Diagnostic(Severity.CAUTION, "", caution) for caution in cautions_about_numbers(defaults)]
    for path, taken in defaults.items():
        values = ", ".join(f"{key} = {toml_value(value)}" for key, value in taken.items())
        remarks.append(Diagnostic(Severity.DEFAULT, dotted(path), values))
    return remarks
