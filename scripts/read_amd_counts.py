"""Holds the emulator's counts for the programs of tests/amd, on standard input, to their limits."""

import re
import statistics
import sys
from dataclasses import dataclass

# Scalar, and vector, instructions for each KiB moved. An MI300X has about 313 cycles for that.
MOST_INSTRUCTIONS = 200
MOST_FOR_RESIZES = 400
MOST_FOR_DRAWN = 1000
MOST_MEDIAN = 78  # all that an MI355X has time for
LEAST_TILE_LOADS = 2  # in flight for each thread
MOST_FETCHES = 3.5  # of each line of the source, by different dies
# These loop over loads, and now and then the compiler waits at the top of a turn, just before one.
KNOWN_TO_WAIT = {"batch-to-256", "batch-to-8m"}
LAUNCH = re.compile(
    r"count: (\d+) bytes; for each KiB (\S+) scalar, (\S+) vector, (\S+) shared, \S+ global; "
    r"(\d+) waits for stores; (\d+) loads in flight; (\d+) fetches of (\d+) lines"
)


@dataclass
class Row:
    name: str
    kernel: str
    scalar: float
    vector: float
    shared: float
    waits: float
    loads: float
    fetches: float
    mostly_writes: bool

    @staticmethod
    def read(text: str) -> "Row":
        name, kernel, read, written = text.split()[:4]
        launches = [[float(number) for number in found] for found in LAUNCH.findall(text)]
        if not launches:
            sys.exit(f"{name} launched nothing: {text}")
        moved = int(read) + int(written)
        scalar, vector, shared = (sum(n[0] * n[i] for n in launches) / moved for i in (1, 2, 3))
        waits, fetches, lines = (sum(n[i] for n in launches) for i in (4, 6, 7))
        loads = max(n[5] for n in launches)
        mostly_writes = int(written) >= 2 * int(read)
        return Row(
            name, kernel, scalar, vector, shared, waits, loads, fetches / lines, mostly_writes
        )

    def is_drawn(self) -> bool:
        return self.name.startswith("drawn-")

    def is_within_limits(self) -> bool:
        instructions = max(self.scalar, self.vector)
        if self.is_drawn():
            return instructions <= MOST_FOR_DRAWN
        # A tile that writes much more than it reads has just one vector for each thread to load.
        wants_loads = self.kernel == "tiled" and not self.mostly_writes
        return (
            instructions <= (MOST_FOR_RESIZES if self.kernel == "resize" else MOST_INSTRUCTIONS)
            and (self.waits == 0 or self.name in KNOWN_TO_WAIT)
            and (self.loads >= LEAST_TILE_LOADS or not wants_loads)
            and self.fetches <= MOST_FETCHES
        )


def main() -> int:
    before, *texts = sys.stdin.read().split("row: ")
    print(f"{before}Instructions for each KiB moved, waits for stores, loads in flight, and")
    print(f"{'fetches of each line':38}  scalar  vector  shared   waits   loads fetches")
    rows = [Row.read(text) for text in texts]
    for row in rows:
        counts = (row.scalar, row.vector, row.shared, row.waits, row.loads)
        numbers = "".join(f"{count:8.0f}" for count in counts)
        verdict = "" if row.is_within_limits() else "  FAILED"
        print(f"{row.name:24}{row.kernel:14}{numbers}{row.fetches:8.2f}{verdict}")

    ok = all(row.is_within_limits() for row in rows)
    for kind, drawn in (("standard rows", False), ("drawn calls", True)):
        own = [row for row in rows if row.is_drawn() == drawn and row.kernel != "resize"]
        median = statistics.median(max(row.scalar, row.vector) for row in own)
        print(f"The median of the {kind} is {median:.0f}; the limit is {MOST_MEDIAN}")
        ok = ok and median <= MOST_MEDIAN
    return 0 if ok else 1


if __name__ == "__main__":
    sys.exit(main())
