"""Pandemic and Pandemic Legacy: two games on one engine."""

from lichsim.games.pandemic.engine.codes import Kind

__all__ = ["Kind"]
