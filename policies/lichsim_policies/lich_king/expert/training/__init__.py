"""Trains the expert by self-play."""
