"""Computes the table for each kind of answer. `questions.py` is the way in."""
