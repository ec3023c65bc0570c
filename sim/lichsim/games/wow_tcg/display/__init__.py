"""The game as people read it: narration, views, descriptions, listings, and the answers of `check`."""
