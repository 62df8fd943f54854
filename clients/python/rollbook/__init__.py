"""Play at a Rollbook table from Python.

seat = await rollbook.join(invite_url, "Dice bot")
async with seat.live() as table:
    await table.send({"type": "roll_dice", "expression": "2d6"})
"""

from rollbook.errors import Refused, RollbookError, Unreachable
from rollbook.host import Host
from rollbook.live import Live, Update
from rollbook.seat import Seat, join

__all__ = ["Host", "Live", "Refused", "RollbookError", "Seat", "Unreachable", "Update", "join"]
