import { Dexie, type Table } from 'dexie';
import type { Bytes } from '../../core/digest.ts';
import type {
  ConfigValues,
  FileEntry,
  RevisionLink,
  SkillManifest,
  SkillSummary,
  Source,
} from '../../core/skill/model.ts';
import type { UserscriptSummary, VersionOrigin } from '../../core/userscript/model.ts';

export interface SkillRow {
  id: string;
  space: string;
  /** With its space in front, unless that is the personal one. */
  name: string;
  source: Source;
  enabled: boolean;
  /** The published revision that callers get, or with `isDraft` the last draft. */
  revisionId: string;
  /** Nothing of it has been published, so callers do not see it. */
  isDraft?: boolean;
  /** What the workbench last saved, until it is published. */
  draftId?: string;
  /** What each agent has saved since the last publication, by the agent's id. */
  agentDrafts?: Record<string, string>;
  /** What its source last gave, if the user has since published another revision. */
  deliveredId?: string;
  /** Its address has an update. Empty where that has no version. */
  offeredVersion?: string;
  /** A host has been approved for it, so its stored values may hold what came from there. */
  hasHadHost?: boolean;
  /** Copied from that revision, so that a list reads one table. */
  listing: Pick<SkillSummary, 'description' | 'version' | 'toolNames' | 'referenceNames' | 'hasConfig'>;
  examples?: string[];
  hasEditorTools?: boolean;
  values: ConfigValues;
  secrets: ConfigValues;
  /** Counts the changes after which no warm Worker may be used again. */
  generation: number;
  installtime: number;
  updatetime: number;
}

export interface RevisionRow {
  id: string;
  files: FileEntry[];
  manifest: SkillManifest;
}

export interface SkillRevisionRow extends RevisionLink {
  skillId: string;
}

export interface UserscriptRow extends UserscriptSummary {
  /** The secret by which its registration is known. */
  token: string;
  position: number;
  /** Counts its changes, each of which needs a new registration. */
  generation: number;
}

/** A `@require` or `@resource`, under its address as the header has it. */
export interface StoredAsset {
  url: string;
  mimeType: string;
  digest: string;
}

export interface UserscriptVersionRow {
  id: string;
  userscriptId: string;
  code: string;
  version: string;
  origin: VersionOrigin;
  assets: StoredAsset[];
  createdAt: number;
}

export interface ApprovalRow {
  key: string;
  callerId: string;
  /** Set on those that must end when the skill is removed or changes its source. */
  skillId?: string;
  revisionId?: string;
  capabilities: string[];
}

export type TrashRow = { id: string; removedAt: number } /** `offers` come back with it. Its approvals do not. */ & (
  | { kind: 'skill'; row: SkillRow; offers?: ApprovalRow[] }
  | { kind: 'userscript'; row: UserscriptRow }
);

export interface Database extends Dexie {
  skills: Table<SkillRow, string>;
  revisions: Table<RevisionRow, string>;
  skillRevisions: Table<SkillRevisionRow, [string, string]>;
  files: Table<{ digest: string; bytes: Bytes }, string>;
  userscripts: Table<UserscriptRow, string>;
  userscriptVersions: Table<UserscriptVersionRow, string>;
  /** Updates that wait for the user. */
  offers: Table<{ userscriptId: string; url: string; code: string }, string>;
  /** A skill's values are here too, with its id as `userscriptId`. */
  values: Table<{ userscriptId: string; key: string; json: string }, [string, string]>;
  valueVersions: Table<{ userscriptId: string; version: number }, string>;
  settings: Table<{ key: string; value: unknown }, string>;
  approvals: Table<ApprovalRow, string>;
  trash: Table<TrashRow, string>;
}

/** Dexie would answer with a failed opening for ever, also after a full disk has got room again. */
function retryFailedOpenings(db: Dexie): void {
  const open = db.open.bind(db);
  db.open = () =>
    open().catch((error: unknown) => {
      // Once those who wait for it have been refused.
      setTimeout(() => db.hasFailed() && db.close({ disableAutoOpen: false }));
      throw error;
    });
}

export function openDatabase(name = 'skillmonkey'): Database {
  // Strict: what a caller was told is stored has reached the disk.
  const db = new Dexie(name, { chromeTransactionDurability: 'strict', cache: 'disabled' }) as Database;
  retryFailedOpenings(db);
  db.version(1).stores({
    skills: 'id, &[space+name]',
    revisions: 'id',
    skillRevisions: '[skillId+revisionId], skillId, revisionId',
    files: 'digest',
    userscripts: 'id, &token, &[metadata.namespace+metadata.name], position',
    userscriptVersions: 'id, userscriptId',
    offers: 'userscriptId',
    values: '[userscriptId+key], userscriptId',
    valueVersions: 'userscriptId',
    settings: 'key',
    approvals: 'key, callerId, skillId',
    trash: 'id, removedAt',
  });
  return db;
}
