import browser from 'webextension-polyfill';
import { effective } from '../../../core/userscript/effective.ts';
import { createSerial } from '../../platform/serial.ts';
import type { UserscriptRow } from '../../store/database.ts';
import type { SettingStore } from '../../store/setting-store.ts';
import { rebuildContextMenu } from '../documents/context-menu.ts';
import { registerJournal } from './journal-script.ts';
import { embedsValues, registrationId, type Sources, toRegistration } from './registration.ts';
import { configureWorlds, type Registration, supportRegistrations } from './worlds.ts';

export const probeAlarm = 'probe-user-scripts';

interface RegistryDeps extends Sources {
  settings: SettingStore;
  onAllowed(): void;
}

/** Makes the browser's registrations match the store. */
export class Registry {
  readonly #deps: RegistryDeps;
  readonly #inTurn = createSerial();
  #isCurrent = false;
  /** Work that has not begun yet, which later requests can still join. */
  #nextReconcile: Promise<boolean> | undefined;
  #nextRefresh: { ids: Set<string>; done: Promise<void> } | undefined;

  constructor(deps: RegistryDeps) {
    this.#deps = deps;
  }

  async runnable(): Promise<UserscriptRow[]> {
    return (await this.#deps.store.list()).filter(
      (script) => script.enabled && !script.problem && effective(script).rules.include.length > 0,
    );
  }

  /** Safe to call at any time, any number of times. Gives false while "Allow User Scripts" is off. */
  reconcile(): Promise<boolean> {
    this.#isCurrent = false;
    this.#nextReconcile ??= this.#inTurn(() => {
      this.#nextReconcile = undefined;
      return this.#reconcile();
    });
    return this.#nextReconcile;
  }

  /** Like `reconcile`, but cheap when nothing has changed. */
  async ensureCurrent(): Promise<boolean> {
    return (this.#isCurrent && (await getRegistrations({ ids: [] })) !== undefined) || this.reconcile();
  }

  /** Puts a script's current values into its registration. */
  refreshValues(userscriptId: string): Promise<void> {
    const ids = new Set<string>();
    this.#nextRefresh ??= {
      ids,
      done: this.#inTurn(() => {
        this.#nextRefresh = undefined;
        // It fails where the registrations are not the store's, and then they must be made so.
        return this.#refresh(ids)
          .catch(async () => (await this.#reconcile()) && this.#refresh(ids))
          .then(() => {});
      }),
    };
    this.#nextRefresh.ids.add(userscriptId);
    return this.#nextRefresh.done;
  }

  async #reconcile(): Promise<boolean> {
    const [scripts, registered] = await Promise.all([this.runnable(), getRegistrations()]);
    if (!registered) {
      // No event says when the switch comes on.
      if (scripts.length > 0) await browser.alarms.create(probeAlarm, { delayInMinutes: 0.5 });
      return false;
    }
    this.#deps.onAllowed();

    const secret = await this.#deps.settings.getSecret();
    const support = await supportRegistrations(scripts, secret);
    // An update cannot change globs, and a world takes only one runtime, so these go before their successors come.
    const globsOf = new Map(support.map(({ id, includeGlobs = [] }) => [id, includeGlobs.join()]));
    const outgrown = registered
      .filter(({ id, includeGlobs = [] }) => (globsOf.get(id) ?? includeGlobs.join()) !== includeGlobs.join())
      .map(({ id }) => id);
    const present = new Set(registered.map(({ id }) => id)).difference(new Set(outgrown));
    const wanted = new Set([...support.map(({ id }) => id), ...scripts.map(registrationId)]);
    const stale = [...present.difference(wanted)];
    const added = await Promise.all(
      scripts
        .filter((script) => !present.has(registrationId(script)))
        .map((script) => toRegistration(this.#deps, script, secret)),
    );

    await configureWorlds();
    await unregister(outgrown);
    // New ones first, so that no page load finds a changed script missing.
    const refused = await register([...support.filter(({ id }) => !present.has(id)), ...added]);
    await unregister(stale);
    // An update moves what it names to the end, in the order of the ids. Naming everything sorts everything.
    const unchanged = scripts.map((script) => ({ id: registrationId(script) }));
    await update([...support, ...unchanged].filter(({ id }) => !refused.has(id)));
    await Promise.all([registerJournal(scripts), rebuildContextMenu(scripts)]);
    this.#isCurrent = !this.#nextReconcile;
    return true;
  }

  async #refresh(ids: ReadonlySet<string>): Promise<void> {
    const secret = await this.#deps.settings.getSecret();
    const starters = (await this.runnable()).filter((script) => effective(script).runAt === 'document-start');
    const isChanged = (script: UserscriptRow): boolean => ids.has(script.id) && embedsValues(script);
    const first = starters.findIndex(isChanged);
    if (first < 0) return;
    // Those that start after it must move to the end with it.
    const following = starters
      .slice(first)
      .map((script) =>
        isChanged(script) ? toRegistration(this.#deps, script, secret) : { id: registrationId(script) },
      );
    await update(await Promise.all(following));
  }
}

async function getRegistrations(filter?: { ids: string[] }): Promise<Registration[] | undefined> {
  try {
    return await browser.userScripts.getScripts(filter);
  } catch {
    // While the switch is off, the API is missing or throws.
    return undefined;
  }
}

/** An empty list would mean all. */
async function unregister(ids: string[]): Promise<void> {
  if (ids.length > 0) await browser.userScripts.unregister({ ids });
}

async function update(changes: (Partial<Registration> & { id: string })[]): Promise<void> {
  if (changes.length > 0) await browser.userScripts.update(changes as Registration[]);
}

/** The browser refuses a whole batch for one bad script, and that must not stop the others. Gives the refused ids. */
async function register(registrations: Registration[]): Promise<Set<string>> {
  const refused = new Set<string>();
  if (registrations.length === 0) return refused;
  await browser.userScripts.register(registrations).catch(async () => {
    for (const registration of registrations) {
      await browser.userScripts.register([registration]).catch((error: unknown) => {
        console.error(error);
        refused.add(registration.id);
      });
    }
  });
  return refused;
}
