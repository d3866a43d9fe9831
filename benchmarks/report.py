"""A table and a chart from a benchmark's JSON.

Usage: report.py TABLE.md CHART.png RESULTS.json [PORTABLE.json]
Results from --specialized give both the specialised kernels and the general ones.
"""

import json
import statistics
import sys
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

Row = dict[str, Any]
COLUMNS = ("per-element", "PyTorch", "compiled")
COLOURS = {
    "hipblit, specialised": "#0b3d70",
    "hipblit": "#1c7ed6",
    "hipblit, portable build": "#a5d8ff",
    "best peer, with torch.compile": "#f08c00",
    "best precompiled peer": "#adb5bd",
}


def general(row: Row) -> float:
    return float(row["earlier"].get("general", row["share"]))


def best_peer(row: Row, but: str = "") -> float:
    return float(max(share for name, share in row["peers"].items() if name != but))


def table(rows: list[Row]) -> str:
    lines = [
        "| Row | Kernel | GB/s | hipblit | portable | " + " | ".join(COLUMNS) + " | Others |",
        "|---|---|--:|--:|--:|--:|--:|--:|---|",
    ]
    for row in rows:
        peers = row["peers"]
        cells = [
            row["name"],
            row["kernel"],
            f"{row['bytes'] / row['microseconds'] / 1000:.0f}",
            f"**{row['share']:.1f}**",
            f"{row['portable']:.1f}" if "portable" in row else "",
        ]
        cells += [f"{peers[name]:.1f}" if name in peers else "" for name in COLUMNS]
        cells.append(
            ", ".join(f"{name} {share:.1f}" for name, share in peers.items() if name not in COLUMNS)
        )
        lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines) + "\n"


def means_of(rows: list[Row]) -> dict[str, float]:
    shares = {
        "hipblit, specialised": [row["share"] for row in rows if "general" in row["earlier"]],
        "hipblit": [general(row) for row in rows],
        "hipblit, portable build": [row["portable"] for row in rows if "portable" in row],
        "best peer, with torch.compile": [best_peer(row) for row in rows],
        "best precompiled peer": [best_peer(row, but="compiled") for row in rows],
    }
    return {label: statistics.geometric_mean(each) for label, each in shares.items() if each}


def draw(rows: list[Row], device: str, path: str) -> None:
    groups = {"all": rows}
    for row in rows:
        groups.setdefault(row["family"], []).append(row)
    means = [means_of(group) for group in groups.values()]

    figure = Figure(figsize=(11, 4), layout="constrained")
    axes = figure.subplots()
    width = 0.84 / len(means[0])
    for i, label in enumerate(means[0]):
        places = [x - 0.42 + (i + 0.5) * width for x in range(len(groups))]
        bars = axes.bar(
            places, [mean[label] for mean in means], width, color=COLOURS[label], label=label
        )
        axes.bar_label(bars, fmt="%.0f", fontsize=8)
    axes.set_xticks(range(len(groups)), [f"{name}\n{len(g)} rows" for name, g in groups.items()])
    axes.set_ylabel("% of a device memcpy")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(
        loc="outside upper center", ncols=5, frameon=False, title=f"{device}; geometric means"
    )
    figure.savefig(path, dpi=110)


def main() -> None:
    table_path, chart_path, source, *portable = sys.argv[1:]
    results = json.loads(Path(source).read_text())
    rows = results["rows"]
    for path in portable:
        for row, same in zip(rows, json.loads(Path(path).read_text())["rows"], strict=True):
            row["portable"] = general(same)
    Path(table_path).write_text(table(rows))
    draw(rows, results["device"], chart_path)
    for label, mean in means_of(rows).items():
        print(f"{label}: geometric mean {mean:.1f}%")
    for row in rows:
        if row["share"] < best_peer(row):
            print(
                f"{row['name']} is {best_peer(row) - row['share']:.1f} points behind its best peer"
            )
    print(f"Wrote {table_path} and {chart_path}")


if __name__ == "__main__":
    main()
