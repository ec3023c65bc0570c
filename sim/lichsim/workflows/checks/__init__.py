"""What `check` does with each kind of file."""
