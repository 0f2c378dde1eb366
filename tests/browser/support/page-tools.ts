import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { allScopes, connectClient, createKey } from './mcp.ts';

export const by = (role, name, more) => ({ target: { role, name, ...more } });

/** The ref on the first line that has the text. */
export const refIn = (snapshot, text) =>
  /\[ref=(e\d+)\]/.exec(snapshot.split('\n').find((line) => line.includes(text) && line.includes('[ref=')))[1];

export const withoutRefs = (snapshot) => snapshot.replace(/ \[ref=e\d+\]/g, ' [ref]').split('\n');

/** A client with the scope `browser`, by default approved for all sites. */
export function useBrowsingAgent(extension, { isApproved = true } = {}) {
  let count = 0;
  const agent = {
    /** Serves a page, and opens it in a tab of the agent's. */
    async open(html, url = `http://site.test/${++count}`, headers = {}) {
      if (html !== undefined) extension.server.serve(url, `<!doctype html>${html}`, headers);
      const opened = await agent.page('open', { url });
      expect(opened.error).toBeUndefined();
      return {
        ...opened,
        ...agent.tab(opened.tab_id),
        page: extension.context.pages().findLast((page) => page.url() === url),
      };
    },
    tab(tab_id) {
      const attempt = (...steps) => agent.page('act', { tab_id, steps });
      return {
        attempt,
        async act(...steps) {
          const acted = await attempt(...steps);
          expect(acted.error).toBeUndefined();
          return acted;
        },
        look: async (view) => (await agent.page('snapshot', { tab_id, ...view })).snapshot,
      };
    },
  };
  beforeAll(async () => {
    // Playwright would dismiss each dialog itself.
    extension.context.on('dialog', () => {});
    Object.assign(agent, await connectClient(await createKey(extension, 'Helper', [...allScopes, 'browser'])));
    if (isApproved) await extension.allowed(agent.open(''));
  });
  afterEach(() => extension.closePages());
  afterAll(() => agent.close());
  return agent;
}
