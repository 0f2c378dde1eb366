import { effective } from '../../../core/userscript/effective.ts';
import type { UserscriptRow } from '../../store/schema.ts';
import type { UserscriptStore } from '../../store/userscript-store.ts';
import { type Fits, toMatcher } from '../registry/matching.ts';

/** A script, and where it may run. */
export interface Installed {
  script: UserscriptRow;
  fits: Fits;
}

export async function findInstalled(store: UserscriptStore, token: string): Promise<Installed | undefined> {
  const script = await store.findByToken(token);
  return script && { script, fits: await toMatcher(effective(script).rules) };
}
