"""Gives every component of a content its number. The rules record, the narrator and the view all go by these."""

from collections.abc import Sequence

from lichsim.content.memo import once_a_content
from lichsim.games.wow_adventure.content.phrases import LEVEL_WORDS, Effect, Power
from lichsim.games.wow_adventure.content.schema import BoardEnemy, Content
from lichsim.games.wow_adventure.content.texts import UPGRADES, all_traits, texts_of
from lichsim.games.wow_adventure.engine.codes import FIRST_ABILITY, SPAN

FieldPath = tuple[str, str, str]
"""A field of the content is identified by its table, the key of its entry, and its own name."""


def _in_decks(decks: Sequence[Sequence[tuple[str, int]]], first: int = 0) -> dict[int, str]:
    """Return the key of every single card by its number, given the keys and copies of each deck."""
    return {
        first + number * SPAN + place: key
        for number, deck in enumerate(decks)
        for place, key in enumerate(key for key, copies in deck for _ in range(copies))
    }


class Numbering:
    """The components of one content, in the order of their rows in the rules record."""

    def __init__(self, content: Content) -> None:
        self.content, self.traits = content, all_traits(content)
        self.spaces, self.items, self.trophies = list(content.spaces), list(content.items), list(content.trophies)
        self.side_keys = [
            *(("challenges", key) for key in content.challenges),
            *(("board_enemies", key) for key in content.board_enemies),
        ]
        self.sides: list[BoardEnemy] = [*content.challenges.values(), *content.board_enemies.values()]
        challenges, quests = content.challenges.items(), content.quests.items()
        self.cards = _in_decks(
            [[(key, card.copies) for key, card in challenges if card.level == level] for level in LEVEL_WORDS]
        )
        """The key of each challenge card is listed here by the card's number."""
        self.quests = _in_decks(
            [[(key, quest.copies) for key, quest in quests if quest.deck == deck] for deck in ("starting", "elite")]
        )
        self.powers: list[tuple[Power, range]] = []
        """Each power comes with the rows of its effects."""
        self.power_owners: list[str] = []
        self.effects: list[tuple[Effect, int]] = []
        """Each effect comes with the lowest level at which it works."""
        self.ranges: dict[FieldPath, range] = {}
        """A field has rows of `powers`, or else of `effects`. An ability's upgrades count among its effects."""
        for text in texts_of(content):
            is_upgrade, first = text.table == "abilities" and text.field in UPGRADES, len(self.effects)
            self.effects += [(effect, UPGRADES.index(text.field) if is_upgrade else 0) for effect in text.power.effects]
            rows = range(first, len(self.effects))
            if text.field.endswith("powers"):
                self.powers.append((text.power, rows))
                self.power_owners.append(text.entry.name)
                rows = range(len(self.powers) - 1, len(self.powers))
            path = (text.table, text.key, UPGRADES[0] if is_upgrade else text.field)
            self.ranges[path] = range(self.ranges.get(path, rows).start, rows.stop)

    def abilities(self, lineup: Sequence[str]) -> dict[int, str]:
        """Return the key of every ability card of a lineup, by the card's number."""
        entries = self.content.abilities.items()
        return _in_decks(
            [[(key, card.copies) for key, card in entries if card.character == character] for character in lineup],
            FIRST_ABILITY,
        )

    def ability_names(self, lineup: Sequence[str]) -> dict[int, str]:
        """Return the name of every ability card of a lineup, by the card's number."""
        return {number: self.content.abilities[key].name for number, key in self.abilities(lineup).items()}

    def item_name(self, card: int) -> str:
        """Return the name of the item on a challenge card, or the card's own name if it has no item."""
        challenge = self.content.challenges[self.cards[card]]
        return self.content.items[challenge.item].name if challenge.item else challenge.name

    def space_name(self, space: int) -> str:
        """Return the name of the space with this number."""
        return self.content.spaces[self.spaces[space]].name

    def quest_name(self, quest: int) -> str:
        """Return the name of the quest card with this number."""
        return self.content.quests[self.quests[quest]].name


numbering_of = once_a_content(Numbering)
