"""The one form in which a game or a check says something about content."""

from dataclasses import dataclass
from enum import Enum, auto


class Severity(Enum):
    """Says how much a diagnostic matters, and so where it is shown."""

    ERROR = auto()
    """The content is refused."""
    HAZARD = auto()
    """Some games may never finish. `check` fails, and a run says so before it plays."""
    NOTICE = auto()
    """Every table, figure and replay repeats the message, such as that the components are made up."""
    CAUTION = auto()
    """A run and its report give the message once."""
    ASSUMPTION = auto()
    """The results rest on a value that has no source. The message is a short name for that value."""
    DEFAULT = auto()
    """An entry leaves out keys that affect play. The message lists the values taken, and `check` says it."""
    INFO = auto()
    """The message is a line of `check`'s answer that asks for nothing."""


@dataclass(frozen=True)
class Diagnostic:
    """A remark about content: how much it matters, where it applies, what it is, and what to do about it."""

    severity: Severity
    key: str
    """The dotted path of the value in question, such as `heroes.jaina.health`, or empty."""
    message: str
    """What is wrong or worth knowing."""
    fix: str = ""
    """What to write instead, as whole sentences."""

    @property
    def text(self) -> str:
        """The message and the fix, without the key."""
        return f"{self.message} {self.fix}" if self.fix else self.message

    @property
    def is_failure(self) -> bool:
        """True if this diagnostic makes `check` fail."""
        return self.severity in (Severity.ERROR, Severity.HAZARD)

    def __str__(self) -> str:
        return f"{self.key}: {self.text}" if self.key else self.text
