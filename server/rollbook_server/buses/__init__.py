"""How nodes tell each other the news. A bus may lose any message; the database fills the gap."""

from rollbook_server.buses.bus import Bus
from rollbook_server.buses.memory import MemoryBus
from rollbook_server.config import Config


async def open_bus(config: Config, deployment: str) -> Bus:
    return MemoryBus()
