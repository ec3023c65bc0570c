"""The result folder: its format, and reading and writing it."""
