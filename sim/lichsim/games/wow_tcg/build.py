"""Builds the rules record from the content and a scenario."""

import functools
from collections.abc import Iterable
from typing import Any

import numpy as np

from lichsim.api.scenarios import Scenario
from lichsim.engine.records import NONE, allocate, fill
from lichsim.games.wow_tcg.content import phrases
from lichsim.games.wow_tcg.content.card_checks import stays_in_play
from lichsim.games.wow_tcg.content.numbering import CardNumbers, powers_of
from lichsim.games.wow_tcg.content.phrases import Quantity, Selection, as_label
from lichsim.games.wow_tcg.content.schema import Card, Content, Gift, Hero, Token
from lichsim.games.wow_tcg.content.usage import labels_asked_for, labels_of
from lichsim.games.wow_tcg.content.vocabulary import HARMS, MARKS, TURNS, UNTILS, Effect, Power
from lichsim.games.wow_tcg.engine.codes import (
    ALL,
    HERO_KIND,
    MAX_COPIES,
    MAX_TESTS,
    SPAN,
    Filter,
    Harm,
    Pick,
    Verb,
    When,
    Zone,
)
from lichsim.games.wow_tcg.engine.rules import PLACES, Rules

_ZONES = {"graveyard": Zone.GRAVEYARD, "exile": Zone.EXILE, None: NONE}


def _mask(members: Iterable[int]) -> int:
    return sum(1 << member for member in set(members))


def _layer(effect: Effect) -> int:
    """Return the layer in which a lasting row is applied: 0 for control and silence, 1 for keywords, 2 for the rest."""
    if effect.verb is Verb.CONTROL or "silenced" in effect.keywords:
        return 0
    return 1 if effect.verb is Verb.GRANT else 2


def _harm(effect: Effect) -> int:
    """Return the mask of `Harm` bits for the damage that a row deals, or that it applies to."""
    if effect.only:
        return _mask([HARMS[effect.only]])
    if effect.verb is not Verb.DAMAGE:
        return 0
    harm = HARMS[effect.type or "melee"]
    return _mask([harm, Harm.UNPREVENTABLE] if effect.unpreventable else [harm])


def _static_layers(power: Power) -> int:
    """Return a mask of the layers in which a power has static rows."""
    return _mask(map(_layer, power.effects)) if power.event is When.STATIC else 0


