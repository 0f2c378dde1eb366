import { HostError } from '../errors.ts';
import type * as z from '../zod.ts';

/** Describes an API once. Types, validation and the gate's checks all come from here. */
export interface Contract {
  summary: string;
  input: z.ZodType;
  output: z.ZodType;
}

export type Contracts = Record<string, Contract>;

export type Handlers<Apis extends Contracts, Context> = {
  [Name in keyof Apis]: (
    input: z.output<Apis[Name]['input']>,
    context: Context,
  ) => z.output<Apis[Name]['output']> | Promise<z.output<Apis[Name]['output']>>;
};

export type Call<Apis extends Contracts, Options = never> = <Name extends keyof Apis & string>(
  name: Name,
  input: z.input<Apis[Name]['input']>,
  options?: Options,
) => Promise<z.output<Apis[Name]['output']>>;

export type Dispatch<Context> = (name: string, input: unknown, context: Context) => Promise<unknown>;

/** Finds a call's contract, lets `admit` refuse it, checks its input and runs its handler. */
export function createDispatch<Apis extends Contracts, Context>(
  apis: Apis,
  handlers: Handlers<Apis, Context>,
  admit?: (contract: Apis[keyof Apis], context: Context, name: string) => void,
): Dispatch<Context> {
  return async (name: keyof Apis & string, raw, context) => {
    const contract = apis[name];
    if (!contract || !Object.hasOwn(apis, name)) throw new HostError('not_found', `There is no API "${name}".`);
    admit?.(contract, context, name);
    const input = contract.input.safeParse(raw);
    if (!input.success) {
      const [issue] = input.error.issues;
      const path = issue?.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue?.path;
      throw new HostError('validation', `${name}: "${path?.join('.')}" is wrong. ${issue?.message}.`);
    }
    return handlers[name](input.data as z.output<Apis[typeof name]['input']>, context);
  };
}
