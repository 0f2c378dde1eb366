import { fileError, type Place } from '../errors.ts';
import { excerpt } from '../lines.ts';
import type { Param } from './model.ts';
import { splitList, toNumber } from './scalars.ts';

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

/** `[required]`, also in other brackets, and with a remark such as `[optional, default 5]`. */
const flagFirst = /^\s*[[(（［]\s*(required|optional)\s*(?:[,，]([^\])）］]*))?[\])）］]/i;
const flagLast = /[[［]required[\]］]$/i;

/** Reads `NAME TYPE[a,b] [required] text`. */
export function parseParamTag(text: string, place: Place): Param {
  const [head, name, typeName = '', listSuffix] =
    /^([\p{L}\p{N}_$-]+):?\s+([a-z]+)(\[\])?(?=[\s[［]|$)/iu.exec(text) ?? [];
  const type = types.get(typeName.toLowerCase());
  if (!head || !name || !type) {
    throw fileError(
      place,
      `"@param ${excerpt(text)}" cannot be read. Write "@param NAME TYPE [required] text", where TYPE is string, number, boolean, object or array.`,
    );
  }

  const param: Param = { name, type: listSuffix ? 'array' : type, required: flagLast.test(text), description: '' };
  let rest = text.slice(head.length);
  for (let brackets = 0; brackets < 2; brackets++) {
    const [flag, word = '', remark = ''] = flagFirst.exec(rest) ?? [];
    const [list, space, inside = ''] = /^(\s*)\[([^\]]*)\]/.exec(rest) ?? [];
    if (flag) {
      param.required = word.toLowerCase() === 'required';
      rest = remark + rest.slice(flag.length);
    } else if (list && !param.values && isEnum(param.type, inside, space === '')) {
      param.values = splitList(inside);
      rest = rest.slice(list.length);
    }
  }

  if (rest.startsWith('[') && !rest.includes(']'))
    throw fileError(place, `The list of values for "${name}" has no closing "]".`);
  const odd = param.type === 'number' ? param.values?.find((value) => toNumber(value) === undefined) : undefined;
  if (odd)
    throw fileError(place, `"${odd}" is not a number. List each value that "${name}" can have, as in number[1,2,3].`);
  return { ...param, description: rest.replace(flagLast, '').trim() };
}

/** Apart from the type, `[beta]`, `[default: 5, at most 9]`, a range `[0, 100]` and a shape `[x, y]` start the description. */
function isEnum(type: Param['type'], text: string, touchesType: boolean): boolean {
  const values = splitList(text);
  if (touchesType) return values.length > 0;
  if (type === 'number') return values.length > 2 && values.every((value) => toNumber(value) !== undefined);
  return type === 'string' && values.length > 1 && !/^\s*(defaults?[\s:=]|e\.g\.)/i.test(text);
}
