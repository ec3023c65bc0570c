"""The rules, as a state machine."""
