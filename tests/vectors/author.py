"""Works out protocol.json from the written protocol alone: it imports nothing of Rollbook's.

python -m tests.vectors.author
"""

import hmac
import json
from hashlib import sha256
from itertools import count, islice
from pathlib import Path

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from rfc8785 import dumps as jcs

PATH = Path(__file__).with_name("protocol.json")
GM, ANA = "s1", "s2"
AWKWARD = [
    {"z": 1, "a": {"b": [], "B": {}, "10": None, "9": True}, "": False, "_": [0, -1, 2**53 - 1]},
    {"text": 'quote " back \\ slash / tab \t line \n return \r bell \x07 \b \f nul \x00 \x1f'},
    {"text": "del \x7f nbsp \xa0 \u2028 \u2029 bom \ufeff \uffff </script> & '"},
    {"text": "\xe9 e\u0301 \u20ac \u05d3 \U0001f3b2 \U0001f469\u200d\U0001f680"},
]


def fixed(word, size=32):
    return sha256(word.encode()).hexdigest()[: 2 * size]


def hashed(hexadecimal):
    return sha256(bytes.fromhex(hexadecimal)).hexdigest()


def digest(part):
    return part.get("digest") or hashed("00" + part["salt"] + jcs(part["body"]).hex())


def link(previous, seq, parts):
    return hashed(f"01{previous}{seq:016x}{''.join(map(digest, parts))}")


def words(secret, nonces):
    for block in count():
        mac = hmac.digest(bytes.fromhex(secret), bytes.fromhex(f"{nonces}{block:08x}"), "sha256")
        yield from (int.from_bytes(mac[at : at + 4], "big") for at in range(0, 32, 4))


def faces(secret, nonces, sides):
    stream = words(secret, nonces)
    return [next(v for v in stream if v < 2**32 - 2**32 % n) % n + 1 for n in sides]


def pledge(command_digest, terms, nonce):
    return sha256(jcs({"command": command_digest, "nonce": nonce, "terms": terms})).hexdigest()


def private(word):
    return Ed25519PrivateKey.from_private_bytes(bytes.fromhex(fixed(word)))


def public(word):
    return private(word).public_key().public_bytes_raw().hex()


def signed(word, seq, head):
    message = {"campaign": "k1", "seq": seq, "hash": head}
    return message | {"signature": private(word).sign(jcs(message)).hex()}


