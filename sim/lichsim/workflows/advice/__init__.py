"""The parts of `advise`: the chances of moves, the plan for a turn, and the review of a game."""
