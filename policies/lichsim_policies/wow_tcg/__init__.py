"""The heuristic of the WoW Trading Card Game. It reads cards by their rows of effects, and knows none by name."""
