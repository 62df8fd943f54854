"""What the run writes down for the checker."""

from dataclasses import dataclass, field
from pathlib import Path


@dataclass
class Answer:
    """A command's last answer: its seq, or the code of its refusal."""

    seat: str
    id: str
    command: dict
    seq: int | None = None
    refusal: str | None = None


@dataclass
class Screen:
    """What one client was shown."""

    seat: str
    is_gm: bool
    positions: set[tuple[int, str]] = field(default_factory=set)  # each seq, with its hash
    skips: list[int] = field(default_factory=list)  # updates that came out of order
    secrets: list[int] = field(default_factory=list)  # the seq at which it was shown another's
    alarms: list[str] = field(default_factory=list)  # what its device held against the server
    seq: int = 0
    view: dict | None = None
    served: list[dict] = field(default_factory=list)  # each node's view at that seq


@dataclass
class Evidence:
    """Of one campaign."""

    campaign: str
    seated: int  # entries that were written before play began
    answers: list[Answer] = field(default_factory=list)
    screens: list[Screen] = field(default_factory=list)
    export: Path | None = None
