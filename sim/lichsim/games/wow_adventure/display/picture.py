"""Describes a position for drawing."""

from lichsim.api.picture import Picture, Spot
from lichsim.api.scenarios import Scenario
from lichsim.games.wow_adventure.content.schema import Content
from lichsim.games.wow_adventure.content.texts import links_of
from lichsim.games.wow_adventure.display.view import AdventureViewer
from lichsim.games.wow_adventure.engine.state import State


def picture(content: Content, scenario: Scenario, state: State) -> Picture:
    """Return the board with its characters, enemies, events and tokens, and a note on each character."""
    view = AdventureViewer(content, scenario).view(state, 0, {})
    laid_out = {"undefeated enemy": view.enemies, "event": view.events, "discovery": view.discoveries}
    spots = [
        Spot(
            name=space.name,
            position=None if space.x is None or space.y is None else (space.x, space.y),
            region=space.level,
            figures={kind: sum(where == space.name for where, _ in things) for kind, things in laid_out.items()},
            pawns=[character.name for character in view.characters if character.space == space.name],
            goal="city" if space.city else content.board_enemies[space.enemy].name if space.enemy else "",
            threatened=state.fierce_at[number] > 0,
        )
        for number, space in enumerate(content.spaces.values())
    ]
    return Picture(
        headline=f"The turn of {view.active.name}",
        spots=spots,
        links=links_of(content),
        threat="held by a fierce enemy",
        notes=[
            f"{character.name}: {character.level}, {character.valor} valor, {character.health} health. "
            f"To do: {', '.join(character.quests)}"
            for character in view.characters
        ],
        region_word="space",
    )
