"""Lists the game's components for `lichsim show`. This module is the game's `Catalog`."""

from collections.abc import Callable

from lichsim.api import doubts
from lichsim.api.protocols import Listing
from lichsim.games.lich_king.content.assumptions import label
from lichsim.games.lich_king.content.schema import Content, PlacedAbility
from lichsim.games.lich_king.display.describe import describe
from lichsim.games.lich_king.engine.codes import Source


def _abilities_of(content: Content, source: Source, key: str) -> list[PlacedAbility]:
    return [placed for placed in content.abilities if (placed.source, placed.bearer_key) == (source, key)]


def _standing_of(placed: PlacedAbility) -> str:
    """Return where an ability's values came from, followed by any keys whose source differs."""
    exceptions = (f"{key}: {standing}" for key, standing in placed.ability.standing_of.items())
    return "; ".join([placed.ability.standing, *exceptions])


def _heroes(content: Content) -> Listing:
    return [
        {
            "hero": key,
            "name": hero.name,
            "health": hero.health,
            "starts_at": content.spaces[hero.starts_at].name,
            "abilities": "\n".join(
                f"{placed.title} ({_standing_of(placed)}). {describe(content, placed)}"
                for placed in _abilities_of(content, Source.HERO, key)
            ),
        }
        for key, hero in content.heroes.items()
    ]


def _quests(content: Content) -> Listing:
    listing: Listing = []
    for key, quest in content.quests.items():
        effects = [
            f"{describe(content, placed)} ({_standing_of(placed)})"
            for placed in _abilities_of(content, Source.QUEST, key)
        ]
        listing.append(
            {
                "quest": key,
                "name": quest.name,
                "region": content.region_of(key) or "none",
                "damage": quest.damage,
                "track": quest.track,
                "effect": "\n".join(effects) or f"None known ({quest.standing_of.get('abilities', quest.standing)})",
            }
        )
    return listing


def _rewards(content: Content) -> Listing:
    listing: Listing = []
    for key, reward in content.rewards.items():
        abilities = _abilities_of(content, Source.REWARD, key)
        effect = ("\nOr: " if reward.is_card else "\n").join(describe(content, placed) for placed in abilities)
        standing = "; ".join(dict.fromkeys(map(_standing_of, abilities))) or reward.standing
        listing.append({"reward": key, "name": reward.name, "effect": effect, "standing": standing})
    return listing


def _difficulties(content: Content) -> Listing:
    return [
        {
            "difficulty": key,
            "scourge_rises": difficulty.piles,
            "strongholds": len(difficulty.stronghold_piles),
        }
        for key, difficulty in content.difficulties.items()
    ]


def _assumptions(content: Content) -> Listing:
    return doubts.listing_of_doubts(content, label)


def topics(as_csv: bool) -> dict[str, Callable[[Content], Listing]]:
    """Return the function that lists each topic. This game reads no spreadsheets, so `as_csv` changes nothing."""
    return {
        "heroes": _heroes,
        "quests": _quests,
        "rewards": _rewards,
        "difficulties": _difficulties,
        "assumptions": _assumptions,
    }
