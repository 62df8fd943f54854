"""Shared by the tests: an in-memory table, servers on real sockets, and browsers."""
