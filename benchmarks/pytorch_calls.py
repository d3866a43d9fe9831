"""Times small calls of hipblit_torch beside PyTorch's own, on the GPU."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import hipblit_torch as hb
import torch

Call = Callable[[], Any]


def microseconds(function: Call, calls: int = 2000) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(calls):
        function()
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / calls * 1e6


def main() -> None:
    x = torch.rand(2, 3, 32, 32, device="cuda")
    turned, indices = x.permute(0, 2, 3, 1), torch.tensor([1, 0], device="cuda")
    pad = torch.nn.functional.pad
    calls: dict[str, tuple[Call, Call]] = {
        "cat": (lambda: hb.cat([x, x], 1), lambda: torch.cat([x, x], 1)),
        "pad": (
            lambda: hb.pad(x, (1, 1, 2, 2), "reflect"),
            lambda: pad(x, (1, 1, 2, 2), "reflect"),
        ),
        "copy": (lambda: hb.copy(turned, torch.half), lambda: turned.to(torch.half)),
        "gather": (lambda: hb.gather(x, indices), lambda: x.index_select(0, indices)),
        "scatter": (lambda: hb.scatter(y, indices, x), lambda: y.index_copy_(0, indices, x)),
    }
    y = x.clone()
    print(f"{'call':12}{'hipblit, us':>12}{'PyTorch':>9}")
    for name, (own, theirs) in calls.items():
        # The host's speed drifts, so the two are measured in turn.
        pairs = [(microseconds(own), microseconds(theirs)) for _ in range(9)]
        first, second = (statistics.median(times) for times in zip(*pairs, strict=True))
        print(f"{name:12}{first:12.1f}{second:9.1f}")


if __name__ == "__main__":
    main()
