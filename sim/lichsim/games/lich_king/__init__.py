"""World of Warcraft: Wrath of the Lich King. These names are public, for jitted policies."""

from lichsim.games.lich_king.engine.codes import Icon, Kind

__all__ = ["Icon", "Kind"]
