"""Finds content that the engine cannot play, such as a name that refers to nothing or a deck that is too large.

Every other check relies on these having passed.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.constants import SEPARATOR
from lichsim.content.names import advice
from lichsim.content.paths import dotted
from lichsim.games.wow_adventure.content.rewrites import fix_for
from lichsim.games.wow_adventure.content.schema import Challenge, Content, Quest, entries_of
from lichsim.games.wow_adventure.content.text_faults import CharacterTraits, unplayable_text
from lichsim.games.wow_adventure.content.texts import (
    NEXT_PLAYER,
    all_traits,
    board_enemy_wanted,
    character_traits,
    key_in,
    links_of,
    texts_of,
    texts_on,
)
from lichsim.games.wow_adventure.engine import codes
from lichsim.games.wow_adventure.engine.codes import Verb


def error(key: str, message: str, fix: str) -> Diagnostic:
    """Return a diagnostic that makes the content be refused."""
    return Diagnostic(Severity.ERROR, key, message, fix)


def within_entry(table: str, key: str, fault: Diagnostic) -> Diagnostic:
    """Return a fault that was found in one entry, with its key made into the whole path to the field."""
    return replace(fault, key=f"{dotted([table, key])}.{fault.key}")


def _challenge_faults(card: Challenge) -> Iterator[Diagnostic]:
    is_back = card.copies == 0
    if card.kind == "location" and card.space is None and not is_back:
        yield error("space", "a location event needs one.", "Add it.")
    if card.space is not None and card.kind != "location":
        yield error("space", "only a location event has one.", "Remove it, or change the kind.")
    if card.back is not None and (card.item is not None or card.kind == "enemy"):
        yield error("back", "only an event with no item has one.", "Remove it.")


def _quest_faults(quest: Quest) -> Iterator[Diagnostic]:
    if not (quest.collect or quest.task or quest.travel):
        yield error("task", "this quest asks for nothing.", "Give collect, task or travel.")
    if quest.target and quest.task in (None, "meet"):
        yield error("target", "only the tasks defeat, wound and bring have one.", "Remove it, or change the task.")


def unplayable_entry(table: str, key: str, entry: Any, traits: CharacterTraits) -> Iterator[Diagnostic]:
    """Yield what the engine cannot play in one entry. The key of each fault is only the name of a field."""
    if table == "spaces" and entry.city and (entry.level != "grey" or entry.enemy):
        yield error("city", "a city is grey, and has no enemy.", "Remove its level and its enemy, or make it no city.")
    if table == "characters" and 0 in (*entry.health, *entry.back_health):
        yield error("health", "0 is too small.", "The nearest valid value is 1.")
    for text in texts_on(table, key, entry):
        for reason in unplayable_text(text):
            yield error(text.field, reason, fix_for(text, traits))
    if table == "challenges":
        yield from _challenge_faults(entry)
    if table == "quests":
        yield from _quest_faults(entry)


def _references(content: Content) -> Iterator[tuple[tuple[str, str, str], str | None, str]]:
    """Yield each field that names another entry, as its path, the name, and the table that must hold the name."""
    for key, ability in content.abilities.items():
        yield ("abilities", key, "character"), ability.character, "characters"
    for key, space in content.spaces.items():
        yield from ((("spaces", key, "neighbours"), name, "spaces") for name in space.neighbours)
        yield ("spaces", key, "enemy"), space.enemy, "board_enemies"
    for key, quest in content.quests.items():
        yield from ((("quests", key, "collect"), name, "spaces") for name in quest.collect)
        yield ("quests", key, "travel"), quest.travel, "spaces"
    for key, card in content.challenges.items():
        yield ("challenges", key, "space"), card.space, "spaces"
        yield ("challenges", key, "item"), card.item, "items"
        yield ("challenges", key, "back"), card.back, "challenges"


def _unknown_names(content: Content) -> Iterator[Diagnostic]:
    for path, name, table in _references(content):
        if name is not None and name not in getattr(content, table):
            yield error(dotted(path), f"unknown name {name!r}.", advice(name, list(getattr(content, table))))


def _set_up_faults(content: Content) -> Iterator[Diagnostic]:
    """Yield what would keep a game from starting."""
    faces, most_quests = len(content.die.movement), content.numbers.most_quests
    if len(content.die.energy) != faces:
        yield error(
            "die.energy",
            f"it has {len(content.die.energy)} faces, and movement has {faces}.",
            "Give a number for each face in both.",
        )
    if content.numbers.starting_quests > most_quests:
        yield error(
            "numbers.starting_quests",
            f"nobody can hold more than most_quests, which is {most_quests}.",
            "Lower this, or raise that.",
        )
    for key in content.characters:
        if SEPARATOR in key:
            yield error(
                dotted(["characters", key]),
                f"{SEPARATOR} joins the keys of a lineup, so a key cannot hold it.",
                "Use it only in the name.",
            )
    if not any(space.city for space in content.spaces.values()):
        yield error("spaces", "none is a city, so there is nowhere to start.", "Give one city = true.")


def _sizes(content: Content) -> Iterator[tuple[str, str, int, int]]:
    """Yield each count that the engine's records limit, as its key, the count in words, the count, and the limit."""
    decks = Counter[tuple[str, str]]()
    for card in content.challenges.values():
        decks["challenges", f"the {card.level} deck"] += card.copies
    for ability in content.abilities.values():
        decks["abilities", f"the deck of {ability.character}"] += ability.copies
    for quest in content.quests.values():
        decks["quests", f"the {quest.deck} deck"] += quest.copies
    for (table, deck), cards in decks.items():
        yield table, f"{deck} has {cards} cards", cards, codes.MAX_DECK
    tokens = sum(value for value in content.discoveries.model_dump().values() if isinstance(value, int))
    yield "discoveries", f"there are {tokens} tokens", tokens, codes.MAX_TOKENS
    traits = len(all_traits(content))
    yield "challenges", f"there are {traits} traits", traits, codes.MAX_TRAITS
    sides = len(content.challenges) + len(content.board_enemies)
    yield "challenges", f"there are {sides} enemies and events", sides, codes.MAX_FACES
    texts = texts_of(content)
    yield "challenges", f"the content has {len(texts)} powers", len(texts), codes.MAX_POWERS // 2
    effects = sum(len(text.power.effects) for text in texts)
    yield "challenges", f"the content has {effects} effects", effects, codes.MAX_EFFECTS // 2
    spaces = list(content.spaces)
    for space, count in Counter(end for link in links_of(content) for end in link).items():
        if count > codes.MAX_NEIGHBOURS:
            yield dotted(["spaces", spaces[space]]), f"it has {count} neighbours", count, codes.MAX_NEIGHBOURS


