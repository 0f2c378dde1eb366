import { unlessStuck } from '../tabs/evaluate.ts';
import type { Turn } from './drives.ts';

/** Gives whether the debugger took it. */
export async function sendInput(
  { drive, signal }: Turn,
  command: string,
  params: Record<string, unknown>,
): Promise<boolean> {
  signal.throwIfAborted();
  const sent = drive.send?.(command, params).then(
    () => true,
    () => false,
  );
  return sent !== undefined && unlessStuck({ tab: { id: drive.tabId }, signal }, sent);
}
