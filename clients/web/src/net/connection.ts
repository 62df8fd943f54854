/** The live socket: it keeps the view current, and sees each command through to its answer. */
import { batch, signal } from "@preact/signals";
import {
  existsIn,
  immutableJSONPatch,
  type JSONPatchDocument,
  type JSONPatchOperation,
  parsePath,
} from "immutable-json-patch";
import type {
  Bookmark,
  Documents,
  Envelope,
  Gesture,
  Hello,
  Refused,
  Update,
  View,
} from "../protocol";
import { Refusal, randomHex } from "./api";

export type ServerFrame = NonNullable<Documents["server_frame"]>;
export type Status = "connecting" | "live" | "lost" | "shut_out" | "gone";
export type Order = Omit<Envelope, "id">;

const FINAL_CLOSES: Record<number, Status> = { 4401: "shut_out", 4404: "gone" };
const HEARTBEAT_MS = 5000;
const SILENCE_MS = 2.5 * HEARTBEAT_MS;
const LONGEST_PAUSE_MS = 3000;
const RETRY_MS = 2000;

/** Keeps each command until it is answered, for a page that is closed before then. */
export interface Shelf {
  hold(id: string, order: Order, inCup?: boolean): void;
  release(id: string): void;
}

interface Unanswered {
  order: Order;
  resolve(seq: number): void;
  reject(refusal: Refusal): void;
}

/** The library passes over a path that isn't there, which would leave us out of step unawares. */
function before(view: unknown, { op, path }: JSONPatchOperation) {
  if (op !== "add" && !existsIn(view, parsePath(view, path))) throw new Error(`No ${path}`);
  return {};
}

export class Connection {
  readonly status = signal<Status>("connecting");
  readonly view = signal<View | null>(null);
  readonly seq = signal(0);
  readonly online = signal<string[]>([]);
  /** Why the server can't take commands just now. They are sent again until it can. */
  readonly trouble = signal("");
  stopped = false;

  private socket?: WebSocket;
  private position?: Bookmark;
  private timer?: ReturnType<typeof setTimeout>;
  private heardAt = 0;
  private failures = 0;
  private readonly unanswered = new Map<string, Unanswered>();
  private readonly listeners: ((frame: ServerFrame) => void)[] = [];

  constructor(
    private readonly dial: () => WebSocket,
    private readonly greeting: () => Omit<Hello, "type" | "after">,
    readonly shelf?: Shelf,
  ) {}

  /** A listener hears each frame once the view has taken it in. */
  listen(listener: (frame: ServerFrame) => void): void {
    this.listeners.push(listener);
  }

  connect(): void {
    this.hangUp();
    if (this.stopped) return;
    if (this.status.value === "live") this.status.value = "connecting";
    const socket = this.dial();
    this.socket = socket;
    socket.onopen = () => this.write({ type: "hello", ...this.greeting(), after: this.position });
    socket.onmessage = ({ data }) => batch(() => this.hear(JSON.parse(data)));
    socket.onclose = ({ code }) => this.lose(FINAL_CLOSES[code]);
    this.expectWord();
  }

  get heardLately(): boolean {
    return Date.now() - this.heardAt <= HEARTBEAT_MS + 1000;
  }

  /** After a sleep the socket may look open and be dead. */
  wake(): void {
    if (!this.heardLately || this.status.value === "lost") this.connect();
  }

  stop(): void {
    this.stopped = true;
    this.hangUp();
  }

  /** Gives the entry's seq once the view shows it, however many reconnections that takes. */
  send(order: Order, id = randomHex(12)): Promise<number> {
    return new Promise((resolve, reject) => {
      this.shelf?.hold(id, order);
      this.unanswered.set(id, { order, resolve, reject });
      this.transmit(id);
    });
  }

  /** A drag or a ping. One that can't go now is of no use later. */
  gesture(gesture: Omit<Gesture, "type">): void {
    if (this.status.value === "live") this.write({ type: "gesture", ...gesture });
  }

  write(frame: object): void {
    this.socket?.send(JSON.stringify(frame));
  }

  private transmit(id: string): void {
    const order = this.unanswered.get(id)?.order;
    if (order && this.status.value === "live") this.write({ type: "command", id, ...order });
  }

  private hear(frame: ServerFrame): void {
    this.expectWord();
    switch (frame.type) {
      case "snapshot":
        this.stand(frame, frame.view as View);
        break;
      case "update":
        if (!this.advance(frame)) {
          this.position = undefined;
          this.lose();
          return;
        }
        break;
      case "heartbeat":
        this.caughtUp();
        break;
      case "presence":
        this.online.value = frame.seats;
        break;
      case "ack":
        this.answered(frame.id)?.resolve(frame.seq);
        break;
      case "refused":
        this.refused(frame);
        break;
    }
    for (const listener of this.listeners) listener(frame);
  }

  private stand({ seq, hash }: Bookmark, view: View): void {
    this.position = { seq, hash };
    this.seq.value = seq;
    this.view.value = view;
  }

  /** False if the update doesn't follow from what we have, so that only a snapshot will do. */
  private advance({ entry, patch }: Update): boolean {
    if (entry.seq !== this.seq.value + 1) return false;
    try {
      this.stand(
        entry,
        immutableJSONPatch(this.view.value, patch as JSONPatchDocument, { before }),
      );
      return true;
    } catch {
      return false;
    }
  }

  private caughtUp(): void {
    if (this.status.value === "live") return;
    this.status.value = "live";
    this.failures = 0;
    for (const id of this.unanswered.keys()) this.transmit(id);
  }

  private refused(frame: Refused): void {
    // Commands are taken in order, so one that couldn't be read is the oldest unanswered.
    const id = frame.id ?? this.unanswered.keys().next().value ?? "";
    if (frame.status === 503) {
      this.trouble.value = frame.error.message;
      setTimeout(() => this.transmit(id), RETRY_MS);
    } else {
      this.answered(id)?.reject(new Refusal(frame.status, frame.error));
    }
  }

  private answered(id: string): Unanswered | undefined {
    const waiting = this.unanswered.get(id);
    this.unanswered.delete(id);
    this.shelf?.release(id);
    this.trouble.value = "";
    return waiting;
  }

  private expectWord(): void {
    this.heardAt = Date.now();
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.lose(), SILENCE_MS);
  }

  private lose(final?: Status): void {
    this.hangUp();
    this.status.value = final ?? "lost";
    if (final) this.stopped = true;
    // The jitter keeps every device from knocking at once after a restart.
    const pause =
      Math.min(LONGEST_PAUSE_MS, 200 * 2 ** this.failures++) * (0.5 + Math.random() / 2);
    this.timer = setTimeout(() => this.connect(), pause);
  }

  private hangUp(): void {
    clearTimeout(this.timer);
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = this.socket.onclose = null;
    this.socket.close();
    this.socket = undefined;
  }
}
