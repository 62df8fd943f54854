"""Two nodes on PostgreSQL and Redis, with three of each table's sockets on each node."""

from argparse import Namespace

from bench import throughput
from bench.figures import Findings, Samples, by_figure
from bench.flat_out import Contender
from bench.generator import generating
from bench.rig import Failed, note, serving
from tests.support.services import LocalPostgres, LocalRedis, new_database, program

ROWS = throughput.COLUMNS | {
    "cpu": "both nodes' CPU a command, µs",
    "server": "both nodes, % of a core",
    "services_cpu": "PostgreSQL's and Redis's CPU a command, µs",
}


def measure(options: Namespace) -> Findings:
    if not (program("postgres") and program("redis-server")):
        raise Failed("Two nodes need PostgreSQL and Redis installed: run .ci/services.")
    samples: Samples = {}
    with LocalPostgres() as postgres, LocalRedis() as redis:
        services = [postgres.process.pid, redis.process.pid]
        for turn in range(options.rounds):
            note(f"  round {turn + 1}")
            with new_database(postgres.url) as database:
                shared = ("--database", database, "--redis", redis.url)
                with serving(*shared) as a, serving(*shared) as b, generating(a, b) as load:
                    load.seat(options.tables)
                    nodes = [a.process.pid, b.process.pid]
                    both = Contender(load, nodes, "cluster", services)
                    throughput.under_load({"two nodes": both}, options, samples)
    title = f"Two nodes on PostgreSQL and Redis, at {options.tables} tables of six"
    return Findings(title, samples, by_figure(samples, ROWS))
