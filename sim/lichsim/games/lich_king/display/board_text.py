"""Writes a position as the lines that a person sees before a decision."""

from collections import Counter
from collections.abc import Iterator

from lichsim.games.lich_king.display.narrator import symbols_in_words
from lichsim.games.lich_king.display.pieces import Hero
from lichsim.games.lich_king.display.view import LichKingView
from lichsim.text import counted

_QUESTIONS = {
    "reward_window": "A reward can be played now.",
    "hand_limit": "The hand is over its limit.",
    "stronghold": "A stronghold must be placed.",
    "abomination_move": "The abomination on {view.event_space} moves.",
    "abomination_strike": "The abomination on {view.event_space} strikes.",
    "defend": "{view.hero.name} is about to take {view.damage} damage.",
    "triggered": "{view.ability} can be used, on {view.event_space}.",
}


def _hero_line(hero: Hero) -> str:
    cards = [name if copies == 1 else f"{name} x{copies}" for name, copies in Counter(hero.hand).items()]
    belongings = ", ".join([*cards, *hero.rewards, *hero.kept_rewards]) or "no cards"
    notes = {"used": hero.spent_abilities, "in force": hero.lasting_effects}
    more = "".join(f"; {label}: {', '.join(names)}" for label, names in notes.items() if names)
    return f"  {hero.name}, on {hero.space}, {hero.health} of {hero.max_health} health: {belongings}{more}"


def _enemies(view: LichKingView) -> Iterator[str]:
    """Yield the spaces with each number of ghouls, the fullest first, and then those with abominations."""
    for ghouls in sorted(set(view.ghouls.values()), reverse=True):
        spaces = (space for space, count in view.ghouls.items() if count == ghouls)
        yield f"  {counted(ghouls, 'ghoul')}: {', '.join(spaces)}"
    if view.abominations:
        yield f"  Abominations: {', '.join(Counter(view.abominations).elements())}"


def _question(view: LichKingView) -> str:
    """Return what the decision is about, where its moves do not say."""
    if view.step == "reroll":
        return " ".join(f"Die {die} shows {symbols_in_words(*face)}." for die, face in enumerate(view.faces, 1))
    if view.step in ("fight", "contribute"):
        return f"The roll counts as {symbols_in_words(*view.roll)}."
    if view.step == "actions":
        return f"{view.hero.name} has {counted(view.actions_left, 'action')} left."
    return _QUESTIONS.get(view.step, "{view.ability} is under way." if view.ability else "").format(view=view)


def board_in_words(view: LichKingView) -> Iterator[str]:
    """Yield the lines that show the tracks, the heroes, the quests, the enemies and the decks."""
    pile = next(iter(view.hero_deck), None)
    rise = "" if pile is None else f"; the top {pile.cards} hold {'a' if pile.scourge_rises else 'no'} Scourge Rises"
    yield f"Despair {view.despair} of {view.despair_limit}. Scourge rate {view.scourge_rate}."
    yield f"Hero deck: {counted(view.hero_cards_left, 'card')}{rise}."
    yield "Heroes, in order of play"
    yield from map(_hero_line, view.heroes)
    yield "Quests, with the icons to come (Fight, Defend, Travel, Heal)"
    for quest in view.quests:
        where = "" if quest.space == quest.name else f", on {quest.space}"
        steps = view.distance(view.heroes[0].space, quest.space)
        yield f"  {quest.name}{where}: {quest.track_left}, {quest.damage} damage, {counted(steps, 'step')} away"
    yield f"Enemies (the Lich King is in {view.region(view.lich_king[0]) or 'the citadel'})"
    yield from _enemies(view)
    *upper, _ = view.scourge_deck or [()]
    lists = {
        "Strongholds": ", ".join(view.strongholds),
        "Scourge discards": ", ".join(view.scourge_discards),
        "On top of the Scourge deck": "; then ".join(map(", ".join, upper)),
        "On top of the hero deck": ", ".join(view.seen_hero_cards[0]),
    }
    yield from (f"{label}: {text}" for label, text in lists.items() if text)
    yield _question(view)
