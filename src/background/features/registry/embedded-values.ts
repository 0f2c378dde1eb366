import type { ValuePatch, ValuePatches } from '../../../core/protocol/value-patches.ts';
import { setWorld, updateInOrder } from '../../platform/user-scripts.ts';
import type { UserscriptRow } from '../../store/schema.ts';
import { emptyPatch, joinPatches, readPublished, withinLimit } from './patches.ts';
import type { Placement } from './placements.ts';
import { embedsValues, type Setting, type Sources, toRegistration } from './registration.ts';
import { relaySettings } from './worlds.ts';

/** Keeps the values of `document-start` scripts current, by a patch where it can. See core/protocol/value-patches.ts. */
export class EmbeddedValues {
  readonly #sources: Sources;
  readonly #readPlan: () => Promise<{ placements: Placement[]; setting: Setting }>;
  /** By token: what has been stored and not yet published. */
  readonly #unpublished = new Map<string, ValuePatch[]>();
  /** By token: the oldest version with which a page has started. */
  readonly #seen = new Map<string, number>();

  constructor(sources: Sources, readPlan: () => Promise<{ placements: Placement[]; setting: Setting }>) {
    this.#sources = sources;
    this.#readPlan = readPlan;
  }

  noteStored({ token }: UserscriptRow, patch: ValuePatch): void {
    const earlier = this.#unpublished.get(token) ?? [];
    const joined = joinPatches(earlier.at(-1), patch);
    this.#unpublished.set(token, joined ? earlier.with(-1, joined) : [...earlier, patch]);
  }

  noteSeen({ token }: UserscriptRow, version: number): void {
    if (version >= 0) this.#seen.set(token, Math.min(version, this.#seen.get(token) ?? version));
  }

  /** Not to be called while the registrations are being changed. */
  async publish(scripts: UserscriptRow[]): Promise<void> {
    const [published, versions] = await Promise.all([
      readPublished(),
      this.#sources.values.readVersions(scripts.map(({ id }) => id)),
    ]);
    const wanted = new Set([...Object.keys(published), ...scripts.map(({ token }) => token)]);
    const extended = { ...published };
    for (const [index, { token }] of scripts.entries()) {
      const patch = (this.#unpublished.get(token) ?? []).reduce(joinPatches, published[token]);
      // Changes are missing if the service worker stopped too soon, or if a crash took back a registration.
      const isWhole =
        patch && patch.to >= (versions[index] ?? 0) && patch.from <= (this.#seen.get(token) ?? patch.from);
      if (isWhole) extended[token] = patch;
      else delete extended[token];
      this.#unpublished.delete(token);
      this.#seen.delete(token);
    }

    const patches = withinLimit(extended);
    const rest = [...wanted].filter((token) => !patches[token]);
    await setWorld(relaySettings({ ...patches, ...(rest.length > 0 && (await this.#embedAnew(rest))) }));
  }

  async #embedAnew(tokens: string[]): Promise<ValuePatches> {
    const { placements, setting } = await this.#readPlan();
    const starters = placements.filter(({ runAt }) => runAt === 'document-start');
    const isChanged = ({ script }: Placement): boolean => tokens.includes(script.token) && embedsValues(script);
    const first = starters.findIndex(isChanged);
    const patches: ValuePatches = {};
    const updates: Parameters<typeof updateInOrder>[0] = [];
    // Those that start after it must move to the end with it.
    for (const placement of first < 0 ? [] : starters.slice(first)) {
      const built = isChanged(placement) && (await toRegistration(this.#sources, placement, setting));
      if (built) patches[placement.script.token] ??= emptyPatch(built.version);
      updates.push(built ? built.registration : { id: placement.id });
    }
    await updateInOrder(updates);
    return patches;
  }
}
