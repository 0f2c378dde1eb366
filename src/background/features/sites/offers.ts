import bridgeFile from 'bundle-file:content/site/bridge';
import facadeFile from 'bundle-file:content/site/facade';
import { toOrigin } from '../../../core/origin.ts';
import { namedSource } from '../../../core/skill/source.ts';
import { announce } from '../../platform/announce.ts';
import { setContentScript } from '../../platform/content-scripts.ts';
import { createSerial } from '../../platform/serial.ts';
import type { ApprovalStore } from '../../store/approval-store.ts';
import { subjectOf, toKey } from '../approvals/keys.ts';

export const siteIdPrefix = namedSource('site', '').id;

/** Which skills are offered to which origins. An offer is kept as an approval, and so ends when one would. */
export class Offers {
  readonly #store: ApprovalStore;
  readonly #inTurn = createSerial();
  #next: Promise<void> | undefined;

  constructor(store: ApprovalStore) {
    this.#store = store;
  }

  async add(site: string, skillIds: readonly string[]): Promise<void> {
    const { id: callerId } = namedSource('site', toOrigin(site));
    await this.#store.put(
      ...skillIds.map((skillId) => ({ key: toKey(callerId, 'offer', skillId), callerId, skillId, capabilities: [] })),
    );
    await this.reconcile();
    announce('approvals');
  }

  async skillIdsFor(origin: string): Promise<Set<string | undefined>> {
    const { id } = namedSource('site', origin);
    const own = (await this.#store.listByCaller(id)).filter(
      ({ key, callerId }) => callerId === id && subjectOf(key)[0] === 'offer',
    );
    return new Set(own.map(({ skillId }) => skillId));
  }

  /** Puts the API into the pages of the origins that have an offer, and no others. Safe to call at any time. */
  reconcile(): Promise<void> {
    this.#next ??= this.#inTurn(async () => {
      this.#next = undefined;
      const offers = (await this.#store.listByCaller(siteIdPrefix)).filter(({ key }) => subjectOf(key)[0] === 'offer');
      const matches = [...new Set(offers.map(({ callerId }) => toPattern(callerId.slice(siteIdPrefix.length))))];
      await setContentScript({ id: 'site bridge', js: [bridgeFile], matches });
      await setContentScript({ id: 'site facade', js: [facadeFile], matches, world: 'MAIN' });
    });
    return this.#next;
  }
}

/** A pattern without a port would fit every port. */
function toPattern(origin: string): string {
  const { protocol, hostname, port } = new URL(origin);
  return `${protocol}//${hostname}:${port || (protocol === 'https:' ? 443 : 80)}/*`;
}
