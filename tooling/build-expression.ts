import { build, type Rolldown } from 'vite';

export interface Built {
  /** Its value is the entry's exports. */
  expression: string;
  moduleIds: string[];
}

/** Bundles a module and its imports into classic code. */
export async function buildExpression(
  entry: string,
  target: string,
  rolldownOptions: Rolldown.RolldownOptions = {},
): Promise<Built> {
  const result = await build({
    configFile: false,
    publicDir: false,
    logLevel: 'warn',
    build: { write: false, target, rolldownOptions, lib: { entry, formats: ['iife'], name: 'entry' } },
  });
  if (!Array.isArray(result) || !result[0]) throw new Error(`Nothing was built for ${entry}.`);
  const [{ code, moduleIds }] = result[0].output;
  return { expression: `(()=>{'use strict';var entry;${code.trim()};return entry})()`, moduleIds };
}
