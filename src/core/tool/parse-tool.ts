import { fileError } from '../errors.ts';
import { limits } from '../limits.ts';
import type { SkillScript } from '../skill/model.ts';
import { toolManifestName } from '../skill/package-files.ts';
import { compileModules, type ReadText } from './compile.ts';
import { parseToolManifest } from './manifest.ts';

/** What `Storage` stands on. The gate treats it as it does a SkillScript's values. */
const storageGrants = ['GM_getValue', 'GM_listValues', 'GM_setValue', 'GM_deleteValue'];

/** The folder of the tool that this file describes, if it describes one. */
export function toolFolderOf(path: string): string | undefined {
  const folder = path.slice(0, -toolManifestName.length);
  return path.endsWith(toolManifestName) && /^(tools\/[^/]+\/)?$/.test(folder) ? folder : undefined;
}

/** An Assistant Tool, as one more runnable script of its skill. */
export function parseTool(folder: string, read: ReadText, warnings: string[]): SkillScript {
  const file = folder + toolManifestName;
  const { id, description, params, ...tool } = parseToolManifest(file, read(file) ?? '', warnings);
  const path = ['tsx', 'ts', 'js']
    .map((ending) => `${folder}assistant_tool.${ending}`)
    .find((name) => read(name) !== undefined);
  if (!path) throw fileError({ file, line: 1 }, 'There is no assistant_tool.tsx beside this file.');

  const { modules, requires } = compileModules(path, read);
  const grants = modules.some(({ code }) => /\bStorage\b/.test(code)) ? storageGrants : [];
  return {
    name: id,
    path,
    description,
    params,
    grants,
    requires,
    timeoutSeconds: limits.defaultTimeoutSeconds,
    tool: { ...tool, modules },
  };
}
