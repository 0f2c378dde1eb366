import type { DomOutput } from '../../../core/api/dom-apis.ts';
import { delay, withScope } from '../../platform/abortable.ts';
import type { Send } from '../../platform/tabs/debugger.ts';
import { nextDocument, watchTabsOpenedBy } from '../../platform/tabs/navigation.ts';
import { getTab, isInReach } from '../../platform/tabs/reach.ts';
import { hitsUnapproved } from '../page-tools/mask.ts';
import { ignoreLeaving, type Target, useTool } from './evaluate.ts';

const settleMs = 500;
/** A click that opens a dialog ends only when that is answered. */
const dialogWaitMs = 3000;

export function click(outer: Target, selector: string, isTrusted: boolean): Promise<DomOutput<'click'>> {
  return withScope(outer.signal, async (signal) => {
    const target = { ...outer, signal };
    const { id, url: before } = target.tab;
    let newTabId: number | undefined;
    let hasLoaded = false;
    const onOpened = (tabId: number): void => {
      newTabId ??= tabId;
    };

    await useTool(target, 'aim', selector);
    watchTabsOpenedBy(id, onOpened, signal);
    void nextDocument(id, signal).then(() => {
      hasLoaded = true;
    });
    const press = async (): Promise<unknown> =>
      (isTrusted && (await tryTrusted(target, (send) => pressMouse(target, selector, send)))) ||
      useTool(target, 'click', selector).catch(ignoreLeaving);
    await Promise.race([press(), delay(dialogWaitMs, signal)]);
    await delay(settleMs, signal);

    const [url, newUrl] = await Promise.all([
      addressOf(target, id),
      newTabId === undefined ? undefined : addressOf(target, newTabId),
    ]);
    const newTab = newTabId !== undefined && newUrl !== undefined && { newTab: { tabId: newTabId, url: newUrl } };
    return { success: true, navigated: hasLoaded || url !== before, url: url ?? '', ...newTab };
  });
}

export async function fill(
  target: Target,
  selector: string,
  text: string,
  isTrusted: boolean,
): Promise<DomOutput<'fill'>> {
  const isTyped = isTrusted && (await tryTrusted(target, (send) => type(target, selector, text, send)));
  await (isTyped ? useTool(target, 'commitText') : useTool(target, 'fill', selector, text)).catch(ignoreLeaving);
  return { success: true, url: (await addressOf(target, target.tab.id)) ?? '' };
}

/** False where it cannot be done, as when a policy forbids the debugger. Synthetic events then stand in. */
function tryTrusted(target: Target, act: (send: Send) => Promise<boolean>): Promise<boolean> {
  return target.debugger
    .use(target.tab.id, target.signal, async (send) => {
      // A tab in the background then takes input as one in front does.
      await send('Emulation.setFocusEmulationEnabled', { enabled: true });
      return act(send);
    })
    .catch(() => false);
}

async function pressMouse(target: Target, selector: string, send: Send): Promise<boolean> {
  // Only now, as the debugger's banner moves the page.
  const point = await useTool(target, 'aim', selector);
  if (!point || (await hitsUnapproved(target, point))) return false;
  const button = { ...point, button: 'left', clickCount: 1 };
  await send('Input.dispatchMouseEvent', { type: 'mouseMoved', ...point });
  await send('Input.dispatchMouseEvent', { type: 'mousePressed', ...button });
  // The press may have closed the tab or left the page, and must not be repeated.
  await send('Input.dispatchMouseEvent', { type: 'mouseReleased', ...button }).catch(() => {});
  return true;
}

async function type(target: Target, selector: string, text: string, send: Send): Promise<boolean> {
  if (!(await useTool(target, 'selectText', selector))) return false;
  if (text !== '') await send('Input.insertText', { text });
  else {
    for (const phase of ['keyDown', 'keyUp']) {
      await send('Input.dispatchKeyEvent', { type: phase, key: 'Delete', code: 'Delete', windowsVirtualKeyCode: 46 });
    }
  }
  return true;
}

/** Undefined for a tab that has closed or gone out of reach. */
async function addressOf({ tab: own, access }: Target, tabId: number): Promise<string | undefined> {
  const tab = await getTab(tabId).catch(() => undefined);
  const url = tab?.pendingUrl ?? tab?.url;
  return url && tab?.incognito === own.incognito && isInReach(url) ? access.shorten(url) : undefined;
}
