"""What `lichsim show` lists for this game, and what a study can move."""

import functools
from collections.abc import Callable, Iterator, Sequence

from lichsim.core import doubts
from lichsim.core.game import Listing, Table
from lichsim.core.knobs import Knob
from lichsim.games.wow_tcg.content import Content
from lichsim.games.wow_tcg.describe import entry_in_words

_NUMBERS_OF_PLAY = ("opening_hand", "hand_limit", "draws", "first_draws", "resources_a_turn", "mulligans")


def _cards(content: Content) -> Listing:
    return [
        {
            "card": key,
            "name": card.name,
            "for": " ".join(
                [*[card.faction] * (card.faction != "neutral"), *filter(None, [card.talent]), *card.classes]
            ),
            "supported": "no" if card.unsupported else "yes",
            "effect": entry_in_words(card),
        }
        for key, card in content.cards.items()
    ]


def _heroes(content: Content) -> Listing:
    return [
        {"hero": key, "name": hero.name, "faction": hero.faction, "talent": hero.talent, "effect": entry_in_words(hero)}
        for key, hero in content.heroes.items()
    ]


def _extras(table: str, content: Content) -> Listing:
    return [
        {table.removesuffix("s"): key, "effect": entry_in_words(own)} for key, own in getattr(content, table).items()
    ]


def _decks(content: Content) -> Listing:
    return [
        {
            "deck": key,
            "name": deck.name,
            "hero": content.heroes[deck.hero].name,
            "cards": "; ".join(f"{copies} {content.cards[card].name}" for card, copies in deck.cards.items() if copies),
        }
        for key, deck in content.decks.items()
    ]


def label(content: Content, path: str) -> str:
    table, key, *rest = [*path.split("."), ""]
    entries = getattr(content, table)
    name = getattr(entries.get(key), "name", None) if isinstance(entries, dict) else None
    return f"{rest[0].replace('_', ' ')} of {name}" if name and rest[0] else name or path


def in_play(content: Content, tables: Sequence[Table]) -> dict[str, list[str]]:
    keys = list(dict.fromkeys(table.settings["decks"][entrant] for table in tables for entrant in table.lineup))
    decks = [content.decks[key] for key in keys]
    return {
        "decks": keys,
        "heroes": list(dict.fromkeys(deck.hero for deck in decks)),
        "cards": list(dict.fromkeys(card for deck in decks for card, copies in deck.cards.items() if copies)),
    }


def knobs_of(content: Content, tables: Sequence[Table]) -> Iterator[Knob]:
    """The main ones are the rules' numbers, the heroes' health, and the costs of the first deck's cards."""
    yield from (Knob(("numbers", key), getattr(content.numbers, key)) for key in _NUMBERS_OF_PLAY)
    playing = in_play(content, tables)
    yield from (Knob(("heroes", key, "health"), content.heroes[key].health) for key in playing["heroes"])
    for key in playing["cards"]:
        card, is_in_first = content.cards[key], key in content.decks[playing["decks"][0]].cards
        for name in ("cost", "atk", "health", "defense", "strike_cost"):
            if name in card.model_fields_set:
                yield Knob(("cards", key, name), getattr(card, name), is_main=is_in_first and name == "cost")


TOPICS: dict[str, Callable[[Content], Listing]] = {
    "cards": _cards,
    "heroes": _heroes,
    "decks": _decks,
    **{table: functools.partial(_extras, table) for table in ("tokens", "gifts")},
    "assumptions": functools.partial(doubts.listing_of_doubts, label=label),
}
