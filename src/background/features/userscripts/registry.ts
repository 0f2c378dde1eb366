import browser from 'webextension-polyfill';
import type { UserscriptRow } from '../../store/database.ts';
import type { UserscriptStore } from '../../store/userscript-store.ts';
import { toRegistration } from './registration.ts';

export const probeAlarm = 'probe-user-scripts';

/** Makes the browser's registrations match the store. */
export class Registry {
  readonly #store: UserscriptStore;
  readonly #onAllowed: () => void;
  #last: Promise<unknown> = Promise.resolve();

  constructor(store: UserscriptStore, onAllowed: () => void) {
    this.#store = store;
    this.#onAllowed = onAllowed;
  }

  /** Safe to call at any time, any number of times. Gives false while "Allow User Scripts" is off. */
  reconcile(): Promise<boolean> {
    const next = this.#last.then(() => this.#reconcile());
    this.#last = next.catch(() => {});
    return next;
  }

  async #reconcile(): Promise<boolean> {
    const scripts = (await this.#store.list()).filter(
      ({ enabled, metadata }) => enabled && metadata.rules.include.length > 0,
    );
    const registered = await registeredIds();
    if (!registered) {
      // No event says when the switch comes on.
      if (scripts.length > 0) await browser.alarms.create(probeAlarm, { delayInMinutes: 0.5 });
      return false;
    }
    this.#onAllowed();

    // Scripts run in the order of their registration, so all that follows a new one is registered again.
    const firstNew = scripts.findIndex((script) => !registered.has(registrationId(script)));
    const kept = new Set((firstNew < 0 ? scripts : scripts.slice(0, firstNew)).map(registrationId));
    const stale = [...registered.difference(kept)];
    const added = await Promise.all(
      scripts
        .slice(kept.size)
        .map(async (script) => toRegistration(registrationId(script), script, await this.#store.readCode(script))),
    );

    for (const { worldId } of added)
      if (worldId) await browser.userScripts.configureWorld({ worldId, messaging: true });
    // Past ten named worlds in a document, the browser falls back on the default one.
    if (added.length > 0) await browser.userScripts.configureWorld({ messaging: true });
    if (stale.length > 0) await browser.userScripts.unregister({ ids: stale });
    await register(added);
    return true;
  }
}

function registrationId({ position, versionId }: UserscriptRow): string {
  return `${String(position).padStart(8, '0')} ${versionId}`;
}

async function registeredIds(): Promise<Set<string> | undefined> {
  try {
    return new Set((await browser.userScripts.getScripts()).map(({ id }) => id));
  } catch {
    // While the switch is off, the API is missing or throws.
    return undefined;
  }
}

/** The browser refuses a whole batch for one bad script, and that must not stop the others. */
async function register(registrations: chrome.userScripts.RegisteredUserScript[]): Promise<void> {
  if (registrations.length === 0) return;
  await browser.userScripts.register(registrations).catch(async () => {
    for (const registration of registrations) await browser.userScripts.register([registration]).catch(console.error);
  });
}
