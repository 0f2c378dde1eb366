import { isUserscriptGrant, valueReadGrants } from '../../../core/grants.ts';
import { withoutShebang, withSourceName } from '../../../core/source-text.ts';
import { isExact, namesWholeSites, toBrowserPatterns } from '../../../core/userscript/browser-patterns.ts';
import { effective, effectiveRunAt } from '../../../core/userscript/effective.ts';
import type { Launch } from '../../../core/userscript/launch.ts';
import { codeDigestOf, decodeCode } from '../../../core/userscript/revision.ts';
import { ownVersion } from '../../platform/extension.ts';
import type { Registration } from '../../platform/user-scripts.ts';
import type { ReadFile } from '../../store/files.ts';
import type { HistoryStore } from '../../store/history.ts';
import type { UserscriptRow } from '../../store/schema.ts';
import type { UserscriptStore } from '../../store/userscript-store.ts';
import type { ValueStore } from '../../store/value-store.ts';
import { toGmInfo } from './gm-info.ts';
import { needsInfo, scopeOf, wrap } from './script-scope.ts';
import { readAssets } from './stored-assets.ts';
import { inWorld, runtimeName, worldOf } from './worlds.ts';

export interface Sources {
  store: UserscriptStore;
  history: HistoryStore;
  values: ValueStore;
  readFile: ReadFile;
}

const unwrappedRunAt = { 'document-start': 'document_start', 'document-idle': 'document_idle' } as const;

/** The browser runs registrations in the order of their ids. A changed script gets a new one, as do all in a new release. */
export function registrationId({ position, id, generation }: UserscriptRow): string {
  return `4 ${String(position).padStart(8, '0')} ${id} ${generation} ${ownVersion}`;
}

/** A script that starts with the document cannot wait for its values, so they are part of its registration. */
export function embedsValues(script: UserscriptRow): boolean {
  return readsValues(script) && effectiveRunAt(script) === 'document-start';
}

function readsValues({ metadata }: UserscriptRow): boolean {
  return !metadata.unwrap && valueReadGrants.some((grant) => metadata.grants.includes(grant));
}

export async function toRegistration(sources: Sources, script: UserscriptRow, secret: string): Promise<Registration> {
  const { metadata, token } = script;
  const { rules, runAt, noframes } = effective(script);
  const { files } = await sources.history.getRevision(script.revisionId);
  const { libraries, resources } = await readAssets(sources.readFile, metadata, files);
  const code = [...libraries, decodeCode(await sources.readFile(codeDigestOf(files)))].map(withoutShebang).join('\n;');

  const stored = embedsValues(script) ? await sources.values.read(script.id) : { version: -1, entries: [] };
  const launch: Launch = {
    announcement: {
      token,
      position: script.position,
      rules: namesWholeSites(rules) ? null : rules,
      runAt: metadata.unwrap ? 'document-start' : runAt,
      waitsForValues: readsValues(script),
      hearsUrlChanges: metadata.grants.includes('window.onurlchange'),
    },
    info: needsInfo(metadata, code) ? toGmInfo(script, ownVersion) : { script: { name: metadata.name } },
    grants: metadata.grants.filter(isUserscriptGrant),
    ...scopeOf(metadata, code),
    values: readsValues(script) ? { version: stored.version, entries: stored.entries ?? [] } : null,
    resources,
  };

  const world = worldOf(script);
  const name = await runtimeName(secret, world);
  const add = (body: string): string => `typeof ${name}=="function"&&${name}(${JSON.stringify(launch)},${body})`;
  const named = (source: string): { code: string } => ({ code: withSourceName(source, `${metadata.name}.user.js`) });
  const common = {
    id: registrationId(script),
    allFrames: !noframes,
    ...toBrowserPatterns(rules.include),
    ...inWorld(world),
  };

  if (!metadata.unwrap)
    return { ...common, runAt: 'document_start', js: [named(add(wrap(launch, code, libraries.length > 0)))] };
  return {
    ...common,
    runAt: unwrappedRunAt[runAt as keyof typeof unwrappedRunAt] ?? 'document_end',
    // A block keeps `let` and `const` from being global, so it is used only where a guard is needed.
    js: isExact(rules) ? [{ code: add('null') }, named(code)] : [named(`if(${add('null')}){${code}\n}`)],
  };
}
