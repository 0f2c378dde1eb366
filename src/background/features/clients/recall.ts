import type { ClientInput, ClientOutput, SkillCard, SkillResource, SkillRoot } from '../../../core/api/client-apis.ts';
import { HostError } from '../../../core/errors.ts';
import { limits } from '../../../core/limits.ts';
import { excerpt } from '../../../core/lines.ts';
import { mimeTypeOf } from '../../../core/mime-type.ts';
import { toInputSchema } from '../../../core/skill/input-schema.ts';
import type { FileEntry } from '../../../core/skill/model.ts';
import { withoutLibraries } from '../../../core/skill/revision.ts';
import { asExactText } from '../../../core/utf8.ts';
import type { LoadedSkill } from '../skills/catalogue.ts';
import { toCard } from './directory.ts';
import { type ClientCall, isDiscoverable, resolve } from './resolve.ts';

const mostHits = 10;

export async function recall(
  call: ClientCall,
  input: ClientInput<'recall_cloud_skill'>,
): Promise<ClientOutput<'recall_cloud_skill'>> {
  const { query, skill_id, slug, revision_id, resource } = input;
  if (resource && !revision_id.trim()) {
    throw new HostError('validation', 'A resource needs its revision_id, which the skill’s manifest comes with.');
  }
  if (!(skill_id + slug + revision_id).trim()) return discover(call, query);

  const { skill, revisionId, warnings } = await resolve(call, input);
  const loaded = await call.deps.catalogue.loadRevision(skill, revisionId);
  const card = { ...toCard(skill), revision_id: revisionId };
  if (!resource) return { ...card, ...(await describe(call, loaded)), warnings };
  return {
    skill_id: card.skill_id,
    slug: card.slug,
    revision_id: revisionId,
    ...(await read(call, loaded, resource)),
    warnings,
  };
}

export async function listPage(
  { client, directory }: ClientCall,
  { after, limit }: ClientInput<'list_skills'>,
): Promise<SkillCard[]> {
  const rest = (await directory.list()).filter((skill) => skill.slug > after && isDiscoverable(client, skill));
  return rest
    .sort((a, b) => (a.slug < b.slug ? -1 : 1))
    .slice(0, limit)
    .map(toCard);
}

export function findFile({ revision }: LoadedSkill, path: string): FileEntry | undefined {
  const wanted = path
    .normalize()
    .replaceAll('\\', '/')
    .replace(/^\.?\//, '');
  return withoutLibraries(revision.files).find((file) => file.path === wanted);
}

async function discover({ client, directory }: ClientCall, query: string): Promise<ClientOutput<'recall_cloud_skill'>> {
  if (!query.trim())
    throw new HostError('validation', 'Give a query to search for, or the slug or skill_id of a skill.');
  if (query.length > limits.queryLength)
    throw new HostError('limit_exceeded', `A query cannot be longer than ${limits.queryLength} characters.`);
  const hits = await directory.search(query, (skill) => isDiscoverable(client, skill), mostHits);
  const warnings = hits.length > 0 ? [] : ['No skill matches. Try other words, or do the task without one.'];
  return { kind: 'discovery', skills: hits.map(toCard), warnings };
}

async function describe(
  { deps, caller }: ClientCall,
  loaded: LoadedSkill,
): Promise<Pick<SkillRoot, 'kind' | 'name' | 'description' | 'instructions' | 'manifest'>> {
  const { name, description, prompt, scripts } = loaded.revision.manifest;
  const described = scripts
    .filter(({ tool }) => !tool?.scriptEditorOnly)
    .map(async (script) => ({
      name: script.name,
      path: script.path,
      description: script.description,
      input_schema: toInputSchema(script.params),
      requires_approval:
        script.tool?.requireApproval || (await deps.approvals.wouldAskToRun(caller.source, loaded, script)),
    }));
  const files = withoutLibraries(loaded.revision.files).map((file) => ({ ...file, digest: `sha256:${file.digest}` }));
  return {
    kind: 'root',
    name,
    description,
    instructions: prompt,
    manifest: { files, scripts: await Promise.all(described) },
  };
}

async function read(
  { deps }: ClientCall,
  loaded: LoadedSkill,
  path: string,
): Promise<Pick<SkillResource, 'kind' | 'resource' | 'content' | 'encoding' | 'mime_type'>> {
  const file = findFile(loaded, path);
  if (!file)
    throw new HostError('not_found', `This revision has no file "${excerpt(path, 200)}". Its manifest lists them.`);
  const bytes = await deps.readFile(file.digest);
  const text = asExactText(bytes);
  return {
    kind: 'resource',
    resource: file.path,
    content: text ?? bytes.toBase64(),
    encoding: text === undefined ? 'base64' : 'utf-8',
    mime_type: mimeTypeOf(file.path, text === undefined ? undefined : 'text/plain'),
  };
}
