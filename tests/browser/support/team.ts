import { createHash } from 'node:crypto';
import { indexSchemaUrl } from '../../../src/core/space/discovery-index.ts';
import { zipOf } from '../../fixtures/folders.ts';

const hashOf = (archive) => createHash('sha256').update(archive).digest('hex');

export const archiveUrl = (base, name) => `${base}/${name}.zip`;

/** Serves an index of these skills, each given by its files, below `base`. Gives the address of the index. */
export async function serveTeam(extension, base, skills) {
  const entries = Object.entries(skills).map(async ([name, files]) => {
    const archive = await zipOf(files);
    return {
      name,
      type: 'archive',
      description: 'd',
      url: extension.server.serve(archiveUrl(base, name), archive),
      digest: `sha256:${hashOf(archive)}`,
    };
  });
  return extension.server.serve(
    `${base}/index.json`,
    JSON.stringify({ $schema: indexSchemaUrl, skills: await Promise.all(entries) }),
  );
}

export async function subscribe(extension, name, base, skills) {
  await extension.api('spaces.subscribe', { name, url: await serveTeam(extension, base, skills), header: '' });
  return (await extension.api('spaces.list')).find((space) => space.name === name.toLowerCase());
}
