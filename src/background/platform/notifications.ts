export interface Notification {
  title: string;
  message: string;
  contextMessage: string;
  silent: boolean;
  /** The browser loads it with the normal profile's cookies. Without one, the extension's icon shows. */
  imageUrl?: string;
}

/** Takes the place of any with the same id. */
export async function putUpNotification(id: string, { imageUrl, ...content }: Notification): Promise<void> {
  const show = (iconUrl: string): Promise<string> =>
    chrome.notifications.create(id, { type: 'basic', iconUrl, ...content });
  const ownIcon = chrome.runtime.getURL('icons/128.png');
  // The browser shows nothing at all when it cannot load the image.
  await show(imageUrl ?? ownIcon).catch(() => show(ownIcon));
}

export async function takeDownNotification(id: string): Promise<void> {
  await chrome.notifications.clear(id);
}

export async function listNotifications(): Promise<string[]> {
  return Object.keys(await chrome.notifications.getAll());
}
