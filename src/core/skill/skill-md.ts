import { at, fileError } from '../errors.ts';
import { excerpt } from '../lines.ts';
import { readConfigFields } from './config-fields.ts';
import { isMap, readFrontMatter } from './front-matter.ts';
import type { SkillManifest } from './model.ts';
import { normalizeName } from './scalars.ts';

const portableNameLength = 64;

export function parseSkillMd(
  file: string,
  text: string,
  warnings: string[],
): Omit<SkillManifest, 'scripts' | 'referenceNames'> {
  const frontMatter = readFrontMatter(file, text);
  const { data, body, placeOf } = frontMatter;

  const readText = (key: string): string => {
    const value = data[key] ?? '';
    if (typeof value === 'string') return value.trim();
    throw fileError(placeOf(key), `"${key}" must be text, not a list or a map. Put it in quotes.`);
  };

  const name = normalizeName(readText('name'));
  if (name === '')
    throw fileError(placeOf('name'), 'The front matter has no name. Add a line such as "name: my-skill".');
  if (/[/\p{Cc}]/u.test(name)) {
    throw fileError(placeOf('name'), `The name ${JSON.stringify(excerpt(name))} cannot contain "/" or a line break.`);
  }
  if (name.length > portableNameLength) {
    warnings.push(at(placeOf('name'), `Other hosts refuse a name longer than ${portableNameLength} characters.`));
  }

  const description = readText('description');
  if (description === '') warnings.push(at(placeOf(), 'There is no description, so the skill will be hard to find.'));

  // A body whose closing fence was forgotten can be valid YAML, up to its first rule.
  for (const key of Object.keys(data)
    .filter((text) => /^\p{Lu}|\s/u.test(text))
    .slice(0, 1)) {
    warnings.push(
      at(
        placeOf(key),
        `"${excerpt(key)}:" is read as front matter. If it starts the instructions, put "---" before it.`,
      ),
    );
  }

  const metadata = isMap(data.metadata) ? data.metadata : {};
  const nestedVersion = typeof metadata.version === 'string' ? metadata.version : '';
  const examples = [data.examples ?? metadata.examples].flat().filter((example) => typeof example === 'string');
  return {
    name,
    description,
    version: readText('version') || nestedVersion.trim() || undefined,
    ...(examples.length > 0 && { examples }),
    prompt: body,
    config: readConfigFields(frontMatter, warnings),
  };
}
