import { isSkillGrant } from '../../../core/grants.ts';
import type { Program, SourceFile } from '../../../core/protocol/supervisor.ts';
import type { ConfigValues, SkillScript } from '../../../core/skill/model.ts';
import { fileNameOf } from '../../../core/skill/package-files.ts';
import { libraryPath } from '../../../core/skill/revision.ts';
import { ownVersion } from '../../platform/extension.ts';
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
  const [body, libraries] = await Promise.all([
    script.tool ? { name: script.path, code: '' } : read(fileNameOf(script.path), script.path),
    Promise.all(script.requires.map(({ url }) => read(url, libraryPath(url)))),
  ]);
  const { name, description, grants } = script;
  const info = {
    scriptHandler: 'Skillmonkey',
    version: ownVersion,
    script: { name, description, version: revision.manifest.version ?? '', grant: grants },
  };
  return { script: body, libraries, config, info, grants: grants.filter(isSkillGrant), tool: script.tool };
}
