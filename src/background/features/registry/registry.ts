import { effective, effectiveRunAt } from '../../../core/userscript/effective.ts';
import { setAlarm } from '../../platform/alarms.ts';
import { createSerial } from '../../platform/serial.ts';
import { SessionMap } from '../../platform/session-map.ts';
import { getRegistrations, updateInOrder } from '../../platform/user-scripts.ts';
import type { UserscriptRow } from '../../store/schema.ts';
import type { SettingStore } from '../../store/setting-store.ts';
import { rebuildContextMenu } from '../documents/context-menu.ts';
import { applyRegistrations } from './apply-registrations.ts';
import { embedsValues, registrationId, type Sources, toRegistration } from './registration.ts';

interface RegistryDeps extends Sources {
  settings: SettingStore;
  onAllowed(): void;
}

/** Makes the browser's registrations match the store. */
export class Registry {
  readonly #deps: RegistryDeps;
  readonly #inTurn = createSerial();
  /** Outlives the service worker, so that the next one can finish what this one was stopped in. */
  readonly #state = new SessionMap<true>('registry');
  #changeCount = 0;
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
    this.#changeCount++;
    void this.#state.delete('current');
    this.#nextReconcile ??= this.#inTurn(() => {
      this.#nextReconcile = undefined;
      return this.#reconcile();
    });
    return this.#nextReconcile;
  }

  /** Rises with each call of `reconcile`. */
  get changeCount(): number {
    return this.#changeCount;
  }

  /** Resolves once the next page load will obey every change so far. */
  settled(): Promise<void> {
    return this.#inTurn(async () => {});
  }

  /** Like `reconcile`, but cheap when nothing has changed. */
  async ensureCurrent(): Promise<boolean> {
    const [stored, probe] = await Promise.all([this.#state.read(), getRegistrations({ ids: ['none'] })]);
    if (!stored.has('current') || !probe) return this.reconcile();
    this.#deps.onAllowed();
    return true;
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
      if (scripts.length > 0) await setAlarm('probe-user-scripts', { delayInMinutes: 0.5 });
      return false;
    }
    this.#deps.onAllowed();

    const secret = await this.#deps.settings.getSecret();
    const accepted = await applyRegistrations(this.#deps, secret, scripts, registered);
    await rebuildContextMenu(accepted);
    if (!this.#nextReconcile) await this.#state.set('current', true);
    return true;
  }

  async #refresh(ids: ReadonlySet<string>): Promise<void> {
    const secret = await this.#deps.settings.getSecret();
    const starters = (await this.runnable()).filter((script) => effectiveRunAt(script) === 'document-start');
    const isChanged = (script: UserscriptRow): boolean => ids.has(script.id) && embedsValues(script);
    const first = starters.findIndex(isChanged);
    if (first < 0) return;
    // Those that start after it must move to the end with it.
    const following = starters
      .slice(first)
      .map((script) =>
        isChanged(script) ? toRegistration(this.#deps, script, secret) : { id: registrationId(script) },
      );
    await updateInOrder(await Promise.all(following));
  }
}
