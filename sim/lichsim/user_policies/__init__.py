"""Loads users' own policies, plain or jitted, from a file, a notebook or an installed package."""
