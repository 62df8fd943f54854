"""The server's resident memory with a crowd of tables, split into tables and sockets."""

from argparse import Namespace

from bench.figures import Findings, Samples, Target, add, by_figure
from bench.generator import SEATS, generating
from bench.rig import resident_kib, serving

SOCKET_KIB, TABLE_KIB = 50, 300
COMMANDS = 5  # at each table

ROWS = {
    "idle": "before the crowd, MiB",
    "total": "with the crowd, MiB",
    "table": "a table, KiB",
    "socket": "a socket, KiB",
}


def measure(options: Namespace) -> Findings:
    """Once only: memory, unlike time, hardly differs from run to run."""
    tables, sockets = options.crowd, options.crowd * SEATS
    with serving() as server, generating(server) as load:
        pid = server.process.pid
        # One table first, so that what is loaded only once isn't put down to the crowd.
        load.seat(1)
        load.connect()
        load.play_each(50)
        idle = resident_kib(pid)
        load.seat(tables)
        seated = resident_kib(pid)
        load.connect()
        for_sockets = resident_kib(pid) - seated
        # A few at a time, as in real play. All at once would measure a backlog.
        load.play(tables * COMMANDS / options.rate, options.rate)
        total = resident_kib(pid)
    table, socket = (total - idle - for_sockets) / tables, for_sockets / sockets
    samples: Samples = {}
    add(samples, "Rollbook", idle=idle / 1024, total=total / 1024, table=table, socket=socket)
    allowed = (SOCKET_KIB * sockets + TABLE_KIB * tables) / 1024
    targets = [
        Target("memory a socket, KiB, against its allowance", [socket], [SOCKET_KIB], 1),
        Target("memory a table, KiB, against its allowance", [table], [TABLE_KIB], 1),
        Target("memory for the crowd, MiB, against both", [(total - idle) / 1024], [allowed], 1),
    ]
    title = f"Memory at {tables:,} tables and {sockets:,} sockets"
    return Findings(title, samples, by_figure(samples, ROWS), targets)
