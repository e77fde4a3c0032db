"""Compile a numerical loop with numba when it is first called, so that importing its module stays cheap."""

from collections.abc import Callable
from functools import cache, wraps
from typing import ParamSpec, TypeVar, cast

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def compiled(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """The result is a Python function, so one compiled loop cannot call another."""

    @cache
    def machine_code() -> Callable[Arguments, Result]:
        import numba

        # Sums may be reordered, which lets them be vectorised; infinities and NaN keep their meaning.
        jit = numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"reassoc", "contract", "arcp", "nsz"})
        return cast(Callable[Arguments, Result], jit(function))

    @wraps(function)
    def call(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        return machine_code()(*args, **kwargs)

    return call
