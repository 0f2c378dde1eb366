import type english from '../../../public/_locales/en/messages.json';
import { readBrowserLanguage } from './platform.ts';

export type MessageKey = keyof typeof english;

// Not `chrome.i18n.getMessage`: if one page closes during the first call, it gives empty texts to all pages after it.
const folder = readBrowserLanguage() === 'zh-CN' ? 'zh_CN' : 'en';
const catalogue: typeof english = await (await fetch(`/_locales/${folder}/messages.json`)).json();

export function t(key: MessageKey, ...values: string[]): string {
  return catalogue[key].message.replace(/\$(\d)/g, (_, position: string) => values[Number(position) - 1] ?? '');
}