class Log:
    """A server's log, and `steps`: what Ana's device does and is shown, in order."""

    def __init__(self):
        self.seq, self.hash, self.secrets = 0, "00" * 32, {}
        self.steps = []
        key = {"type": "key_published", "key": public("key")}
        self.add(GM, {"type": "start"}, key, self.commit(GM), self.commit(ANA))

    def commit(self, seat):
        self.secrets[seat] = fixed(f"secret {seat} {self.seq}")
        return {"type": "dice_committed", "seat": seat, "commitment": hashed(self.secrets[seat])}

    def part(self, index, body):
        return {"salt": fixed(f"salt {self.seq} {index}", 16), "body": body}

    def add(self, seat, *bodies, secret=(), withheld=()):
        audiences = ["gm" if at in secret else "table" for at in range(1, len(bodies) + 1)]
        header = {"type": "recorded", "at": self.seq, "seat": seat, "audiences": audiences}
        parts = [self.part(index, body) for index, body in enumerate((header, *bodies))]
        for index in (*secret, *withheld):
            parts[index] = {"digest": digest(parts[index])}
        self.seq += 1
        self.hash = link(self.hash, self.seq, parts)
        return self.step(entry={"seq": self.seq, "hash": self.hash, "parts": parts})

    def step(self, **step):
        self.steps.append(step)
        return self

    def say(self, text, **hiding):
        return self.add(GM, {"type": "say", "text": text}, {"type": "said", "text": text}, **hiding)

    def sign(self, key="key"):
        return self.step(checkpoint=signed(key, self.seq, self.hash))

    def send(self, pool=2):
        commitment = hashed(self.secrets[ANA])
        roll = {"command": {"type": "act"}, "terms": {"pool": pool}}
        return self.step(send={"seat": ANA, "commitment": commitment, "nonce": self.nonce} | roll)

    def ack(self):
        return self.step(ack=self.seq)

    @property
    def nonce(self):
        return fixed(f"nonce {self.seq}")

    def pledged(self, pool):
        return pledge(digest(self.part(1, {"type": "act"})), {"pool": pool}, self.nonce)

    def summon(self, pool=2):
        asked = {"seat": GM, "commitment": hashed(self.secrets[GM]), "pledge": self.pledged(pool)}
        return self.step(witness=asked | {"nonce": fixed("witness")})

    def roll(self, seat, pool=2, witnessed=False, loaded=False, hidden=False, withheld=(), **cheat):
        witness = {"seat": ANA, "nonce": fixed("witness")} if witnessed else None
        draw = {"type": "dice_drawn", "seat": seat, "secret": self.secrets[seat]}
        draw |= {"nonce": self.nonce, "nonce_by": "device", "witness": witness} | cheat
        nonces = draw["nonce"] + (witness["nonce"] if witness else "")
        thrown = faces(draw["secret"], nonces, [6] * pool)
        thrown[0] = thrown[0] % 6 + 1 if loaded else thrown[0]
        draw |= {"dice": [{"sides": 6, "face": face} for face in thrown], "terms": {"pool": pool}}
        events = [draw, self.commit(seat)]
        if hidden and witness:
            told = {"type": "secret_roll_witnessed", "seat": seat, "witness": witness}
            events += [told | {"pledge": self.pledged(pool), "digest": digest(self.part(2, draw))}]
        secret = (1, 2) if hidden else ()
        return self.add(seat, {"type": "act"}, *events, secret=secret, withheld=withheld)

    def swap(self, seat, *others):
        return self.add(None, {"type": "renew"}, *others, self.commit(seat))

    def rekey(self, vouched):
        message = jcs({"key": public("new"), "after": self.hash})
        signature = private("key").sign(message).hex() if vouched else None
        event = {"type": "key_published", "key": public("new"), "signature": signature}
        return self.add(None, {"type": "renew"}, event)

    def go_on_as(self, other):
        """The device comes back to a server whose log is now `other`."""
        self.step(reload=True).steps += other.steps[self.seq :]
        self.step(snapshot={"seq": other.seq, "hash": other.hash, "key": public("key")})
        return self.step(checkpoint=signed("key", other.seq, other.hash))


