"""Content that the engine cannot play, and content that it could play, though not as its author meant."""

from __future__ import annotations

import difflib
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lichsim.constants import SEPARATOR
from lichsim.content.names import advice
from lichsim.content.paths import dotted
from lichsim.games.wow_adventure.content.defaults import is_a_fighter, numbers_needed
from lichsim.games.wow_adventure.content.rewrites import fix_for, to_write
from lichsim.games.wow_adventure.content.text_faults import CharacterTraits, idle_text, unplayable_text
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

if TYPE_CHECKING:
    from lichsim.games.wow_adventure.content.schema import Challenge, Content, Quest

_EXAMPLES = {"attack": 1, "defense": 5, "damage": 1}


def _entries(content: Content) -> Iterator[tuple[str, str, Any]]:
    for table in ("characters", "abilities", "spaces", "board_enemies", "items", "challenges", "quests"):
        yield from ((table, key, entry) for key, entry in getattr(content, table).items())


def _challenge_fault(card: Challenge) -> str | None:
    is_back = card.copies == 0
    if card.kind == "location" and card.space is None and not is_back:
        return "space: a location event needs one. Add it."
    if card.space is not None and card.kind != "location":
        return "space: only a location event has one. Remove it, or change the kind."
    if card.back is not None and (card.item is not None or card.kind == "enemy"):
        return "back: only an event with no item has one. Remove it."
    return None


def _quest_fault(quest: Quest) -> str | None:
    if not (quest.collect or quest.task or quest.travel):
        return "task: it asks for nothing. Give collect, task or travel."
    if quest.target and quest.task in (None, "meet"):
        return "target: only the tasks defeat, wound and bring have one."
    return None


def _unplayable_entry(table: str, key: str, own: Any, traits: CharacterTraits) -> Iterator[str]:
    if table == "spaces" and own.city and (own.level != "grey" or own.enemy):
        yield "city: a city is grey, and has no enemy."
    if table == "characters" and 0 in (*own.health, *own.back_health):
        yield "health: 0 will not do. The nearest valid value is 1."
    for text in texts_on(table, key, own):
        yield from (f"{text.field}: {fault} {fix_for(text, traits)}" for fault in unplayable_text(text))
    if table in ("challenges", "quests"):
        yield from filter(None, [_quest_fault(own) if table == "quests" else _challenge_fault(own)])


def _misfits(content: Content) -> Iterator[str]:
    """What does not suit the entry that it names."""
    traits = all_traits(content)
    for text in texts_of(content):
        power = text.power
        for effect in power.effects:
            if effect.verb is Verb.TROPHY and not key_in(content.trophies, effect.word):
                yield f"{text.path}: '{effect}' names no trophy. {advice(effect.word, list(content.trophies))}"
        offered = [effect.word for effect in power.effects if effect.verb is Verb.OFFER]
        for trait in (own for own in (power.against, power.only_for, *offered) if own and own not in traits):
            yield f"{text.path}: nothing has the trait '{trait}'. {advice(trait, traits)}"
    for key, card in content.challenges.items():
        if card.space is not None and content.spaces[card.space].city:
            yield f"challenges.{dotted([key])}.space: {content.spaces[card.space].name} is a city. Choose another."
        if card.back is not None and content.challenges[card.back].kind not in ("enemy", card.kind):
            yield f"challenges.{dotted([key])}.back: it must be an enemy, or another {card.kind} event."
    for key, quest in content.quests.items():
        targets = [*traits, *[NEXT_PLAYER] * (quest.task != "bring")]
        if quest.target and quest.target not in targets and not board_enemy_wanted(content, quest):
            known = [*targets, *content.board_enemies] if quest.task == "defeat" else targets
            yield f"quests.{dotted([key])}.target: unknown trait {quest.target!r}. {advice(quest.target, known)}"


