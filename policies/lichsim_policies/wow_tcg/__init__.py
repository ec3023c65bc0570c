"""The heuristic of the WoW Trading Card Game. It reads cards by their rows of effects, and knows none by name.

Everything is measured in the points of `weights.toml`. A *worth* is what something is worth to its own side, and a
*gain* is the change in worth that an action or an effect would bring.
"""
