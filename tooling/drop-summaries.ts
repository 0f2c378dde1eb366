import type { Plugin } from 'vite';

const summary = /\bsummary:\s*(?:(['"])(?:\\.|(?!\1).)*\1\s*\+?\s*)+/g;

/** The summaries of the contracts are for the type declarations and for MCP clients. In the extension they would only be start-up cost. */
export function dropSummaries(): Plugin {
  return {
    name: 'drop-summaries',
    enforce: 'pre',
    transform: { filter: { id: /src[\\/]core[\\/]api[\\/]/ }, handler: (code) => code.replace(summary, "summary: ''") },
  };
}
