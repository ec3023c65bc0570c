"""Writes a position as the lines that a person sees before a decision, with what the cards and spaces at hand do."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from lichsim.games.wow_adventure.display.describe import entry_in_words
from lichsim.games.wow_adventure.display.view import AdventureView, Character, Progress, Stats
from lichsim.text import counted


def _stats(stats: Stats) -> str:
    kind = "ranged" if stats.is_ranged else "melee"
    return f"{kind} attack {stats.attack}, defense {stats.defense}, damage {stats.damage}"


def _character(character: Character) -> str:
    belongings = [character.weapon, character.armor, *character.bag, *character.tokens, *character.attached]
    return (
        f"  {character.name}, at {character.space or 'no city yet'}: {character.valor} valor, {character.level} level, "
        f"{character.health} of {character.full_health} health, {character.energy} energy, {_stats(character.stats)}, "
        f"{counted(character.hand_size, 'card')}{''.join(f', {name}' for name in belongings if name)}"
    )


def _left_to_do(view: AdventureView, progress: Progress) -> str:
    def place(space: str) -> str:
        return f"{space} ({counted(view.distance(view.me.space, space), 'step')})" if view.me.space else space

    parts = [f"collect at {place(space)}" for space in progress.collect]
    parts += [f"{progress.task_left} more of its task"] * bool(progress.task_left)
    return ", ".join([*parts, *([f"go to {place(progress.travel)}"] if progress.travel else [])])


def board_in_words(view: AdventureView) -> Iterator[str]:
    """Yield the lines that show the characters, the mover's quests and cards, and what lies on the board."""
    content, me = view._viewer.numbering.content, view.me

    def explained(table: Mapping[str, Any], names: Collection[str | None]) -> dict[str, str]:
        return {entry.name: entry_in_words(content, entry) for entry in table.values() if entry.name in names}

    yield f"Characters (the first to {view._viewer.rules.valor_to_win} valor wins)"
    yield from map(_character, view.characters)
    yield "Your quests"
    quests = explained(content.quests, me.quests)
    yield from (f"  {own.quest}: {quests[own.quest]} Left: {_left_to_do(view, own)}." for own in me.progress)
    own_abilities = {key: card for key, card in content.abilities.items() if card.character == me.name}
    cards = explained(own_abilities, view.hand) | explained(content.items, [me.weapon, me.armor, *me.bag])
    yield "Your cards and items" if cards else "You have no cards."
    yield from (f"  {name}: {text}" for name, text in cards.items())
    lists = {
        "Undefeated enemies": [f"{name} at {space}" for space, name in view.enemies],
        "Events": [f"{name} at {space}" if space else name for space, name in view.events],
        "Tokens": [f"{kind or 'unknown'} at {space or 'no space yet'}" for space, kind in view.discoveries],
    }
    yield from (f"{label}: {', '.join(items)}" for label, items in lists.items() if items)
    if view.question == "movement":
        near = [own.name for own in content.spaces.values() if view.distance(me.space, own.name) <= view.movement_left]
        yield "Spaces nearby"
        yield from (f"  {name}: {text}" for name, text in explained(content.spaces, near).items())
        yield f"You can move {counted(view.movement_left, 'more space')}."
    elif view.defender_stats:
        dice = f" The dice show {view.dice[0]} and {view.dice[1]}." * all(view.dice)
        yield f"{view.active.name} fights {view.defender}, with {_stats(view.defender_stats)}.{dice}"
    else:
        yield f"It is {view.active.name}'s turn."
