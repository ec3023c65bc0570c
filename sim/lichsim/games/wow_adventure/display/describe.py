"""Describes the game's components in plain English."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from lichsim.games.wow_adventure.content import phrases
from lichsim.games.wow_adventure.content.phrases import EVERY_LEVEL, Effect, Power, word_for
from lichsim.games.wow_adventure.content.schema import (
    Ability,
    BoardEnemy,
    Challenge,
    Character,
    Content,
    Item,
    Quest,
    Space,
    Trophy,
)
from lichsim.games.wow_adventure.content.stand_ins import is_stand_in
from lichsim.games.wow_adventure.content.text_faults import has_a_back
from lichsim.games.wow_adventure.content.texts import NEXT_PLAYER, UPGRADES, effects_of, key_in
from lichsim.games.wow_adventure.engine.codes import Level, Verb, When, Who

_WHOS = {
    Who.SELF: "",
    Who.FOE: "for the foe, ",
    Who.TARGET: "for another character, ",
    Who.NEARBY: "for a character here or next to here, ",
    Who.ALL: "for every character, ",
    Who.OTHERS: "for every other character, ",
}
_WORDINGS = {
    Verb.RANGED: "attack at range",
    Verb.MOVE: "{amount:+} movement",
    Verb.REROLL: "roll the combat die again",
    Verb.NEGATE: "end the combat",
    Verb.WOUND: "take {amount} damage",
    Verb.HEAL: "heal {amount}",
    Verb.DRAW: "draw {amount} from the ability deck",
    Verb.DISCARD: "discard {amount} from the hand at random",
    Verb.ITEM: "draw a {word} item",
    Verb.LOSE: "lose {amount} of all items at random",
    Verb.SPILL: "lose {amount} from the bag at random",
    Verb.OFFER: "give up {amount} {word} from the bag, or stop here",
    Verb.VALOR: "gain {amount} valor",
    Verb.LEVEL: "gain the {word} level",
    Verb.TROPHY: "take the trophy {word}",
    Verb.QUEST: "draw an elite quest",
    Verb.DISCOVER: "place a discovery",
    Verb.TELEPORT: "go to any city",
    Verb.SHIFT: "turn the character card over",
    Verb.FLIP: "turn this card over",
    Verb.SPEND: "discard this card",
    Verb.ATTACH: "attach this card to the {word}",
    Verb.COUNTER: "negate that ability",
}
"""An effect is worded like this. A verb that is not here is worded as its amount and its name, as in "+1 attack"."""
_UNNAMED = {Verb.ITEM: "same-level", Verb.ATTACH: "character"}
"""An effect that leaves out its optional word is described with this one."""
_MOMENTS = {
    When.ALWAYS: "always",
    When.TURN: "as the turn starts",
    When.FIGHT: "as a combat starts",
    When.HIT: "on hitting",
    When.HURT: "on being hit",
    When.WIN: "on winning a combat",
    When.NOW: "at once",
    When.VISIT: "on a visit",
    When.MOVEMENT: "in the movement phase",
    When.BEFORE: "before the roll",
    When.AFTER: "after the roll",
    When.RESPONSE: "in response to an ability",
}


def effect_in_words(effect: Effect) -> str:
    """Return what an effect does, without saying to whom, such as "take 1 damage"."""
    wording = _WORDINGS.get(effect.verb, f"{{amount:+}} {word_for(effect.verb)}")
    words = wording.format(amount=effect.amount, word=effect.word or _UNNAMED.get(effect.verb, ""))
    return " ".join(words.split())


def effects_in_words(effects: Sequence[Effect]) -> str:
    """Return what some effects do, and to whom, such as "+1 attack; for the foe, take 1 damage"."""
    return "; ".join(_WHOS[effect.who] + effect_in_words(effect) for effect in effects)


def _power(power: Power) -> str:
    faces = f"{power.low} to {power.high}" if power.high > power.low else str(power.low)
    parts = [_MOMENTS.get(power.when, f"on a roll of {faces}").capitalize()]
    if power.levels != EVERY_LEVEL:
        parts.append("at " + " or ".join(word_for(level) for level in Level if power.levels >> level & 1))
    if power.against:
        parts.append(f"against {power.against}")
    if power.only_for:
        parts.append(f"for {power.only_for}")
    if power.when >= When.MOVEMENT:
        parts.append(f"optional, for {power.pay} energy")
    return f"{', '.join(parts)}: {effects_in_words(power.effects)}."


def _powers(text: str | None) -> Iterator[str]:
    """Yield a sentence for each power in a card's text."""
    return map(_power, phrases.powers(text or ""))


