import { apply, invoke, ownCopy, pageWindow, startTimer, table, toText } from '../runtime/natives.ts';
import { promise, type Resolve } from '../runtime/promise.ts';
import type { ScriptLink } from '../runtime/script.ts';
import { type Facade, logFailure } from './facade.ts';

type Details = Record<string, unknown>;

export function notificationFacade({ call, on }: ScriptLink, scriptName: string): Facade {
  const shown = table<{ details: Details; wasClicked: boolean; resolve: Resolve | undefined }>();
  let lastHandle = 0;

  function finish(handle: string): void {
    const notification = shown[handle];
    delete shown[handle];
    invoke(notification?.details.ondone, notification?.wasClicked);
    invoke(notification?.resolve, notification?.wasClicked);
  }

  on('notification', ({ handle, action }) => {
    const notification = shown[handle];
    if (!notification) return;
    if (action === 'click') {
      notification.wasClicked = true;
      invoke(notification.details.onclick, new Event('click', { cancelable: true }));
    }
    finish(handle);
  });

  /** Takes `(details, ondone)` or `(text, title, image, onclick)`. */
  function show(
    resolve: Resolve | undefined,
    first: unknown,
    second: unknown,
    image: unknown,
    onclick: unknown,
  ): { remove(): void } {
    const details: Details = ownCopy(
      typeof first === 'object' ? { ondone: second, ...first } : { text: first, title: second, image, onclick },
    );
    const handle = details.tag ? `tag ${details.tag}` : toText(++lastHandle);
    const outcome = logFailure('GM_notification');
    const notification = { details, wasClicked: false, resolve };
    const remove = (): void => {
      if (shown[handle] !== notification) return;
      call('notifications.clear', { handle }, outcome);
      finish(handle);
    };

    finish(handle);
    shown[handle] = notification;
    const title = toText(details.title || scriptName);
    call(
      'notifications.show',
      { handle, title, text: toText(details.text ?? ''), image: toText(details.image ?? ''), silent: !!details.silent },
      outcome,
    );
    if (details.timeout) apply(startTimer, pageWindow, [remove, details.timeout]);
    return { remove };
  }

  return {
    GM_notification: {
      name: 'notification',
      plain: (first: unknown, second: unknown, image: unknown, onclick: unknown) =>
        show(undefined, first, second, image, onclick),
      promised: (first: unknown, second: unknown, image: unknown, onclick: unknown) =>
        promise((resolve) => show(resolve, first, second, image, onclick)),
    },
  };
}
