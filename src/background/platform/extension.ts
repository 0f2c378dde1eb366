import browser from 'webextension-polyfill';

export const ownVersion = browser.runtime.getManifest().version;

/** The URL of a file of the built extension. */
export const ownUrl = (path: string): string => browser.runtime.getURL(path);

export const setBadgeColour = (color: string): Promise<void> => browser.action.setBadgeBackgroundColor({ color });