def _plain_effects(heading: str, text: str) -> Iterator[str]:
    """Yield one sentence for a field of effects, unless it is empty."""
    if text:
        yield f"{heading}: {effects_in_words(phrases.effects(text))}."


def _character(content: Content, character: Character) -> Iterator[str]:
    def numbers(prefix: str) -> str:
        lists = {name: getattr(character, prefix + name) for name in ("health", "attack", "defense", "damage")}
        parts = [f"{name} {'/'.join(map(str, values))}" for name, values in lists.items() if values]
        return ", ".join(filter(None, [getattr(character, f"{prefix}attack_type"), *parts]))

    yield f"{character.faction.title()}, {numbers('')}."
    yield f"Equips {', '.join(character.symbols) or 'only what has no symbol'}."
    yield from _powers(character.powers)
    if has_a_back(character):
        yield f"Turned over: {numbers('back_') or 'the same numbers'}."
        yield from _powers(character.back_powers)
    if not any(content.characters[card.character] is character for card in content.abilities.values() if card.copies):
        yield "It has no ability cards."


def _ability(content: Content, ability: Ability) -> Iterator[str]:
    when = "in combat" if ability.timing == "combat" else _MOMENTS[phrases.WHENS[ability.timing]]
    yield f"{ability.copies} for {ability.character}, at {ability.cost} energy, {when}."
    if ability.attack is not None:
        yield f"In place of a weapon: {ability.attack_type} attack {ability.attack}."
    yield from _plain_effects("Play", ability.effects)
    for level in UPGRADES[1:]:
        yield from _plain_effects(f"From {level}", getattr(ability, level))
    yield from _powers(ability.powers)


def _item(content: Content, item: Item) -> Iterator[str]:
    numbers = {"weapon": f", {item.attack_type} attack {item.attack}", "armor": f", defense {item.defense}"}
    yield f"{' '.join([*item.symbols, item.slot]).capitalize()}{numbers.get(item.slot, '')}."
    yield from _powers(item.powers)
    if item.aids_abilities:
        yield "Its powers also work with abilities."
    if item.potions:
        yield f"Potions: {', '.join(item.potions)}."


def _enemy(content: Content, enemy: BoardEnemy) -> Iterator[str]:
    if enemy.defense:
        numbers = f"{enemy.attack_type} attack {enemy.attack}, defense {enemy.defense}, damage {enemy.damage}"
        yield f"{' '.join([*enemy.traits, 'enemy']).capitalize()}: {numbers}."
    yield from _powers(enemy.powers)
    yield from _plain_effects("Reward", enemy.reward)


def _challenge(content: Content, card: Challenge) -> Iterator[str]:
    place = f" at {content.spaces[card.space].name}" if card.space else ""
    event = "" if card.kind == "enemy" else f", a {card.kind} event{place}"
    yield f"{card.copies} in the {card.level} deck{event}."
    yield from _enemy(content, card)
    if card.item:
        yield f"On the back: {content.items[card.item].name}."
    elif card.back:
        yield f"On the back: {content.challenges[card.back].name}."


def _space(content: Content, space: Space) -> Iterator[str]:
    yield "A city." if space.city else f"A {space.level} space."
    if space.enemy:
        yield f"Board enemy: {content.board_enemies[space.enemy].name}."
    if space.resources:
        yield f"Resources: {', '.join(space.resources)}."
    # A path may be written at its other end only.
    spaces = content.spaces
    linking = (key for key, other in spaces.items() if any(spaces[end] is space for end in other.neighbours))
    if names := [spaces[key].name for key in dict.fromkeys([*space.neighbours, *linking])]:
        yield f"Next to {', '.join(names)}."


