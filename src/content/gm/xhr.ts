import type { RequestProgress } from '../../core/api/request-apis.ts';
import { each, invoke, invokeOn, keys, ownCopy, put } from '../runtime/natives.ts';
import type { Resolve } from '../runtime/promise.ts';
import type { ScriptLink } from '../runtime/script.ts';
import type { Facade } from './facade.ts';
import { type Abortable, abortablePromise, type Details, toRequestInput } from './request-input.ts';
import { Body, type BodyReaders, readyStates, responseTypes, toResponse } from './response.ts';

export function xhrFacade(script: ScriptLink, readers: BodyReaders): Facade {
  const plain = (details: Details): Abortable => sendRequest(script, readers, ownCopy(details));
  const promised = (details: Details): Promise<unknown> =>
    abortablePromise((resolve, reject) => sendRequest(script, readers, ownCopy(details), resolve, reject));
  // Scripts look here to learn whether they can have a stream.
  const constants: Details = { ...readyStates, ...responseTypes };
  each(keys(constants), (name) => each([plain, promised], (holder) => put(holder, name, constants[name])));
  return { GM_xmlhttpRequest: { name: 'xmlHttpRequest', plain, promised } };
}

function sendRequest(
  { call }: ScriptLink,
  readers: BodyReaders,
  details: Details,
  resolve?: Resolve,
  reject?: Resolve,
): Abortable {
  const { responseType = '', context } = details;
  const bodyAs =
    responseType === 'blob' || responseType === 'arraybuffer' || responseType === 'stream' ? responseType : 'text';
  const upload: Details = ownCopy(details.upload as Details);
  const body = new Body(readers, bodyAs === 'text');
  let streamController: ReadableStreamDefaultController | undefined;
  let unsentBytes = 0;
  let isOver = false;

  const state = {
    ...{ readyState: 1, status: 0, statusText: '', finalUrl: '', responseHeaders: '', responseType },
    ...{ lengthComputable: false, loaded: 0, total: 0, error: undefined as string | undefined, context },
  };

  function emit(name: string, handlers = details, fields?: object): void {
    const response = handlers[`on${name}`] && toResponse({ ...state, ...fields }, body);
    invokeOn(response, handlers[`on${name}`], [response]);
  }

  function advance(readyState: number): void {
    state.readyState = readyState;
    emit('readystatechange');
  }

  /** The browser does not say how far a body has got, so this is heard only once the server has it all. */
  function endUpload(outcome: string): void {
    const total = unsentBytes;
    unsentBytes = 0;
    if (total === 0) return;
    const fields = { lengthComputable: true, loaded: outcome === 'load' ? total : 0, total };
    each(outcome === 'load' ? ['progress', outcome, 'loadend'] : [outcome, 'loadend'], (name) =>
      emit(name, upload, fields),
    );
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
    endUpload(outcome);
    emit(outcome);
    emit('loadend');
    invoke(outcome === 'load' ? resolve : reject, toResponse(state, body));
  }

  /** A callback may abort, after which no other is to hear of progress. */
  function onProgress(progress: RequestProgress): void {
    if (progress.type === 'open') {
      advance(1);
      if (!isOver && bodyAs !== 'stream') emit('loadstart');
      unsentBytes = isOver ? 0 : progress.total;
      if (unsentBytes > 0) emit('loadstart', upload, { lengthComputable: true, total: unsentBytes });
    } else if (progress.type === 'head') {
      endUpload('load');
      if (isOver) return;
      body.mimeType = progress.mimeType;
      state.status = progress.status;
      state.statusText = progress.statusText;
      state.finalUrl = progress.finalUrl;
      state.responseHeaders = progress.headers;
      state.total = progress.total;
      state.lengthComputable = progress.total > 0;
      if (bodyAs === 'stream') emit('loadstart');
      if (!isOver) advance(2);
    } else {
      const { chunk, loaded } = progress;
      state.loaded = loaded;
      if (typeof chunk === 'string') body.append(chunk);
      else if (chunk) streamController?.enqueue(chunk);
      advance(3);
      if (!isOver) emit('progress');
    }
  }

  if (bodyAs === 'stream') {
    body.value = new ReadableStream({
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
      onProgress,
      onValue(binary): void {
        if (bodyAs !== 'stream') body.finish(responseType, binary);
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
