import type catalogue from '../../../public/_locales/en/messages.json';
import { readMessage } from './platform.ts';

export type MessageKey = keyof typeof catalogue;

export function t(key: MessageKey, ...values: string[]): string {
  return readMessage(key, values);
}
