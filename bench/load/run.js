// A spell of play. A command is done when the last socket of its table has heard of it.

import { setTimeout as sleep } from "node:timers/promises";

const MOST_MS = 900_000;
const DRAIN_MS = 120_000;

export class Run {
  #latencies = [];
  #owed = 0;
  #stopped = false;
  #latest = 0;
  #began = performance.now();
  #ended = this.#began;
  #cpu = process.cpuUsage();

  // With a `rate`, commands fall due at random whether or not the server keeps up. Without one,
  // each table sends its next command as soon as the last is done, `most` times.
  constructor(tables, rate, most = Infinity) {
    this.tables = tables;
    for (const table of tables) {
      const due = [];
      let done = 0;
      table.bytes = table.rolls = 0;
      table.fallDue = (now) => {
        this.#owed++;
        if (due.push(now) === 1) table.play();
      };
      table.onDone = () => {
        const now = performance.now();
        this.#ended = now;
        this.#owed--;
        this.#latencies.push(now - due.shift());
        if (due.length) table.play();
        else if (!rate && !this.#stopped && ++done < most) table.fallDue(now);
      };
      if (!rate) table.fallDue(performance.now());
    }
    this.limit = setTimeout(() => {
      throw new Error("Nobody stopped this run.");
    }, MOST_MS);
    if (rate) this.#arrive(rate);
  }

  // The same seeded Poisson arrivals for every system, dealt to the tables in turn.
  async #arrive(rate) {
    let [seed, next, turn] = [20_240_607, this.#began, 0];
    while (!this.#stopped) {
      for (const now = performance.now(); next <= now; turn++) {
        this.#latest = Math.max(this.#latest, now - next);
        this.tables[turn % this.tables.length].fallDue(now);
        seed = (seed * 48_271) % 2_147_483_647;
        next -= (Math.log(seed / 2_147_483_647) * 1000) / rate;
      }
      await sleep(Math.max(1, next - performance.now()));
    }
  }

  stop() {
    this.#stopped = true;
    return this.drained();
  }

  async drained() {
    const deadline = performance.now() + DRAIN_MS;
    while (this.#owed || this.tables.some((table) => table.unacknowledged)) {
      if (performance.now() > deadline) throw new Error("Some commands were never answered.");
      await sleep(2);
    }
    clearTimeout(this.limit);
    const { user, system } = process.cpuUsage(this.#cpu);
    const total = (field) => this.tables.reduce((sum, table) => sum + table[field], 0);
    return {
      seconds: (this.#ended - this.#began) / 1000,
      latencies: this.#latencies,
      rolls: total("rolls"),
      received: total("bytes"),
      generator_cpu: (user + system) / 1e6,
      generator_late: this.#latest,
    };
  }
}
