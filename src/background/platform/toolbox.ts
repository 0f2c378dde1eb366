import type { Call } from '../../core/api/contract.ts';
import type { ToolboxApis } from '../../core/api/toolbox-apis.ts';
import { createClient } from '../../core/rpc/client.ts';
import type { Reply } from '../../core/rpc/server.ts';
import type { OffscreenDocument } from './offscreen-document.ts';

export type Toolbox = Call<ToolboxApis>;

export function connectToolbox(offscreen: OffscreenDocument): Toolbox {
  const client = createClient<ToolboxApis>((receive, closed) => {
    const port = offscreen.connect('toolbox', closed);
    port.onmessage = ({ data }: MessageEvent<Reply>) => receive(data);
    return { send: (request) => port.postMessage(request), close: () => port.close() };
  });
  return (name, input) => offscreen.use(() => client.call(name, input));
}
