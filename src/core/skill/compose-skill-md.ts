import { stringify } from 'yaml';
import { readFrontMatter } from './front-matter.ts';

export interface SkillMdParts {
  /** The file that is changed. Its other keys stay, and so does whatever is left empty here. */
  previous?: { path: string; text: string };
  name: string;
  description: string;
  instructions: string;
}

export function composeSkillMd({ previous, name, description, instructions }: SkillMdParts): string {
  const { data = {}, body = '' } = previous ? readFrontMatter(previous.path, previous.text) : {};
  const frontMatter = { ...data, ...(name && { name }), ...(description && { description }) };
  return `---\n${stringify(frontMatter, { lineWidth: 0 })}---\n\n${instructions || body}\n`;
}
