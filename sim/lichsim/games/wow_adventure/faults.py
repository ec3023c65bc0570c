"""Content that the engine cannot play, and content that it could play, though not as its author meant."""

from __future__ import annotations

import difflib
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from lichsim.core.columns import SEPARATOR
from lichsim.core.names import advice
from lichsim.core.paths import dotted
from lichsim.games.wow_adventure import codes
from lichsim.games.wow_adventure.codes import Verb, When, Who
from lichsim.games.wow_adventure.phrases import EVERY_LEVEL, Effect, word_for
from lichsim.games.wow_adventure.texts import (
    NEXT_PLAYER,
    Text,
    all_traits,
    board_enemy_wanted,
    key_in,
    links_of,
    texts_of,
    texts_on,
)

if TYPE_CHECKING:
    from lichsim.games.wow_adventure.content import Challenge, Content, Quest

_IN_A_FIGHT = (When.ALWAYS, When.FIGHT, When.ROLL, When.HIT, When.HURT)
_WITH_NO_FOE = (When.TURN, When.NOW, When.VISIT, When.MOVEMENT)
_HELD = tuple(when for when in When if when not in (When.NOW, When.VISIT))


def _entries(content: Content) -> Iterator[tuple[str, str, Any]]:
    for table in ("characters", "abilities", "spaces", "board_enemies", "items", "challenges", "quests"):
        yield from ((table, key, entry) for key, entry in getattr(content, table).items())


def _is_enemy(text: Text) -> bool:
    if text.table == "board_enemies":
        return bool(text.entry.defense)
    return text.table == "challenges" and text.entry.kind == "enemy"


def _moments(text: Text) -> tuple[When, ...]:
    if not text.field.endswith("powers"):
        return (When.NOW,)
    if text.table not in ("board_enemies", "challenges"):
        return _HELD
    if _is_enemy(text):
        return _IN_A_FIGHT
    kind = text.entry.kind if text.table == "challenges" else "place"
    return {"global": (When.NOW, *_HELD), "location": (When.NOW, When.VISIT), "special": (When.NOW,)}.get(
        kind, (When.VISIT,)
    )


def _effect_fault(text: Text, effect: Effect) -> str | None:
    verb, is_standing = effect.verb, text.power.when is When.ALWAYS
    is_an_enemys = _is_enemy(text) and text.field == "powers"
    if is_standing and (verb > Verb.HEALTH or effect.who > Who.FOE or (effect.who is Who.FOE and verb > Verb.RANGED)):
        return "cannot hold always. Only attack, defense, damage and ranged can, and one's own move, energy and health"
    if verb is Verb.HEALTH and not is_standing:
        return "can only hold always. Write heal, to take damage off"
    if is_an_enemys and not (effect.who in (Who.FOE, Who.ALL) or (effect.who is Who.SELF and _fits_an_enemy(verb))):
        return "is nothing that an enemy can do. Write foe before it"
    if verb is Verb.FLIP and (
        text.table != "challenges" or _is_enemy(text) or not (text.entry.item or text.entry.back)
    ):
        return "is only for an event with an item or a back. A character's card turns over with shift"
    if effect.who is Who.FOE and text.power.when is When.WIN:
        return "comes too late, since the combat is over. Use hit"
    if verb is Verb.ATTACH and (text.table != "abilities" or text.field == "powers"):
        return "is only for an ability's effects"
    return None


def _fits_an_enemy(verb: Verb) -> bool:
    return verb <= Verb.RANGED or Verb.REROLL <= verb <= Verb.WOUND


def _text_faults(text: Text) -> Iterator[str]:
    if text.power.when not in _moments(text):
        moments = ", ".join(map(word_for, _moments(text)))
        yield f"{text.field}: this card has no moment '{word_for(text.power.when)}'. Choose from: {moments}."
    for effect in text.power.effects:
        if fault := _effect_fault(text, effect):
            yield f"{text.field}: '{effect}' {fault}."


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


def _unplayable_entry(table: str, own: Any) -> Iterator[str]:
    if table == "spaces" and own.city and (own.level != "grey" or own.enemy):
        yield "city: a city is grey, and has no enemy."
    if table == "characters" and 0 in (*own.health, *own.back_health):
        yield "health: 0 will not do. The nearest valid value is 1."
    for text in texts_on(table, "", own):
        yield from _text_faults(text)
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
    for table, key, entry in _entries(content):
        yield from (f"{dotted([table, key])}.{fault}" for fault in _unplayable_entry(table, entry))
    yield from _misfits(content)


def _idle_words(text: Text) -> Iterator[str]:
    """What the engine would pass over."""
    power = text.power
    if _is_enemy(text) and (power.only_for or power.levels != EVERY_LEVEL):
        yield "an enemy's power takes no level and no 'for'. To name whom it works against, write 'vs TRAIT'."
    if power.against and power.when in _WITH_NO_FOE:
        yield f"at the moment '{word_for(power.when)}' there is no foe. Leave out 'vs {power.against}'."
    is_an_answer = power.when is When.RESPONSE or (
        text.table == "abilities" and text.field != "powers" and text.entry.timing == "response"
    )
    if not is_an_answer and any(effect.verb is Verb.COUNTER for effect in power.effects):
        yield "counter answers another's ability, so it works only in a response. To end a combat, write negate."
    if text.field == "reward" and any(effect.who is Who.FOE for effect in power.effects):
        yield "a reward happens to the winner, after the fight. Leave out foe."


def _misleading_entry(table: str, own: Any) -> Iterator[str]:
    for text in texts_on(table, "", own):
        yield from (f"{text.field}: {fault}" for fault in _idle_words(text))
    for trait in getattr(own, "traits", ()):
        if trait != "fierce" and difflib.get_close_matches("fierce", trait.split("-"), cutoff=0.8):
            yield f"traits: {trait!r} would not make it fierce. Write fierce, with a semicolon between traits."
    if table == "challenges" and (own.kind == "enemy") != (own.defense > 0):
        fix = "an enemy needs one" if own.kind == "enemy" else "an event has none"
        yield f"defense: {fix}. Change it, or the kind."
    if table == "challenges" and own.kind != "enemy" and own.reward:
        yield "reward: only an enemy gives one. Write it in powers, after 'now:' or 'visit:'."
    if table == "abilities":
        attaches = "attach" in " ".join([own.effects, own.green, own.yellow, own.red]).lower()
        if own.powers and not attaches:
            yield "powers: they work only while it is attached. Add attach to its effects."
        if own.attack is not None and own.timing != "before":
            yield "timing: an ability with an attack takes a weapon's place, so its timing is before."
    for field, slot in (("attack", "weapon"), ("defense", "armor")):
        if table == "items" and getattr(own, field) and own.slot != slot:
            yield f"{field}: only {slot} has one. For a bonus, write 'always: {field} +1' in powers."
    if table == "board_enemies" and not own.defense and (own.reward or not own.powers):
        yield "defense: with none there is no fight. Give one, or only a visit power."
    if table == "quests" and own.count > 1 and not own.task:
        yield "count: only a task has one. For several tokens, name each of their spaces in collect."


def entry_faults(table: str, entry: Any) -> Iterator[str]:
    """What shows without the rest of the content, so that a sheet can name the line."""
    yield from _unplayable_entry(table, entry)
    yield from _misleading_entry(table, entry)


def misleading(content: Content) -> Iterator[str]:
    for table, key, entry in _entries(content):
        yield from (f"{dotted([table, key])}.{fault}" for fault in _misleading_entry(table, entry))
