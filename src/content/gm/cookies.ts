import type { Input } from '../runtime/channel.ts';
import { invoke, put } from '../runtime/natives.ts';
import type { Script } from '../runtime/script.ts';
import type { Facade } from './facade.ts';

type Action = 'list' | 'set' | 'delete';
type Details = Input<'cookies.set'> & { name: string };

export function cookieFacade({ call, request }: Script): Facade {
  /** `list` calls back with `(cookies, error)`, the others with `(error)`. */
  function plain(action: Action, details?: Details, callback?: unknown): void {
    call(`cookies.${action}`, { ...details } as Details, {
      onValue: (cookies) => invoke(callback, cookies),
      onError: ({ message }) => (action === 'list' ? invoke(callback, undefined, message) : invoke(callback, message)),
    });
  }

  const promised = {};
  const add = (action: Action): void => {
    put(plain, action, (details?: Details, callback?: unknown) => plain(action, details, callback));
    put(promised, action, (details?: Details) => request(`cookies.${action}`, { ...details } as Details));
  };
  add('list');
  add('set');
  add('delete');
  return { GM_cookie: { name: 'cookie', plain, promised } };
}