class _RulesBuilder:
    """Writes powers, cards and decks into a new rules record."""

    def __init__(self, content: Content, numbering: CardNumbers) -> None:
        self.numbering, self.rules = numbering, allocate(Rules)
        self.labels = labels_asked_for(content)
        self.limits = {as_label(label): limit for label, limit in content.limits.items()}
        self.numbers: dict[str, dict[Any, int]] = {"selectors": {}, "quantities": {}, "tests": {}}
        self.row = functools.cache(lambda table: self.rules.raw[table][0])

    def write(self, table: str, place: int, **fields: Any) -> None:
        """Write one entry of a list in the record. Fields that are not given are 0."""
        rows = self.row(table)
        rows[place] = tuple(fields.get(name, 0) for name in rows.dtype.names)

    def intern(self, table: str, **fields: Any) -> int:
        """Return the number of a selector, quantity or test, and write it first if it is new."""
        known, key = self.numbers[table], tuple(fields.values())
        if key not in known:
            known[key] = len(known)
            self.write(table, known[key], **fields)
        return known[key]

    def selector(self, written: Selection | str | None) -> int:
        """Return the number of a phrase's selector, or NONE if there is no phrase."""
        if written is None:
            return NONE
        selection = phrases.selection(written) if isinstance(written, str) else written
        masks = {field: _mask(getattr(selection, field)) for field in ("types", "needs", "lacks", "filters")}
        return self.intern(
            "selectors", **selection._asdict() | masks | {"labels": _mask(map(self.labels.index, selection.labels))}
        )

    def quantity(self, written: Quantity | str | int | None) -> int:
        """Return the number of a phrase's quantity, or NONE for a plain number or no phrase."""
        if written is None or isinstance(written, int):
            return NONE
        parsed = phrases.quantity(written) if isinstance(written, str) else written
        return self.intern("quantities", measure=parsed.measure, of=self.selector(parsed.of))

    def tests(self, written: Iterable[str]) -> list[int]:
        """Return the numbers of some conditions, padded with NONE."""
        numbers = [
            self.intern(
                "tests",
                left=self.quantity(left),
                right=self.quantity(right),
                number=right if isinstance(right, int) else 0,
                passes=passes,
            )
            for left, passes, right in map(phrases.test, written)
        ]
        return [*numbers, *[NONE] * MAX_TESTS][:MAX_TESTS]

    def effect(self, place: int, effect: Effect) -> None:
        """Write one row."""
        on, player = effect.subject, effect.player and phrases.selection(effect.player)
        targets = [selection for selection in (on, player) if selection and selection.pick is Pick.TARGET]
        is_single_buff = effect.verb is Verb.BUFF and effect.times is None
        self.write(
            "effects",
            place,
            **{key: getattr(effect, key) for key in ("verb", "atk", "health", "defense", "least", "may", "once")},
            **{key: self.selector(getattr(effect, key)) for key in ("player", "by", "of")},
            marks=_mask(MARKS[word] for word in effect.keywords),
            on=self.selector(on),
            target=self.selector(targets[0] if targets else None),
            tests=self.tests(effect.provided),
            amount=ALL if effect.all else 1 if is_single_buff else effect.amount,
            plus=self.quantity(effect.plus or effect.times),
            minus=self.quantity(effect.minus),
            card=self.numbering.tokens.get(effect.token or "", self.numbering.gifts.get(effect.gift or "", NONE)),
            harm=_harm(effect),
            reflect=HARMS.get(effect.reflect or "", NONE),
            during=MARKS.get(effect.during or "", NONE),
            until=UNTILS[effect.until or "turn"],
            layer=_layer(effect),
            against_it=effect.against_it,
        )

    def power(self, place: int, first: int, power: Power) -> None:
        """Write one power, whose rows start at `first`."""
        doer = power.usual_doer
        has_target = any(selection.pick is Pick.TARGET for selection in power.selections)
        self.write(
            "powers",
            place,
            **{
                key: getattr(power, key)
                for key in ("pay", "most_x", "has_x", "pay_x", "may", "activate", "flip", "free")
            },
            verbs=_mask(row.verb for row in power.rows),
            first=first,
            first_effect=first + len(power.costs),
            end=first + len(power.rows),
            doer=NONE if phrases.selection(doer) == Selection() else self.selector(doer),
            victim=self.selector(power.victim),
            tests=self.tests(power.provided),
            when=power.event,
            turn=TURNS[power.turn],
            goes_to=_ZONES[power.goes_to],
            layers=_static_layers(power),
            once=power.once_a_turn,
            is_x_a_burden=not any(
                row.minus or any(Filter.COSTING_X in selection.filters for selection in row.selections)
                for row in power.costs
            ),
            is_plain=not (power.has_x or power.provided or power.costs or has_target or power.turn != "any"),
        )

    def card(self, number: int, entry: Gift, name: int) -> None:
        """Write one hero, card, token or gift. `name` is the number that all copies of it share."""
        first, powers = self.numbering.first_powers[number], powers_of(entry)
        granted = [
            word for power in powers if power.event is When.STATIC for row in power.effects for word in row.keywords
        ]
        fields = {
            "name": name,
            "first_power": first,
            "end_power": first + len(powers),
            "whens": _mask(power.event for power in powers),
            "layers": functools.reduce(int.__or__, map(_static_layers, powers), 0),
            "forms": _mask(MARKS[word] for word in granted if word in ("bear-form", "stealth")),
        }
        if isinstance(entry, Token):
            labels = labels_of(self.numbering.keys[number], entry)
            kind = entry.type if isinstance(entry, Card) else "hero" if isinstance(entry, Hero) else "ally"
            group = next((label for label in self.limits if label in entry.labels), None)
            fields |= {
                **{key: getattr(entry, key, 0) for key in ("cost", "atk", "health", "defense", "strike_cost")},
                "marks": _mask(MARKS[word] for word in (kind, *entry.keywords) if word in MARKS),
                "labels": _mask(place for place, label in enumerate(self.labels) if label in labels),
                "group": list(self.limits).index(group) if group else 0,
                "limit": self.limits[group] if group else 0,
                "harm": HARMS[entry.damage_type],
                "is_unique": "unique" in entry.keywords,
                "stays": isinstance(entry, Card) and stays_in_play(entry),
                "attaches": any(row.verb is Verb.ATTACH for power in powers for row in power.effects),
            }
        self.write("cards", number, **fields)

    def deck(self, seat: int) -> None:
        """Write one seat's deck list."""
        numbering, deck = self.numbering, self.rules.decks[seat]
        numbers = [number for number in range(seat * SPAN, seat * SPAN + HERO_KIND) if number in numbering.keys]
        lists = (numbering.decks[seat].cards, numbering.later_cards[seat])
        first, later = ([cards.get(numbering.keys[number], 0) for number in numbers] for cards in lists)
        fill(deck, "copies", first)
        fill(deck, "later_copies", later)
        copies = list(map(max, first, later))
        fill(deck, "kind_at", np.repeat(range(len(copies)), copies))
        fill(deck, "copy_at", [*(copy for count in copies for copy in range(count)), *[MAX_COPIES] * PLACES][:PLACES])
        deck.kinds, deck.place_mask = len(copies), (1 << (sum(copies) - 1).bit_length()) - 1
        real = {number % SPAN: numbering.entries[number] for number in numbers if number not in numbering.blanks}
        cards = {kind: card for kind, card in real.items() if isinstance(card, Card)}
        deck.quests = _mask(kind for kind, card in cards.items() if card.type == "quest")
        deck.playable = _mask(cards) & ~deck.quests
        deck.instants = _mask(kind for kind, card in cards.items() if "instant" in card.keywords) & deck.playable


def build_rules(content: Content, scenario: Scenario) -> Rules:
    """Return the rules record of a scenario."""
    numbering = CardNumbers(content, scenario)
    builder, first = _RulesBuilder(content, numbering), 0
    entries = dict.fromkeys(map(id, [*content.cards.values(), *numbering.entries.values()]))
    rules, names = builder.rules, {entry: place for place, entry in enumerate(entries)}
    for key in ("opening_hand", "hand_limit", "draws", "first_draws", "resources_a_turn", "mulligans", "best_of"):
        setattr(rules, key, getattr(content.numbers, key))
    teams = scenario.settings["teams"] or [[entrant] for entrant in scenario.lineup]
    friends = {entrant: _mask(map(scenario.lineup.index, team)) for team in teams for entrant in team}
    rules.players, rules.sides, rules.random_seating = (
        scenario.players,
        len(teams),
        scenario.settings["seating"] != "fixed",
    )
    fill(rules, "friends", [friends[entrant] for entrant in scenario.lineup])
    for place, effect in enumerate(numbering.effects):
        builder.effect(place, effect)
    for place, power in enumerate(numbering.powers):
        builder.power(place, first, power)
        first += len(power.rows)
    for number, entry in numbering.entries.items():
        if number in numbering.blanks:
            builder.write("cards", number, name=NONE)
        else:
            builder.card(number, entry, names[id(entry)])
    for seat in range(scenario.players):
        builder.deck(seat)
    return rules
