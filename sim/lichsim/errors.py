"""The two errors that lichsim raises on purpose."""


class InputError(ValueError):
    """The request is wrong. The message names the cause and the fix, and no work has been done."""


class RunError(RuntimeError):
    """A game, a replay or a run could not be finished. The message says where and why."""
