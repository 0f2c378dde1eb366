import bridgeFile from 'bundle-file:content/site/bridge';
import facadeFile from 'bundle-file:content/site/facade';
import { setContentScript } from '../../platform/content-scripts.ts';
import { LookupCache } from '../../platform/lookup-cache.ts';
import { createSerial } from '../../platform/serial.ts';
import type { OfferStore } from '../../store/offer-store.ts';

/** Gives the sites that are offered skills their API, and says which skills each may see. */
export class Offers {
  readonly #store: OfferStore;
  readonly #byOrigin = new LookupCache(async (origin) => new Set(await this.#store.skillIdsFor(origin)));
  readonly #inTurn = createSerial();
  #next: Promise<void> | undefined;

  constructor(store: OfferStore) {
    this.#store = store;
  }

  async skillIdsFor(origin: string): Promise<ReadonlySet<string>> {
    return (await this.#byOrigin.get(origin)) ?? new Set();
  }

  /** Puts the API into the pages of the origins that have an offer, and no others. Safe to call at any time. */
  reconcile(): Promise<void> {
    this.#byOrigin.clear();
    this.#next ??= this.#inTurn(async () => {
      this.#next = undefined;
      const matches = [...new Set((await this.#store.list()).map(({ origin }) => toPattern(origin)))];
      await setContentScript({ id: 'site bridge', js: [bridgeFile], matches });
      await setContentScript({ id: 'site facade', js: [facadeFile], matches, world: 'MAIN' });
    });
    return this.#next;
  }

  /** Resolves once the next page load will obey every change so far. */
  settled(): Promise<void> {
    return this.#inTurn(async () => {});
  }
}

/** A pattern without a port would fit every port. */
function toPattern(origin: string): string {
  const { protocol, hostname, port } = new URL(origin);
  return `${protocol}//${hostname}:${port || (protocol === 'https:' ? 443 : 80)}/*`;
}
