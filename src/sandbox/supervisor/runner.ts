import { toWire, type WireError } from '../../core/errors.ts';
import { limits } from '../../core/limits.ts';
import { idleLifetimeMs } from '../../core/protocol/offscreen.ts';
import type { FromSupervisor, Job, Program } from '../../core/protocol/supervisor.ts';
import { type FromWorker, fromWorkerSchema, type ToWorker } from '../../core/protocol/worker.ts';
import { assertSendable } from '../../core/sendable.ts';
import { takeFreshWorker } from './spare-worker.ts';
import { withDomParser } from './with-dom-parser.ts';

/**
 * One Worker, which runs one call at a time. Every state has one timer that leads out of it.
 *
 *   starting  Has been sent a job. A warm Worker that does not confirm it is stuck in, or spoiled by, what
 *             an earlier run left behind. The job never began, so it goes back to the queue.
 *   running   Until the result, or the deadline.
 *   idle      Is pinged now and then, and ends when it is silent, spoiled or old.
 */
type State = { name: 'starting' | 'running'; job: Job } | { name: 'idle'; retireAt: number } | { name: 'dead' };

const freshStartMs = 20_000;
const answerMs = 500;
const firstPingMs = 250;
const pingIntervalMs = 1000;
const maxMessagesPerRun = limits.logLinesPerRun + 10;

export interface RunnerEvents {
  send(message: FromSupervisor): void;
  /** The Runner can take another job. */
  onFree(runner: Runner): void;
  onDeath(runner: Runner, unstarted?: Job): void;
}

export class Runner {
  readonly #worker = takeFreshWorker();
  readonly #events: RunnerEvents;
  #state: State = { name: 'idle', retireAt: 0 };
  #timer: number | undefined;
  #messages = 0;
  #isWarm = false;

  constructor(program: Program, events: RunnerEvents) {
    this.#events = events;
    this.#worker.onmessage = ({ data }) => this.#receive(data);
    this.#worker.onmessageerror = () =>
      this.#fail({ code: 'unsendable', message: 'The result cannot be sent: it cannot be copied.' });
    this.#post({ type: 'load', program: withDomParser(program) });
  }

  get job(): Job | undefined {
    return 'job' in this.#state ? this.#state.job : undefined;
  }

  get isBooting(): boolean {
    return !this.#isWarm;
  }

  start(job: Job): void {
    this.#state = { name: 'starting', job };
    this.#messages = 0;
    if (this.#isWarm) this.#after(answerMs, () => this.terminate(job));
    else
      this.#after(freshStartMs, () =>
        this.#fail({ code: 'crashed', message: 'The sandbox could not start a Worker.' }),
      );
    this.#post({ type: 'run', args: job.args });
  }

  terminate(unstarted?: Job): void {
    this.#state = { name: 'dead' };
    clearTimeout(this.#timer);
    this.#worker.onmessage = this.#worker.onmessageerror = null;
    this.#worker.terminate();
    this.#events.onDeath(this, unstarted);
  }

  #receive(data: unknown): void {
    const state = this.#state;
    const { data: message } = fromWorkerSchema.safeParse(data);
    if (!message || ++this.#messages > maxMessagesPerRun) {
      this.#fail({
        code: 'limit_exceeded',
        message: 'The script was stopped for sending messages that the sandbox does not take.',
      });
    } else if (message.type === 'spoiled' && state.name !== 'running') {
      this.terminate(this.job);
    } else if (message.type === 'pong' && state.name === 'idle') {
      if (performance.now() < state.retireAt) this.#pingAfter(pingIntervalMs);
      else this.terminate();
    } else if (message.type === 'started' && state.name === 'starting') {
      this.#beginRun(state.job);
    } else if (state.name === 'running') {
      this.#receiveFromRun(state.job, message);
    }
  }

  #beginRun(job: Job): void {
    this.#state = { name: 'running', job };
    this.#isWarm = true;
    this.#after(job.timeoutSeconds * 1000, () =>
      this.#fail({
        code: 'timeout',
        message: `SkillScript "${job.scriptName}" timed out after ${job.timeoutSeconds}s`,
      }),
    );
  }

  #receiveFromRun({ runId }: Job, message: FromWorker): void {
    if (message.type === 'log') {
      this.#events.send({ type: 'log', runId, line: message.line });
    } else if (message.type === 'value') {
      try {
        assertSendable(message.value, 'The result');
        this.#events.send({ type: 'value', runId, value: message.value });
      } catch (error) {
        this.#events.send({ type: 'error', runId, error: toWire(error) });
      }
      this.#rest();
    } else if (message.type === 'error') {
      this.#events.send({ type: 'error', runId, error: message.error });
      this.#rest();
    }
  }

  #rest(): void {
    this.#state = { name: 'idle', retireAt: performance.now() + idleLifetimeMs };
    this.#pingAfter(firstPingMs);
    this.#events.onFree(this);
  }

  #pingAfter(delayMs: number): void {
    this.#messages = 0;
    this.#after(delayMs, () => {
      this.#post({ type: 'ping' });
      this.#after(answerMs, () => this.terminate());
    });
  }

  #fail(error: WireError): void {
    if (this.job) this.#events.send({ type: 'error', runId: this.job.runId, error });
    this.terminate();
  }

  #after(delayMs: number, action: () => void): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(action, delayMs);
  }

  #post(message: ToWorker): void {
    this.#worker.postMessage(message);
  }
}
