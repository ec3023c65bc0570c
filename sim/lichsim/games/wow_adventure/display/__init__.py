"""The game as people read it: narration, views, names of actions, descriptions and listings."""
