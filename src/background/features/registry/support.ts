import cleanRealmFile from 'bundle-file:content/clean-realm';
import journalFile from 'bundle-file:content/relay/open-journal';
import relayFile from 'bundle-file:content/relay/relay';
import runtimeFile from 'bundle-file:content/runtime/runtime';
import {
  type BrowserPatterns,
  joinPatterns,
  toBrowserPatterns,
  withoutGlobs,
} from '../../../core/userscript/browser-patterns.ts';
import { usesSuffixes } from '../../../core/userscript/url-rules.ts';
import { readOwnFile } from '../../platform/extension.ts';
import { Lazy } from '../../platform/lazy.ts';
import type { Registration } from '../../platform/user-scripts.ts';
import { writesValues } from './content-scripts.ts';
import { publicSuffixes } from './matching.ts';
import type { Placement } from './placements.ts';
import type { Setting } from './registration.ts';
import { inWorld, pageWorld, relayWorld, runtimeName } from './worlds.ts';

/** Read when first needed, as all that the service worker imports is a cost at each of its starts. */
const supportCode = new Lazy(() =>
  Promise.all([
    readOwnFile(cleanRealmFile),
    readOwnFile(journalFile),
    readOwnFile(relayFile),
    readOwnFile(runtimeFile),
  ]),
);

const coverOf = (users: Placement[]): BrowserPatterns => joinPatterns(users.map(({ patterns }) => patterns));

/** What must be in a document before and after its scripts, whose ids start with 4. The ids give the order. */
export async function supportRegistrations(all: Placement[], { secret, blocked }: Setting): Promise<Registration[]> {
  const [cleanRealm, journal, relay, runtime] = await supportCode.get();
  const handshake = JSON.stringify(await runtimeName(secret, relayWorld));
  const serving = (
    users: Placement[],
    id: string,
    world: string,
    code: string,
    reach: Partial<BrowserPatterns> = coverOf(users),
  ): Registration[] => {
    const allFrames = users.some(({ noframes }) => !noframes);
    return users.length === 0
      ? []
      : [{ id, js: [{ code }], runAt: 'document_start', allFrames, ...reach, ...inWorld(world) }];
  };

  const inPage = all.filter(({ world }) => world === pageWorld);
  const withGrants = inPage.filter(({ script }) => script.metadata.grants.length > 0);
  const writers = all.filter(({ script }) => writesValues(script));
  const tldRules = [...blocked, ...all.flatMap(({ rules }) => [...rules.include, ...rules.exclude])].filter((rule) =>
    usesSuffixes([rule]),
  );
  const suffixes = tldRules.length > 0 ? await publicSuffixes.get() : '';
  const start = `var collect=${relay}.start(${handshake},self.journal,${JSON.stringify(blocked)},self.suffixes)`;
  const registrations = [
    ...serving(writers, '0 journal', relayWorld, `var journal=${journal}.open()`),
    ...serving(
      suffixes ? all : [],
      '0 public suffixes',
      relayWorld,
      `var suffixes=${JSON.stringify(suffixes)}`,
      toBrowserPatterns(tldRules),
    ),
    // The browser kills a page whose world sends a message, unless a pattern put that world there. A glob does not count.
    ...serving(all, '0 relay', relayWorld, start, { matches: withoutGlobs(coverOf(all)) }),
    ...serving(withGrants, '1 realm', relayWorld, `${cleanRealm}.provide(${handshake})`),
    // Where both of these fit, the first tells the relay that the page's world should have come.
    ...serving(inPage, '5 collect 1', relayWorld, 'self.collect?.(true)'),
    ...serving(
      all.filter(({ world }) => world !== pageWorld),
      '5 collect 2',
      relayWorld,
      'self.collect?.()',
    ),
  ];
  for (const [world, users] of Map.groupBy(all, (placement) => placement.world)) {
    const code = `const ${await runtimeName(secret, world)}=(loanId=>${runtime}.start(loanId,${world === pageWorld}))(${handshake})`;
    registrations.push(...serving(users, `${world === pageWorld ? 2 : 3} runtime ${world}`, world, code));
  }
  return registrations;
}
