"""Trains a network by self-play."""
