import { bytesToHex, randomBytes } from "@noble/hashes/utils.js";
import type { Failure } from "../protocol";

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

const UNREACHABLE = {
  code: "unreachable",
  message: "The server isn't answering. Check your connection, then try again.",
};
const PATIENCE_MS = 20_000;

/** A GET or, given a body, a POST. */
export async function request<T>(path: string, token?: string, body?: object): Promise<T> {
  let response: Response;
  let answer: unknown;
  try {
    response = await fetch(`api/v1/${path}`, {
      method: body ? "POST" : "GET",
      headers: {
        ...(token && { Authorization: `Bearer ${token}` }),
        ...(body && { "Content-Type": "application/json" }),
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    answer = await response.json();
  } catch {
    throw new Refusal(0, UNREACHABLE);
  }
  if (response.ok) return answer as T;
  throw new Refusal(response.status, (answer as Partial<Failure>).error ?? UNREACHABLE);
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
