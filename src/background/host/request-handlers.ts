import type { Handlers } from '../../core/api/contract.ts';
import type { requestApis } from '../../core/api/request-apis.ts';
import { HostError } from '../../core/errors.ts';
import { saveDownload } from '../features/requests/save-download.ts';
import { sendRequest } from '../features/requests/send.ts';
import { headerOf } from '../platform/http/fetch-hops.ts';
import type { ScriptCall } from './script-call.ts';
import type { Services } from './services.ts';

export const requestHandlers = ({
  approvals,
  offscreen,
  documentTools,
}: Services): Handlers<typeof requestApis, ScriptCall> => ({
  'requests.send': async ({ bodyAs, ...input }, { caller, progress }) => {
    // The relay turns a Blob into a buffer, as a message cannot hold a large one.
    const { blob } = await sendRequest(approvals, caller, input, bodyAs === 'arraybuffer' ? 'blob' : bodyAs, progress);
    return bodyAs === 'text' || bodyAs === 'stream' ? null : blob;
  },

  'requests.download': async ({ source, ...options }, { caller, progress }) => {
    if (source instanceof Blob) return saveDownload(offscreen, documentTools, source, options, caller.signal);
    const { response, blob } = await sendRequest(approvals, caller, source, 'blob', progress);
    if (response.status >= 300)
      throw new HostError('download_failed', `The server answered ${response.status} ${response.statusText}.`);
    const offered = /filename="?([^";]+)/.exec(headerOf(response, 'content-disposition') ?? '')?.[1];
    const inAddress = response.url.startsWith('data:') ? '' : new URL(response.url).pathname.split('/').at(-1);
    return saveDownload(
      offscreen,
      documentTools,
      blob,
      { ...options, name: options.name || offered || inAddress || '' },
      caller.signal,
    );
  },
});
