import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Connection } from "./connection";
import { Wire } from "./wire.fake";

const SAY = { command: { type: "say", text: "Hello" } };
const heartbeat = { type: "heartbeat", seq: 3, checkpoint: { seq: 3, hash: "h3" } };

function update(seq: number, path: string, value: string) {
  return {
    type: "update",
    entry: { seq, hash: `h${seq}` },
    patch: [{ op: "replace", path, value }],
  };
}

function refusal(id: unknown, status: number) {
  return { type: "refused", id, status, error: { code: "no", message: "Not now." } };
}

function live() {
  const wires: Wire[] = [];
  const dial = () => wires[wires.push(new Wire()) - 1] as unknown as WebSocket;
  const connection = new Connection(dial, () => ({ token: "t" }));
  const wire = () => wires.at(-1) as Wire;
  connection.connect();
  wire().onopen?.();
  const view = { name: "Dusk", you: { seat: "s1", commitment: "c1" } };
  wire().tell({ type: "snapshot", seq: 3, hash: "h3", view });
  wire().tell(heartbeat);
  const redial = () => {
    vi.advanceTimersByTime(3000);
    wire().onopen?.();
  };
  return { connection, wires, wire, redial };
}

beforeEach(() => {
  vi.useFakeTimers();
});
afterEach(() => {
  vi.clearAllTimers();
});

test("a dropped socket resumes from the last entry and resends with the same id", async () => {
  const { connection, wire, redial } = live();
  wire().tell(update(4, "/name", "Dawn"));
  const answer = connection.send(SAY);
  const first = wire().commands;
  wire().onclose?.({ code: 1006 });
  expect(connection.status.value).toBe("lost");
  redial();
  expect(wire().sent).toEqual([{ type: "hello", token: "t", after: { seq: 4, hash: "h4" } }]);
  wire().tell(heartbeat);
  expect(wire().commands).toEqual(first);
  wire().tell({ type: "ack", id: first[0]?.id, seq: 5 });
  expect(await answer).toBe(5);
  expect(connection.view.value?.name).toBe("Dawn");
});

test.each([
  ["a gap", update(5, "/name", "Dawn")],
  ["a patch that doesn't fit", update(4, "/no/such", "Dawn")],
])("%s asks for a snapshot", (_name, frame) => {
  const { connection, wire, redial } = live();
  wire().tell(frame);
  redial();
  expect(wire().sent).toEqual([{ type: "hello", token: "t" }]);
  expect(connection.view.value?.name).toBe("Dusk");
});

test("silence is taken for a dead socket", () => {
  const { connection, wires } = live();
  vi.advanceTimersByTime(12_000);
  expect(connection.status.value).toBe("live");
  vi.advanceTimersByTime(1000);
  expect(wires).toHaveLength(2);
});

test("waking redials only if a heartbeat was missed", () => {
  const { connection, wires } = live();
  connection.wake();
  expect(wires).toHaveLength(1);
  vi.setSystemTime(Date.now() + 60_000);
  connection.wake();
  expect(wires).toHaveLength(2);
});

test("a closed seat is not dialled again", () => {
  const { connection, wires, wire } = live();
  wire().onclose?.({ code: 4401 });
  vi.advanceTimersByTime(60_000);
  connection.wake();
  expect([connection.status.value, wires.length]).toEqual(["shut_out", 1]);
});

test("a store that is down is reported and tried again", () => {
  const { connection, wire } = live();
  void connection.send(SAY);
  const [sent] = wire().commands;
  wire().tell(refusal(sent?.id, 503));
  expect(connection.trouble.value).toBe("Not now.");
  vi.advanceTimersByTime(2000);
  expect(wire().commands).toEqual([sent, sent]);
  wire().tell({ type: "ack", id: sent?.id, seq: 4 });
  expect(connection.trouble.value).toBe("");
});

test("a refusal with no id answers the oldest command", async () => {
  const { connection, wire } = live();
  const answer = connection.send(SAY);
  wire().tell(refusal(null, 400));
  await expect(answer).rejects.toThrow("Not now.");
});
