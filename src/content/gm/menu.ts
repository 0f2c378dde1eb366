import { each, invoke, keys, ownCopy, table, toText } from '../runtime/natives.ts';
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
  const actions = table<{ text: string; action: unknown }>();
  let lastId = 0;

  on('menu', ({ key }) => invoke(actions[key]?.action, new MouseEvent('click')));

  function register(text: string, action: unknown, options?: string | Partial<MenuOptions>): string | number {
    const given: Partial<MenuOptions> =
      typeof options === 'string' ? ownCopy({ accessKey: options }) : ownCopy(options);
    const { title = '', accessKey = '', autoClose = true } = given;
    let { id } = given;
    const isNamed = id !== undefined && id !== null;
    while (id === undefined || id === null) id = ++lastId in actions ? undefined : lastId;
    const key = toText(id);
    actions[key] = { text: toText(text), action };
    channel.send({
      type: 'menu',
      token,
      key,
      command: {
        key,
        isNamed,
        text: toText(text),
        title: toText(title),
        accessKey: toText(accessKey),
        autoClose: !!autoClose,
      },
    });
    return id;
  }

  /** In Violentmonkey a command's text is its id. */
  function unregister(id: string | number): void {
    each(id in actions ? [toText(id)] : keys(actions), (key) => {
      if (key !== toText(id) && actions[key]?.text !== id) return;
      delete actions[key];
      channel.send({ type: 'menu', token, key, command: null });
    });
  }

  return {
    GM_registerMenuCommand: both('registerMenuCommand', register),
    GM_unregisterMenuCommand: both('unregisterMenuCommand', unregister),
  };
}
