"""`eventsourcing` on SQLite: store an export's events in one aggregate, and time its rebuilding.

`fill EXPORT DATABASE` stores them. `replay DATABASE` prints their number, and the seconds taken.
"""

import sys
import time
from pathlib import Path
from typing import Any
from uuid import UUID

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate

_ID = UUID(int=8)
_BATCH = 5000


class Campaign(Aggregate):
    """It keeps the latest event of each kind, which is about the least that a fold can do."""

    def __init__(self) -> None:
        self.latest: dict[str, Any] = {}

    @staticmethod
    def create_id() -> UUID:
        return _ID

    class Happened(Aggregate.Event):
        body: dict[str, Any]

        def apply(self, campaign: "Campaign") -> None:
            campaign.latest[self.body["type"]] = self.body


def _open(database: Path) -> Application:
    return Application(
        {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(database)}
    )


def _fill(export: Path, database: Path) -> None:
    # Loaded only now, so that the process which is timed holds nothing of Rollbook's.
    from bench.campaign import events_in

    unfinished = database.with_suffix(".filling")
    for leftover in database.parent.glob(f"{unfinished.name}*"):
        leftover.unlink()
    application, campaign = _open(unfinished), Campaign()
    for count, (_, body) in enumerate(events_in(export), 1):
        campaign.trigger_event(Campaign.Happened, body=body)
        if count % _BATCH == 0:
            application.save(campaign)
    application.save(campaign)
    application.close()
    unfinished.rename(database)


def _replay(database: Path) -> None:
    application = _open(database)
    began = time.perf_counter()
    campaign = application.repository.get(_ID)
    print(campaign.version - 1, time.perf_counter() - began)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["fill", export, database]:
            _fill(Path(export), Path(database))
        case ["replay", database]:
            _replay(Path(database))
