"""How the engine's loops are compiled and cached."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from importlib.resources import files
from typing import Any, TypeVar, cast

from numba import njit, typeof
from numba.extending import register_jitable

from .rules import correction

F = TypeVar("F", bound=Callable[..., Any])

# These two flags let sums vectorise; full fastmath would also delete the tests for NaN.
# The loops allocate nothing, so they do without reference counting (`_nrt`).
OPTIONS = {"fastmath": {"reassoc", "contract"}, "error_model": "numpy", "_nrt": False}

compile_listeners: list[Callable[[], None]] = []
"""Each is called just before a loop is compiled, which takes seconds."""


def inlined(function: F) -> F:
    """Make a small function usable inside compiled loops, at no cost per call."""
    return cast(F, register_jitable(forceinline=True, **OPTIONS)(function))


inlined(correction)  # `rules` is plain Python, and loads without Numba


def view(function: F) -> F:
    """Like `inlined`, with the reference counting that Numba needs to hand back an array."""
    return cast(F, register_jitable(forceinline=True, _nrt=True)(function))


def called(function: F) -> F:
    """Make a large function usable inside compiled loops, without a copy at each use."""
    return cast(F, register_jitable(forceinline=False, **OPTIONS)(function))


def kernel(function: F, *, cache: bool = True) -> F:
    """Compile a loop that Python calls. It releases the GIL, and is kept on disk if it can be."""
    compiled = njit(nogil=True, **OPTIONS)(function)
    if cache:
        # Numba watches only the file of the kernel itself. It names the cache files after the
        # function, so a digest in the name makes an edit anywhere in the engine take effect.
        function.__qualname__ += f"_{_DIGEST}"
        with suppress(RuntimeError):  # no folder is writable: compile in each process
            compiled.enable_caching()
    compiled._cache_misses = _Misses()
    return cast(F, compiled)


def entry(compiled: Any, arguments: tuple[Any, ...]) -> Callable[..., Any]:
    """The machine code of a kernel for arguments of these very types and layouts.

    Calling it skips Numba's look at each argument, which takes longer than a small epoch.
    """
    found: Callable[..., Any] = compiled.compile(tuple(map(typeof, arguments)))
    return found


class _Misses(dict[Any, int]):
    """Numba's count of cache misses: it is raised after a failed look-up, before compiling."""

    def __missing__(self, signature: Any) -> int:
        for listener in compile_listeners:
            listener()
        return 0


def _digest() -> str:
    sources = sorted(files(__package__).iterdir(), key=lambda source: source.name)
    code = b"".join(source.read_bytes() for source in sources if source.name.endswith(".py"))
    return hashlib.sha256(code).hexdigest()[:12]


_DIGEST = _digest()
