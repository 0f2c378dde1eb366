import { lazy, type ReactNode, Suspense, useCallback, useMemo } from 'react';
import { mimeTypeOf } from '../../core/mime-type.ts';
import type { FileEntry } from '../../core/skill/model.ts';
import { BlobImage } from '../shared/blob-image.tsx';
import { WhenReady } from '../shared/feedback.tsx';
import { formatSize } from '../shared/format.ts';
import { t } from '../shared/messages.ts';
import { saveFile } from '../shared/save-file.ts';
import { useQuery } from '../shared/use-query.ts';
import { type ReadEntry, readStored, toContent, withoutBom } from './file-content.ts';

const CodeView = lazy(() => import('../editor/code-view.tsx'));

interface FileViewProps {
  /** One of the two may be missing, for a file that was added or removed. */
  file?: FileEntry;
  before?: FileEntry;
  read: ReadEntry;
  line?: number;
}

/** A file, or how it differs from the stored file `before`. */
export function FileView({ file, before, read, line }: FileViewProps): ReactNode {
  const path = (file ?? before)?.path ?? '';
  const query = useQuery(
    useCallback(
      () => Promise.all([file ? read(file).then(toContent) : '', before && readStored(before).then(toContent)]),
      [file, before, read],
    ),
  );
  return (
    <WhenReady query={query}>
      {([content, original]) =>
        typeof content === 'string' ? (
          <Suspense>
            <CodeView
              path={path}
              label={path}
              line={line}
              code={withoutBom(content)}
              original={typeof original === 'string' ? withoutBom(original) : undefined}
            />
          </Suspense>
        ) : (
          <BinaryFile path={path} content={content} />
        )
      }
    </WhenReady>
  );
}

export function BinaryFile({ path, content }: { path: string; content: Blob }): ReactNode {
  const typed = useMemo(
    () => (content.type ? content : new Blob([content], { type: mimeTypeOf(path) })),
    [path, content],
  );
  const name = path.split('/').at(-1) ?? path;
  return (
    <div className="stack tight-stack">
      {typed.type.startsWith('image/') && <BlobImage blob={typed} name={name} />}
      <div className="actions">
        <button type="button" aria-label={t('saveFileNamed', name)} onClick={() => saveFile(name, typed)}>
          {t('saveFile')}
        </button>
        <span className="muted">{`${name} · ${formatSize(content.size)}`}</span>
      </div>
    </div>
  );
}
