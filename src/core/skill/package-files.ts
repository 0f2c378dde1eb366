import type { Bytes } from '../digest.ts';
import { fileError, HostError } from '../errors.ts';
import { formatBytes, limits } from '../limits.ts';
import { excerpt } from '../lines.ts';
import type { PackageFile } from './model.ts';

export const toolManifestName = 'assistant_tool.json';

/** Any of these makes a folder a skill. Where it has several, the first one counts. */
export const entryPaths = ['SKILL.cat.md', 'SKILL.md', toolManifestName] as const;

export const archiveName = /\.(zip|skill|scripting)$/i;

/** A skill as `CAT.agent.skills.install` takes it. */
export interface PackageParts {
  skillMd: string;
  scripts: { name: string; code: string }[];
  references: { name: string; content: string }[];
}

export interface RawFile {
  path: string;
  bytes: Bytes;
}

export function toPackageFiles({ skillMd, scripts, references }: PackageParts): RawFile[] {
  const files = [
    { path: entryPaths[0], text: skillMd },
    ...scripts.map(({ name, code }) => ({ path: pathIn('scripts', name), text: code })),
    ...references.map(({ name, content }) => ({ path: pathIn('references', name), text: content })),
  ];
  // A character is at least a byte, so this refuses a huge package before anything reads it.
  assertPackageSize(files.map(({ text }) => text.length));
  assertUniquePaths(files);
  return files.map(({ path, text }) => ({ path, bytes: new TextEncoder().encode(text) }));
}

export async function readPackageFiles(files: readonly PackageFile[]): Promise<RawFile[]> {
  assertPackageSize(files.map(({ content }) => content.size));
  return Promise.all(
    files.map(async ({ path, content }) => ({ path, bytes: new Uint8Array(await content.arrayBuffer()) })),
  );
}

export function entryOf<File extends { path: string }>(files: readonly File[]): File | undefined {
  return entryPaths.flatMap((entry) => files.filter(({ path }) => path === entry))[0];
}

/** The path in the package of an entry file that came by itself, under any name. */
export function entryPathFor(fileName: string): string {
  return entryPaths[/\.cat\b/i.test(fileName) ? 0 : 1];
}

export function assertUniquePaths(files: readonly { path: string }[]): void {
  const paths = new Set<string>();
  for (const { path } of files) {
    if (paths.has(path)) throw fileError({ file: path, line: 1 }, 'Two files have this name. Rename one.');
    paths.add(path);
  }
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

/** The path with plain slashes and composed accents. One that could leave its folder is refused. */
export function toSafePath(name: string): string {
  const parts = name
    .normalize()
    .split(/[/\\]/)
    .filter((part) => part !== '.');
  if (parts.length === 0 || parts.some((part) => part === '' || part === '..' || /\p{Cc}|^[a-z]:$/iu.test(part))) {
    throw new HostError(
      'invalid_file',
      `${JSON.stringify(excerpt(name))} cannot name a file of a skill. Use a relative name without "..".`,
    );
  }
  return parts.join('/');
}

/** Whether a new file can have this path. One that starts with a dot would be left out of a package. */
export function isFileName(path: string): boolean {
  return path.split('/').every((part) => /^[^.]/.test(part) && !/[\p{Cc}\\]|^[a-z]:$/iu.test(part));
}

export function pathIn(folder: string, name: string): string {
  const path = toSafePath(name.trim());
  return path.startsWith(`${folder}/`) ? path : `${folder}/${path}`;
}
