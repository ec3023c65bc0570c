"""The game as people read it: narration, views, descriptions and listings."""
