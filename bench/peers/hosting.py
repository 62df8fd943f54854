"""Serving a Python peer just as Rollbook is served."""

from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from rollbook_server.config import Config
from rollbook_server.serving import listen, uvicorn_settings


async def serve(app: ASGIApp) -> None:
    with listen(Config(data=Path(), host="127.0.0.1", port=0)) as listener:
        print(f"running at http://127.0.0.1:{listener.getsockname()[1]}/", flush=True)
        await uvicorn.Server(uvicorn_settings(app)).serve([listener])
