import type { ListedSpace, Subscription } from '../../../core/api/client-page-apis.ts';
import { messageOf } from '../../../core/errors.ts';
import { readSubscription } from '../../../core/space/subscription.ts';
import { announce } from '../../platform/announce.ts';
import { createSerial } from '../../platform/serial.ts';
import type { SpaceRow } from '../../store/schema.ts';
import { type SpaceStore, spaceNameTaken } from '../../store/space-store.ts';
import type { Lifetimes } from '../lifetimes.ts';
import type { SkillDeps } from '../skills/deps.ts';
import { type Address, fetchIndex } from './fetch-space.ts';
import { type Downloads, downloadChanges, type Index, syncSpace } from './sync-space.ts';

/** Read-only subscriptions to the skills of a team. Each space has a line of its own, so a silent host holds up no other. */
export class Spaces {
  readonly #store: SpaceStore;
  readonly #skills: SkillDeps;
  readonly #lifetimes: Lifetimes;
  readonly #lines = new Map<string, { inTurn: ReturnType<typeof createSerial>; length: number }>();

  constructor(store: SpaceStore, skills: SkillDeps, lifetimes: Lifetimes) {
    this.#store = store;
    this.#skills = skills;
    this.#lifetimes = lifetimes;
  }

  async list(): Promise<ListedSpace[]> {
    const spaces = (await this.#store.list()).map(async ({ id, name, url, header, refreshedAt, problems }) => ({
      ...{ id, name, url, refreshedAt, problems },
      hasHeader: header !== undefined,
      skillCount: (await this.#skills.store.listFrom(id)).length,
      isRefreshing: this.#lines.has(id),
    }));
    return Promise.all(spaces);
  }

  /** The same name and address again change its header. A new space that is cancelled half-way is removed again. */
  async subscribe(typed: Subscription, signal: AbortSignal): Promise<void> {
    const { name, urls, header } = readSubscription(typed);
    const namesake = await this.#store.findByName(name);
    if (namesake && !urls.some(({ href }) => href === namesake.url)) throw spaceNameTaken(namesake);
    const [url, index] = await findIndex(urls, header, signal);
    const { id } = await this.#store.add({ name, url, header });
    await this.#inLine(id, signal, (scope) => this.#sync(id, index, scope)).catch(async (error: unknown) => {
      if (!namesake) await this.#store.moveToTrash(id);
      throw error;
    });
  }

  /** It stays the same space to keys, approvals and its skills' config. Without a new header, the old one stays on its own origin. */
  async move({ id, ...typed }: Omit<Subscription, 'name'> & { id: string }, signal: AbortSignal): Promise<void> {
    const space = await this.#store.get(id);
    const { urls, header: given } = readSubscription({ ...typed, name: space.name });
    const header = given ?? (urls[0]?.origin === new URL(space.url).origin ? space.header : undefined);
    const [url, index] = await findIndex(urls, header, signal);
    await this.#inLine(id, signal, async (scope) => {
      // All the waiting comes before the first change, so Cancel leaves the space as it was.
      const downloads = await downloadChanges(this.#skills, { ...space, url, header }, index, scope);
      await this.#store.update(id, { url, header });
      const entries = index.entries.map((entry) => ({ ...entry, history: [] }));
      await this.#sync(id, { ...index, entries }, this.#lifetimes.signalOf(id), downloads);
    });
    if (index.entries.some(({ history }) => history.length > 0)) this.refresh(id).catch(console.error);
  }

  /** A failure is noted on the space, and leaves its skills as they are. */
  refresh(id: string): Promise<void> {
    return this.#inLine(id, new AbortController().signal, async (signal) => {
      const space = await this.#store.get(id);
      await fetchIndex(space, signal)
        .then((index) => this.#sync(id, index, signal))
        .catch((error: unknown) => this.#store.update(id, { problems: [messageOf(error)] }));
    });
  }

  /** Gives whether any has problems afterwards. */
  async refreshAll(onlyFailed: boolean): Promise<boolean> {
    const due = (await this.#store.list()).filter(({ problems }) => !onlyFailed || problems.length > 0);
    await Promise.allSettled(due.map(({ id }) => this.refresh(id)));
    return (await this.#store.list()).some(({ problems }) => problems.length > 0);
  }

  /** Ends its downloads first, so that none brings a skill back. */
  async unsubscribe(id: string): Promise<void> {
    this.#lifetimes.end(id);
    await this.#inLine(id, new AbortController().signal, () => this.#store.moveToTrash(id));
  }

  async #sync(id: string, index: Index, signal: AbortSignal, downloads?: Downloads): Promise<void> {
    const outcome = await syncSpace(this.#skills, await this.#store.get(id), index, signal, downloads);
    await this.#store.update(id, { ...outcome, refreshedAt: Date.now() });
  }

  async #inLine(id: string, outer: AbortSignal, work: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
    const signal = AbortSignal.any([outer, this.#lifetimes.signalOf(id)]);
    const line = this.#lines.get(id) ?? { inTurn: createSerial(), length: 0 };
    this.#lines.set(id, line);
    line.length++;
    announce('spaces');
    try {
      await line.inTurn(() => work(signal));
    } finally {
      if (--line.length === 0) this.#lines.delete(id);
      announce('spaces');
    }
  }
}

async function findIndex(
  urls: URL[],
  header: Address['header'],
  signal: AbortSignal,
): Promise<[url: SpaceRow['url'], Index]> {
  let firstFailure: unknown;
  for (const { href: url } of urls) {
    const index = await fetchIndex({ url, header }, signal).catch((error: unknown) => {
      firstFailure ??= error;
    });
    signal.throwIfAborted();
    if (index) return [url, index];
  }
  throw firstFailure;
}
