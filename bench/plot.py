"""The manual's plot: each system's throughput, CPU and latency, as medians with their ranges."""

from pathlib import Path
from statistics import median

import matplotlib
from matplotlib.figure import Figure

from bench.figures import Findings, number

_PANELS = {
    "rate": "Commands a second\n(more is better)",
    "cpu": "Server CPU a command, µs\n(less is better)",
    "p99": "p99 to the last socket, ms\n(less is better)",
}
_OURS, _THEIRS, _INK = "#b4432f", "#aab2bb", "#22272e"


def draw(findings: Findings, file: Path) -> None:
    systems = list(findings.samples)
    colours = [_OURS if system.startswith("Rollbook") else _THEIRS for system in systems]
    figure = Figure((10, 1.6 + 0.36 * len(systems)), layout="constrained")
    figure.suptitle(findings.title, fontweight="bold")
    figure.supxlabel("Bars are medians, and lines are ranges.", fontsize=9)
    panels = figure.subplots(1, len(_PANELS), sharey=True)
    for panel, (name, title) in zip(panels, _PANELS.items(), strict=True):
        samples = [findings.samples[system][name] for system in systems]
        panel.barh(systems, [median(each) for each in samples], 0.66, color=colours)
        for row, each in enumerate(samples):
            panel.hlines(row, min(each), max(each), _INK, linewidth=1)
            panel.text(max(each), row, f"  {number(median(each))}", va="center", color=_INK)
        panel.set_title(title, loc="left", fontsize=10)
        panel.set(xlim=(0, 1.3 * max(map(max, samples))), xticks=[])
        panel.tick_params(left=False)
        panel.spines[["top", "right", "bottom"]].set_visible(False)
    panels[0].invert_yaxis()
    file.parent.mkdir(exist_ok=True)
    # With no date and fixed ids, the file changes only when the figures do.
    with matplotlib.rc_context({"svg.hashsalt": "rollbook"}):
        figure.savefig(file, metadata={"Date": None})
