import { isMap, parseDocument, Scalar, stringify } from 'yaml';
import { readFrontMatter } from './front-matter.ts';

export interface SkillMdParts {
  /** The file that is changed. Its other keys and its comments stay, and so does whatever is left empty here. */
  previous?: { path: string; text: string };
  name: string;
  description: string;
  instructions: string;
  /** Fields to add or replace. */
  config?: Record<string, unknown>;
}

export function composeSkillMd({ previous, name, description, instructions, config = {} }: SkillMdParts): string {
  const old = previous && readFrontMatter(previous.path, previous.text);
  // In this schema every scalar is text, and so is written again as it was typed.
  const document = parseDocument(old?.yaml.replace(/^\n+/, '') ?? '', { schema: 'failsafe', uniqueKeys: false });
  for (const [key, text] of Object.entries({ name, description })) {
    if (text === '' || text === old?.data[key]) continue;
    const type = stringify(text, { lineWidth: 0 }) === `${text}\n` ? Scalar.PLAIN : Scalar.QUOTE_DOUBLE;
    document.set(key, Object.assign(new Scalar(text), { type }));
  }
  for (const [key, field] of Object.entries(config)) {
    if (!isMap(document.get('config'))) document.set('config', document.createNode({}));
    // This schema writes only text.
    const asText = JSON.parse(JSON.stringify(field), (_, value) =>
      typeof value === 'object' ? (value ?? undefined) : String(value),
    );
    document.setIn(['config', key], document.createNode(asText));
  }
  const yaml = document.toString({ lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true });
  return `---\n${yaml}---\n\n${instructions || (old?.body ?? '')}\n`;
}
