import { SessionMap } from '../../platform/session-map.ts';
import type { Page } from '../caller.ts';
import { assertJson } from '../values/values.ts';

/** What each script has saved for each tab, as JSON, for as long as the tab is open. */
export class TabData {
  readonly #saved = new SessionMap<{ tabId: number; token: string; json: string; isPrivate: boolean }>('tab-data');

  async get(tabId: number, token: string): Promise<string> {
    return (await this.#saved.read()).get(`${tabId} ${token}`)?.json ?? '{}';
  }

  async save({ tabId, isPrivate }: Page, token: string, json: string): Promise<void> {
    assertJson([['tab', json]]);
    await this.#saved.set(`${tabId} ${token}`, { tabId, token, json, isPrivate });
    await this.#saved.dropClosedTabs((entry) => entry.tabId);
  }

  /** Of the private tabs, or of the normal ones. */
  async getAll(token: string, isPrivate: boolean): Promise<string> {
    await this.#saved.dropClosedTabs(({ tabId }) => tabId);
    const own = [...(await this.#saved.read()).values()].filter(
      (entry) => entry.token === token && entry.isPrivate === isPrivate,
    );
    return `{${own.map(({ tabId, json }) => `"${tabId}":${json}`).join()}}`;
  }
}
