import { findPatches, type ValuePatch, type ValuePatches } from '../../../core/protocol/value-patches.ts';
import { readWorld } from '../../platform/user-scripts.ts';
import { relayWorld } from './worlds.ts';

/** In characters, for all scripts together. Every page that has a relay is given them. */
const maxSize = 32_000;

/** One patch for both, unless a change between them is missing. */
export function joinPatches(first: ValuePatch | undefined, next: ValuePatch): ValuePatch | undefined {
  if (!first || next.from > first.to) return undefined;
  if (next.to <= first.to) return first;
  return { from: first.from, to: next.to, changes: [...new Map([...first.changes, ...next.changes])] };
}

export const emptyPatch = (version: number): ValuePatch => ({ from: version, to: version, changes: [] });

/** Without the largest, as many as it takes for the rest to fit. */
export function withinLimit(patches: ValuePatches): ValuePatches {
  const sizeOf = ({ changes }: ValuePatch): number =>
    changes.reduce((sum, [key, json]) => sum + key.length + (json?.length ?? 0) + 8, 0);
  let room = maxSize;
  const smallestFirst = Object.entries(patches).sort(([, a], [, b]) => sizeOf(a) - sizeOf(b));
  return Object.fromEntries(
    smallestFirst.filter(([, patch]) => {
      room -= sizeOf(patch);
      return room >= 0;
    }),
  );
}

/** The browser keeps them for us, so they outlive the service worker. */
export async function readPublished(): Promise<ValuePatches> {
  return findPatches((await readWorld(relayWorld))?.csp ?? '');
}
