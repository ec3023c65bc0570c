"""What `lichsim show` lists for this game, and which assumed values a run rests on."""

from collections.abc import Callable, Sequence

from lichsim.api import doubts
from lichsim.api.protocols import Alternative, Listing
from lichsim.api.scenarios import Scenario
from lichsim.games.lich_king.content.schema import Content, Placed
from lichsim.games.lich_king.display.describe import describe
from lichsim.games.lich_king.engine.codes import Source


def _abilities_of(content: Content, source: Source, key: str) -> list[Placed]:
    return [placed for placed in content.abilities if (placed.source, placed.bearer_key) == (source, key)]


def _standing_of(placed: Placed) -> str:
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
            f"{describe(content, item)} ({_standing_of(item)})" for item in _abilities_of(content, Source.QUEST, key)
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


def _label(content: Content, path: str) -> str:
    for placed in content.abilities:
        if path == placed.path:
            return placed.name if placed.name == placed.bearer.name else f"{placed.name} ({placed.bearer.name})"
        if path == f"{placed.path}.when":
            return f"the timing of {placed.name}"
    for key, quest in content.quests.items():
        if path == f"quests.{key}.abilities":
            return f"no effect on {quest.name}"
    named = {
        "numbers.blank_first_space": "the length of quest tracks",
        "numbers.despair_limit": "the despair limit",
    }
    return named.get(path, path)


def in_play(content: Content, scenarios: Sequence[Scenario]) -> dict[str, list[str]]:
    """The heroes, quests and rewards that these tables can meet."""
    settings, seated = scenarios[0].settings, {hero for scenario in scenarios for hero in scenario.lineup}
    fixed = {content.region_of(key): key for key in settings["quests"]}
    opening = [
        [fixed[region]] if region in fixed else content.opening_quests(region) for region in [*content.regions, None]
    ]
    quests = [key for keys in opening for key in keys]
    for key in quests:
        quests += [follow_up for follow_up in content.follow_ups(key) if follow_up not in quests]
    heroes = [key for key in content.heroes if key in seated]
    return {"heroes": heroes, "quests": quests, "rewards": settings["rewards"] or list(content.rewards)}


def readings_of(content: Content, scenarios: Sequence[Scenario]) -> list[Alternative]:
    """Each doubt alone; then those of the quests together, since they are all of one kind."""
    readings = doubts.single_readings(content, in_play(content, scenarios), _label)
    of_quests = [reading for reading in readings if reading.key.startswith("quests.") and reading.changes]
    if len(of_quests) > 1:
        changes = [own for reading in of_quests for own in reading.changes]
        readings.append(
            Alternative("quests", f"all {len(of_quests)} quests in doubt", "Each has its other reading.", changes)
        )
    return readings


def assumptions_behind(content: Content, scenarios: Sequence[Scenario]) -> list[str]:
    labels = doubts.assumed(content, in_play(content, scenarios), _label)
    plain = [label.removeprefix("no effect on ") for label in labels if label.startswith("no effect on ")]
    others = [label for label in labels if not label.startswith("no effect on ")]
    return [f"no effect on {', '.join(plain)}"] * bool(plain) + others


TOPICS: dict[str, Callable[[Content], Listing]] = {
    "heroes": _heroes,
    "quests": _quests,
    "rewards": _rewards,
    "difficulties": _difficulties,
    "assumptions": lambda content: doubts.listing_of_doubts(content, _label),
}
