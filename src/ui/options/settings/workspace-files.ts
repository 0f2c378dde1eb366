import { call } from '../../shared/background.ts';

/** The paths of all files in the workspace. */
export async function listWorkspace(folder = ''): Promise<string[]> {
  const paths: string[][] = [];
  for (const { name, type } of await call('opfs.list', { path: folder })) {
    paths.push(type === 'file' ? [folder + name] : await listWorkspace(`${folder}${name}/`));
  }
  return paths.flat();
}
