import { SessionMap } from '../../platform/session-map.ts';
import type { Address } from '../caller.ts';
import { assertJson } from '../userscripts/values.ts';

/** What each script has saved for each tab, as JSON, for as long as the tab is open. */
export class TabData {
  readonly #saved = new SessionMap<Pick<Address, 'tabId' | 'token'> & { json: string }>('tab-data');

  async get({ tabId, token }: Address): Promise<string> {
    return (await this.#saved.read()).get(`${tabId} ${token}`)?.json ?? '{}';
  }

  async save({ tabId, token }: Address, json: string): Promise<void> {
    assertJson([['tab', json]]);
    await this.#saved.set(`${tabId} ${token}`, { tabId, token, json });
    await this.#saved.dropClosedTabs((entry) => entry.tabId);
  }

  async getAll({ token }: Address): Promise<string> {
    await this.#saved.dropClosedTabs(({ tabId }) => tabId);
    const own = [...(await this.#saved.read()).values()].filter((entry) => entry.token === token);
    return `{${own.map(({ tabId, json }) => `"${tabId}":${json}`).join()}}`;
  }
}
