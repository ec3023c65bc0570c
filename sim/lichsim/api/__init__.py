"""The contracts that a game and a policy fulfil."""
