import { isAbsolute, join, relative, resolve } from 'node:path';
import type { ListedFile } from '../core/archive.ts';
import { at, HostError, messageOf } from '../core/errors.ts';
import { formatBytes, limits } from '../core/limits.ts';
import { type Problem, problemsOf } from '../core/problem.ts';
import { findPackages, openPackages } from '../core/skill/find-packages.ts';
import { readListedPaths } from '../core/skill/listed-files.ts';
import type { FoundPackage } from '../core/skill/model.ts';
import {
  archiveName,
  entryOf,
  entryPaths,
  type RawFile,
  readPackageFiles,
  toolManifestName,
} from '../core/skill/package-files.ts';
import { checkPackage, checkScript } from '../core/skill/parse-package.ts';
import { hasScriptHeader } from '../core/skill/script-header.ts';
import { checkUserscript } from '../core/userscript/check.ts';
import { decodeUtf8 } from '../core/utf8.ts';
import { listFiles } from './list-files.ts';
import { printable } from './printable.ts';

/** The problems of one skill or userscript. */
type Report = Problem[];

export async function check(paths: string[], { json }: { json?: boolean }): Promise<void> {
  const reports: Report[] = [];
  for (const path of paths) {
    reports.push(...(await checkPath(path).catch((error: unknown) => [[toError(path, messageOf(error))]])));
  }

  const problems = reports.flat();
  const errors = problems.filter(({ severity }) => severity === 'error').length;
  if (errors > 0) process.exitCode = 1;
  if (json) {
    console.log(JSON.stringify({ ok: errors === 0, checked: reports.length, problems }, undefined, 2));
    return;
  }
  for (const { severity, message, ...place } of problems) console.log(printable(at(place, `${severity}: ${message}`)));
  console.error(`Checked: ${reports.length}. Errors: ${errors}. Warnings: ${problems.length - errors}.`);
}

async function checkPath(given: string): Promise<Report[]> {
  const { base, files } = await listFiles(given);
  const shown = (...parts: string[]): string => {
    const path = join(base, ...parts);
    return isAbsolute(given) ? path : relative('.', path) || '.';
  };
  const [only] = files;
  const isLoneFile = only && !only.path.includes('/');

  if (isLoneFile && /\.[cm]?js$/i.test(only.path)) return [await checkLoneScript(given, only)];
  if (isLoneFile) {
    const isArchive = archiveName.test(only.path);
    const found = await openPackages(files);
    return Promise.all(
      found.map((one) => checkSkill(one, (path) => (isArchive ? join(given, one.folder, path) : given), isArchive)),
    );
  }

  const reports: Report[] = [];
  for (const found of await findPackages(files))
    reports.push(await checkSkill(found, (path) => shown(found.folder, path), true));
  for (const file of files.filter(({ path, isLink }) => /\.user\.js$/i.test(path) && !isLink)) {
    reports.push(await checkLoneScript(shown(file.path), file));
  }
  if (reports.length > 0) return reports;
  throw new Error(`There is no ${entryPaths.join(', ')} or .user.js file in ${resolve(given)}.`);
}

async function checkSkill(found: FoundPackage, shown: (path: string) => string, isWhole: boolean): Promise<Report> {
  if (found.problem) return [toError(shown(''), found.problem)];
  const files = await readPackageFiles(found.files);
  const problems = checkPackage(files);
  const hasErrors = problems.some(({ severity }) => severity === 'error');
  return [
    ...found.warnings.map((message): Problem => ({ file: '', line: 1, severity: 'warning', message })),
    ...problems,
    ...(isWhole && !hasErrors ? checkLists(files) : []),
  ].map((problem) => ({ ...problem, file: shown(problem.file) }));
}

/** The lists count only for an install from an address, so a mistake in them is a warning. */
function checkLists(files: RawFile[]): Problem[] {
  const entry = entryOf(files);
  if (!entry) throw new HostError('invalid_file', 'Its entry file is a link. Put the file itself there.');
  if (entry.path === toolManifestName) return [];
  const present = new Set(files.map(({ path }) => path));
  return problemsOf(entry.path, (warnings) => {
    for (const path of readListedPaths(entry.path, decodeUtf8(entry.path, entry.bytes))) {
      if (!present.has(path)) warnings.push(`The front matter lists ${path}, which is not there.`);
    }
  }).map((problem) => ({ ...problem, severity: 'warning' }));
}

async function checkLoneScript(file: string, { size, read }: ListedFile): Promise<Report> {
  if (size > limits.userscriptBytes)
    return [toError(file, `A userscript cannot be larger than ${formatBytes(limits.userscriptBytes)}.`)];
  const bytes = await read();
  let code = '';
  const undecodable = problemsOf(file, () => {
    code = decodeUtf8(file, bytes);
  });
  if (undecodable.length > 0) return undecodable;
  return !/\.user\.js$/i.test(file) && hasScriptHeader(code) ? checkScript(file, code) : checkUserscript(file, code);
}

function toError(file: string, message: string): Problem {
  return { file, line: 1, severity: 'error', message };
}
