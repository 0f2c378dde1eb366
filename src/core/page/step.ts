import { excerpt } from '../lines.ts';
import * as z from '../zod.ts';

export const actions = [
  'click',
  'fill',
  'select',
  'check',
  'press',
  'hover',
  'scroll',
  'drag',
  'upload',
  'wait',
  'double_click',
  'right_click',
  'open',
  'back',
  'forward',
  'reload',
  'close',
] as const;

export const targetSchema = z.strictObject({
  role: z.optional(z.string()),
  name: z.optional(z.string()),
  selector: z.optional(z.string()),
  /** Text in the row, card or section that has only this one of the matches. */
  within: z.optional(z.string()),
  /** Counted from 1. */
  nth: z.optional(z.number().check(z.gte(1))),
});

export const stepSchema = z.strictObject({
  action: z.enum(actions),
  ref: z.optional(z.string()),
  target: z.optional(targetSchema),
  value: z.optional(z.union([z.string(), z.number(), z.boolean(), z.array(z.string()), targetSchema])),
  dialog: z.optional(z.enum(['accept', 'dismiss'])),
  /** What to type into a `prompt` dialog. */
  answer: z.optional(z.string()),
  timeout: z.optional(z.number().check(z.gte(0), z.lte(600_000))),
});

export type Action = (typeof actions)[number];
export type Target = z.infer<typeof targetSchema>;
export type Step = z.infer<typeof stepSchema>;

/** How a step names an element. */
export type Locator = Target & { ref?: string };

export const isRef = (text: string): boolean => /^e\d+$/.test(text);

/** Models copy a ref with what stands around it in the snapshot. */
export function locatorOf({ ref, target }: Pick<Step, 'ref' | 'target'>): Locator | undefined {
  if (ref) return { ref: ref.replace(/^\s*\[?(ref=)?|\]?\s*$/g, '') };
  return target && (target.role || target.name || target.selector) ? target : undefined;
}

export function describeLocator({ ref, role, name, selector, within, nth }: Locator): string {
  const quoted = (text: string): string => JSON.stringify(excerpt(text, 100));
  return [ref, selector, role, name && quoted(name), within && `within ${quoted(within)}`, nth && `number ${nth}`]
    .filter(Boolean)
    .join(' ');
}
