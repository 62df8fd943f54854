/** The page passes the vectors that the SDK passes in tests/vectors/test_vectors.py. */
import { expect, test } from "vitest";
import file from "../../../../tests/vectors/protocol.json";
import { Device } from "./device";
import { canonical, chain, commitmentTo, digestOf, facesFrom, pledgeOf, signs } from "./hashing";
import { type Agreed, blankMemory } from "./memory";

// biome-ignore lint/suspicious/noExplicitAny: each kind of case has its own shape
const vectors: Record<string, any[]> = file;
const {
  parts = [],
  chain: links = [],
  dice = [],
  pledges = [],
  checkpoints = [],
  tables = [],
} = vectors;

test.each(parts)("a part is written as JCS and digested: %#", (part) => {
  expect([canonical(part.body), digestOf(part)]).toEqual([part.jcs, part.is]);
});

test.each(links)("an entry has one hash whichever parts are closed: %#", (link) => {
  expect(chain(link.previous, link.seq, link.parts)).toBe(link.is);
});

test.each(dice)("dice follow from the secret and the nonces: %#", (draw) => {
  expect(facesFrom(draw.secret, draw.nonce + (draw.witness ?? ""), draw.sides)).toEqual(draw.are);
  expect(commitmentTo(draw.secret)).toBe(draw.commitment);
});

test.each(pledges)("a pledge binds the command, the terms and the nonce: %#", (pledge) => {
  expect(pledgeOf(pledge.command, pledge.terms, pledge.nonce)).toBe(pledge.is);
});

test.each(checkpoints)("a checkpoint holds only as it was signed: %#", (signed) => {
  expect(signs(signed.key, signed.checkpoint)).toBe(signed.holds);
});

test.each(tables)("a device raises exactly these findings: $name", ({ steps, findings }) => {
  let nonce = "";
  let roll: Agreed | undefined;
  let device = new Device(blankMemory(), () => nonce);
  for (const { entry, send, ack, witness, checkpoint, snapshot, reload } of steps) {
    // A roll that is followed by another with no ack between was refused.
    if (roll && (ack || send)) device.answered(nonce, roll, ack ?? null);
    nonce = (send ?? witness)?.nonce ?? nonce;
    if (entry) device.saw(entry);
    if (send) {
      roll = { command: send.command, terms: send.terms };
      device.nonceFor(send.seat, send.commitment, device.watch.seq, roll);
    }
    if (witness) device.testify(witness, device.watch.seq);
    if (checkpoint) device.heard(checkpoint);
    if (snapshot) device.standsAt(snapshot.seq, snapshot.hash, snapshot.key);
    if (reload) device = new Device(JSON.parse(JSON.stringify(device.memory)), () => nonce);
  }
  expect(device.memory.findings.map(({ code, seq }) => [code, seq])).toEqual(findings);
});
