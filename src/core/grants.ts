import { type HeaderBlock, wordsOf } from './header-block.ts';

export const skillsGrant = 'CAT.agent.skills';

const irregularSpellings = new Map([
  ['GM.xmlHttpRequest', 'GM_xmlhttpRequest'],
  ['GM.getResourceUrl', 'GM_getResourceURL'],
]);

/** Every script has these, so declaring them grants nothing. */
const noGrants = new Set(['none', 'GM_info', 'unsafeWindow']);

/** A header's grants, each once and in the `GM_x` spelling, which stands for `GM.x` too. */
export function readGrants(block: HeaderBlock): string[] {
  const grants = wordsOf(block, 'grant').map(
    ({ value }) => irregularSpellings.get(value) ?? value.replace(/^GM\./, 'GM_'),
  );
  return [...new Set(grants)].filter((grant) => !noGrants.has(grant));
}
