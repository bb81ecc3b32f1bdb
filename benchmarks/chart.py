"""Draws the rates that `run.py --json` measured on an H100 against the peers' in peers.csv."""

import argparse
import csv
import json
from pathlib import Path

import matplotlib.pyplot as plt

SIZES = ("32k", "256k", "2M")
OURS = "OpenMM-Materials"
COLORS = {OURS: "#0b5cad", "LAMMPS KOKKOS": "#e69f00", "GPUMD": "#009e73", "Stock OpenMM": "#999999"}
CHARTED = {"scenario": "bulk", "platform": "CUDA", "precision": "single", "integrator": "verlet"}

Rates = dict[tuple[str, str, str], float]  # by program, workload and size


def read_peers() -> Rates:
    lines = Path(__file__).with_name("peers.csv").read_text().splitlines()
    rows = csv.DictReader(line for line in lines if not line.startswith("#"))
    return {(row["peer"], row["workload"], size): float(row[size]) for row in rows for size in SIZES if row[size]}


def read_ours(paths: list[Path]) -> Rates:
    results = [result for path in paths for result in json.loads(path.read_text())]
    charted = [result for result in results if "rate" in result and CHARTED.items() <= result.items()]
    return {(OURS, result["workload"], result["size"]): result["rate"] for result in charted}


def draw(rates: Rates, output: Path) -> None:
    workloads = list(dict.fromkeys(workload for _, workload, _ in rates))
    figure, panels = plt.subplots(1, len(SIZES), figsize=(11, 5.5), sharey=True, layout="constrained")
    for panel, size in zip(panels, SIZES, strict=True):
        for slot, (program, color) in enumerate(COLORS.items()):
            rows = [row for row, workload in enumerate(workloads) if (program, workload, size) in rates]
            widths = [rates[program, workloads[row], size] for row in rows]
            bars = panel.barh([row + 0.21 * (slot - 1.5) for row in rows], widths, 0.2, color=color, label=program)
            panel.bar_label(bars, fmt="%.0f", padding=2, fontsize=7)
        panel.set_title(f"{size} atoms")
        panel.margins(x=0.12, y=0.02)
        panel.spines[["top", "right"]].set_visible(False)
    panels[0].set_yticks(range(len(workloads)), workloads)
    panels[0].invert_yaxis()
    figure.supxlabel("Millions of atom-steps a second on one H100 (no bar: not measured)", fontsize=10)
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=4, frameon=False)
    figure.savefig(output, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+", help="JSON from run.py; a later file overrides an earlier")
    parser.add_argument("--output", type=Path, default=Path("performance.png"))
    args = parser.parse_args()
    ours = read_ours(args.results)
    if not ours:
        parser.error(f"no result has {CHARTED}")
    draw(read_peers() | ours, args.output)


if __name__ == "__main__":
    main()
