"""What no character can ever reach: spaces, levels, the end of a quest, or enough valor."""

from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from lichsim.core.memo import once_a_content
from lichsim.games.wow_adventure.codes import COMBAT_DIE, Level, Verb, When, Who
from lichsim.games.wow_adventure.content import BoardEnemy, Challenge, Content, Quest
from lichsim.games.wow_adventure.phrases import LEVEL_WORDS, word_for
from lichsim.games.wow_adventure.texts import (
    NEXT_PLAYER,
    Text,
    board_enemy_wanted,
    key_in,
    links_of,
    texts_of,
    traits_of_character,
)


class _Reach(NamedTuple):
    level: int
    spaces: set[str]
    cards: dict[str, Challenge]
    """Those that can be met."""
    board_enemies: dict[str, BoardEnemy]
    texts: list[Text]
    """The powers and rewards that can take effect."""
    best_roll: int


def _open_spaces(content: Content, level: int) -> set[str]:
    keys = list(content.spaces)
    allowed = {key for key, space in content.spaces.items() if LEVEL_WORDS[space.level] <= level}
    ports = {key for key in allowed if "flight" in content.spaces[key].resources}
    found, size = {key for key, space in content.spaces.items() if space.city}, 0
    links = [{keys[one], keys[other]} for one, other in links_of(content)] if any(content.die.movement) else []
    while len(found) > size:
        size = len(found)
        found |= {key for link in (*links, ports) if link & found for key in link & allowed}
    return found


def _best_roll(content: Content, level: int, items: set[str | None], texts: list[Text]) -> int:
    """A bound, with every bonus at once, so that no fight that can be won is ever called hopeless."""
    attacks = [
        *(
            own
            for one in content.characters.values()
            for own in (*one.attack[: level + 1], *one.back_attack[: level + 1])
        ),
        *(item.attack for key, item in content.items.items() if key in items),
        *(ability.attack or 0 for ability in content.abilities.values()),
    ]
    effects = [own for text in texts if text.table not in ("challenges", "board_enemies") for own in text.power.effects]
    bonus = sum(max(0, own.amount) for own in effects if own.verb is Verb.ATTACK and own.who is not Who.FOE)
    bonus += sum(max(0, -own.amount) for own in effects if own.verb is Verb.DEFENSE and own.who is Who.FOE)
    is_sure = any(own.verb is Verb.WOUND and own.who is Who.FOE for own in effects)
    return 1000 if is_sure else max(attacks) + bonus + COMBAT_DIE


def _reach_at(content: Content, level: int) -> _Reach:
    spaces = _open_spaces(content, level)
    colours = {own.level for key, own in content.spaces.items() if key in spaces and not (own.city or own.enemy)}
    cards = {key: card for key, card in content.challenges.items() if card.copies and card.level in colours}
    visited = {key for key, card in cards.items() if card.space is None or card.space in spaces}
    cards |= {card.back: content.challenges[card.back] for key, card in cards.items() if card.back and key in visited}
    enemies = {own: content.board_enemies[own] for key in spaces if (own := content.spaces[key].enemy)}
    items = {card.item for card in cards.values()}
    known: dict[str, Any] = {"challenges": cards, "board_enemies": enemies, "items": items}
    texts = [
        text
        for text in texts_of(content)
        if text.key in known.get(text.table, [text.key])
        and text.power.levels & (2 << level) - 1
        and (text.power.when is not When.VISIT or getattr(text.entry, "space", None) in (None, *spaces))
    ]
    best = _best_roll(content, level, items, texts)
    texts = [text for text in texts if text.field != "reward" or text.entry.defense <= best]
    return _Reach(level, spaces, cards, enemies, texts, best)


def _furthest(content: Content) -> _Reach:
    reach = _reach_at(content, Level.GREY)
    while True:
        gained = (own.word for text in reach.texts for own in text.power.effects if own.verb is Verb.LEVEL)
        level = max(map(LEVEL_WORDS.__getitem__, gained), default=0)
        if level <= reach.level:
            return reach
        reach = _reach_at(content, level)


def _hindrance(content: Content, reach: _Reach, quest: Quest) -> str | None:
    for space in (own for own in (*quest.collect, quest.travel) if own and own not in reach.spaces):
        return f"{content.spaces[space].name} cannot be reached"
    traits = {trait for key in content.characters for trait in traits_of_character(content, key)}
    if quest.task in (None, "meet") or (quest.task != "bring" and quest.target in (None, NEXT_PLAYER, *traits)):
        return None
    if quest.task == "wound":
        return f"only characters are wounded, and none is {quest.target}"
    if boss := board_enemy_wanted(content, quest):
        is_beatable = boss in reach.board_enemies and 0 < content.board_enemies[boss].defense <= reach.best_roll
        return None if is_beatable else f"{content.board_enemies[boss].name} cannot be reached and defeated"
    cards = [card for card in reach.cards.values() if quest.target is None or quest.target in card.traits]
    if quest.task == "bring":
        copies = sum(card.copies for card in cards if card.item)
        return None if copies >= quest.count else f"the decks within reach hold only {copies} such items"
    foes = [*cards, *(own for own in reach.board_enemies.values() if quest.target in own.traits)]
    return (
        None
        if any(0 < own.defense <= reach.best_roll for own in foes)
        else f"no {quest.target} can be met and defeated"
    )


def _most_valor(content: Content, reach: _Reach, quests: list[Quest]) -> int:
    """For one character, with all the luck."""
    worths = {
        deck: [own.valor for own in quests if own.deck == deck for _ in range(own.copies)]
        for deck in ("starting", "elite")
    }
    total = sum(sorted(worths["starting"])[::-1][: content.numbers.starting_quests]) + sum(worths["elite"])
    trophies = set()
    for text in reach.texts:
        for effect in text.power.effects:
            if effect.verb is Verb.VALOR:
                is_event = text.table == "challenges" and text.field == "powers"
                total += effect.amount * (max(1, text.entry.copies) if is_event else content.numbers.valor_to_win)
            if effect.verb is Verb.TROPHY:
                trophies.add(key_in(content.trophies, effect.word))
    won = [own for key, own in content.trophies.items() if key in trophies]
    return total + sum(own.valor * (min(1, own.copies) if own.once else own.copies) for own in won)


def _hazards(content: Content) -> Iterator[str]:
    reach = _furthest(content)
    for level in list(Level)[reach.level + 1 :]:
        name, top = word_for(level), word_for(Level(reach.level))
        yield f"spaces: the {name} level cannot be gained. Nothing that {top} can reach gives 'level {name}'."
    for key, space in content.spaces.items():
        if key not in reach.spaces and LEVEL_WORDS[space.level] <= reach.level:
            yield f"spaces.{key}: {space.name} cannot be reached. No path or flight leads there from a city."
    closed = Counter(own.level for own in content.spaces.values() if LEVEL_WORDS[own.level] > reach.level)
    yield from (
        f"spaces: {count} {level} spaces cannot be reached without that level." for level, count in closed.items()
    )
    reasons = {key: _hindrance(content, reach, quest) for key, quest in content.quests.items() if quest.copies}
    for key, reason in reasons.items():
        if reason:
            yield f"quests.{key}: {content.quests[key].name} cannot be finished: {reason}."
    most = _most_valor(content, reach, [content.quests[key] for key, reason in reasons.items() if not reason])
    if most < content.numbers.valor_to_win:
        yield f"numbers.valor_to_win: nobody can win, since no more than {most} valor can be had."


@once_a_content
def hazards(content: Content) -> list[str]:
    return list(_hazards(content))
