import { type ReactNode, useCallback } from 'react';
import { call } from '../shared/background.ts';
import { Cautions } from '../shared/cautions.tsx';
import { WhenReady } from '../shared/feedback.tsx';
import { useQuery } from '../shared/use-query.ts';
import { readStored } from './file-content.ts';
import { FileChanges } from './file-lists.tsx';
import { describePowers } from './powers.ts';
import './skill.css';

/** What one stored revision changes against another, and what it newly asks for. */
export function RevisionChanges({ id, baseId }: { id: string; baseId: string | undefined }): ReactNode {
  const query = useQuery(
    useCallback(
      () => Promise.all([call('revisions.get', { id }), baseId ? call('revisions.get', { id: baseId }) : undefined]),
      [id, baseId],
    ),
  );
  return (
    <WhenReady query={query}>
      {([{ files, manifest }, base]) => {
        const gains = base ? describePowers(manifest, base.manifest) : [];
        return (
          <>
            <Cautions gains={gains} />
            <FileChanges files={files} before={base?.files ?? []} read={readStored} />
          </>
        );
      }}
    </WhenReady>
  );
}
