import type { RequestInput } from '../../../core/api/request-apis.ts';
import type { Bytes } from '../../../core/digest.ts';
import { HostError } from '../../../core/errors.ts';
import { fetchHops, type HttpResponse } from '../../platform/http/fetch-hops.ts';
import type { Approvals } from '../approvals/approvals.ts';
import type { ScriptCaller } from '../caller.ts';
import { explainFailure, toHttpRequest } from './http-request.ts';

interface OpenBody {
  url: string;
  reader: ReadableStreamDefaultReader<Bytes>;
  stop: AbortController;
}

/** The responses that runs have fetched and not yet read to the end. They go with their run. */
export class Fetches {
  readonly #approvals: Approvals;
  readonly #bodies = new WeakMap<AbortSignal, Map<number, OpenBody>>();
  #lastHandle = 0;

  constructor(approvals: Approvals) {
    this.#approvals = approvals;
  }

  async open(
    caller: ScriptCaller,
    input: Pick<RequestInput, 'url' | 'method' | 'headers' | 'body' | 'redirect'>,
  ): Promise<Omit<HttpResponse, 'body'> & { handle: number }> {
    const stop = new AbortController();
    const signal = AbortSignal.any([caller.signal, caller.lifetime, stop.signal]);
    const admit = ({ hostname }: URL): Promise<void> =>
      this.#approvals.requireHost(caller, { kind: 'connect', host: hostname });
    const { body, headers, ...head } = await toHttpRequest(
      { ...input, isBinary: false, isAnonymous: true, timeoutMs: 0 },
      signal,
    )
      .then((request) => fetchHops(request, admit))
      .catch((error: unknown) => Promise.reject(explainFailure(input.url, error)));

    const handle = ++this.#lastHandle;
    if (body) this.#bodiesOf(caller).set(handle, { url: input.url, reader: body.getReader(), stop });
    return { ...head, handle, headers: headers.filter(([name]) => name !== 'set-cookie') };
  }

  async read(caller: ScriptCaller, handle: number): Promise<Bytes | null> {
    const body = this.#bodiesOf(caller).get(handle);
    if (!body) return null;
    const { value } = await body.reader.read().catch((error: unknown) => {
      this.close(caller, handle);
      throw explainFailure(body.url, error);
    });
    if (!value) this.close(caller, handle);
    // A view would take its whole buffer along.
    return value?.slice() ?? null;
  }

  close(caller: ScriptCaller, handle: number): void {
    this.#bodiesOf(caller).get(handle)?.stop.abort(new HostError('cancelled', 'The response was closed.'));
    this.#bodiesOf(caller).delete(handle);
  }

  #bodiesOf({ lifetime }: ScriptCaller): Map<number, OpenBody> {
    const bodies = this.#bodies.get(lifetime) ?? new Map<number, OpenBody>();
    this.#bodies.set(lifetime, bodies);
    return bodies;
  }
}
