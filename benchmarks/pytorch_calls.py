"""Times small calls of examples/pytorch beside PyTorch's own, on the GPU."""

import statistics
import time
from collections.abc import Callable
from typing import Any

import hipblit_torch
import torch

CALLS = 2000


def microseconds(function: Callable[..., Any], arguments: tuple[Any, ...]) -> float:
    torch.cuda.synchronize()
    start = time.perf_counter()
    for _ in range(CALLS):
        function(*arguments)
    torch.cuda.synchronize()
    return (time.perf_counter() - start) / CALLS * 1e6


def main() -> None:
    pad = torch.nn.functional.pad
    print(f"{'call':28}{'hipblit, us':>12}{'PyTorch':>9}{'ratio':>7}")
    for gradient in (False, True):
        x = torch.rand(2, 3, 32, 32, device="cuda", requires_grad=gradient)
        for name, own, theirs, arguments in (
            ("cat", hipblit_torch.cat, torch.cat, ([x, x], 1)),
            ("constant pad", hipblit_torch.pad, pad, (x, (1, 1, 2, 2))),
            ("reflect pad", hipblit_torch.pad, pad, (x, (1, 1, 2, 2), "reflect")),
        ):
            # The host's speed drifts, so each ratio is of neighbouring measurements.
            pairs = [
                (microseconds(own, arguments), microseconds(theirs, arguments)) for _ in range(9)
            ]
            first, second = (statistics.median(times) for times in zip(*pairs, strict=True))
            ratio = statistics.median(a / b for a, b in pairs)
            print(f"{name + ', with gradient' * gradient:28}{first:12.1f}{second:9.1f}{ratio:7.2f}")


if __name__ == "__main__":
    main()
