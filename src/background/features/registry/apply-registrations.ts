import type { ValuePatches } from '../../../core/protocol/value-patches.ts';
import { type Registration, register, unregister, updateInOrder } from '../../platform/user-scripts.ts';
import { registerContentScripts } from './content-scripts.ts';
import { emptyPatch, readPublished } from './patches.ts';
import type { Placement } from './placements.ts';
import { type Built, embedsValues, type Setting, type Sources, toRegistration } from './registration.ts';
import { supportRegistrations } from './support.ts';
import { configureWorlds } from './worlds.ts';

/** Changes `registered` into the registrations of `wanted`. Gives the browser's reasons for those that it refused, by id. */
export async function applyRegistrations(
  sources: Sources,
  setting: Setting,
  wanted: Placement[],
  registered: Registration[],
): Promise<Map<string, string>> {
  const present = new Map(registered.map((registration) => [registration.id, registration]));
  const missing = wanted.filter(({ id }) => !present.has(id));
  const built = await Promise.all(missing.map((placement) => toRegistration(sources, placement, setting)));
  await configureWorlds(
    wanted.map(({ world }) => world),
    await patchesFor(wanted, built),
  );

  // New ones first, so that no page load finds a changed script missing.
  const refused = await register(built.map(({ registration }) => registration));
  // These hold every script's patterns, so one that the browser refuses must stay out of them.
  const placed = wanted.filter(({ id }) => !refused.has(id));
  const support = await supportRegistrations(placed, setting);

  // An update cannot change globs, so such a registration is made anew.
  const globsOf = (registration?: Registration): string => String(registration?.includeGlobs ?? '');
  const fresh = support.filter((next) => !present.has(next.id) || globsOf(present.get(next.id)) !== globsOf(next));
  const kept = new Set([...support.filter((next) => !fresh.includes(next)), ...placed].map(({ id }) => id));
  await unregister([...present.keys()].filter((id) => !kept.has(id)));
  await register(fresh);
  // Before the rest is moved to the end, so that these run before the relay.
  await registerContentScripts(placed.map(({ script }) => script));

  await updateInOrder([...support, ...placed.map(({ id }) => ({ id }))]);
  return refused;
}

/** A script that is registered anew starts without changes, unless its patch is current and still serves the old registration. */
async function patchesFor(wanted: Placement[], built: Built[]): Promise<ValuePatches> {
  const published = await readPublished();
  const versions = new Map(built.map(({ registration, version }) => [registration.id, version]));
  const embedding = wanted.filter(({ script }) => embedsValues(script));
  const patches: ValuePatches = {};
  for (const [token, placements] of Map.groupBy(embedding, ({ script }) => script.token)) {
    const oldest = Math.min(...placements.map(({ id }) => versions.get(id) ?? -1));
    const patch = oldest < 0 || published[token]?.to === oldest ? published[token] : emptyPatch(oldest);
    if (patch) patches[token] = patch;
  }
  return patches;
}
