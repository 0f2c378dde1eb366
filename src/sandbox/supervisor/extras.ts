import facades from 'bundle:content/skill-scope';
import htmlParser from 'bundle:sandbox/worker/dom/html';
import xmlParser from 'bundle:sandbox/worker/dom/xml';
import toolRuntime from 'bundle:sandbox/worker/tool/tool-runtime';
import type { Program } from '../../core/protocol/supervisor.ts';
import type { Extras } from '../../core/protocol/worker.ts';

/** Each goes only to a program that may use it. The Worker evaluates a parser only once it is used. */
export function extrasFor({ script, libraries, grants, tool }: Program): Extras {
  const mayParse =
    grants.includes('GM_xmlhttpRequest') ||
    [script, ...libraries, ...(tool?.modules ?? [])].some(({ code }) => /\b(DOMParser|XMLSerializer)\b/.test(code));
  return {
    ...(tool && { toolRuntime }),
    ...(grants.length > 0 && { facades }),
    ...(mayParse && { xmlParser, htmlParser }),
  };
}
