import { HostError } from '../../../core/errors.ts';
import { effective, effectiveWorld, sitePattern } from '../../../core/userscript/effective.ts';
import { asksForPageWorld } from '../../../core/userscript/metadata.ts';
import type { StrictSite } from '../../../core/userscript/model.ts';
import type { UserscriptRow } from '../../store/schema.ts';
import type { Page } from '../caller.ts';
import { toMatcher } from '../registry/matching.ts';
import type { UserscriptDeps } from './deps.ts';
import { readCode } from './manage.ts';

/** For one script. Past this, the oldest that the user has not decided on is forgotten. */
const maxSites = 200;

const isSitePattern = (site: string): boolean => /^(file:\/\/|\*:\/\/([\w.-]+|\[[\da-f:]+\]))\/\*$/.test(site);

/** The user's own decision. */
export async function setIsolation(
  { store }: UserscriptDeps,
  id: string,
  site: string,
  state: 'chosen' | 'kept',
): Promise<void> {
  if (!isSitePattern(site)) throw new HostError('validation', `"${site}" is not the pattern of one site.`);
  await store.update([id], ({ strictSites }) => ({ strictSites: withState(strictSites, site, state) }));
}

/** From the next load, a script that the page's policy has stopped runs isolated on that site. */
export async function isolateAfter(
  deps: UserscriptDeps,
  script: UserscriptRow,
  page: Page,
  state: 'policy' | 'sandbox',
): Promise<void> {
  const site = sitePattern(page.url);
  const isOpen = ({ strictSites = [], revisionId }: UserscriptRow): boolean =>
    revisionId === script.revisionId &&
    strictSites.every((known) => known.site !== site || (known.state === 'sandbox' && state === 'policy'));
  // What was visited in a private tab is not to be stored unasked.
  if (page.isPrivate || !isSitePattern(site) || !isOpen(script)) return;
  if (effectiveWorld(script) !== 'page' || script.settings.world === 'page') return;
  if (asksForPageWorld(script.metadata, await readCode(deps, script.revisionId))) return;
  await deps.store.update([script.id], (row) =>
    isOpen(row) ? { strictSites: withState(row.strictSites, site, state) } : undefined,
  );
}

export async function isolateInSandbox(deps: UserscriptDeps, scripts: UserscriptRow[], page: Page): Promise<void> {
  const fits = await Promise.all(scripts.map(async (script) => (await toMatcher(effective(script).rules))(page)));
  await Promise.all(scripts.map((script, index) => fits[index] && isolateAfter(deps, script, page, 'sandbox')));
}

function withState(sites: StrictSite[] | undefined, site: string, state: StrictSite['state']): StrictSite[] {
  const others = (sites ?? []).filter((known) => known.site !== site);
  const oldest =
    others.length < maxSites
      ? undefined
      : others.find((known) => known.state === 'policy' || known.state === 'sandbox');
  return [...others.filter((known) => known !== oldest), { site, state }];
}
