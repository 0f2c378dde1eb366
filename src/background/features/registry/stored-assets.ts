import type { FileEntry } from '../../../core/skill/model.ts';
import { libraryPath } from '../../../core/skill/revision.ts';
import type { Launch } from '../../../core/userscript/launch.ts';
import type { UserscriptMetadata } from '../../../core/userscript/model.ts';
import type { ReadFile } from '../../store/files.ts';

/** A script's libraries, and its resources in only the forms that its grants can read. */
export async function readAssets(
  readFile: ReadFile,
  { assets, grants }: UserscriptMetadata,
  files: FileEntry[],
): Promise<{ libraries: string[]; resources: Launch['resources'] }> {
  const libraries: string[] = [];
  const resources: Launch['resources'] = [];
  for (const { url, name } of assets) {
    const file = files.find(({ path }) => path === libraryPath(url));
    // A resource that could not be downloaded.
    if (!file && name !== undefined) continue;
    const { digest = '', mimeType = '' } = file ?? {};
    const bytes = await readFile(digest);
    if (name === undefined) libraries.push(new TextDecoder().decode(bytes));
    else {
      resources.push({
        name,
        text: grants.includes('GM_getResourceText') ? new TextDecoder().decode(bytes) : '',
        url: grants.includes('GM_getResourceURL')
          ? `data:${mimeType.replaceAll(' ', '') || 'application/octet-stream'};base64,${bytes.toBase64()}`
          : '',
      });
    }
  }
  return { libraries, resources };
}
