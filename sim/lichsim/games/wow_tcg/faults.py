"""Content that the engine cannot play, or that would not do what it seems to."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from lichsim.core.names import fold, nearest
from lichsim.games.wow_tcg import codes
from lichsim.games.wow_tcg.codes import Label, Mark, Measure, Verb, When
from lichsim.games.wow_tcg.phrases import NAMED, WORDS, as_label, word_for
from lichsim.games.wow_tcg.vocabulary import Power

if TYPE_CHECKING:
    from lichsim.games.wow_tcg.content import Card, Content, Gift


def labels_of(key: str, entry: Gift) -> set[str]:
    own = (getattr(entry, field, None) for field in ("faction", "hero_class"))
    return {NAMED + as_label(key), *getattr(entry, "labels", ()), *filter(None, own)}


def _powers(content: Content) -> Iterator[tuple[str, Gift, Power]]:
    for table, key, entry in content.bearers():
        yield from ((f"{table}.{key}.powers.{place}", entry, power) for place, power in enumerate(entry.powers))


def labels_asked_for(content: Content) -> list[str]:
    """Each gets a bit, by its place here."""
    asked = (label for *_, power in _powers(content) for own in power.selections for label in own.labels)
    return list(dict.fromkeys([*map(word_for, Label), *asked]))


def _guess(text: str, choices: list[str]) -> str:
    return f" Did you mean '{guess}'?" if (guess := nearest(text, choices)) else ""


def unplayable(content: Content) -> Iterator[str]:
    powers = [power for *_, power in _powers(content)]
    selections = {own for power in powers for own in power.selections}
    tests = {text for power in powers for text in power.provided}
    tests |= {text for power in powers for row in power.rows for text in row.provided}
    quantities = {own for power in powers for row in power.rows for own in row.quantities}
    for what, count, most in (
        ("powers", len(powers) + len(content.cards), codes.MAX_POWERS),
        ("effects", sum(len(power.rows) for power in powers), codes.MAX_EFFECTS),
        ("different phrases", len(selections) + 3 * len(tests) + len(quantities) + 2, codes.MAX_PHRASES),
        ("labels that phrases refer to", len(labels_asked_for(content)), codes.MAX_LABELS),
        ("tokens and gifts", len(content.tokens) + len(content.gifts), codes.MAX_EXTRAS),
    ):
        if count > most:
            yield f"cards: there are {count:,} {what}, and the most is {most:,}. Remove some."
    for key, deck in content.decks.items():
        for name in sorted(deck.cards.keys() - content.cards.keys()):
            yield f"decks.{key}.cards.{name}: there is no card with this key.{_guess(name, list(content.cards))}"
    for key, card in content.cards.items():
        if len(limited := sorted(set(map(as_label, content.limits)) & set(card.labels))) > 1:
            yield f"cards.{key}.labels: {' and '.join(limited)} both have a limit. Keep one."


def stays_in_play(card: Card) -> bool:
    return card.type not in ("ability", "quest") or bool({"ongoing", "totem"} & set(card.keywords))


def _idle_numbers(card: Card) -> Iterator[str]:
    has = {
        "atk": card.type in ("ally", "weapon"),
        "health": card.type == "ally" or "totem" in card.keywords,
        "defense": card.type == "armor",
        "strike_cost": card.type == "weapon",
        "cost": card.type != "quest",
    }
    yield from (
        f"{key}: a card of this type has none. Remove it." for key in has if getattr(card, key) and not has[key]
    )
    if card.type == "ally" and "health" not in card.model_fields_set:
        yield "health: an ally needs it. Add it."
    if card.type != "ability" and (misplaced := {"ongoing", "totem"} & set(card.keywords)):
        yield f"keywords: only an ability can be {min(misplaced)}. Remove it."


def _idle_power(card: Card, power: Power) -> str | None:
    if card.type == "quest" and (power.event is not When.USE or power.activate or power.speaks_of_self):
        return "a quest has only powers with when = use, which cannot activate it or name it as self."
    if power.event is not When.PLAY and card.type != "quest" and not stays_in_play(card):
        return "this card never stays in play to use it. Add the keyword ongoing, or write when = play."
    if power.event is When.PLAY and power.speaks_of_self:
        return "a card is not in play yet as it resolves, so it has no self or host. Use it, or when = enter."
    if any(row.verb is Verb.ATTACH for row in power.effects) and not (
        power.event is When.PLAY and card.type == "ability" and stays_in_play(card)
    ):
        return "only an ongoing ability attaches, with when = play."
    return None


def _idle_row(power: Power) -> str | None:
    gets_x = power.has_x or any(row.verb is Verb.ROLL for row in power.effects)
    for row in power.effects:
        if not gets_x and any(own.measure is Measure.X for own in row.quantities):
            return "nothing sets x. Add pay_x = true."
        if row.verb in (Verb.DAMAGE, Verb.HEAL, Verb.DRAW) and row.amount < 0 and not row.plus:
            return f"{row.do} takes no negative amount."
        types = row.subject.types if row.subject and row.verb in (Verb.DAMAGE, Verb.HEAL) else ()
        if types and not {Mark.HERO, Mark.ALLY, Mark.TOTEM} & set(types):
            return f"only heroes, allies and totems have damage, so {row.on} will not do."
    return None


def _strangers(content: Content) -> Iterator[str]:
    """Names that fit nothing else, or too much."""
    classes, talents = (
        sorted({getattr(own, key) for own in content.heroes.values()}) for key in ("hero_class", "talent")
    )
    talents += [label for card in content.cards.values() if card.type == "ability" for label in card.labels[:1]]
    names: dict[str, str] = {}
    for key, card in content.cards.items():
        for own in (own for own in card.classes if own not in classes):
            yield f"cards.{key}.classes: no hero is a {own}.{_guess(own, classes)}"
        if card.talent and card.talent not in talents:
            yield f"cards.{key}.talent: no hero has {card.talent}.{_guess(card.talent, talents)}"
        if (twin := names.setdefault(fold(card.name), key)) != key:
            yield f"cards.{key}.name: {twin} has this name too, so a deck list could not tell them apart. Rename one."


def misleading(content: Content) -> Iterator[str]:
    yield from _strangers(content)
    yield from (f"{path}: {fault}" for path, _, power in _powers(content) if (fault := _idle_row(power)))
    known = sorted({label for _, key, entry in content.bearers() for label in labels_of(key, entry)})
    for path, _, power in _powers(content):
        for label in {label for own in power.selections for label in own.labels}.difference(known):
            yield f"{path}: unknown word {label!r}, and no card has it as a label.{_guess(label, [*WORDS, *known])}"
    for key, card in content.cards.items():
        yield from (f"cards.{key}.{fault}" for fault in _idle_numbers(card))
        faults = ((place, _idle_power(card, power)) for place, power in enumerate(card.powers))
        yield from (f"cards.{key}.powers.{place}: {fault}" for place, fault in faults if fault)
    for path, entry, power in _powers(content):
        if power.event is When.PLAY and not path.startswith("cards."):
            yield f"{path}: {entry.name} is never played from a hand. Choose another when."
        if power.event is When.STATIC and path.startswith("gifts."):
            yield f"{path}: a gift cannot be static. Use grant or buff in place of give."
    for key, deck in content.decks.items():
        for card_key in set(deck.blank) - deck.cards.keys():
            yield f"decks.{key}.blank: the deck has no {card_key}. Name one of its cards."
