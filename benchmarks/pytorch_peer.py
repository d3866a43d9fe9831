"""Adds PyTorch to a benchmark's JSON. Usage: pytorch_peer.py RESULTS.json

The jobs and the method are those of the C++ benchmark. Each share is of a memcpy timed here,
beside it. Eager mode gets the best of several calls; the drawn jobs are not compiled.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
from pytorch_jobs import Job, Row

MOST_CACHED_BYTES = 32 << 20
MOST_COMPILED_INPUTS = 32  # compiling more takes minutes
CYCLES_PER_SECOND = 3e9  # at most
BEHIND = 1.05


def microseconds(run: Callable[[], Any], size: int) -> float:
    calls = 16 if size <= MOST_CACHED_BYTES else 1
    run()
    before = time.perf_counter()
    run()
    enqueue = calls * (time.perf_counter() - before)
    times = []
    for _ in range(11):
        start, stop = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
        torch.cuda._sleep(int(300_000 + CYCLES_PER_SECOND * min(enqueue, 0.005)))
        start.record()
        for _ in range(calls):
            run()
        stop.record()
        stop.synchronize()
        times.append(1000 * float(start.elapsed_time(stop)) / calls)
    return statistics.median(times)


def measure(row: Row, compiles: bool) -> dict[str, float]:
    size = row["bytes"]
    half = torch.empty(2, size // 1024 * 512, dtype=torch.uint8, device="cuda")
    ceiling = microseconds(partial(half[0].copy_, half[1]), size)
    job = Job(row)
    times = []
    for way in job.ways():
        try:
            times.append(microseconds(way, size))
        except (NotImplementedError, RuntimeError):
            continue  # PyTorch lacks the operator for this type, rank or layout
    shares = {"PyTorch": 100 * ceiling / min(times)} if times else {}
    # Padding sequences is one operator, which compiling leaves as it is.
    if compiles and len(job.srcs) <= MOST_COMPILED_INPUTS and row["operation"] != "sequences":
        torch.compiler.reset()
        compiled = torch.compile(job.ways()[0], dynamic=False, fullgraph=True)
        shares["compiled"] = 100 * ceiling / microseconds(compiled, size)
    return shares


def has_call(row: Row) -> bool:
    """pytorch_inference.py has the computed scales, the MX formats and the pages."""
    return (
        row["operation"] not in ("buffer", "batch", "copy_indexed", "gather_pages")
        and row["on_device"] != "computes"
        and {"float8_e8m0", "float4_e2m1x2"}.isdisjoint(
            row[k] for k in ("scale_type", "to", "from")
        )
    )


def main() -> None:
    if not torch.cuda.is_available():
        sys.exit("This build of PyTorch has no GPU")
    path = Path(sys.argv[1])
    results = json.loads(path.read_text())
    results["pytorch"] = torch.__version__
    rows = [row for row in results["rows"] if has_call(row)]
    for row in rows:
        is_drawn = row["name"].startswith(row["operation"] + "-") and row["name"][-1].isdigit()
        row["peers"].update(measure(row, compiles="--eager" not in sys.argv and not is_drawn))
    path.write_text(json.dumps(results))

    rows = [row for row in rows if "PyTorch" in row["peers"]]
    behind = [row for row in rows if row["peers"]["PyTorch"] > BEHIND * row["share"]]
    print(f"{len(behind)} of {len(rows)} jobs are more than 5% behind eager PyTorch")
    for row in sorted(behind, key=lambda row: row["share"] / row["peers"]["PyTorch"]):
        shares = f"{row['share']:5.1f}% against {row['peers']['PyTorch']:5.1f}%"
        print(shares, row["name"], row["kernel"], row["description"])


if __name__ == "__main__":
    main()
