"""Finds what no character can ever reach: a space, a level, the end of a quest, or enough valor to win.

Every estimate here assumes the best of luck, so that nothing which can be done is ever reported.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lichsim.api.diagnostics import Diagnostic, Severity
from lichsim.content.memo import once_a_content
from lichsim.content.paths import dotted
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
"""These tables hold the enemies and events."""


class _Reach(NamedTuple):
    """All that is open to a character who has reached one level."""

    level: int
    spaces: set[str]
    loot: list[Challenge]
    """The challenge cards whose items can be had."""
    beaten: set[tuple[str, str]]
    """The table and key of each enemy that can be met and defeated."""
    texts: list[Text]
    """The powers and rewards that can take effect."""


def _effects(texts: Iterable[Text], verb: Verb) -> list[Effect]:
    """Return the effects of these texts that have one verb."""
    return [effect for text in texts for effect in text.power.effects if effect.verb is verb]


def _open_spaces(content: Content, level: int, starts: Iterable[str]) -> set[str]:
    """Return the spaces that a character of this level can walk or fly to from any of `starts`."""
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


def _attack_bonus(text: Text, enemy: BoardEnemy) -> int:
    """Return the most that a text can add to a character's roll against an enemy."""
    is_enemy_power = text.table in _FOES and text.field == "powers" and bool(text.entry.defense)
    applies = text.entry is enemy if is_enemy_power else text.power.against in ("", *enemy.traits)
    if not applies:
        return 0
    total = 0
    for effect in text.power.effects:
        is_on_the_enemy = effect.who is (Who.SELF if is_enemy_power else Who.FOE)
        if is_on_the_enemy:
            total += {Verb.DEFENSE: max(0, -effect.amount), Verb.WOUND: MOST}.get(effect.verb, 0)
        elif effect.verb is Verb.ATTACK:
            total += max(0, effect.amount)
    return total


def _can_defeat(content: Content, reach: _Reach, enemy: BoardEnemy) -> bool:
    """Return whether any character could hit an enemy, with the best roll and every bonus at once."""
    weapons = [content.items[card.item].attack for card in reach.loot if card.item]
    for key, character in content.characters.items():
        abilities = [card for card in content.abilities.values() if card.character == key and card.copies]
        levels = slice(reach.level + 1)
        attacks = [
            *character.attack[levels],
            *character.back_attack[levels],
            *weapons,
            *(card.attack or 0 for card in abilities),
        ]
        best = max(attacks) + COMBAT_DIE
        if best < enemy.defense:
            best += sum(
                bonus * _times_in_one_fight(reach, text, key)
                for text in reach.texts
                if (bonus := _attack_bonus(text, enemy))
            )
        if best >= enemy.defense:
            return enemy.defense > 0
    return False


def _times_in_one_fight(reach: _Reach, text: Text, character: str) -> int:
    """Return how many times a text can count in one of this character's fights."""
    if text.table == "characters":
        return int(text.key == character)
    if text.table == "abilities":
        card_texts = (other for other in reach.texts if other.entry is text.entry)
        is_shared = any(effect.who > Who.FOE for other in card_texts for effect in other.power.effects)
        return int(text.entry.copies) if is_shared or text.entry.character == character else 0
    if text.table == "items" and text.entry.slot == "trinket":
        return sum(card.copies for card in reach.loot if card.item == text.key)
    return 1


def _is_open_to(text: Text, level: int, spaces: set[str]) -> bool:
    """Return whether a text can take effect for a character who has this level and can reach these spaces."""
    if text.table == "abilities" and (not text.entry.copies or text.field in UPGRADES[level + 1 :]):
        return False
    is_there = text.power.when is not When.VISIT or getattr(text.entry, "space", None) in (None, *spaces)
    return is_there and bool(text.power.levels & (2 << level) - 1)


def _reach_at(content: Content, level: int) -> _Reach:
    """Work out all that is open to a character of one level."""
    spaces = _open_spaces(content, level, _cities(content))
    texts = [text for text in texts_of(content) if _is_open_to(text, level, spaces)]
    open_spaces = [content.spaces[key] for key in spaces]
    colours = {space.level for space in open_spaces if not (space.city or space.enemy)}
    cards = {key: card for key, card in content.challenges.items() if card.copies and card.level in colours}
    flipped = {text.key for text in texts if _effects([text], Verb.FLIP)}
    cards |= {card.back: content.challenges[card.back] for key, card in cards.items() if card.back and key in flipped}
    foes: dict[tuple[str, str], BoardEnemy] = {("challenges", key): card for key, card in cards.items()}
    foes |= {("board_enemies", space.enemy): content.board_enemies[space.enemy] for space in open_spaces if space.enemy}
    texts = [text for text in texts if text.table not in _FOES or (text.table, text.key) in foes]
    # A gold token buys from any deck up to the character's level.
    decks = {*colours, *list(LEVEL_WORDS)[: level + 1], *(effect.word for effect in _effects(texts, Verb.ITEM))}
    loot = [card for card in content.challenges.values() if card.item and card.copies and card.level in decks]
    items = {card.item for card in loot}
    reach = _Reach(level, spaces, loot, set(), [text for text in texts if text.table != "items" or text.key in items])
    beaten = {path for path, foe in foes.items() if foe.defense and _can_defeat(content, reach, foe)}
    texts = [text for text in reach.texts if text.field != "reward" or (text.table, text.key) in beaten]
    return reach._replace(beaten=beaten, texts=texts)


