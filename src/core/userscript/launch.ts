import type { UserscriptMetadata } from './model.ts';

export interface GmInfo {
  scriptHandler: string;
  version: string;
  scriptMetaStr: string;
  script: Pick<
    UserscriptMetadata,
    | 'name'
    | 'namespace'
    | 'version'
    | 'description'
    | 'author'
    | 'matches'
    | 'includes'
    | 'excludes'
    | 'connects'
    | 'runAt'
    | 'noframes'
  > & {
    grant: string[];
    'run-at': string;
  };
}

/** What a registration tells the code that starts its userscript in a page. */
export interface Launch {
  rules: UserscriptMetadata['rules'];
  info: GmInfo;
}

/** The names in a userscript's scope. One that it was not granted is undefined. */
export const scopeNames = ['GM_info', 'GM', 'unsafeWindow', 'CAT'] as const;

export type Scope = Partial<Record<(typeof scopeNames)[number], unknown>>;

export type ScriptBody = (scope: Scope) => () => Promise<unknown>;
