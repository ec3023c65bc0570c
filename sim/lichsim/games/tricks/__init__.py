"""Tricks, a small card game that shows how to write a game with hidden hands."""
