import { invoke, ownCopy, toText } from '../runtime/natives.ts';
import type { ScriptLink } from '../runtime/script.ts';
import { type Facade, logFailure } from './facade.ts';

type ClipboardType = string | { type?: string; mimetype?: string };

function toClipboard(data: unknown, kind: ClipboardType = 'text'): { text: string; mimeType: string } {
  const { type = 'text', mimetype } = typeof kind === 'string' ? { type: kind, mimetype: undefined } : ownCopy(kind);
  const short = type === 'html' ? 'text/html' : type;
  return { text: toText(data), mimeType: mimetype ?? (short === 'text' ? 'text/plain' : short) };
}

export function clipboardFacade({ call, request }: ScriptLink): Facade {
  return {
    GM_setClipboard: {
      name: 'setClipboard',
      plain: (data: unknown, kind?: ClipboardType, onDone?: unknown) =>
        void call('clipboard.write', toClipboard(data, kind), {
          ...logFailure('GM_setClipboard'),
          onValue: () => invoke(onDone),
        }),
      promised: (data: unknown, kind?: ClipboardType) => request('clipboard.write', toClipboard(data, kind)),
    },
  };
}
