import type { ReactNode } from 'react';

/** The start of a message about a file, or a frame of a stack, which names a script without its folder. */
const place = /^(?:([^:\n]+):(\d+)(?=: )| {4}at (?:.* \()?(\S+?):(\d+):\d+\)?$)/;

interface LinkedErrorProps {
  text: string;
  paths: readonly string[];
  hrefFor(path: string, line: string): string;
}

/** An error in which each place in one of the skill's files is a link. */
export function LinkedError({ text, paths, hrefFor }: LinkedErrorProps): ReactNode {
  function link(row: string, index: number): ReactNode {
    const [, ownPath, ownLine, frameName, frameLine] = place.exec(row) ?? [];
    const name = ownPath ?? frameName ?? '';
    const line = ownLine ?? frameLine ?? '';
    const path = paths.find(
      (known) => known === name || [name, `scripts/${name}`].includes(known.replaceAll(' ', '%20')),
    );
    const label = `${name}:${line}`;
    const start = row.indexOf(label);
    return (
      <span key={index}>
        {path ? row.slice(0, start) : row}
        {path && <a href={hrefFor(path, line)}>{label}</a>}
        {path && row.slice(start + label.length)}
        {'\n'}
      </span>
    );
  }

  return (
    <div className="notice danger" role="alert">
      <pre>{text.split('\n').map(link)}</pre>
    </div>
  );
}
