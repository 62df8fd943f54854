"""python-socketio as a relay: nothing is stored."""

import socketio
import uvloop

from bench.peers.hosting import serve

server = socketio.AsyncServer(async_mode="asgi", async_handlers=False, transports=["websocket"])
tables: dict[str, str] = {}


@server.event
async def connect(sid: str, environ: object, auth: dict[str, str]) -> None:
    tables[sid] = auth["table"]
    await server.enter_room(sid, tables[sid])


@server.event
async def say(sid: str, text: str) -> None:
    await server.emit("say", text, room=tables[sid])


if __name__ == "__main__":
    uvloop.run(serve(socketio.ASGIApp(server)))
