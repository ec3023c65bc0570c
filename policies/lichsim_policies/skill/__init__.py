"""The skill dial that the co-operative games share: `skill:N`, and the levels `novice`, `casual` and `regular`."""
