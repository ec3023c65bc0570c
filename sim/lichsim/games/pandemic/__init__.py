"""Pandemic and Pandemic Legacy: two games on one engine."""

from lichsim.games.pandemic.codes import Kind

__all__ = ["Kind"]
