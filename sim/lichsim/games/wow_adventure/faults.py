"""Content that the engine cannot play, and content that it could play, though not as its author meant."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING

from lichsim.core.names import advice
from lichsim.games.wow_adventure import codes
from lichsim.games.wow_adventure.codes import Verb, When, Who
from lichsim.games.wow_adventure.phrases import Effect, word_for
from lichsim.games.wow_adventure.texts import (
    NEXT_PLAYER,
    Text,
    all_traits,
    board_enemy_wanted,
    key_in,
    links_of,
    texts_of,
)

if TYPE_CHECKING:
    from lichsim.games.wow_adventure.content import Challenge, Content, Quest

_IN_A_FIGHT = (When.ALWAYS, When.FIGHT, When.ROLL, When.HIT, When.HURT)
_HELD = tuple(when for when in When if when not in (When.NOW, When.VISIT))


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


def _effect_fault(content: Content, text: Text, effect: Effect) -> str | None:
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
    if verb is Verb.ATTACH and (text.table != "abilities" or text.field == "powers"):
        return "is only for an ability's effects"
    if verb is Verb.TROPHY and not key_in(content.trophies, effect.word):
        return f"names no trophy. {advice(effect.word, list(content.trophies)).rstrip('.')}"
    return None


def _fits_an_enemy(verb: Verb) -> bool:
    return verb <= Verb.RANGED or Verb.REROLL <= verb <= Verb.WOUND


def _text_faults(content: Content) -> Iterator[str]:
    traits = all_traits(content)
    for text in texts_of(content):
        power = text.power
        if power.when not in _moments(text):
            moments = ", ".join(map(word_for, _moments(text)))
            yield f"{text.path}: this card has no moment '{word_for(power.when)}'. Choose from: {moments}."
        for effect in power.effects:
            if fault := _effect_fault(content, text, effect):
                yield f"{text.path}: '{effect}' {fault}."
        offered = [effect.word for effect in power.effects if effect.verb is Verb.OFFER]
        for trait in (own for own in (power.against, power.only_for, *offered) if own and own not in traits):
            yield f"{text.path}: nothing has the trait '{trait}'. {advice(trait, traits)}"


def _challenge_fault(content: Content, card: Challenge) -> str | None:
    is_back = card.copies == 0
    if card.kind == "location" and card.space is None and not is_back:
        return "space: a location event needs one. Add it"
    if card.space is not None and (card.kind != "location" or content.spaces[card.space].city):
        return "space: only a location event has one, and it is no city"
    if card.back is not None and (card.item is not None or card.kind == "enemy"):
        return "back: only an event with no item has one. Remove it"
    if card.back is not None and content.challenges[card.back].kind not in ("enemy", card.kind):
        return f"back: it must be an enemy, or another {card.kind} event"
    return None


def _quest_fault(content: Content, quest: Quest) -> str | None:
    targets = [*all_traits(content), *[NEXT_PLAYER] * (quest.task != "bring")]
    if not (quest.collect or quest.task or quest.travel):
        return ": it asks for nothing. Give collect, task or travel"
    if quest.target and quest.task in (None, "meet"):
        return ".target: only the tasks defeat, wound and bring have one"
    if quest.target and quest.target not in targets and not board_enemy_wanted(content, quest):
        known = [*targets, *content.board_enemies] if quest.task == "defeat" else targets
        return f".target: unknown trait {quest.target!r}. {advice(quest.target, known).rstrip('.')}"
    return None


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
    if not any(space.city for space in content.spaces.values()):
        yield "spaces: none is a city, so there is nowhere to start. Give one city = true."
    for key, space in content.spaces.items():
        if space.city and (space.level != "grey" or space.enemy):
            yield f"spaces.{key}: a city is grey, and has no enemy."
    for key, character in content.characters.items():
        if 0 in (*character.health, *character.back_health):
            yield f"characters.{key}.health: 0 will not do. The nearest valid value is 1."
    yield from _too_many(content)
    yield from _text_faults(content)
    for key, card in content.challenges.items():
        if fault := _challenge_fault(content, card):
            yield f"challenges.{key}.{fault}."
    for key, quest in content.quests.items():
        if fault := _quest_fault(content, quest):
            yield f"quests.{key}{fault}."


def misleading(content: Content) -> Iterator[str]:
    for key, card in content.challenges.items():
        if (card.kind == "enemy") != (card.defense > 0):
            fix = "an enemy needs one" if card.kind == "enemy" else "an event has none"
            yield f"challenges.{key}.defense: {fix}. Change it, or the kind."
    for key, ability in content.abilities.items():
        attaches = "attach" in " ".join([ability.effects, ability.green, ability.yellow, ability.red]).lower()
        if ability.powers and not attaches:
            yield f"abilities.{key}.powers: they work only while it is attached. Add attach to its effects."
        if ability.attack is not None and ability.timing != "before":
            yield f"abilities.{key}.timing: an ability with an attack takes a weapon's place, so its timing is before."
    for key, item in content.items.items():
        for field, slot in (("attack", "weapon"), ("defense", "armor")):
            if getattr(item, field) and item.slot != slot:
                yield f"items.{key}.{field}: only {slot} has one. For a bonus, write 'always: {field} +1' in powers."
    for key, enemy in content.board_enemies.items():
        if not enemy.defense and (enemy.reward or not enemy.powers):
            yield f"board_enemies.{key}.defense: with none there is no fight. Give one, or only a visit power."
