import { fileError } from '../errors.ts';
import { readFrontMatter } from './front-matter.ts';
import { pathIn } from './package-files.ts';
import { splitList } from './scalars.ts';

/** The paths that the `scripts` and `references` lists name. An address has no folder to look into. */
export function readListedPaths(file: string, text: string): string[] {
  const { data, placeOf } = readFrontMatter(file, text, ['scripts', 'references']);
  const paths = ['scripts', 'references'].flatMap((folder) => {
    const list = data[folder] ?? [];
    const names: unknown = typeof list === 'string' ? splitList(list) : list;
    if (!Array.isArray(names) || names.some((name) => typeof name !== 'string' || /^[a-z]+:\/\//i.test(name))) {
      throw fileError(placeOf(folder), `"${folder}" must list the names of files in ${folder}/, such as [one, two].`);
    }
    return names.map((name) => pathIn(folder, name));
  });
  return [...new Set(paths)];
}
