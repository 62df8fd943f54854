import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import type { Failure } from "../protocol";
import { chosenAddress } from "./address";
import { Transfer } from "./progress";

/** The server's no, or (with status 0) its silence. */
export class Refusal extends Error {
  readonly code: string;
  readonly dependents: number[];

  constructor(
    readonly status: number,
    error: Failure["error"],
  ) {
    super(error.message);
    this.code = error.code;
    this.dependents = error.dependents ?? [];
  }
}

export const UNREACHABLE = {
  code: "unreachable",
  message: "The server isn't answering. Check your connection, then try again.",
};
/** How long a request may go without a byte arriving. Its whole length has no limit. */
const TIMEOUT_MS = 20_000;
/** For a request that goes through the whole log. */
export const LONG_WORK_MS = 30 * 60_000;

/** The server is out of reach or can't serve just now, so the same request may work later. */
export function isOutage(error: unknown): boolean {
  return error instanceof Refusal && (error.status === 0 || error.status > 500);
}

export function refusalIn(status: number, answer: unknown): Refusal {
  return new Refusal(status, (answer as Partial<Failure> | null)?.error ?? UNREACHABLE);
}

type Bytes = Uint8Array<ArrayBuffer>;

export interface RequestOptions {
  body?: object;
  /** By default a GET or, given a body, a POST. */
  method?: string;
  timeout?: number;
  /** For the links in the answer, in place of the one that this device has chosen. */
  address?: string;
  /** Nobody is waiting for it, so it gives way to other requests and shows no progress. */
  background?: boolean;
  /** Takes a good answer piece by piece, which is then not kept. */
  onChunk?(chunk: Bytes): void;
}

export async function fetchBody(path: string, token?: string, options: RequestOptions = {}) {
  const { body, method = body ? "POST" : "GET", timeout = TIMEOUT_MS, background } = options;
  const address = options.address ?? chosenAddress()?.address;
  const stalled = new AbortController();
  const wait = () => setTimeout(() => stalled.abort(), timeout);
  let timer = wait();
  let transfer: Transfer | undefined;
  let response: Response;
  const pieces: Bytes[] = [];
  try {
    response = await fetch(`api/v1/${path}`, {
      method,
      headers: {
        ...(token && { Authorization: `Bearer ${token}` }),
        ...(address && { "Rollbook-Address": encodeURIComponent(address) }),
        ...(body && { "Content-Type": "application/json" }),
      },
      body: body && JSON.stringify(body),
      priority: background ? "low" : "auto",
      signal: stalled.signal,
    });
    // The length of a compressed answer isn't that of the bytes that we are given.
    const sized = !response.headers.has("Content-Encoding");
    const total = sized ? Number(response.headers.get("Content-Length")) : 0;
    if (!background) transfer = new Transfer(total);
    for (const reader = response.body?.getReader(); reader; ) {
      clearTimeout(timer);
      timer = wait();
      const { value } = await reader.read();
      if (!value) break;
      if (transfer) transfer.bytes.value += value.length;
      if (response.ok && options.onChunk) options.onChunk(value);
      else pieces.push(value);
    }
  } catch {
    throw new Refusal(0, UNREACHABLE);
  } finally {
    clearTimeout(timer);
    transfer?.end();
  }
  if (!response.ok) throw refusalIn(response.status, jsonIn(pieces));
  return { pieces, headers: response.headers };
}

/** Null where a proxy or a captive portal has answered with a page of its own. */
function jsonIn(pieces: Bytes[]): unknown {
  const decoder = new TextDecoder();
  try {
    return JSON.parse(pieces.map((piece) => decoder.decode(piece, { stream: true })).join(""));
  } catch {
    return null;
  }
}

export async function request<T>(path: string, token?: string, options?: RequestOptions) {
  const answer = jsonIn((await fetchBody(path, token, options)).pieces);
  if (answer === null) throw new Refusal(0, UNREACHABLE);
  return answer as T;
}

export function campaignPath(campaign: string, rest: string): string {
  return `campaigns/${encodeURIComponent(campaign)}/${rest}`;
}

/** Pages served over plain HTTP have no `crypto.randomUUID`. */
export function randomHex(bytes: number): string {
  return bytesToHex(randomBytes(bytes));
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
