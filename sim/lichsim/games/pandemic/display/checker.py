"""Says what is wrong or worth knowing in the content of either game. This module is their `Checker`."""

from collections.abc import Iterator, Sequence

from lichsim.api.diagnostics import Diagnostic
from lichsim.api.scenarios import Scenario
from lichsim.content.memo import once_a_content
from lichsim.games.pandemic.content.assumptions import assumptions_behind
from lichsim.games.pandemic.content.cautions import cautions_in
from lichsim.games.pandemic.content.checks import errors_in
from lichsim.games.pandemic.content.defaults import remarks_on_defaults
from lichsim.games.pandemic.content.schema import Content
from lichsim.games.pandemic.display.describe import describe_components


def diagnose(content: Content, scenarios: Sequence[Scenario]) -> Iterator[Diagnostic]:
    """Yield the content's errors or, if it has none, its cautions and defaults and the scenarios' assumptions."""
    yield from _remarks_on(content)
    if scenarios:
        yield from assumptions_behind(content, scenarios)


def explain(content: Content) -> dict[str, str]:
    """Return what each component does in plain English, by its dotted path."""
    return dict(describe_components(content))


@once_a_content
def _remarks_on(content: Content) -> list[Diagnostic]:
    """Return the diagnostics that do not depend on the scenarios."""
    return errors_in(content) or [*cautions_in(content), *remarks_on_defaults(content)]
