"""Pasting the fix that a refusal ends with."""

from lichsim.content.reading import parse_toml


def fix_in(message):
    """Return the keys and values that a message says to write in the table of the entry that it names."""
    _, marker, lines = str(message).rpartition("Write: ")
    assert marker, f"this refusal has no fix to paste: {message}"
    return parse_toml(lines, "the fix")
