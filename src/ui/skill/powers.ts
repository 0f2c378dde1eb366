import { isWorkingGrant } from '../../core/grants.ts';
import type { SkillManifest } from '../../core/skill/model.ts';
import { describeGrants } from '../shared/describe-grant.ts';
import { describeHosts } from '../shared/describe-hosts.ts';
import { t } from '../shared/messages.ts';

/** What a skill may do beyond computing, in plain words. With `before`, only what that revision could not. */
export function describePowers(manifest: SkillManifest, before?: SkillManifest): string[] {
  const gained = (listOf: (revision: SkillManifest) => string[]): string[] => {
    const had = new Set(before ? listOf(before) : []);
    return [...new Set(listOf(manifest))].filter((item) => !had.has(item));
  };
  const libraryHosts = gained(({ scripts }) =>
    scripts.flatMap(({ requires }) => requires.flatMap(({ url }) => new URL(url).host || [])),
  );
  const secrets = gained(({ config }) => Object.keys(config).filter((key) => config[key]?.secret));
  return [
    ...describeGrants(gained(({ scripts }) => scripts.flatMap(({ grants }) => grants.filter(isWorkingGrant)))),
    ...gained(({ scripts }) =>
      scripts.flatMap(({ connects = [], grants }) => describeHosts(connects, grants.includes('GM_xmlhttpRequest'))),
    ),
    ...gained(({ scripts }) => (scripts.some(({ tool }) => tool?.scriptEditorOnly) ? [t('skillEdits')] : [])),
    ...libraryHosts.map((host) => t('skillLoads', host)),
    ...secrets.map((key) => t('skillReadsSecret', manifest.config[key]?.title || key)),
  ];
}
