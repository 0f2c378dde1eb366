import { isSkillGrant } from '../../../core/grants.ts';
import type { Program, SourceFile } from '../../../core/protocol/supervisor.ts';
import { bundledPath } from '../../../core/skill/bundled.ts';
import type { ConfigValues, SkillScript } from '../../../core/skill/model.ts';
import { fileNameOf } from '../../../core/skill/package-files.ts';
import { libraryPath } from '../../../core/skill/revision.ts';
import { ownVersion, readOwnFile } from '../../platform/extension.ts';
import type { LoadedSkill } from './catalogue.ts';
import type { SkillDeps } from './deps.ts';

export async function loadProgram(
  { readFile }: SkillDeps,
  { revision }: LoadedSkill,
  script: SkillScript,
  config: ConfigValues,
): Promise<Program> {
  const read = async (name: string, path: string): Promise<SourceFile> => {
    const digest = revision.files.find((file) => file.path === path)?.digest ?? '';
    return { name, code: new TextDecoder().decode(await readFile(digest)) };
  };
  // Never a copy that an earlier release stored, so that a mended library reaches the skills that are installed.
  const readLibrary = async (url: string): Promise<SourceFile> => {
    const bundled = bundledPath(url);
    return bundled ? { name: url, code: await readOwnFile(bundled) } : read(url, libraryPath(url));
  };
  const [body, libraries] = await Promise.all([
    script.tool ? { name: script.path, code: '' } : read(fileNameOf(script.path), script.path),
    Promise.all(script.requires.map(({ url }) => readLibrary(url))),
  ]);
  const { name, description, grants } = script;
  const info = {
    scriptHandler: 'Skillmonkey',
    version: ownVersion,
    script: { name, description, version: revision.manifest.version ?? '', grant: grants },
  };
  return { script: body, libraries, config, info, grants: grants.filter(isSkillGrant), tool: script.tool };
}
