import * as z from '../../core/zod.ts';
import type { Gate, ScriptCaller } from '../features/caller.ts';
import type { Services } from '../host/services.ts';
import { readJournal, removeFromJournal } from '../platform/journal-storage.ts';
import { toCaller, toPage } from './to-caller.ts';

const entrySchema = z.object({ url: z.string(), writes: z.array(z.object({ token: z.string(), input: z.unknown() })) });

/** Takes the writes that pages left in the journal through the gate, as if they had come by port. */
export async function drainJournal({ scriptsByToken }: Services, gate: Gate<ScriptCaller>): Promise<void> {
  const entries = await readJournal();
  const { signal } = new AbortController();

  const outcomes: Promise<unknown>[] = [];
  for (const { url, writes } of entries.flatMap(([, entry]) => entrySchema.safeParse(entry).data ?? [])) {
    for (const { token, input } of writes) {
      const found = await scriptsByToken.get(token);
      const write = async (): Promise<unknown> =>
        found &&
        gate('values.write', input, {
          caller: { ...toCaller(found, toPage({ url }), { signal, send() {} }), signal },
        });
      outcomes.push(write().catch(console.error));
    }
  }
  await Promise.all(outcomes);
  await removeFromJournal(entries.map(([key]) => key));
}
