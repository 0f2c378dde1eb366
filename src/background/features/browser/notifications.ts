import { toDataUrl } from '../../platform/data-url.ts';
import { byteLimit, download } from '../../platform/http/download.ts';
import { putUpNotification, takeDownNotification } from '../../platform/notifications.ts';
import { createSerial } from '../../platform/serial.ts';
import { type Address, nameOfCode, type ScriptCaller } from '../caller.ts';
import type { Documents } from '../documents/documents.ts';
import { findPrivateStore, isPrivateCall } from './private-call.ts';

interface Content {
  handle: string;
  title: string;
  text: string;
  image: string;
  silent: boolean;
}

const maxImageBytes = 8 * 1024 * 1024;
const inTurn = createSerial();

/** The id says whose notification it is, so that a click finds its script after a restart. */
function toId(address: Address, handle: string): string {
  return JSON.stringify([address, handle.slice(0, 200)]);
}

export function showNotification(caller: ScriptCaller, { handle, title, text, image, silent }: Content): Promise<void> {
  const content = { title, message: text, contextMessage: nameOfCode(caller), silent };
  return inTurn(async () =>
    putUpNotification(toId(caller.address, handle), { ...content, imageUrl: await toImageUrl(caller, image) }),
  );
}

async function toImageUrl(caller: ScriptCaller, url: string): Promise<string | undefined> {
  if (url.startsWith('data:')) return url;
  // Loading an image is a request, which a skill may not send unasked.
  if (caller.kind === 'run' || !/^https?:/.test(url)) return undefined;
  return isPrivateCall(caller) ? loadPrivately(caller, url).catch(() => undefined) : url;
}

/** Left to the browser, the request would go with the normal profile's cookies. */
async function loadPrivately(caller: ScriptCaller, url: string): Promise<string> {
  const subject = 'The image of a notification';
  const { bytes, mimeType } = await download({
    ...{ url, subject, sendsCookies: true, signal: caller.signal },
    privateStoreId: await findPrivateStore(caller),
    countBytes: byteLimit(maxImageBytes, subject),
  });
  return toDataUrl(new Blob([bytes], { type: mimeType }));
}

export function clearNotification({ address }: ScriptCaller, handle: string): Promise<void> {
  return inTurn(() => takeDownNotification(toId(address, handle)));
}

export function relayNotificationEvent(documents: Documents, id: string, action: 'click' | 'close'): void {
  const [address, handle] = JSON.parse(id) as [Address, string];
  documents.notify(address, { type: 'notification', handle, action });
  if (action === 'click') void takeDownNotification(id);
}
