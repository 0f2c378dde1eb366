import {
  apply,
  each,
  invoke,
  invokeOn,
  ownCopy,
  pageWindow,
  put,
  startTimer,
  table,
  toText,
} from '../runtime/natives.ts';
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
    invokeOn(notification?.details, notification?.details.ondone, [notification?.wasClicked]);
    invoke(notification?.resolve, notification?.wasClicked);
  }

  on('notification', ({ handle, action }) => {
    const notification = shown[handle];
    if (!notification) return;
    if (action === 'click') {
      notification.wasClicked = true;
      const { details } = notification;
      const event = new Event('click', { cancelable: true });
      each(['title', 'text', 'tag', 'url'], (name) => put(event, name, details[name]));
      invokeOn(details, details.onclick, [event]);
      if (details.url && details.onclick && !event.defaultPrevented)
        call('notifications.follow', { handle }, logFailure('GM_notification'));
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
    const { text, image: icon, url, silent, highlight } = details;
    const content = { handle, title, text: toText(text ?? ''), image: toText(icon ?? ''), url: toText(url || '') };
    call(
      'notifications.show',
      { ...content, silent: !!silent, highlight: !!highlight, hearsClick: !!details.onclick },
      outcome,
    );
    // With no text, it only brings the tab to the front.
    if (highlight && !text) finish(handle);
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
