import { fromWire, type HostError, toWire } from '../../../core/errors.ts';
import type { LogLine } from '../../../core/log.ts';
import type { FromSupervisor, Job, Program } from '../../../core/protocol/supervisor.ts';
import type { OffscreenDocument } from '../../platform/offscreen-document.ts';
import { SupervisorLink } from '../../platform/supervisor-link.ts';

export interface RunRequest {
  job: Omit<Job, 'runId'>;
  /** Called only when the sandbox has no Worker for this script. */
  loadProgram(): Promise<Program>;
  onLog(line: LogLine): void;
  /** This run's own: listeners that share one take quadratic time in a burst. */
  signal: AbortSignal;
}

interface Run extends RunRequest {
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** The runs that are in the sandbox or wait for it. */
export class Runs {
  readonly #offscreen: OffscreenDocument;
  readonly #link: SupervisorLink;
  readonly #runs = new Map<number, Run>();
  #lastRunId = 0;

  constructor(offscreen: OffscreenDocument) {
    this.#offscreen = offscreen;
    this.#link = new SupervisorLink(offscreen, {
      onMessage: (message) => this.#receive(message),
      onLost: (error) => {
        for (const run of this.#runs.values()) run.reject(error);
        this.#runs.clear();
      },
    });
  }

  warmUp(): void {
    this.#link.warmUp();
  }

  run(request: RunRequest): Promise<unknown> {
    request.signal.throwIfAborted();
    return this.#offscreen.use(
      () =>
        new Promise((resolve, reject) => {
          const runId = ++this.#lastRunId;
          this.#link.send({ type: 'run', job: { ...request.job, runId } });
          this.#runs.set(runId, { ...request, resolve, reject });
          request.signal.addEventListener('abort', () => this.#stop(runId, request.signal.reason));
        }),
    );
  }

  /** Lane keys start with the id of their skill. */
  refuseWaiting(skillId: string, error: HostError): void {
    if (this.#runs.size > 0) this.#link.send({ type: 'refuse-waiting', lanePrefix: skillId, error: toWire(error) });
  }

  #stop(runId: number, error: unknown): void {
    const run = this.#runs.get(runId);
    if (!run) return;
    this.#link.send({ type: 'cancel', laneKey: run.job.laneKey, runId });
    this.#runs.delete(runId);
    run.reject(error);
  }

  #receive(message: FromSupervisor): void {
    if (message.type === 'pong') return;
    if (message.type === 'need-program') {
      void this.#provideProgram(message.laneKey);
      return;
    }
    const run = this.#runs.get(message.runId);
    if (message.type === 'log') {
      run?.onLog(message.line);
      return;
    }
    this.#runs.delete(message.runId);
    if (message.type === 'value') run?.resolve(message.value);
    else run?.reject(fromWire(message.error));
  }

  async #provideProgram(laneKey: string): Promise<void> {
    const isInLane = (run: Run): boolean => run.job.laneKey === laneKey;
    try {
      const program = await this.#runs.values().find(isInLane)?.loadProgram();
      if (program) this.#link.send({ type: 'program', laneKey, program });
    } catch (error) {
      for (const [runId, run] of this.#runs) if (isInLane(run)) this.#stop(runId, error);
    }
  }
}
