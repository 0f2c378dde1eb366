import { invoke, ownCopy, table, toText } from '../runtime/natives.ts';
import type { Script } from '../runtime/script.ts';
import { both, type Facade } from './facade.ts';

interface MenuOptions {
  id: string | number;
  title: string;
  accessKey: string;
  autoClose: boolean;
}

export function menuFacade({ channel, launch, on }: Script): Facade {
  const { token } = launch.announcement;
  const actions = table<unknown>();
  let lastId = 0;

  on('menu', ({ key }) => invoke(actions[key], new MouseEvent('click')));

  function register(text: string, action: unknown, options?: string | Partial<MenuOptions>): string | number {
    const given: Partial<MenuOptions> =
      typeof options === 'string' ? ownCopy({ accessKey: options }) : ownCopy(options);
    const { title = '', accessKey = '', autoClose = true } = given;
    let { id } = given;
    while (id === undefined || id === null) id = ++lastId in actions ? undefined : lastId;
    const key = toText(id);
    actions[key] = action;
    channel.send({
      type: 'menu',
      token,
      key,
      command: { key, text: toText(text), title: toText(title), accessKey: toText(accessKey), autoClose: !!autoClose },
    });
    return id;
  }

  function unregister(id: string | number): void {
    delete actions[id];
    channel.send({ type: 'menu', token, key: toText(id), command: null });
  }

  return {
    GM_registerMenuCommand: both('registerMenuCommand', register),
    GM_unregisterMenuCommand: both('unregisterMenuCommand', unregister),
  };
}
