"""This device's part in the dice protocol."""

import secrets
from typing import Any

from rollbook_domain.core.rolls import Terms
from rollbook_domain.ledger.entries import Entry
from rollbook_domain.ledger.frames import WitnessRequest
from rollbook_domain.ledger.keys import Checkpoint


class Device:
    def __init__(self, campaign: str) -> None:
        self.checkpoint: Checkpoint | None = None
        self._held = "", ""

    def nonce_for(self, commitment: str, command: dict[str, Any], terms: Terms | None) -> str:
        """The same until the commitment is opened, so that a refusal buys no new dice."""
        if self._held[0] != commitment:
            self._held = commitment, secrets.token_hex(32)
        return self._held[1]

    def saw(self, entry: Entry) -> None:
        return None

    def testify(self, request: WitnessRequest) -> str:
        return secrets.token_hex(32)
