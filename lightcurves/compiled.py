"""Compile a numerical loop with numba when it is first called, so that importing its module stays cheap."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, wraps
from typing import Any, cast


def compiled[**Arguments, Result](function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """The result is a Python function, so one compiled loop cannot call another.

    Write plain loops over arrays that the caller made: each NumPy function or slice assignment in one adds up to
    seconds to the first run after an install. Later runs load the code from beside the source or, where that is
    read-only, from the user's cache folder or NUMBA_CACHE_DIR.
    """

    @cache
    def machine_code() -> Callable[Arguments, Result]:
        import numba

        # Sums may be reordered, which lets them be vectorised; infinities and NaN keep their meaning.
        fast = {"reassoc", "contract", "arcp", "nsz"}
        options: dict[str, Any] = {"nogil": True, "error_model": "numpy", "fastmath": fast, "no_cfunc_wrapper": True}
        code = numba.njit(function, **options)
        with suppress(RuntimeError):  # No folder is writable: then each process compiles for itself.
            code.enable_caching()
        return cast(Callable[Arguments, Result], code)

    @wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return machine_code()(*args, **kwargs)

    return call
