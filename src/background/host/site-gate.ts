import { createDispatch } from '../../core/api/contract.ts';
import { type SiteApis, siteApis } from '../../core/api/skill-apis.ts';
import type { Call, Gate } from '../features/caller.ts';
import type { Services } from './services.ts';
import { skillHandlers } from './skill-handlers.ts';

export const createSiteGate = (services: Services): Gate =>
  createDispatch<SiteApis, Call>(siteApis, skillHandlers(services));
