import type { ReactNode } from 'react';
import { skillAddress } from '../../core/skill/address.ts';
import { Brand } from '../shared/brand.tsx';
import { WhenReady } from '../shared/feedback.tsx';
import { t } from '../shared/messages.ts';
import { mount } from '../shared/mount.ts';
import { useQuery } from '../shared/use-query.ts';
import { type Candidates, downloadCandidates } from '../skill/candidates.ts';
import { PackageInstall } from '../skill/package-install.tsx';
import { UserscriptInstall } from './userscript-install.tsx';

// The redirect appends the address as it is, with its own query.
const url = location.search.replace(/^\?url=/, '');

// Any site can open this page, so it fetches nothing that a plain link could not.
const isSkill = new RegExp(skillAddress, 'i').test(url);

const readCandidates = (): Promise<Candidates> => downloadCandidates(url);

function SkillInstall(): ReactNode {
  const query = useQuery(readCandidates);
  return (
    <>
      {query.state === 'failed' && <h1>{t('skillInstallFailed')}</h1>}
      <WhenReady query={query}>{(candidates) => <PackageInstall {...candidates} />}</WhenReady>
    </>
  );
}

mount(
  <>
    <title>{t(isSkill ? 'addSkill' : 'installTitle')}</title>
    <Brand />
    <main>{isSkill ? <SkillInstall /> : <UserscriptInstall url={url} />}</main>
  </>,
);
