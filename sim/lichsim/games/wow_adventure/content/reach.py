"""What no character can ever reach: spaces, levels, the end of a quest, or enough valor."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lichsim.content.memo import once_a_content
from lichsim.games.wow_adventure.content.phrases import LEVEL_WORDS, Effect, word_for
from lichsim.games.wow_adventure.content.schema import BoardEnemy, Challenge, Content, Quest
from lichsim.games.wow_adventure.content.texts import (
    NEXT_PLAYER,
    UPGRADES,
    Text,
    board_enemy_wanted,
    key_in,
    links_of,
    texts_of,
    traits_of_character,
)
from lichsim.games.wow_adventure.engine.codes import COMBAT_DIE, MOST, Level, Verb, When, Who

_FOES = ("challenges", "board_enemies")


class _Reach(NamedTuple):
    level: int
    spaces: set[str]
    loot: list[Challenge]
    """The cards whose items can be had."""
    beaten: set[tuple[str, str]]
    """The table and key of each enemy that can be met and defeated."""
    texts: list[Text]
    """The powers and rewards that can take effect."""


def _effects(texts: Iterable[Text], verb: Verb) -> list[Effect]:
    return [effect for text in texts for effect in text.power.effects if effect.verb is verb]


def _open_spaces(content: Content, level: int, starts: Iterable[str]) -> set[str]:
    keys = list(content.spaces)
    allowed = {key for key, space in content.spaces.items() if LEVEL_WORDS[space.level] <= level}
    ports = {key for key in allowed if "flight" in content.spaces[key].resources}
    found, size = set(starts), 0
    links = [{keys[one], keys[other]} for one, other in links_of(content)] if any(content.die.movement) else []
    while len(found) > size:
        size = len(found)
        found |= {key for link in (*links, ports) if link & found for key in link & allowed}
    return found


def _cities(content: Content) -> list[str]:
    return [key for key, space in content.spaces.items() if space.city]


def _edge(text: Text, enemy: BoardEnemy) -> int:
    """What a text can add to a character's roll against an enemy."""
    is_an_enemys = text.table in _FOES and text.field == "powers" and bool(text.entry.defense)
    if text.entry is not enemy if is_an_enemys else text.power.against not in ("", *enemy.traits):
        return 0
    total = 0
    for effect in text.power.effects:
        is_on_the_enemy = effect.who is (Who.SELF if is_an_enemys else Who.FOE)
        if is_on_the_enemy:
            total += {Verb.DEFENSE: max(0, -effect.amount), Verb.WOUND: MOST}.get(effect.verb, 0)
        elif effect.verb is Verb.ATTACK:
            total += max(0, effect.amount)
    return total


def _can_defeat(content: Content, reach: _Reach, enemy: BoardEnemy) -> bool:
    """By a bound, with every bonus at once, so that no fight that can be won is ever called hopeless."""
    weapons = [content.items[card.item].attack for card in reach.loot if card.item]
    for key, own in content.characters.items():
        abilities = [card for card in content.abilities.values() if card.character == key and card.copies]
        levels = slice(reach.level + 1)
        best = max(*own.attack[levels], *own.back_attack[levels], *weapons, *(a.attack or 0 for a in abilities), 0)
        best += COMBAT_DIE
        if best < enemy.defense:
            best += sum(edge * _times(reach, text, key) for text in reach.texts if (edge := _edge(text, enemy)))
        if best >= enemy.defense:
            return enemy.defense > 0
    return False


def _times(reach: _Reach, text: Text, character: str) -> int:
    """How often a text can count in one fight of that character's."""
    if text.table == "characters":
        return text.key == character
    if text.table == "abilities":
        own = (one for one in reach.texts if one.entry is text.entry)
        is_shared = any(effect.who > Who.FOE for one in own for effect in one.power.effects)
        return int(text.entry.copies) * (is_shared or text.entry.character == character)
    if text.table == "items" and text.entry.slot == "trinket":
        return sum(card.copies for card in reach.loot if card.item == text.key)
    return 1


def _is_open_to(text: Text, level: int, spaces: set[str]) -> bool:
    if text.table == "abilities" and (not text.entry.copies or text.field in UPGRADES[level + 1 :]):
        return False
    is_there = text.power.when is not When.VISIT or getattr(text.entry, "space", None) in (None, *spaces)
    return is_there and bool(text.power.levels & (2 << level) - 1)


