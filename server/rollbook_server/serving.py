"""Running the server: its ports, restoring a backup, and a shutdown that finishes its work."""

import asyncio
import errno
import logging
import signal
import socket
import sys
from contextlib import AsyncExitStack, suppress
from dataclasses import replace
from pathlib import Path

import uvicorn
from starlette.concurrency import run_in_threadpool
from starlette.types import ASGIApp

from rollbook_domain import formulas
from rollbook_domain.core.refusals import Refusal
from rollbook_domain.protocol.http_bodies import MOST_BYTES
from rollbook_server import desktop, garbage, greeting
from rollbook_server.archive import restoring
from rollbook_server.archive.backups import Backups
from rollbook_server.archive.restored import renew_if_restored
from rollbook_server.campaigns.checking import Report
from rollbook_server.campaigns.node import now
from rollbook_server.campaigns.snapshots import code_version
from rollbook_server.config import Config
from rollbook_server.control import Control
from rollbook_server.demo import add_demos
from rollbook_server.errors import CannotStart, Unavailable
from rollbook_server.http.app import make_app
from rollbook_server.installation import open_hub, sole_use
from rollbook_server.ops import metrics
from rollbook_server.sockets.transport import SocketProtocol
from rollbook_server.stores import sqlite_path
from rollbook_server.stores.sqlite import SqliteStore
from rollbook_server.tunnels.tunnel import Tunnel
from rollbook_server.webhooks.allow_list import AllowList
from rollbook_server.webhooks.dispatcher import Dispatcher

SHUTDOWN_SECONDS = 5
# A frame over MOST_BYTES is refused in words; one over this closes its socket unread.
MOST_FRAME_BYTES = 16 * MOST_BYTES
_DAY = 24 * 60 * 60 * 1000

log = logging.getLogger("rollbook")


async def serve(config: Config) -> None:
    allowed, file = AllowList.of(config.webhook_allow), sqlite_path(config)
    async with AsyncExitStack() as stack:
        if file is not None:
            if config.redis:
                raise CannotStart(
                    "--redis joins nodes that share a database, so add --database postgresql://…"
                )
            stack.enter_context(sole_use(file.parent, file.stem))
            desktop.remove_link(file)  # that of a server which was killed
            stack.callback(desktop.remove_link, file)
        if config.desktop:
            config = replace(config, port=desktop.free_port(config.host, config.port))
        listeners, control = [stack.enter_context(listen(config))], Control()
        config = replace(config, port=listeners[0].getsockname()[1])
        if file is not None and not config.public_url:
            own = stack.enter_context(listen(replace(config, host="127.0.0.1", port=0)))
            listeners.append(own)
            control.tunnel = Tunnel(own.getsockname()[1], config.tunnel_path)
            stack.push_async_callback(control.tunnel.stop)
        if config.metrics_port is not None:
            port = stack.enter_context(metrics.exposed(config.metrics_host, config.metrics_port))
            config = replace(config, metrics_port=port)
        await _serve_database(config, allowed, listeners, control, config.desktop)
        while file is not None and control.to_restore and not control.stopping:
            # The ports stay open meanwhile, so pages wait for their answers.
            await _restore(file, control, *control.to_restore)
            await _serve_database(config, allowed, listeners, control, False)


async def _serve_database(
    config: Config,
    allowed: AllowList,
    listeners: list[socket.socket],
    control: Control,
    open_browser: bool,
) -> None:
    """From opening the database until a signal, or the host, has it closed."""
    async with open_hub(config) as hub:
        async with hub.store.alone():
            # On a full disk this waits for another start, and campaigns can still be read.
            with suppress(Unavailable):
                for campaign in await hub.store.abandoned(now() - _DAY):
                    await hub.forget(campaign)
                    await hub.store.discard(campaign)
            await renew_if_restored(hub)
            demos = await add_demos(hub) if config.demo else []
        link = greeting.host_link(config, hub)
        if isinstance(hub.store, SqliteStore):
            desktop.leave_link(hub.store.path, link)
            backups = Backups(hub, hub.store)
            hub.node.on_erase.append(backups.erase_copies)
            if config.backups:
                hub.spawn(backups.keep_taking())
        code_version()  # reads every source file, which would hold up the first tables
        hub.start()
        dispatcher = Dispatcher(hub, allowed)
        dispatcher.open()
        server = uvicorn.Server(uvicorn_settings(make_app(config, hub, dispatcher, control)))
        _stop_when_asked(server, control)
        # Starlette would load AnyIO's backend for the first download, while tables wait.
        await run_in_threadpool(_tune_the_interpreter)
        hub.spawn(garbage.collect_when_quiet(lambda: hub.is_quiet))
        print(greeting.words(config, hub, demos), flush=True)
        if open_browser:
            hub.spawn(asyncio.to_thread(desktop.open_browser, link))
        # The first formula builds the grammar, which would hold up every table.
        hub.spawn(asyncio.to_thread(formulas.parse, "d6"))
        await server.serve([listener.dup() for listener in listeners])  # it closes them
        await dispatcher.close()


async def _restore(database: Path, control: Control, backup: Path, report: Report) -> None:
    control.to_restore, control.checked, control.restore_problem = None, None, ""
    try:
        await restoring.put_in_place(database, backup, report)
    except (CannotStart, Refusal, OSError) as error:
        control.restore_problem = f"Nothing was restored. {error}"
        log.error(control.restore_problem)
    else:
        log.info("The backup %s was restored.", backup.name)


def _stop_when_asked(server: uvicorn.Server, control: Control) -> None:
    control.end_serving = lambda: setattr(server, "should_exit", True)
    server.should_exit = control.stopping
    stops = [signal.SIGINT, signal.SIGTERM]
    # Closing its terminal stops it cleanly too, unless it was started with nohup.
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        stops.append(signal.SIGHUP)
    # Uvicorn raises the signal again once it has stopped; the store must still close.
    for stop in stops:
        signal.signal(stop, lambda *_: control.stop())


def _tune_the_interpreter() -> None:
    # Imports and undos run on threads, and play waits this long each time that one has the lock.
    sys.setswitchinterval(0.0002)
    garbage.collect_only_the_young()


def uvicorn_settings(app: ASGIApp) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        ws=SocketProtocol,
        ws_max_size=MOST_FRAME_BYTES,
        ws_per_message_deflate=False,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        lifespan="off",
        access_log=False,
        server_header=False,
        log_config=None,
        log_level="warning",
    )


def listen(config: Config) -> socket.socket:
    family = socket.AF_INET6 if ":" in config.host else socket.AF_INET
    both = config.host == "::" and socket.has_dualstack_ipv6()
    try:
        listener = socket.create_server(
            (config.host, config.port), family=family, backlog=2048, dualstack_ipv6=both
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise CannotStart(
                f"Port {config.port} is already in use, so choose another with --port."
            ) from None
        cause = (error.strerror or str(error)).split(" (")[0].lower()
        raise CannotStart(
            f"Rollbook can't listen on {config.host}:{config.port}: {cause}."
        ) from None
    # Where the system can, it drops a peer that has taken no data for a minute.
    with suppress(AttributeError, OSError):
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, 60_000)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
