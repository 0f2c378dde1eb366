import { signals } from '../../../core/protocol/driver.ts';
import type { Send } from '../../platform/tabs/debugger.ts';
import { unlessStuck } from '../tabs/evaluate.ts';
import type { Turn } from './drives.ts';
import { type Frame, withInner } from './frames.ts';

const pointerEvents = /^(click|dblclick|mousedown|mouseup|pointerdown|pointerup|drop)$/;
/** Each takes two commands. The rest follow at the next reads. */
const mostAtOnce = 300;
const objectGroup = 'listeners';

/** Tells the drivers which elements listen for the pointer. Only the debugger can see that, and only in the top document's process. */
export async function findListeners({ drive, signal }: Turn, top: Frame): Promise<void> {
  async function find(send: Send): Promise<void> {
    const { result } = await send<{ result: { objectId: string } }>('Runtime.evaluate', {
      expression: 'document',
      objectGroup,
    });
    const { listeners } = await send<{ listeners: { type: string; backendNodeId: number }[] }>(
      'DOMDebugger.getEventListeners',
      { objectId: result.objectId, depth: -1, pierce: true },
    );
    if (drive.marked?.documentId !== top.documentId) drive.marked = { documentId: top.documentId, nodeIds: new Set() };
    const { nodeIds } = drive.marked;
    const fresh = new Set(
      listeners.flatMap(({ type, backendNodeId }) =>
        pointerEvents.test(type) && !nodeIds.has(backendNodeId) ? backendNodeId : [],
      ),
    );
    if (fresh.size > 0) await Promise.all(withInner(top).map(({ call }) => call('awaitListeners')));
    await Promise.allSettled(
      [...fresh].slice(0, mostAtOnce).map(async (backendNodeId) => {
        nodeIds.add(backendNodeId);
        const { object } = await send<{ object: { objectId: string } }>('DOM.resolveNode', {
          backendNodeId,
          objectGroup,
        });
        const functionDeclaration = `function () { this.dispatchEvent(new Event('${signals.listens}')); }`;
        await send('Runtime.callFunctionOn', { objectId: object.objectId, functionDeclaration, silent: true });
      }),
    );
    void send('Runtime.releaseObjectGroup', { objectGroup }).catch(() => {});
  }
  // Without it, the cursor and attributes still tell most.
  if (drive.send)
    await unlessStuck(
      { tab: { id: drive.tabId }, signal },
      find(drive.send).catch(() => {}),
    );
}
