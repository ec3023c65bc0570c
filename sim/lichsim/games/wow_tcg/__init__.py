"""The World of Warcraft Trading Card Game."""

from lichsim.games.wow_tcg.engine.codes import Kind

__all__ = ["Kind"]
