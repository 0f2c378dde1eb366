import { afterEach, beforeEach, vi } from 'vitest';
import { Pool } from '../../../../src/sandbox/supervisor/pool.ts';

export function useFakeClock() {
  beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] }));
  afterEach(() => void vi.useRealTimers());
}

export const pass = (ms) => void vi.advanceTimersByTime(ms);

/** Answers as the runtime does, a millisecond later. A run with no `takesMs` goes on until the test ends it. */
class FakeWorker {
  received = [];
  isTerminated = false;
  isStuck = false;
  /** The arguments of the run that it has begun. */
  running;

  constructor(program) {
    this.lane = program.script.name;
  }

  postMessage(message) {
    this.received.push(message);
    setTimeout(() => {
      if (this.isStuck || this.isTerminated) return;
      if (message.type === 'ping') this.say({ type: 'pong' });
      if (message.type !== 'run') return;
      const { takesMs, tookMs = takesMs } = message.args;
      this.running = message.args;
      this.say({ type: 'started' });
      if (takesMs !== undefined) setTimeout(() => this.finish(tookMs), takesMs);
    }, 1);
  }

  finish(tookMs = 1000) {
    this.running = undefined;
    this.say({ type: 'value', value: 'done', tookMs });
  }

  say(data) {
    this.onmessage?.({ data });
  }

  terminate() {
    this.isTerminated = true;
  }
}

/** The real pool between fake Workers and a stand-in for the service worker. */
export class FakePool {
  sent = [];
  workers = [];
  mostAlive = 0;
  #outcomes = new Map();
  #onEnd = new Map();
  #runs = 0;

  pool = new Pool(
    (message) => this.#receive(message),
    (program) => {
      const worker = new FakeWorker(program);
      this.workers.push(worker);
      this.mostAlive = Math.max(this.mostAlive, this.alive().length);
      return worker;
    },
  );

  /** Gives the run's id. */
  run(laneKey, { timeoutSeconds = 3600, nestingDepth = undefined, onEnd = undefined, ...args } = {}) {
    const runId = ++this.#runs;
    this.#onEnd.set(runId, onEnd);
    this.pool.submit({ runId, laneKey, scriptName: laneKey, timeoutSeconds, nestingDepth, args: { runId, ...args } });
    return runId;
  }

  burst(count, laneKey, options = {}) {
    return Array.from({ length: count }, () => this.run(laneKey, options));
  }

  /** One run in each of so many lanes. */
  spread(count, prefix, options = {}) {
    return Array.from({ length: count }, (_, index) => this.run(`${prefix}${index}`, options));
  }

  alive(lanePrefix = '') {
    return this.workers.filter(({ isTerminated, lane }) => !isTerminated && lane.startsWith(lanePrefix));
  }

  workerOf(runId) {
    return this.alive().find(({ running }) => running?.runId === runId);
  }

  /** `done`, the code of an error, `running`, or else `waiting`. */
  stateOf = (runId) => this.#outcomes.get(runId) ?? (this.workerOf(runId) ? 'running' : 'waiting');

  tally(runIds) {
    const counts = {};
    for (const state of runIds.map(this.stateOf)) counts[state] = (counts[state] ?? 0) + 1;
    return counts;
  }

  sentOf(type) {
    return this.sent.filter((message) => message.type === type);
  }

  #receive(message) {
    this.sent.push(message);
    const { type, laneKey, runId, value, error } = message;
    if (type === 'need-program') setTimeout(() => this.pool.provide(laneKey, { script: { name: laneKey } }), 1);
    if (type !== 'value' && type !== 'error') return;
    if (this.#outcomes.has(runId)) throw new Error(`Run ${runId} ended twice.`);
    this.#outcomes.set(runId, value ?? error.code);
    const onEnd = this.#onEnd.get(runId);
    if (onEnd) setTimeout(onEnd, 1);
  }
}
