"""The rules of both games, compiled by numba. A plain game is a campaign of one game, in which nothing carries over.

A game is a stack of waiting steps, which `state_machine.py` runs until a player must decide. A few idioms recur.

A set of cities, cards or diseases is a bit mask. `while cities:` with `lowest_bit(cities)` and `cities &= cities - 1`
visits each member in turn.

Multiplying by a condition, or joining conditions with `&` and `|`, avoids a branch that the processor would often guess
wrong. Adding 0 widens a small field or an enum to a full integer, so that numba gives a variable one type.

A function named `offer_...` appends actions to `legal`, which holds `count` already, and returns the new count.
"""
