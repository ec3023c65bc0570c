"""World of Warcraft: The Adventure Game, a race in which 2 to 4 characters gain levels and finish quests."""

from lichsim.games.wow_adventure.engine.codes import Kind

__all__ = ["Kind"]
