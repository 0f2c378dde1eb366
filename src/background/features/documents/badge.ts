import { announce } from '../../platform/announce.ts';
import { setBadge } from '../../platform/badge.ts';
import { reachesAnySite, reachesFiles } from '../../platform/site-access.ts';
import type { SettingStore } from '../../store/setting-store.ts';
import type { UserscriptStore } from '../../store/userscript-store.ts';
import type { Documents } from './documents.ts';
import { describeTab } from './tab-scripts.ts';

/** A count asks every frame, so it waits until the frames of a page have stopped reporting. */
const gather = { quietMs: 150, longestMs: 3000 };

const colours = { count: '#0f766e', paused: '#64748b', trouble: '#b45309' };
const trouble = { text: '!', colour: colours.trouble };

/** The toolbar button counts a tab's scripts, and says when one cannot run. The browser clears a tab's badge when it navigates. */
export class Badge {
  readonly #documents: Documents;
  readonly #settings: SettingStore;
  readonly #store: UserscriptStore;
  readonly #due = new Map<number, { since: number; timer: number }>();

  constructor(documents: Documents, settings: SettingStore, store: UserscriptStore) {
    this.#store = store;
    this.#documents = documents;
    this.#settings = settings;
  }

  recount(tabId: number): void {
    const { since = Date.now(), timer } = this.#due.get(tabId) ?? {};
    if (Date.now() - since > gather.longestMs) return;
    clearTimeout(timer);
    // The tab may have closed by then.
    this.#due.set(tabId, { since, timer: setTimeout(() => this.#recount(tabId).catch(() => {}), gather.quietMs) });
  }

  /** For the tabs in which no script runs. `isKeptOut` says that there are scripts, and that the browser allows none. */
  async showState(isKeptOut: boolean): Promise<void> {
    const [{ isPaused }, hasSites] = await Promise.all([this.#settings.getPreferences(), reachesAnySite()]);
    if (isPaused) await setBadge({ text: 'off', colour: colours.paused });
    else await setBadge(isKeptOut || !hasSites ? trouble : { text: '', colour: colours.count });
  }

  /** Where the browser keeps scripts from local files, none is there to report. */
  async checkLocalFile(tabId: number): Promise<void> {
    if (await reachesFiles()) return;
    const fitting = await describeTab(this.#documents, await this.#store.list(), tabId);
    if (fitting.some(({ script, isOffForSite }) => script.enabled && !isOffForSite)) await setBadge(trouble, tabId);
  }

  async #recount(tabId: number): Promise<void> {
    this.#due.delete(tabId);
    // A popup that was opened before its frames had reported.
    announce('documents');
    const [described, { showsBadge }] = await Promise.all([
      this.#documents.describe(tabId),
      this.#settings.getPreferences(),
    ]);
    const scripts = described.flatMap((document) => document.scripts);
    const { size } = new Set(scripts.map(({ token }) => token));
    const isSandboxed = described.some((document) => document.isSandboxed);
    const inSandbox = isSandboxed ? await describeTab(this.#documents, await this.#store.list(), tabId) : [];
    const isInTrouble =
      scripts.some(({ violation }) => violation) || inSandbox.some(({ strict }) => strict?.wasKeptOut);
    await setBadge(
      isInTrouble ? trouble : { text: showsBadge && size > 0 ? String(size) : '', colour: colours.count },
      tabId,
    );
  }
}
