import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';
import { uploadsFolder } from '../core/api/workspace-apis.ts';
import type { Answer, Question } from '../core/approval.ts';
import { HostError, messageOf } from '../core/errors.ts';
import type { LogLine } from '../core/log.ts';
import { resolveConfig } from '../core/skill/config-values.ts';
import { openPackages } from '../core/skill/find-packages.ts';
import { configValueSchema, type FoundPackage } from '../core/skill/model.ts';
import { readPackageFiles } from '../core/skill/package-files.ts';
import { parsePackage } from '../core/skill/parse-package.ts';
import { normalizeName } from '../core/skill/scalars.ts';
import { indexScripts } from '../core/skill/script-index.ts';
import { namedSource } from '../core/skill/source.ts';
import { toStoredName } from '../core/stored-name.ts';
import { toolResultSchema } from '../core/tool/result.ts';
import * as z from '../core/zod.ts';
import { connect } from './browser/extension-client.ts';
import { findOrInstallBrowser } from './browser/find-browser.ts';
import { extensionDir, launch } from './browser/launch.ts';
import { answerPrompts } from './browser/prompts.ts';
import { listFiles } from './list-files.ts';
import { printable } from './printable.ts';

interface RunOptions {
  params?: string;
  config?: string;
  upload?: string[];
  allow?: boolean;
}

const report = (text: string): void => console.error(printable(text));

/** Installs a skill in a throw-away browser, runs one script there, and prints the result. */
export async function run(path: string, scriptName: string, options: RunOptions): Promise<void> {
  const params = readObject('--params', options.params, z.unknown());
  const changes = readObject('--config', options.config, configValueSchema);
  const { files, warnings: found } = await openOne(path);
  const uploads = await Promise.all(
    (options.upload ?? []).map(async (file) => ({
      path: `${uploadsFolder}/${toStoredName(basename(file))}`,
      content: new Blob([await readFile(file)]),
    })),
  );

  // What can be refused without a browser is refused before one starts.
  const { manifest, warnings } = parsePackage({ files: await readPackageFiles(files) });
  for (const warning of [...found, ...warnings]) report(`warning: ${warning}`);
  const [missing] = resolveConfig(manifest.config, changes).missing;
  if (missing)
    throw new Error(`The skill needs the config value "${missing}". Give it with --config '{"${missing}": …}'.`);

  const { context, extensionId } = await launch({
    executablePath: findOrInstallBrowser(),
    extensionDir,
    headless: true,
    args: [],
  });
  try {
    const client = await connect(context, extensionId);
    const { call } = client;
    answerPrompts(context, client, (question) => decide(question, options.allow === true));

    for (const upload of uploads) await call('opfs.write', upload);
    const installed = await call('skills.install', { files, source: namedSource('file', basename(path)) });
    await call('skills.setConfig', { id: installed.id, changes });
    const onProgress = ({ text }: LogLine): void => report(text);
    const json = String(
      await call('runs.start', { ...installed, scriptName, params, asJsonText: true }, { onProgress }),
    );
    console.log(json);
    const isTool = indexScripts(manifest.scripts).get(normalizeName(scriptName))?.tool !== undefined;
    if (isTool && !toolResultSchema.parse(JSON.parse(json)).success) process.exitCode = 1;
  } catch (error) {
    throw error instanceof HostError && error.code === 'script_error' ? new Error(error.stack) : error;
  } finally {
    await context.close();
  }
}

async function openOne(path: string): Promise<FoundPackage> {
  const found = await listFiles(path)
    .then(({ files }) => openPackages(files))
    .catch((cause: unknown) => Promise.reject(new Error(`${path}: ${messageOf(cause)}`)));
  const [only] = found;
  if (!only || found.length > 1) {
    throw new Error(
      `${path} holds several skills. Name the folder of one: ${found.map(({ folder }) => folder).join(', ')}.`,
    );
  }
  if (only.problem) throw new Error(`${path}: ${only.problem}`);
  return only;
}

function readObject<Value>(flag: string, json = '{}', value: z.ZodMiniType<Value>): Record<string, Value> {
  try {
    return z.record(z.string(), value).parse(JSON.parse(json));
  } catch (error) {
    const cause = error instanceof SyntaxError ? ` ${error.message}.` : '';
    throw new Error(`${flag} must be a JSON object, such as '{"name": "value"}'.${cause}`);
  }
}

function decide(question: Question, allows: boolean): Answer {
  const need = describe(question);
  report(allows ? `Allowed by --allow: ${need}.` : `Refused, as it needs approval: ${need}. Add --allow to give it.`);
  return allows ? 'always' : 'deny';
}

function describe(question: Question): string {
  if (question.kind === 'site') return `the pages of ${question.host}`;
  if (question.kind === 'code') return `code in the pages of ${question.host}`;
  if (question.kind === 'upload') return `to upload ${question.file} to ${question.host}`;
  if (question.kind === 'tabs') return 'the list of tabs';
  if (!('skill' in question) && !('host' in question)) return 'the workspace';
  if ('host' in question) return `requests to ${question.host}`;
  if (question.kind === 'tool') return `the tool's prompt ${JSON.stringify(question.prompt.message)}`;
  if (question.kind !== 'run') return `to ${question.kind} the skill "${question.skill}"`;
  const hosts = question.hosts.map((host) => `requests to ${host}`);
  return [...question.grants, ...(question.usesSecrets ? ['its secret config'] : []), ...hosts].join(', ');
}
