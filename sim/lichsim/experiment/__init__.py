"""What to play: settings, content, variants and policies, resolved into cells."""
