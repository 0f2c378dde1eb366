import { type ReactNode, useCallback } from 'react';
import type { SkillPreview } from '../../core/api/skill-page-apis.ts';
import type { FileEntry, FoundPackage, Source } from '../../core/skill/model.ts';
import { Cautions } from '../shared/cautions.tsx';
import { t } from '../shared/messages.ts';
import { FileChanges, FileList } from './file-lists.tsx';
import { describePowers } from './powers.ts';
import { Powers, SkillText } from './skill-text.tsx';

interface PackageDetailsProps {
  found: FoundPackage;
  preview: SkillPreview;
  source: Source;
  /** They stand between what the skill may do and what is in it. */
  children?: ReactNode;
}

/** What a skill is and may do, and what it changes of an installed one. */
export function PackageDetails({ found, preview, source, children }: PackageDetailsProps): ReactNode {
  const { manifest, files, installed } = preview;
  const gains = installed ? describePowers(manifest, installed.manifest) : [];
  const cautions = [...cautionsOf(preview, source), ...found.warnings, ...preview.warnings];
  const read = useCallback(
    async ({ path }: FileEntry) => found.files.find((file) => file.path === path)?.content ?? new Blob(),
    [found],
  );

  return (
    <>
      {installed && <p className="notice">{t('installReplaces', installed.manifest.version ?? t('noVersion'))}</p>}
      <Powers manifest={manifest} />
      <Cautions gains={gains} warnings={cautions} />
      {children}
      {installed && (
        <>
          <h2>{t('installChanges')}</h2>
          <FileChanges files={files} before={installed.files} read={read} />
        </>
      )}
      <SkillText manifest={manifest} />
      <h2>{t('tabFiles')}</h2>
      <FileList files={files} read={read} />
    </>
  );
}

function cautionsOf({ installed }: SkillPreview, source: Source): string[] {
  if (!installed) return [];
  const { skill, holdsSecrets } = installed;
  return [
    ...(skill.name !== skill.givenName ? [t('installRenamesBack', skill.name)] : []),
    ...(skill.source.id === source.id && holdsSecrets ? [t('installKeepsSecrets')] : []),
    ...(skill.draft && !skill.isDraft ? [t('installPassesDraft')] : []),
    ...(skill.isEdited ? [t('installReplacesChoice')] : []),
  ];
}
