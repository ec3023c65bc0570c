"""Intervals, paired differences, and the rules for making a claim. This code sees only arrays of results."""
