import browser from 'webextension-polyfill';
import type { PageApis } from '../../core/api/page-apis.ts';
import { createClient } from '../../core/rpc/client.ts';
import { portChannel } from '../../core/rpc/port-channel.ts';

export const { call } = createClient<PageApis>(portChannel(() => browser.runtime.connect()));
