"""What a campaign's length costs its own table, and the other tables on its server."""

import os
import sqlite3
import time
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from statistics import mean
from typing import Any

from bench.campaign import events_in, export_of
from bench.errands import Errands, timed
from bench.figures import Findings, Samples, Target, add, by_figure, interleaved
from bench.generator import Generator, generating, percentile
from bench.imported import imported, keep, upload
from bench.rig import note, peak_growth, profiled, serving
from tests.support.servers import Server

NEIGHBOURS, NEIGHBOURS_RATE = 10, 100

ROWS = {
    "join_bytes": "join, bytes",
    "join": "join, ms",
    "first_join": "first join after a restart, ms",
    "seek": "seek, ms",
    "command": "command, ms",
    "undo": "undo, ms",
    "export": "export, s",
    "import": "import, s",
    "deep_undo": "deep undo, s",
    "usual_p99": "other tables' usual p99, ms",
    "export_p99": "their p99 during the export, ms",
    "import_p99": "their p99 during the import, ms",
    "deep_undo_p99": "their p99 during the deep undo, ms",
    "export_growth": "peak memory growth during the export, MiB",
    "import_growth": "peak memory growth during the import, MiB",
    "roll_bytes": "a roll's stored entry, bytes",
    "roll_file_bytes": "the same with its share of indexes and snapshots",
}
_BOUNDS = {"join_bytes": 1.2, "join": 2, "seek": 2, "command": 2, "undo": 2}


def measure(options: Namespace) -> Findings:
    sizes = (options.entries // 10, options.entries)
    labels = {size: f"{size:,} entries" for size in sizes}
    samples: Samples = {}
    for size in sizes:
        add(samples, labels[size], **_import(size, options))
        add(samples, labels[size], **_stored(size))
    for size in interleaved(sizes, options.rounds):
        note(f"  {labels[size]}")
        add(samples, labels[size], **_visit(size, options))
    short, long = samples.values()
    against = f"at {labels[sizes[1]]} against {sizes[0]:,}"
    targets = [
        Target(f"{ROWS[name]}, {against}", long[name], short[name], bound)
        for name, bound in _BOUNDS.items()
    ]
    for job in ("export", "import", "deep_undo"):
        figure = f"other tables' p99, ms, during a big {job.replace('_', ' ')} against usual"
        targets.append(Target(figure, long[f"{job}_p99"], long["usual_p99"], 3))
    return Findings("A long campaign", samples, by_figure(samples, ROWS), targets)


class _Neighbours:
    """Other tables on the same server, playing at a steady rate while a big job runs."""

    def __init__(self, server: Server, load: Generator, size: int, options: Namespace) -> None:
        self._pid, self._load, self._size, self._options = server.process.pid, load, size, options

    def usual(self) -> float:
        spell = self._load.play(self._options.seconds, NEIGHBOURS_RATE)
        return percentile(spell.latencies, 0.99)

    def during(self, name: str, job: Callable[[], Any]) -> tuple[dict[str, float], Any]:
        profile = profiled(self._pid, f"{name}-{self._size}", self._options.profile)
        with profile, peak_growth(self._pid) as growth:
            self._load.start(NEIGHBOURS_RATE)
            took, result = timed(job)
            time.sleep(0.02)  # so that even the shortest job meets a command
            p99 = percentile(self._load.stop().latencies, 0.99)
        return {name: took / 1000, f"{name}_p99": p99, f"{name}_growth": growth()}, result


@contextmanager
def _neighbours(server: Server, size: int, options: Namespace) -> Iterator[_Neighbours]:
    with generating(server) as load:
        load.seat(NEIGHBOURS)
        load.connect()
        load.play_each(20)
        yield _Neighbours(server, load, size, options)


def _import(size: int, options: Namespace) -> dict[str, float]:
    export = export_of(size)
    os.sync()  # a new export would otherwise be written to disk during the measurement
    note(f"  importing {size:,} entries")
    with serving() as server:
        with _neighbours(server, size, options) as others:
            figures, made = others.during("import", lambda: upload(server, export))
        keep(size, server, made)
    return figures


def _visit(size: int, options: Namespace) -> dict[str, float]:
    campaign = imported(size)
    with (
        serving(data=campaign.data) as server,
        _neighbours(server, size, options) as others,
        campaign.client(server) as http,
    ):
        errands = Errands(http, size)
        figures = {"first_join": errands.join()[0], "usual_p99": others.usual()}
        figures |= others.during("export", errands.export)[0]
        with profiled(server.process.pid, f"everyday-{size}", options.profile):
            figures |= errands.everyday()
        return figures | others.during("deep_undo", errands.deep_undo())[0]


def _stored(size: int) -> dict[str, float]:
    campaign = imported(size)
    rolls = {seq for seq, event in events_in(export_of(size)) if event["type"] == "action_rolled"}
    with closing(sqlite3.connect(campaign.database)) as database:
        rows = database.execute("SELECT campaign, seq, length(entry) FROM entries").fetchall()
    own = campaign.made["campaign"]
    roll = mean(length for key, seq, length in rows if key == own and seq in rolls)
    overhead = campaign.database.stat().st_size / sum(length for _, _, length in rows)
    return {"roll_bytes": roll, "roll_file_bytes": roll * overhead}
