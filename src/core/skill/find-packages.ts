import { assertArchiveSize, type ListedFile, listArchive, totalSize } from '../archive.ts';
import { at, fileError, HostError, messageOf } from '../errors.ts';
import type { FoundPackage, PackageFile } from './model.ts';
import {
  archiveName,
  assertPackageSize,
  assertUniquePaths,
  entryPathFor,
  entryPaths,
  toSafePath,
} from './package-files.ts';

/** Never searched for skills, and never part of one. */
export const skippedFolder = /^(\.git|node_modules|__MACOSX|__pycache__)$/;
const clutter = /^(\..*|Thumbs\.db|desktop\.ini)$/i;

/** The skills among files that a person handed over: in folders, in ZIPs, or as a lone Markdown file. */
export async function openPackages(given: readonly ListedFile[]): Promise<FoundPackage[]> {
  const found = await findPackages(given);
  const loose = found.some(({ folder }) => folder === '') ? [] : given.filter(({ path }) => !path.includes('/'));
  for (const file of loose) {
    if (archiveName.test(file.path)) {
      assertArchiveSize(1, file.size);
      found.push(...(await openArchive(new Blob([await file.read()]))));
    } else if (/\.(md|markdown|txt)$/i.test(file.path)) {
      found.push(...(await findPackages([{ ...file, path: entryPathFor(file.path) }])));
    }
  }
  return requireSome(found, given);
}

/** `within` is a folder below the archive's wrapping one. */
export async function openArchive(archive: Blob, within = ''): Promise<FoundPackage[]> {
  const listed = await listArchive(archive);
  return requireSome(
    await findPackages(listed.filter(({ path }) => path.startsWith(within, path.indexOf('/') + 1))),
    listed,
  );
}

/** A folder with an entry file is a skill, and owns all that is below it. One past a limit is not read. */
export async function findPackages(listed: readonly ListedFile[]): Promise<FoundPackage[]> {
  const files = listed
    .map((file) => ({ ...file, parts: toSafePath(file.path).split('/') }))
    .filter(({ parts }) => !parts.some((part) => skippedFolder.test(part)));
  const roots: Roots = { below: new Map() };
  for (const { parts } of files) if (asEntryPath(parts.at(-1))) addRoot(roots, parts.slice(0, -1));

  const members = new Map<string, ListedFile[]>();
  for (const { parts, ...file } of files) {
    const depth = depthOfRoot(roots, parts);
    const own = parts.slice(depth);
    if (depth === undefined || own.some((part) => clutter.test(part))) continue;
    const folder = parts.slice(0, depth).join('/');
    if (!members.has(folder)) members.set(folder, []);
    members.get(folder)?.push({ ...file, path: asEntryPath(own.join('/')) ?? own.join('/') });
  }

  const found: FoundPackage[] = [];
  let totalBytes = 0;
  for (const [folder, own] of [...members].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const problem = findProblem(own);
    if (!problem) totalBytes += totalSize(own);
    assertArchiveSize(0, totalBytes);
    found.push({ folder, ...(problem ? { problem, files: [], warnings: [] } : await readFiles(own)) });
  }
  return found;
}

/** A tree of folder names, so that a very deep path costs no more than its length. */
interface Roots {
  isRoot?: boolean;
  below: Map<string, Roots>;
}

function addRoot(roots: Roots, folders: string[]): void {
  let node = roots;
  for (const name of folders) {
    const next = node.below.get(name) ?? { below: new Map() };
    node.below.set(name, next);
    node = next;
  }
  node.isRoot = true;
}

function depthOfRoot(roots: Roots, parts: string[]): number | undefined {
  let node: Roots | undefined = roots;
  for (const [depth, name] of parts.entries()) {
    if (node?.isRoot) return depth;
    node = node?.below.get(name);
  }
  return undefined;
}

function asEntryPath(name: string | undefined): string | undefined {
  return entryPaths.find((path) => path.toLowerCase() === name?.toLowerCase());
}

function findProblem(files: ListedFile[]): string | undefined {
  try {
    assertPackageSize(files.map(({ size }) => size));
    assertUniquePaths(files);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

async function readFiles(listed: ListedFile[]): Promise<Pick<FoundPackage, 'files' | 'warnings'>> {
  const files: PackageFile[] = [];
  const warnings: string[] = [];
  for (const { path, read, isLink, isNameGuessed } of listed.toSorted((a, b) => (a.path < b.path ? -1 : 1))) {
    const warn = (text: string): unknown => warnings.push(at({ file: path }, text));
    if (isNameGuessed)
      warn('The archive does not give this name in UTF-8, so it may be misread. Pack it with UTF-8 names.');
    if (isLink) warn('This is a link, and is left out. Put the file itself in its place.');
    else files.push({ path, content: new Blob([await read()]) });
  }
  return { files, warnings };
}

function requireSome(found: FoundPackage[], files: readonly ListedFile[]): FoundPackage[] {
  if (found.length > 0) return found;
  const packed = files.find(({ path }) => /\.(zip|skill|scripting|tar|t?gz|7z|rar)$/i.test(path));
  if (packed)
    throw fileError({ file: packed.path }, 'Unpack this first. Only a ZIP that is not inside anything else is opened.');
  throw new HostError(
    'invalid_file',
    'There is no skill here. A skill is a folder or ZIP with a SKILL.cat.md, SKILL.md or assistant_tool.json.',
  );
}
