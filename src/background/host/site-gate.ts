import { createDispatch, type Dispatch } from '../../core/api/contract.ts';
import { type SiteApis, siteApis } from '../../core/api/skill-apis.ts';
import type { Caller } from '../features/caller.ts';
import type { Services } from './services.ts';
import { skillHandlers } from './skill-handlers.ts';

/** A site sees only the skills that it is offered, also through the skills that it calls. */
export function createSiteGate(services: Services): Dispatch<Caller> {
  const dispatch = createDispatch<SiteApis, { caller: Caller }>(siteApis, skillHandlers(services));
  return (name, input, site) =>
    dispatch(name, input, { caller: { ...site, maySee: (skillId) => services.offers.has(site.source, skillId) } });
}
