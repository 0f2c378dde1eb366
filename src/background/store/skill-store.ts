import { HostError } from '../../core/errors.ts';
import type { Source } from '../../core/skill/model.ts';
import { theUser } from '../../core/skill/source.ts';
import { personalSpace, qualifiedName, splitName } from '../../core/skill/space.ts';
import type { ApprovalRow, Database, RevisionRow, SkillRevisionRow, SkillRow } from './database.ts';
import { present } from './rows.ts';
import { addRevision, forgetTrust, type NewRevision, nextSkillRow } from './skill-rows.ts';

/** A write that would touch another source's skill does nothing, and says whose it is. */
export type Guarded<T> = { result: T; owner?: undefined } | { owner: Source };

export class SkillStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  list(): Promise<SkillRow[]> {
    return this.#db.skills.toArray();
  }

  findByName(name: string): Promise<SkillRow | undefined> {
    return this.#db.skills.get({ space: splitName(name).space, name });
  }

  async get(id: string): Promise<SkillRow> {
    return present(await this.#db.skills.get(id), 'The skill');
  }

  async getRevision(id: string): Promise<RevisionRow> {
    return present(await this.#db.revisions.get(id), 'The revision');
  }

  async getLink(skillId: string, revisionId: string): Promise<SkillRevisionRow> {
    return present(await this.#db.skillRevisions.get([skillId, revisionId]), 'The revision');
  }

  /** The newest first. */
  listLinks(skillId: string): Promise<SkillRevisionRow[]> {
    return this.#db.skillRevisions.where({ skillId }).reverse().sortBy('createdAt');
  }

  listLinksTo(revisionId: string): Promise<SkillRevisionRow[]> {
    return this.#db.skillRevisions.where({ revisionId }).toArray();
  }

  /**
   * Adds the revision and moves the skill's pointer to it, if the skill is new or belongs to one of `ownerIds`, and
   * is still at `expectedId`.
   */
  publish(
    revision: NewRevision,
    source: Source,
    ownerIds: readonly string[],
    expectedId?: string,
  ): Promise<Guarded<SkillRow>> {
    return this.#write(async () => {
      const previous = await this.findByName(qualifiedName(source, revision.manifest.name));
      const isSeen = !['userscript', 'skill', 'agent', 'space'].includes(source.kind);
      // A userscript installs its skills at every page load, which must not undo the user's edit or rollback.
      const isRepeat = previous?.revisionId === revision.id || (!isSeen && previous?.deliveredId === revision.id);
      if (previous && !previous.isDraft && isRepeat) return { result: previous };
      const hasMoved = expectedId !== undefined && previous?.revisionId !== expectedId;
      if (previous && (hasMoved || !ownerIds.includes(previous.source.id))) return { owner: previous.source };

      const skill = { ...nextSkillRow(previous, revision, source), deliveredId: undefined, offeredVersion: undefined };
      if (previous && previous.source.id !== source.id) await forgetTrust(this.#db, skill.id);
      else if (previous && isSeen) await this.#carryApprovals(previous, revision.id);
      await addRevision(this.#db, revision);
      await this.#db.skillRevisions.put({
        skillId: skill.id,
        revisionId: revision.id,
        state: 'published',
        source,
        createdAt: skill.updatetime,
      });
      await this.#db.skills.put(skill);
      return { result: skill };
    });
  }

  /** A revision from before the skill's others, for those who pinned it. */
  addEarlier(skillId: string, revision: NewRevision, source: Source): Promise<void> {
    return this.#write(async () => {
      const links = await this.listLinks(skillId);
      if (links.some(({ revisionId }) => revisionId === revision.id)) return;
      await addRevision(this.#db, revision);
      const createdAt = present(links.at(-1), 'The skill').createdAt - 1;
      await this.#db.skillRevisions.put({ skillId, revisionId: revision.id, state: 'published', source, createdAt });
    });
  }

  /** Changes nothing for callers. Without an id it makes a new skill, which they do not see. */
  saveDraft(id: string | undefined, revision: NewRevision, author = theUser): Promise<SkillRow> {
    return this.#write(async () => {
      const previous = id === undefined ? undefined : await this.#getWritable(id);
      await this.#assertNameIsFree(revision.manifest.name, id);
      const base =
        previous && !previous.isDraft
          ? previous
          : { ...nextSkillRow(previous, revision, previous?.source ?? author), isDraft: true };
      const draftId = base.revisionId === revision.id && !base.isDraft ? undefined : revision.id;
      // An agent's draft must not take the place of the user's in the workbench.
      const isAgent = author.kind === 'agent';
      const drafts = previous?.agentDrafts ?? {};
      const yields = isAgent && previous?.draftId && !Object.values(drafts).includes(previous.draftId);
      const agentDrafts = isAgent ? { ...drafts, [author.id]: revision.id } : drafts;
      const skill = { ...(yields ? previous : { ...base, draftId }), agentDrafts };

      await addRevision(this.#db, revision);
      const link = { skillId: skill.id, revisionId: revision.id };
      // What has been published stays so, for those who pinned it.
      if ((await this.#db.skillRevisions.get([skill.id, revision.id]))?.state !== 'published') {
        await this.#db.skillRevisions.put({ ...link, state: 'draft', source: author, createdAt: Date.now() });
      }
      await this.#db.skills.put(skill);
      return skill;
    });
  }

  /** The user's choice of a draft or an earlier revision. The skill keeps its source, secrets and approvals. */
  makeCurrent(id: string, revisionId: string): Promise<void> {
    return this.#write(async () => {
      const previous = await this.#getWritable(id);
      const link = await this.getLink(id, revisionId);
      const revision = await this.getRevision(revisionId);
      await this.#assertNameIsFree(revision.manifest.name, id);

      const delivered = previous.deliveredId ?? previous.revisionId;
      const isOwn = previous.source.kind === 'user' || delivered === revisionId;
      await this.#carryApprovals(previous, revisionId);
      await this.#db.skillRevisions.put({
        ...link,
        state: 'published',
        source: link.state === 'draft' ? theUser : link.source,
      });
      await this.#db.skills.put({
        ...nextSkillRow(previous, revision, previous.source),
        deliveredId: isOwn ? undefined : delivered,
      });
    });
  }

  archive(id: string, revisionId: string): Promise<void> {
    return this.#write(async () => {
      const skill = await this.get(id);
      if (skill.revisionId === revisionId) {
        throw new HostError('validation', 'The current revision cannot be archived. Publish another one first.');
      }
      await this.#db.skillRevisions.put({ ...(await this.getLink(id, revisionId)), state: 'archived' });
      if (skill.draftId === revisionId) await this.#db.skills.put({ ...skill, draftId: undefined });
    });
  }

  update(ids: readonly string[], change: (skill: SkillRow) => Partial<SkillRow>): Promise<SkillRow[]> {
    return this.#write(async () => {
      const rows = (await this.#getAll(ids)).map((before) => ({ ...before, ...change(before) }));
      await this.#db.skills.bulkPut(rows);
      return rows;
    });
  }

  /** With `ownerIds`, only if each skill belongs to one of them. */
  moveToTrash(ids: readonly string[], ownerIds?: readonly string[]): Promise<Guarded<SkillRow[]>> {
    const db = this.#db;
    return this.#write(async () => {
      const rows = (await db.skills.bulkGet([...ids])).filter((row) => row !== undefined);
      const foreign = ownerIds && rows.find(({ source }) => !ownerIds.includes(source.id));
      if (foreign) return { owner: foreign.source };
      const approvals = await db.approvals.where('skillId').anyOf(ids).toArray();
      // An offer is the one kind that holds for any revision.
      const offersOf = (id: string): ApprovalRow[] =>
        approvals.filter(({ skillId, revisionId }) => skillId === id && !revisionId);
      await db.trash.bulkAdd(
        rows.map((row) => ({
          id: row.id,
          kind: 'skill' as const,
          row,
          offers: offersOf(row.id),
          removedAt: Date.now(),
        })),
      );
      await db.skills.bulkDelete([...ids]);
      await db.approvals.bulkDelete(approvals.map(({ key }) => key));
      return { result: rows };
    });
  }

  #write<T>(work: () => Promise<T>): Promise<T> {
    const db = this.#db;
    return db.transaction(
      'rw',
      [db.skills, db.revisions, db.skillRevisions, db.files, db.approvals, db.trash, db.values, db.valueVersions],
      work,
    );
  }

  async #getWritable(id: string): Promise<SkillRow> {
    const skill = await this.get(id);
    if (skill.space === personalSpace) return skill;
    throw new HostError(
      'forbidden',
      `"${skill.name}" is in a team space, which is read-only. Export it to make a copy of your own.`,
    );
  }

  async #getAll(ids: readonly string[]): Promise<SkillRow[]> {
    return (await this.#db.skills.bulkGet([...ids])).map((row) => present(row, 'The skill'));
  }

  async #assertNameIsFree(name: string, ownId: string | undefined): Promise<void> {
    const namesake = await this.findByName(name);
    if (namesake && namesake.id !== ownId) {
      throw new HostError('validation', `Another skill is called "${name}". Change the name in the front matter.`);
    }
  }

  /** A revision that the user has seen is not asked about again, unless it needs more. */
  async #carryApprovals({ id, revisionId: before }: SkillRow, revisionId: string): Promise<void> {
    await this.#db.approvals
      .where({ skillId: id })
      .filter((approval) => approval.revisionId === before)
      .modify({ revisionId });
  }
}
