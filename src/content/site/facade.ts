import type { CallOptions } from '../../core/api/contract.ts';
import type { SiteApis } from '../../core/api/skill-apis.ts';
import { type FromSite, siteEvents, type ToSite } from '../../core/protocol/site.ts';
import { createClient } from '../../core/rpc/client.ts';
import { assertSendable } from '../../core/sendable.ts';

/** `CAT.agent.skills` for the pages of a site that is offered skills. */

const { call } = createClient<SiteApis>((receive, closed) => {
  const listening = new AbortController();
  const listener = (event: Event): void => {
    const { detail } = event as CustomEvent<ToSite>;
    if (detail === 'closed') closed();
    else receive(detail);
  };
  window.addEventListener(siteEvents.toPage, listener, listening);
  return {
    // An event hands over `null` for what cannot be copied, where this throws.
    send: (request: FromSite) =>
      void window.dispatchEvent(new CustomEvent(siteEvents.toExtension, { detail: structuredClone(request) })),
    close: () => listening.abort(),
  };
});

const skills = {
  list: () => call('skills.list', undefined),
  async call(
    skillName: string,
    scriptName: string,
    params?: Record<string, unknown>,
    options?: CallOptions & { revision?: string },
  ): Promise<unknown> {
    const { signal, onProgress, revision } = options ?? {};

    assertSendable(params, 'Parameters');
    return call('skills.call', { skillName, scriptName, params: params ?? {}, revision }, { signal, onProgress });
  },
};

Object.defineProperty(window, 'CAT', { value: { agent: { skills } }, writable: true, configurable: true });
