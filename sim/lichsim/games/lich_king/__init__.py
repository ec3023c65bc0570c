"""Implements World of Warcraft: Wrath of the Lich King. `Icon` and `Kind` are public, for jitted policies."""

from lichsim.games.lich_king.engine.codes import Icon, Kind

__all__ = ["Icon", "Kind"]
