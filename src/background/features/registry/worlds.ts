import { sha256 } from '../../../core/digest.ts';
import { toCspSource, type ValuePatches } from '../../../core/protocol/value-patches.ts';
import { type Registration, setWorlds, type World } from '../../platform/user-scripts.ts';
import type { UserscriptRow } from '../../store/schema.ts';

export const pageWorld = 'page';
export const relayWorld = 'relay';
/** Isolated scripts without a `CAT.*` grant share this. Its runtime comes last, so it is the last to claim one of the ten. */
const sharedWorld = 'shared';

/** The browser keeps the settings of 100 worlds. Any more get its own CSP, which forbids `eval`. */
const maxScriptWorlds = 95;

/** A process that started before the extension loaded hears of the stored settings only if they change, hence the time. */
const openCsp = (scriptSource: string): string =>
  `script-src * 'unsafe-inline' data: blob: ${scriptSource}; style-src * 'unsafe-inline' data: blob:; report-to none-${Date.now()}`;

export function relaySettings(patches: ValuePatches): World {
  return { worldId: relayWorld, csp: openCsp(toCspSource(patches)), messaging: true };
}

export async function configureWorlds(worlds: string[], patches: ValuePatches): Promise<void> {
  const own = [...new Set([sharedWorld, ...worlds])].filter((world) => world !== pageWorld);
  // The one without an id holds the worlds past a document's tenth.
  const worldIds = [undefined, ...own.slice(0, maxScriptWorlds)];
  const csp = openCsp("'unsafe-eval'");
  await setWorlds([relaySettings(patches), ...worldIds.map((worldId) => ({ worldId, csp, messaging: false }))]);
}

export function isolatedWorldOf({ id, metadata }: UserscriptRow): string {
  return metadata.grants.some((grant) => grant.startsWith('CAT.')) ? `own-${id}` : sharedWorld;
}

export function inWorld(world: string): Pick<Registration, 'world' | 'worldId'> {
  return world === pageWorld ? { world: 'MAIN' } : { world: 'USER_SCRIPT', worldId: world };
}

/** A global `const` cannot be listed or watched, so only code that knows this name can reach the runtime. */
export async function runtimeName(secret: string, world: string): Promise<string> {
  return `_${(await sha256(`${secret} ${world}`)).slice(0, 32)}`;
}
