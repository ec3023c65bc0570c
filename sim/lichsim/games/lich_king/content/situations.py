"""Works out where heroes and events can be when an ability applies, so as to find what can never happen."""

from collections.abc import Iterator
from typing import NamedTuple

from lichsim.games.lich_king.content.schema import Content, PlacedAbility
from lichsim.games.lich_king.content.vocabulary import PLAYED, Effect
from lichsim.games.lich_king.engine.codes import Source


class Situation(NamedTuple):
    """Describes one way in which the pieces can stand when an ability applies."""

    origin: str
    """The space of the hero who has the ability, or of its quest."""
    there: str
    """The space of the event or the roll."""
    is_own: bool
    """True if the hero of the event or the roll is the one who uses the ability."""


def spaces_at(content: Content, where: str, origin: str) -> set[str]:
    """Return the spaces that a place covers, measured from `origin`, once the citadel is open."""
    if where in content.spaces:
        return {where}
    if where in ("anywhere", "any_region"):
        return set(content.spaces)
    if where == "region":
        return {key for key, space in content.spaces.items() if space.region == content.spaces[origin].region}
    neighbours = content.neighbours[origin] if where in ("connected", "nearby") else set()
    return neighbours if where == "connected" else neighbours | {origin}


def _may_be_remote(content: Content, placed: PlacedAbility) -> bool:
    """Return whether the event can take place away from its hero, as a ghoul's placing or a ranged fight does."""
    if "fight" not in placed.ability.during:
        return placed.ability.when == "would_spawn"
    is_own_fight = placed.source is Source.HERO and placed.who == "self"
    return any(
        not is_own_fight
        or other.source is not Source.HERO
        or other.bearer_key == placed.bearer_key
        or effect.subject != "self"
        for other in content.abilities
        for effect in other.ability.effects
        if effect.do == "fight" and effect.place != "here" and other.path != placed.path
    )


def _spaces_for_event(content: Content, placed: PlacedAbility) -> set[str]:
    """Return the spaces on which this kind of event or roll can take place at all."""
    ability = placed.ability
    if ability.when not in ("quest_completed", "receipt") and set(ability.during) != {"quest"}:
        return set(content.spaces)
    quests = list(content.quests)
    if placed.source is Source.QUEST:
        # A region has one quest at a time, and the citadel's comes after all the others.
        region = content.region_of(placed.bearer_key)
        beside = [key for key in quests if region and content.region_of(key) not in (region, None)]
        quests = [placed.bearer_key, *beside]
    spaces = {content.quests[key].space for key in quests}
    # The game is won the moment that the citadel's quest is complete.
    return spaces - {content.citadel} if not ability.during else spaces


def situations(content: Content, placed: PlacedAbility) -> Iterator[Situation]:
    """Yield every situation in which the ability applies. Its `who` and `where` may rule them all out."""
    ability = placed.ability
    possible, is_remote = _spaces_for_event(content, placed), _may_be_remote(content, placed)
    if placed.source is Source.QUEST:
        home = content.quests[placed.bearer_key].space
        yield from (Situation(home, there, True) for there in spaces_at(content, placed.where, home) & possible)
        return
    whose = {placed.who_for(effect) for effect in ability.effects}
    for origin in content.spaces:
        for there in spaces_at(content, placed.where, origin) & possible:
            if whose != {"others"} and (there == origin or is_remote):
                yield Situation(origin, there, True)
            is_crowded = ability.only_if.alone and there == origin and ability.when != "would_spawn"
            if whose != {"self"} and not is_crowded:
                yield Situation(origin, there, False)


def _where_heroes_stand(content: Content, placed: PlacedAbility, situation: Situation) -> dict[str, set[str]]:
    """Return, for each word of an effect's `who`, the spaces on which such a hero can be."""
    ability, anywhere = placed.ability, set(content.spaces)
    is_quest, is_about_ghouls = placed.source is Source.QUEST, ability.when == "would_spawn"
    that_hero = anywhere if _may_be_remote(content, placed) else {situation.there}
    user = that_hero if is_quest else {situation.origin}
    concerns_any_hero = ability.when in ("enter", "would_be_defeated", *PLAYED) or "fight" in ability.during
    others = anywhere
    if ability.only_if.alone and (situation.is_own or is_about_ghouls):
        others = anywhere - {situation.there}
    return {
        "self": user,
        "that_hero": that_hero,
        "current": anywhere if concerns_any_hero else that_hero,
        "another": others,
        "others": others,
        "one": anywhere,
        "all": anywhere,
    }


def _reaches_anything(content: Content, placed: PlacedAbility, effect: Effect, situation: Situation) -> bool:
    """Return whether the effect's place can hold something for it to act on, in one situation."""
    heroes = _where_heroes_stand(content, placed, situation)
    origins = {"self": {situation.origin}, "that_hero": heroes["that_hero"], "there": {situation.there}}[effect.around]
    for origin in origins:
        spaces = spaces_at(content, effect.place, origin)
        if effect.do == "pull_ghouls":
            spaces = spaces - {origin}
        elif effect.do == "stronghold":
            spaces = spaces - {content.citadel}
            if placed.source is Source.QUEST and placed.ability.when != "quest_completed":
                spaces = spaces - {content.quests[placed.bearer_key].space}
            if set(placed.ability.during) == {"quest"}:
                spaces = spaces - {situation.there}
        else:
            spaces = spaces & heroes[effect.subject]
        if spaces:
            return True
    return False


def can_reach(content: Content, placed: PlacedAbility, index: int) -> bool:
    """Return whether the effect at `index` can ever find a hero, a ghoul to pull, or a site, in its place."""
    ability = placed.ability
    *earlier, effect = ability.played_effects[: index + 1]
    if not effect.picks_heroes_by_place and effect.do not in ("pull_ghouls", "stronghold"):
        return True
    is_own_space = effect.subject == effect.around and (effect.around != "self" or placed.source is not Source.QUEST)
    if effect.picks_heroes_by_place and is_own_space and effect.place == "connected":
        return False
    if any(other.names_space or ability.names_hero(other) for other in earlier):
        # The pieces may be anywhere by then.
        return effect.do != "pull_ghouls" or effect.place != "here"
    return any(_reaches_anything(content, placed, effect, situation) for situation in situations(content, placed))
