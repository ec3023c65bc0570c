"""Holds the heuristic, which scores each action by readable rules with named weights."""
