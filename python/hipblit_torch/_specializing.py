"""Kernels that are compiled and timed for the calls at hand."""

import ctypes

from ._operator import LIBRARY

_library = ctypes.CDLL(str(LIBRARY))
_has_gpu = hasattr(_library, "hipblit_specialize")


def specialize(on: bool = True) -> None:
    """From now on, the first call of each kind on a GPU compiles kernels and keeps the quickest.

    That call waits for the GPU, so make it before capturing a graph. The switch is for the whole
    process, and kernels are kept while it is off. Calls on the CPU do not change.
    """
    if not isinstance(on, bool):
        raise TypeError(f"specialize: expected True or False, but got {on!r}")
    if _has_gpu:
        _library.hipblit_specialize(ctypes.c_bool(on))


def specializer_state() -> tuple[int, str]:
    """How many kernels are compiled, and why a general one last ran instead, if one has."""
    if not _has_gpu:
        return 0, ""
    problem = ctypes.create_string_buffer(512)
    count = _library.hipblit_specializer_state(problem, ctypes.c_size_t(len(problem)))
    return count, problem.value.decode()