def tables():
    """Each is a name, a log, and the findings that the device must raise, as `[code, seq]`."""

    def sent():
        return Log().send()

    def won():
        return Log().say("Ana wins").sign()

    yield "an honest roll", sent().roll(ANA).ack().sign()
    yield "an honest witnessed roll", Log().summon().roll(GM, witnessed=True).sign()
    yield "an honest secret roll", Log().summon().roll(GM, witnessed=True, hidden=True).roll(GM)
    yield "an erased message", Log().say("Oops", withheld=(1, 2)).sign()
    yield "secrets renewed in the open", Log().swap(ANA, {"type": "secrets_renewed"})
    yield "a new key signed by the old", Log().rekey(True).sign("new")
    rested = sent().roll(ANA).ack().sign().step(reload=True)
    yield "a device that rolls again another day", rested.send().roll(ANA).ack()
    yield "a history that went on", won().go_on_as(Log().say("Ana wins").say("Later"))

    yield "a changed face", sent().roll(ANA, loaded=True).ack(), ["wrong_dice", 2]
    yield "another secret", Log().roll(GM, secret=fixed("better")), ["wrong_secret", 2]
    ignored = sent().roll(ANA, nonce=fixed("better")).ack()
    yield "an ignored nonce", ignored, ["commitment_taken", 2], ["nonce_ignored", 2]
    swapped = sent().swap(ANA)
    yield "a swapped commitment", swapped, ["commitment_swapped", 2], ["commitment_taken", 2]
    yield "changed stakes", sent().roll(ANA, pool=1).ack(), ["stakes_changed", 2]
    yield "a nonce used on a second try", sent().send(3).roll(ANA, 3).ack(), ["nonce_exposed", 2]
    yield "a dropped witnessed roll", Log().summon().roll(GM), ["witness_unused", 2]
    yield "a broken pledge", Log().summon().roll(GM, 3, witnessed=True), ["pledge_broken", 2]
    hidden = Log().summon().roll(GM, 3, witnessed=True, hidden=True)
    yield "a broken pledge in secret", hidden, ["pledge_broken", 2]
    yield "a hidden public roll", Log().roll(GM, withheld=(1, 2)), ["public_part_hidden", 2]
    rewritten = won().go_on_as(Log().say("Ana loses"))
    yield "history rewritten and signed again", rewritten, ["history_rewritten", 2]
    longer = won().go_on_as(Log().say("Ana loses").say("Later"))
    yield "history rewritten and played on", longer, ["broken_chain", 3]
    yield "history rewound", won().go_on_as(Log()), ["history_rewritten", 2]
    forked = Log().say("Ana wins").step(checkpoint=signed("key", 2, Log().say("Ana loses").hash))
    yield "one history shown and another signed", forked, ["history_rewritten", 2]
    yield "a stranger's signature", Log().sign("new"), ["bad_signature", 1]
    yield "a new key that nobody signed", Log().rekey(False).sign("new"), ["key_changed", 2]


def vectors():
    parts = [{"salt": fixed(f"salt {n}", 16), "body": body} for n, body in enumerate(AWKWARD)]
    secret, nonce, witness = fixed("secret"), fixed("nonce"), fixed("witness")
    # Just over half of the 32-bit range, so that nearly every other value is read again.
    huge = 2**31 + 1
    assert any(value >= huge for value in islice(words(secret, nonce), 8))
    throws = [(None, [6] * 20), (witness, [6] * 20), (None, [1, 2, 20, 100, 1000, 2**32])]
    throws += [(None, [huge] * 8 + [6]), (witness, [huge] * 8 + [6])]
    some = [parts[0], {"digest": digest(parts[1])}, *parts[2:]]
    terms = {"position": "risky \u2028\xe9", "pool": 3}
    checkpoint = signed("key", 2**40, fixed("head"))
    return {
        "parts": [part | {"jcs": jcs(part["body"]).decode(), "is": digest(part)} for part in parts],
        "chain": [
            {"previous": previous, "seq": seq, "parts": shown, "is": link(previous, seq, parts)}
            for previous, seq, shown in (("00" * 32, 1, parts), (fixed("before"), 2**40 + 7, some))
        ],
        "dice": [
            {"secret": secret, "commitment": hashed(secret), "nonce": nonce, "witness": other}
            | {"sides": sides, "are": faces(secret, nonce + (other or ""), sides)}
            for other, sides in throws
        ],
        "pledges": [
            {"command": digest(parts[0]), "terms": agreed, "nonce": nonce}
            | {"is": pledge(digest(parts[0]), agreed, nonce)}
            for agreed in ({}, terms)
        ],
        "checkpoints": [
            {"key": public(key), "checkpoint": checkpoint | change, "holds": holds}
            for key, change, holds in (
                ("key", {}, True),
                ("new", {}, False),
                ("key", {"seq": 1}, False),
                ("key", {"campaign": "k2"}, False),
                ("key", {"signature": "not hex"}, False),
            )
        ],
        "tables": [
            {"name": name, "findings": findings, "steps": log.steps}
            for name, log, *findings in tables()
        ],
    }


if __name__ == "__main__":
    kinds = (
        f'"{kind}": [\n' + ",\n".join(map(json.dumps, cases)) + "\n]"
        for kind, cases in vectors().items()
    )
    PATH.write_text("{\n" + ",\n".join(kinds) + "\n}\n")
