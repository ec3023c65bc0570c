"""Readable rules with named weights."""
