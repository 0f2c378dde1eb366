import startGranted from 'bundle:content/start-granted';
import startPlain from 'bundle:content/start-plain';
import browser from 'webextension-polyfill';
import { skillsGrant } from '../../../core/grants.ts';
import { asAsyncFunction, withSourceName } from '../../../core/source-text.ts';
import { type Launch, scopeNames } from '../../../core/userscript/launch.ts';
import { toBrowserPatterns } from '../../../core/userscript/match-pattern.ts';
import type { UserscriptMetadata } from '../../../core/userscript/model.ts';
import type { UserscriptRow } from '../../store/database.ts';

const browserRunAt = {
  'document-start': 'document_start',
  'document-body': 'document_start',
  'document-end': 'document_end',
  'document-idle': 'document_idle',
} as const;

export function toRegistration(
  id: string,
  script: UserscriptRow,
  code: string,
): chrome.userScripts.RegisteredUserScript {
  const { metadata, token } = script;
  const isIsolated = metadata.grants.includes(skillsGrant);
  const launch = JSON.stringify(toLaunch(metadata));
  const start = isIsolated
    ? `${startGranted}.start(body,${launch},${JSON.stringify(token)})`
    : `${startPlain}.start(body,${launch})`;

  // The script comes first, to keep its line numbers, and stays outside the scope that holds the token.
  const body = `function({${scopeNames.join()}}){return ${asAsyncFunction(code)}}`;
  const source = `((body,start)=>start(body))(${body},(body)=>${start})`;

  return {
    id,
    js: [{ code: withSourceName(source, `${metadata.name}.user.js`) }],
    matches: [...new Set(metadata.rules.include.flatMap(toBrowserPatterns))],
    runAt: browserRunAt[metadata.runAt],
    allFrames: !metadata.noframes,
    ...(isIsolated ? { world: 'USER_SCRIPT', worldId: script.id } : { world: 'MAIN' }),
  };
}

function toLaunch({ rules, headerText, grants, ...script }: UserscriptMetadata): Launch {
  return {
    rules,
    info: {
      scriptHandler: 'Skillmonkey',
      version: browser.runtime.getManifest().version,
      scriptMetaStr: headerText,
      script: { ...script, grant: grants, 'run-at': script.runAt },
    },
  };
}
