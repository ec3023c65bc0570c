"""The rules, as a state machine that runs both compiled and in plain Python.

Work that is still to be done waits on a stack of frames, so what is pushed last happens first. A frame is either a
question for a player or a step that runs by itself. Sets of cards, seats and traits are bit masks.

Two habits in this code are there for numba. Adding 0 to a small field or a code widens it to a plain integer, so that
each function is compiled for one type only. Multiplying by a condition, as in `amount * is_on`, avoids a branch.
"""
