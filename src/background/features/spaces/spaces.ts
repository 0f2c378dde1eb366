import type { ListedSpace, Subscription } from '../../../core/api/client-page-apis.ts';
import { HostError, messageOf } from '../../../core/errors.ts';
import { readSubscription } from '../../../core/space/subscription.ts';
import { announce } from '../../platform/announce.ts';
import { createSerial } from '../../platform/serial.ts';
import { present } from '../../store/rows.ts';
import type { SpaceRow, SpaceStore } from '../../store/space-store.ts';
import type { SkillDeps } from '../skills/deps.ts';
import { removeAsUser } from '../skills/manage.ts';
import { fetchIndex } from './fetch-space.ts';
import { syncSpace } from './sync-space.ts';

/** Read-only subscriptions to the skills of a team. */
export class Spaces {
  readonly #store: SpaceStore;
  readonly #skills: SkillDeps;
  readonly #inTurn = createSerial();

  constructor(store: SpaceStore, skills: SkillDeps) {
    this.#store = store;
    this.#skills = skills;
  }

  async list(): Promise<ListedSpace[]> {
    return (await this.#store.get()).map(({ name, url, fetched, refreshedAt, problems }) => ({
      name,
      url,
      skillCount: fetched.size,
      refreshedAt,
      problems,
    }));
  }

  /** Under the name of an existing space and on its origin, this changes the address or the header. */
  subscribe(typed: Subscription): Promise<void> {
    return this.#inTurn(async () => {
      const { name, urls, header } = readSubscription(typed);
      const previous = await this.#find(name);
      if (previous && new URL(previous.url).origin !== urls[0]?.origin)
        throw new HostError(
          'validation',
          `There is a space called "${name}" already, on another site. Choose another name.`,
        );

      let firstFailure: unknown;
      for (const { href: url } of urls) {
        const space = { fetched: new Map(), ...previous, name, url, header, refreshedAt: Date.now(), problems: [] };
        const index = await fetchIndex(space).catch((error: unknown) => {
          firstFailure ??= error;
        });
        if (!index) continue;
        await this.#put(space);
        return this.#put({ ...space, ...(await syncSpace(this.#skills, space, index)) });
      }
      throw firstFailure;
    });
  }

  /** A failure is noted on the space, and leaves its skills as they are. */
  refresh(name: string): Promise<void> {
    return this.#inTurn(async () => {
      const space = present(await this.#find(name), 'The space');
      const outcome = await fetchIndex(space).then(
        async (index) => ({ ...(await syncSpace(this.#skills, space, index)), refreshedAt: Date.now() }),
        (error: unknown) => ({ problems: [messageOf(error)] }),
      );
      await this.#put({ ...space, ...outcome });
    });
  }

  async refreshAll(): Promise<void> {
    await Promise.allSettled((await this.#store.get()).map(({ name }) => this.refresh(name)));
  }

  unsubscribe(name: string): Promise<void> {
    return this.#inTurn(async () => {
      const own = (await this.#skills.store.list()).filter(
        ({ source }) => source.kind === 'space' && source.name === name,
      );
      await removeAsUser(
        this.#skills,
        own.map(({ id }) => id),
      );
      await this.#store.update((spaces) => spaces.filter((space) => space.name !== name));
      announce('spaces');
    });
  }

  async #find(name: string): Promise<SpaceRow | undefined> {
    return (await this.#store.get()).find((space) => space.name === name);
  }

  async #put(space: SpaceRow): Promise<void> {
    await this.#store.update((spaces) =>
      [...spaces.filter(({ name }) => name !== space.name), space].sort((a, b) => a.name.localeCompare(b.name)),
    );
    announce('spaces');
  }
}
