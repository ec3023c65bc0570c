"""Describes a position for drawing."""

from collections import Counter

from lichsim.api.picture import Picture, Spot
from lichsim.api.scenarios import Scenario
from lichsim.constants import Outcome
from lichsim.games.lich_king.content.schema import Content
from lichsim.games.lich_king.display.pieces import Hero
from lichsim.games.lich_king.display.view import LichKingViewer
from lichsim.games.lich_king.engine.state import State


def _hero_line(hero: Hero) -> str:
    """Return the line beside the board that gives a hero's health and hand."""
    cards = [name if copies == 1 else f"{copies} x {name}" for name, copies in Counter(hero.hand).items()]
    hand = ", ".join([*cards, *hero.rewards]) or "no cards"
    return f"{hero.name}: {hero.health} of {hero.max_health} health; {hand}"


def picture(content: Content, scenario: Scenario, state: State) -> Picture:
    """Return the board as it stands in `state`, with its figures, quests and heroes."""
    view = LichKingViewer(content, scenario).view(state, 0, {})
    goals = {quest.space: f"quest {quest.progress}/{quest.progress + len(quest.track_left)}" for quest in view.quests}
    spots = [
        Spot(
            name=space.name,
            position=None if space.position == (0, 0) else space.position,
            region=space.region,
            figures={
                "ghoul": view.ghouls[space.name],
                "abomination": view.abominations[space.name],
                "stronghold": int(space.name in view.strongholds),
            },
            pawns=[hero.name for hero in view.heroes if hero.space == space.name],
            goal=goals.get(space.name, ""),
            threatened=space.name in view.lich_king,
        )
        for space in content.spaces.values()
    ]
    is_over = state.outcome in (Outcome.WIN, Outcome.LOSS)
    return Picture(
        headline=(
            f"{'' if is_over else view.heroes[0].name + ' to play. '}Despair {view.despair} of {view.despair_limit}, "
            f"Scourge rate {view.scourge_rate}, {view.hero_cards_left} hero cards left"
        ),
        spots=spots,
        links=content.connections(bool(state.citadel_open)),
        threat="the Lich King's region",
        notes=[_hero_line(hero) for hero in view.heroes],
    )
