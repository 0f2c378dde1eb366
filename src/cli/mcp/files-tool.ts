import { posix } from 'node:path';
import type { McpServer } from '@modelcontextprotocol/server';
import type { SkillResource, SkillRoot } from '../../core/api/client-apis.ts';
import { type CallOptions, createDispatch } from '../../core/api/contract.ts';
import { uploadsFolder } from '../../core/api/workspace-apis.ts';
import * as z from '../../core/zod.ts';
import { wrap } from './envelope.ts';
import type { CallExtension } from './extension-link.ts';
import type { Folder } from './folder.ts';
import { linkPrefix, type ResultLinks } from './result-links.ts';
import { registerTool } from './tools.ts';

const input = z.strictObject({
  action: z.enum(['list', 'to_workspace', 'from_workspace', 'fetch_skill']),
  path: z._default(z.string(), ''),
  to: z._default(z.string(), ''),
  overwrite: z._default(z.boolean(), false),
});

interface Deps {
  call: CallExtension;
  folder: Folder;
  links: ResultLinks;
}

type Action = (deps: Deps, given: z.output<typeof input>, options: CallOptions<never>) => Promise<object>;

const nameIn = (path: string): string => posix.basename(path.replaceAll('\\', '/'));

const actions: Record<z.output<typeof input>['action'], Action> = {
  async list({ call, folder }, { path }, options): Promise<object> {
    const lists = await Promise.allSettled([folder.list(path), call('workspace.list', { path }, options)]);
    // It need be in only one of them.
    const failures = lists.flatMap((list) => (list.status === 'rejected' ? list.reason : []));
    const failure = failures.find(({ code }) => code !== 'not_found') ?? failures[1];
    if (failure) throw failure;
    const [inFolder, inWorkspace] = lists.map((list) => (list.status === 'fulfilled' ? list.value : []));
    return { folder: inFolder, workspace: inWorkspace };
  },

  async to_workspace({ call, folder }, { path, to, overwrite }, options): Promise<object> {
    const content = (await folder.read(path)).toString('base64');
    return call('workspace.write', { path: to || `${uploadsFolder}/${nameIn(path)}`, content, overwrite }, options);
  },

  async from_workspace({ call, folder, links }, { path, to: given, overwrite }, options): Promise<object> {
    const to = given || nameIn(path);
    if (!overwrite) await folder.assertFree(to);
    const bytes = path.startsWith(linkPrefix)
      ? links.read(path).bytes
      : Buffer.from((await call('workspace.read', { path }, options)).content, 'base64');
    return { path: await folder.write(to, bytes), size: bytes.length };
  },

  async fetch_skill({ call, folder }, { path: slug, to, overwrite }, options): Promise<object> {
    const {
      skill_id,
      revision_id,
      manifest,
      slug: ownSlug,
    } = (await call('recall_cloud_skill', { slug }, options)) as SkillRoot;
    const placeOf = (file: string): string => posix.join(to || ownSlug, file);
    if (!overwrite) for (const { path } of manifest.files) await folder.assertFree(placeOf(path));
    const files: string[] = [];
    for (const { path: resource } of manifest.files) {
      const { content, encoding } = (await call(
        'recall_cloud_skill',
        { skill_id, revision_id, resource },
        options,
      )) as SkillResource;
      files.push(await folder.write(placeOf(resource), Buffer.from(content, encoding)));
    }
    return { revision_id, files };
  },
};

export function registerFilesTool(server: McpServer, deps: Deps): void {
  const description =
    `Copy files between the folder ${deps.folder.root} and the browser's workspace, from which page_act uploads and skills read. ` +
    'list: both, at path. to_workspace: path in the folder. from_workspace: path in the workspace, or a result’s link. ' +
    'fetch_skill: all files of the skill whose slug is path, to use with your own tools. to is the destination.';
  const dispatch = createDispatch<
    { files: { summary: string; input: typeof input; output: z.ZodMiniUnknown } },
    CallOptions<never>
  >(
    { files: { summary: description, input, output: z.unknown() } },
    { files: (given, { signal }) => actions[given.action](deps, given, { signal }) },
  );
  registerTool(
    server,
    'files',
    { description, input, annotations: { title: 'Copy files' } },
    async (given, { signal }) =>
      wrap({ kind: 'files', status: 'ok', warnings: [], ...((await dispatch('files', given, { signal })) as object) }),
  );
}
