import type { Backup, ImportedSkill } from '../../core/backup/model.ts';
import { type Bytes, sha256 } from '../../core/digest.ts';
import { personalSpace } from '../../core/skill/space.ts';
import type { ValueEntries } from '../../core/userscript/model.ts';
import type { Database, SkillRevisionRow } from './database.ts';
import { present } from './rows.ts';
import { addRevision, forgetTrust, type NewRevision, nextSkillRow } from './skill-rows.ts';
import { writeValues } from './value-store.ts';

export type Snapshot = Pick<Backup, 'userscripts' | 'skills'> & { files: Map<string, Bytes> };

export type ImportedRevision = NewRevision & Pick<SkillRevisionRow, 'state' | 'source' | 'createdAt'>;

export class BackupStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  /** One moment of the store. Fields are picked by name, so that no token or approval can slip in. */
  async snapshot(): Promise<Snapshot> {
    const db = this.#db;
    const [scripts, versions, values, skills, links, revisions, storedFiles] = await db.transaction(
      'r',
      db.tables,
      () =>
        Promise.all([
          db.userscripts.orderBy('position').toArray(),
          db.userscriptVersions.toCollection().sortBy('createdAt'),
          db.values.toArray(),
          // A team's skills come back with a subscription.
          db.skills.filter(({ space }) => space === personalSpace).toArray(),
          db.skillRevisions.toCollection().sortBy('createdAt'),
          db.revisions.toArray(),
          db.files.toArray(),
        ]),
    );

    const allFiles = new Map(storedFiles.map(({ digest, bytes }) => [digest, bytes]));
    const files = new Map<string, Bytes>();
    const include = (digest: string, bytes = allFiles.get(digest)): string => {
      files.set(digest, present(bytes, 'A stored file'));
      return digest;
    };
    const includeText = async (text: string): Promise<string> => {
      const bytes = new TextEncoder().encode(text);
      return include(await sha256(bytes), bytes);
    };

    const versionsOf = Map.groupBy(versions, ({ userscriptId }) => userscriptId);
    const valuesOf = Map.groupBy(values, ({ userscriptId }) => userscriptId);
    const entriesOf = (id: string): ValueEntries => (valuesOf.get(id) ?? []).map(({ key, json }) => [key, json]);
    const linksOf = Map.groupBy(links, ({ skillId }) => skillId);
    const filesOf = new Map(revisions.map((revision) => [revision.id, revision.files]));

    return {
      files,
      userscripts: await Promise.all(
        scripts.map(async ({ id, enabled, settings, installUrl, isEdited, installtime, updatetime }) => ({
          ...{ id, enabled, settings, installUrl, isEdited, installtime, updatetime },
          values: entriesOf(id),
          versions: await Promise.all(
            (versionsOf.get(id) ?? []).map(async ({ code, origin, createdAt, assets }) => ({
              origin,
              createdAt,
              code: await includeText(code),
              assets: assets.map((asset) => ({ ...asset, digest: include(asset.digest) })),
            })),
          ),
        })),
      ),
      skills: skills.map(
        ({
          id,
          name,
          source,
          enabled,
          values,
          secrets,
          revisionId,
          draftId,
          deliveredId,
          installtime,
          updatetime,
        }) => ({
          ...{ name, source, enabled, values, secrets, revisionId, draftId, deliveredId, installtime, updatetime },
          stored: entriesOf(id),
          revisions: (linksOf.get(id) ?? []).map(({ state, source, createdAt, revisionId }) => ({
            ...{ state, source, createdAt },
            files: (filesOf.get(revisionId) ?? []).map(({ path, digest }) => ({ path, digest: include(digest) })),
          })),
        }),
      ),
    };
  }

  /** Over an installed skill it counts as another source, unless it brings the very same revision. */
  importSkill(
    imported: Omit<ImportedSkill, 'revisions'>,
    revisions: ImportedRevision[],
    current: ImportedRevision,
  ): Promise<void> {
    const db = this.#db;
    return db.transaction(
      'rw',
      [db.skills, db.revisions, db.skillRevisions, db.files, db.approvals, db.values, db.valueVersions],
      async () => {
        const previous = await db.skills.get({ space: personalSpace, name: current.manifest.name });
        const { source, enabled, installtime, updatetime } = imported;
        const keptSecrets = previous?.revisionId === current.id ? previous.secrets : {};
        const carried = {
          ...previous,
          source,
          values: { ...previous?.values, ...imported.values },
          secrets: { ...keptSecrets, ...imported.secrets },
        };
        const held = (id?: string): string | undefined => revisions.find((revision) => revision.id === id)?.id;
        const skill = {
          ...nextSkillRow(carried, current, source),
          ...{ enabled, installtime, updatetime },
          // A backup does not say where its values came from.
          hasHadHost: previous?.hasHadHost || imported.stored.length > 0,
          isDraft: current.state === 'draft',
          draftId: (previous?.draftId !== current.id && previous?.draftId) || held(imported.draftId),
          deliveredId: held(imported.deliveredId),
        };

        if (previous?.revisionId !== current.id) await forgetTrust(db, skill.id);
        await writeValues(db, skill.id, imported.stored);
        for (const revision of revisions) {
          await addRevision(db, revision);
          await db.skillRevisions.put({
            skillId: skill.id,
            revisionId: revision.id,
            state: revision.state,
            source: revision.source,
            createdAt: revision.createdAt,
          });
        }
        await db.skills.put(skill);
      },
    );
  }
}
