/** The protocol's arithmetic. It is plain JavaScript: a page on plain HTTP has no `crypto.subtle`. */
import { ed25519 } from "@noble/curves/ed25519.js";
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import type { Checkpoint, Part, Stakes } from "../protocol";

export const GENESIS = "00".repeat(32);
const WORD = 2 ** 32;

/** RFC 8785: `JSON.stringify` writes strings and numbers as it requires, so only keys need sorting. */
export function canonical(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value ?? null);
  const fields = Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${fields.map(([key, item]) => `${JSON.stringify(key)}:${canonical(item)}`).join(",")}}`;
}

export function same(a: unknown, b: unknown): boolean {
  return canonical(a) === canonical(b);
}

function hashOf(hex: string, text = ""): string {
  return bytesToHex(sha256.create().update(hexToBytes(hex)).update(utf8ToBytes(text)).digest());
}

function bigEndian(number: number, bytes: number): string {
  return number.toString(16).padStart(2 * bytes, "0");
}

export function digestOf({ salt = "", body, digest = "" }: Part): string {
  return body === undefined ? digest : hashOf(`00${salt}`, canonical(body));
}

export function chain(previous: string, seq: number, parts: Part[]): string {
  return hashOf(`01${previous}${bigEndian(seq, 8)}${parts.map(digestOf).join("")}`);
}

export function commitmentTo(secret: string): string {
  return hashOf(secret);
}

/** What a witness is given before it answers. `command` is the digest of the command's part. */
export function pledgeOf(command: string, terms: Stakes["terms"], nonce: string): string {
  return hashOf("", canonical({ command, nonce, terms }));
}

/** A short stand-in for a throw, to hold the dice that are shown against those that were checked. */
export function printOf(dice: { sides: number; face: number }[]): string {
  return hashOf("", dice.map(({ sides, face }) => `${sides}:${face}`).join()).slice(0, 24);
}

/** The faces that follow from a secret and nonces (the roller's, then any witness's). */
export function facesFrom(secret: string, nonces: string, sides: number[]): number[] {
  const unread: number[] = [];
  let blocks = 0;
  function read(): number {
    if (!unread.length) {
      const block = hmac(sha256, hexToBytes(secret), hexToBytes(nonces + bigEndian(blocks++, 4)));
      const words = new DataView(block.buffer, block.byteOffset);
      for (let at = 0; at < block.length; at += 4) unread.push(words.getUint32(at));
    }
    return unread.shift() as number;
  }
  return sides.map((count) => {
    if (!(Number.isInteger(count) && count > 0 && count <= WORD)) return Number.NaN;
    // Values in the last, partial run of faces would favour the low ones.
    let value = read();
    while (value >= WORD - (WORD % count)) value = read();
    return (value % count) + 1;
  });
}

export function isSigned(key: string | null, message: object, signature: unknown): boolean {
  try {
    const signed = utf8ToBytes(canonical(message));
    const strictly = { zip215: false };
    return ed25519.verify(hexToBytes(String(signature)), signed, hexToBytes(key ?? ""), strictly);
  } catch {
    return false;
  }
}

export function signs(key: string | null, { campaign, seq, hash, signature }: Checkpoint): boolean {
  return isSigned(key, { campaign, seq, hash }, signature);
}
