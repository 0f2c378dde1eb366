import { invoke, isA, ownCopy, toText } from '../runtime/natives.ts';
import type { Resolve } from '../runtime/promise.ts';
import type { Script } from '../runtime/script.ts';
import type { Facade } from './facade.ts';
import { type Abortable, abortablePromise, type Details, isBlob, toRequestInput } from './request-input.ts';

export function downloadFacade({ call }: Script): Facade {
  function download(first: Details | string | Blob, name?: string, resolve?: Resolve, reject?: Resolve): Abortable {
    const details: Details = ownCopy(isA(first, 'Object') ? (first as Details) : { url: first, name });
    const { url, conflictAction, context } = details;
    let loaded = 0;
    let total = 0;
    let isOver = false;

    function end(callback: unknown, settle: Resolve | undefined, result: object): void {
      if (isOver) return;
      isOver = true;
      invoke(callback, result);
      invoke(settle, result);
    }

    const cancel = call(
      'requests.download',
      {
        source: isBlob(url) ? url : toRequestInput(details),
        name: toText(details.name ?? ''),
        saveAs: !!details.saveAs,
        conflictAction: conflictAction === 'overwrite' || conflictAction === 'prompt' ? conflictAction : 'uniquify',
      },
      {
        onProgress(progress): void {
          if (progress.type === 'head') total = progress.total;
          else if (progress.type === 'body') {
            loaded = progress.loaded;
            invoke(details.onprogress, { loaded, total, lengthComputable: total > 0, context });
          }
        },
        onValue: () => end(details.onload, resolve, { loaded, total, context }),
        onError: ({ code, message }) =>
          end((code === 'timeout' && details.ontimeout) || details.onerror, reject, {
            error: 'not_succeeded',
            details: message,
            context,
          }),
      },
    );

    return {
      abort(): void {
        cancel();
        end(details.onabort ?? details.onerror, reject, {
          error: 'aborted',
          details: 'The download was aborted.',
          context,
        });
      },
    };
  }

  return {
    GM_download: {
      name: 'download',
      plain: (first: Details | string, name?: string) => download(first, name),
      promised: (first: Details | string, name?: string) =>
        abortablePromise((resolve, reject) => download(first, name, resolve, reject)),
    },
  };
}
