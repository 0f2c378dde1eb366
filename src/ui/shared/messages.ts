import browser from 'webextension-polyfill';
import type catalogue from '../../../public/_locales/en/messages.json';

export type MessageKey = keyof typeof catalogue;

export function t(key: MessageKey, ...values: string[]): string {
  return browser.i18n.getMessage(key, values);
}
