import type { RequestInput, RequestProgress } from '../../../core/api/request-apis.ts';
import type { Bytes } from '../../../core/digest.ts';
import { HostError } from '../../../core/errors.ts';
import { fetchHops, type HttpResponse, headerOf } from '../../platform/http/fetch-hops.ts';
import type { Approvals } from '../approvals/approvals.ts';
import { findPrivateStore } from '../browser/private-call.ts';
import { type Caller, findPage } from '../caller.ts';
import { explainFailure, toHttpRequest } from './http-request.ts';

export type BodyAs = 'text' | 'stream' | 'blob';

/** A message for each piece of a fast download would swamp the page. */
const progressGapMs = 50;
/** Past this, pieces move into the browser's Blob store, which can keep them on disk. */
const maxBufferedBytes = 8 * 1024 * 1024;

export interface Received {
  response: HttpResponse;
  /** Empty where the body went out as progress. */
  blob: Blob;
}

export async function sendRequest(
  approvals: Approvals,
  caller: Caller,
  input: RequestInput,
  bodyAs: BodyAs,
  report: (progress: RequestProgress) => void,
): Promise<Received> {
  const deadline = new AbortController();
  const signal = AbortSignal.any([caller.signal, deadline.signal]);
  const admitted = new Set<string>();
  let remainingMs = input.timeoutMs;
  let startedAt = performance.now();
  let timer: number | undefined;

  // The time that the user takes over a prompt is not the server's.
  async function admit({ hostname }: URL): Promise<void> {
    if (admitted.has(hostname)) return;
    clearTimeout(timer);
    remainingMs -= performance.now() - startedAt;
    await approvals.requireHost({ ...caller, signal }, { kind: 'connect', host: hostname });
    admitted.add(hostname);
    startedAt = performance.now();
    const onTimeout = (): void =>
      deadline.abort(new HostError('timeout', `The request timed out after ${input.timeoutMs} ms.`));
    if (input.timeoutMs > 0) timer = setTimeout(onTimeout, Math.min(remainingMs, 2 ** 31 - 1));
  }

  try {
    const request = await toHttpRequest(input, signal);
    const privateStoreId = request.sendsCookies ? await findPrivateStore(caller) : undefined;
    const page = findPage(caller);
    const partition = input.topLevelSite
      ? { topUrl: input.topLevelSite, isOnly: true }
      : page && { topUrl: page.topUrl ?? page.url, isOnly: false };
    if (/^https?:$/.test(request.url.protocol)) await admit(request.url);
    report({ type: 'open', total: request.body?.size ?? 0 });
    const response = await fetchHops({ ...request, privateStoreId, partition }, admit);
    const mimeType = input.mimeType ?? headerOf(response, 'content-type') ?? '';
    const { status, statusText, url: finalUrl } = response;
    const headers = response.headers.map(([name, value]) => `${name}: ${value}`).join('\r\n');
    // The length of a compressed body says nothing of what will arrive.
    const total = headerOf(response, 'content-encoding') ? 0 : Number(headerOf(response, 'content-length')) || 0;
    report({ type: 'head', status, statusText, finalUrl, headers, mimeType, total });
    return { response, blob: await readBody(response, bodyAs, mimeType, report) };
  } catch (error) {
    throw explainFailure(input.url, error);
  } finally {
    clearTimeout(timer);
  }
}

async function readBody(
  { body }: HttpResponse,
  bodyAs: BodyAs,
  mimeType: string,
  report: (progress: RequestProgress) => void,
): Promise<Blob> {
  const decoder = bodyAs === 'text' ? decoderFor(mimeType) : undefined;
  const stored: Blob[] = [];
  let pieces: Bytes[] = [];
  let [loaded, reported, buffered] = [0, 0, 0];
  let text = '';
  let timer: number | undefined;

  function flush(): void {
    timer = undefined;
    if (loaded > reported || text) report({ type: 'body', loaded, chunk: text || null });
    [reported, text] = [loaded, ''];
  }

  try {
    for await (const piece of body ?? []) {
      loaded += piece.length;
      if (bodyAs === 'stream') {
        report({ type: 'body', loaded, chunk: piece.slice() });
        reported = loaded;
        continue;
      }
      if (decoder) text += decoder.decode(piece, { stream: true });
      else pieces.push(piece);
      buffered += piece.length;
      if (buffered > maxBufferedBytes) {
        stored.push(new Blob(pieces));
        [pieces, buffered] = [[], 0];
        flush();
      }
      if (reported === 0) flush();
      else timer ??= setTimeout(flush, progressGapMs);
    }
    text += decoder?.decode() ?? '';
    flush();
    return new Blob([...stored, ...pieces], { type: mimeType });
  } finally {
    clearTimeout(timer);
  }
}

/** As XMLHttpRequest does: the declared charset, or UTF-8 where that is absent or unknown. */
function decoderFor(mimeType: string): TextDecoder {
  try {
    return new TextDecoder(/charset=["']?([\w-]+)/i.exec(mimeType)?.[1]);
  } catch {
    return new TextDecoder();
  }
}
