"""Holds the expert, which looks one action ahead and judges where it leads with a small learned network."""
