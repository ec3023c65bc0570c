"""The names of the result columns that are made from the content's keys."""

from lichsim.games.pandemic.engine.codes import Power


def event_column(key: str) -> str:
    """Return the name of the column that counts the plays of the event with this key."""
    return f"uses_{key}".replace("-", "_")


def power_column(role: str, power: Power) -> str:
    """Return the name of the column that counts one role's uses of a power."""
    return event_column(f"{role}_{power.name.lower()}")
