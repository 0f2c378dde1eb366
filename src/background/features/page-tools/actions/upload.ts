import { HostError } from '../../../../core/errors.ts';
import { formatBytes, limits } from '../../../../core/limits.ts';
import { withScope } from '../../../platform/abortable.ts';
import { ignoreLeaving } from '../../tabs/evaluate.ts';
import type { Turn } from '../drives.ts';
import { clickOn, type Done, findElement, listOf, type StepContext } from '../step-context.ts';

export async function upload(context: StepContext): Promise<Done> {
  const { turn, step, workspace, settled } = context;
  const element = await findElement(context, 'for upload');
  const { frame, ref, facts } = element;

  const files: File[] = [];
  for (const given of listOf(step)) {
    // First, so that a refused caller does not learn which files there are.
    await turn.access.requireUpload(given, frame.url);
    const { path, data, mimeType } = await workspace.read(given).catch((error: unknown) => {
      const hint = ' A file on the computer must first be copied there, with the tool files or under Workspace.';
      throw error instanceof HostError && error.code === 'not_found'
        ? new HostError(error.code, error.message + hint)
        : error;
    });
    files.push(new File([data], path.split('/').at(-1) ?? '', { type: mimeType }));
  }
  if (files.reduce((sum, { size }) => sum + size, 0) > limits.pageFileBytes)
    throw new HostError('limit_exceeded', `An upload cannot be larger than ${formatBytes(limits.pageFileBytes)}.`);

  let isTaken = false;
  await settled(async () => {
    isTaken = await frame.call('offerFiles', ref, files);
  });
  if (isTaken) return { facts };

  await withScope(turn.signal, (signal) => {
    reopenLooseChoosers(turn, signal);
    return clickOn(context, element);
  }).catch(async (error: unknown) => {
    await frame.call('withdrawFiles').catch(() => {});
    throw error;
  });
  await settled(async () => {
    // A page that has been left has sent the file.
    if ((await frame.call('dropFiles', ref).catch(ignoreLeaving)) === false)
      throw new HostError('page_error', 'It is no file field, opens no file chooser, and takes no dropped file.');
  });
  return { facts };
}

/** A field that is not in the document sends the driver no event, so it is put there and clicked again. */
function reopenLooseChoosers({ drive }: Turn, signal: AbortSignal): void {
  async function reopen(backendNodeId: unknown): Promise<void> {
    const { object } =
      (await drive.send?.<{ object: { objectId: string } }>('DOM.resolveNode', { backendNodeId })) ?? {};
    const functionDeclaration =
      'function () { if (this.isConnected) return; this.ownerDocument.documentElement.append(this); this.click(); this.remove(); }';
    await drive.send?.('Runtime.callFunctionOn', { ...object, functionDeclaration });
  }
  drive.debugger.watch(
    drive.tabId,
    (method, { backendNodeId }) => method === 'Page.fileChooserOpened' && reopen(backendNodeId).catch(() => {}),
    signal,
  );
}
