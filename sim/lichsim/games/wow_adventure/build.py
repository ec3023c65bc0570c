"""Builds the rules record from the content and a scenario."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.content.memo import once_a_content
from lichsim.engine.board import UNREACHABLE, distances, mask_of
from lichsim.engine.records import NONE, allocate, fill
from lichsim.games.wow_adventure.content.numbering import FieldPath, Numbering, numbering_of
from lichsim.games.wow_adventure.content.phrases import LEVEL_WORDS, WHENS, Effect, words_for
from lichsim.games.wow_adventure.content.schema import Ability, Challenge, Character, Content
from lichsim.games.wow_adventure.content.texts import (
    NEXT_PLAYER,
    board_enemy_wanted,
    key_in,
    links_of,
    traits_of_character,
)
from lichsim.games.wow_adventure.engine import codes
from lichsim.games.wow_adventure.engine import rules as records
from lichsim.games.wow_adventure.engine.codes import FIRST_ABILITY, LEFT, LEVELS, SPAN, Verb, When
from lichsim.games.wow_adventure.engine.rules import Rules

_FLIGHT_SPACES = 2
"""A flight ends a move, so it counts as this many spaces of walking."""
_RESOURCES, _SLOTS, _POTIONS = words_for(codes.Resource), words_for(codes.Slot), words_for(codes.Potion)
_FACES, _TASKS = words_for(codes.Face), words_for(codes.Task)


def _place(keys: list[Any], key: Any) -> int:
    """Return the index of a key in a list, or NONE if it is not there."""
    return keys.index(key) if key in keys else NONE


def _write(record: Any, **fields: Any) -> None:
    """Set several fields of a record."""
    for name, value in fields.items():
        setattr(record, name, value)


def _set_range(record: records.Range, rows: range) -> None:
    record.first, record.end = rows.start, rows.stop


def _on_foot(content: Content, level: int) -> np.ndarray[Any, Any]:
    """Return the walking distance between every two spaces, for a character of one level."""
    is_open = [LEVEL_WORDS[space.level] <= level for space in content.spaces.values()]
    return distances(
        len(is_open), ((one, other) for one, other in links_of(content) if is_open[one] and is_open[other])
    )


def _routes(content: Content, level: int, steps: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    """Return the distance between every two spaces at one level, by the shorter of walking and taking one flight."""
    ports = ["flight" in space.resources and LEVEL_WORDS[space.level] <= level for space in content.spaces.values()]
    to_a_port = steps[:, ports].min(axis=1, initial=UNREACHABLE)
    return np.asarray(np.minimum(steps, to_a_port[:, None] + _FLIGHT_SPACES + to_a_port))


def _on_side(character: Character, field: str, is_back: int) -> Any:
    """Return a field of one side of a character's card. The back is like the front wherever it gives no value."""
    back = getattr(character, f"back_{field}") if is_back else None
    return back or getattr(character, field)


