"""Measure Rollbook and its peers on loopback, and print the figures as Markdown."""

import argparse
import json
import os
import platform
import resource
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Collection
from dataclasses import asdict
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from bench.figures import Findings, markdown
from bench.imported import kept_folders
from bench.plot import draw
from bench.rig import HERE, RESULTS, Failed, busy_and_stolen, note
from bench.throughput import PACKAGE_FOLDERS, SYSTEMS

PARTS = (
    "throughput",
    "length",
    "size",
    "replay",
    "reads",
    "page",
    "memory",
    "maps",
    "board_page",
    "sight",
    "journal",
    "games",
    "cluster",
)
OPEN_FILES = 16_384
PLOT = HERE.parent / "docs" / "images" / "benchmark.svg"


def _some_of(known: Collection[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = [name.strip().lower() for name in text.split(",")]
        if not set(names) <= set(known):
            raise argparse.ArgumentTypeError(f"choose from {', '.join(known)}")
        return [name for name in known if name in names]

    return parse


def _between(least: float, most: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not least <= (value := type(least)(text)) <= most:
            raise argparse.ArgumentTypeError(f"choose from {least:,} to {most:,}")
        return value

    return number


def _checkout(text: str) -> str:
    folder = Path(text).expanduser().resolve()
    if missing := [each for each in PACKAGE_FOLDERS if not (folder / each).is_dir()]:
        raise argparse.ArgumentTypeError(f"{folder} has no {missing[0]}, so it is no checkout")
    return str(folder)


def _options(args: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("make bench", description=__doc__)
    for flag, known in (("--only", PARTS), ("--systems", SYSTEMS)):
        parser.add_argument(flag, type=_some_of(known), default=list(known), help=",".join(known))
    for flag, default, least, most, meaning in (
        ("--rounds", 9, 1, 25, "times that each figure is measured"),
        ("--seconds", 4.0, 0.5, 120, "length of each spell of load"),
        ("--tables", 50, 1, 1000, "tables under load"),
        ("--rate", 300, 20, 5000, "commands a second while latency is measured"),
        ("--entries", 100_000, 2000, 300_000, "length of the long campaign"),
        ("--map-width", 12_000, 1500, 16_200, "width of the large map, in pixels"),
        ("--crowd", 1000, 10, 2000, "tables open while memory is measured"),
    ):
        kind = _between(least, most)
        parser.add_argument(flag, type=kind, default=default, help=f"{meaning} ({default:,})")
    parser.add_argument(
        "--profile", action="store_true", help="keep py-spy profiles of Rollbook in bench/results"
    )
    parser.add_argument(
        "--against", type=_checkout, metavar="FOLDER", help="another checkout, for `throughput`"
    )
    return parser.parse_args(args)


def _setting() -> str:
    node = subprocess.check_output(["node", "--version"], text=True).strip().lstrip("v")
    locked = json.loads((HERE / "package-lock.json").read_text())["packages"]
    versions = {
        "Python": platform.python_version(),
        "Node": node,
        "boardgame.io": locked["node_modules/boardgame.io"]["version"],
        "Colyseus": locked["node_modules/@colyseus/core"]["version"],
        **{name: version(name) for name in ("python-socketio", "eventsourcing")},
    }
    listed = ", ".join(f"{name} {number}" for name, number in versions.items())
    return f"{platform.system()} on {os.cpu_count()} cores, with {listed}."


def main() -> None:
    options = _options(sys.argv[1:])
    # As with Ctrl-C, the blocks that own processes must get to end them.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, min(OPEN_FILES, hard)), hard))
    RESULTS.mkdir(exist_ok=True)
    file = RESULTS / time.strftime("%Y%m%d-%H%M%S.json")
    saved = {"setting": _setting(), "options": vars(options), "load": os.getloadavg()[0]}
    print(saved["setting"], "Each figure is a median, with its range in brackets.")
    found: dict[str, Findings] = {}
    before = busy_and_stolen()
    for part in options.only:
        note(f"Measuring {part}")
        began = time.monotonic()
        found[part] = findings = import_module(f"bench.{part}").measure(options)
        note(f"  took {time.monotonic() - began:.0f} s")
        print(f"\n### {findings.title}\n\n{findings.table}", flush=True)
        targets = [asdict(t) | {"ratio": t.ratio, "met": t.met} for t in findings.targets]
        saved[part] = {"samples": findings.samples, "targets": targets}
        file.write_text(json.dumps(saved, indent=1))
    if rows := [target.row() for findings in found.values() for target in findings.targets]:
        print(f"\n### Targets\n\n{markdown(['figure', 'medians', 'ratio', 'target', ''], rows)}")
    busy, stolen = (now - then for now, then in zip(busy_and_stolen(), before, strict=True))
    print(f"\nA hypervisor withheld {stolen / (busy + stolen):.0%} of the CPU time asked for.")
    if "throughput" in found:
        # Only a run of the usual size may replace the manual's plot.
        usual = vars(options) == vars(_options([])) | {"only": options.only}
        plot = PLOT if usual else file.with_suffix(".svg")
        draw(found["throughput"], plot)
        note(f"Drew {plot}")
    note(f"Saved {file}")


if __name__ == "__main__":
    try:
        with kept_folders:
            main()
    except Failed as failure:
        sys.exit(str(failure))
    except KeyboardInterrupt:
        sys.exit("Stopped.")
