"""Works out where heroes and events can be when an ability applies, so as to find what can never happen."""

from collections.abc import Iterator
from typing import NamedTuple

from lichsim.games.lich_king.content.schema import Content, PlacedAbility
from lichsim.games.lich_king.content.vocabulary import Effect
from lichsim.games.lich_king.content.words import OF_DAMAGE, OF_THE_SCOURGE, PLAYED
from lichsim.games.lich_king.engine.codes import Source

_NEED_A_SITE = ("pull_ghouls", "stronghold", "remove_stronghold", "advance_quest", "retreat_quest")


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
    ability = placed.ability
    if ability.when == "always" and any(effect.do == "forbid_entry" for effect in ability.effects):
        return True
    if "fight" not in ability.rolls:
        return ability.when in OF_THE_SCOURGE or (
            ability.when == "card_played" and "travel" in (ability.icon or ["travel"])
        )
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
    rolls = set(ability.during if ability.when in OF_DAMAGE else ability.rolls)
    if ability.when == "always" and all(
        effect.do in ("forbid_quest", "match_any_icon", "forbid_contributing") for effect in ability.effects
    ):
        rolls = {"quest"}
    if ability.when not in ("quest_completed", "receipt") and rolls != {"quest"}:
        return set(content.spaces)
    quests = list(content.quests)
    if placed.source is Source.QUEST:
        # A region has one quest at a time, and the citadel's comes after all the others.
        region = content.region_of(placed.bearer_key)
        beside = [key for key in quests if region and content.region_of(key) not in (region, None)]
        quests = [placed.bearer_key, *beside]
    spaces = {content.quests[key].space for key in quests}
    # The game is won the moment that the citadel's quest is complete.
    return spaces - {content.citadel} if not rolls else spaces


def situations(content: Content, placed: PlacedAbility) -> Iterator[Situation]:
    """Yield every situation in which the ability applies. Its `who` and `where` may rule them all out."""
    ability = placed.ability
    possible, is_remote = _spaces_for_event(content, placed), _may_be_remote(content, placed)
    if placed.source is Source.QUEST:
        home = content.quests[placed.bearer_key].space
        yield from (
            Situation(home, there, True)
            for there in spaces_at(content, placed.where, ability.around or home) & possible
        )
        return
    bans_entry = ability.when == "always" and all(effect.do == "forbid_entry" for effect in ability.effects)
    whose = {placed.who_for(effect) for effect in ability.effects}
    for origin in content.spaces:
        for there in spaces_at(content, placed.where, ability.around or origin) & possible:
            if whose != {"others"} and (not bans_entry if there == origin else is_remote):
                yield Situation(origin, there, True)
            is_crowded = ability.only_if.alone and there == origin and ability.when not in OF_THE_SCOURGE
            if whose != {"self"} and not is_crowded:
                yield Situation(origin, there, False)


def _where_heroes_stand(content: Content, placed: PlacedAbility, situation: Situation) -> dict[str, set[str]]:
    """Return, for each word of an effect's `who`, the spaces on which such a hero can be."""
    ability, anywhere = placed.ability, set(content.spaces)
    is_quest, is_about_ghouls = placed.source is Source.QUEST, ability.when in OF_THE_SCOURGE
    that_hero = anywhere if _may_be_remote(content, placed) else {situation.there}
    if ability.when == "leave":
        that_hero = anywhere - {situation.there}
    user = that_hero if is_quest else {situation.origin}
    out_of_turn = ("enter", "leave", "card_played", "would_be_defeated", *OF_DAMAGE, *PLAYED)
    concerns_any_hero = ability.when in out_of_turn or "fight" in ability.rolls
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
    own = {situation.origin}
    if placed.ability.when == "leave" and situation.is_own and placed.source is not Source.QUEST:
        own = heroes["self"] = heroes["that_hero"]
    origins = {"self": own, "that_hero": heroes["that_hero"], "there": {situation.there}}
    for origin in origins.get(effect.around, {effect.around}):
        spaces = spaces_at(content, effect.place, origin) - ({origin} if effect.other else set())
        if effect.do in ("quest", "advance_quest", "retreat_quest") or effect.having == "quest":
            spaces = spaces & {quest.space for quest in content.quests.values()}
        if effect.do in ("quest", "advance_quest", "retreat_quest") and placed.ability.when in (
            "quest_completed",
            "receipt",
        ):
            spaces = spaces - spaces_at(content, "region", situation.there)
        if len(goals := origins.get(effect.to or "", set())) == 1:
            spaces = spaces - goals
        if effect.do == "pull_ghouls":
            spaces = spaces - {origin}
        elif effect.do in ("stronghold", "remove_stronghold"):
            is_vacated = placed.ability.when == "quest_completed" and effect.do == "stronghold"
            spaces = spaces - {content.citadel}
            if placed.source is Source.QUEST and not is_vacated:
                spaces = spaces - {content.quests[placed.bearer_key].space}
            if placed.ability.rolls == ("quest",) or (placed.ability.when == "quest_completed" and not is_vacated):
                spaces = spaces - {situation.there}
        elif effect.picks_heroes_by_place:
            spaces = spaces & heroes[effect.subject]
        if spaces:
            return True
    return False


def can_reach(content: Content, placed: PlacedAbility, index: int) -> bool:
    """Return whether the effect at `index` can ever find a hero, a ghoul to pull, a quest or a site, in its place."""
    ability = placed.ability
    *earlier, effect = placed.played_effects[: index + 1]
    if not (effect.picks_heroes_by_place or effect.to or effect.do in _NEED_A_SITE):
        return True
    is_users_event = placed.who == "self" and ability.has_event and not any(map(ability.names_hero, earlier))
    subject, around = (
        "self" if word == "that_hero" and is_users_event else word for word in (effect.subject, effect.around)
    )
    is_own_space = subject == around and (around != "self" or placed.source is not Source.QUEST)
    if effect.picks_heroes_by_place and is_own_space and (effect.place == "connected" or effect.other):
        return False
    if any(other.names_space or ability.names_hero(other) for other in earlier):
        # The pieces may be anywhere by then.
        return effect.do != "pull_ghouls" or effect.place != "here"
    return any(_reaches_anything(content, placed, effect, situation) for situation in situations(content, placed))
