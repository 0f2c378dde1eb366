import { t } from './messages.ts';

/** What the hosts of a `@connect` let a SkillScript do. */
export function describeHosts(hosts: readonly string[], hasCookies: boolean): string[] {
  return hosts.map((host) =>
    t(hasCookies ? 'mayReachAsYou' : 'mayReach', host === '*' ? t('anySite') : t('withSubdomains', host)),
  );
}
