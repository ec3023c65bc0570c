"""Turns a result folder into tables, figures and a report. Nothing here plays a game.

The work flows down this list, and each part imports only from those above it:

- `statistics/` holds intervals, paired differences, and the rules for making a claim.
- `dataset.py` reads the games, and `selection.py` chooses among them.
- `kinds.py` lists every kind of table and figure. Adding a kind takes one entry there.
- `caveats/` words the warnings that go with an answer.
- `tables/` computes the answers.
- `figures/` draws an answer, and `findings/` says it in sentences.
- `report/` puts all of those on one HTML page.

`execution/results.py` offers it all to users, as `Results`.
"""