def _furthest(content: Content) -> _Reach:
    """Return what is open at the highest level that can be gained, starting from grey."""
    reach = _reach_at(content, Level.GREY)
    while True:
        gained = (effect.word for effect in _effects(reach.texts, Verb.LEVEL))
        level = max(map(LEVEL_WORDS.__getitem__, gained), default=0)
        if level <= reach.level:
            return reach
        reach = _reach_at(content, level)


def _hindrance(content: Content, reach: _Reach, quest: Quest) -> str | None:
    """Return why a quest cannot be finished, or None if it can."""
    for space in (*quest.collect, quest.travel):
        if space and space not in reach.spaces:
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
    """Return the most valor that one character could gain from these quests, from effects and from trophies."""
    worths = {
        deck: [quest.valor for quest in quests if quest.deck == deck for _ in range(quest.copies)]
        for deck in ("starting", "elite")
    }
    total = sum(sorted(worths["starting"])[::-1][: content.numbers.starting_quests])
    has_giver = any("quest-giver" in content.spaces[key].resources for key in reach.spaces)
    if total or has_giver or _effects(reach.texts, Verb.QUEST):
        total += sum(worths["elite"])
    trophies = set()
    for text in reach.texts:
        for effect in text.power.effects:
            if effect.verb is Verb.VALOR:
                is_event = text.table == "challenges" and text.field == "powers"
                total += effect.amount * (max(1, text.entry.copies) if is_event else content.numbers.valor_to_win)
            if effect.verb is Verb.TROPHY:
                trophies.add(key_in(content.trophies, effect.word))
    won = [trophy for key, trophy in content.trophies.items() if key in trophies]
    return total + sum(trophy.valor * (min(1, trophy.copies) if trophy.once else trophy.copies) for trophy in won)


def _why_not_given(content: Content, reach: _Reach) -> Iterator[str]:
    """Yield a sentence on each board enemy that would give the next missing level, saying why it does not."""
    texts = [text for text in texts_of(content) if text.table == "board_enemies"]
    missing = {effect.word for effect in _effects(texts, Verb.LEVEL) if LEVEL_WORDS[effect.word] > reach.level}
    level = min(missing, key=LEVEL_WORDS.__getitem__, default=None)
    for text in texts:
        if not any(effect.word == level for effect in _effects([text], Verb.LEVEL)):
            continue
        enemy, homes = text.entry, {key: space for key, space in content.spaces.items() if space.enemy == text.key}
        if not homes.keys() & reach.spaces:
            places = [f"{space.name}, a {space.level} space that is out of reach" for space in homes.values()]
            yield f"{enemy.name} would, but is on {next(iter(places), 'no space')}."
        elif enemy.defense and (text.table, text.key) not in reach.beaten:
            yield f"{enemy.name} would, but no attack reaches its defense of {enemy.defense}."
        else:
            yield f"{enemy.name} would, but only to a character of another level."


def _hazard(path: Sequence[str], message: str, fix: str = "") -> Diagnostic:
    return Diagnostic(Severity.HAZARD, dotted(path), message, fix)


def _missing_levels(content: Content, reach: _Reach) -> Iterator[Diagnostic]:
    for level in list(Level)[reach.level + 1 :]:
        name, top = word_for(level), word_for(Level(reach.level))
        message = f"the {name} level cannot be gained. Nothing that {top} can reach and beat gives 'level {name}'."
        if level == reach.level + 1:
            message = " ".join([message, *_why_not_given(content, reach)])
        yield _hazard(["spaces"], message, "Put that reward within reach.")


def _unreachable_spaces(content: Content, reach: _Reach) -> Iterator[Diagnostic]:
    fix = "Add to its neighbours."
    for key, space in content.spaces.items():
        if key not in reach.spaces and LEVEL_WORDS[space.level] <= reach.level:
            message = f"{space.name} cannot be reached. No path or flight leads there from a city."
            yield _hazard(["spaces", key], message, fix)
    regions = {key: _open_spaces(content, reach.level, [key]) for key in _cities(content)}
    main = max(regions, key=lambda key: len(regions[key]))
    for key in regions:
        if key not in regions[main]:
            city, main_city = content.spaces[key].name, content.spaces[main].name
            yield _hazard(["spaces", key], f"{city} is cut off. No path or flight leads there from {main_city}.", fix)
    closed = Counter(space.level for space in content.spaces.values() if LEVEL_WORDS[space.level] > reach.level)
    for level, count in closed.items():
        yield _hazard(["spaces"], f"{count} {level} spaces cannot be reached without that level.")


def _unreachable_valor(content: Content, reach: _Reach) -> Iterator[Diagnostic]:
    """Yield each quest that cannot be finished, and a hazard if what is left gives too little valor to win."""
    possible = []
    for key, quest in content.quests.items():
        if not quest.copies:
            continue
        if reason := _hindrance(content, reach, quest):
            yield _hazard(["quests", key], f"{quest.name} cannot be finished: {reason}.", "Change or remove the quest.")
        else:
            possible.append(quest)
    most = _most_valor(content, reach, possible)
    if most < content.numbers.valor_to_win:
        message = f"nobody can win, since no more than {most} valor can be had."
        yield _hazard(["numbers", "valor_to_win"], message, "Lower it, or add quests or trophies.")


@once_a_content
def hazards(content: Content) -> list[Diagnostic]:
    """Return a hazard for each level, space or quest that is out of reach, and one if nobody can win."""
    reach = _furthest(content)
    return [*_missing_levels(content, reach), *_unreachable_spaces(content, reach), *_unreachable_valor(content, reach)]
