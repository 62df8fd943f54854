"""The Rollbook server: HTTP, sockets, the commit loop, stores, buses and the `rollbook` command."""
