"""Holds the compiled rules, with one file for each rule area. `state_machine.py` puts them together.

A game is a stack of waiting steps. The engine runs the top step until it reaches one that needs a decision.

Three habits recur. A set of spaces, heroes, cards or rewards is a bit mask, and `mask &= mask - 1` drops its lowest
member. Adding `+ 0` to a narrow field widens it to 64 bits, so that numba gives the variable one type. Conditions are
often joined with `&` and `|`, which avoids branches that the CPU would mispredict.
"""
