"""Adds PyTorch, eager and compiled, to a benchmark's JSON. Usage: pytorch_peer.py RESULTS.json

The jobs, the data and the method are those of the C++ benchmark. Each share is of a memcpy timed
here, beside it.
"""

import json
import statistics
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

try:
    import torch
except ImportError:
    print("PyTorch is absent")
    sys.exit(0)

Row = dict[str, Any]
Function = Callable[..., Any]

DTYPES = {1: torch.uint8, 2: torch.float16, 4: torch.float32, 8: torch.float64}
MODES = {"replicate": "replicate", "reflect101": "reflect", "wrap": "circular"}
MOST_SPLIT_ROWS = 65535  # with `out`, the launch fails on more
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
    """Each in storage of its own, with the words that rig.cpp puts at its place in the arena.

    PyTorch has no negative strides, so `copy_function` flips those axes.
    """
    tensors = []
    for t in described:
        skew = t["offset"] % 256
        strides = [abs(stride) for stride in t["strides"]]
        span = 1 + sum((n - 1) * stride for n, stride in zip(t["shape"], strides, strict=True))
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
        words = (x ^ (x >> 15 & 0x1FFFF)) * 0x2C1B3C6D & ~0x40004000 | 0x38000000
        tensors.append(words.view(DTYPES[element]).as_strided(t["shape"], strides, skew // element))
    return tensors


def pad_function(row: Row) -> Function:
    dst, src = row["dsts"][0]["shape"], row["srcs"][0]["shape"]
    margins = [m for d, s, b in zip(dst, src, row["before"], strict=True) for m in (d - s - b, b)][
        ::-1
    ]
    pad = torch.nn.functional.pad
    if row["operation"] == "convert":
        dtype = DTYPES[row["dst_element"]]
        return lambda x: (pad(x, margins, value=row["constant"]) * row["scale"]).to(
            dtype, memory_format=torch.contiguous_format
        )
    if row["mode"] == "constant":
        return lambda x: pad(x, margins, value=row["constant"])
    mode = MODES[row["mode"]]
    if row["is_image"]:
        return lambda x: pad(x.permute(0, 3, 1, 2), margins[2:6], mode)
    padded_axes = max(i for i, margin in enumerate(margins) if margin) // 2 + 1
    return lambda x: pad(x[None], margins[: 2 * padded_axes], mode)


def copy_function(row: Row) -> Function:
    flipped = [axis for axis, stride in enumerate(row["srcs"][0]["strides"]) if stride < 0]
    if flipped:
        return lambda _, src: src.flip(flipped).contiguous()
    return lambda dst, src: dst.copy_(src)


def requantize_function(row: Row) -> Function:
    out, *ins = row["quantizations"]

    def one(codes: torch.Tensor, given: Row) -> torch.Tensor:
        real = (codes.float() - given["zero_point"]) * given["scale"]
        return (real / out["scale"] + out["zero_point"]).round().clamp(0, 255).to(torch.uint8)

    return lambda *parts: torch.cat(
        [one(part, given) for part, given in zip(parts, ins, strict=True)], row["axis"]
    )


def pad_and_stack(dst: torch.Tensor, *images: torch.Tensor) -> torch.Tensor:
    dst.zero_()
    for slot, image in zip(dst, images, strict=True):
        slot[: image.shape[0], : image.shape[1]].copy_(image)
    return dst


def crop(src: torch.Tensor, origins: torch.Tensor, side: int) -> torch.Tensor:
    frame, top, left, _ = origins.view(-1, 4, 1, 1).unbind(1)
    steps = torch.arange(side, device="cuda")
    rows = (top + steps[:, None]).clamp(0, src.shape[1] - 1)
    return src[frame, rows, (left + steps).clamp(0, src.shape[2] - 1)]


def indexed_job(row: Row, src: torch.Tensor) -> tuple[Function, list[torch.Tensor]]:
    kind, axis, shape = row["operation"], row["axis"], row["dsts"][0]["shape"]
    indices = torch.tensor(row["indices"], device="cuda")
    if kind == "gather":
        return lambda x, i: x.index_select(axis, i), [src, indices]
    if kind == "crop":
        return partial(crop, side=shape[2]), [src, indices]
    if kind == "sequences":
        padded = torch.ops.aten._jagged_to_padded_dense_forward
        return lambda x, offsets: padded(x, [offsets], [shape[1]]), [src, indices]
    dst = tensors_of(row["dsts"], row["element"])[0]
    return lambda out, x, i: out.index_copy_(axis, i, x), [dst, src, indices]


def job_of(row: Row) -> tuple[Function, list[torch.Tensor]]:
    kind, axis = row["operation"], row["axis"]
    srcs = tensors_of(row["srcs"], row["element"])
    if row["indices"]:
        return indexed_job(row, srcs[0])
    if kind == "pad" or (kind == "convert" and any(row["before"])):
        return pad_function(row), srcs
    if kind == "concat":
        return lambda *parts: torch.cat(parts, axis), srcs
    if kind == "requantize":
        return requantize_function(row), srcs
    if kind == "split":
        sizes = [dst["shape"][axis] for dst in row["dsts"]]
        return lambda x: list(torch.split_with_sizes_copy(x, sizes, axis)), srcs
    dsts = tensors_of(row["dsts"], row["dst_element"])
    return pad_and_stack if kind == "ragged" else copy_function(row), dsts + srcs


def other_eager_calls(row: Row) -> list[Function]:
    """Ways that only eager mode gains from. They take the same arguments."""
    if row["operation"] == "gather":
        return [lambda x, i: x[(slice(None),) * row["axis"] + (i,)]]
    if row["operation"] == "scatter":
        return [lambda out, x, i: out.index_put_((i,), x)]
    if row["operation"] != "split" or row["srcs"][0]["shape"][0] > MOST_SPLIT_ROWS:
        return []
    sizes = [dst["shape"][row["axis"]] for dst in row["dsts"]]
    outputs = tensors_of(row["dsts"], row["element"])
    return [lambda x: torch.split_with_sizes_copy(x, sizes, row["axis"], out=outputs)]


def results_of(function: Function, arguments: list[torch.Tensor]) -> list[torch.Tensor]:
    result = function(*arguments)
    return [t.clone() for t in (result if isinstance(result, list) else [result])]


def measure(row: Row) -> dict[str, float]:
    half = tensors_of([{"offset": 0, "shape": [row["bytes"] // 2], "strides": [1]}] * 2, 1)
    ceiling = microseconds(lambda: half[0].copy_(half[1]))
    function, arguments = job_of(row)
    eager = [function, *other_eager_calls(row)]
    fastest = min(microseconds(partial(call, *arguments)) for call in eager)
    shares = {"PyTorch": 100 * ceiling / fastest}
    # Padding sequences is one operator, which compiling leaves as it is.
    if len(arguments) <= MOST_COMPILED_INPUTS and row["operation"] != "sequences":
        torch.compiler.reset()
        compiled = torch.compile(function, dynamic=False, fullgraph=True)
        # Its fused arithmetic may round a code the other way.
        tolerance = 1 if row["operation"] == "requantize" else 0
        torch.testing.assert_close(
            results_of(compiled, arguments), results_of(function, arguments), rtol=0, atol=tolerance
        )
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
