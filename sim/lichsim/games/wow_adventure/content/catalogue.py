"""How the content's components are numbered. The compiler, the narrator and the view all go by it."""

from collections.abc import Sequence

from lichsim.content.memo import once_a_content
from lichsim.games.wow_adventure.content.phrases import LEVEL_WORDS, Effect, Power
from lichsim.games.wow_adventure.content.schema import BoardEnemy, Content
from lichsim.games.wow_adventure.content.texts import UPGRADES, all_traits, texts_of
from lichsim.games.wow_adventure.engine.codes import FIRST_ABILITY, SPAN

Path = tuple[str, str, str]
"""A table, a key and a field."""


def _in_decks(decks: Sequence[Sequence[tuple[str, int]]], first: int = 0) -> dict[int, str]:
    """From each deck's keys and copies to the key of every single card."""
    return {
        first + number * SPAN + place: key
        for number, deck in enumerate(decks)
        for place, key in enumerate(key for key, copies in deck for _ in range(copies))
    }


class Catalogue:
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
            [[(key, own.copies) for key, own in challenges if own.level == level] for level in LEVEL_WORDS]
        )
        self.quests = _in_decks(
            [[(key, own.copies) for key, own in quests if own.deck == deck] for deck in ("starting", "elite")]
        )
        self.powers: list[tuple[Power, range]] = []
        self.power_owners: list[str] = []
        self.effects: list[tuple[Effect, int]] = []
        """Each with the level that it needs."""
        self.ranges: dict[Path, range] = {}
        """Of powers or, for a field of plain effects, of effects. An ability's upgrades count among its effects."""
        for text in texts_of(content):
            is_upgrade, first = text.table == "abilities" and text.field in UPGRADES, len(self.effects)
            self.effects += [(effect, UPGRADES.index(text.field) if is_upgrade else 0) for effect in text.power.effects]
            own = range(first, len(self.effects))
            if text.field.endswith("powers"):
                self.powers.append((text.power, own))
                self.power_owners.append(text.entry.name)
                own = range(len(self.powers) - 1, len(self.powers))
            path = (text.table, text.key, UPGRADES[0] if is_upgrade else text.field)
            self.ranges[path] = range(self.ranges.get(path, own).start, own.stop)

    def abilities(self, lineup: Sequence[str]) -> dict[int, str]:
        own = self.content.abilities.items()
        return _in_decks(
            [[(key, card.copies) for key, card in own if card.character == who] for who in lineup], FIRST_ABILITY
        )

    def item_name(self, card: int) -> str:
        challenge = self.content.challenges[self.cards[card]]
        return self.content.items[challenge.item].name if challenge.item else challenge.name

    def space_name(self, space: int) -> str:
        return self.content.spaces[self.spaces[space]].name

    def quest_name(self, quest: int) -> str:
        return self.content.quests[self.quests[quest]].name


catalogue_of = once_a_content(Catalogue)
