import { fileError, type Place } from '../errors.ts';
import { excerpt } from '../lines.ts';
import type { Param } from './model.ts';

const types = new Map<string, Param['type']>([
  ['string', 'string'],
  ['number', 'number'],
  ['integer', 'number'],
  ['int', 'number'],
  ['float', 'number'],
  ['boolean', 'boolean'],
  ['bool', 'boolean'],
  ['object', 'object'],
  ['array', 'array'],
]);

/** Reads `NAME TYPE[a,b] [required] text`. */
export function parseParamTag(text: string, place: Place): Param {
  const [head, name, typeName = '', listSuffix] =
    /^([\p{L}\p{N}_$-]+):?\s+([a-z]+)(\[\])?(?=[\s[]|$)/iu.exec(text) ?? [];
  const type = types.get(typeName.toLowerCase());
  if (!head || !name || !type) {
    throw fileError(
      place,
      `"@param ${excerpt(text)}" cannot be read. Write "@param NAME TYPE [required] text", where TYPE is string, number, boolean, object or array.`,
    );
  }

  const param: Param = { name, type: listSuffix ? 'array' : type, required: false, description: '' };
  let rest = text.slice(head.length);
  for (let brackets = 0; brackets < 2; brackets++) {
    const [whole, space, inside = ''] = /^(\s*)\[([^\]]*)\]/.exec(rest) ?? [];
    if (!whole) break;
    const word = inside.trim().toLowerCase();
    if (word === 'required' || word === 'optional') param.required = word === 'required';
    else if (!param.values && isEnum(word, space === '')) param.values = readEnum(inside);
    else break;
    rest = rest.slice(whole.length);
  }
  if (rest.startsWith('[') && !rest.includes(']'))
    throw fileError(place, `The list of values for "${name}" has no closing "]".`);
  return { ...param, description: rest.trim() };
}

/** Apart from the type, `[beta]` and `[default: 5, at most 9]` are the start of the description. */
function isEnum(text: string, touchesType: boolean): boolean {
  return text !== '' && (touchesType || (/[,，|]/.test(text) && !/^(defaults?[\s:=]|e\.g\.)/.test(text)));
}

function readEnum(text: string): string[] {
  return text
    .split(/[,，]/.test(text) ? /[,，]/ : '|')
    .map((value) => value.trim().replace(/^(["'])(.*)\1$/, '$2'))
    .filter(Boolean);
}
