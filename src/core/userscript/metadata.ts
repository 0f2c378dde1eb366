import { at, fileError } from '../errors.ts';
import { readGrants, skillsGrant } from '../grants.ts';
import { type HeaderBlock, readHeaderBlock, tagsNamed, wordsOf } from '../header-block.ts';
import { excerpt } from '../lines.ts';
import { parseInclude, parseMatch } from './match-pattern.ts';
import { runAtValues, type UserscriptMetadata } from './model.ts';
import type { UrlRule } from './url-rules.ts';

const unsupportedKeys = ['require', 'resource', 'inject-into', 'sandbox', 'unwrap', 'background', 'crontab'];

type Warn = (message: string, line?: number) => void;

export function parseUserscript(file: string, code: string): { metadata: UserscriptMetadata; warnings: string[] } {
  const block = readHeaderBlock(file, code, ['UserScript']);
  const warnings: string[] = [];
  const warn: Warn = (message, line) => warnings.push(at({ file, line }, message));
  const all = (key: string): string[] => tagsNamed(block, key).map(({ value }) => value);
  const first = (key: string): string => all(key)[0] ?? '';

  const name = first('name') || block.tags.find(({ key }) => key.startsWith('name:'))?.value;
  if (!name)
    throw fileError({ file, line: block.line }, 'The header has no @name. Add a line such as "// @name My script".');

  const metadata: UserscriptMetadata = {
    name: name.normalize(),
    namespace: first('namespace'),
    version: first('version'),
    description: first('description'),
    author: first('author'),
    matches: all('match'),
    includes: all('include'),
    excludes: [...all('exclude'), ...all('exclude-match')],
    rules: {
      include: readRules(block, 'match', 'include', warn),
      exclude: readRules(block, 'exclude-match', 'exclude', warn),
    },
    grants: readGrants(block),
    connects: wordsOf(block, 'connect').map(({ value }) => value),
    runAt: readRunAt(block, warn),
    noframes: block.tags.some(({ key }) => key === 'noframes'),
    headerText: block.text,
  };

  if (metadata.rules.include.length === 0) warn('There is no usable @match or @include, so this script runs nowhere.');
  for (const grant of metadata.grants) {
    if (grant !== skillsGrant) warn(`"@grant ${grant}" has no effect: Skillmonkey does not have this API.`);
  }
  for (const { key, line } of block.tags) {
    if (unsupportedKeys.includes(key))
      warn(`@${key} has no effect: Skillmonkey does not support it in userscripts.`, line);
  }
  return { metadata, warnings };
}

function readRules(block: HeaderBlock, patternKey: string, globKey: string, warn: Warn): UrlRule[] {
  return [...tagsNamed(block, patternKey), ...tagsNamed(block, globKey)].flatMap(({ key, value, line }) => {
    const text = (value.split(/\s\/\//)[0] ?? '').trim();
    const rule = key === patternKey ? parseMatch(text) : parseInclude(text);
    if (!rule) warn(`"@${key} ${excerpt(value)}" is not a usable pattern and is skipped.`, line);
    return rule ?? [];
  });
}

function readRunAt(block: HeaderBlock, warn: Warn): UserscriptMetadata['runAt'] {
  const [tag] = wordsOf(block, 'run-at');
  const runAt = runAtValues.find((value) => value === tag?.value.toLowerCase().replace('_', '-'));
  if (tag && !runAt) warn(`"@run-at ${excerpt(tag.value)}" is not supported, so document-idle is used.`, tag.line);
  return runAt ?? 'document-idle';
}
