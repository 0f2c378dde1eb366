import { excerpt } from '../../../core/lines.ts';
import { withScope } from '../../platform/abortable.ts';
import type { Turn } from './drives.ts';
import { hasUnapproved } from './frames.ts';

const mostLines = 50;

/** The parts of the debugger's events that are read here. */
interface Reported {
  context: { id: number; origin: string; auxData?: { isDefault?: boolean } };
  type: string;
  executionContextId: number;
  args: { value?: unknown; description?: string }[];
  exceptionDetails: {
    text: string;
    executionContextId?: number;
    exception?: { value?: unknown; description?: string };
  };
  entry: { level: string; text: string; url?: string };
}

/** The last errors and warnings. The browser keeps them, and repeats them to a debugger that begins to listen. */
export async function readConsole(turn: Turn): Promise<string[]> {
  const { drive, access } = turn;
  const { send } = drive;
  if (!send) return ['[The console cannot be read, as the debugger cannot be attached to this tab.]'];
  const origins = new Map<number | undefined, string>();
  const found: { text: string; isApproved: Promise<boolean> | boolean }[] = [];
  const top = await turn.readFrames();
  const isFrom = (contextId?: number): Promise<boolean> | boolean =>
    origins.has(contextId) && access.has(origins.get(contextId) ?? '');
  const textOf = ({ value, description }: Reported['args'][number]): string => description ?? String(value);

  function onEvent(method: string, params: Record<string, unknown>): void {
    const { context, type, executionContextId, args, exceptionDetails: thrown, entry } = params as unknown as Reported;
    if (method === 'Runtime.executionContextCreated' && context.auxData?.isDefault)
      origins.set(context.id, context.origin);
    if (method === 'Runtime.consoleAPICalled' && /^(error|warning|assert)$/.test(type))
      found.push({ text: `${type}: ${args.map(textOf).join(' ')}`, isApproved: isFrom(executionContextId) });
    if (method === 'Runtime.exceptionThrown')
      found.push({
        text: `error: ${thrown.text} ${thrown.exception ? textOf(thrown.exception) : ''}`,
        isApproved: isFrom(thrown.executionContextId),
      });
    // These do not say which frame they are from.
    if (method === 'Log.entryAdded' && /^(error|warning)$/.test(entry.level))
      found.push({
        text: `${entry.level}: ${entry.text} ${entry.url ?? ''}`,
        isApproved: top !== undefined && (!hasUnapproved(top) || access.has(entry.url ?? '')),
      });
  }

  await withScope(turn.signal, async (signal) => {
    drive.debugger.watch(drive.tabId, onEvent, signal);
    for (const command of ['Runtime.enable', 'Log.enable', 'Runtime.disable', 'Log.disable']) await send(command);
  });
  const approved = await Promise.all(
    found.map(async ({ text, isApproved }) => ((await isApproved) ? excerpt(text.trim(), 500) : [])),
  );
  return approved.flat().slice(-mostLines);
}