class _RulesWriter:
    """Writes the parts of a content into a rules record."""

    def __init__(self, numbering: Numbering, rules: Rules) -> None:
        self.content, self.numbering, self.rules = numbering.content, numbering, rules

    def traits(self, words: Iterable[str]) -> int:
        """Return the mask of some traits."""
        return mask_of(map(self.numbering.traits.index, words))

    def span(self, path: FieldPath) -> range:
        """Return the rows of the powers or effects that one field holds."""
        return self.numbering.ranges.get(path, range(0))

    def stats(self, record: records.Stats, entry: Any, powers: FieldPath) -> None:
        """Write an entry's combat numbers and the rows of its powers."""
        _write(record, **{key: getattr(entry, key, 0) or 0 for key in ("attack", "defense", "damage")})
        record.is_ranged = entry.attack_type == "ranged"
        _set_range(record.powers, self.span(powers))

    def word(self, effect: Effect) -> int:
        """Return the number of the trophy, trait, level or slot that an effect names, or NONE."""
        if effect.verb is Verb.TROPHY:
            return _place(self.numbering.trophies, key_in(self.content.trophies, effect.word))
        if effect.verb is Verb.OFFER:
            return _place(self.numbering.traits, effect.word)
        return {**LEVEL_WORDS, **_SLOTS}.get(effect.word, NONE)

    def texts(self) -> None:
        """Write every effect and every power."""
        traits, raw = self.numbering.traits, self.rules.raw
        effects = [
            (effect.verb, effect.who, effect.amount, self.word(effect), level)
            for effect, level in self.numbering.effects
        ]
        raw["effects"][0, : len(effects)] = effects
        raw["powers"][0, : len(self.numbering.powers)] = [
            (
                (rows.start, rows.stop),
                power.when,
                power.low,
                power.high,
                power.pay,
                power.levels,
                _place(traits, power.against),
                _place(traits, power.only_for),
            )
            for power, rows in self.numbering.powers
        ]

    def board(self) -> None:
        """Write the spaces, and the tables of distances between them."""
        content, rules, links = self.content, self.rules, links_of(self.content)
        rules.space_count = len(content.spaces)
        for number, space in enumerate(content.spaces.values()):
            neighbours = [sum(link) - number for link in links if number in link]
            fill(rules.spaces[number], "neighbours", neighbours)
            _write(
                rules.spaces[number],
                neighbour_count=len(neighbours),
                level=LEVEL_WORDS[space.level],
                is_city=space.city,
                resources=mask_of(_RESOURCES[word] for word in space.resources),
                side=_place(self.numbering.side_keys, ("board_enemies", space.enemy)),
            )
        sites = {card.space for card in content.challenges.values()}
        landmarks = [
            number
            for number, (key, space) in enumerate(content.spaces.items())
            if space.city or space.enemy or "flight" in space.resources or key in sites
        ]
        rules.landmark_count = len(landmarks)
        fill(rules, "landmarks", landmarks)
        fill(rules, "distance", distances(len(content.spaces), links))
        on_foot = [_on_foot(content, level) for level in range(LEVELS)]
        fill(rules, "nearest", np.argsort(on_foot, kind="stable"))
        fill(rules, "walks", np.sort(on_foot))
        fill(rules, "route", [_routes(content, level, steps) for level, steps in enumerate(on_foot)])

    def challenges(self) -> None:
        """Write the enemies, events and items, and the challenge cards and decks that they make up."""
        numbering, rules = self.numbering, self.rules
        for number, (side, (table, key)) in enumerate(zip(numbering.sides, numbering.side_keys, strict=True)):
            kind = side.kind if isinstance(side, Challenge) else "enemy" if side.defense else "location"
            space = _place(numbering.spaces, getattr(side, "space", None))
            _write(rules.sides[number], traits=self.traits(side.traits), face=_FACES[kind], space=space)
            self.stats(rules.sides[number].stats, side, (table, key, "powers"))
            _set_range(rules.sides[number].reward, self.span((table, key, "reward")))
        for number, (key, item) in enumerate(self.content.items.items()):
            _write(rules.items[number], slot=_SLOTS[item.slot], aids_abilities=item.aids_abilities)
            self.stats(rules.items[number].stats, item, ("items", key, "powers"))
        for number, key in numbering.cards.items():
            card, deck, bit = self.content.challenges[key], rules.decks[number // SPAN], 1 << number % SPAN
            front, back = (_place(numbering.side_keys, ("challenges", name)) for name in (key, card.back))
            _write(rules.cards[number], front=front, back=back, item=_place(numbering.items, card.item))
            deck.cards |= bit
            if card.kind == "enemy":
                deck.enemies |= bit
            if card.item is not None:
                item = self.content.items[card.item]
                if item.slot == "trinket":
                    deck.trinkets |= bit
                for potion in item.potions:
                    deck.potions[_POTIONS[potion]] |= bit

    def quests(self) -> None:
        """Write the quests and the trophies."""
        numbering = self.numbering
        for number, key in numbering.quests.items():
            quest, record = self.content.quests[key], self.rules.quests[number]
            boss = board_enemy_wanted(self.content, quest)
            fill(record, "stops", [numbering.spaces.index(space) for space in quest.collect])
            _write(
                record,
                stop_count=len(quest.collect),
                travel=_place(numbering.spaces, quest.travel),
                valor=quest.valor,
                task=_TASKS[quest.task or "none"],
                count=quest.count,
                trait=LEFT if quest.target == NEXT_PLAYER else _place(numbering.traits, quest.target),
                side=_place(numbering.side_keys, ("board_enemies", boss)),
            )
            self.rules.quest_decks[number // SPAN] |= 1 << number % SPAN
        for number, trophy in enumerate(self.content.trophies.values()):
            _write(self.rules.trophies[number], valor=trophy.valor, copies=trophy.copies, once=trophy.once)

    def sheets(self, record: records.Character, key: str) -> None:
        """Write both sides of a character's card for each level."""
        character = self.content.characters[key]
        for place, sheet in enumerate(record.sheets):
            level, is_back = divmod(place, 2)
            for name in ("health", "attack", "defense", "damage"):
                setattr(sheet, name, _on_side(character, name, is_back)[level])
            sheet.is_ranged = _on_side(character, "attack_type", is_back) == "ranged"
            field = "back_powers" if is_back and character.back_powers is not None else "powers"
            _set_range(sheet.powers, self.span(("characters", key, field)))

    def ability(self, record: records.Ability, key: str, ability: Ability) -> None:
        """Write one ability card."""
        _write(record, cost=ability.cost, replaces_weapon=ability.attack is not None)
        _set_range(record.effects, self.span(("abilities", key, "effects")))
        self.stats(record.stats, ability, ("abilities", key, "powers"))

    def character(self, seat: int, key: str, abilities: dict[int, str]) -> None:
        """Write the character at one seat. `abilities` holds the key of every ability card of the lineup."""
        content, record = self.content, self.rules.characters[seat]
        deck = {number % SPAN: name for number, name in abilities.items() if (number - FIRST_ABILITY) // SPAN == seat}
        record.traits, record.deck = self.traits(traits_of_character(content, key)), mask_of(deck)
        self.sheets(record, key)
        for place, name in deck.items():
            timing = content.abilities[name].timing
            for when in (When.BEFORE, When.AFTER) if timing == "combat" else (WHENS[timing],):
                record.playable[when] |= 1 << place
            record.abilities[place].twins = mask_of(other for other in deck if deck[other] == name)
            self.ability(record.abilities[place], name, content.abilities[name])
        for number, name in self.numbering.cards.items():
            item = content.items.get(content.challenges[name].item or "")
            if item and item.slot != "trinket" and set(item.symbols) <= set(content.characters[key].symbols):
                record.wearable[_SLOTS[item.slot], number // SPAN] |= 1 << number % SPAN


@once_a_content
def _shared_rules(content: Content) -> Rules:
    """Return a rules record with all that is the same in every scenario of this content."""
    rules = allocate(Rules)
    writer = _RulesWriter(numbering_of(content), rules)
    numbers = content.numbers.model_dump()
    _write(rules, **{key: value for key, value in numbers.items() if isinstance(value, int)})
    rules.die_faces, rules.trophy_count = len(content.die.movement), len(content.trophies)
    fill(rules, "die_moves", content.die.movement)
    fill(rules, "die_energy", content.die.energy)
    fill(rules, "discoveries", [getattr(content.discoveries, kind.name.lower()) for kind in codes.Discovery])
    writer.texts()
    writer.board()
    writer.challenges()
    writer.quests()
    return rules


def build_rules(content: Content, scenario: Scenario) -> Rules:
    """Return the rules record for one scenario."""
    rules = allocate(Rules)
    rules.raw[:] = _shared_rules(content).raw
    rules.players, rules.random_seating = scenario.players, scenario.settings["seating"] == "random"
    writer = _RulesWriter(numbering_of(content), rules)
    abilities = writer.numbering.abilities(scenario.lineup)
    for seat, key in enumerate(scenario.lineup):
        writer.character(seat, key, abilities)
    return rules
