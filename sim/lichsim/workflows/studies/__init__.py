"""What `balance`, `sensitivity` and `tune` are built from."""
