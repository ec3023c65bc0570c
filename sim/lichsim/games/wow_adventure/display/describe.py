"""Components in plain English."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from lichsim.content.defaults import Defaults, defaults_in_words, defaults_taken
from lichsim.games.wow_adventure.content import phrases
from lichsim.games.wow_adventure.content.defaults import keys_with_defaults
from lichsim.games.wow_adventure.content.phrases import EVERY_LEVEL, Effect, Power, word_for
from lichsim.games.wow_adventure.content.schema import (
    TABLES,
    Ability,
    BoardEnemy,
    Challenge,
    Character,
    Content,
    Item,
    Quest,
    Space,
    Trophy,
    boxed_content,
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
_DOINGS = {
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
_UNNAMED = {Verb.ITEM: "same-level", Verb.ATTACH: "character"}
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
    doing = _DOINGS.get(effect.verb, f"{{amount:+}} {word_for(effect.verb)}")
    told = doing.format(amount=effect.amount, word=effect.word or _UNNAMED.get(effect.verb, ""))
    return " ".join(told.split())


def _effects(effects: Sequence[Effect]) -> str:
    return "; ".join(_WHOS[effect.who] + effect_in_words(effect) for effect in effects)


def _power(power: Power) -> str:
    faces = f"on a roll of {power.low}{f' to {power.high}' * (power.high > power.low)}"
    levels = " or ".join(word_for(level) for level in Level if power.levels >> level & 1)
    parts = [
        _MOMENTS.get(power.when, faces).capitalize(),
        f"at {levels}" * (power.levels != EVERY_LEVEL),
        f"against {power.against}" * bool(power.against),
        f"for {power.only_for}" * bool(power.only_for),
        f"optional, for {power.pay} energy" * (power.when >= When.MOVEMENT),
    ]
    return f"{', '.join(filter(None, parts))}: {_effects(power.effects)}."


def _powers(text: str | None) -> list[str]:
    return [_power(power) for power in phrases.powers(text or "")]


def _plain(heading: str, text: str) -> list[str]:
    return [f"{heading}: {_effects(phrases.effects(text))}."] * bool(text)


def _character(content: Content, own: Character) -> list[str]:
    def numbers(prefix: str) -> str:
        lists = {name: getattr(own, prefix + name) for name in ("health", "attack", "defense", "damage")}
        told = [f"{name} {'/'.join(map(str, values))}" for name, values in lists.items() if values]
        return ", ".join(filter(None, [getattr(own, f"{prefix}attack_type"), *told]))

    back = [f"Turned over: {numbers('back_') or 'the same numbers'}.", *_powers(own.back_powers)] * has_a_back(own)
    wears = f"Equips {', '.join(own.symbols) or 'only what has no symbol'}."
    has_cards = any(content.characters[card.character] is own for card in content.abilities.values() if card.copies)
    lacks = ["It has no ability cards."] * (not has_cards)
    return [f"{own.faction.title()}, {numbers('')}.", wears, *_powers(own.powers), *back, *lacks]


def _ability(content: Content, own: Ability) -> list[str]:
    when = "in combat" if own.timing == "combat" else _MOMENTS[phrases.WHENS[own.timing]]
    weapon = [f"In place of a weapon: {own.attack_type} attack {own.attack}."] * (own.attack is not None)
    upgrades = [line for level in UPGRADES[1:] for line in _plain(f"From {level}", getattr(own, level))]
    heading = f"{own.copies} for {own.character}, at {own.cost} energy, {when}."
    return [heading, *weapon, *_plain("Play", own.effects), *upgrades, *_powers(own.powers)]


def _item(content: Content, own: Item) -> list[str]:
    number = {"weapon": f", {own.attack_type} attack {own.attack}", "armor": f", defense {own.defense}"}.get(
        own.slot, ""
    )
    potions = [f"Potions: {', '.join(own.potions)}."] * bool(own.potions)
    aids = ["Its powers also work with abilities."] * own.aids_abilities
    return [f"{' '.join([*own.symbols, own.slot]).capitalize()}{number}.", *_powers(own.powers), *aids, *potions]


def _enemy(content: Content, own: BoardEnemy) -> list[str]:
    fight = f"{own.attack_type} attack {own.attack}, defense {own.defense}, damage {own.damage}"
    numbers = [f"{' '.join([*own.traits, 'enemy']).capitalize()}: {fight}."] * bool(own.defense)
    return [*numbers, *_powers(own.powers), *_plain("Reward", own.reward)]


def _challenge(content: Content, own: Challenge) -> list[str]:
    place = f" at {content.spaces[own.space].name}" if own.space else ""
    back = content.items[own.item].name if own.item else content.challenges[own.back].name if own.back else None
    heading = f"{own.copies} in the {own.level} deck{f', a {own.kind} event{place}' * (own.kind != 'enemy')}."
    return [heading, *_enemy(content, own), *[f"On the back: {back}."] * bool(back)]


def _space(content: Content, own: Space) -> list[str]:
    enemy = [f"Board enemy: {content.board_enemies[own.enemy].name}."] if own.enemy else []
    resources = [f"Resources: {', '.join(own.resources)}."] * bool(own.resources)
    linking = (key for key, other in content.spaces.items() if any(content.spaces[k] is own for k in other.neighbours))
    names = [content.spaces[key].name for key in dict.fromkeys([*own.neighbours, *linking])]
    neighbours = [f"Next to {', '.join(names)}."] * bool(names)
    return ["A city." if own.city else f"A {own.level} space.", *enemy, *resources, *neighbours]


def _quest(content: Content, own: Quest) -> list[str]:
    target = "the next player" if own.target == NEXT_PLAYER else own.target or "any"
    tasks = {
        "defeat": f"defeat {own.count} of: {target}",
        "wound": f"deal {own.count} damage to: {target}",
        "meet": f"end a turn with {own.count} of the others" + ", or with all if there are fewer" * (own.count > 1),
        "bring": f"give up {own.count} from the bag, of: {target}",
    }
    steps = [
        f"collect at {', '.join(content.spaces[key].name for key in own.collect)}" * bool(own.collect),
        tasks.get(own.task or "", ""),
        f"travel to {content.spaces[own.travel].name}" if own.travel else "",
    ]
    return [f"{own.deck.capitalize()}, for {own.valor} valor: {'; '.join(filter(None, steps))}."]


def _trophy(content: Content, own: Trophy) -> list[str]:
    return [f"{own.valor} valor. There are {own.copies}{', and nobody gets two' * own.once}."]


_TELLERS: dict[type, Any] = {
    Character: _character,
    Ability: _ability,
    Item: _item,
    BoardEnemy: _enemy,
    Challenge: _challenge,
    Space: _space,
    Quest: _quest,
    Trophy: _trophy,
}


def _why_idle(content: Content, own: Any) -> Iterator[str]:
    """No fault, since the sheet that puts it to use may be yet to come."""

    def is_among(table: dict[str, Any], keys: Iterable[str | None]) -> bool:
        return any(table[key] is own for key in keys if key)

    cards = content.challenges.values()
    if isinstance(own, Item):
        if not is_among(content.items, (card.item for card in cards)):
            yield "No challenge card has it on its back."
        if own.slot != "trinket" and not any({*own.symbols} <= {*one.symbols} for one in content.characters.values()):
            yield "No character can equip it."
    elif isinstance(own, Challenge):
        if not own.copies and not is_among(content.challenges, (card.back for card in cards)):
            yield "No event has it on its back."
        if own.back and not any(text.entry is own for text, _ in effects_of(content, Verb.FLIP)):
            yield "Nothing turns it over."
        if own.kind != "enemy" and own.traits and not own.item:
            yield "Its traits count for nothing, since it is no enemy and has no item."
        if own.kind != "enemy" and not own.powers:
            yield "It has no power."
    elif isinstance(own, Ability):
        if own.attack is None and not any(getattr(own, field) for field in UPGRADES):
            yield "Playing it does nothing."
    elif isinstance(own, Character):
        shifts = effects_of(content, Verb.SHIFT)
        if has_a_back(own) and not any(
            text.table != "characters" or text.entry is own or effect.who for text, effect in shifts
        ):
            yield "Nothing turns its card over."
    elif isinstance(own, BoardEnemy):
        if not is_among(content.board_enemies, (space.enemy for space in content.spaces.values())):
            yield "It is on no space."
    elif isinstance(own, Trophy):
        given = (key_in(content.trophies, effect.word) for _, effect in effects_of(content, Verb.TROPHY))
        if not is_among(content.trophies, given):
            yield "Nothing gives it."


def entry_in_words(content: Content, entry: Any, defaults: str = "") -> str:
    idle = () if is_stand_in(entry) else _why_idle(content, entry)
    return " ".join(filter(None, [*_TELLERS[type(entry)](content, entry), defaults, *idle]))


def defaults_in(content: Content) -> Defaults:
    """Return the defaults that the user's entries are played with."""
    return defaults_taken(content, boxed_content(), TABLES, keys_with_defaults)


def explanations(content: Content) -> Iterator[tuple[str, str]]:
    defaults = defaults_in(content)
    for table in TABLES:
        for key, own in getattr(content, table).items():
            yield f"{table}.{key}", entry_in_words(content, own, defaults_in_words(defaults.get((table, key), {})))
