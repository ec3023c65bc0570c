"""Makes forms from the games' own models, and reads them back."""
