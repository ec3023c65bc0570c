"""The rules, compiled. A plain game is a campaign of one game, with nothing that lasts."""
