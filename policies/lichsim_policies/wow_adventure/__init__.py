"""The heuristic policy of the WoW Adventure Game. It reads cards by their effects, and knows none by name.

Everything is valued in points, on the scale of the weights. A `worth` is what something is worth to have, and a `gain`
is the change that an action or an effect would bring.
"""
