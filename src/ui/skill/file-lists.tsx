import type { ReactNode } from 'react';
import type { FileEntry } from '../../core/skill/model.ts';
import { Disclosure } from '../shared/disclosure.tsx';
import { formatSize } from '../shared/format.ts';
import { t } from '../shared/messages.ts';
import type { ReadEntry } from './file-content.ts';
import { FileView } from './file-view.tsx';

const mostOpenChanges = 5;

interface FileListProps {
  files: FileEntry[];
  read: ReadEntry;
  opened?: { path: string; line?: number };
}

export function FileList({ files, read, opened }: FileListProps): ReactNode {
  return (
    <div className="card">
      {files.map((file) => (
        <Disclosure
          key={file.path}
          startsOpen={file.path === opened?.path}
          summary={<Summary path={file.path} note={formatSize(file.size)} />}
        >
          <FileView file={file} read={read} line={file.path === opened?.path ? opened.line : undefined} />
        </Disclosure>
      ))}
    </div>
  );
}

/** `before` are stored files. */
export function FileChanges({
  files,
  before,
  read,
}: Omit<FileListProps, 'opened'> & { before: FileEntry[] }): ReactNode {
  const [now, then] = [byPath(files), byPath(before)];
  const changed = [...new Set([...now.keys(), ...then.keys()])].filter(
    (path) => now.get(path)?.digest !== then.get(path)?.digest,
  );
  const noteFor = (path: string): string => {
    if (!now.has(path)) return t('fileRemoved');
    return t(then.has(path) ? 'fileChanged' : 'fileAdded');
  };

  return (
    <div className="card">
      {changed.length === 0 && <p className="muted">{t('filesSame')}</p>}
      {changed.map((path, index) => (
        <Disclosure
          key={path}
          startsOpen={index < mostOpenChanges}
          summary={<Summary path={path} note={noteFor(path)} />}
        >
          <FileView file={now.get(path)} before={then.get(path)} read={read} />
        </Disclosure>
      ))}
    </div>
  );
}

function Summary({ path, note }: { path: string; note: string }): ReactNode {
  return (
    <>
      <code>{path}</code> <span className="muted">{note}</span>
    </>
  );
}

function byPath(files: FileEntry[]): Map<string, FileEntry> {
  return new Map(files.map((file) => [file.path, file]));
}
