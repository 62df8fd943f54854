"""The games and their ledger. Pure: time, randomness and storage are passed in."""
