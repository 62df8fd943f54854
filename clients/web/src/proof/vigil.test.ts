/** Whole tabs, with their sockets, cups and shared storage, against the servers of the vectors. */
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import file from "../../../../tests/vectors/protocol.json";
import { Connection } from "../net/connection";
import { Cup } from "../net/cup";
import { Wire } from "../net/wire.fake";
import type { Entry } from "../protocol";
import { Vigil } from "./vigil";
import { Opened } from "./watch";

const random = vi.hoisted(() => ({ nonce: "", ids: 0 }));
vi.mock("../net/api", async (original) => ({
  ...(await original<object>()),
  randomHex: (bytes: number) => (bytes === 32 ? random.nonce : `id${random.ids++}`),
}));

const ACT = { type: "act" };
const settle = (milliseconds = 0) => vi.advanceTimersByTimeAsync(milliseconds);

// biome-ignore lint/suspicious/noExplicitAny: each step has its own shape
function stepsOf(name: string): any[] {
  return file.tables.find((table) => table.name === name)?.steps ?? [];
}

/** Ana's tab, on a server whose log is `log` and which signs its head with `checkpoint`. */
async function tab(log: Entry[], checkpoint: object, failures = 0) {
  const wire = new Wire();
  const connection = new Connection(
    () => wire as unknown as WebSocket,
    () => ({ token: "t" }),
  );
  let failed = 0;
  const vigil = new Vigil("k1:s2", connection, async (after) => {
    if (failed++ < failures) throw new Error("Unreachable");
    return log.slice(after, after + 1);
  });
  const first = new Opened(log[0] as Entry);
  const view = {
    key: first.events("key_published")[0]?.key,
    you: { seat: "s2", commitment: first.events("dice_committed")[1]?.commitment },
  };
  connection.connect();
  wire.tell({ type: "snapshot", seq: log.length, hash: log.at(-1)?.hash, view });
  wire.tell({ type: "heartbeat", checkpoint });
  await settle();
  const found = () => vigil.use(({ memory }) => memory.findings.map(({ code }) => code));
  return { wire, vigil, found, cup: new Cup(connection, vigil) };
}

function refuse(wire: Wire, code: string) {
  const id = wire.commands.at(-1)?.id;
  wire.tell({ type: "refused", id, status: 409, error: { code, message: "Not now." } });
}

const [{ entry: start }, { send }, { entry: rolled }, , { checkpoint: afterRoll }] =
  stepsOf("an honest roll");
const atStart = stepsOf("history rewound").at(-1).checkpoint;

beforeEach(() => {
  vi.useFakeTimers();
  const stored = new Map<string, string>();
  vi.stubGlobal("localStorage", {
    getItem: (key: string) => stored.get(key) ?? null,
    setItem: (key: string, value: string) => stored.set(key, value),
  });
  random.nonce = send.nonce;
});
afterEach(() => {
  vi.clearAllTimers();
});

test("a nonce outlasts a refusal and a reload, and rolls go one at a time", async () => {
  const { wire, cup } = await tab([start], atStart);
  const refused = expect(cup.roll(ACT, send)).rejects.toThrow("Not now.");
  void cup.roll(ACT, send);
  await settle();
  expect(wire.commands).toMatchObject([{ nonce: send.nonce, commitment: send.commitment }]);
  random.nonce = "another";
  refuse(wire, "no");
  await refused;
  const reloaded = await tab([start], atStart);
  void reloaded.cup.roll(ACT, send);
  await settle();
  const nonces = [...wire.commands, ...reloaded.wire.commands].map(({ nonce }) => nonce);
  expect(nonces).toEqual([send.nonce, send.nonce, send.nonce]);
});

test("real dice expose no nonce", async () => {
  const { wire, cup } = await tab([start], atStart);
  void cup.roll(ACT, { faces: [4] });
  await settle();
  expect(wire.commands).toEqual([
    { type: "command", id: expect.any(String), command: ACT, faces: [4] },
  ]);
});

test("two tabs that roll at once accuse nobody, and the later one rolls afresh", async () => {
  const [one, two] = [await tab([start], atStart), await tab([start], atStart)];
  void one.cup.roll(ACT, send);
  void two.cup.roll(ACT, { terms: { pool: 5 } });
  await settle();
  random.nonce = "the next";
  const patch = [{ op: "replace", path: "/you/commitment", value: "c2" }];
  for (const { wire } of [two, one]) wire.tell({ type: "update", entry: rolled, patch });
  one.wire.tell({ type: "ack", id: one.wire.commands[0]?.id, seq: 2 });
  refuse(two.wire, "stale_commitment");
  await settle();
  expect(one.found()).toEqual(["nonce_exposed"]);
  expect(two.wire.commands.at(-1)).toMatchObject({ nonce: "the next", commitment: "c2" });
  expect(one.vigil.memory.value.sent[0]).toMatchObject({ terms: send.terms, seq: 2 });
});

test("entries that were missed are read and checked, however often reading fails", async () => {
  await tab([start], atStart);
  const { vigil, found } = await tab([start, rolled], afterRoll, 2);
  expect([vigil.behind.value, vigil.checkpoint]).toEqual([1, atStart]);
  await settle(6000);
  expect([vigil.behind.value, vigil.checkpoint, found()]).toEqual([0, afterRoll, []]);
  expect(vigil.memory.value.checked.map(([seq]) => seq)).toEqual([2]);
});

test("a face that was changed while the device was away is caught", async () => {
  await tab([start], atStart);
  const { found } = await tab([start, stepsOf("a changed face")[2].entry], atStart);
  expect(found()).toEqual(["wrong_dice"]);
});

test("a witness tells the table once if a heartbeat passes and its answer is unused", async () => {
  const { wire, found } = await tab([start], atStart);
  const { nonce, ...asked } = stepsOf("a dropped witnessed roll")[1].witness;
  random.nonce = nonce;
  wire.tell({ type: "witness_request", id: "w1", ...asked });
  expect(wire.sent.at(-1)).toEqual({ type: "witness_answer", id: "w1", nonce });
  const reports = [];
  for (const _ of [1, 2, 3]) {
    await settle(5000);
    wire.tell({ type: "heartbeat", checkpoint: atStart });
    await settle();
    reports.push(wire.commands.length);
  }
  expect(reports).toEqual([0, 1, 1]);
  expect(wire.commands[0]?.command).toEqual({ type: "report_unused_witness", ...asked });
  expect(found()).toEqual(["witness_unused"]);
});
