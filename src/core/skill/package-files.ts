import { fileError, HostError } from '../errors.ts';
import { formatBytes, limits } from '../limits.ts';
import { excerpt } from '../lines.ts';
import { normalizeName } from './scalars.ts';

export const entryPath = 'SKILL.cat.md';

/** A skill as `CAT.agent.skills.install` takes it. */
export interface PackageParts {
  skillMd: string;
  scripts: { name: string; code: string }[];
  references: { name: string; content: string }[];
}

export interface TextFile {
  path: string;
  text: string;
}

export function toPackageFiles({ skillMd, scripts, references }: PackageParts): TextFile[] {
  const files = [
    { path: entryPath, text: skillMd },
    ...scripts.map(({ name, code }) => ({ path: pathIn('scripts', name), text: code })),
    ...references.map(({ name, content }) => ({ path: pathIn('references', name), text: content })),
  ];
  // A character is at least a byte, so this refuses a huge package before anything reads it.
  assertPackageSize(files.map(({ text }) => text.length));

  const paths = new Set<string>();
  for (const { path } of files) {
    if (paths.has(path)) throw fileError({ file: path, line: 1 }, 'Two files have this name. Rename one.');
    paths.add(path);
  }
  return files;
}

export function assertPackageSize(fileSizes: readonly number[]): void {
  if (fileSizes.length > limits.skillFiles) {
    throw new HostError(
      'limit_exceeded',
      `A skill cannot have more than ${limits.skillFiles.toLocaleString('en')} files.`,
    );
  }
  if (fileSizes.reduce((sum, size) => sum + size, 0) > limits.skillBytes) {
    throw new HostError(
      'limit_exceeded',
      `A skill cannot be larger than ${formatBytes(limits.skillBytes)}, libraries included.`,
    );
  }
}

/** A path without its top folder: what scripts and references are called. */
export function fileNameOf(path: string): string {
  return path.slice(path.indexOf('/') + 1);
}

function pathIn(folder: string, name: string): string {
  const parts = normalizeName(name)
    .split(/[/\\]/)
    .filter((part) => part !== '.');
  if (parts.length > 1 && parts[0] === folder) parts.shift();
  if (parts.length === 0 || parts.some((part) => part === '' || part === '..' || /\p{Cc}|^[a-z]:$/iu.test(part))) {
    throw new HostError(
      'invalid_file',
      `${JSON.stringify(excerpt(name))} cannot name a file in ${folder}/. Use a relative name without "..".`,
    );
  }
  return [folder, ...parts].join('/');
}
