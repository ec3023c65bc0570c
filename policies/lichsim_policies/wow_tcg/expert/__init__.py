"""The card game's expert. It tries moves by letting the heuristic finish the turn, and asks a network who leads."""
