import type { Handlers } from '../../core/api/contract.ts';
import { uploadsFolder, type workspaceApis } from '../../core/api/workspace-apis.ts';
import type { Services } from './services.ts';

export const workspaceHandlers = ({ workspace }: Services): Handlers<typeof workspaceApis, unknown> => ({
  'opfs.write': ({ path, content }) => workspace.write(path, content),
  'opfs.read': async ({ path, format }) => {
    const file = await workspace.read(path);
    return format === 'blob' ? file : { path: file.path, content: await file.data.text(), size: file.size };
  },
  'opfs.list': ({ path }) => workspace.list(path),
  'opfs.delete': ({ path }) => workspace.delete(path).then(() => ({ success: true as const })),
  'opfs.readAttachment': async ({ id }) => {
    const { data, size, mimeType } = await workspace.read(`${uploadsFolder}/${id}`);
    return { id, data, size, mimeType };
  },
});
