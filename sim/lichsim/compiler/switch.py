"""The one switch between our subclasses of numba and stock numba.

The subclasses compile sooner and play faster, but rely on internals that any minor release of numba may change. So they
are imported only on a release that they were tested with. Both backends play exactly the same games.
"""

import functools
import logging
import os

import numba

from lichsim.compiler.backend import Backend

logger = logging.getLogger("lichsim")

TESTED_RELEASES = ("0.68",)
"""The minor releases of numba on which the whole test suite has passed with our subclasses."""

_IS_TESTED = ".".join(numba.__version__.split(".")[:2]) in TESTED_RELEASES
_STOCK_IS_REQUESTED = os.environ.get("LICHSIM_STOCK_NUMBA", "") not in ("", "0")
USES_STOCK_NUMBA = _STOCK_IS_REQUESTED or not _IS_TESTED


def _import_backend() -> Backend:
    if USES_STOCK_NUMBA:
        from lichsim.compiler.stock import StockBackend

        return StockBackend()
    from lichsim.compiler.custom import CustomBackend

    return CustomBackend()


backend = _import_backend()


@functools.cache
def warn_once_if_untested() -> None:
    """Tell the user why lichsim is slower on this release of numba, unless they asked for stock numba themselves."""
    if not _IS_TESTED and not _STOCK_IS_REQUESTED:
        logger.warning(
            "lichsim has not been tested with numba %s, so it compiles without its own speed-ups. The games are the "
            "same, but compiling and playing take longer. For full speed, install numba %s.",
            numba.__version__,
            TESTED_RELEASES[-1],
        )
