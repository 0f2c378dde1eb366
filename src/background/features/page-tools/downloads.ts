import type { Download } from '../../../core/api/page-tool-apis.ts';
import { HostError, messageOf } from '../../../core/errors.ts';
import { formatBytes, limits } from '../../../core/limits.ts';
import type { CaughtFile } from '../../../core/protocol/driver.ts';
import { fetchHops, type Header, headerOf } from '../../platform/http/fetch-hops.ts';
import type { Send } from '../../platform/tabs/debugger.ts';
import { suggestedName } from '../requests/file-name.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Turn } from './drives.ts';

interface Paused {
  requestId: string;
  frameId: string;
  request: { url: string };
  responseStatusCode?: number;
  responseHeaders?: { name: string; value: string }[];
}

/** What the browser shows rather than saves. It would show a PDF too, but in a viewer that cannot be read. */
const shownTypes =
  /^(text\/(html|plain|xml|css|javascript)|image\/|audio\/|video\/|multipart\/|application\/(.*\+)?(json|xml|javascript)|$)/i;

/** Puts into the workspace what the steps of one call make the tab download. */
export class Downloads {
  readonly saved: Download[] = [];
  readonly problems: string[] = [];
  count = 0;
  pending = 0;
  readonly #turn: Turn;
  readonly #workspace: Workspace;
  readonly #privateStoreId: string | undefined;

  constructor(turn: Turn, workspace: Workspace, privateStoreId: string | undefined) {
    this.#turn = turn;
    this.#workspace = workspace;
    this.#privateStoreId = privateStoreId;
  }

  /** An extension cannot read the browser's downloads, and a link may work only once. So the response itself is taken. */
  async intercept(): Promise<void> {
    const { drive, signal } = this.#turn;
    const { send } = drive;
    if (!send) return;
    // A request is cancelled with its page.
    drive.debugger.watch(
      drive.tabId,
      (method, params) =>
        method === 'Fetch.requestPaused' && this.#onPaused(send, params as unknown as Paused).catch(() => {}),
      signal,
    );
    signal.addEventListener('abort', () => send('Fetch.disable').catch(() => {}));
    await send('Fetch.enable', { patterns: [{ resourceType: 'Document', requestStage: 'Response' }] }).catch(() => {});
  }

  take(file: CaughtFile): void {
    if ('url' in file) this.fetch(file.url, file.name);
    else void this.#save(async () => new File([file.content], suggestedName({ url: 'data:', headers: [] }, file.name)));
  }

  /** With the user's cookies. `mime` is what the browser got for the same URL. */
  fetch(url: string, name = '', mime = ''): void {
    const { access, signal } = this.#turn;
    void this.#save(async () => {
      const request = {
        url: new URL(url),
        method: 'GET',
        headers: [],
        sendsCookies: true,
        redirect: 'follow' as const,
        signal,
        privateStoreId: this.#privateStoreId,
      };
      const response = await fetchHops(request, ({ href }) => access.require(href));
      if (response.status !== 200) throw new Error(`the server answered ${response.status}.`);
      if (/html/.test(headerOf(response, 'content-type') ?? '') && mime && !/html/.test(mime))
        throw new Error('it cannot be fetched a second time. It is among the browser’s own downloads.');
      return new File(await gather(response.body ?? []), suggestedName(response, name));
    });
  }

  async #onPaused(
    send: Send,
    { requestId, request, responseStatusCode, responseHeaders = [], frameId }: Paused,
  ): Promise<void> {
    const headers = responseHeaders.map(({ name, value }): Header => [name, value]);
    const isAttached = /^\s*attachment/i.test(headerOf({ headers }, 'content-disposition') ?? '');
    const type = headerOf({ headers }, 'content-type') ?? '';
    const isShown =
      shownTypes.test(type) ||
      (/pdf/.test(type) && !(await this.#turn.drive.debugger.isTopFrame(this.#turn.drive.tabId, frameId)));
    if (responseStatusCode !== 200 || (!isAttached && isShown)) return send('Fetch.continueRequest', { requestId });
    await this.#save(async () => {
      await this.#turn.access.require(request.url);
      const { stream } = await send<{ stream: string }>('Fetch.takeResponseBodyAsStream', { requestId });
      const parts = await gather(readStream(send, stream)).finally(() => send('IO.close', { handle: stream }));
      const file = new File(parts, suggestedName({ url: request.url, headers }));
      // The debugger's stream ends the same way when the connection breaks.
      const size = headerOf({ headers }, 'content-encoding') ? 0 : Number(headerOf({ headers }, 'content-length'));
      if (file.size < size) throw new Error(`the connection broke after ${file.size} of ${size} bytes.`);
      return file;
    });
    await send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
  }

  async #save(read: () => Promise<File>): Promise<void> {
    this.count++;
    this.pending++;
    try {
      const file = await read();
      this.saved.push(await this.#workspace.add(`downloads/${file.name || 'download'}`, file));
    } catch (error) {
      this.problems.push(`A download was not saved: ${messageOf(error)}`);
    }
    this.pending--;
  }
}

async function* readStream(send: Send, handle: string): AsyncGenerator<Uint8Array> {
  for (let isAtEnd = false; !isAtEnd; ) {
    const { data, base64Encoded, eof } = await send<{ data: string; base64Encoded?: boolean; eof: boolean }>(
      'IO.read',
      { handle, size: 2 ** 20 },
    );
    yield base64Encoded ? Uint8Array.fromBase64(data) : new TextEncoder().encode(data);
    isAtEnd = eof;
  }
}

async function gather(chunks: AsyncIterable<Uint8Array> | Uint8Array[]): Promise<Blob[]> {
  const parts: Blob[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > limits.pageFileBytes)
      throw new HostError('limit_exceeded', `it is larger than ${formatBytes(limits.pageFileBytes)}.`);
    parts.push(new Blob([chunk as Uint8Array<ArrayBuffer>]));
  }
  return parts;
}
