"""Holds the emulator's counts for tests/amd/counts.cpp, on standard input, to their limits."""

import re
import sys

MOST_INSTRUCTIONS = 200  # scalar, and vector, for each KiB moved; an MI300X has about 313 cycles
LEAST_TILE_LOADS = 2  # in flight for each thread
# These loop over loads, and now and then the compiler waits at the top of a turn, just before one.
KNOWN_TO_WAIT = {"batch-to-256", "batch-to-8m"}
LAUNCH = re.compile(
    r"count: (\d+) bytes; for each KiB (\S+) scalar, (\S+) vector, (\S+) shared, \S+ global; "
    r"(\d+) waits for stores; (\d+) loads in flight"
)


def check_row(text: str) -> bool:
    name, kernel, read, written = text.split()[:4]
    moved = int(read) + int(written)
    launches = [[float(number) for number in found] for found in LAUNCH.findall(text)]
    if not launches:
        print(f"{name} launched nothing: {text}")
        return False
    scalar, vector, shared = (sum(n[0] * n[i] for n in launches) / moved for i in (1, 2, 3))
    waits = sum(n[4] for n in launches)
    loads = max(n[5] for n in launches)
    # A tile that writes much more than it reads has just one chunk for each thread to load.
    wants_loads = kernel.endswith("tiles") and int(written) < 2 * int(read)
    ok = (
        max(scalar, vector) <= MOST_INSTRUCTIONS
        and (waits == 0 or name in KNOWN_TO_WAIT)
        and (loads >= LEAST_TILE_LOADS or not wants_loads)
    )
    numbers = "".join(f"{number:8.0f}" for number in (scalar, vector, shared, waits, loads))
    print(f"{name:24}{kernel:14}{numbers}{'' if ok else '  FAILED'}")
    return ok


def main() -> int:
    before, *rows = sys.stdin.read().split("row: ")
    print(f"{before}Instructions for each KiB moved, waits for stores, and loads in flight:")
    print(f"{'':38}  scalar  vector  shared   waits   loads")
    results = [check_row(row) for row in rows]
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
