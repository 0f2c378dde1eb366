import type { BrowserContext } from 'playwright-core';
import type { Call } from '../../core/api/contract.ts';
import type { PageApis } from '../../core/api/page-apis.ts';
import { createClient } from '../../core/rpc/client.ts';
import type { Reply } from '../../core/rpc/server.ts';

interface PageGlobals {
  chrome: {
    runtime: {
      connect(): {
        postMessage(message: unknown): void;
        onMessage: { addListener(listener: (reply: unknown) => void): void };
        onDisconnect: { addListener(listener: () => void): void };
      };
    };
  };
  port?: ReturnType<PageGlobals['chrome']['runtime']['connect']>;
  receive(reply: unknown): void;
}

export interface Client {
  call: Call<PageApis>;
  origin: string;
  close(): Promise<void>;
}

/** Calls the service worker as the extension's own pages do, through a tab of its origin. */
export async function connect(context: BrowserContext, extensionId: string): Promise<Client> {
  const origin = `chrome-extension://${extensionId}`;
  const page = await context.newPage();
  await page.goto(`${origin}/manifest.json`);
  let receive: (reply: Reply | null) => void = () => {};
  await page.exposeFunction('receive', (reply: Reply | null) => receive(reply));

  const { call } = createClient<PageApis>((onReply, closed) => {
    receive = (reply) => (reply ? onReply(reply) : closed());
    page.once('close', closed);
    return {
      close(): void {},
      send: (request) =>
        void toJson(request)
          .then((json) => page.evaluate(post, json))
          .catch(closed),
    };
  });
  return { call, origin, close: () => page.close() };
}

/** A Blob cannot be handed to a page, so it goes as base64. */
async function toJson(request: unknown): Promise<[json: string, blobs: string[]]> {
  const blobs: Blob[] = [];
  const json = JSON.stringify(request, (key, value: unknown) =>
    key === 'content' && value instanceof Blob ? { $blob: blobs.push(value) - 1 } : value,
  );
  return [json, await Promise.all(blobs.map(async (blob) => Buffer.from(await blob.arrayBuffer()).toString('base64')))];
}

/** Runs in the page. */
function post([json, blobs]: [string, string[]]): void {
  const page = globalThis as unknown as PageGlobals;
  const { fromBase64 } = Uint8Array as unknown as { fromBase64(text: string): Uint8Array<ArrayBuffer> };
  if (!page.port) {
    page.port = page.chrome.runtime.connect();
    page.port.onMessage.addListener((reply) => page.receive(reply));
    page.port.onDisconnect.addListener(() => page.receive(null));
  }
  const message: object = JSON.parse(json, (_, value: { $blob?: number } | null) => {
    const base64 = blobs[value?.$blob ?? -1];
    return base64 === undefined ? value : new Blob([fromBase64(base64)]);
  });
  // JSON leaves out an input that is undefined.
  page.port.postMessage({ input: undefined, ...message });
}
