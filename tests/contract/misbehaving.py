"""Policies as users might write them."""

from lichsim.engine.primitives import clear_record
from lichsim.engine.rng import random_below


def last(state, rules, legal, count, context):
    return count - 1


def last_after_burning_luck(state, rules, legal, count, context):
    for _ in range(7):
        random_below(context.stream, 100)
    return count - 1


def last_after_scribbling(state, rules, legal, count, context):
    clear_record(state)
    for index in range(count):
        clear_record(legal[index])
    return count - 1


def rewrites_the_rules(state, rules, legal, count, context):
    rules.random_seating = False
    return 0


def illegal_in_turn_two(state, rules, legal, count, context):
    return count if state.turn == 2 else 0


def negative(state, rules, legal, count, context):
    return -1


def reads_out_of_bounds(state, rules, legal, count, context):
    return context.scratch.values[100_000]
