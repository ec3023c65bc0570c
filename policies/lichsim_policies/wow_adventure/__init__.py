"""The heuristic of the WoW Adventure Game. It reads cards by their effects, and knows none by name."""
