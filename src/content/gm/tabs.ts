import { fromJson, toJson } from '../runtime/json.ts';
import { invoke, ownCopy, table, toText } from '../runtime/natives.ts';
import { promise, type Resolve } from '../runtime/promise.ts';
import type { ScriptLink } from '../runtime/script.ts';
import { type Facade, logFailure, type Spellings } from './facade.ts';

interface OpenedTab {
  closed: boolean;
  onclose: unknown;
  close(): void;
}

interface OpenOptions {
  active: boolean;
  loadInBackground: boolean;
  insert: boolean;
  pinned: boolean;
  setParent: boolean;
}

export function tabFacade({ call, request, on }: ScriptLink): Facade {
  const opened = table<OpenedTab>();
  let lastHandle = 0;

  on('tab-closed', ({ handle }) => {
    const tab = opened[handle];
    delete opened[handle];
    if (!tab) return;
    tab.closed = true;
    invoke(tab.onclose);
  });

  function openInTab(url: string, options?: boolean | Partial<OpenOptions>): OpenedTab {
    const given: Partial<OpenOptions> = typeof options === 'boolean' ? ownCopy({ active: !options }) : ownCopy(options);
    const { loadInBackground, active = !loadInBackground, insert = true, pinned, setParent = true } = given;
    const handle = toText(++lastHandle);
    const outcome = logFailure('GM_openInTab');
    call(
      'tabs.open',
      { handle, url: toText(url), active: !!active, insert: !!insert, pinned: !!pinned, setParent: !!setParent },
      outcome,
    );
    const tab = { closed: false, onclose: null, close: () => void call('tabs.closeOpened', { handle }, outcome) };
    opened[handle] = tab;
    return tab;
  }

  function reader(name: string, api: 'tabs.getData' | 'tabs.getAllData'): Spellings {
    const read = (callback: unknown, onError: Resolve | ((error: Error) => void)): void =>
      void call(api, undefined, { onValue: (json) => invoke(callback, fromJson(json)), onError });
    return {
      name,
      plain: (callback: unknown) => read(callback, logFailure(`GM_${name}`).onError),
      promised: () => promise(read),
    };
  }

  return {
    // Scripts use the result of GM.openInTab both with and without `await`.
    GM_openInTab: { name: 'openInTab', plain: openInTab, promised: openInTab },
    GM_getTab: reader('getTab', 'tabs.getData'),
    GM_getTabs: reader('getTabs', 'tabs.getAllData'),
    GM_saveTab: {
      name: 'saveTab',
      plain: (data: unknown, onDone: unknown) =>
        void call('tabs.saveData', toJson(data) ?? '{}', {
          ...logFailure('GM_saveTab'),
          onValue: () => invoke(onDone),
        }),
      promised: (data: unknown) => request('tabs.saveData', toJson(data) ?? '{}'),
    },
  };
}
