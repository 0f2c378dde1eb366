import cleanRealmFile from 'bundle-file:content/clean-realm';
import journalFile from 'bundle-file:content/relay/open-journal';
import relayFile from 'bundle-file:content/relay/relay';
import runtimeFile from 'bundle-file:content/runtime/runtime';
import { sha256 } from '../../../core/digest.ts';
import { toBrowserPatterns, withoutGlobs } from '../../../core/userscript/browser-patterns.ts';
import { effective } from '../../../core/userscript/effective.ts';
import { readOwnFile } from '../../platform/extension.ts';
import { Lazy } from '../../platform/lazy.ts';
import { type Registration, setWorlds } from '../../platform/user-scripts.ts';
import type { UserscriptRow } from '../../store/schema.ts';
import { writesValues } from './journal-script.ts';

export const pageWorld = 'page';
export const relayWorld = 'relay';
const relayId = '0 relay';
/** Isolated scripts without a `CAT.*` grant share this. Its runtime comes last, so it is the last to claim one of the ten. */
const sharedWorld = 'shared';

/** Read when first needed, as all that the service worker imports is a cost at each of its starts. */
const supportCode = new Lazy(() =>
  Promise.all([
    readOwnFile(cleanRealmFile),
    readOwnFile(journalFile),
    readOwnFile(relayFile),
    readOwnFile(runtimeFile),
  ]),
);

const openCsp = "script-src * 'unsafe-inline' 'unsafe-eval' data: blob:; style-src * 'unsafe-inline' data: blob:";

/** The browser keeps the settings of 100 worlds. Any more get its own CSP, which forbids `eval`. */
const maxScriptWorlds = 95;

export async function configureWorlds(scripts: UserscriptRow[]): Promise<void> {
  const own = [...new Set([sharedWorld, ...scripts.map(worldOf)])].filter((world) => world !== pageWorld);
  // The one without an id holds the worlds past a document's tenth.
  const worldIds = [undefined, relayWorld, ...own.slice(0, maxScriptWorlds)];
  // A process that started before the extension loaded hears of the stored settings only if they change.
  const csp = `${openCsp}; report-to none-${Date.now()}`;
  await setWorlds(worldIds.map((worldId) => ({ worldId, csp, messaging: worldId === relayWorld })));
}

export function worldOf({ id, metadata }: UserscriptRow): string {
  if (metadata.world === 'page') return pageWorld;
  return metadata.grants.some((grant) => grant.startsWith('CAT.')) ? `own-${id}` : sharedWorld;
}

export function inWorld(world: string): Pick<Registration, 'world' | 'worldId'> {
  return world === pageWorld ? { world: 'MAIN' } : { world: 'USER_SCRIPT', worldId: world };
}

/** A global `const` cannot be listed or watched, so only code that knows this name can reach the runtime. */
export async function runtimeName(secret: string, world: string): Promise<string> {
  return `_${(await sha256(`${secret} ${world}`)).slice(0, 32)}`;
}

/** What must be in a document before and after its scripts, whose ids start with 4. The ids give the order. */
export async function supportRegistrations(scripts: UserscriptRow[], secret: string): Promise<Registration[]> {
  const [cleanRealm, journal, relay, runtime] = await supportCode.get();
  const handshake = JSON.stringify(await runtimeName(secret, relayWorld));
  const serving = (users: UserscriptRow[], id: string, world: string, code: string): Registration[] => {
    const targets = users.map(effective);
    const patterns = toBrowserPatterns(targets.flatMap(({ rules }) => rules.include));
    // The browser kills a page whose world sends a message, unless a pattern put that world there. A glob does not count.
    const reach = id === relayId ? { matches: withoutGlobs(patterns) } : patterns;
    const allFrames = targets.some(({ noframes }) => !noframes);
    return users.length === 0
      ? []
      : [{ id, js: [{ code }], runAt: 'document_start', allFrames, ...reach, ...inWorld(world) }];
  };

  const exposed = scripts.filter((script) => worldOf(script) === pageWorld && script.metadata.grants.length > 0);
  const registrations = [
    ...serving(scripts.filter(writesValues), '0 journal', relayWorld, `var journal=${journal}.open()`),
    ...serving(scripts, relayId, relayWorld, `var collect=${relay}.start(${handshake},self.journal)`),
    ...serving(scripts, '5 collect', relayWorld, 'self.collect?.()'),
    ...serving(exposed, '1 realm', relayWorld, cleanRealm),
  ];
  for (const [world, users] of Map.groupBy(scripts, worldOf)) {
    const code = `const ${await runtimeName(secret, world)}=${runtime}.start(${handshake})`;
    registrations.push(...serving(users, `${world === pageWorld ? 2 : 3} runtime ${world}`, world, code));
  }
  return registrations;
}
