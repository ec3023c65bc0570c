"""Finds content that the engine could play, though not as its author meant, such as a power that never acts.

New content with such a fault is refused. Content that a result folder already holds can still be replayed.
"""

import difflib
from collections.abc import Iterator
from typing import Any

from lichsim.api.diagnostics import Diagnostic
from lichsim.content.paths import dotted
from lichsim.games.wow_adventure.content.defaults import is_a_fighter, numbers_needed
from lichsim.games.wow_adventure.content.rewrites import fix_for, to_write
from lichsim.games.wow_adventure.content.schema import Content, entries_of
from lichsim.games.wow_adventure.content.text_faults import CharacterTraits, idle_text
from lichsim.games.wow_adventure.content.texts import character_traits, texts_on
from lichsim.games.wow_adventure.content.unplayable import error, within_entry
from lichsim.games.wow_adventure.engine.codes import Verb

_EXAMPLES = {"attack": 1, "defense": 5, "damage": 1}
"""A fix suggests these numbers of an ordinary grey enemy for any that are missing."""


def _missing_numbers(table: str, entry: Any) -> Iterator[Diagnostic]:
    needed = numbers_needed(table, entry)
    if missing := [field for field in needed if field not in entry.model_fields_set]:
        fix = f"Here is an example. {to_write({field: _EXAMPLES[field] for field in missing})}"
        yield error(missing[0], f"{needed[missing[0]]} needs this number, and none is given.", fix)
    elif is_a_fighter(table, entry) and not entry.defense:
        fix = to_write({"defense": _EXAMPLES["defense"]})
        yield error("defense", "an enemy needs one, since with none there is no fight.", fix)
    elif table == "board_enemies" and not entry.defense and not entry.powers:
        yield error("defense", "with none there is no fight, so it needs a visit power instead.", to_write(_EXAMPLES))


def _ignored_keys(table: str, entry: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield why this kind of card would ignore some keys, with the value that each of those keys should have."""
    if table in ("challenges", "board_enemies") and not is_a_fighter(table, entry):
        yield "only an enemy fights.", {"defense": 0, "attack": 0, "damage": 0, "attack_type": "melee"}
        yield "only an enemy gives one. An event's gifts go in powers, after 'now:' or 'visit:'.", {"reward": ""}
    if table == "board_enemies" or (table == "challenges" and entry.kind != "enemy"):
        others = [trait for trait in entry.traits if trait != "fierce"]
        yield "only an enemy from a challenge deck can be fierce.", {"traits": others}
    if table == "abilities" and entry.attack is None:
        reason = "only an ability with an attack has one. The effect 'ranged' changes any attack."
        yield reason, {"attack_type": "ranged"}
    if table == "items" and entry.slot != "weapon":
        yield "only a weapon has one. A bonus goes in powers, as 'always: attack +1'.", {"attack": 0}
        yield "only a weapon has one. A power can say 'always: ranged'.", {"attack_type": "melee"}
    if table == "items" and entry.slot != "armor":
        yield "only armor has one. A bonus goes in powers, as 'always: defense +1'.", {"defense": 0}
    if table == "items" and entry.slot == "trinket":
        yield "anyone can use a trinket. A power can be limited with 'for TRAIT'.", {"symbols": []}
    if table == "quests" and not entry.task:
        yield "only a task has one. For several tokens, name each of their spaces in collect.", {"count": 1}


def misleading_entry(table: str, key: str, entry: Any, traits: CharacterTraits) -> Iterator[Diagnostic]:
    """Yield what would not work as written in one entry. The key of each fault is only the name of a field."""
    yield from _missing_numbers(table, entry)
    texts = list(texts_on(table, key, entry))
    for text in texts:
        for reason in idle_text(text, traits):
            yield error(text.field, reason, fix_for(text, traits))
    for trait in getattr(entry, "traits", ()):
        if trait != "fierce" and difflib.get_close_matches("fierce", trait.split("-"), cutoff=0.8):
            fix = "Write fierce, with a semicolon between traits."
            yield error("traits", f"{trait!r} would not make it fierce.", fix)
    for reason, blanks in _ignored_keys(table, entry):
        given = entry.model_dump(mode="json", include=set(blanks))
        if ignored := {field: blank for field, blank in blanks.items() if given[field] != blank}:
            yield error(next(iter(ignored)), reason, to_write(ignored))
    if table == "abilities":
        if entry.powers and not any(effect.verb is Verb.ATTACH for text in texts for effect in text.power.effects):
            effects = ", ".join(filter(None, [entry.effects, "attach"]))
            yield error("powers", "they work only while the card is attached.", to_write({"effects": effects}))
        if entry.attack is not None and entry.timing != "before":
            yield error("timing", "an ability with an attack takes a weapon's place.", to_write({"timing": "before"}))


def _ignored_on_backs(content: Content) -> Iterator[Diagnostic]:
    """Yield the keys by which an entry that is only a card's back would add a third side, or lie somewhere else."""
    for front in content.challenges.values():
        if not front.back or (back := content.challenges[front.back]).copies:
            continue
        path, cause = dotted(["challenges", front.back]), f"this is only the back of {front.name}"
        for field in ("item", "back"):
            if getattr(back, field):
                yield error(f"{path}.{field}", f"{cause}, so nothing is on its back.", "Remove this key.")
        if back.space not in (None, front.space):
            yield error(f"{path}.space", f"{cause}, and lies where that does.", "Remove this key.")


def misleading(content: Content) -> Iterator[Diagnostic]:
    """Yield all that would not work as written, in content that `first_unplayable` finds nothing wrong with."""
    traits = character_traits(content)
    for table, key, entry in entries_of(content):
        yield from (within_entry(table, key, fault) for fault in misleading_entry(table, key, entry, traits))
    yield from _ignored_on_backs(content)
