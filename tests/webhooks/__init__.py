"""A package, so that its tests can share a server of their own."""