def _too_many(content: Content) -> Iterator[str]:
    decks = Counter[str]()
    for card in content.challenges.values():
        decks[f"challenges: the {card.level} deck"] += card.copies
    for ability in content.abilities.values():
        decks[f"abilities: the deck of {ability.character}"] += ability.copies
    for quest in content.quests.values():
        decks[f"quests: the {quest.deck} deck"] += quest.copies
    yield from (
        f"{deck} has {cards} cards, and the most is {codes.MAX_DECK}."
        for deck, cards in decks.items()
        if cards > codes.MAX_DECK
    )
    texts, spaces = list(texts_of(content)), list(content.spaces)
    tokens = sum(value for value in content.discoveries.model_dump().values() if isinstance(value, int))
    for what, count, most in (
        ("discoveries: there are {} tokens", tokens, codes.MAX_TOKENS),
        ("challenges: there are {} traits", len(all_traits(content)), codes.MAX_TRAITS),
        (
            "challenges: there are {} enemies and events",
            len(content.challenges) + len(content.board_enemies),
            codes.MAX_FACES,
        ),
        ("challenges: the content has {} powers", len(texts), codes.MAX_POWERS // 2),
        (
            "challenges: the content has {} effects",
            sum(len(text.power.effects) for text in texts),
            codes.MAX_EFFECTS // 2,
        ),
        *(
            (f"spaces.{spaces[space]}: it has {{}} neighbours", count, codes.MAX_NEIGHBOURS)
            for space, count in Counter(end for link in links_of(content) for end in link).items()
        ),
    ):
        if count > most:
            yield f"{what.replace('{}', str(count))}, and the most is {most}."


def _unknown_names(content: Content) -> Iterator[str]:
    wanted = [
        *((f"abilities.{key}.character", own.character, "characters") for key, own in content.abilities.items()),
        *(
            (f"spaces.{key}.neighbours", name, "spaces")
            for key, own in content.spaces.items()
            for name in own.neighbours
        ),
        *((f"spaces.{key}.enemy", own.enemy, "board_enemies") for key, own in content.spaces.items()),
        *(
            (f"quests.{key}", name, "spaces")
            for key, own in content.quests.items()
            for name in (*own.collect, own.travel)
        ),
        *(
            (f"challenges.{key}.{field}", getattr(own, field), table)
            for key, own in content.challenges.items()
            for field, table in (("space", "spaces"), ("item", "items"), ("back", "challenges"))
        ),
    ]
    for path, name, table in wanted:
        if name is not None and name not in getattr(content, table):
            yield f"{path}: unknown name {name!r}. {advice(name, list(getattr(content, table)))}"


def unplayable(content: Content) -> Iterator[str]:
    """Stop at the first, since later checks rely on earlier ones."""
    yield from _unknown_names(content)
    if len(content.die.energy) != len(content.die.movement):
        yield f"die.energy: it needs a number for each of the {len(content.die.movement)} faces that movement has."
    if content.numbers.starting_quests > content.numbers.most_quests:
        yield f"numbers.starting_quests: nobody can hold more than most_quests, which is {content.numbers.most_quests}."
    for key in (key for key in content.characters if SEPARATOR in key):
        yield f"characters.{dotted([key])}: {SEPARATOR} joins the keys of a lineup. Keep it to the name."
    if not any(space.city for space in content.spaces.values()):
        yield "spaces: none is a city, so there is nowhere to start. Give one city = true."
    yield from _too_many(content)
    traits = character_traits(content)
    for table, key, entry in _entries(content):
        yield from (f"{dotted([table, key])}.{fault}" for fault in _unplayable_entry(table, key, entry, traits))
    yield from _misfits(content)


def _missing_numbers(table: str, own: Any) -> Iterator[str]:
    needed = numbers_needed(table, own)
    if missing := [field for field in needed if field not in own.model_fields_set]:
        fix = to_write({field: _EXAMPLES[field] for field in missing})
        yield f"{missing[0]}: {needed[missing[0]]} needs this number, and none is given. Here is an example. {fix}"
    elif is_a_fighter(table, own) and not own.defense:
        yield f"defense: an enemy needs one, since with none there is no fight. {to_write({'defense': 5})}"
    elif table == "board_enemies" and not own.defense and not own.powers:
        yield f"defense: with none there is no fight, so it needs a visit power instead. {to_write(_EXAMPLES)}"


def _unused_keys(table: str, own: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    """Yield why some values would be ignored on this kind of card, with the values that say nothing."""
    if table in ("challenges", "board_enemies") and not is_a_fighter(table, own):
        yield "only an enemy fights", {"defense": 0, "attack": 0, "damage": 0, "attack_type": "melee"}
        yield "only an enemy gives one. An event's gifts go in powers, after 'now:' or 'visit:'", {"reward": ""}
    if table == "board_enemies" or (table == "challenges" and own.kind != "enemy"):
        others = [trait for trait in own.traits if trait != "fierce"]
        yield "only an enemy from a challenge deck can be fierce", {"traits": others}
    if table == "abilities" and own.attack is None:
        yield (
            "only an ability with an attack has one. The effect 'ranged' changes any attack",
            {"attack_type": "ranged"},
        )
    if table == "items" and own.slot != "weapon":
        yield "only a weapon has one. A bonus goes in powers, as 'always: attack +1'", {"attack": 0}
        yield "only a weapon has one. A power can say 'always: ranged'", {"attack_type": "melee"}
    if table == "items" and own.slot != "armor":
        yield "only armor has one. A bonus goes in powers, as 'always: defense +1'", {"defense": 0}
    if table == "items" and own.slot == "trinket":
        yield "anyone can use a trinket. A power can be limited with 'for TRAIT'", {"symbols": []}
    if table == "quests" and not own.task:
        yield "only a task has one. For several tokens, name each of their spaces in collect", {"count": 1}


def _misleading_entry(table: str, key: str, own: Any, traits: CharacterTraits) -> Iterator[str]:
    yield from _missing_numbers(table, own)
    texts = list(texts_on(table, key, own))
    for text in texts:
        yield from (f"{text.field}: {fault} {fix_for(text, traits)}" for fault in idle_text(text, traits))
    for trait in getattr(own, "traits", ()):
        if trait != "fierce" and difflib.get_close_matches("fierce", trait.split("-"), cutoff=0.8):
            yield f"traits: {trait!r} would not make it fierce. Write fierce, with a semicolon between traits."
    for reason, blanks in _unused_keys(table, own):
        given = own.model_dump(mode="json", include=set(blanks))
        if unused := {field: blank for field, blank in blanks.items() if given[field] != blank}:
            yield f"{next(iter(unused))}: {reason}. {to_write(unused)}"
    if table == "abilities":
        if own.powers and not any(effect.verb is Verb.ATTACH for text in texts for effect in text.power.effects):
            effects = ", ".join(filter(None, [own.effects, "attach"]))
            yield f"powers: they work only while the card is attached. {to_write({'effects': effects})}"
        if own.attack is not None and own.timing != "before":
            yield f"timing: an ability with an attack takes a weapon's place. {to_write({'timing': 'before'})}"


def entry_faults(table: str, entry: Any) -> Iterator[str]:
    """Yield the faults that show without the rest of the content, so that a sheet can name the line."""
    yield from _unplayable_entry(table, "", entry, None)
    yield from _misleading_entry(table, "", entry, None)


def _unused_on_backs(content: Content) -> Iterator[str]:
    """A card has two sides, so the entry that is only its back cannot bring a third, or lie somewhere else."""
    for front in (card for card in content.challenges.values() if card.back):
        back, path = content.challenges[str(front.back)], dotted(["challenges", str(front.back)])
        for field in (field for field in ("item", "back") if getattr(back, field) and not back.copies):
            yield f"{path}.{field}: this is only the back of {front.name}, so nothing is on its back. Remove this key."
        if back.space not in (None, front.space) and not back.copies:
            yield f"{path}.space: this is only the back of {front.name}, and lies where that does. Remove this key."


def misleading(content: Content) -> Iterator[str]:
    """Yield what the engine would play, but not as its writer meant. Content in a result folder is not asked this."""
    traits = character_traits(content)
    for table, key, entry in _entries(content):
        yield from (f"{dotted([table, key])}.{fault}" for fault in _misleading_entry(table, key, entry, traits))
    yield from _unused_on_backs(content)
