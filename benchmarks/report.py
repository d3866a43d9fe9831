"""A table and a chart from a benchmark's JSON. Usage: report.py RESULTS.json TABLE.md CHART.png"""

import json
import statistics
import sys
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

Row = dict[str, Any]
COLUMNS = ("per-element", "PyTorch", "compiled")


def best_peer(row: Row, but: str = "") -> float:
    return float(max(share for name, share in row["peers"].items() if name != but))


def table(rows: list[Row]) -> str:
    lines = [
        "| Row | Kernel | GB/s | hipblit | " + " | ".join(COLUMNS) + " | Others |",
        "|---|---|--:|--:|--:|--:|--:|---|",
    ]
    for row in rows:
        peers = row["peers"]
        cells = [
            row["name"],
            row["kernel"],
            f"{row['bytes'] / row['microseconds'] / 1000:.0f}",
            f"**{row['share']:.1f}**",
        ]
        cells += [f"{peers[name]:.1f}" if name in peers else "" for name in COLUMNS]
        cells.append(
            ", ".join(f"{name} {share:.1f}" for name, share in peers.items() if name not in COLUMNS)
        )
        lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines) + "\n"


def series_of(rows: list[Row]) -> dict[str, list[float]]:
    return {
        "hipblit": [row["share"] for row in rows],
        "best peer, compiling for each shape": [best_peer(row) for row in rows],
        "best precompiled peer": [best_peer(row, but="compiled") for row in rows],
    }


def draw(rows: list[Row], device: str, path: str) -> None:
    figure = Figure(figsize=(12, 4.6), layout="constrained")
    axes = figure.subplots()
    names = [row["name"] for row in rows]
    for (label, shares), marker, colour in zip(
        series_of(rows).items(), ("", "o", "x"), ("#7db7e8", "#d9480f", "#222222"), strict=True
    ):
        legend = f"{label}: {statistics.geometric_mean(shares):.1f}%"
        if marker:
            axes.plot(names, shares, marker, color=colour, markersize=5, label=legend)
        else:
            axes.bar(names, shares, color=colour, label=legend)
    axes.axhline(100, color="#888888", linewidth=0.8)
    axes.set_ylabel("% of a device memcpy")
    axes.set_xlim(-0.7, len(rows) - 0.3)
    axes.tick_params(axis="x", labelrotation=90, labelsize=8)
    figure.legend(
        loc="outside upper center", ncols=3, frameon=False, title=f"{device}; geometric means"
    )
    figure.savefig(path, dpi=110)


def main() -> None:
    source, table_path, chart_path = sys.argv[1:]
    results = json.loads(Path(source).read_text())
    rows = results["rows"]
    Path(table_path).write_text(table(rows))
    draw(rows, results["device"], chart_path)
    for label, shares in series_of(rows).items():
        print(f"{label}: geometric mean {statistics.geometric_mean(shares):.1f}%")
    for row in rows:
        if row["share"] < best_peer(row):
            print(
                f"{row['name']} is {best_peer(row) - row['share']:.1f} points behind its best peer"
            )
    print(f"Wrote {table_path} and {chart_path}")


if __name__ == "__main__":
    main()
