"""World of Warcraft: The Adventure Game."""

from lichsim.games.wow_adventure.codes import Kind

__all__ = ["Kind"]
