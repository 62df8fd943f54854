"""The log: entries and their hash chain, dice proofs, undo, replay, views and wire messages."""
