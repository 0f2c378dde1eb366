import { HostError } from '../errors.ts';
import type * as z from '../zod.ts';

/** Describes an API once. Types, validation and the gate's checks all come from here. */
export interface Contract {
  summary: string;
  input: z.ZodMiniType;
  output: z.ZodMiniType;
  /** What it reports while the call is open. */
  progress?: z.ZodMiniType;
}

export type ProgressOf<Api> = Api extends { progress: infer Schema extends z.ZodMiniType } ? z.output<Schema> : never;

export interface Reporting<Update = unknown> {
  progress(update: Update): void;
}

export interface CallOptions<Update = unknown> {
  token?: string;
  signal?: AbortSignal;
  onProgress?(update: Update): void;
}

export type Contracts = Record<string, Contract>;

export type Handlers<Apis extends Contracts, Context> = {
  [Name in keyof Apis]: (
    input: z.output<Apis[Name]['input']>,
    context: Context & Reporting<ProgressOf<Apis[Name]>>,
  ) => z.output<Apis[Name]['output']> | Promise<z.output<Apis[Name]['output']>>;
};

export type Call<Apis extends Contracts> = <Name extends keyof Apis & string>(
  name: Name,
  input: z.input<Apis[Name]['input']>,
  options?: CallOptions<ProgressOf<Apis[Name]>>,
) => Promise<z.output<Apis[Name]['output']>>;

export type Dispatch<Context> = (name: string, input: unknown, context: Context) => Promise<unknown>;

/** Finds a call's contract, lets `admit` refuse it, checks its input and runs its handler. */
export function createDispatch<Apis extends Contracts, Context>(
  apis: Apis,
  handlers: Handlers<Apis, Context>,
  admit?: (contract: Apis[keyof Apis], context: Context, name: string) => void,
): Dispatch<Context & Partial<Reporting>> {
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
    const progress = (update: unknown): void => context.progress?.(contract.progress?.parse(update));
    return handlers[name](input.data as z.output<Apis[typeof name]['input']>, { ...context, progress });
  };
}
