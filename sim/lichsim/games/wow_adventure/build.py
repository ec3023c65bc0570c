"""From content and a table to the rules record."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.content.memo import once_a_content
from lichsim.engine.board import UNREACHABLE, distances, mask_of
from lichsim.engine.records import NONE, allocate, fill
from lichsim.games.wow_adventure.content.catalogue import Catalogue, Path, catalogue_of
from lichsim.games.wow_adventure.content.phrases import LEVEL_WORDS, WHENS, Effect, words_for
from lichsim.games.wow_adventure.content.schema import Ability, Challenge, Content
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
"""A flight ends a move, which wastes about this much of it."""
_RESOURCES, _SLOTS, _POTIONS = words_for(codes.Resource), words_for(codes.Slot), words_for(codes.Potion)
_FACES, _TASKS = words_for(codes.Face), words_for(codes.Task)


def _place(keys: list[Any], key: Any) -> int:
    return keys.index(key) if key in keys else NONE


def _write(record: Any, **fields: Any) -> None:
    for name, value in fields.items():
        setattr(record, name, value)


def _set_range(record: records.Range, own: range) -> None:
    record.first, record.end = own.start, own.stop


def _on_foot(content: Content, level: int) -> np.ndarray[Any, Any]:
    is_open = [LEVEL_WORDS[space.level] <= level for space in content.spaces.values()]
    return distances(
        len(is_open), ((one, other) for one, other in links_of(content) if is_open[one] and is_open[other])
    )


def _routes(content: Content, level: int, steps: np.ndarray[Any, Any]) -> np.ndarray[Any, Any]:
    ports = ["flight" in own.resources and LEVEL_WORDS[own.level] <= level for own in content.spaces.values()]
    to_a_port = steps[:, ports].min(axis=1, initial=UNREACHABLE)
    return np.asarray(np.minimum(steps, to_a_port[:, None] + _FLIGHT_SPACES + to_a_port))


class _Compiler:
    def __init__(self, catalogue: Catalogue, rules: Rules) -> None:
        self.content, self.catalogue, self.rules = catalogue.content, catalogue, rules

    def traits(self, words: Iterable[str]) -> int:
        return mask_of(map(self.catalogue.traits.index, words))

    def span(self, path: Path) -> range:
        return self.catalogue.ranges.get(path, range(0))

    def stats(self, record: records.Stats, entry: Any, powers: Path) -> None:
        _write(record, **{key: getattr(entry, key, 0) or 0 for key in ("attack", "defense", "damage")})
        record.is_ranged = entry.attack_type == "ranged"
        _set_range(record.powers, self.span(powers))

    def word(self, effect: Effect) -> int:
        if effect.verb is Verb.TROPHY:
            return _place(self.catalogue.trophies, key_in(self.content.trophies, effect.word))
        if effect.verb is Verb.OFFER:
            return _place(self.catalogue.traits, effect.word)
        return {**LEVEL_WORDS, **_SLOTS}.get(effect.word, NONE)

    def texts(self) -> None:
        traits, raw = self.catalogue.traits, self.rules.raw
        effects = [(own.verb, own.who, own.amount, self.word(own), level) for own, level in self.catalogue.effects]
        raw["effects"][0, : len(effects)] = effects
        raw["powers"][0, : len(self.catalogue.powers)] = [
            (
                (rows.start, rows.stop),
                own.when,
                own.low,
                own.high,
                own.pay,
                own.levels,
                _place(traits, own.against),
                _place(traits, own.only_for),
            )
            for own, rows in self.catalogue.powers
        ]

    def board(self) -> None:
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
                side=_place(self.catalogue.side_keys, ("board_enemies", space.enemy)),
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
        catalogue, rules = self.catalogue, self.rules
        for number, (side, (table, key)) in enumerate(zip(catalogue.sides, catalogue.side_keys, strict=True)):
            kind = side.kind if isinstance(side, Challenge) else "enemy" if side.defense else "location"
            space = _place(catalogue.spaces, getattr(side, "space", None))
            _write(rules.sides[number], traits=self.traits(side.traits), face=_FACES[kind], space=space)
            self.stats(rules.sides[number].stats, side, (table, key, "powers"))
            _set_range(rules.sides[number].reward, self.span((table, key, "reward")))
        for number, (key, item) in enumerate(self.content.items.items()):
            _write(rules.items[number], slot=_SLOTS[item.slot], aids_abilities=item.aids_abilities)
            self.stats(rules.items[number].stats, item, ("items", key, "powers"))
        for number, key in catalogue.cards.items():
            card, deck, own = self.content.challenges[key], rules.decks[number // SPAN], 1 << number % SPAN
            front, back = (_place(catalogue.side_keys, ("challenges", name)) for name in (key, card.back))
            _write(rules.cards[number], front=front, back=back, item=_place(catalogue.items, card.item))
            deck.cards |= own
            deck.enemies |= own * (card.kind == "enemy")
            if card.item is not None:
                item = self.content.items[card.item]
                deck.trinkets |= own * (item.slot == "trinket")
                for potion in item.potions:
                    deck.potions[_POTIONS[potion]] |= own

    def quests(self) -> None:
        catalogue = self.catalogue
        for number, key in catalogue.quests.items():
            quest, record = self.content.quests[key], self.rules.quests[number]
            boss = board_enemy_wanted(self.content, quest)
            fill(record, "stops", [catalogue.spaces.index(space) for space in quest.collect])
            _write(
                record,
                stop_count=len(quest.collect),
                travel=_place(catalogue.spaces, quest.travel),
                valor=quest.valor,
                task=_TASKS[quest.task or "none"],
                count=quest.count,
                trait=LEFT if quest.target == NEXT_PLAYER else _place(catalogue.traits, quest.target),
                side=_place(catalogue.side_keys, ("board_enemies", boss)),
            )
            self.rules.quest_decks[number // SPAN] |= 1 << number % SPAN
        for number, trophy in enumerate(self.content.trophies.values()):
            _write(self.rules.trophies[number], valor=trophy.valor, copies=trophy.copies, once=trophy.once)

    def sheets(self, record: records.Character, key: str) -> None:
        own = self.content.characters[key]
        for place, sheet in enumerate(record.sheets):
            level, is_back = divmod(place, 2)
            for name in ("health", "attack", "defense", "damage"):
                setattr(sheet, name, ((is_back and getattr(own, f"back_{name}")) or getattr(own, name))[level])
            sheet.is_ranged = ((is_back and own.back_attack_type) or own.attack_type) == "ranged"
            field = "back_powers" if is_back and own.back_powers is not None else "powers"
            _set_range(sheet.powers, self.span(("characters", key, field)))

    def ability(self, record: records.Ability, key: str, ability: Ability) -> None:
        _write(record, cost=ability.cost, replaces_weapon=ability.attack is not None)
        _set_range(record.effects, self.span(("abilities", key, "effects")))
        self.stats(record.stats, ability, ("abilities", key, "powers"))

    def character(self, seat: int, key: str, abilities: dict[int, str]) -> None:
        content, record = self.content, self.rules.characters[seat]
        own = {number % SPAN: name for number, name in abilities.items() if (number - FIRST_ABILITY) // SPAN == seat}
        record.traits, record.deck = self.traits(traits_of_character(content, key)), mask_of(own)
        self.sheets(record, key)
        for place, name in own.items():
            timing = content.abilities[name].timing
            for when in (When.BEFORE, When.AFTER) if timing == "combat" else (WHENS[timing],):
                record.playable[when] |= 1 << place
            record.abilities[place].twins = mask_of(other for other in own if own[other] == name)
            self.ability(record.abilities[place], name, content.abilities[name])
        for number, name in self.catalogue.cards.items():
            item = content.items.get(content.challenges[name].item or "")
            if item and item.slot != "trinket" and set(item.symbols) <= set(content.characters[key].symbols):
                record.wearable[_SLOTS[item.slot], number // SPAN] |= 1 << number % SPAN


@once_a_content
def _for_any_table(content: Content) -> Rules:
    compiler = _Compiler(catalogue_of(content), rules := allocate(Rules))
    numbers = content.numbers.model_dump()
    _write(rules, **{key: value for key, value in numbers.items() if isinstance(value, int)})
    rules.die_faces, rules.trophy_count = len(content.die.movement), len(content.trophies)
    fill(rules, "die_moves", content.die.movement)
    fill(rules, "die_energy", content.die.energy)
    fill(rules, "discoveries", [getattr(content.discoveries, kind.name.lower()) for kind in codes.Discovery])
    compiler.texts()
    compiler.board()
    compiler.challenges()
    compiler.quests()
    return rules


def build_rules(content: Content, scenario: Scenario) -> Rules:
    rules = allocate(Rules)
    rules.raw[:] = _for_any_table(content).raw
    rules.players, rules.random_seating = scenario.players, scenario.settings["seating"] == "random"
    compiler = _Compiler(catalogue_of(content), rules)
    for seat, key in enumerate(scenario.lineup):
        compiler.character(seat, key, compiler.catalogue.abilities(scenario.lineup))
    return rules
