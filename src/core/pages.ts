/** Paths in the built extension. */
export const pages = {
  options: 'src/ui/options/index.html',
  install: 'src/ui/install/index.html',
  popup: 'src/ui/popup/index.html',
  approval: 'src/ui/approval/index.html',
  offscreen: 'src/sandbox/offscreen/index.html',
  supervisor: 'src/sandbox/supervisor/index.html',
} as const;

/** The BroadcastChannel on which pages hear of changes. Unlike a port, it outlives the service worker. */
export const changesChannel = 'changes';

export type Topic =
  | 'userscripts'
  | 'skills'
  | 'history'
  | 'updates'
  | 'approvals'
  | 'runs'
  | 'documents'
  | 'workspace'
  | 'values'
  | 'trash'
  | 'settings'
  | 'clients'
  | 'spaces';

/** See tooling/public-suffixes.ts. */
export const suffixesPath = 'public-suffixes.txt';
