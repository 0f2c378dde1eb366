import { toDrafts, withOrigins } from '../../../core/backup/earlier-skills.ts';
import type { Source } from '../../../core/skill/model.ts';
import { qualifiedName, spaceIdOf } from '../../../core/skill/space.ts';
import { asUnpublished } from '../draft-store.ts';
import { getSkillRevision, ownSize, skillEntryId } from '../history.ts';
import type { Database, SkillRow, SlugRow } from '../schema.ts';
import { nextSkillRow } from '../skill-rows.ts';
import { plainSlug, suffixedSlug } from '../slugs.ts';
import type { OldLink, OldSkill, OldSource } from './version-1.ts';

/** Stores the installed skills and the history of all. Gives the new rows by id, those in the trash too. */
export async function migrateSkills(
  db: Database,
  installed: OldSkill[],
  removed: OldSkill[],
  toSource: (source: OldSource) => Source,
): Promise<Map<string, SkillRow>> {
  const facts = new Map<string, { version: string; size: number; name: string }>();
  await db.revisions.toCollection().modify((revision) => {
    const { id, files, manifest } = revision;
    revision.digests = files.map(({ digest }) => digest);
    facts.set(id, { version: manifest?.version ?? '', size: ownSize(files), name: manifest?.name ?? '' });
  });
  const allLinks = await db.table<OldLink>('skillRevisions').toCollection().sortBy('createdAt');
  const linksOf = Map.groupBy(allLinks, ({ skillId }) => skillId);
  const slugs = new Map<string, SlugRow>();
  const rows = new Map<string, SkillRow>();

  // Of skills with the same slug the oldest had it.
  for (const old of [...installed.toSorted((a, b) => a.installtime - b.installtime), ...removed]) {
    const { id, enabled, revisionId, deliveredId, hasHadHost, secrets, generation, installtime, updatetime } = old;
    const source = toSource(old.source);
    const links = (linksOf.get(id) ?? []).map(({ skillId: _, ...link }) => ({
      ...link,
      source: toSource(link.source),
    }));
    const entries = withOrigins(links);
    await db.history.bulkAdd(
      entries.map((entry) => {
        const { version = '', size = 0 } = facts.get(entry.revisionId) ?? {};
        return { ...entry, id: skillEntryId(id, entry.revisionId), ownerId: id, version, size };
      }),
    );

    const kept = { id, enabled, hasHadHost, secrets, installtime, config: old.values };
    const next = nextSkillRow(kept, await getSkillRevision(db, revisionId), source);
    const slug = plainSlug(next);
    if (!slugs.has(slug))
      slugs.set(slug, { slug, skillId: id, spaceId: spaceIdOf(next), isProvisional: old.isDraft === true });
    const givenName = deliveredId && facts.get(deliveredId)?.name;
    const row: SkillRow = {
      ...next,
      ...{ generation, updatetime, deliveredId },
      givenName: givenName ? qualifiedName(source, givenName) : next.name,
      slug: slugs.get(slug)?.skillId === id ? slug : suffixedSlug(next),
      drafts: toDrafts({ ...old, source }, entries),
    };
    rows.set(id, old.isDraft ? asUnpublished(row) : row);
    if (old.offeredVersion !== undefined)
      await db.updates.put({
        ownerId: id,
        found: { state: 'waiting', version: old.offeredVersion, url: source.name, contentId: '' },
      });
  }

  await db.slugs.bulkAdd([...slugs.values()]);
  await db.skills.bulkPut(installed.map(({ id }) => rows.get(id) as SkillRow));
  return rows;
}
