import type { Resource } from '@modelcontextprotocol/server';
import { SKILL_LIMITS, type Skill, type SkillSource, skillEntry } from '@modelcontextprotocol/server/ext/skills';
import type { SkillCard, SkillResource, SkillRoot } from '../../core/api/client-apis.ts';
import { totalSize } from '../../core/archive.ts';
import { HostError } from '../../core/errors.ts';
import { portableSkillMd } from '../portable-skill-md.ts';
import { withinLimit } from './envelope.ts';
import type { CallExtension } from './extension-link.ts';

const entryPath = 'SKILL.md';
const pageSize = 50;
const mostListedResources = 1000;

/** The MCP skills extension, at `skill://<space>/<slug>/<path>`, on the calls that `recall_cloud_skill` makes. */
export function createSkillSource(call: CallExtension): SkillSource {
  const readRoot = (slug: string): Promise<SkillRoot> => call('recall_cloud_skill', { slug }) as Promise<SkillRoot>;
  const readFile = ({ skill_id, revision_id }: SkillRoot, resource: string): Promise<SkillResource> =>
    call('recall_cloud_skill', { skill_id, revision_id, resource }) as Promise<SkillResource>;

  async function readSkillMd(root: SkillRoot): Promise<string> {
    const own = root.manifest.files.some(({ path }) => path === entryPath)
      ? await readFile(root, entryPath)
      : undefined;
    return portableSkillMd(root.slug, root, own?.content);
  }

  async function toEntry(root: SkillRoot): Promise<Skill> {
    const entry = await skillEntry(`${root.space}/${root.slug}`, { [entryPath]: await readSkillMd(root) });
    const others = root.manifest.files.filter(({ path }) => path !== entryPath);
    const resources = [
      ...(entry.resources === 'dynamic' ? [] : entry.resources),
      ...others.map(({ path, digest, size }) => ({ uri: uriOf(root, path), digest, size })),
    ];
    const fits = resources.length <= SKILL_LIMITS.files && totalSize(resources) <= SKILL_LIMITS.bytes;
    return { ...entry, resources: fits ? resources : 'dynamic' };
  }

  async function at<T>(
    uri: string,
    read: (root: SkillRoot, path: string) => Promise<T | undefined>,
  ): Promise<T | undefined> {
    const [, space, slug, path] = /^skill:\/\/([^/]+)\/([^/]+)\/(.+)$/.exec(uri) ?? [];
    if (!slug || !path) return undefined;
    return readRoot(slug)
      .then((root) => (root.space === space && root.slug === slug ? read(root, decodeURIComponent(path)) : undefined))
      .catch(ifAbsent);
  }

  return {
    async list({ cursor = '' }): Promise<{ skills: Skill[]; nextCursor?: string }> {
      const cards = await call('list_skills', { after: cursor, limit: pageSize });
      const entries = await Promise.all(cards.map(({ slug }) => readRoot(slug).then(toEntry, ifAbsent)));
      return { skills: entries.filter((entry) => entry !== undefined), nextCursor: cards[pageSize - 1]?.slug };
    },
    get: (uri) => at(uri, async (root, path) => (path === entryPath ? toEntry(root) : undefined)),
    read: (uri) =>
      at(uri, async (root, path) => {
        if (path === entryPath) return { text: await readSkillMd(root), mimeType: 'text/markdown' };
        const { content, encoding, mime_type: mimeType } = withinLimit(await readFile(root, path));
        return encoding === 'base64'
          ? { bytes: Buffer.from(content, 'base64'), mimeType }
          : { text: content, mimeType };
      }),
    async listResources(): Promise<Resource[]> {
      const cards = await call('list_skills', { after: '', limit: mostListedResources });
      return cards.map((card) => ({
        uri: uriOf(card, entryPath),
        name: card.slug,
        description: card.description,
        mimeType: 'text/markdown',
      }));
    },
  };
}

function uriOf({ space, slug }: SkillCard, path: string): string {
  return `skill://${space}/${slug}/${path.split('/').map(encodeURIComponent).join('/')}`;
}

function ifAbsent(error: unknown): undefined {
  const isAbsent = error instanceof HostError && ['not_found', 'disabled', 'revision_blocked'].includes(error.code);
  if (isAbsent || error instanceof URIError) return undefined;
  throw error;
}
