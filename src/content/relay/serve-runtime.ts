import type { ScriptApis } from '../../core/api/script-apis.ts';
import { toWire } from '../../core/errors.ts';
import type { Client } from '../../core/rpc/client.ts';
import { fitsRules } from '../../core/userscript/url-rules.ts';
import { wantsBuffer } from '../binary-bodies.ts';
import { type ToRelay, type ToRuntime, toRelay, toRuntime } from '../bridge.ts';
import { placeElement } from './place-element.ts';
import { prepareInput } from './prepare-input.ts';
import type { Scripts } from './scripts.ts';
import type { WriteValues } from './value-writer.ts';

/** What the runtimes of a document share. It is made when the first script fits. */
export interface Relay {
  client: Client<ScriptApis>;
  scripts: Scripts;
  writeValues: WriteValues;
}

/** Answers one world's runtime. */
export function serveRuntime(root: ShadowRoot, { onAnnounce, relay }: { onAnnounce(): void; relay(): Relay }): void {
  const post = (detail: ToRuntime): void => void root.dispatchEvent(new CustomEvent(toRuntime, { detail }));
  const cancellable = new Map<number, AbortController>();
  let held: Node[] = [];

  async function forward({ id, token, name, input }: Extract<ToRelay, { type: 'call' }>): Promise<void> {
    const controller = new AbortController();
    cancellable.set(id, controller);
    try {
      // Awaited only where it must be: a write has to be on its way before this event returns.
      let prepared = prepareInput(name, input);
      if (prepared instanceof Promise) prepared = await prepared;
      controller.signal.throwIfAborted();
      const onProgress = (progress: unknown): void => post({ type: 'progress', id, progress });
      const { client, writeValues } = relay();
      const value = await (name === 'values.write'
        ? writeValues(token, prepared as object)
        : client.forward(name, prepared, { token, signal: controller.signal, onProgress }));
      post({ type: 'value', id, value: wantsBuffer(name, input) ? await (value as Blob).arrayBuffer() : value });
    } catch (error) {
      post({ type: 'error', id, error: toWire(error) });
    } finally {
      cancellable.delete(id);
    }
  }

  function receive(message: ToRelay): boolean {
    switch (message.type) {
      case 'announce':
        onAnnounce();
        if (!fitsRules(message.script.rules, location.href)) return false;
        return relay().scripts.add(message.script, (event) =>
          post({ type: 'event', token: message.script.token, event }),
        );
      case 'ready':
        relay().scripts.setReady(message.token, message.canRun);
        break;
      case 'call':
        void forward(message);
        break;
      case 'cancel':
        cancellable.get(message.id)?.abort();
        break;
      case 'menu':
        relay().scripts.setCommand(message.token, message.key, message.command);
        break;
      case 'hold-element':
        held = [...root.childNodes];
        break;
      case 'place-element':
        return placeElement(held[0] as Element, held[1] as ChildNode, message.attributes);
    }
    return true;
  }

  root.addEventListener(toRelay, (event) => {
    // A message that cannot be copied between worlds arrives as null.
    const message = (event as CustomEvent<ToRelay | null>).detail;
    if (message && receive(message)) event.preventDefault();
  });
}
