import { skillsGrant } from '../../core/grants.ts';
import { type MessageKey, t } from './messages.ts';

const wording = new Map<string, MessageKey>([
  [skillsGrant, 'grantSkills'],
  ['GM_xmlhttpRequest', 'grantRequest'],
  ['CAT.agent.dom', 'grantTabs'],
  ['CAT.agent.opfs', 'grantFiles'],
]);

/** What a grant lets a script do, in plain words. */
export function describeGrant(grant: string): string {
  const key = wording.get(grant);
  return key ? `${t(key)} (${grant})` : t('grantOther', grant);
}
