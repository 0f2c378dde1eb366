import { type HeaderBlock, wordsOf } from './header-block.ts';

export const skillsGrant = 'CAT.agent.skills';

export const valueReadGrants = ['GM_getValue', 'GM_getValues', 'GM_listValues', 'GM_addValueChangeListener'] as const;
export const valueWriteGrants = ['GM_setValue', 'GM_setValues', 'GM_deleteValue', 'GM_deleteValues'] as const;

/** Every grant that stands for something in a userscript. */
export const userscriptGrants = [
  ...valueReadGrants,
  ...valueWriteGrants,
  'GM_removeValueChangeListener',
  'GM_addStyle',
  'GM_addElement',
  'GM_registerMenuCommand',
  'GM_unregisterMenuCommand',
  'GM_xmlhttpRequest',
  'GM_download',
  'GM_openInTab',
  'GM_notification',
  'GM_setClipboard',
  'GM_getResourceText',
  'GM_getResourceURL',
  'GM_cookie',
  'GM_getTab',
  'GM_saveTab',
  'GM_getTabs',
  'GM_log',
  'window.close',
  'window.focus',
  'window.onurlchange',
  skillsGrant,
] as const;

export type Grant = (typeof userscriptGrants)[number];

export function isUserscriptGrant(grant: string): grant is Grant {
  return userscriptGrants.includes(grant as Grant);
}

const irregularSpellings = new Map([
  ['GM_xmlHttpRequest', 'GM_xmlhttpRequest'],
  ['GM_getResourceUrl', 'GM_getResourceURL'],
]);

/** Every script has these, so declaring them grants nothing. */
const noGrants = new Set(['none', 'GM_info', 'unsafeWindow']);

/** A header's grants, each once and in the `GM_x` spelling, which stands for `GM.x` too. */
export function readGrants(block: HeaderBlock): string[] {
  const grants = wordsOf(block, 'grant')
    .map(({ value }) => value.replace(/^GM\./, 'GM_').replace(/^GM_cookie\..*/, 'GM_cookie'))
    .map((grant) => irregularSpellings.get(grant) ?? grant);
  return [...new Set(grants)].filter((grant) => !noGrants.has(grant));
}
