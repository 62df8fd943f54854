"""What the fork server loads once, so that each of its forks needn't."""

import gc
from importlib import import_module

from rollbook_domain.formulas.reading import read
from rollbook_server.cli import COMMANDS

_ON_DEMAND = (
    "anyio._backends._asyncio",
    "pydantic.type_adapter",
    "pydantic.fields",
    "pytest",  # each fork imports the main script again
    "rollbook_server.cluster.redis_bus",
    "rollbook_server.stores.postgres",
    "uvicorn.protocols.http.httptools_impl",
    "uvloop",
)

for place, _ in COMMANDS.values():
    import_module(f"rollbook_server.cli.{place.partition(':')[0]}")
for name in _ON_DEMAND:
    import_module(name)
read("d6")  # builds the parser
gc.freeze()  # or a fork's collections would copy every page
