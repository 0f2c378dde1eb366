import { fromWire, type HostError, toWire } from '../../../core/errors.ts';
import type { LogLine } from '../../../core/log.ts';
import type { FromSupervisor, Job, Program } from '../../../core/protocol/supervisor.ts';
import type { Reply } from '../../../core/rpc/server.ts';
import type { Session } from '../../../core/rpc/session.ts';
import type { OffscreenDocument } from '../../platform/offscreen-document.ts';
import { SupervisorLink } from '../../platform/supervisor-link.ts';

/** The way back to a run that calls the gate. */
export interface RunLink {
  send(reply: Reply): void;
  setAsking(isAsking: boolean): void;
}

export interface RunRequest {
  job: Omit<Job, 'runId'>;
  /** Called only when the sandbox has no Worker for this script. */
  loadProgram(): Promise<Program>;
  onLog(line: LogLine): void;
  /** Called at the run's first call to the gate. The session is closed when the run ends. */
  serve(link: RunLink): Session;
  /** This run's own: listeners that share one take quadratic time in a burst. */
  signal: AbortSignal;
}

interface Run extends RunRequest {
  session?: Session;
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
        for (const runId of this.#runs.keys()) this.#end(runId)?.reject(error);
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
    const run = this.#end(runId);
    if (run) this.#link.send({ type: 'cancel', laneKey: run.job.laneKey, runId });
    run?.reject(error);
  }

  /** Its requests, prompts, monitors and nested runs end with it. */
  #end(runId: number): Run | undefined {
    const run = this.#runs.get(runId);
    this.#runs.delete(runId);
    run?.session?.close();
    return run;
  }

  #receive(message: FromSupervisor): void {
    switch (message.type) {
      case 'need-program':
        void this.#provideProgram(message.laneKey);
        break;
      case 'log':
        this.#runs.get(message.runId)?.onLog(message.line);
        break;
      case 'call':
        void this.#sessionOf(message.runId)?.receive(message.call);
        break;
      case 'value':
        this.#end(message.runId)?.resolve(message.value);
        break;
      case 'error':
        this.#end(message.runId)?.reject(fromWire(message.error));
        break;
    }
  }

  #sessionOf(runId: number): Session | undefined {
    const run = this.#runs.get(runId);
    if (!run) return undefined;
    const { laneKey } = run.job;
    run.session ??= run.serve({
      send: (reply) => this.#link.send({ type: 'reply', laneKey, runId, reply }),
      setAsking: (isAsking) => this.#runs.has(runId) && this.#link.send({ type: 'asking', laneKey, runId, isAsking }),
    });
    return run.session;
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
