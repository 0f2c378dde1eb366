import type { PageApis } from '../../core/api/page-apis.ts';
import { createClient } from '../../core/rpc/client.ts';
import { portChannel } from '../../core/rpc/port-channel.ts';
import type * as z from '../../core/zod.ts';
import { connectToServiceWorker } from './platform.ts';

export const { call } = createClient<PageApis>(portChannel(connectToServiceWorker));

export type Result<Name extends keyof PageApis> = z.output<PageApis[Name]['output']>;
