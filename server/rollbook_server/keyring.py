"""Every secret of an installation, derived from the one that its database keeps."""

import hmac
import secrets
from base64 import b32encode
from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from rollbook_domain.core.state import Role
from rollbook_domain.ledger.keys import Checkpoint, checkpoint_message
from rollbook_server.stores.store import Store


def _typeable(data: bytes) -> str:
    """Letters and digits of one case, which survive chat apps and being read aloud."""
    return b32encode(data).decode().rstrip("=").lower()


def _as_typed(secret: str) -> bytes:
    return secret.strip().lower().encode()


def new_campaign_id() -> str:
    return _typeable(secrets.token_bytes(10))


def new_token() -> str:
    return _typeable(secrets.token_bytes(20))


def token_digest(token: str) -> bytes:
    return sha256(_as_typed(token)).digest()


def command_key(sender: str, command_id: str) -> bytes:
    """Hashed, so that the stored key doesn't say who sent an anonymous command."""
    return sha256(f"{sender}\n{command_id}".encode()).digest()[:16]


class Keyring:
    def __init__(self, master: bytes, host_key: str | None) -> None:
        self._master = master
        self._signer = Ed25519PrivateKey.from_private_bytes(self._derive("signing"))
        self.public_key = self._signer.public_key().public_bytes_raw().hex()
        self.host_key = (host_key or "").strip() or _typeable(self._derive("host")[:15])

    @classmethod
    async def of(cls, store: Store, host_key: str | None = None) -> "Keyring":
        return cls(await store.setting("master_secret", secrets.token_bytes(32)), host_key)

    def is_host(self, key: str) -> bool:
        return hmac.compare_digest(key.strip().encode(), self.host_key.encode())

    def bus_key(self, database: str) -> bytes:
        """A copy of a database has the same secret, and its nodes must not be believed."""
        return self._derive("bus", database)

    def dice_key(self, campaign: str) -> bytes:
        return self._derive("dice", campaign)

    def invite(self, campaign: str, number: int) -> str:
        return _typeable(self._derive("invite", campaign, str(number))[:15])

    def watch_secret(self, campaign: str, number: int) -> str:
        """The spectators' invite. The players' can't be worked out from it."""
        return _typeable(self._derive("watch", campaign, str(number))[:15])

    def admits_as(self, campaign: str, number: int, invite: str) -> Role | None:
        for role, secret in ((Role.PLAYER, self.invite), (Role.SPECTATOR, self.watch_secret)):
            if hmac.compare_digest(_as_typed(invite), secret(campaign, number).encode()):
                return role
        return None

    def token_for_join(self, campaign: str, invite: str, join_id: str) -> str:
        """A retried join must give the first token again, and no token is stored."""
        return _typeable(self._derive("join", campaign, _as_typed(invite).hex(), join_id)[:20])

    def sign(self, campaign: str, seq: int, hash: str) -> Checkpoint:
        signature = self._signer.sign(checkpoint_message(campaign, seq, hash))
        return Checkpoint(campaign, seq, hash, signature.hex())

    def signed(self, checkpoint: Checkpoint) -> bool:
        # Ed25519 is deterministic, so signing again is as good as verifying.
        ours = self.sign(checkpoint.campaign, checkpoint.seq, checkpoint.hash)
        return hmac.compare_digest(ours.signature.encode(), checkpoint.signature.encode())

    def _derive(self, *purpose: str) -> bytes:
        return hmac.digest(self._master, "\n".join(purpose).encode(), "sha256")
