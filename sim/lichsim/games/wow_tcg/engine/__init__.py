"""The card game's rules, compiled with numba. Each file covers one area of the rules.

A *piece* is anything in play, and is known by its *slot*. A *kind* is a card's place among the different cards of its
deck. A *power* is one paragraph of a card's text, made of *rows* that each do one thing. A *link* is a card or a power
on the chain, which is this game's stack. A *standing* is an effect that lasts.

Many expressions add `+ 0` to a field. That turns a narrow integer or an enum into a plain one, so that numba gives a
variable or a function one type. Multiplying a mask by a truth value keeps it or empties it without a branch.
"""
