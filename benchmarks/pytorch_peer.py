"""Adds PyTorch, eager and compiled, to a benchmark's JSON. Usage: pytorch_peer.py RESULTS.json

The jobs, the data and the method are those of the C++ benchmark. Each share is of a memcpy timed
here, beside it.
"""

import json
import statistics
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

try:
    import torch
except ImportError:
    print("PyTorch is absent")
    sys.exit(0)

Row = dict[str, Any]
Function = Callable[..., Any]

# Integers, so that random bits compare equal to themselves.
DTYPES = {1: torch.uint8, 2: torch.int16, 4: torch.int32, 8: torch.int64}
MODES = {"replicate": "replicate", "reflect101": "reflect", "wrap": "circular"}
MOST_COMPILED_INPUTS = 32  # compiling more takes minutes


def microseconds(run: Function) -> float:
    times = []
    for _ in range(13):
        start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        torch.cuda._sleep(3_000_000)
        start.record()
        run()
        stop.record()
        stop.synchronize()
        times.append(1000 * float(start.elapsed_time(stop)))
    return statistics.median(times[2:])


def tensors_of(described: list[Row], element: int) -> list[torch.Tensor]:
    """Each in storage of its own, with the words that rig.cpp puts at its place in the arena."""
    tensors = []
    for t in described:
        skew = t["offset"] % 256
        span = 1 + sum((n - 1) * stride for n, stride in zip(t["shape"], t["strides"], strict=True))
        first = (t["offset"] - skew) // 4
        x = (
            torch.arange(
                first,
                first + (skew + span * element + 7) // 8 * 2,
                dtype=torch.int32,
                device="cuda",
            )
            * 0x61C88647
        )
        words = (x ^ (x >> 15 & 0x1FFFF)) * 0x2C1B3C6D
        tensors.append(
            words.view(DTYPES[element]).as_strided(t["shape"], t["strides"], skew // element)
        )
    return tensors


def pad_function(row: Row) -> Function:
    dst, src = row["dsts"][0]["shape"], row["srcs"][0]["shape"]
    margins = [m for d, s, b in zip(dst, src, row["before"], strict=True) for m in (d - s - b, b)][
        ::-1
    ]
    pad = torch.nn.functional.pad
    if row["operation"] == "convert":
        return lambda x: (pad(x, margins, value=row["constant"]) * (1 / 255)).half().contiguous()
    if row["mode"] == "constant":
        return lambda x: pad(x, margins, value=row["constant"])
    mode = MODES[row["mode"]]
    if row["is_image"]:
        return (
            lambda x: pad(x.permute(0, 3, 1, 2), margins[2:6], mode)
            .permute(0, 2, 3, 1)
            .contiguous()
        )
    return lambda x: pad(x[None], margins, mode)[0]


def pad_and_stack(dst: torch.Tensor, *images: torch.Tensor) -> torch.Tensor:
    dst.zero_()
    for slot, image in zip(dst, images, strict=True):
        slot[: image.shape[0], : image.shape[1]].copy_(image)
    return dst


def job_of(row: Row) -> tuple[Function, list[torch.Tensor]]:
    kind, axis = row["operation"], row["axis"]
    srcs = tensors_of(row["srcs"], row["element"])
    if kind in ("pad", "convert"):
        return pad_function(row), srcs
    if kind == "concat":
        return lambda *parts: torch.cat(parts, axis), srcs
    if kind == "split":
        sizes = [dst["shape"][axis] for dst in row["dsts"]]
        return lambda x: [part.contiguous() for part in x.split(sizes, axis)], srcs
    dsts = tensors_of(row["dsts"], row["element"])
    return pad_and_stack if kind == "ragged" else lambda dst, src: dst.copy_(src), dsts + srcs


def results_of(function: Function, arguments: list[torch.Tensor]) -> list[torch.Tensor]:
    result = function(*arguments)
    return [t.clone() for t in (result if isinstance(result, list) else [result])]


def measure(row: Row) -> dict[str, float]:
    half = tensors_of([{"offset": 0, "shape": [row["bytes"] // 2], "strides": [1]}] * 2, 1)
    ceiling = microseconds(lambda: half[0].copy_(half[1]))
    function, arguments = job_of(row)
    shares = {"PyTorch": 100 * ceiling / microseconds(lambda: function(*arguments))}
    if len(arguments) <= MOST_COMPILED_INPUTS:
        torch.compiler.reset()
        compiled = torch.compile(function, dynamic=False, fullgraph=True)
        if not all(
            map(torch.equal, results_of(compiled, arguments), results_of(function, arguments))
        ):
            raise RuntimeError(f"{row['name']}: the compiled result differs from the eager one")
        shares["compiled"] = 100 * ceiling / microseconds(lambda: compiled(*arguments))
    return shares


def main() -> None:
    if not torch.cuda.is_available():
        print("PyTorch is absent: this build of it has no GPU")
        return
    path = Path(sys.argv[1])
    results = json.loads(path.read_text())
    results["pytorch"] = torch.__version__
    for row in results["rows"]:
        if row["operation"] not in ("buffer", "batch"):
            shares = measure(row)
            row["peers"].update(shares)
            print(
                f"{row['name']:24}",
                *(f"{name} {share:.0f}%" for name, share in shares.items()),
                flush=True,
            )
            path.write_text(json.dumps(results))


if __name__ == "__main__":
    main()
