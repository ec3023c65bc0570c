"""Tricks: the smallest game that uses the whole contract. Copy it to start a new one."""
