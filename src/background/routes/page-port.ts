import type { Dispatch } from '../../core/api/contract.ts';
import { servePort } from './serve-port.ts';

export function serveOwnPage(port: chrome.runtime.Port, dispatch: Dispatch<void>): void {
  if (port.sender?.origin === location.origin)
    servePort(
      port,
      () =>
        ({ name, input }) =>
          dispatch(name, input),
    );
  else port.disconnect();
}