def _quest(content: Content, quest: Quest) -> Iterator[str]:
    target = "the next player" if quest.target == NEXT_PLAYER else quest.target or "any"
    or_fewer = ", or with all if there are fewer" if quest.count > 1 else ""
    tasks = {
        "defeat": f"defeat {quest.count} of: {target}",
        "wound": f"deal {quest.count} damage to: {target}",
        "meet": f"end a turn with {quest.count} of the others{or_fewer}",
        "bring": f"give up {quest.count} from the bag, of: {target}",
    }
    steps = []
    if quest.collect:
        steps.append(f"collect at {', '.join(content.spaces[key].name for key in quest.collect)}")
    if quest.task:
        steps.append(tasks[quest.task])
    if quest.travel:
        steps.append(f"travel to {content.spaces[quest.travel].name}")
    yield f"{quest.deck.capitalize()}, for {quest.valor} valor: {'; '.join(steps)}."


def _trophy(content: Content, trophy: Trophy) -> Iterator[str]:
    limit = ", and nobody gets two" if trophy.once else ""
    yield f"{trophy.valor} valor. There are {trophy.copies}{limit}."


_DESCRIBERS: dict[type, Any] = {
    Character: _character,
    Ability: _ability,
    Item: _item,
    BoardEnemy: _enemy,
    Challenge: _challenge,
    Space: _space,
    Quest: _quest,
    Trophy: _trophy,
}
"""The function for each kind of entry yields the sentences that describe it."""


def _why_unused(content: Content, entry: Any) -> Iterator[str]:
    """Yield the reasons why an entry can never come into play, or does nothing there.

    These are not errors, since the sheet that puts the entry to use may be yet to come.
    """

    def is_among(table: dict[str, Any], keys: Iterable[str | None]) -> bool:
        return any(table[key] is entry for key in keys if key)

    cards = content.challenges.values()
    if isinstance(entry, Item):
        if not is_among(content.items, (card.item for card in cards)):
            yield "No challenge card has it on its back."
        if entry.slot != "trinket" and not any(
            {*entry.symbols} <= {*character.symbols} for character in content.characters.values()
        ):
            yield "No character can equip it."
    elif isinstance(entry, Challenge):
        if not entry.copies and not is_among(content.challenges, (card.back for card in cards)):
            yield "No event has it on its back."
        if entry.back and not any(text.entry is entry for text, _ in effects_of(content, Verb.FLIP)):
            yield "Nothing turns it over."
        if entry.kind != "enemy" and entry.traits and not entry.item:
            yield "Its traits count for nothing, since it is no enemy and has no item."
        if entry.kind != "enemy" and not entry.powers:
            yield "It has no power."
    elif isinstance(entry, Ability):
        if entry.attack is None and not any(getattr(entry, field) for field in UPGRADES):
            yield "Playing it does nothing."
    elif isinstance(entry, Character):
        shifts = effects_of(content, Verb.SHIFT)
        if has_a_back(entry) and not any(
            text.table != "characters" or text.entry is entry or effect.who for text, effect in shifts
        ):
            yield "Nothing turns its card over."
    elif isinstance(entry, BoardEnemy):
        if not is_among(content.board_enemies, (space.enemy for space in content.spaces.values())):
            yield "It is on no space."
    elif isinstance(entry, Trophy):
        given = (key_in(content.trophies, effect.word) for _, effect in effects_of(content, Verb.TROPHY))
        if not is_among(content.trophies, given):
            yield "Nothing gives it."


def entry_in_words(content: Content, entry: Any) -> str:
    """Return what an entry is and does. For a user's own entry, add any reason why it cannot come into play."""
    unused = () if is_stand_in(entry) else _why_unused(content, entry)
    return " ".join([*_DESCRIBERS[type(entry)](content, entry), *unused])