def _reach_at(content: Content, level: int) -> _Reach:
    spaces = _open_spaces(content, level, _cities(content))
    texts = [text for text in texts_of(content) if _is_open_to(text, level, spaces)]
    colours = {own.level for key, own in content.spaces.items() if key in spaces and not (own.city or own.enemy)}
    cards = {key: card for key, card in content.challenges.items() if card.copies and card.level in colours}
    flipped = {text.key for text in texts if _effects([text], Verb.FLIP)}
    cards |= {card.back: content.challenges[card.back] for key, card in cards.items() if card.back and key in flipped}
    foes: dict[tuple[str, str], BoardEnemy] = {("challenges", key): card for key, card in cards.items()}
    foes |= {("board_enemies", own): content.board_enemies[own] for key in spaces if (own := content.spaces[key].enemy)}
    texts = [text for text in texts if text.table not in _FOES or (text.table, text.key) in foes]
    # Gold buys from any deck up to one's own level.
    decks = {*colours, *list(LEVEL_WORDS)[: level + 1], *(own.word for own in _effects(texts, Verb.ITEM))}
    loot = [card for card in content.challenges.values() if card.item and card.copies and card.level in decks]
    items = {card.item for card in loot}
    reach = _Reach(level, spaces, loot, set(), [own for own in texts if own.table != "items" or own.key in items])
    beaten = {path for path, foe in foes.items() if foe.defense and _can_defeat(content, reach, foe)}
    texts = [text for text in reach.texts if text.field != "reward" or (text.table, text.key) in beaten]
    return reach._replace(beaten=beaten, texts=texts)


def _furthest(content: Content) -> _Reach:
    reach = _reach_at(content, Level.GREY)
    while True:
        gained = (own.word for own in _effects(reach.texts, Verb.LEVEL))
        level = max(map(LEVEL_WORDS.__getitem__, gained), default=0)
        if level <= reach.level:
            return reach
        reach = _reach_at(content, level)


def _hindrance(content: Content, reach: _Reach, quest: Quest) -> str | None:
    for space in (own for own in (*quest.collect, quest.travel) if own and own not in reach.spaces):
        return f"{content.spaces[space].name} cannot be reached"
    if boss := board_enemy_wanted(content, quest):
        is_beaten = ("board_enemies", boss) in reach.beaten
        return None if is_beaten else f"{content.board_enemies[boss].name} cannot be reached and defeated"
    traits = {trait for key in content.characters for trait in traits_of_character(content, key)}
    if quest.task in (None, "meet") or (quest.task != "bring" and quest.target in (None, NEXT_PLAYER, *traits)):
        return None
    if quest.task == "wound":
        return f"only characters are wounded, and none is {quest.target}"
    if quest.task == "bring":
        copies = sum(card.copies for card in reach.loot if quest.target is None or quest.target in card.traits)
        return None if copies >= quest.count else f"the decks within reach hold only {copies} such items"
    is_found = any(quest.target in getattr(content, table)[key].traits for table, key in reach.beaten)
    return None if is_found else f"no {quest.target} can be met and defeated"


def _most_valor(content: Content, reach: _Reach, quests: list[Quest]) -> int:
    """For one character, with all the luck."""
    worths = {
        deck: [own.valor for own in quests if own.deck == deck for _ in range(own.copies)]
        for deck in ("starting", "elite")
    }
    total = sum(sorted(worths["starting"])[::-1][: content.numbers.starting_quests])
    has_giver = any("quest-giver" in content.spaces[key].resources for key in reach.spaces)
    total += sum(worths["elite"]) * bool(total or has_giver or _effects(reach.texts, Verb.QUEST))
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


def _why_not_given(content: Content, reach: _Reach) -> Iterator[str]:
    """Of the board enemies that would give the lowest of the missing levels that any of them gives."""
    texts = [text for text in texts_of(content) if text.table == "board_enemies"]
    missing = {own.word for own in _effects(texts, Verb.LEVEL) if LEVEL_WORDS[own.word] > reach.level}
    level = min(missing, key=LEVEL_WORDS.__getitem__, default=None)
    for text in texts:
        if any(own.word == level for own in _effects([text], Verb.LEVEL)):
            homes = {key: space for key, space in content.spaces.items() if space.enemy == text.key}
            if homes.keys() & reach.spaces:
                is_too_strong = text.entry.defense and (text.table, text.key) not in reach.beaten
                cause = (
                    f"no attack reaches its defense of {text.entry.defense}" if is_too_strong else "not to this level"
                )
                yield f"{text.entry.name} would, but {cause}."
            else:
                places = [f"{own.name}, a {own.level} space that is out of reach" for own in homes.values()]
                yield f"{text.entry.name} would, but is on {next(iter(places), 'no space')}."


def _hazards(content: Content) -> Iterator[str]:
    reach = _furthest(content)
    for level in list(Level)[reach.level + 1 :]:
        name, top = word_for(level), word_for(Level(reach.level))
        told = f"spaces: the {name} level cannot be gained. Nothing that {top} can reach and beat gives 'level {name}'."
        yield " ".join([told, *(_why_not_given(content, reach) if level == reach.level + 1 else ())])
    for key, space in content.spaces.items():
        if key not in reach.spaces and LEVEL_WORDS[space.level] <= reach.level:
            yield f"spaces.{key}: {space.name} cannot be reached. No path or flight leads there from a city."
    regions = {key: _open_spaces(content, reach.level, [key]) for key in _cities(content)}
    main = max(regions, key=lambda key: len(regions[key]))
    for key in (key for key in regions if key not in regions[main]):
        names = content.spaces[key].name, content.spaces[main].name
        yield f"spaces.{key}: {names[0]} is cut off. No path or flight leads there from {names[1]}."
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
