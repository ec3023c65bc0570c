"""The card game's own result columns, and the metadata that explains them to the analysis."""

from typing import Any

import numpy as np
import pyarrow as pa

from lichsim.api.columns import list_column, named
from lichsim.api.metadata import Blank, GameMetadata, OpenedCard, Tension
from lichsim.games.wow_tcg.content.schema import Content
from lichsim.games.wow_tcg.engine.codes import CHARTED_TURNS

_ENDINGS = (None, "fatal damage", "an empty deck", "a concession")


def _most_health(content: Content) -> int:
    return max(hero.health for hero in content.heroes.values())


def columns(content: Content, rows: np.ndarray[Any, Any]) -> dict[str, pa.Array]:
    """Return the ending, the first deck's mulligans, and the heroes' health in each turn."""
    tally, lengths = rows["tally"], np.minimum(rows["turns"], CHARTED_TURNS)
    longest, is_match = int(lengths.max(initial=0)), content.numbers.best_of > 1
    return {
        "ending": named(tally["ending"], _ENDINGS),
        "mulligans": pa.array(tally["mulligans"].astype(np.int16)),
        **{name: pa.array(tally[name].astype(np.int16)) for name in ("games_played", "games_won") if is_match},
        **{
            name: list_column(np.minimum(tally[name][:, :longest], _most_health(content)), lengths)
            for name in ("health_by_turn", "rival_health_by_turn")
        },
    }


def _opened_cards(content: Content) -> dict[str, OpenedCard]:
    """Return each hero and card that a deck from packs plays."""
    found: dict[str, OpenedCard] = {}
    for entrant, deck in content.decks.items():
        if deck.opened_by:
            cards = {key: content.cards[key] for key, copies in deck.cards.items() if copies}
            facts = {key: (card.name, card.type, card.rarity or "") for key, card in cards.items() if not card.is_blank}
            for key, (name, kind, rarity) in (
                facts | {deck.hero: (content.heroes[deck.hero].name, "hero", "")}
            ).items():
                found.setdefault(key, OpenedCard(name=name, type=kind, rarity=rarity, entrants=[])).entrants.append(
                    entrant
                )
    return found


def metadata(content: Content) -> GameMetadata:
    """Return what the columns mean, and which card is a blank if exactly one is."""
    health = Tension(
        column="health_by_turn",
        rival_column="rival_health_by_turn",
        name="health",
        low=0,
        high=_most_health(content),
        toward_defeat=-1,
        narrow=5,  # One more attack could have ended it.
        behind=_most_health(content) // 2,
    )
    blanks = [
        Blank(entrant=key, card=card, name=content.cards[card].name, copies=deck.cards.get(card, 0))
        for key, deck in content.decks.items()
        for card in deck.blank
    ]
    return GameMetadata(
        tension=health,
        ending_column="ending",
        entrant="deck",
        shares_deals=True,
        blank=blanks[0] if len(blanks) == 1 else None,
        opened=_opened_cards(content),
        of_the_whole_game=["games_played"] * (content.numbers.best_of > 1),
    )
