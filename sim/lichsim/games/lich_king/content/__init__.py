"""Holds the game's components as data: their schema, their checks, and the values in the box."""
