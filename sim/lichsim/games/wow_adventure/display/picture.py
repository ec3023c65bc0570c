"""Describes a position, or the bare board, for drawing."""

import dataclasses

from lichsim.api.picture import Picture, Spot
from lichsim.api.scenarios import Scenario
from lichsim.games.wow_adventure.content.schema import Content, Space
from lichsim.games.wow_adventure.content.stand_ins import is_stand_in
from lichsim.games.wow_adventure.content.texts import links_of
from lichsim.games.wow_adventure.display.view import AdventureViewer
from lichsim.games.wow_adventure.engine.state import State
from lichsim.text import counted


def _bare_spot(content: Content, space: Space) -> Spot:
    position = None if space.x is None or space.y is None else (space.x, space.y)
    goal = "city" if space.city else content.board_enemies[space.enemy].name if space.enemy else ""
    return Spot(space.name, position, space.level, {}, [], goal, threatened=False)


def bare_board(content: Content) -> Picture:
    """Return the board as it is printed: its spaces, paths, enemies and resources."""
    spaces, links = list(content.spaces.values()), links_of(content)
    kinds = list(dict.fromkeys(kind for space in spaces for kind in space.resources))
    spots = [
        dataclasses.replace(_bare_spot(content, space), figures={kind: space.resources.count(kind) for kind in kinds})
        for space in spaces
    ]
    unplaced = sum(spot.position is None for spot in spots)
    notes = [f"{counted(unplaced, 'space')} had no x and y, and went near its neighbours."] * bool(unplaced)
    notes += ["This board is made up for lichsim."] * any(map(is_stand_in, spaces))
    headline = f"{counted(len(spots), 'space')} and {counted(len(links), 'path')}"
    return Picture(headline, spots, links, "", notes, region_word="space")


def picture(content: Content, scenario: Scenario, state: State) -> Picture:
    """Return the board with its characters, enemies, events and tokens, and a note on each character."""
    view = AdventureViewer(content, scenario).view(state, 0, {})
    laid_out = {"undefeated enemy": view.enemies, "event": view.events, "discovery": view.discoveries}
    spots = [
        dataclasses.replace(
            _bare_spot(content, space),
            figures={kind: sum(where == space.name for where, _ in things) for kind, things in laid_out.items()},
            pawns=[character.name for character in view.characters if character.space == space.name],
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
