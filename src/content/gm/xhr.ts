import type { RequestProgress } from '../../core/api/request-apis.ts';
import { fromJson } from '../runtime/json.ts';
import { invoke, ownCopy, put } from '../runtime/natives.ts';
import type { Resolve } from '../runtime/promise.ts';
import type { ScriptLink } from '../runtime/script.ts';
import type { Facade } from './facade.ts';
import { type Abortable, abortablePromise, type Details, toRequestInput } from './request-input.ts';

export function xhrFacade(script: ScriptLink): Facade {
  return {
    GM_xmlhttpRequest: {
      name: 'xmlHttpRequest',
      plain: (details: Details) => sendRequest(script, ownCopy(details)),
      promised: (details: Details) =>
        abortablePromise((resolve, reject) => sendRequest(script, ownCopy(details), resolve, reject)),
    },
  };
}

function sendRequest({ call }: ScriptLink, details: Details, resolve?: Resolve, reject?: Resolve): Abortable {
  const { responseType = '', context } = details;
  const bodyAs =
    responseType === 'blob' || responseType === 'arraybuffer' || responseType === 'stream' ? responseType : 'text';
  let streamController: ReadableStreamDefaultController | undefined;
  let mimeType = '';
  let isOver = false;

  const state = {
    readyState: 1,
    status: 0,
    statusText: '',
    finalUrl: '',
    responseHeaders: '',
    responseText: bodyAs === 'text' ? '' : undefined,
    response: null as unknown,
    responseType,
    lengthComputable: false,
    loaded: 0,
    total: 0,
    error: undefined as string | undefined,
    context,
  };

  /** Each callback gets an object of its own, as scripts keep them. */
  function snapshot(): object {
    const { responseText, response, readyState } = state;
    let xml: Document | null | undefined;
    return {
      ...state,
      get responseText(): string | undefined {
        return (
          responseText ??
          (bodyAs === 'arraybuffer' && response ? new TextDecoder().decode(response as ArrayBuffer) : undefined)
        );
      },
      get responseXML(): Document | null {
        xml ??= readyState === 4 && responseText ? parseDocument(responseText, mimeType) : null;
        return xml;
      },
    };
  }

  const emit = (name: string): void => invoke(details[`on${name}`], details[`on${name}`] && snapshot());

  function advance(readyState: number): void {
    state.readyState = readyState;
    emit('readystatechange');
  }

  function end(outcome: 'load' | 'error' | 'timeout' | 'abort', error?: string): void {
    if (isOver) return;
    isOver = true;
    if (outcome === 'load') streamController?.close();
    else {
      streamController?.error(new Error(error));
      state.status = 0;
      state.error = error;
    }
    advance(4);
    emit(outcome);
    emit('loadend');
    invoke(outcome === 'load' ? resolve : reject, snapshot());
  }

  function onProgress(progress: RequestProgress): void {
    if (progress.type === 'head') {
      const { status, statusText, finalUrl, headers, total } = progress;
      mimeType = progress.mimeType;
      state.status = status;
      state.statusText = statusText;
      state.finalUrl = finalUrl;
      state.responseHeaders = headers;
      state.total = total;
      state.lengthComputable = total > 0;
      if (bodyAs === 'stream') emit('loadstart');
      advance(2);
      return;
    }
    const { chunk, loaded } = progress;
    state.loaded = loaded;
    if (typeof chunk === 'string') state.responseText += chunk;
    else if (chunk) streamController?.enqueue(chunk);
    advance(3);
    if (!isOver) emit('progress');
  }

  if (bodyAs === 'stream') {
    state.response = new ReadableStream({
      start(controller): void {
        streamController = controller;
      },
      cancel(): void {
        streamController = undefined;
        abort();
      },
    });
  }

  const cancel = call(
    'requests.send',
    { ...toRequestInput(details), bodyAs },
    {
      onProgress(progress): void {
        if (state.readyState === 1 && bodyAs !== 'stream') emit('loadstart');
        if (!isOver) onProgress(progress);
      },
      onValue(body): void {
        if (bodyAs !== 'stream')
          put(state, 'response', body ?? readText(state.responseText ?? '', responseType, mimeType));
        end('load');
      },
      onError: ({ code, message }) => end(code === 'timeout' ? 'timeout' : 'error', message),
    },
  );

  function abort(): void {
    cancel();
    end('abort', 'The request was aborted.');
  }
  return { abort };
}

function readText(text: string, responseType: unknown, mimeType: string): unknown {
  if (responseType === 'document') return parseDocument(text, mimeType);
  if (responseType !== 'json') return text;
  try {
    return fromJson(text);
  } catch {
    return null;
  }
}

/** A document belongs to the page's realm, so it is made with the page's parser. */
function parseDocument(text: string, mimeType: string): Document | null {
  const type = /[/+]xml\b/.test(mimeType) ? 'text/xml' : 'text/html';
  try {
    return new DOMParser().parseFromString(text, type);
  } catch {
    // Trusted Types refuse plain text, unless the page lets us make a policy.
    const { trustedTypes } = window as unknown as {
      trustedTypes: { createPolicy(name: string, rules: object): { createHTML(text: string): string } };
    };
    try {
      return new DOMParser().parseFromString(
        trustedTypes.createPolicy('skillmonkey', { createHTML: String }).createHTML(text),
        type,
      );
    } catch {
      return null;
    }
  }
}
