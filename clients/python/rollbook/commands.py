"""The commands that bots send most, as structs. `rollbook reference` names every other's class."""

from rollbook_domain.ledger.undo import Undo
from rollbook_domain.table.chat import Say
from rollbook_domain.table.clocks import CreateClock, TickClock
from rollbook_domain.table.dice import RollDice
from rollbook_domain.table.sessions import EndSession, StartSession

__all__ = ["CreateClock", "EndSession", "RollDice", "Say", "StartSession", "TickClock", "Undo"]
