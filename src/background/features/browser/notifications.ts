import { putUpNotification, takeDownNotification } from '../../platform/notifications.ts';
import { createSerial } from '../../platform/serial.ts';
import { type Address, nameOfCode, type ScriptCaller } from '../caller.ts';
import type { Documents } from '../documents/documents.ts';

interface Content {
  handle: string;
  title: string;
  text: string;
  image: string;
  silent: boolean;
}

const inTurn = createSerial();

/** The id says whose notification it is, so that a click finds its script after a restart. */
function toId(address: Address, handle: string): string {
  return JSON.stringify([address, handle.slice(0, 200)]);
}

export function showNotification(caller: ScriptCaller, { handle, title, text, image, silent }: Content): Promise<void> {
  // Loading an image is a request, which a skill may not send unasked.
  const imageUrl = (caller.kind === 'run' ? /^data:/ : /^(https?|data):/).test(image) ? image : undefined;
  const content = { title, message: text, contextMessage: nameOfCode(caller), silent };
  return inTurn(() => putUpNotification(toId(caller.address, handle), { ...content, imageUrl }));
}

export function clearNotification({ address }: ScriptCaller, handle: string): Promise<void> {
  return inTurn(() => takeDownNotification(toId(address, handle)));
}

export function relayNotificationEvent(documents: Documents, id: string, action: 'click' | 'close'): void {
  const [address, handle] = JSON.parse(id) as [Address, string];
  documents.notify(address, { type: 'notification', handle, action });
  if (action === 'click') void takeDownNotification(id);
}