def _too_many(content: Content) -> Iterator[Diagnostic]:
    for key, counted, count, most in _sizes(content):
        if count > most:
            yield error(key, f"{counted}, and the most is {most}.", f"Remove at least {count - most}.")


def _unknown_words(content: Content) -> Iterator[Diagnostic]:
    """Yield the trophies and traits that a card's text or a quest's target names, and that do not exist."""
    traits = all_traits(content)
    for text in texts_of(content):
        power = text.power
        for effect in power.effects:
            if effect.verb is Verb.TROPHY and not key_in(content.trophies, effect.word):
                yield error(text.path, f"'{effect}' names no trophy.", advice(effect.word, list(content.trophies)))
        offered = [effect.word for effect in power.effects if effect.verb is Verb.OFFER]
        for trait in (power.against, power.only_for, *offered):
            if trait and trait not in traits:
                yield error(text.path, f"nothing has the trait '{trait}'.", advice(trait, traits))
    for key, quest in content.quests.items():
        targets = traits if quest.task == "bring" else [*traits, NEXT_PLAYER]
        if quest.target and quest.target not in targets and not board_enemy_wanted(content, quest):
            known = [*targets, *content.board_enemies] if quest.task == "defeat" else targets
            path = dotted(["quests", key, "target"])
            yield error(path, f"unknown trait {quest.target!r}.", advice(quest.target, known))


def _misplaced_events(content: Content) -> Iterator[Diagnostic]:
    """Yield the events that name a space where they cannot lie, or a back that they cannot turn into."""
    for key, card in content.challenges.items():
        if card.space is not None and (space := content.spaces[card.space]).city:
            yield error(dotted(["challenges", key, "space"]), f"{space.name} is a city.", "Choose another space.")
        if card.back is not None and (back := content.challenges[card.back]).kind not in ("enemy", card.kind):
            yield error(
                dotted(["challenges", key, "back"]),
                f"{back.name} is a {back.kind} event.",
                f"Choose an enemy, or another {card.kind} event.",
            )


def _faults(content: Content) -> Iterator[Diagnostic]:
    yield from _unknown_names(content)
    yield from _set_up_faults(content)
    yield from _too_many(content)
    traits = character_traits(content)
    for table, key, entry in entries_of(content):
        yield from (within_entry(table, key, fault) for fault in unplayable_entry(table, key, entry, traits))
    yield from _unknown_words(content)
    yield from _misplaced_events(content)


def first_unplayable(content: Content) -> Diagnostic | None:
    """Return the first reason why the engine cannot play the content, or None if it can.

    The search stops there, because each check relies on those before it.
    """
    return next(_faults(content), None)
