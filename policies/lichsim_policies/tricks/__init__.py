"""Policies for Tricks."""
