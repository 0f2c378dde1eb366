import type { DomOutput } from '../../../core/api/dom-apis.ts';
import type { ScriptCaller } from '../caller.ts';
import { type Target, unlessStuck, useTool } from './evaluate.ts';

type Findings = DomOutput<'stopMonitor'>;

const maxDialogs = 100;

interface Monitor {
  id: string;
  dialogs: Findings['dialogs'];
  target: Target;
  end: AbortController;
}

/** Each belongs to one script in one document, or to one run, and ends with it. */
export class Monitors {
  readonly #open = new Map<string, Monitor>();

  async start(caller: ScriptCaller, given: Target): Promise<void> {
    const tabId = given.tab.id;
    const key = keyOf(caller, tabId);
    this.#open.get(key)?.end.abort();
    const end = new AbortController();
    const signal = AbortSignal.any([end.signal, caller.lifetime]);
    const monitor: Monitor = { id: crypto.randomUUID(), dialogs: [], target: { ...given, signal }, end };
    const send = await given.debugger.hold(tabId, signal).catch((error: unknown) => {
      end.abort();
      throw error;
    });

    signal.throwIfAborted();
    this.#open.set(key, monitor);
    signal.addEventListener('abort', () => {
      this.#open.delete(key);
      useTool({ ...given, signal: AbortSignal.timeout(1000) }, 'readWatch', monitor.id, true).catch(() => {});
    });

    async function onEvent(
      method: string,
      { type, message, url, defaultPrompt }: Record<string, unknown>,
    ): Promise<void> {
      if (method === 'Page.domContentEventFired') await useTool(monitor.target, 'watch', monitor.id);
      if (method !== 'Page.javascriptDialogOpening') return;
      // The dialog of a site that is not approved is the user's to answer.
      if (String(url).startsWith('http') && !(await given.access.has(String(url)))) return;
      const accepted = send('Page.handleJavaScriptDialog', { accept: true, promptText: defaultPrompt });
      if (monitor.dialogs.length < maxDialogs) monitor.dialogs.push({ type: String(type), message: String(message) });
      await accepted;
    }
    // The page may be gone again, or another monitor may have answered the dialog.
    given.debugger.watch(tabId, (method, params) => onEvent(method, params).catch(() => {}), signal);
    await unlessStuck(monitor.target, send('Page.enable'));
    await useTool(monitor.target, 'watch', monitor.id);
  }

  /** Without a tab, the caller's last monitor, as a click may have made another tab active. With none, there is nothing to report. */
  async read(caller: ScriptCaller, tabId: number | undefined, stops: boolean): Promise<Findings> {
    const own = [...this.#open.keys()].findLast((key) => key.startsWith(keyOf(caller, '')));
    const monitor = this.#open.get(tabId === undefined ? (own ?? '') : keyOf(caller, tabId));
    if (!monitor) return { dialogs: [], addedNodes: [] };
    // A tab that has closed took its elements with it.
    const addedNodes = await useTool(monitor.target, 'readWatch', monitor.id, false).catch(() => []);
    if (stops) monitor.end.abort();
    return { dialogs: monitor.dialogs, addedNodes };
  }
}

function keyOf({ address }: ScriptCaller, tabId: number | ''): string {
  return `${address.documentId} ${address.token} ${tabId}`;
}
