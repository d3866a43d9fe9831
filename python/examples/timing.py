import time
from collections.abc import Callable

import torch


def microseconds(call: Callable[[], object], count: int) -> float:
    """The wall time of each of `count` calls back to back, at its best of five rounds."""
    times = []
    for _ in range(5):
        torch.cuda.synchronize()
        start = time.perf_counter()
        for _ in range(count):
            call()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return 1e6 * min(times) / count
