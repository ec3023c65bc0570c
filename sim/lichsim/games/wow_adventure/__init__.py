"""World of Warcraft: The Adventure Game."""

from lichsim.games.wow_adventure.engine.codes import Kind

__all__ = ["Kind"]
