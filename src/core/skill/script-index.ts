import type { SkillScript } from './model.ts';
import { fileNameOf } from './package-files.ts';

/** Every name that a script answers to. A `@name` wins over another script's file name. */
export function indexScripts(scripts: readonly SkillScript[]): Map<string, SkillScript> {
  const weakestFirst: ((script: SkillScript) => string)[] = [
    ({ path }) => `${fileNameOf(path)}.js`,
    ({ path }) => fileNameOf(path).replace(/\.js$/i, ''),
    ({ path }) => fileNameOf(path),
    ({ path }) => path,
    ({ name }) => name,
  ];
  return new Map(weakestFirst.flatMap((nameOf) => scripts.map((script) => [nameOf(script), script] as const)));
}
