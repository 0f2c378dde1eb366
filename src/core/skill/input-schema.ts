import type { Param } from './model.ts';
import { toBoolean, toNumber } from './scalars.ts';

/** A script's parameters as JSON Schema. */
export function toInputSchema(params: readonly Param[]): Record<string, unknown> {
  return {
    type: 'object',
    properties: Object.fromEntries(params.map((param) => [param.name, toProperty(param)])),
    required: params.filter(({ required }) => required).map(({ name }) => name),
  };
}

function toProperty({ type, values, description, hint }: Param): object {
  const typed = (text: string): unknown =>
    (type === 'boolean' ? toBoolean(text) : type === 'number' || type === 'integer' ? toNumber(text) : text) ?? text;
  const choices = values && { enum: values.map(typed) };
  return {
    ...(type !== 'any' && { type }),
    ...(description && { description }),
    ...(hint && { examples: [typed(hint)] }),
    ...(type === 'array' ? { items: choices ?? {} } : choices),
  };
}
