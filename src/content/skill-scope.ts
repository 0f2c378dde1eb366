import type { RequestInput } from '../core/api/request-apis.ts';
import { valueReadGrants } from '../core/grants.ts';
import type { ScriptEvent } from '../core/protocol/document.ts';
import type { CreateSkillScope, Host } from '../core/protocol/worker.ts';
import { assertValuesSendable } from '../core/sendable.ts';
import type { ValueEntries } from '../core/userscript/model.ts';
import { wantsBuffer, withBlobBody } from './binary-bodies.ts';
import type { BodyReaders } from './gm/response.ts';
import { grantedScope } from './gm/shared-scope.ts';
import { createValues } from './gm/values.ts';
import type { Outcome } from './runtime/channel.ts';
import { createLink, type ScriptLink } from './runtime/script.ts';
import { toError } from './runtime/script-error.ts';

/** Gives a SkillScript the facades that userscripts have. It runs in the Worker, to which it goes as text. */

/** These return at once, and scripts count on them to take effect after the run has returned. */
const unawaited = /^(values\.write|clipboard\.|notifications\.|tabs\.)/;

declare const FileReaderSync: new () => { readAsText(blob: Blob): string };

const readers: BodyReaders = {
  textOf: (blob) => new FileReaderSync().readAsText(blob),
  parse: (source) => new DOMParser().parseFromString(source.text, source.type),
};

export const createSkillScope: CreateSkillScope = (host, program) => {
  const lasting = new Set<Promise<unknown>>();
  const link = createLink((name, input, outcome) => {
    const cancel = new AbortController();
    let listening: Outcome<typeof name> | undefined = outcome;
    const done = forward(host, name, input, () => listening, cancel.signal).catch(reportError);
    if (unawaited.test(name)) lasting.add(done);
    void done.then(() => lasting.delete(done));
    return (awaitsAnswer) => {
      if (awaitsAnswer !== true) listening = undefined;
      cancel.abort();
    };
  });
  host.onEvent((event) => link.notify(event as ScriptEvent));

  const { facade, cache } = createValues((changes, isAwaited, outcome) =>
    link.call('values.write', { changes, isAwaited }, outcome),
  );
  link.on('flush', cache.queue.flush);
  const readsValues = valueReadGrants.some((grant) => program.grants.includes(grant));
  return {
    globals: grantedScope(link, program, readers, () => facade),
    // A run sees the values as they were when it began, with its own writes.
    async prepare(): Promise<void> {
      if (!readsValues) return;
      const current = await link.request('values.watch', { version: cache.knownVersion() });
      const { version, entries } = current as { version: number; entries: ValueEntries | null };
      if (entries) cache.load(version, entries);
    },
    async flush(): Promise<void> {
      while (lasting.size > 0) await Promise.all(lasting);
    },
  };
};

async function forward(
  host: Host,
  name: Parameters<ScriptLink['call']>[0],
  input: unknown,
  outcome: () => Outcome<typeof name> | undefined,
  signal: AbortSignal,
): Promise<void> {
  let value: unknown;
  try {
    if (name === 'values.write') assertValuesSendable(input);
    const prepared = name === 'requests.send' ? withBlobBody(input as RequestInput) : input;
    value = await host.call(name, prepared, {
      signal,
      onProgress: (progress) => outcome()?.onProgress?.(progress as never),
    });
    if (wantsBuffer(name, input)) value = await (value as Blob).arrayBuffer();
  } catch (error) {
    outcome()?.onError(toError(host.toWire(error)));
    return;
  }
  outcome()?.onValue(value);
}
