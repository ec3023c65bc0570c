"""Shows the game to people, as narration, views, pictures, explanations and listings."""
